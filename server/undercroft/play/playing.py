"""One level, played to its end."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple

from undercroft.core.space.bitgrid import CellSet
from undercroft.engine.finish.combat import Combat
from undercroft.library.kinds.personas import PersonaFile
from undercroft.play.agents.actor import Actor
from undercroft.play.agents.agent import Agent
from undercroft.play.agents.belongings import Belongings, Item
from undercroft.play.agents.fights import Fights, PluginFights
from undercroft.play.agents.hero import Hero
from undercroft.play.agents.journal import Journal
from undercroft.play.agents.world import Onlookers, World
from undercroft.play.cast import Cast
from undercroft.play.casting import actors_of, held_locks, inhabitants_of
from undercroft.play.control.controller import Controller
from undercroft.play.control.orders import MAX_TURNS, Order
from undercroft.play.goal import goal_on
from undercroft.play.limits import require_playable
from undercroft.play.rules.board import Json, point
from undercroft.play.rules.walk import Walk

Outcome = Literal["exit", "won", "retreated", "dead", "stuck", "timeout"]


class Carried(NamedTuple):
    """All that a hero brings down from the level above. It is plain data, which no play changes."""

    health: int
    alert: float
    belongings: tuple[Item, ...]
    money: float
    turns_since_meal: int
    turns_since_sleep: int
    journal: Journal
    branches: tuple[str, ...] = ()
    """The branches that it has taken. It takes none twice."""


class Play:
    def __init__(
        self,
        level: Json,
        cast: Cast,
        persona: PersonaFile,
        orders: Sequence[Order] = (),
        carried: Carried | None = None,
        *,
        is_watched: bool = False,
        is_logged: bool = False,
        combat: Combat | None = None,
        is_goal_below: bool = False,
        barred: Collection[str] = (),
    ) -> None:
        """Plays the level to its end.

        With `is_logged` it keeps a log. With `is_watched`, it also records every thought and each turn's new cells.
        `is_goal_below` says that a later level holds the run's goal, so that a villain on this one is not it.
        The hero passes the `barred` branches by.
        """
        self._taken = carried.branches if carried else ()
        self.level, self.is_watched = level, is_watched
        self.persona_ids = actors_of(level, cast)
        require_playable(len(level["things"]), len(self.persona_ids))
        belongings = Belongings(carried.belongings, carried.money) if carried else Belongings()
        walk = Walk(level, actors={actor.uid for actor in self.persona_ids})
        walk.held_locks, walk.acquire = held_locks(level), belongings.acquire
        self.goal = goal_on(level, is_goal_below=is_goal_below)
        body, fights = Actor.hero(persona, point(level["start"])), PluginFights(combat) if combat else Fights()
        self.world = World(walk, body, self.persona_ids, self.goal, fights, is_logged=is_logged or is_watched)
        walk.come_in(alert=carried and carried.alert)
        self.hero = Hero(self.world, persona, belongings, {*barred, *self._taken}, is_watched=is_watched)
        if carried:
            self.world.hero.health = carried.health
            walk.intrigue.learnt += carried.journal.clues
            walk.intrigue.defeated += carried.journal.defeated
            self.hero.needs.ate_on, self.hero.needs.slept_on = -carried.turns_since_meal, -carried.turns_since_sleep
        inhabitants = inhabitants_of(self.world, self.persona_ids, cast, is_watched=is_watched)
        self._inhabitants = {agent.actor: agent for agent in inhabitants}
        self._nobody = Onlookers(self.world.hero, ())
        self._unroused = sorted(inhabitants, key=lambda agent: -agent.persona.wakes_at)
        self.agents: dict[str, Agent] = {agent.actor.uid: agent for agent in (self.hero, *inhabitants)}
        self.controller = Controller(self.world, self.agents, orders)
        self.openings: list[dict[str, Any]] = [_opening(agent.actor, self.world) for agent in self.agents.values()]
        self.alerts = [round(walk.alert, 1)]
        self.discoveries: list[CellSet] = [walk.remembered]
        """The cells that each turn added to the hero's map, if the play is watched."""
        self.footsteps = {walk.at}
        """The cells on which the hero has stood."""
        self.outcome = self._play()
        self.controller.end_play()
        # A current action refers back to its agent. That cycle would keep the log alive until garbage collection.
        for agent in self.agents.values():
            agent.drop()

    @property
    def carried(self) -> Carried:
        world, needs, belongings = self.world, self.hero.needs, self.hero.belongings
        since = world.turn - needs.ate_on, world.turn - needs.slept_on
        gear = tuple(belongings.items)
        taken = (*self._taken, self.entered) if self.entered else self._taken
        return Carried(world.hero.health, world.walk.alert, gear, belongings.money, *since, self.hero.journal, taken)

    @property
    def entered(self) -> str | None:
        """The branch into which the hero has left the level, if it has."""
        stairs = self.world.walk.branch_stairs.get(self.world.walk.at)
        return stairs["branch"] if stairs and self.outcome == "exit" else None

    def _play(self) -> Outcome:
        world, hero = self.world, self.hero
        while world.turn < MAX_TURNS:
            world.work.require_within_limit(world.turn, len(self.agents))
            world.begin_turn()
            if self.controller.standings:
                self.controller.begin_turn()
            known = world.walk.remembered
            if not hero.act():
                world.turn -= 1
                return "stuck"
            if self.is_watched:
                self.discoveries.append(world.walk.remembered & ~known)
                self.alerts.append(round(world.walk.alert, 1))
            self.footsteps.add(world.hero.at)
            if hero.has_left and world.hero.health and not world.is_won:
                return self._way_of_leaving()
            self._move_inhabitants()
            if not world.hero.health:
                return "dead"
            if world.is_won:
                return "won"
        return "timeout"

    def _way_of_leaving(self) -> Outcome:
        walk = self.world.walk
        is_by_start = walk.at == point(self.level["start"]) and walk.way_out != "exit"
        is_dead_end = self.level["branch"] and not self.level["exits"]
        return "retreated" if self.world.goal or (is_by_start and not is_dead_end) else "exit"

    def _move_inhabitants(self) -> None:
        world, unroused = self.world, self._unroused
        while unroused and not world.is_won and unroused[-1].persona.wakes_at <= world.walk.alert:
            if (inhabitant := unroused.pop()).actor.is_alive:
                inhabitant.rouse()
        turn, seen = world.turn, world.in_sight()
        in_sight = Onlookers(world.hero, seen) if seen else self._nobody
        for actor in [each for each in world.astir if each.due <= turn or each in in_sight.members]:
            if actor.health and world.hero.health and not world.is_won:
                self._inhabitants[actor].act(in_sight)


def _opening(actor: Actor, world: World) -> dict[str, Any]:
    return {
        "uid": actor.uid,
        "id": actor.id,
        "name": world.walk.intrigue.name_of(actor.uid),
        "side": actor.side,
        "at": [*actor.at],
        "state": actor.state,
        "health": actor.health,
        "most_health": actor.most_health,
        "damage": actor.damage,
    }
