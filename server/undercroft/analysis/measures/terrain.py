"""A finished level as sets of cells, for whatever measures it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from undercroft.analysis.measures.routes import dash_through
from undercroft.analysis.measures.topology import with_straight_joins, without_pillars
from undercroft.core.level import Level, Tile, contents_of
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.grid import grid_of
from undercroft.core.space.moves import grid_for


class Terrain:
    def __init__(self, level: Level) -> None:
        self.contents = contents_of(level)
        self.level = level
        self.bits = grid_for(level.width, level.height, self.contents.moves)
        self._grid = grid_of(level.rows)
        self.plain = self._cells(lambda tile: tile.passable and not tile.hidden)
        self.diggable = self._cells(lambda tile: tile.diggable) if self.contents.is_dug else 0
        self.start, self.exits = self.bits.bit(*level.start), self.bits.of(level.exits)

    @cached_property
    def open(self) -> CellSet:
        return self.plain | self._cells(lambda tile: tile.hidden)

    @cached_property
    def reached(self) -> CellSet:
        """The cells that can be reached from the start, counting locks, hidden tiles and diggable tiles as open."""
        return self.bits.flood(self.start, self.open | self.diggable)

    @cached_property
    def rings(self) -> list[CellSet]:
        """The cells at each distance from the start (0 steps, 1 step, and so on), without crossing a hidden tile."""
        return list(self.bits.rings(self.start, self.plain | self.diggable))

    @cached_property
    def outline(self) -> CellSet:
        return without_pillars(self.bits, with_straight_joins(self.bits, self.reached))

    def dash(self) -> tuple[int, float]:
        """The turns and alert of a dash to the nearest exit. The route is walked only if counting steps won't do."""
        counted = None if self.diggable else self._counted_dash()
        if counted is None:
            route = dash_through(self.level.to_dict())
            return route["turns"], route["alert"]
        return counted, round(self.contents.clock.alert(counted), 2) if self.contents.clock else 0

    def _counted_dash(self) -> int | None:
        """Counts the steps of the dash. Returns None if a key or a thing's alert could affect it."""
        contents, bits = self.contents, self.bits
        closed = [lock for lock in contents.locks if not bits.near(bits.bit(*lock.key)) & self.start]
        rings = []
        for ring in bits.rings(self.start, self.plain & ~bits.of(cell for lock in closed for cell in lock.cells)):
            rings.append(ring)
            if ring & self.exits or not self.exits:
                break
        if not rings or (self.exits and not rings[-1] & self.exits) or self._may_raise_alert(rings):
            return None
        return len(rings) - 1

    def _may_raise_alert(self, rings: list[CellSet]) -> bool:
        """Whether a shortest way through these rings crosses a trap, or passes a key, that has an `alert`."""
        bits, keys = self.bits, {lock.key for lock in self.contents.locks}
        loud = [thing for thing in self.contents.things if "alert" in thing.species.props]
        cells = bits.of(cell for thing in loud if thing.species.kind == "trap" for cell in thing.cells)
        cells |= bits.near(bits.of(cell for thing in loud for cell in thing.cells if cell in keys))
        on_way = self.exits or self.start
        for ring in reversed(rings) if cells else ():
            on_way = bits.near(on_way) & ring
            if on_way & cells:
                return True
        return False

    def _cells(self, test: Callable[[Tile], bool]) -> CellSet:
        wanted = np.zeros(1 << 16, dtype=np.bool_)
        wanted[[ord(tile.glyph) for tile in self.contents.tiles if test(tile)]] = True
        return self.bits.pack(wanted.take(self._grid))
