"""What can be seen from a cell.

A cell is in sight if it is near enough, and the line between the two middles crosses no opaque cell. A line that runs
exactly between two cells may pass on either side, so sight is mutual. What is opaque also shows beside a clear cell
that is in sight, so that a room has its walls.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from undercroft.core.memo import Memo
from undercroft.core.space.bitgrid import BitGrid, CellSet
from undercroft.core.space.geometry import Point

SIGHT = 14
_VIEWS_KEPT = 512
_SIDE = 2 * SIGHT + 1
_MIDDLE = SIGHT * _SIDE + SIGHT


def cells_between(to: Point, *, rounds_up: bool = True) -> list[Point]:
    """The cells on the line from (0, 0) to `to`, without its two ends.

    >>> cells_between((4, 1)), cells_between((4, 1), rounds_up=False)
    ([(1, 0), (2, 1), (3, 1)], [(1, 0), (2, 0), (3, 1)])
    """
    length = max(abs(to[0]), abs(to[1]))
    half = length if rounds_up else length - 1
    return [
        ((2 * step * to[0] + half) // (2 * length), (2 * step * to[1] + half) // (2 * length))
        for step in range(1, length)
    ]


@cache
def _lines() -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Returns each sight line's end, and its crossed cells by `[step, line]`, as indexes into a square window."""
    offsets = range(-SIGHT, SIGHT + 1)
    targets = [(dx, dy) for dy in offsets for dx in offsets if dx * dx + dy * dy <= SIGHT * (SIGHT + 1)]
    lines = dict.fromkeys((to, *cells_between(to, rounds_up=up)) for to in targets for up in (True, False))
    crossed = np.full((SIGHT - 1, len(lines)), _MIDDLE, dtype=np.intp)
    for number, (_, *between) in enumerate(lines):
        for step, (dx, dy) in enumerate(between):
            crossed[step, number] += dy * _SIDE + dx
    return np.array([_MIDDLE + dy * _SIDE + dx for (dx, dy), *_ in lines], dtype=np.intp), crossed


class Sight:
    """The views from the cells of a level, cached for one state of its tiles."""

    def __init__(self, bits: BitGrid, clear: CellSet) -> None:
        self._bits, self._clear = bits, clear
        self._padded = np.pad(bits.unpack(clear), SIGHT)
        self._views: Memo[CellSet] = Memo(_VIEWS_KEPT)

    def from_cell(self, at: Point) -> CellSet:
        return self._views.get(at, lambda: self._look(at))

    def _look(self, at: Point) -> CellSet:
        bits, (x, y) = self._bits, at
        targets, crossed = _lines()
        clear = self._padded[y : y + _SIDE, x : x + _SIDE].flatten()
        # Short lines are padded with the middle cell, so that cell must count as clear.
        clear[_MIDDLE] = True
        window = np.zeros(_SIDE * _SIDE, dtype=np.bool_)
        window[targets[np.logical_and.reduce(clear.take(crossed, mode="clip"))]] = True

        left, top, right = max(x - SIGHT, 0), max(y - SIGHT, 0), min(x + SIGHT + 1, bits.width)
        inside = window.reshape(_SIDE, _SIDE)[top - y + SIGHT :, left - x + SIGHT : right - x + SIGHT]
        rows = np.zeros((len(inside), bits.stride), dtype=np.bool_)
        rows[:, left:right] = inside
        lit = int.from_bytes(np.packbits(rows, bitorder="little").tobytes(), "little") << (top * bits.stride)
        walls = bits.around(lit & self._clear) & ~self._clear
        return (lit & bits.everything) | walls
