"""The steps of the tutorial's first part, in the browser."""

import re

from playwright.sync_api import expect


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
    assert bench.save("library")["things"] == {"gem": {"kind": "item", "glyph": "*"}}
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
