"""Smooth lines and fields of whole numbers. They have ends, and so cost a tenth of `core/noise.py`'s."""

from functools import lru_cache

import numpy as np

from undercroft.core.chance import Chance
from undercroft.core.noise import Field
from undercroft.core.space.geometry import Point

SWING = 128
"""Waves and swells stay between -SWING and SWING."""


@lru_cache(maxsize=1024)
def _blends(length: int, period: int, phase: int) -> Field:
    """The weight of each knot at each place along a line, out of `period` cubed."""
    places = np.arange(length)
    knot, rest = np.divmod(places + phase, period)
    ease = rest * rest * (3 * period - 2 * rest)
    blends = np.zeros((knot[-1] + 2, length), dtype=np.int64)
    blends[knot, places], blends[knot + 1, places] = period**3 - ease, ease
    return blends


def waves(chance: Chance, lines: int, length: int, period: int) -> Field:
    blends = _blends(length, period, chance.below(period, "phase"))
    heights = np.frombuffer(chance.noise(lines * len(blends)), dtype=np.int8).reshape(lines, -1)
    return heights @ blends // period**3


def swells(chance: Chance, fields: int, size: Point, periods: Point) -> Field:
    """Smooth random fields, as an array by field, row and column."""
    across = _blends(size[0], periods[0], chance.below(periods[0], "x"))
    down = _blends(size[1], periods[1], chance.below(periods[1], "y"))
    heights = np.frombuffer(chance.noise(fields * len(down) * len(across)), dtype=np.int8)
    return down.T @ (heights.reshape(fields, len(down), -1) @ across) // (periods[0] * periods[1]) ** 3


def wave(chance: Chance, length: int, period: int, reach: float) -> Field:
    """One line that strays at most `reach` from 0."""
    line: Field = (waves(chance, 1, length, period)[0] * round(10 * reach) + 5 * SWING) // (10 * SWING)
    return line
