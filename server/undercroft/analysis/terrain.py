"""A finished level as sets of cells, for whatever measures it."""

from functools import cached_property

import numpy as np

from undercroft.analysis.topology import with_straight_joins, without_pillars
from undercroft.analysis.walking import Walker
from undercroft.core.bitgrid import CellSet
from undercroft.core.grid import grid_of
from undercroft.core.level import Level, contents_of
from undercroft.core.moves import grid_for


class Terrain:
    """A level's cells as sets."""

    def __init__(self, level: Level) -> None:
        self.contents = contents_of(level)
        self.level = level
        self.bits = grid_for(level.width, level.height, self.contents.moves)
        self._grid = grid_of(level.rows)
        self.plain = self._cells(hidden=False)
        self.start, self.exits = self.bits.bit(*level.start), self.bits.of(level.exits)

    @cached_property
    def open(self) -> CellSet:
        return self.plain | self._cells(hidden=True)

    @cached_property
    def reached(self) -> CellSet:
        """Through locks and hidden tiles too."""
        return self.bits.flood(self.start, self.open)

    @cached_property
    def rings(self) -> list[CellSet]:
        """The cells that are 0 steps from the start with no hidden tile, then 1, and so on."""
        return list(self.bits.rings(self.start, self.plain))

    @cached_property
    def outline(self) -> CellSet:
        return without_pillars(self.bits, with_straight_joins(self.bits, self.reached))

    def dash_turns(self) -> int:
        """To the nearest exit, with no hidden tile: the turns of the route `dash`, found faster."""
        level, bits = self.level, self.bits
        if not self.exits:
            return 0
        closed = [lock for lock in self.contents.locks if not bits.near(bits.bit(*lock.key)) & self.start]
        barred = bits.of(cell for lock in closed for cell in lock.cells)
        for turns, ring in enumerate(bits.rings(self.start, self.plain & ~barred)):
            if ring & self.exits:
                return turns
        walker = Walker(level.to_dict(), through_hidden=False)
        walker.go({walker.index(cell) for cell in level.exits})
        return walker.turns

    def _cells(self, *, hidden: bool) -> CellSet:
        wanted = np.zeros(1 << 16, dtype=np.bool_)
        wanted[[ord(tile.glyph) for tile in self.contents.tiles if tile.passable and tile.hidden == hidden]] = True
        return self.bits.pack(wanted.take(self._grid))
