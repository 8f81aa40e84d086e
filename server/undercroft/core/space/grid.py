"""Tile grids: `[y, x]` arrays of each tile's glyph as a UTF-16 code unit."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from undercroft.core.space.geometry import Rect

Grid = NDArray[np.uint16]
Mask = NDArray[np.bool_]
Layer = NDArray[np.int64]
"""A whole number for each cell."""


def grid_of(rows: Sequence[str]) -> Grid:
    """Turn rows of equal length, with no glyph past U+FFFF, into a read-only grid."""
    codes = np.frombuffer("".join(rows).encode("utf-16-le"), dtype="<u2")
    return codes.reshape(len(rows), len(rows[0]))


def rows_of(grid: Grid) -> list[str]:
    """Turn a grid into rows of text.

    >>> rows_of(grid_of(["#.", ".░"]).T)
    ['#.', '.░']
    """
    text = grid.astype("<u2", copy=False).tobytes().decode("utf-16-le")
    width = grid.shape[1]
    return [text[start : start + width] for start in range(0, len(text), width)]


def around(mask: Mask) -> Mask:
    """The marked cells and their eight neighbours.

    >>> around(np.array([[True, False, False], [False, False, False]])).astype(int)
    array([[1, 1, 0],
           [1, 1, 0]])
    """
    height, width = mask.shape
    # Work on one flat array with a margin: on small grids NumPy's set-up costs more than its work.
    stride = width + 2
    padded = np.zeros((height + 2) * stride + 2, dtype=np.bool_)
    padded[1:-1].reshape(height + 2, stride)[1:-1, 1:-1] = mask
    wide = padded[:-2] | padded[1:-1] | padded[2:]
    grown = wide[: -2 * stride] | wide[stride:-stride] | wide[2 * stride :]
    return grown.reshape(height, stride)[:, 1:-1]


def box_of(marked: NDArray[np.generic]) -> Rect:
    """The smallest rectangle around the cells that are not 0. There must be some."""
    xs, ys = (np.flatnonzero(marked.any(axis=axis)).tolist() for axis in (0, 1))
    return Rect(xs[0], ys[0], xs[-1] - xs[0] + 1, ys[-1] - ys[0] + 1)
