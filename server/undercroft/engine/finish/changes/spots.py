"""The free cells on which a change or a budget may put things."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from undercroft.core.chance import Chance, key_of
from undercroft.core.chokepoints import chokepoints
from undercroft.core.level import SMALL, Species, size_of
from undercroft.core.space.bitgrid import BitGrid, CellSet, OneCell, shifted, union
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.space.grid import Mask
from undercroft.core.space.moves import STEPS
from undercroft.engine.build.cells import hidden_cells, marked, near, near_start, of_tiles
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.reach import bars_a_need
from undercroft.engine.finish.safety import is_dangerous, is_near_start, safe_radius
from undercroft.engine.recipe.params import Params
from undercroft.library.changes import Spot, Whereabouts

_LARGEST_DEAD_END = 80
"""The most cells that a dead end has. A larger part behind one doorway is a wing of the level."""
_PACK_REACH = 4
_MOST_PASSED_OVER = 100
"""After this many refusals, no more cells near the start are offered, so that a wide safe distance costs no time."""
_OCTANTS = [((dx, 0), (dx, dy)) for dx in (-1, 1) for dy in (-1, 1)] + [
    ((0, dy), (dx, dy)) for dx in (-1, 1) for dy in (-1, 1)
]


class Spots:
    """The free cells that suit a change or a budget, offered in a random order."""

    def __init__(
        self, build: Build[Params], where: Whereabouts, chance: Chance, among: Mask | None = None, *, dug: bool = False
    ) -> None:
        """Find the cells that suit `where` and are `among` those given. With `dug`, buried cells count too."""
        self._build, canvas = build, build.canvas
        self._canvas, self._chance, self._apart, self._width = canvas, chance, where.apart, canvas.bounds.width
        self._safe_radius = safe_radius(build) if where.min_from_start is None else 0
        free = of_tiles(build, where.on or build.floors)
        reached = canvas.passable() & ~marked(free, canvas.sealed)
        if dug:
            reached |= canvas.bits.unpack(canvas.diggable_cells())
        free &= near(build, reached)
        if where.min_from_start:
            free &= ~near_start(build, free, where.min_from_start)
        free &= ~marked(free, [canvas.start, *canvas.exits, *canvas.sealed, *canvas.covered()])
        for limit in (among, build.region):
            if limit is not None:
                free &= limit
        if where.place:
            free &= _of_places(build, reached, where.place)
        self._free = free
        self._suiting = canvas.bits.pack(free) if build.palette.has_big_things else 0
        self._left: list[int] = np.flatnonzero(free).tolist()
        """The cells that are yet to be offered, in rising order of their index in the grid."""
        self.count = len(self._left)
        self._offered = 0
        self.passed_over = 0
        """How many offers were refused, since a danger would have been too near to the start."""

    def offer(self, most: int = 1) -> list[Point]:
        """Offer a new cell and the free cells nearest to it, up to `most` in all. The list is empty if none is left."""
        if not self._left:
            return []
        y, x = divmod(self._left.pop(self._chance.below(len(self._left), self._offered)), self._width)
        self._offered += 1
        return [(x, y), *self._nearest((x, y), most - 1)]

    def take(self, cells: Sequence[Point]) -> None:
        """Mark an offer's cells as used. No cell nearer to them than the distance `where.apart` is offered later."""
        for x, y in cells:
            self._free[y, x] = False
        if self._apart or len(cells) > 1:
            self._keep_clear_of(cells, self._apart)

    def allows(self, species: Sequence[Species], cells: Sequence[Point]) -> bool:
        """Whether these things may stand on each cell of an offer. If not, the caller goes on to the next offer."""
        size = size_of(species)
        corners = (at for cell in cells if (at := self._canvas.room_for(size, cell, self._suiting)))
        if is_dangerous(species) and any(is_near_start(self._build, at, size, self._safe_radius) for at in corners):
            self.passed_over += 1
            if self.passed_over == _MOST_PASSED_OVER:
                self._keep_clear_of([self._canvas.start], self._safe_radius)
            return False
        return not bars_a_need(self._build, species, cells)

    def has_room(self, cell: Point, size: Point) -> bool:
        """Whether a thing of that size can cover the cell while standing only on cells that suit."""
        return self._canvas.room_for(size, cell, self._suiting) is not None

    def occupy(self, cell: Point, size: Point) -> Point | None:
        """Claim room for a thing of that size over the cell. Return its top left cell, or None if there is no room."""
        at = self._canvas.room_for(size, cell, self._suiting)
        if at and size != SMALL:
            self._keep_clear_of(Rect(*at, *size).cells(), self._apart)
        return at

    def _keep_clear_of(self, cells: Sequence[Point], distance: float) -> None:
        """Mark these cells as used, and stop offering any cell that is less than `distance` from one of them."""
        left = self._left
        for index in np.flatnonzero(marked(self._free, cells, max(distance - 1e-6, 0))).tolist():
            if (place := bisect_left(left, index)) < len(left) and left[place] == index:
                del left[place]
        self._free &= ~marked(self._free, cells)

    def _nearest(self, cell: Point, count: int) -> list[Point]:
        """Up to `count` free cells nearest to `cell` on foot, so that no pack is split by a wall."""
        found: list[Point] = []
        seen, ring = {cell}, [cell]
        for _ in range(_PACK_REACH if count else 0):
            onward = dict.fromkeys((x + dx, y + dy) for x, y in ring for dx, dy in STEPS[self._canvas.bits.MOVES])
            ring = [
                at for at in onward if at not in seen and self._canvas.bounds.holds(at) and self._canvas.is_passable(at)
            ]
            seen.update(ring)
            found += self._chance.about("pack", cell).shuffled(
                (key_of(at), at) for at in ring if self._free[at[1], at[0]]
            )
            if len(found) >= count:
                break
        return found[:count]


