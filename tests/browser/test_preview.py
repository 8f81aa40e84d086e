import json
import re

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import DRAWING, LEVEL, Bench
from tests.support.libraries import encounter, recipe, write_library

BIG_SEED = "5313719195296785585"


def digest_of(bench, *arguments):
    return undercroft.load(bench.folder).generate("keep", *arguments).digest


def test_controls_change_the_level_and_the_address_and_back_undoes_them(bench):
    page = bench.page
    bench.open(f"preview?seed={BIG_SEED}")
    expected = [digest_of(bench, BIG_SEED)]
    assert bench.digest(LEVEL) == expected[0]
    bench.click("Next seed")
    seed = int(BIG_SEED) + 1
    expected.append(digest_of(bench, seed))
    bench.field("Depth").press("End")
    expected.append(digest_of(bench, seed, 5))
    box = bench.field("Rooms filled (%)").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 9, box["y"] + 8, steps=6)
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"seed={seed}.*depth=5.*set=usage%3D100"))
    assert bench.digest(LEVEL) == digest_of(bench, seed, 5, {"usage": 100})
    for digest in reversed(expected):
        page.go_back()
        expect(page.locator(LEVEL)).to_have_attribute("data-digest", digest)
    expect(bench.field("Seed")).to_have_value(BIG_SEED)


def test_the_trace_plays_steps_and_highlights(bench):
    page = bench.page
    level = undercroft.load(bench.folder).generate("keep", 1, trace=True).to_dict()
    x, y, _, _ = level["placements"][4]["rect"]
    bench.open("preview?seed=1")
    finished = bench.color((x + 1, y + 1), LEVEL)
    bench.keys("Home", *["ArrowRight"] * 8)
    expect(page.locator('[aria-current="step"]')).to_contain_text(level["trace"][7]["label"])
    expect(page.locator('[aria-current="step"] .question')).to_have_text(["category", "encounter", "room"])
    assert bench.color((x + 1, y + 1), LEVEL) == (0, 0, 0)
    bench.keys(*["ArrowRight"] * 3)
    assert bench.color((x + 1, y + 1), LEVEL) not in (finished, (0, 0, 0))
    bench.click("Play")
    expect(page.locator(".timeline output:visible")).to_have_text(re.compile("^1[3-9]"))
    bench.click("Pause")
    paused = page.locator(".timeline output:visible").text_content()
    page.wait_for_timeout(700)
    page.reload()
    expect(page.locator(".timeline output:visible")).to_have_text(paused)


def test_the_rooms_overlay_and_the_camera_are_in_the_address(bench):
    level = undercroft.load(bench.folder).generate("keep", 1).to_dict()
    unused = next(room for room in level["rooms"] if not room["encounter"])
    inside = (unused["rect"][0] + 2, unused["rect"][1] + 2)
    bench.open("preview?seed=1")
    bench.field("Rooms").check()
    expect(bench.page.locator(".key")).to_have_text("reward 6unused 6")
    red, green, blue = bench.color(inside, LEVEL)
    assert 0 < red <= green <= blue < red + 8
    bench.page.mouse.move(*bench.position((20, 20), LEVEL))
    bench.page.mouse.wheel(0, -200)
    bench.drag((20, 20), (24, 22), canvas=LEVEL)
    expect(bench.page).to_have_url(re.compile(r"camera=1[56]\."))
    spot = bench.position((20, 20), LEVEL)
    bench.page.wait_for_timeout(300)
    bench.open(bench.page.url.removeprefix(bench.url))
    assert bench.position((20, 20), LEVEL) == pytest.approx(spot, abs=1)
    expect(bench.field("Rooms")).to_be_checked()


