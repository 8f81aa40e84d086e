"""Variants and autotiles, in pictures and exports."""

import json
from base64 import b64encode
from collections import Counter
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import undercroft
from scripts.tileset.manifest import MANIFEST as STARTER_MANIFEST
from scripts.tileset.manifest import with_sprites
from scripts.tileset.starter import starter_sheet
from tests.support.art import BLOB, EDGES, SIDE, VARIANTS, sprites_in, with_autotiles
from tests.support.clients import client_of
from tests.support.foreign import SPRITE_COLORS, needs_tiled, tiled, with_art
from tests.support.libraries import MANIFEST, make_library, manifest
from tests.support.rules import cells_where

AROUND = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]


def joined_round(level, ids):
    """For each cell, whether each neighbour is one of those tiles, clockwise from north."""
    padded, side = np.pad(cells_where(level, lambda tile: tile["id"] in ids), 1, mode="edge"), level["width"]
    return np.stack([padded[1 + dy : 1 + dy + side, 1 + dx : 1 + dx + side] for dx, dy in AROUND], axis=2)


def bare(level, tile_id):
    cells = cells_where(level, lambda tile: tile["id"] == tile_id)
    for x, y in (level["start"], *(thing["at"] for thing in level["things"])):
        cells[y, x] = False
    return cells


@pytest.fixture
def level(folder):
    return undercroft.load(folder).generate("keep", 3).to_dict()


@pytest.fixture
def save(cli, folder, tmp_path):
    def call(name, seed=3):
        assert cli("generate", "keep", "--library", folder, "--seed", seed, "-o", name) == (0, "", "")
        return tmp_path / name

    return call


def test_edges_go_by_the_four_neighbours_that_are_it_or_that_it_joins(folder, level, save):
    with_autotiles(folder, {"edges": EDGES}, joins=["exit", "earth"])
    walls, joined = bare(level, "wall"), joined_round(level, ("wall", "exit", "earth"))
    assert (sprites_in(save("level.png"))[walls] == np.take(EDGES, joined[walls][:, ::2] @ [1, 2, 4, 8])).all()


def test_a_blob_has_a_sprite_for_each_shape_of_its_eight_neighbours(folder, level, save):
    with_autotiles(folder, {"blob": BLOB}, joins=["earth"])
    walls, joined = bare(level, "wall"), joined_round(level, ("wall", "earth"))
    joined[..., 1::2] &= joined[..., ::2] & np.roll(joined[..., ::2], -1, axis=2)
    pairs = sorted(
        {
            *zip(
                (joined[walls] @ (1 << np.arange(8))).tolist(),
                sprites_in(save("level.png"))[walls].tolist(),
                strict=True,
            )
        }
    )
    masks, sprites = zip(*pairs, strict=True)
    assert len(pairs) == len(set(masks)) == len(set(sprites)) > 10
    assert list(sprites) == sorted(sprites)


def test_variants_are_even_and_keyed_by_the_seed(folder, level, save):
    with_autotiles(folder, 0)
    first, again, other = (sprites_in(save("level.png", seed)) for seed in (3, 3, 4))
    counts = Counter(first[bare(level, "floor")].tolist())
    assert (set(counts), min(counts.values()) > counts.total() / 4) == (set(VARIANTS), True)
    both = np.isin(first, VARIANTS) & np.isin(other, VARIANTS)
    assert ((first == again).all(), (first != other)[both].mean() > 0.5) == (True, True)


def test_art_never_changes_a_level(folder, level):
    with_autotiles(folder, {"blob": BLOB}, joins=["earth"])
    assert undercroft.load(folder).generate("keep", 3).to_dict() | {"library": ""} == level | {"library": ""}


@needs_tiled
@pytest.mark.parametrize(("form", "sprite"), [("tmx", {"blob": BLOB}), ("tmj", {"edges": EDGES})])
def test_tiled_draws_the_resolved_tiles_and_reads_their_wang_set(folder, level, save, tmp_path, form, sprite):
    with_autotiles(folder, sprite, joins=["earth"])
    shown, path, walls = sprites_in(save("level.png")), save(f"level.{form}"), bare(level, "wall")
    tiled("tmxrasterizer", "--no-smoothing", "--hide-layer", "rooms", path, tmp_path / "tiled.png")
    assert (sprites_in(tmp_path / "tiled.png") == shown)[walls | bare(level, "floor")].all()

    tiled("tiled", "--export-map", "json", path, tmp_path / "read.json")
    (wang_set,) = json.loads((tmp_path / "read.json").read_bytes())["tilesets"][0]["wangsets"]
    sides = {each["tileid"]: each["wangid"][::2] for each in wang_set["wangtiles"]}
    # Tiled has no place for the sprite that is joined to nothing.
    ((_, *joined),) = sprite.values()
    assert (wang_set["type"], sorted(sides)) == ("mixed" if "blob" in sprite else "edge", joined)
    wanted = joined_round(level, ("wall", "earth"))[walls][:, ::2]
    assert (np.equal([sides[number] for number in shown[walls].tolist()], 1) == wanted).all()


