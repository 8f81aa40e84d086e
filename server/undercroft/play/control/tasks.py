"""What an order does to an agent's options."""

from collections.abc import Callable
from functools import partial

from undercroft.core.level import cells_of
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Point
from undercroft.play.agents.agent import Agent
from undercroft.play.agents.hero import Hero
from undercroft.play.agents.mind import Option
from undercroft.play.control.orders import Order
from undercroft.play.rules.board import point
from undercroft.play.rules.paths import Spread
from undercroft.play.rules.things import Thing

_LABOUR_TURNS = 5
_KIN = {"attack": ("attack", "defend", "brawl")}
"""An order to `attack` pushes all three of these actions."""
_WORK = ("guard", "patrol", "search", "dig", "build-wall", "build-trap")
_TRAP = {"id": "built-trap", "kind": "trap", "glyph": "^", "color": "#f778ba", "props": {"threat": 3}}


class Command:
    """An order in force. Calling it shapes the agent's options."""

    def __init__(self, order: Order, agent: Agent, end: Callable[[], None]) -> None:
        self._order, self._agent, self._end = order, agent, end
        self._world = agent.world
        self.force = order.power
        self._stop = 0
        self._pushed: list[Option] = []
        """The options that it added or pushed in the agent's last thought."""
        self._had_occasion = self._was_chosen = False

    def __call__(self, options: list[Option]) -> None:
        order = self._order
        self._world.work.glance_at(len(options))
        self._note_choice()
        self._pushed = [option for option in options if self._applies_to(option)]
        if order.once and not order.is_task:
            for option in self._pushed:
                option.on_done = self._end
        if order.is_task and (task := self._task()):
            task.is_hopeful = True
            task.effort = self._agent.needs.effort if order.action in _WORK else 0
            task.target = task.target or (order.at and f"{order.at[0]},{order.at[1]}") or "as ordered"
            options.append(task)
            self._pushed.append(task)
        for option in self._pushed:
            option.push += self.force
        self._had_occasion |= bool(self._pushed)

    def neglect(self) -> str | None:
        """Says why the agent has not carried out the order, or returns None if it has."""
        self._note_choice()
        if self._is_at_a_loss():
            return "It found no way there."
        if self._was_chosen or (self._had_occasion and self._order.power < 0):
            return None
        if not self._had_occasion:
            return f"It had no occasion to {self._order.action.replace('-to', '').replace('-', ' ')}."
        return "Something else always scored higher."

    def _is_at_a_loss(self) -> bool:
        """A hero may set out for a place, and then miss the secret door or the key that leads there."""
        agent, order = self._agent, self._order
        if not (isinstance(agent, Hero) and (order.at or order.stops) and self._pushed):
            return False
        ground = agent.ground(is_hopeful=True) | agent.solid | agent.here
        return not self._world.bits.flood(agent.here, ground) & self._pushed[-1].goal

    def _note_choice(self) -> None:
        self._was_chosen |= any(option.was_chosen for option in self._pushed)

    def _applies_to(self, option: Option) -> bool:
        """A task pushes only the fights that belong to it. Any other order pushes the action that it names."""
        order = self._order
        if not order.is_task:
            return option.action in _KIN.get(order.action, (order.action,)) and order.target in (None, option.target)
        is_at_hand = order.action == "patrol" or (order.action == "guard" and bool(option.goal & self._agent.here))
        return is_at_hand and option.action in ("attack", "defend")

    def _task(self) -> Option | None:
        order, agent, bits = self._order, self._agent, self._world.bits
        action, felt = order.action, agent.felt
        place = self._place(point(order.at)) if order.at else agent.here
        if order.target and action == "take":
            return self._taking(self._world.walk.everything[order.target])
        if order.target:
            target = self._world.actors[order.target]
            if not target.is_alive:
                self._end()
                return None
            goal = agent.beside(self._world.cells_of(target))
            return Option(action, "chaos", felt["chaos"], goal, lambda: agent.attack(target), target.uid)
        if order.stops:
            return Option(action, "duty", felt.get("duty", 0), self._place(point(order.stops[self._stop])), self._pass)
        if action == "flee-to":
            return Option(action, "safety", felt["safety"], place, self._stay) if agent.foes else None
        if action in ("guard", "go-to"):
            return Option(action, "duty", felt.get("duty", 0) if action == "guard" else 0, place, self._stay)
        if action == "rest":
            return Option(action, "health", felt["health"], place, agent.rest, on_done=self._end_if_once)
        if action == "search":
            return Option(action, "curiosity", felt.get("curiosity", 0), place, self._search)
        cell = self._rock_face() if action == "dig" else point(order.at)
        if cell is None:
            return None
        site = bits.bit(*cell)
        goal = agent.beside(site) & ~self._world.places_touching(agent.actor, site)
        return Option(action, "duty", 0, goal, lambda: self._labour(cell))

    def _taking(self, thing: Thing) -> Option | None:
        hero, bits = self._agent, self._world.bits
        assert isinstance(hero, Hero)
        if thing["uid"] not in self._world.walk.things:
            self._end()
            return None
        if not hero.belongings.can_afford(thing):
            return None
        goal, deed = bits.near(bits.of(cells_of(thing))), partial(hero.handle, thing)
        return Option("take", "greed", hero.felt["greed"], goal, deed, thing["uid"], on_done=self._end)

    def _place(self, cell: Point) -> CellSet:
        """Where the agent must stand to be at `cell`. Beside it will do if it is a wall or is occupied."""
        world, agent = self._world, self._agent
        place = world.bits.bit(*cell)
        world.work.glance_at(len(world.actors))
        is_taken = any(
            each is not agent.actor and world.cells_of(each) & place for each in world.actors.values() if each.is_alive
        )
        if is_taken or not place & world.board.open:
            return agent.beside(place)
        return world.places_touching(agent.actor, place)

    def _rock_face(self) -> Point | None:
        """The next cell to dig, on the shortest tunnel to the order's target from ground that the agent can reach."""
        board, bits, target = self._world.board, self._world.bits, point(self._order.at)
        if board.has(board.passable, target):
            self._end()
            return None
        reach = bits.flood(self._agent.here, board.open | self._agent.here)
        way = Spread(board, bits.bit(*target), (board.inside & ~board.passable) | reach).way_to(reach)
        return [*way, target][1] if way else None

    def _end_if_once(self) -> None:
        if self._order.once:
            self._end()

    def _stay(self) -> str:
        action = self._agent.stand_guard()
        self._end_if_once()
        return action

    def _pass(self) -> str:
        self._stop = (self._stop + 1) % len(self._order.stops)
        self._agent.finish()
        if self._stop == 0:
            self._end_if_once()
        return "wait"

    def _search(self) -> str:
        """Spends a turn searching. Only the hero can find anything, since inhabitants know their own level."""
        if isinstance(self._agent, Hero):
            self._agent.search()
        self._end_if_once()
        return "search"

    def _labour(self, cell: Point) -> str:
        world, action = self._world, self._order.action
        site, roles = world.bits.bit(*cell), world.walk.level["roles"]
        world.work.glance_at(len(world.actors))
        is_taken = any(each.is_alive and world.cells_of(each) & site for each in world.actors.values())
        if action != "dig" and is_taken:
            return "wait"
        if not self._agent.has_spent(_LABOUR_TURNS):
            return action
        if action == "build-trap":
            trap = {**_TRAP, "uid": f"built/{world.turn}/{cell[0]},{cell[1]}", "at": [*cell]}
            world.walk.put(trap)
            if isinstance(self._agent, Hero):
                world.walk.found_traps.add(str(trap["uid"]))
            world.happen("build", thing=trap)
        else:
            what, role = ("dig", "floor") if action == "dig" else ("build", "wall")
            world.happen(what, **world.walk.lay(site, roles[role]))
        if action != "dig" or cell == point(self._order.at):
            self._end()
        return action
