import re
from itertools import pairwise

from playwright.sync_api import expect

import undercroft
from tests.support.bench import KEYS, LEVEL, PATIENCE, Bench
from tests.support.libraries import write_library
from tests.support.walker import Walker
from undercroft.formats.text import rgb
from undercroft.store.disk.creation import create_library

WORLD = {"recipes/world": {"generator": "overworld", "span": [1, 1]}}


def pan(bench, times, by=600):
    box = bench.page.locator(LEVEL).bounding_box()
    for _ in range(times):
        bench.page.mouse.move(box["x"] + 20, box["y"] + 200)
        bench.page.mouse.down()
        bench.page.mouse.move(box["x"] + 20 + by, box["y"] + 200, steps=2)
        bench.page.mouse.up()


def region_on_screen(bench):
    """Once it has followed the view, and the land round it is there."""
    expect(bench.button("Share")).to_be_enabled()
    bench.settle()
    expect(bench.page.locator(LEVEL)).to_have_attribute("data-loading", "false")
    origin = [int(bench.field(f"Origin, {axis}").input_value()) for axis in "xy"]
    return undercroft.load(bench.folder).generate("world", 1, 1, {"origin": origin}).to_dict()


def test_the_preview_pans_without_end_and_shares_the_land_in_view(bench):
    write_library(bench.folder, WORLD)
    bench.open("preview?recipe=world&seed=1")
    pan(bench, 6)
    far = region_on_screen(bench)
    x, y, _ = (int(float(each) // 1) for each in bench.page.locator(LEVEL).get_attribute("data-camera").split(","))
    assert (far["options"]["origin"][0] <= -5, 0 <= x < 64, 0 <= y < 64) == (True, True, True)
    cells = [(a, b) for a in range(64) for b in range(20, 44) if abs(a - x) < 20][::29]
    wanted = [rgb(far["tiles"][far["rows"][b][a]]["color"]) for a, b in cells]
    assert [bench.color(cell, LEVEL) for cell in cells] == wanted
    assert len(set(wanted)) > 1

    bench.page.reload()
    assert region_on_screen(bench) == far
    bench.click("Share")
    bench.open(bench.field("Link").input_value())
    expect(bench.page.locator(LEVEL)).to_have_attribute("data-digest", far["digest"])


def test_the_land_beside_the_region_is_read_out_and_can_be_asked_about(bench):
    write_library(bench.folder, WORLD)
    bench.open("preview?recipe=world&seed=1&camera=10,32,8")
    region_on_screen(bench)
    west = undercroft.load(bench.folder).generate("world", 1, 1, {"origin": [-1, 0]}).to_dict()
    bench.page.mouse.move(*bench.position((-4, 30), LEVEL))
    expect(bench.page.locator(".readout")).to_contain_text(west["tiles"][west["rows"][30][60]]["id"])
    bench.drag((-4, 30), canvas=LEVEL)
    expect(bench.page.locator(LEVEL)).to_have_attribute("data-digest", west["digest"])
    assert bench.query("cell") == ["60,30"]


def test_a_failed_chunk_says_why_and_a_click_tries_again(bench):
    def refuse(route):
        if route.request.post_data_json.get("options", {}).get("origin") != [-1, 0]:
            return route.continue_()
        problem = {"detail": "The well is dry.", "code": "unmet-requirement"}
        return route.fulfill(status=422, json=problem, content_type="application/problem+json")

    write_library(bench.folder, WORLD)
    bench.page.route("**/api/v1/generate", refuse)
    bench.open("preview?recipe=world&seed=1&camera=10,32,8")
    region_on_screen(bench)
    bench.page.mouse.move(*bench.position((-4, 30), LEVEL))
    expect(bench.page.locator(".readout")).to_have_text("The well is dry.")
    bench.page.unroute("**/api/v1/generate")
    with bench.page.expect_response("**/api/v1/generate"):
        bench.drag((-4, 30), canvas=LEVEL)
    region_on_screen(bench)
    bench.page.mouse.move(*bench.position((-5, 30), LEVEL))
    expect(bench.page.locator(".readout")).to_contain_text("-5, 30 · ")


def test_a_huge_screen_fetches_each_chunk_once(browser, bench):
    write_library(bench.folder, WORLD)
    chunk = undercroft.load(bench.folder).generate("world", 1).to_dict()
    asked = []

    def answer(route):
        if origin := route.request.post_data_json.get("options", {}).get("origin"):
            asked.append(tuple(origin))
            return route.fulfill(json=chunk)
        return route.continue_()

    with Bench(browser, bench.url, bench.folder, viewport={"width": 3840, "height": 2160}) as wide:
        wide.page.route("**/api/v1/generate", answer)
        wide.open("preview?recipe=world&seed=1&camera=32,32,0.1")
        expect(wide.page.locator(LEVEL)).to_have_attribute("data-loading", "false", timeout=PATIENCE)
    assert len(asked) == len(set(asked)) > 100


def test_a_walk_goes_on_past_the_regions_edge(bench):
    write_library(bench.folder, WORLD)
    library = undercroft.load(bench.folder)
    land = library.generate("world", 1, 1, {"origin": [-1, -1], "span": [3, 3]}).to_dict()
    walker = Walker(land, through_hidden=False)
    walker.go({walker.index((x, y)) for x in range(192) for y in range(192) if max(abs(x - 96), abs(y - 96)) > 40})
    bench.open("preview?recipe=world&seed=1&view=walk")
    for a, b in pairwise(walker.cells()):
        bench.keys(KEYS[b[0] - a[0], b[1] - a[1]])
        if max(abs(b[0] - 96), abs(b[1] - 96)) > 29:
            bench.page.wait_for_url(re.compile("set=span"))
    expect(bench.page.locator(".walk-figures")).to_contain_text(re.compile(rf"Turn {walker.turns}\b"))


def test_a_look_round_the_map_keeps_the_walk(bench):
    write_library(bench.folder, WORLD)
    bench.open("preview?recipe=world&seed=1&view=walk")
    bench.keys(".", ".")
    bench.tab("Map")
    for _ in range(2):
        pan(bench, 1)
        assert region_on_screen(bench)["options"]["origin"] != [0, 0]
    bench.tab("Walk")
    expect(bench.page.locator(".walk-figures")).to_contain_text("Turn 2")


def test_a_new_site_starts_right_and_is_previewed_by_tier(bench):
    write_library(bench.folder, {"recipes/world": WORLD["recipes/world"] | {"mix": {"town": 1}, "usage": 50}})
    bench.create("site", "hamlet")
    bench.drag((0, 0), (1, 0))
    bench.drag((4, 0), (5, 0))
    saved = bench.save("encounters/hamlet")
    assert (saved["use"], saved["category"]) == (["overworld"], "town")
    expect(bench.page.locator(".problems")).to_have_text("No problems.")
    bench.field("Preview depth").select_option(label="Tier 3")
    bench.settle()
    with bench.page.expect_response("**/drafts/preview") as answer:
        bench.drag((2, 0))
    level = answer.value.json()["level"]
    assert (level["recipe"], [chunk["tier"] for chunk in level["chunks"]]) == ("world", [3])


def test_a_quest_is_edited_in_a_form_with_a_live_preview(bench):
    write_library(bench.folder, WORLD)
    bench.create("quest", "errand")
    expect(bench.page.locator(".trial")).to_contain_text(re.compile(r"Built in 2\d of 25"))
    bench.field("Gate").select_option("pass")
    assert bench.save("quests/errand")["gate"] == "pass"
    expect(bench.page.locator(".panes figure:visible")).to_have_count(4)


def test_a_shared_overworld_can_be_walked(warm_pages, tmp_path):
    create_library(tmp_path)
    with warm_pages.serving(tmp_path) as bench:
        bench.open("preview?recipe=overworld&seed=1&set=span%3D%5B1%2C1%5D")
        bench.click("Share")
        bench.open(bench.field("Link").input_value())
        bench.page.wait_for_selector("[data-compared]")
        bench.tab("Walk")
        bench.keys("ArrowUp", "ArrowDown")
        expect(bench.page.locator(".walk")).to_contain_text("Turn 2")


def test_the_region_follows_the_view_once_the_server_is_back(bench):
    write_library(bench.folder, WORLD)
    bench.open("preview?recipe=world&seed=1&camera=10,32,8")
    region_on_screen(bench)
    bench.page.route("**/api/v1/generate", lambda route: route.abort())
    pan(bench, 1)
    expect(bench.page.locator(".toast")).to_contain_text("The region cannot move here")
    expect(bench.button("Share")).to_be_disabled()
    bench.page.unroute("**/api/v1/generate")
    expect(bench.button("Share")).to_be_enabled()
    assert region_on_screen(bench)["options"]["origin"] != [0, 0]
