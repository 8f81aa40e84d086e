"""A site's column, and the courses that it is made of.

A course runs from a wavy line in one depth to one in the next. Each is made whole and by itself, so the two depths
that share it meet exactly. Rows here count from the top of depth 1.
"""

from typing import NamedTuple

import numpy as np

from undercroft.core.chance import Chance
from undercroft.core.geometry import Rect
from undercroft.core.grid import Mask
from undercroft.core.noise import UNIT, Field, octave
from undercroft.generators.dig.params import ROWS, DigParams
from undercroft.generators.dig.planet import Planet

SURFACE = 5
"""The row that the ground begins at, on average."""
_MOST_RELIEF = 3
_PARTING_ROWS, _PARTING_WAVE = (21, 31), 2


class Course(NamedTuple):
    number: int
    """It begins in this depth and ends in the next. Number 0 begins at the surface."""
    rect: Rect
    cells: Mask
    """Those of `rect` that are its own."""
    whole_rows: range
    """Those that are its own from side to side."""


class Column:
    def __init__(self, planet: Planet, params: DigParams, last_depth: int) -> None:
        self.planet, self.params, self.width, self._last_depth = planet, params, params.width, last_depth
        self.chance = planet.chance.about("site", params.site)
        # Small bodies are the rugged ones.
        relief = wave(self.chance.about("surface"), self.width, 9, round(9 - 3 * planet.size))
        self.surface: Field = SURFACE + relief.clip(-_MOST_RELIEF, _MOST_RELIEF)
        """The first row of ground in each column."""

    def shaft(self, depth: int) -> int:
        """The column in which a depth ends and the next starts."""
        return self.chance.about("shaft", depth).between((1, self.width - 2), "x")

    def course(self, number: int) -> Course:
        top, bottom = self._parting(number), self._parting(number + 1)
        first, end = int(top.min()), int(bottom.max())
        rows = np.arange(first, end)[:, None]
        rect = Rect(0, first, self.width, end - first)
        return Course(number, rect, (rows >= top) & (rows < bottom), range(int(top.max()), int(bottom.min())))

    def _parting(self, depth: int) -> Field:
        if depth == 0:
            return self.surface
        if depth > self._last_depth:
            return np.full(self.width, self._last_depth * ROWS, dtype=np.int64)
        chance = self.chance.about("parting", depth)
        sway = wave(chance, self.width, 8, round(self.params.chaos / 12)).clip(-_PARTING_WAVE, _PARTING_WAVE)
        line: Field = (depth - 1) * ROWS + chance.between(_PARTING_ROWS, "row") + sway
        return line


def wave(chance: Chance, length: int, period: int, reach: int) -> Field:
    """A smooth line that strays at most `reach` from 0, and mostly half of that."""
    line: Field = (octave(chance, Rect(0, 0, length, 1), period)[0] * reach + UNIT // 2) // UNIT
    return line


def depth_of(row: int) -> int:
    return row // ROWS + 1
