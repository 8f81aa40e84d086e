"""Sets of a chunk's cells."""

import numpy as np

from undercroft.core.noise import Field
from undercroft.core.space.bitgrid import BitGrid, CellSet
from undercroft.core.space.geometry import Point, Rect
from undercroft.generators.overworld.params import CHUNK

BITS = BitGrid(CHUNK, CHUNK)
WHOLE = Rect(0, 0, CHUNK, CHUNK)
YS, XS = np.indices((CHUNK, CHUNK), dtype=np.int64)
FROM_EDGE: Field = np.minimum(np.minimum(XS, YS), CHUNK - 1 - np.maximum(XS, YS))
INSIDE = [BITS.rect(WHOLE.grown(-margin)) for margin in range(CHUNK // 2)]
"""`INSIDE[n]` has the cells that are at least n cells from every edge."""


def spread(cells: CellSet, steps: int) -> CellSet:
    """Grow a set by that many steps, four ways and eight by turns, which comes close to a circle."""
    for step in range(steps):
        cells = BITS.around(cells) if step % 2 else BITS.beside(cells)
    return cells


def distances(cells: CellSet, most: int) -> Field:
    """The distance from each cell to the nearest of `cells`, up to `most`."""
    within = []
    for step in range(most):
        within.append(cells)
        cells = BITS.around(cells) if step % 2 else BITS.beside(cells)
    return most - BITS.tally(within)


def squared_distances(at: Point) -> Field:
    squares: Field = (XS[:1] - at[0]) ** 2 + (YS[:, :1] - at[1]) ** 2
    return squares


def blot(at: Point, radius: int, roughness: Field) -> CellSet:
    """A disc whose rim strays by up to a third of its radius. `roughness` is an octave of noise."""
    reach = radius * (1024 + roughness.clip(-512, 512) * 2 // 3)
    return BITS.flood(BITS.bit(*at), BITS.pack(squared_distances(at) * 1024**2 <= reach * reach))
