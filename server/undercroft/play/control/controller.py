"""Gives each order on its turn, tracks the home stone's power, and records what became of every order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from undercroft.core.arithmetic import add_up
from undercroft.core.problems import RequestError, did_you_mean, quoted
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.play.agents.actor import HERO
from undercroft.play.agents.agent import Agent
from undercroft.play.agents.world import World
from undercroft.play.control.obstacles import obstacle_to
from undercroft.play.control.orders import Order
from undercroft.play.control.stone import Stone, upkeep
from undercroft.play.control.tasks import Command
from undercroft.play.rules.board import point

Status = Literal["waiting", "refused", "active", "done", "expired", "released", "lost", "unheeded"]


@dataclass(eq=False)
class Standing:
    """What has become of one order."""

    order: Order
    status: Status = "waiting"
    force: float | None = None
    """The power that reached the agent."""
    cost: float = 0
    ended: int | None = None
    why: str | None = None
    command: Command | None = None

    def to_dict(self) -> dict[str, Any]:
        force = None if self.force is None else round(self.force, 1)
        return self.order.to_dict() | {"status": self.status, "force": force, "ended": self.ended, "why": self.why}


class Controller:
    def __init__(self, world: World, agents: Mapping[str, Agent], orders: Sequence[Order]) -> None:
        self._world, self._agents = world, agents
        for order in orders:
            self._require_sound(order)
        self.standings = [Standing(order) for order in orders]
        self._stone: Stone | None = None
        self._gems: dict[str, float] = {}
        """The size of the gem of each agent who is linked to the stone."""
        self._seen: CellSet = 0
        self._checked_version = world.board.version
        """The version of the board on which the active orders were last found possible."""

    def begin_turn(self) -> None:
        world, had_stone = self._world, self._stone is not None
        for standing in self.standings:
            order = standing.order
            if order.turn == world.turn:
                self._give(standing)
            elif standing.status == "active" and order.action != "home-stone":
                if not world.actors[order.actor].is_alive:
                    self._end(standing, "lost", "Its agent was defeated.")
                elif order.until and world.turn > order.until:
                    self._end(standing, "expired")
        if self._stone and not had_stone:
            self._charge_earlier_orders()
        if self._checked_version != world.board.version:
            self._checked_version = world.board.version
            self._end_impossible_orders()
        self._seen |= union(world.board.seen_from(world.actors[uid].at) for uid in self._gems)

    def end_play(self) -> None:
        """Marks each order that held until its time or the play ran out, and was not carried out."""
        for standing in self.standings:
            if standing.status in ("active", "expired") and standing.command and (why := standing.command.neglect()):
                standing.status, standing.why = "unheeded", why

    def stone_to_dict(self) -> dict[str, Any] | None:
        if self._stone is None:
            return None
        passable = self._world.board.passable
        seen = round(100 * (self._seen & passable).bit_count() / passable.bit_count(), 1)
        return {"at": [*self._stone.at], "budget": self._stone.budget, "spent": self._spent(), "seen": seen}

    def _require_sound(self, order: Order) -> None:
        board, about = self._world.board, f"The order to {order.action} on turn {order.turn}"
        targets = self._world.walk.everything if order.action == "take" else self._agents
        for uid, known in ((order.actor, self._agents), (order.target, targets)):
            if uid and uid not in known:
                what = "who is not" if known is self._agents else "which is no thing to take"
                hint = did_you_mean(uid, known)
                raise RequestError("bad-order", f"{about} names {quoted(uid)}, {what} on this level. {hint}")
        for cell in map(point, filter(None, (order.at, *order.stops))):
            if not board.holds(cell):
                size = f"{board.bits.width}×{board.bits.height}"
                raise RequestError("bad-order", f"{about} names the cell {quoted(cell)}, and the level is {size}.")

    def _give(self, standing: Standing) -> None:
        order = standing.order
        standing.status, standing.why = "active", self._objection(order)
        if standing.why:
            standing.status = "refused"
        elif order.action == "home-stone":
            self._stone = Stone(point(order.at), order.power)
        elif order.action == "release":
            self._end_all(order.actor, "released")
            standing.status = "done"
        elif order.action == "link":
            self._link(standing)
        else:
            agent = self._agents[order.actor]
            standing.command = Command(order, agent, partial(self._end, standing, "done"))
            agent.influences.append(standing.command)
            self._world.enlist(agent.actor)
            self._charge(standing, standing.command)

    def _objection(self, order: Order) -> str | None:
        if order.action == "home-stone":
            return "There is a home stone already." if self._stone else None
        if not self._world.actors[order.actor].is_alive:
            return "Its agent had been defeated."
        if order.action == "release":
            return None
        obstacle = None if order.action == "link" else self._obstacle(order)
        return obstacle or self._lack_of_power(order)

    def _obstacle(self, order: Order) -> str | None:
        self._world.work.glance_at(len(self.standings))
        others = [each.order for each in self.standings if each.status == "active" and each.order is not order]
        return obstacle_to(order, self._agents, others)

    def _lack_of_power(self, order: Order) -> str | None:
        stone, is_link = self._stone, order.action == "link"
        if stone is None:
            return "A gem needs a home stone to be linked to." if is_link else None
        if is_link == (order.actor in self._gems):
            return "It has a gem already." if is_link else "It has no linked gem, so no power reaches it."
        links = len(self._gems)
        cost = upkeep(links + 1) - upkeep(links) + order.cloak if is_link else abs(order.power)
        left = stone.budget - self._spent()
        return f"It takes {cost:g} power, and the stone has {left:g} left." if cost > left else None

    def _charge_earlier_orders(self) -> None:
        """Makes the orders that were free pay. This follows all the orders of the stone's turn, so links count."""
        for standing in self.standings:
            if standing.status == "active" and standing.command and not standing.cost:
                if why := self._lack_of_power(standing.order):
                    self._end(standing, "lost", f"The home stone was placed. {why}")
                else:
                    self._charge(standing, standing.command)

    def _end_impossible_orders(self) -> None:
        """Ends the orders whose place a change to the level has shut off. An attack goes on, since its target moves."""
        board = self._world.board
        for standing in self.standings:
            order = standing.order
            if standing.status == "active" and standing.command and (order.at or order.stops):
                self._world.work.add(len(order.stops) or 1)
                if order.action == "dig" and board.has(board.passable, point(order.at)):
                    self._end(standing, "done")
                elif why := self._obstacle(order):
                    self._end(standing, "lost", why)

    def _spent(self) -> float:
        return upkeep(len(self._gems)) + add_up(each.cost for each in self.standings if each.status == "active")

    def _share_reaching(self, uid: str) -> float:
        return self._stone.share_reaching(self._world.actors[uid].at, self._world.board) if self._stone else 1

    def _link(self, standing: Standing) -> None:
        order = standing.order
        self._gems[order.actor] = order.size
        self._world.enlist(self._world.actors[order.actor])
        standing.cost, standing.force = order.cloak, order.cloak * self._share_reaching(order.actor)
        detection = self._agents[order.actor].persona.detection
        if order.actor == HERO and detection > standing.force:
            why = (
                f"The hero's detection of {detection:g} beat a cloak of {standing.force:.1f}, so it threw the gem away."
            )
            self._end(standing, "lost", why)

    def _charge(self, standing: Standing, command: Command) -> None:
        """Sets an order's cost and force. The force stays as it is now, wherever the agent goes afterwards."""
        order, world = standing.order, self._world
        agent = self._agents[order.actor]
        standing.force = command.force = order.power * self._share_reaching(order.actor)
        standing.cost = abs(order.power) if self._stone else 0
        agent.stir()
        if size := self._gems.get(order.actor):
            load = add_up(each.cost for each in self._active(order.actor) if each.command)
            chance = world.chance.about("shatter", order.actor, world.turn, len(agent.influences))
            if chance.comes_up(100 * (load - size) / size, "gem"):
                self._end_all(order.actor, "lost", f"A power of {load:g} shattered a gem of size {size:g}.")

    def _active(self, uid: str) -> list[Standing]:
        active = (each for each in self.standings if each.status == "active" and each.order.action != "home-stone")
        return [each for each in active if each.order.actor == uid]

    def _end_all(self, uid: str, status: Status, why: str | None = None) -> None:
        for standing in self._active(uid):
            if standing.order.action != "release":
                self._end(standing, status, why)

    def _end(self, standing: Standing, status: Status, why: str | None = None) -> None:
        if standing.status != "active":
            return
        standing.status, standing.ended, standing.why = status, self._world.turn, why
        agent = self._agents[standing.order.actor]
        if standing.command:
            agent.influences = [each for each in agent.influences if each is not standing.command]
            agent.stir()
        if standing.order.action == "link":
            del self._gems[standing.order.actor]
            for carried in self._active(standing.order.actor):
                if carried.cost:
                    self._end(carried, status, why)
