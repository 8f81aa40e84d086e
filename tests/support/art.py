"""A tileset whose sprites can be told by their colour."""

import numpy as np
from PIL import Image

from tests.support.libraries import MANIFEST, manifest, write_library

SIDE, COLUMNS = 4, 8
VARIANTS, EDGES, BLOB = [1, 2, 3], list(range(40, 56)), list(range(10, 57))


def color_of(number):
    return 4 * number, 99, 199


def write_tileset(path):
    colors = np.array([color_of(number) for number in range(COLUMNS**2)], np.uint8).reshape(COLUMNS, COLUMNS, 3)
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(colors.repeat(SIDE, 0).repeat(SIDE, 1)).save(path)
    return path


def with_autotiles(folder, wall, joins=()):
    """The floor has `VARIANTS`."""
    write_tileset(folder / "art/tiles.png")
    own = {"wall": {"sprite": wall, "joins": list(joins)}, "floor": {"sprite": VARIANTS}}
    tiles = {name: spec | own.get(name, {}) for name, spec in MANIFEST["tiles"].items()}
    return write_library(folder, manifest(tiles=tiles, tileset={"image": "art/tiles.png", "size": SIDE}))


def sprites_in(picture, cells=40):
    """The number on each cell of a square level, or -1."""
    with Image.open(picture) as image:
        corners = np.array(image.convert("RGB"), int)[:: image.width // cells, :: image.width // cells]
    return np.where((corners[..., 1:] == color_of(0)[1:]).all(axis=2), corners[..., 0] // 4, -1)
