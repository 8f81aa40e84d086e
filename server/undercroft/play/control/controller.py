"""Gives each order on its turn, tracks the home stone's power, and records what became of every order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from undercroft.core.arithmetic import add_up
from undercroft.core.problems import RequestError, did_you_mean, quoted
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Rect
from undercroft.play.agents.actor import HERO
from undercroft.play.agents.agent import Agent, Influence
from undercroft.play.agents.world import World
from undercroft.play.control.orders import Order
from undercroft.play.control.stone import Gem, Stone, upkeep
from undercroft.play.control.tasks import Command
from undercroft.play.rules.board import point

Status = Literal["waiting", "refused", "active", "done", "expired", "released", "lost"]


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
    influence: Influence | None = None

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
        self._gems: dict[str, Gem] = {}
        self._seen: CellSet = 0

    def begin_turn(self) -> None:
        turn, actors = self._world.turn, self._world.actors
        for standing in self.standings:
            order = standing.order
            if order.turn == turn:
                self._give(standing)
            elif standing.status == "active" and order.action != "home-stone":
                if not actors[order.actor].is_alive:
                    self._end(standing, "lost", "Its agent was defeated.")
                elif order.until and turn > order.until:
                    self._end(standing, "expired")
        self._seen |= union(self._world.board.seen_from(actors[uid].at) for uid in self._gems)

    def stone_to_dict(self) -> dict[str, Any] | None:
        if self._stone is None:
            return None
        passable = self._world.board.passable
        seen = round(100 * (self._seen & passable).bit_count() / passable.bit_count(), 1)
        return {"at": [*self._stone.at], "budget": self._stone.budget, "spent": self._spent(), "seen": seen}

    def _require_sound(self, order: Order) -> None:
        board, about = self._world.board, f"The order to {order.action} on turn {order.turn}"
        for uid in filter(None, (order.actor, order.target)):
            if uid not in self._agents:
                hint = did_you_mean(uid, self._agents)
                raise RequestError("bad-order", f"{about} names {quoted(uid)}, who is not on this level. {hint}")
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
            self._command(standing)

    def _objection(self, order: Order) -> str | None:
        board, stone, is_link = self._world.board, self._stone, order.action == "link"
        if order.action == "home-stone":
            return "There is a home stone already." if stone else None
        if not self._world.actors[order.actor].is_alive:
            return "Its agent had been defeated."
        if order.action == "dig" and not Rect(0, 0, board.bits.width, board.bits.height).grown(-1).holds(
            point(order.at)
        ):
            return "The edge of the level cannot be dug."
        if order.action.startswith("build") and not board.has(board.open, point(order.at)):
            return "Only open ground can be built on."
        if stone is None or order.action == "release":
            return "A gem needs a home stone to be linked to." if is_link else None
        if is_link == (order.actor in self._gems):
            return "It has a gem already." if is_link else "It has no linked gem, so no power reaches it."
        links = len(self._gems)
        cost = upkeep(links + 1) - upkeep(links) + order.cloak if is_link else abs(order.power)
        left = stone.budget - self._spent()
        return f"It takes {cost:g} power, and the stone has {left:g} left." if cost > left else None

    def _spent(self) -> float:
        return upkeep(len(self._gems)) + add_up(each.cost for each in self.standings if each.status == "active")

    def _share_reaching(self, uid: str) -> float:
        return self._stone.share_reaching(self._world.actors[uid].at, self._world.board) if self._stone else 1

    def _link(self, standing: Standing) -> None:
        order = standing.order
        self._gems[order.actor] = Gem(order.size, order.cloak)
        standing.cost, standing.force = order.cloak, order.cloak * self._share_reaching(order.actor)
        detection = self._agents[order.actor].persona.detection
        if order.actor == HERO and detection > standing.force:
            why = (
                f"The hero's detection of {detection:g} beat a cloak of {standing.force:.1f}, so it threw the gem away."
            )
            self._end(standing, "lost", why)

    def _command(self, standing: Standing) -> None:
        """Puts an order into force. Its strength is fixed now, wherever the agent goes afterwards."""
        order, world = standing.order, self._world
        agent = self._agents[order.actor]
        standing.force = order.power * self._share_reaching(order.actor)
        standing.cost = abs(order.power) if self._stone else 0
        standing.influence = Command(order, agent, standing.force, partial(self._end, standing, "done"))
        agent.influences.append(standing.influence)
        agent.stir()
        if gem := self._gems.get(order.actor):
            load = add_up(each.cost for each in self._active(order.actor) if each.influence)
            chance = world.chance.about("shatter", order.actor, world.turn, len(agent.influences))
            if chance.comes_up(100 * (load - gem.size) / gem.size, "gem"):
                self._end_all(order.actor, "lost", f"A power of {load:g} shattered a gem of size {gem.size:g}.")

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
        if standing.influence:
            agent.influences = [each for each in agent.influences if each is not standing.influence]
            agent.stir()
        if standing.order.action == "link":
            del self._gems[standing.order.actor]
            for carried in self._active(standing.order.actor):
                if carried.cost:
                    self._end(carried, status, why)
