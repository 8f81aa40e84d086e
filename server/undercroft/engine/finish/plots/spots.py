"""The cells on which a plot's things stand. Each can be reached, and all but a seat's need no secret."""

from functools import cached_property

from undercroft.core.chance import Chance
from undercroft.core.space.bitgrid import CellSet, preferring, union
from undercroft.core.space.geometry import Point, Rect
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.safety import unsafe_around
from undercroft.engine.finish.ways_down import reach_of_keyholder
from undercroft.engine.recipe.params import Params

_GREETING, _AMBUSH = (2, 7), (10, 24)
"""The least and the most steps from the start for a rumour or an informant, and for a hunter."""


class Spots:
    def __init__(self, build: Build[Params]) -> None:
        self._canvas, self._bits = build.canvas, build.canvas.bits
        canvas = build.canvas
        self._reach = reach_of_keyholder(build)
        locked = (cell for lock in canvas.locks for cell in (lock.key, *lock.cells))
        self._taken = self._bits.of([canvas.start, *canvas.exits, *canvas.covered(), *canvas.sealed, *locked])
        self._plain = canvas.plain_cells()
        self._unsafe = unsafe_around(build, [canvas.start])
        self._roomy = self._bits.around(self._bits.interior(self._plain))

    def in_seat(self, rect: Rect, chance: Chance, *, is_dangerous: bool) -> Point | None:
        cells = self._bits.rect(rect) & self._plain & ~self._taken
        return self._pick(chance, cells, self._reach, self._roomy, is_dangerous=is_dangerous) if cells else None

    def far_in(self, chance: Chance, *, is_dangerous: bool = False) -> Point:
        """Pick a cell, if possible in a room in the farther half of the level."""
        farther_half = union(self._rings[len(self._rings) // 2 :])
        return self._pick(chance, self._free, farther_half, self._roomy, is_dangerous=is_dangerous)

    def near_start(self, chance: Chance, *, lies_in_wait: bool = False) -> Point:
        first, last = _AMBUSH if lies_in_wait else _GREETING
        wishes = union(self._rings[first:]), union(self._rings[: last + 1]), self._roomy
        return self._pick(chance, self._free, *wishes, is_dangerous=lies_in_wait)

    def close_to(self, cell: Point, chance: Chance, within: Rect | None = None) -> Point:
        """Pick a free cell as near to `cell` as can be, ignoring walls. Cells `within` a seat are preferred."""
        bits = self._bits
        free = self._free | (bits.rect(within) & self._plain & ~self._taken if within else 0)
        near = bits.bit(*cell)
        while not near & free:
            near = bits.around(near)
        return self._pick(chance, near & free, bits.rect(within) if within else -1)

    @property
    def _free(self) -> CellSet:
        """The reachable cells that are not taken. If there are none, all reachable cells, so things will share."""
        return self._reach & ~self._taken or self._reach

    @cached_property
    def _rings(self) -> list[CellSet]:
        return list(self._bits.rings(self._bits.bit(*self._canvas.start), self._reach))

    def _pick(self, chance: Chance, cells: CellSet, *wishes: CellSet, is_dangerous: bool = False) -> Point:
        """Take a cell that meets the most `wishes`. A danger too near the start is drawn again, if any cell is safe."""
        cell = chance.one_of(preferring(cells, *wishes), "cell")
        if is_dangerous and cell & self._unsafe and cells & ~self._unsafe:
            return self._pick(chance, cells & ~self._unsafe, *wishes)
        self._taken |= cell
        return self._bits.point(cell)
