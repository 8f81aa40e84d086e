"""What a hero has seen or had revealed. The hero plans from this alone, never from the level itself."""

from math import sqrt
from typing import NamedTuple

from undercroft.core.level import cells_of
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Point
from undercroft.engine.build.worth import number_in
from undercroft.play.agents.actor import Actor
from undercroft.play.agents.world import World
from undercroft.play.rules.landmarks import Event
from undercroft.play.rules.things import Thing, leads

_NOTICES_AMBUSH = 2


class Sighting(NamedTuple):
    actor: Actor
    cells: CellSet
    turn: int
    is_awake: bool


class KnownThing(NamedTuple):
    thing: Thing
    within_reach: CellSet
    """The cells from which the thing can be taken or used."""
    appeal: float
    alert: float


class Knowledge:
    def __init__(self, world: World, detection: float) -> None:
        self._world, self._detection = world, detection
        walk, bits = world.walk, world.bits
        self.cells: CellSet = 0
        self.seen: CellSet = 0
        """The cells that the hero has seen itself, as opposed to those that were revealed to it."""
        self.open: CellSet = 0
        self.solid: CellSet = bits.everything if walk.board.is_dug else 0
        """The cells that the hero believes diggable. In a dug level that includes every unseen cell."""
        self.things: dict[str, KnownThing] = {}
        self.sightings: dict[str, Sighting] = {}
        self.in_sight: list[Actor] = []
        self.hunches: CellSet = 0
        """The cells where the hero suspects a secret or a trap, and so means to search."""
        self._reach: CellSet = 0
        self._unseen = dict(enumerate(walk.things.values()))
        self._numbers_at: dict[Point, list[int]] = {}
        """The keys in `_unseen` of the things on each cell."""
        for number, thing in self._unseen.items():
            for cell in cells_of(thing):
                self._numbers_at.setdefault(cell, []).append(number)
        self._unseen_cells = bits.of(self._numbers_at)
        things = walk.things.values()
        traps = bits.of(cell for thing in things if thing["kind"] == "trap" for cell in cells_of(thing))
        self._unnoticed = walk.board.secret | traps
        self._ways_out = bits.of(walk.level["exits"])
        self._ways_out |= bits.of(cell for thing in things if leads(thing) == "exit" for cell in cells_of(thing))
        if not walk.level["exits"]:
            self._ways_out |= bits.everything & ~walk.board.inside

    @property
    def reach(self) -> CellSet:
        """The cells that the hero knows a way to."""
        here, ways = self._world.bits.bit(*self._world.hero.at), self.open | self.solid
        if self._reach & ~ways or not self._reach & here:
            self._reach = here
        self._reach = self._world.bits.flood(self._reach, ways | here)
        return self._reach

    @property
    def ways_out(self) -> CellSet:
        """The known exits, including things that lead onward and the edge of a level that has no exit."""
        return self._ways_out & self.open

    def look(self) -> bool:
        """Takes in what is visible now. Returns whether a new thing, actor or hunch calls for a new plan."""
        walk = self._world.walk
        self.seen |= walk.visible
        self._refresh(walk.visible | (walk.remembered & ~self.cells))
        self.cells = walk.remembered
        return any([self._note_things(), self._note_actors(), self._have_hunches()])

    def hear(self, events: list[Event]) -> None:
        """Updates the hero's map with the changes that its own actions caused, even those out of sight."""
        board, bits = self._world.board, self._world.bits
        for event in events:
            if "cells" in event:
                self._refresh(bits.of(event["cells"]) & self.cells)
            if "revealed" in event:
                self._refresh(board.hidden)
            if event["what"] == "unlock":
                locks = (lock for lock in board.level["locks"] if lock["id"] == event["id"])
                self._refresh(union(bits.of(lock["cells"]) for lock in locks) & self.cells)

    def _refresh(self, cells: CellSet) -> None:
        """Copies from the real level whether each of these cells is open, and whether it is diggable."""
        self.open = (self.open & ~cells) | (self._world.board.open & cells)
        if self.solid:
            self.solid = (self.solid & ~cells) | (self._world.board.diggable & cells)

    def _note_things(self) -> bool:
        """Records the things on newly known cells. Returns whether any can be acted on, leads somewhere or is a pip."""
        bits, found = self._world.bits, self._unseen_cells & self.cells
        if not found:
            return False
        self._unseen_cells ^= found
        numbers = {number for cell in bits.cells(found) for number in self._numbers_at[cell] if number in self._unseen}
        new = [self._unseen.pop(number) for number in sorted(numbers)]
        for thing in new:
            appeal, alert = sqrt(max(number_in(thing["props"], "reward", 1), 1)), number_in(thing["props"], "alert")
            self.things[thing["uid"]] = KnownThing(thing, bits.near(bits.of(cells_of(thing))), appeal, alert)
        return any(self._world.walk.verb_for(thing) or leads(thing) or thing["kind"] == "pip" for thing in new)

    def _note_actors(self) -> bool:
        """Updates `in_sight` and `sightings`. Returns whether an actor that is not neutral has just come into sight."""
        world, before = self._world, set(self.in_sight)
        self.in_sight = [
            each
            for each in world.in_sight()
            if each.state != "hidden" or world.steps_between(each, world.hero) <= _NOTICES_AMBUSH
        ]
        visible = world.walk.visible
        self.sightings = {uid: last for uid, last in self.sightings.items() if not last.cells & visible}
        for actor in self.in_sight:
            if actor.side == "hostile" or actor.state == "captive":
                is_awake = actor.state in ("awake", "hidden")
                self.sightings[actor.uid] = Sighting(actor, world.cells_of(actor), world.turn, is_awake)
        return any(each not in before and each.side != "neutral" for each in self.in_sight)

    def _have_hunches(self) -> bool:
        """Rolls once for each secret or trap that comes into sight, and returns whether any was suspected."""
        world = self._world
        new = self._unnoticed & world.walk.visible
        if not new:
            return False
        self._unnoticed ^= new
        chance = world.chance.about("hunch")
        noticed = [cell for cell in world.bits.cells(new) if chance.comes_up(self._detection, cell)]
        for cell in noticed:
            world.happen("hunch", at=[*cell])
        self.hunches |= world.bits.of(noticed)
        return bool(noticed)
