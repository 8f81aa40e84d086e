"""A first garrison, from an empty library to a shared map, in Chromium and in Firefox."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL, Bench
from tests.support.server import UNDERCROFT, launch_chromium, launch_firefox, serving
from undercroft.store.disk.creation import create_library


@pytest.fixture(params=[launch_chromium, launch_firefox])
def browser(request, driver):
    with closing(request.param(driver)) as launched:
        yield launched


def draw_quadrant(bench):
    page = bench.page
    bench.create("quadrant", "elbow")
    expect(page.locator(".problems")).to_contain_text("has one exit")
    bench.keys("r")
    bench.drag((22, 1), (12, 2))
    bench.drag((12, 1), (13, 16))
    bench.drag((13, 15), (2, 16))
    bench.pick("exit")
    bench.keys("b")
    bench.drag((2, 15))
    expect(page.locator(".problems")).to_have_text("No problems.")
    bench.keys("a")
    bench.drag((3, 5), (9, 12))
    bench.drag((10, 8), (11, 8))
    bench.drag((5, 13), (6, 14))
    saved = bench.save("quadrants/elbow")
    assert saved["rooms"] == [
        {
            "id": "room-1",
            "rect": [3, 5, 7, 8],
            "links": [
                {"id": "east", "side": "east", "at": 3, "width": 1},
                {"id": "south", "side": "south", "at": 2, "width": 2},
            ],
        }
    ]


def add_a_thing_and_a_table(bench):
    bench.open("edit/library")
    bench.click("Add thing")
    bench.page.keyboard.type("gem")
    bench.type("Kind", "item")
    bench.type("Glyph", "*")
    assert bench.save("library")["things"] == {"gem": {"kind": "item", "glyph": "*", "color": "#e66e6e"}}
    bench.create("table", "loot")
    bench.click("Add entry")
    bench.page.keyboard.type("gem")
    assert bench.save("tables/loot")["entries"] == [{"thing": "gem"}]


def draw_encounter(bench):
    bench.create("encounter", "hoard")
    bench.keys("r")
    bench.drag((2, 2), (5, 5))
    bench.click("New entry…")
    bench.type("Table", "loot")
    bench.keys("Enter")
    bench.keys("b")
    bench.drag((3, 2), (4, 2))
    bench.settle()
    expect(bench.page.locator(".panes figcaption")).to_have_text([re.compile("elbow / room-1")] * 4)
    assert bench.save("encounters/hoard")["grid"] == "\n\n  .AA.\n  ....\n  ....\n  ....\n"


def test_from_an_empty_library_to_a_link_that_outlives_edits(browser, tmp_path):
    create_library(tmp_path, empty=True)
    with serving(tmp_path, command=UNDERCROFT) as url, Bench(browser, url, tmp_path) as bench:
        page = bench.page
        bench.open("")
        expect(bench.button("New quadrant")).to_be_visible()
        bench.open("preview")
        expect(page.get_by_role("link", name="Draw a quadrant")).to_be_visible()
        draw_quadrant(bench)
        add_a_thing_and_a_table(bench)
        draw_encounter(bench)

        bench.open("edit/quadrants/elbow")
        bench.click("room-1")
        bench.click("south · 2")
        bench.click(re.compile("^hoard"))
        expect(page.locator(".panes figcaption")).to_have_text(re.compile("^0°.*elbow / room-1"))
        bench.click("east · 1")
        expect(page.locator(".panes figcaption")).to_have_text(re.compile("^270°.*elbow / room-1"))

        library = undercroft.load(tmp_path)
        old = library.generate("garrison", "5").to_dict()
        assert (library.check(), [thing["id"] for thing in old["things"]]) == ([], ["gem", "gem"])
        bench.open("preview?seed=5")
        assert bench.digest(LEVEL) == old["digest"]
        bench.click("Share")
        link = bench.field("Link").input_value()
        assert page.evaluate("navigator.clipboard.readText()") == link

        bench.open("edit/encounters/hoard")
        bench.pick("wall")
        bench.drag((3, 2), (4, 2))
        bench.save("encounters/hoard")
        bench.open("preview?seed=5")
        assert bench.digest(LEVEL) != old["digest"]

    with serving(tmp_path) as url, Bench(browser, url, tmp_path) as bench:
        bench.open("s/" + link.rpartition("/")[2])
        bench.click("Show the difference")
        expect(bench.page.locator(".banner")).to_contain_text("Differences are marked")
        assert bench.digest(LEVEL) == old["digest"]
        bench.tab("Today")
        assert bench.digest(LEVEL) == undercroft.load(tmp_path).generate("garrison", "5").digest