def test_ldtk_holds_the_resolved_tiles(folder, level, save):
    with_autotiles(folder, {"blob": BLOB})
    shown, (_, _, art, _) = (
        sprites_in(save("level.png")),
        json.loads(save("level.ldtk").read_bytes())["levels"][0]["layerInstances"],
    )
    numbers = np.reshape([each["t"] for each in art["gridTiles"]], shown.shape)
    assert (numbers == shown)[bare(level, "wall") | bare(level, "floor")].all()
    assert art["__gridSize"] == SIDE


def test_a_level_with_autotiles_comes_back_from_tiled(cli, folder, level, save):
    with_autotiles(folder, {"blob": BLOB})
    assert cli("import", save("kept.tmx"), "--library", folder)[0] == 0
    library = undercroft.load(folder).with_drafts({"recipes/kept": {"format": 1, "generator": "drawn"}})
    assert library.generate("kept", 1, force={"prefab": "floors/kept"}).to_dict()["rows"] == level["rows"]


@pytest.mark.parametrize("is_secret_first", [False, True])
def test_of_two_tiles_with_one_sprite_the_plain_one_keeps_the_number(folder, save, is_secret_first):
    with_art(folder)
    if is_secret_first:
        text = (folder / "library.toml").read_text(encoding="utf-8").splitlines()
        text.insert(
            text.index("[tiles]") + 1, text.pop(next(n for n, line in enumerate(text) if line.startswith("secret")))
        )
        (folder / "library.toml").write_text("\n".join(text), encoding="utf-8")
    assert ElementTree.parse(save("level.tmx")).find("tileset/tile[@id='0']").get("type") == "wall"


def test_a_damaged_picture_is_a_warning_and_levels_are_drawn_with_glyphs(folder, save):
    path = with_art(folder) / "art/tiles.png"
    path.write_bytes(path.read_bytes()[:-30])
    assert [(each.severity, "cut short" in each.message) for each in undercroft.load(folder).check()] == [
        ("warning", True)
    ]
    with Image.open(save("level.png")) as image:
        assert image.width == 40 * 12


@pytest.mark.parametrize(
    "sprite", [[], -1, "3", {"edges": [1]}, {"blob": EDGES}, {"edges": EDGES, "blob": BLOB}, [True]]
)
def test_a_bad_sprite_is_an_error_at_its_key(sprite):
    tiles = MANIFEST["tiles"] | {"wall": MANIFEST["tiles"]["wall"] | {"sprite": sprite}}
    assert ("tiles", "wall", "sprite") in [tuple(each.key[:3]) for each in make_library(manifest(tiles=tiles)).check()]


def test_the_starters_tileset_is_what_its_script_makes():
    text = STARTER_MANIFEST.read_text(encoding="utf-8")
    sheet = starter_sheet()
    assert (sheet.is_saved(), with_sprites(text, sheet.keys) == text) == (True, True)


def test_oblong_sprites_and_a_second_picture_are_one_tileset(folder, database_url, tmp_path):
    def upload(name, colors, size, /, **layout):
        image = Image.new("RGB", (size[0] * len(colors), size[1]))
        for place, color in enumerate(colors):
            image.paste(color, (place * size[0], 0, (place + 1) * size[0], size[1]))
        image.save(tmp_path / name)
        picture = {"name": name, "base64": b64encode((tmp_path / name).read_bytes()).decode()}
        assert client.post("tileset", json=picture | layout).status_code == 201

    red, green, blue = SPRITE_COLORS
    with client_of(folder, database_url=database_url) as client:
        upload("tiles.png", [red, green], (4, 6), size=4, height=6)
        upload("monsters.png", [blue], (4, 4), size=4, add=True)
        upload("retouched.png", [green, red], (4, 6))
        assert client.get("library").json()["tileset"] == {
            "image": "art/retouched.png",
            "size": 4,
            "height": 6,
            "more": [{"image": "art/monsters.png", "size": 4}],
        }
        art, picture = client.get("tileset").json(), Image.open(BytesIO(client.get("tileset/picture").content))
    assert (art["size"], art["count"]) == (12, 3)
    corners = [(x + edge, y + edge) for x, y in ((0, 0), (12, 0), (0, 12)) for edge in (0, 11)]
    assert [picture.getpixel(corner)[:3] for corner in corners] == [green, green, red, red, blue, blue]
    (folder / "art/monsters.png").unlink()
    assert any("art/monsters.png cannot be read" in each.message for each in undercroft.load(folder).check())
