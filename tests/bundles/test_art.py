"""Which sprites a web bundle holds."""

import pytest
from PIL import Image

import undercroft
from tests.support.art import EDGES, SIDE, VARIANTS, color_of, write_tileset
from tests.support.libraries import MANIFEST, manifest, write_library
from undercroft.bundling.web import packed_art
from undercroft.formats.art import Art
from undercroft.store.releasing import name_release
from undercroft.store.workspace import Workspace


def write_version(folder, tile, things, **layout):
    """The wall joins that tile."""
    grass = {"glyph": "~", "color": "#00ff00", "sprite": VARIANTS}
    wall = MANIFEST["tiles"]["wall"] | {"sprite": {"edges": EDGES}, "joins": [tile]}
    tiles = MANIFEST["tiles"] | {tile: grass, "wall": wall}
    things = {name: MANIFEST["things"]["coin"] | keys for name, keys in things.items()}
    return write_library(folder, manifest(things, tiles=tiles, tileset={"image": "art/a.png", "size": SIDE} | layout))


@pytest.mark.parametrize("layout", [{}, {"size": 2, "margin": 1, "spacing": 1}])
def test_an_id_that_is_gone_keeps_the_sprite_of_the_newest_release_that_has_it(folder, layout):
    picture = write_tileset(folder / "art/a.png")
    first = {"pilgrim": {"sprite": 5}, "monk": {"sprite": 6}, "coin": {"sprite": 7}, "gem": {"sprite": 8}}
    name_release(Workspace(write_version(folder, "grass", first)), "1.0")
    name_release(Workspace(write_version(folder, "grass", {"pilgrim": {"sprite": 9}})), "1.1")
    Image.new("RGB", (8 * SIDE, 8 * SIDE), red := (255, 0, 0)).save(picture)
    write_version(folder, "lawn", {"palmer": {"sprite": 9, "max_per_run": 1}, "coin": {"sprite": 7}}, **layout)

    art = Art.unpacked(packed_art(undercroft.load(folder)))

    def color(number):
        ((_, only),) = art.sprite(number).getcolors()
        return only[:3]

    today = dict.fromkeys(("palmer", "palmer-double", "coin"), red)
    assert {name: color(n) for name, n in art.things.items()} == today | {"pilgrim": color_of(9), "monk": color_of(6)}
    assert [color(number) for number in art.tiles["grass"].sprites.numbers] == [color_of(each) for each in VARIANTS]
    assert art.tiles["wall"].joins == ("lawn", "grass")
