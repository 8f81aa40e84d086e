"""Tiled's objects, held against Tiled's own programs on generated maps."""

import json
import random

import numpy as np
import pytest
from PIL import Image

from tests.support.foreign import needs_tiled, tiled
from undercroft.cli.foreign import read_path

pytestmark = [pytest.mark.slow, needs_tiled]
SIDE, CELLS, COUNT = 16, 24, 9
ALIGNMENTS = [
    "unspecified",
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
]
COLORS = [(25 * number + 20, 0, 200) for number in range(COUNT)]


def properties(rng):
    values = (f'<property name="{name}" type="int" value="{rng.randint(1, 99)}"/>' for name in rng.sample("abcd", 2))
    return f"<properties>{''.join(values)}</properties>"


def attributes(rng, **choices):
    """Each is there or not."""
    return " ".join(f'{key}="{rng.choice(values)}"' for key, values in choices.items() if rng.random() < 0.5)


def write_map(folder, rng):
    """Each object has a colour and a tileset of its own, and lies apart from the others."""
    tilesets, layers = [], []
    for number, color in enumerate(COLORS):
        width, height = rng.choice([8, 16, 24]), rng.choice([8, 16, 32])
        Image.new("RGB", (width, height), color).save(folder / f"{number}.png")
        (folder / f"{number}.tsx").write_text(
            f'<tileset name="set{number}" tilewidth="{width}" tileheight="{height}" tilecount="1" columns="1" '
            f'objectalignment="{rng.choice(ALIGNMENTS)}"><tileoffset {attributes(rng, x=[-6, 5], y=[-7, 4])}/>'
            f'<image source="{number}.png" width="{width}" height="{height}"/>'
            f'<tile id="0" type="of-tile-{number}">{properties(rng)}</tile></tileset>',
            encoding="utf-8",
        )
        tilesets.append(f'<tileset firstgid="{number + 1}" source="{number}.tsx"/>')
        looks = {"rotation": [90, 180, -90, 30, 215]}
        size = f'width="{rng.choice([width, 12, 30])}" height="{rng.choice([height, 20])}"'
        (folder / f"{number}.tx").write_text(
            f'<template><tileset firstgid="7" source="{number}.tsx"/><object gid="7" {size} '
            f"{attributes(rng, type=[f'of-template-{number}'], **looks)}>{properties(rng)}</object></template>",
            encoding="utf-8",
        )
        flipped = number + 1 | rng.choice([0, 0, 1 << 31, 1 << 30])
        what = rng.choice([f'gid="{flipped}" {size}', f'template="{number}.tx"'])
        x, y = (SIDE * (6 + 6 * along) + rng.randint(0, 15) for along in divmod(number, 3))
        offsets = {"offsetx": [-9, 13], "offsety": [-11, 6]}
        layers.append(
            f'<group {attributes(rng, **offsets)}><objectgroup {attributes(rng, **offsets)}><object id="{number + 1}" '
            f'{what} x="{x}" y="{y}" {attributes(rng, type=[f"own-{number}"], **looks)}>{properties(rng)}</object>'
            "</objectgroup></group>"
        )
    size = f'width="{CELLS}" height="{CELLS}"'
    # A layer's offset makes the rasterizer pad its picture, so the corner cell is marked.
    Image.new("RGB", (SIDE, SIDE), (0, 255, 0)).save(folder / "mark.png")
    mark = '<tileset firstgid="99" name="mark" tilewidth="16" tileheight="16">'
    mark += '<image source="mark.png" width="16" height="16"/></tileset>'
    ground = f'<layer {size}><data encoding="csv">99{",0" * (CELLS * CELLS - 1)}</data></layer>'
    head = f'<map version="1.8" orientation="orthogonal" {size} tilewidth="{SIDE}" tileheight="{SIDE}">'
    (folder / "map.tmx").write_text("".join([head, *tilesets, mark, ground, *layers, "</map>"]), encoding="utf-8")
    return folder / "map.tmx"


def objects_in(path):
    return read_path(path, None, set()).to_dict()["drawings"][0]["objects"]


@pytest.mark.parametrize("seed", range(8))
def test_an_object_lies_where_tmxrasterizer_draws_it(tmp_path, seed):
    path = write_map(tmp_path, random.Random(seed))
    # The rasterizer of Tiled 1.8 reads no templates.
    tiled("tiled", "--detach-templates", "--export-map", "tmx", path, tmp_path / "detached.tmx")
    tiled("tmxrasterizer", "--no-smoothing", tmp_path / "detached.tmx", tmp_path / "drawn.png")
    with Image.open(tmp_path / "drawn.png") as image:
        pixels = np.array(image.convert("RGB"))
    origin = np.argwhere((pixels == (0, 255, 0)).all(axis=2)).min(axis=0)
    for color, each in zip(COLORS, objects_in(path), strict=True):
        middle = (np.argwhere((pixels == color).all(axis=2)).mean(axis=0) + 0.5 - origin)[::-1]
        # Within a pixel of a cell's edge, the picture cannot say which side it is.
        assert np.abs(middle - (np.array(each["at"]) + 0.5) * SIDE).max() <= SIDE / 2 + 1, each


@pytest.mark.parametrize("seed", range(8))
def test_an_object_is_what_tiled_resolves_it_to(tmp_path, seed):
    path = write_map(tmp_path, random.Random(seed))
    resolving = ("--detach-templates", "--resolve-types-and-properties", "--embed-tilesets")
    tiled("tiled", *resolving, "--export-map", "json", path, tmp_path / "resolved.json")
    groups = json.loads((tmp_path / "resolved.json").read_bytes())["layers"][1:]
    wanted = [group["layers"][0]["objects"][0] for group in groups]
    assert [(each["key"], each["props"]) for each in objects_in(path)] == [
        (f"object:{each.get('type') or each['class']}", {prop["name"]: prop["value"] for prop in each["properties"]})
        for each in wanted
    ]
    assert objects_in(path) == objects_in(tmp_path / "resolved.json")