def _of_places(build: Build[Params], reached: Mask, places: Sequence[Spot]) -> Mask:
    """The cells in any named shape (room, corridor, dead-end) that also are secret or out-of-sight, if so named."""
    canvas = build.canvas
    bits = canvas.bits
    opened, start, tiles = bits.pack(reached), bits.bit(*canvas.start), build.palette.tiles.values()
    rooms = bits.around(bits.interior(opened))
    if build.room_ground is not None:
        rooms |= bits.pack(build.room_ground)
    cells = 0 if {"room", "corridor", "dead-end"} & {*places} else bits.everything
    if "room" in places:
        cells |= rooms
    if "corridor" in places:
        cells |= opened & ~rooms
    if "dead-end" in places:
        cells |= _dead_ends(bits, opened, start, bits.of(canvas.exits))
    if "secret" in places:
        hidden = bits.pack(hidden_cells(build))
        cells &= opened & ~hidden & ~bits.flood(start, opened & ~hidden)
    if "out-of-sight" in places:
        cells &= ~_maybe_seen(bits, start, bits.pack(of_tiles(build, [tile.id for tile in tiles if tile.transparent])))
    return bits.unpack(cells)


def _dead_ends(bits: BitGrid, opened: CellSet, start: OneCell, exits: CellSet) -> CellSet:
    """The cells of the small parts that one cell closes off, and that have no exit."""
    sizes = chokepoints(bits, opened, start)
    doorways = union(1 << place for place, size in sizes.items() if size <= _LARGEST_DEAD_END) & ~start
    outside = bits.flood(start, opened & ~doorways)
    parts = bits.regions(opened & ~outside)
    return union(part for part in parts if not part & exits) & ~(doorways & bits.near(outside))


def _maybe_seen(bits: BitGrid, start: OneCell, transparent: CellSet) -> CellSet:
    """The cells that might be seen from the start: all that a clear path within one octant reaches."""
    seen = start
    for moves in _OCTANTS:
        front = start
        while front:
            front = union(shifted(front, dy * bits.stride + dx) for dx, dy in moves) & bits.everything
            seen |= front
            front &= transparent
    return seen
