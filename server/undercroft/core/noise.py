"""Smooth noise over an endless plane. It is all whole numbers, so every platform gives the same cells."""

import numpy as np
from numpy.typing import NDArray

from undercroft.core.chance import Chance
from undercroft.core.space.geometry import Rect

Field = NDArray[np.int64]
UNIT = 1024
"""The scale of noise. One octave stays between -UNIT and UNIT, and mostly within half of that."""
_GRADIENTS = np.array([(7, 0), (5, 5), (0, 7), (-5, 5), (-7, 0), (-5, -5), (0, -7), (5, -5)], dtype=np.int64).T
_ODD = [np.uint64(each) for each in (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD1342543DE82EF95)]


def _hashed(chance: Chance, xs: Field, ys: Field) -> Field:
    """A random number from 0 up to `UNIT` for each crossing of a column in `xs` and a row in `ys`."""
    salt = np.uint64(chance.below(1 << 63, "salt"))
    mixed = (xs.view(np.uint64) * _ODD[0] + salt)[None, :] ^ (ys.view(np.uint64) * _ODD[1])[:, None]
    for _ in range(2):
        mixed = (mixed ^ (mixed >> np.uint64(31))) * _ODD[2]
    hashed: Field = (mixed >> np.uint64(54)).astype(np.int64)
    return hashed


def speckle(chance: Chance, rect: Rect) -> Field:
    """Noise in which no cell's value depends on its neighbours'."""
    return _hashed(
        chance, np.arange(rect.x, rect.right, dtype=np.int64), np.arange(rect.y, rect.bottom, dtype=np.int64)
    )


def octave(chance: Chance, rect: Rect, period: int) -> Field:
    """Gradient noise with a lattice point every `period` cells."""
    axes = []
    for start, length, name in ((rect.x, rect.width, "x"), (rect.y, rect.height, "y")):
        # Each octave has its own offset, or all of them would be 0 along the same lines.
        first, offset = divmod(start + chance.below(period, name), period)
        square, rest = np.divmod(np.arange(offset, offset + length, dtype=np.int64), period)
        part = rest * UNIT // period
        lattice = np.arange(first, first + square[-1] + 2, dtype=np.int64)
        axes.append((lattice, square, part, part * part * (3 * UNIT - 2 * part) // UNIT**2))
    (xs, column, across, ease_x), (ys, row, down, ease_y) = axes
    east, south = _GRADIENTS[:, _hashed(chance, xs, ys) & 7]
    # Blend along each row of the lattice first, which leaves one blend for the whole grid.
    level = east[:, column] * (across * (UNIT - ease_x)) + east[:, column + 1] * ((across - UNIT) * ease_x)
    slope = south[:, column] * (UNIT - ease_x) + south[:, column + 1] * ease_x
    down, ease_y = down[:, None], ease_y[:, None]
    upper = level.take(row, axis=0) + slope.take(row, axis=0) * down
    lower = level.take(row + 1, axis=0) + slope.take(row + 1, axis=0) * (down - UNIT)
    blended: Field = (upper * (UNIT - ease_y) + lower * ease_y) // (5 * UNIT**2)
    return blended
