"""The clumps between a course's patterns, which bring each element up to its share."""

import numpy as np

from undercroft.core.arithmetic import add_up
from undercroft.core.noise import Field
from undercroft.core.space.geometry import Rect
from undercroft.core.space.grid import Mask, around
from undercroft.generators.dig.column import Column, Course
from undercroft.generators.dig.stacking import GROUND, Stack
from undercroft.generators.dig.waves import SWING, swells, waves

_OUTSIDE = -2
_CLUMP_SIDES = (11, 4)
"""The side of a clump in cells, with no chaos and with the most."""
_BED_ROWS = 6
_SHYNESS = 1000 * SWING
"""The penalty that keeps clumps a cell away from patterns, so that the patterns stand out."""


def ground_of(column: Column, course: Course, stack: Stack) -> tuple[Field, Mask]:
    """Fill a course. Return each cell's index in the planet's elements, and a mask of the cells in no pattern."""
    elements = np.where(course.cells, GROUND, _OUTSIDE)
    for laid in stack.laid:
        elements[laid.rect.moved(0, -course.rect.y).slices] = laid.elements
    ground = elements == GROUND
    cells, owed = np.flatnonzero(ground), [max(each, 0) for each in stack.owed]
    scale = len(cells) / max(add_up(owed), 1)
    # Adding each cell's own index breaks every tie, so that all platforms pick the same cells.
    likings = (_likings(column, course.rect) - around(elements > 0) * _SHYNESS).reshape(-1, elements.size)
    likings = likings * elements.size + np.arange(elements.size)
    for element in range(len(owed) - 1, 0, -1):
        if wanted := min(round(owed[element] * scale), len(cells)):
            cells = cells[likings[element - 1, cells].argpartition(-wanted)]
            elements.put(cells[-wanted:], element)
            cells = cells[:-wanted]
    elements.put(cells, 0)
    tidy = _without_specks(elements, course.cells)
    return tidy, ground | (tidy != elements)


def _likings(column: Column, rect: Rect) -> Field:
    """How much each element wants each cell, by element, row and column. The commonest one is left out."""
    chaos, chance = round(column.params.chaos), column.chance.about("ground", rect.y)
    count, grain = max(len(column.planet.elements) - 1, 1), column.planet.chance.between((-1, 2), "grain")
    side = round(_CLUMP_SIDES[0] + (_CLUMP_SIDES[1] - _CLUMP_SIDES[0]) * chaos / 100) + grain
    clumps = swells(chance.about("clumps"), count, rect[2:], (side, side * 3 // 4 + 1))
    beds = waves(chance.about("beds"), count, rect.height, _BED_ROWS + grain)[:, :, None]
    likings: Field = clumps * 3 * chaos + beds * (100 - chaos)
    return likings


def _without_specks(elements: Field, cells: Mask) -> Field:
    """The elements, with each cell that has no neighbour of its own element changed to that of its neighbours."""
    padded = np.full((elements.shape[0] + 2, elements.shape[1] + 2), _OUTSIDE)
    padded[1:-1, 1:-1] = elements
    sides = padded[:-2, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:], padded[2:, 1:-1]
    has_company = (sides[0] == elements) | (sides[1] == elements) | (sides[2] == elements) | (sides[3] == elements)
    for y, x in zip(*(cells & ~has_company).nonzero(), strict=True):
        beside = [each for side in sides if (each := int(side[y, x])) != _OUTSIDE]
        if beside and padded[y + 1, x + 1] not in beside:
            padded[y + 1, x + 1] = max(beside, key=beside.count)
    return padded[1:-1, 1:-1]
