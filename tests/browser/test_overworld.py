import re

from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL, Bench
from tests.support.libraries import write_library
from tests.support.server import serving
from undercroft.formats.text import rgb
from undercroft.store.creation import create_library

WORLD = {"recipes/world": {"generator": "overworld", "span": [1, 1]}}


def test_the_preview_pans_without_end_and_the_region_can_follow(bench):
    write_library(bench.folder, WORLD)
    page = bench.page
    bench.open("preview?recipe=world&seed=1")
    box = page.locator(LEVEL).bounding_box()
    for _ in range(6):
        page.mouse.move(box["x"] + 20, box["y"] + 200)
        page.mouse.down()
        page.mouse.move(box["x"] + 620, box["y"] + 200, steps=2)
        page.mouse.up()
    bench.settle()
    x, y, _ = (int(float(each) // 1) for each in page.locator(LEVEL).get_attribute("data-camera").split(","))
    assert x < -300
    expect(page.locator(LEVEL)).to_have_attribute("data-loading", "false")
    far = undercroft.load(bench.folder).generate("world", 1, 1, {"origin": [x // 64, y // 64]}).to_dict()
    cells = [(x // 64 * 64 + a, y // 64 * 64 + b) for a in range(64) for b in range(20, 44)]
    cells = [cell for cell in cells if abs(cell[0] - x) < 20][::29]
    wanted = [rgb(far["tiles"][far["rows"][b % 64][a % 64]]["color"]) for a, b in cells]
    assert [bench.color(cell, LEVEL) for cell in cells] == wanted
    assert len(set(wanted)) > 1

    bench.drag((x, y), canvas=LEVEL)
    expect(page.locator(LEVEL)).to_have_attribute("data-digest", far["digest"])
    expect(bench.field("Origin, x")).to_have_value(str(x // 64))


def test_a_quest_is_edited_in_a_form_with_a_live_preview(bench):
    write_library(bench.folder, WORLD)
    bench.create("quest", "errand")
    expect(bench.page.locator(".trial")).to_contain_text(re.compile(r"Built in 2\d of 25"))
    bench.field("Gate").select_option("pass")
    assert bench.save("quests/errand")["gate"] == "pass"
    expect(bench.page.locator(".panes figure:visible")).to_have_count(4)


def test_a_shared_overworld_can_be_walked(browser, tmp_path):
    create_library(tmp_path)
    with serving(tmp_path) as url, Bench(browser, url, tmp_path) as bench:
        bench.open("preview?recipe=overworld&seed=1&set=span%3D%5B1%2C1%5D")
        bench.click("Share")
        bench.open(bench.field("Link").input_value())
        bench.page.wait_for_selector("[data-compared]")
        bench.tab("Walk")
        bench.keys("ArrowUp", "ArrowDown")
        expect(bench.page.locator(".walk")).to_contain_text("Turn 2")
