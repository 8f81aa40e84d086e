"""Chooses which of its tile's sprites each cell shows. A test checks that `static/canvas/tiling.js` agrees."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from undercroft.library.models.sprites import MASKS, NEIGHBOURS, Sprites, without_loose_corners

Numbers = NDArray[np.intp]
_PERIOD = 32
"""Variants repeat after this many cells, so that a chunk of a world looks the same in any region."""
_PLACE_OF_MASK = {
    "edges": np.array([MASKS["edges"].index(mask & 0b01010101) for mask in range(256)]),
    "blob": np.array([MASKS["blob"].index(without_loose_corners(mask)) for mask in range(256)]),
}


class TileArt(NamedTuple):
    sprites: Sprites
    joins: tuple[str, ...]


def choices(codes: NDArray[np.integer], ids: Mapping[int, str], tiles: Mapping[str, TileArt], seed: str) -> Numbers:
    """Returns, for each cell, an index into its tile's sprites. `ids` maps each code to a tile's id."""
    chosen = np.zeros(codes.shape, dtype=np.intp)
    for code in np.unique(codes).tolist():
        art = tiles.get(ids.get(code, ""))
        if art is None or len(art.sprites.numbers) == 1:
            continue
        cells = codes == code
        if art.sprites.by == "variants":
            chosen[cells] = _hashes(f"{seed}/{ids[code]}", cells) % len(art.sprites.numbers)
        else:
            joined = np.isin(codes, [each for each, name in ids.items() if name in (ids[code], *art.joins)])
            chosen[cells] = _PLACE_OF_MASK[art.sprites.by][_masks(joined)[cells]]
    return chosen


def _masks(joined: NDArray[np.bool_]) -> Numbers:
    """Each cell's mask of joined neighbours, one bit for each. Cells beyond the edge repeat those on it."""
    (height, width), padded = joined.shape, np.pad(joined, 1, mode="edge")
    masks = np.zeros(joined.shape, dtype=np.intp)
    for bit, (dx, dy) in enumerate(NEIGHBOURS):
        masks[padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]] |= 1 << bit
    return masks


def _hashes(key: str, cells: NDArray[np.bool_]) -> NDArray[np.uint32]:
    """Hashes the position of each cell, in 32 bits so that a browser can compute the same."""
    salt = 0
    for letter in key:
        salt = ((salt ^ ord(letter)) * 0x01000193) & 0xFFFFFFFF
    ys, xs = np.nonzero(cells)
    mixed = ((ys % _PERIOD) * _PERIOD + xs % _PERIOD).astype(np.uint32) ^ np.uint32(salt)
    for _ in range(2):
        mixed *= np.uint32(0x9E3779B1)
        mixed ^= mixed >> np.uint32(15)
    return mixed
