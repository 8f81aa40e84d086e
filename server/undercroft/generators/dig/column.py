"""A site's column, and the courses that it is made of.

A course runs from a wavy line in one depth to one in the next. Each is made whole and by itself, so the two depths
that share it meet exactly. Rows here count from the top of depth 1.
"""

from typing import NamedTuple

import numpy as np

from undercroft.core.noise import Field
from undercroft.core.space.geometry import Rect
from undercroft.core.space.grid import Mask
from undercroft.generators.dig.params import ROWS, DigParams
from undercroft.generators.dig.planet import Planet
from undercroft.generators.dig.waves import wave

SURFACE = 5
"""The row that the ground begins at, on average."""
_MOST_RELIEF = 3.5
_PARTING_ROWS, _PARTING_WAVE = (21, 31), 2


class Course(NamedTuple):
    number: int
    """The depth in which the course begins; it ends in the next. Course 0 begins at the surface."""
    rect: Rect
    cells: Mask
    """The cells of `rect` that belong to the course."""
    whole_rows: range
    """The rows that belong to the course from side to side."""


class Column:
    def __init__(self, planet: Planet, params: DigParams, last_depth: int) -> None:
        self.planet, self.params, self.width, self._last_depth = planet, params, params.width, last_depth
        self.chance = planet.chance.about("site", params.site)
        # Smaller planets have a more rugged surface.
        self.surface: Field = SURFACE + wave(self.chance.about("surface"), self.width, 6, _MOST_RELIEF - planet.size)
        """The first row of ground in each column."""

    def shaft(self, depth: int) -> int:
        """The column in which a depth ends and the next starts."""
        return self.chance.about("shaft", depth).between((1, self.width - 2), "x")

    def courses_in(self, depth: int) -> list[Course]:
        above, own, below = (self._parting(each) for each in (depth - 1, depth, depth + 1))
        return [self._course(depth - 1, above, own), self._course(depth, own, below)]

    def _course(self, number: int, top: Field, bottom: Field) -> Course:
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
        sway = wave(chance, self.width, 6, _PARTING_WAVE * min(self.params.chaos / 50, 1))
        line: Field = (depth - 1) * ROWS + chance.between(_PARTING_ROWS, "row") + sway
        return line


def depth_of(row: int) -> int:
    return row // ROWS + 1
