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
"""Without chaos, and with the most."""
_BED_ROWS = 6
_SHYNESS = 1000 * SWING
"""What keeps clumps a cell away from patterns, so that those stand out."""


def ground_of(column: Column, course: Course, stack: Stack) -> tuple[Field, Mask]:
    """Each cell's place in the planet's elements, and the cells that are no pattern's."""
    elements = np.where(course.cells, GROUND, _OUTSIDE)
    for laid in stack.laid:
        elements[laid.rect.moved(0, -course.rect.y).slices] = laid.elements
    ground = elements == GROUND
    cells, owed = np.flatnonzero(ground), [max(each, 0) for each in stack.owed]
    scale = len(cells) / max(add_up(owed), 1)
    # With a cell's own number added no two tie, so every platform picks the same.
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
    """By element, row and column. The commonest element has none, since it takes what is left."""
    chaos, chance = round(column.params.chaos), column.chance.about("ground", rect.y)
    count, grain = max(len(column.planet.elements) - 1, 1), column.planet.chance.between((-1, 2), "grain")
    side = round(_CLUMP_SIDES[0] + (_CLUMP_SIDES[1] - _CLUMP_SIDES[0]) * chaos / 100) + grain
    clumps = swells(chance.about("clumps"), count, rect[2:], (side, side * 3 // 4 + 1))
    beds = waves(chance.about("beds"), count, rect.height, _BED_ROWS + grain)[:, :, None]
    likings: Field = clumps * 3 * chaos + beds * (100 - chaos)
    return likings


def _without_specks(elements: Field, cells: Mask) -> Field:
    """A cell with no neighbour of its own element takes that of one beside it."""
    padded = np.full((elements.shape[0] + 2, elements.shape[1] + 2), _OUTSIDE)
    padded[1:-1, 1:-1] = elements
    sides = padded[:-2, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:], padded[2:, 1:-1]
    has_company = (sides[0] == elements) | (sides[1] == elements) | (sides[2] == elements) | (sides[3] == elements)
    for y, x in zip(*(cells & ~has_company).nonzero(), strict=True):
        beside = [each for side in sides if (each := int(side[y, x])) != _OUTSIDE]
        if beside and padded[y + 1, x + 1] not in beside:
            padded[y + 1, x + 1] = max(beside, key=beside.count)
    return padded[1:-1, 1:-1]
