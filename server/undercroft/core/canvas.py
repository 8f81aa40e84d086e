"""The level under construction. It notes what changed, so that the runner can trace any step."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from undercroft.core.level import SMALL, Lock, Placement, Record, Species, Thing, TracedStep
from undercroft.core.load import Load
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.space.grid import Grid, Layer, Mask, around, box_of, rows_of
from undercroft.core.space.moves import Moves, grid_for
from undercroft.core.trace import Step


class Canvas:
    def __init__(
        self, width: int, height: int, earth: int, wall: int, passable: Mask, plain: Mask, moves: Moves
    ) -> None:
        """Start from solid `earth`. Tiles are given by code, and `plain` marks the passable codes not hidden."""
        self._grid: Grid = np.full((height, width), earth, dtype=np.uint16)
        self.bounds = Rect(0, 0, width, height)
        self.bits = grid_for(width, height, moves)
        """The layout of this level's cell sets, in which a neighbour is what a player can step to."""
        self.start: Point = (0, 0)
        self.exits: list[Point] = []
        self.load = Load()
        self.placements: list[Placement] = []
        self.sealed: list[Point] = []
        self.locks: list[Lock] = []
        self.overlays: list[Record] = []
        self.sections: dict[str, Iterable[Record]] = {}
        """The lists that the generator adds to the level's JSON, by key."""
        self.records: dict[str, Record] = {}
        """The single records that the generator adds to the level's JSON, by key."""
        self.layers: dict[str, Layer] = {}
        self.diggable: Mask | None = None
        """Whether each tile code can be dug through. It is None in a level that has no digging."""
        self.counts: defaultdict[str, int] = defaultdict(int)
        """How many things of each id are on the map."""
        self.taken_away: set[str] = set()
        """The uid of each thing that was removed."""
        self._earth, self._wall, self._passable, self._plain = earth, wall, passable, plain
        self._changed: list[Rect] = []
        self._changed_cells: list[tuple[Rect, Mask]] = []
        self._owes_walls = False
        self._things: list[Thing] = []
        self._leaving: list[Thing] = []
        """The removed things that are still in `_things`. One pass drops them all when `things` is next read."""
        self._removed: list[str] = []
        self._things_traced = 0
        self._standing: defaultdict[Point, int] = defaultdict(int)
        """How many things cover each cell. `room_for` brings it up to date with `_things` and `_leaving`."""
        self._things_counted = self._leaving_counted = 0

    @property
    def things(self) -> list[Thing]:
        """The things on the map. Add to them only with `place`, which keeps the level within its limits."""
        if self._leaving:
            self._drop_leaving()
        return self._things

    def paint(self, rect: Rect, tiles: Grid | int) -> None:
        self._grid[rect.slices] = tiles
        self._changed.append(rect)

    def paint_where(self, rect: Rect, where: Mask, tiles: Grid | int) -> None:
        np.copyto(self._grid[rect.slices], tiles, where=where)
        self._changed_cells.append((rect, where))

    def add_walls(self, rect: Rect) -> None:
        """Within `rect`, turn earth that touches a passable cell into wall."""
        self._wall_in(rect)
        self._changed.append(rect)

    def wall_whole_map_later(self, opened: Rect) -> None:
        """Do `add_walls` for the whole map when the tiles are next read: one pass costs less than many small ones.

        `opened` must take in every cell that may need a wall, and nothing may close an open cell meanwhile.
        """
        self._owes_walls = True
        self._changed.append(opened)

    def is_passable(self, at: Point) -> bool:
        return bool(self._passable[self._grid[at[1], at[0]]])

    def passable(self, within: Rect | None = None) -> Mask:
        return self._passable.take(self._grid[within.slices] if within else self._grid)

    def plain_cells(self) -> CellSet:
        """The cells that are passable and not hidden."""
        return self.bits.pack(self._plain.take(self._grid))

    def diggable_cells(self) -> CellSet:
        return 0 if self.diggable is None else self.bits.pack(self.diggable.take(self._grid))

    def explore(self, start: CellSet, passable: CellSet) -> CellSet:
        """The cells of `passable` that are reached from `start`, opening this level's locks on the way."""
        bits = self.bits
        locks = {lock.id: bits.of(lock.cells) for lock in self.locks}
        return bits.explore(start, passable, locks, {lock.id: bits.bit(*lock.key) for lock in self.locks})

    def place(self, uid: str, species: Species, at: Point, placement: str, cell: Point) -> None:
        """Put a thing on the map. `cell` is where it is within the `placement` that it comes from."""
        self.load.add(species)
        self.counts[species.id] += 1
        if self._leaving and uid in self.taken_away:
            self._drop_leaving()
        # This skips a named tuple's own constructor, which takes longer than all the rest of this method.
        self._things.append(tuple.__new__(Thing, (uid, species, at, placement, cell)))

    def covered(self) -> list[Point]:
        """The cells that things stand on."""
        return [cell for thing in self.things for cell in thing.cells]

    def room_for(self, size: Point, cell: Point, within: CellSet = -1, instead_of: Thing | None = None) -> Point | None:
        """The top left cell at which a thing of that size can cover `cell`, or None. A big one needs free floor."""
        if size == SMALL:
            return cell
        bits, locked = self.bits, (each for lock in self.locks for each in lock.cells)
        for things, change in (self._things[self._things_counted :], 1), (self._leaving[self._leaving_counted :], -1):
            for each in (each for thing in things for each in thing.cells):
                self._standing[each] += change
        self._things_counted, self._leaving_counted = len(self._things), len(self._leaving)
        top_lefts = Rect(cell[0] - size[0] + 1, cell[1] - size[1] + 1, *size)
        nearby = Rect(top_lefts.x, top_lefts.y, 2 * size[0] - 1, 2 * size[1] - 1).cells()
        vacated = set(instead_of.cells if instead_of else ())
        covered = (each for each in nearby if self._standing[each] > (each in vacated))
        taken = bits.of([self.start, *self.exits, *locked, *covered])
        corners = bits.corners_within(self.plain_cells() & ~taken & within, size)
        corners &= bits.rect(top_lefts)
        return bits.point(corners) if corners else None

    def remove_things(self, things: Sequence[Thing]) -> None:
        self._leaving += things
        for thing in things:
            self.counts[thing.species.id] -= 1
            self.taken_away.add(thing.uid)

    def _drop_leaving(self) -> None:
        uids = {thing.uid for thing in self._leaving}
        # A thing that comes and goes within one step is in no trace.
        traced = {thing.uid for thing in self._things[: self._things_traced] if thing.uid in uids}
        self._removed += [thing.uid for thing in self._leaving if thing.uid in traced]
        self._things_traced -= len(traced)
        self._things[:] = [thing for thing in self._things if thing.uid not in uids]
        self._standing.clear()
        self._leaving, self._things_counted, self._leaving_counted = [], 0, 0

    def tiles(self) -> Grid:
        """The grid of tile codes, which is to be read and not changed."""
        self._finish_walls()
        return self._grid

    def rows(self) -> tuple[str, ...]:
        return tuple(rows_of(self.tiles()))

    def trace(self, step: Step) -> TracedStep:
        """The step, with everything that changed since the one before."""
        self._finish_walls()
        patches = []
        for within, where in self._changed_cells:
            if where.any():
                self._changed.append(box_of(where).moved(within.x, within.y))
        self._changed_cells = []
        if self._changed:
            rect = reduce(Rect.union, self._changed)
            patches.append((rect, rows_of(self._grid[rect.slices])))
        traced = TracedStep(step, patches, self.things[self._things_traced :], self._removed)
        self._changed, self._removed, self._things_traced = [], [], len(self.things)
        return traced

    def _finish_walls(self) -> None:
        if self._owes_walls:
            self._wall_in(self.bounds)
            self._owes_walls = False

    def _wall_in(self, rect: Rect) -> None:
        area = self._grid[rect.slices]
        area[around(self._passable.take(area)) & (area == self._earth)] = self._wall
