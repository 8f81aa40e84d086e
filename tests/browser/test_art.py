"""Variants and autotiles in the pages, and assigning them."""

from base64 import b64encode

import numpy as np
import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.art import BLOB, COLUMNS, EDGES, VARIANTS, color_of, sprites_in, with_autotiles, write_tileset
from tests.support.bench import LEVEL
from undercroft.formats.export import export

PIXELS = """(canvas, points) => {
    const [box, context] = [canvas.getBoundingClientRect(), canvas.getContext("2d")];
    return points.map(([x, y]) => [...context.getImageData(x - box.left, y - box.top, 1, 1).data.slice(0, 3)]);
}"""


def colors_on_screen(bench, cells):
    bench.settle()
    first, second = (np.array(bench.position(cell, LEVEL)) for cell in ((0, 0), (1, 1)))
    points = (first + cells * (second - first)).tolist()
    return [tuple(color) for color in bench.page.locator(LEVEL).evaluate(PIXELS, points)]


def click_sprite(bench, number, **more):
    row, column = divmod(number, COLUMNS)
    bench.page.get_by_alt_text("The tileset").click(position={"x": 32 * column + 16, "y": 32 * row + 16}, **more)


@pytest.mark.parametrize("wall", [{"edges": EDGES}, {"blob": BLOB}])
def test_the_preview_and_a_share_choose_the_sprites_that_pictures_do(bench, tmp_path, wall):
    library = undercroft.load(with_autotiles(bench.folder, wall, joins=["earth"]))
    (tmp_path / "level.png").write_bytes(
        export(library.generate("keep", "é3").to_dict(), "png", library._snapshot).data
    )
    numbers = sprites_in(tmp_path / "level.png")
    cells = np.argwhere(numbers >= 0)[:, ::-1]
    wanted = [color_of(numbers[y, x]) for x, y in cells]
    share = bench.api("POST", "shares", recipe="keep", seed="é3")
    for address in ("preview?recipe=keep&seed=é3&overlays=", share["url"]):
        bench.open(address)
        expect(bench.field("Art")).to_be_checked()
        assert colors_on_screen(bench, cells) == wanted


def test_the_editor_retiles_the_neighbours_of_a_painted_cell(bench):
    with_autotiles(bench.folder, {"edges": EDGES})
    bench.open("edit/quadrants/hook")
    expect(bench.field("Art")).to_be_checked()
    assert bench.color((10, 5)) in [color_of(number) for number in VARIANTS]
    bench.pick("wall")
    bench.drag((15, 17))
    assert bench.color((15, 17)) == color_of(EDGES[0])
    bench.drag((16, 17))
    assert (bench.color((15, 17)), bench.color((16, 17))) == (color_of(EDGES[2]), color_of(EDGES[8]))


def test_a_dropped_picture_becomes_the_art_and_sprites_are_assigned_by_clicking(bench, tmp_path):
    bench.open("")
    bench.drop(("My Tiles.png", write_tileset(tmp_path / "tiles.png").read_bytes()))
    bench.type("Sprite size", "4")
    bench.click("Use as art")
    bench.page.wait_for_url("**/edit/library")
    choosers = bench.button("Choose sprite")

    choosers.nth(1).click()
    bench.field("Kind of sprite").select_option("edges")
    click_sprite(bench, 5)
    bench.click("Assign")
    expect(bench.page.locator("dialog [role=alert]")).to_contain_text("Place 2 has no sprite yet")
    bench.click("Place 1")
    click_sprite(bench, EDGES[0], modifiers=["Shift"])
    bench.click("Assign")

    choosers.nth(3).click()
    bench.field("Kind of sprite").select_option("variants")
    for number in (*VARIANTS, 9):
        click_sprite(bench, number)
    bench.click("Remove sprite 9")
    bench.click("Assign")
    choosers.last.click()
    click_sprite(bench, 63)
    bench.click("Assign")
    bench.page.reload()
    expect(bench.field("Sprite")).to_have_value("63")

    saved = bench.save("library")
    sprites = {name: spec["sprite"] for name, spec in (saved["tiles"] | saved["things"]).items() if "sprite" in spec}
    assert sprites == {"wall": {"edges": EDGES}, "floor": VARIANTS, "sign": 63}


def test_a_retouched_picture_keeps_the_layout_and_saves_nothing_else(bench, tmp_path):
    layout, picture = {"size": 5, "margin": 1, "spacing": 2}, write_tileset(tmp_path / "tiles.png").read_bytes()
    bench.api("POST", "tileset", name="old.png", base64=b64encode(picture).decode(), **layout)
    before = bench.file("library")
    bench.open("edit/library")
    bench.field("Moves").select_option("8")

    bench.drop(("torn.png", picture[:-30]))
    bench.click("Use as art")
    expect(bench.page.locator("dialog [role=alert]")).to_contain_text("cut short")
    bench.click("Cancel")
    assert bench.file("library") == before

    bench.drop(("tiles.png", picture))
    with bench.page.expect_navigation():
        bench.click("Use as art")
    expect(bench.page.locator(".state")).to_have_text("Unsaved changes")
    retouched = before | {"tileset": {"image": "art/tiles.png", **layout}}
    assert bench.file("library") == retouched
    assert bench.save("library") == retouched | {"moves": 8}