def test_why_here_opens_the_prefab_at_that_cell_and_why_not_says_why(bench):
    page = bench.page
    write_library(bench.folder, {"encounters/nook": encounter("|..\n|.*"), "encounters/deep": encounter("|.", depth=5)})
    (coin,) = undercroft.load(bench.folder).generate("keep", 1).to_dict()["things"]
    bench.open("preview?seed=1")
    bench.tab("Why not?")
    page.locator(".picker select").select_option("deep")
    expect(page.locator(".why:visible")).to_contain_text("is for depth 5, and this is 1")
    bench.drag(coin["at"], canvas=LEVEL)
    expect(page.locator(".why:visible")).to_contain_text("table loot at depth 1")
    page.get_by_role("link", name="Open encounters/nook at this cell").click()
    page.wait_for_selector(f"{DRAWING}[data-camera]")
    bench.keys("Delete")
    assert bench.save("encounters/nook")["grid"] == "..\n.\n"


def test_the_gallery_shows_many_seeds_and_opens_one(bench):
    bench.open("preview?seed=10")
    bench.tab("Gallery")
    expect(bench.page.locator(".level-card canvas")).to_have_count(24)
    bench.click(re.compile("Seed 13$"))
    expect(bench.page.locator(LEVEL)).to_have_attribute("data-digest", digest_of(bench, 13))


def test_a_change_on_disk_appears_and_a_bad_address_says_what_is_wrong(bench):
    bench.open("preview?seed=1")
    write_library(bench.folder, {**recipe(usage=100), "encounters/cut": "format = "})
    expect(bench.page.locator(LEVEL)).to_have_attribute("data-digest", digest_of(bench, 1))
    expect(bench.page.locator(".skipped")).to_contain_text("encounters/cut.toml")
    for query, words in (("depth=deep", "'deep'"), ("recipe=kep", "'keep'"), ("set=usge=1", "'usage'")):
        bench.open(f"preview?{query}")
        expect(bench.page.locator(".notice:visible")).to_contain_text(words)


def test_a_share_keeps_its_step_and_works_on_a_phone(browser, bench):
    bench.open("preview?seed=1&step=11")
    bench.click("Share")
    link = bench.field("Link").input_value()
    phone = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True, "device_scale_factor": 3}
    with Bench(browser, bench.url, bench.folder, **phone) as visitor:
        page = visitor.page
        visitor.open(link)
        page.wait_for_selector("[data-compared]")
        expect(page.locator(".timeline output:visible")).to_have_text("11 / 31")
        expect(page.locator(".banner")).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        # The manual needs no token, unlike every other page of the workbench.
        assert page.locator('a[href]:not([href^="manual/"])').count() == 0
        visitor.button("Last step").tap()
        level = undercroft.load(bench.folder).generate("keep", 1).to_dict()
        page.touchscreen.tap(*visitor.position(level["exits"][0], LEVEL))
        expect(page.locator(".readout")).to_contain_text("exit")

        before = visitor.position((21, 20), LEVEL)[0] - visitor.position((20, 20), LEVEL)[0]
        touch = visitor.context.new_cdp_session(page)
        for kind, spread in (("touchStart", 30), ("touchMove", 45), ("touchMove", 60)):
            fingers = [{"x": 195 + side * spread, "y": 280, "id": side + 1} for side in (-1, 1)]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        visitor.settle()
        assert visitor.position((21, 20), LEVEL)[0] - visitor.position((20, 20), LEVEL)[0] > 1.5 * before


def test_back_stops_playback(bench):
    bench.open("preview?seed=1")
    bench.keys("Home", " ")
    expect(bench.page).to_have_url(re.compile("step=[2-9]"))
    bench.page.go_back()
    expect(bench.button("Play")).to_be_visible()


def test_the_level_on_screen_can_be_downloaded(bench):
    bench.open("preview?seed=1&set=usage=100")
    bench.click("Download")
    with bench.page.expect_download() as download:
        bench.page.get_by_role("menuitem", name="JSON").click()
    assert json.loads(download.value.path().read_bytes())["digest"] == digest_of(bench, 1, 1, {"usage": 100})
