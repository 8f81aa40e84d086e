"""Tells whether a change would make anything that a level needs harder to get at."""

from collections.abc import Iterable
from typing import NamedTuple

from undercroft.core.level import Species
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Point
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.ways_down import leads_down, ways_down
from undercroft.engine.recipe.params import Params


class _Reached(NamedTuple):
    """The cells that a player reaches with no hidden tile."""

    without_key: CellSet
    without_way_down: CellSet
    at_all: CellSet


class Reach:
    """What the level needs, and how a player gets at it now.

    Something has become harder to reach if it newly takes a hidden tile, a key, or a walk across a way down.
    """

    def __init__(self, build: Build[Params]) -> None:
        self._canvas = canvas = build.canvas
        bits, protection = canvas.bits, build.protection
        self._start = bits.bit(*canvas.start)
        self._ways = canvas.plain_cells() | canvas.diggable_cells()
        self._ways_down = bits.of(ways_down(build))
        self._locked = bits.of(cell for lock in canvas.locks for cell in lock.cells)
        needed = filter(protection.is_needed(canvas), canvas.things)
        spots = {*(thing.at for thing in needed), *(lock.key for lock in canvas.locks), *protection.cells}
        self._spots = bits.of(spots)
        self._rooms = [bits.rect(each.rect) for each in canvas.placements if each.id in protection.placements]
        self._reached_now = self._reached(self._ways, self._ways_down)

    def lost_with_ways(self, ways: CellSet) -> CellSet:
        """The needed cells that would be harder to reach if `ways` were the level's open, unhidden cells."""
        pairs = zip(self._reached_now, self._reached(ways, self._ways_down), strict=True)
        return union(self._lost(self._spots | self._ways_down, before, after) for before, after in pairs)

    def lost_with_ways_down(self, cells: CellSet) -> CellSet:
        """The needed cells that new ways down on `cells` would cut off. Other ways down do not count as needed."""
        after = self._reached(self._ways, self._ways_down | cells)
        return self._lost(self._spots, self._reached_now.without_way_down, after.without_way_down)

    def _lost(self, spots: CellSet, before: CellSet, after: CellSet) -> CellSet:
        near = self._canvas.bits.near
        rooms = union(room & before for room in self._rooms if not room & after)
        return (spots & near(before) & ~near(after)) | rooms

    def _reached(self, ways: CellSet, down: CellSet) -> _Reached:
        canvas, start = self._canvas, self._start
        without_key = canvas.bits.flood(start, ways & ~self._locked)
        without_way_down = canvas.explore(start, ways & ~down)
        # The widest walk goes on from what the other two have reached, which saves most of its steps.
        return _Reached(without_key, without_way_down, canvas.explore(without_key | without_way_down, ways))


def bars_a_need(build: Build[Params], species: Iterable[Species], cells: Iterable[Point]) -> bool:
    """Whether these things would cut off something needed. Only a way down that will be locked can do so."""
    if not (build.protection.locked_by and any(map(leads_down, species))):
        return False
    return bool(Reach(build).lost_with_ways_down(build.canvas.bits.of(cells)))
