"""Choosing cells of a finished level."""

from collections.abc import Iterable

import numpy as np

from undercroft.core.chance import Chance
from undercroft.core.space.geometry import Point
from undercroft.core.space.grid import Mask
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.params import Params


def of_tiles(build: Build[Params], tile_ids: Iterable[str]) -> Mask:
    wanted = np.zeros(2**16, dtype=np.bool_)
    wanted[[ord(build.palette.tiles[tile_id].glyph) for tile_id in tile_ids]] = True
    return wanted.take(build.canvas.tiles())


def hidden_cells(build: Build[Params]) -> Mask:
    return of_tiles(build, [tile.id for tile in build.palette.tiles.values() if tile.hidden])


def marked(like: Mask, cells: Iterable[Point], radius: float = 0) -> Mask:
    """A mask shaped as `like` that marks the cells, and those within `radius` of one."""
    mask = np.zeros_like(like)
    reach = int(radius)
    if not reach:
        for x, y in cells:
            mask[y, x] = True
        return mask
    reach = min(reach, max(mask.shape))
    squares = np.arange(-reach, reach + 1) ** 2
    disc = squares[:, None] + squares <= radius * radius
    for x, y in cells:
        top, left = max(y - reach, 0), max(x - reach, 0)
        window = mask[top : y + reach + 1, left : x + reach + 1]
        window |= disc[top - y + reach :, left - x + reach :][: window.shape[0], : window.shape[1]]
    return mask


def near_start(build: Build[Params], like: Mask, distance: int) -> Mask:
    return marked(like, [build.canvas.start] if distance else [], distance - 1e-6)


def near(build: Build[Params], mask: Mask) -> Mask:
    """The marked cells and those one move from them."""
    bits = build.canvas.bits
    return bits.unpack(bits.near(bits.pack(mask)))


def some_of(mask: Mask, span: tuple[int, int], chance: Chance) -> list[Point]:
    """Pick a number of the marked cells that is within `span`. The mask must depend only on the level so far."""
    left = np.flatnonzero(mask).tolist()
    count = chance.between(span, "count")
    picked = [left.pop(chance.below(len(left), number)) for number in range(min(count, len(left)))]
    return [(index % mask.shape[1], index // mask.shape[1]) for index in picked]
