"""The preview shows what its address says, and shares and downloads what it shows."""

import json
import re

from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL
from tests.support.libraries import encounter, recipe, write_library

NOOK = "encounters/nook"
SPILL = {"events/spill": {"changes": [{"op": "add", "thing": "gem", "count": 2}]}, **recipe(events_per_run=[0, 0])}


def test_why_here_tells_of_the_step_on_screen(bench):
    level = undercroft.load(bench.folder).generate("keep", 1).to_dict()
    x, y = level["things"][0]["at"]
    bench.open(f"preview?seed=1&panel=here&cell={x},{y}")
    answer = bench.page.locator(".side .panel:visible")
    expect(answer).to_contain_text("nook")
    bench.open(f"preview?seed=1&panel=here&cell={x},{y}&step=4")
    expect(answer).to_contain_text("earth")
    expect(answer.locator("h2, h3").first).not_to_contain_text("coin")
    bench.click("Last step")
    expect(answer).to_contain_text("coin")


def test_the_editors_side_tab_outlasts_a_reload(bench):
    bench.open(f"edit/{NOOK}")
    bench.tab("Legend")
    expect(bench.page).to_have_url(re.compile("side=legend"))
    bench.page.reload()
    expect(bench.page.get_by_role("tab", name="Legend")).to_have_attribute("aria-selected", "true")


def test_a_pinned_library_says_so_and_can_be_left(bench):
    before = undercroft.load(bench.folder).generate("keep", 1)
    bench.open("preview?seed=1")
    write_library(bench.folder, {NOOK: encounter("|,,,", max_per_map=0)})
    after = undercroft.load(bench.folder).generate("keep", 1)
    canvas = bench.page.locator(LEVEL)
    expect(canvas).to_have_attribute("data-digest", after.digest)
    short = before.to_dict()["library"][:8]
    bench.open(f"preview?seed=1&library={short}")
    expect(bench.page.locator(".pinned")).to_contain_text(f"Pinned to library {short}. Later edits do not show.")
    expect(canvas).to_have_attribute("data-digest", before.digest)
    bench.click("Use today's library")
    expect(canvas).to_have_attribute("data-digest", after.digest)
    expect(bench.page.locator(".pinned")).to_have_count(0)
    bench.page.go_back()
    expect(canvas).to_have_attribute("data-digest", before.digest)


def test_a_forced_event_is_in_the_run_and_the_download_and_a_stray_key_is_pointed_out(bench):
    write_library(bench.folder, SPILL)
    bench.open("preview?seed=1&event=spill&dpeth=2")
    expect(bench.page.locator(".address-notes")).to_contain_text("ignores “dpeth”")
    shown = bench.digest(LEVEL)
    bench.click("Download")
    with bench.page.expect_download() as download:
        bench.page.get_by_role("menuitem", name="JSON").first.click()
    level = json.loads(download.value.path().read_text(encoding="utf-8"))
    asked = [level[key] for key in ("recipe", "seed", "depth", "options")]
    assert undercroft.load(bench.folder).generate(*asked, force=level["force"]).digest == shown
    bench.tab("Run")
    expect(bench.page.locator(f'canvas[data-digest="{shown}"]:visible')).to_have_count(1)


def test_sharing_twice_gives_one_link_and_the_list_tells_links_apart(bench):
    bench.open("preview?seed=1")
    bench.button("Share").dblclick()
    link = bench.field("Link").input_value()
    bench.click("Done")
    bench.click("Share")
    expect(bench.field("Link")).to_have_value(link)
    bench.open("preview?seed=1&set=usage%3D80&step=3")
    bench.click("Share")
    expect(bench.field("Link")).not_to_have_value(link)
    bench.open("")
    bench.click("Shared links…")
    expect(bench.page.locator(".shares li")).to_have_text([re.compile("at step 3 · usage=80"), re.compile("library")])


def test_a_shares_one_difference_is_listed_and_zoomed_to(bench):
    files = recipe(usage=0, require=[{"encounter": "nook"}])
    write_library(bench.folder, files | {NOOK: encounter("|...", weight=0, mirror=False)})
    before = undercroft.load(bench.folder).generate("keep", 1).to_dict()["rows"]
    bench.open("preview?seed=1")
    bench.click("Share")
    bench.open(bench.field("Link").input_value())
    write_library(bench.folder, files | {NOOK: encounter("|,..", weight=0, mirror=False)})
    after = undercroft.load(bench.folder).generate("keep", 1).to_dict()["rows"]
    ((x, y),) = [(x, y) for y, row in enumerate(after) for x, glyph in enumerate(row) if glyph != before[y][x]]
    bench.click("Show the difference")
    for _ in range(2):
        expect(bench.page.locator(".differences li")).to_have_text([re.compile("floor.*moss")])
        camera = re.compile(rf"^{x}\.50*,{y}\.50*,")
        expect(bench.page.locator(LEVEL)).to_have_attribute("data-camera", camera)
        bench.page.reload()


def test_a_walk_outlives_stray_keys_and_another_seed(bench):
    write_library(bench.folder, {"recipes/other": {"generator": "garrison", "size": 20}})
    bench.open("preview?recipe=keep&seed=1&view=walk")
    figures = bench.page.locator(".walk-figures")
    bench.keys(".", "r", ".")
    expect(figures).to_contain_text(re.compile(r"Turn 2\b"))
    recipes = bench.page.locator(".settings select").first
    recipes.focus()
    bench.keys("ArrowDown")
    assert (bench.query("seed"), bench.query("recipe")) == (["1"], ["keep"])
    walked = figures.text_content()
    recipes.select_option("other")
    expect(figures).to_contain_text("Turn 0")
    bench.page.go_back()
    expect(figures).to_have_text(walked)


def test_an_open_walk_takes_up_an_edit_that_leaves_every_cell_as_it_was(bench):
    def write_cell(door, lever):
        legend = {"D": {"tile": "door", **door}, "K": {"thing": "lever", **lever}}
        cell = encounter("|.#\n|D#\n|.K", legend=legend, weight=0)
        write_library(bench.folder, {NOOK: cell, **recipe(usage=0, require=[{"encounter": "nook"}])})
        return undercroft.load(bench.folder).generate("keep", 1).digest

    digest = write_cell({"lock": "cell"}, {"opens": "cell"})
    bench.open("preview?seed=1&view=walk")
    figures = bench.page.locator(".walk-figures")
    bench.keys(".")
    expect(figures).to_contain_text("Turn 1")
    assert write_cell({}, {}) == digest
    expect(figures).to_contain_text("Turn 0")


def test_why_not_names_its_subject_and_the_survey_link_says_what_it_leaves_out(bench):
    write_library(bench.folder, SPILL | {"machines/pump": {"features": [{"thing": "gem"}]}})
    bench.open("preview?seed=1&panel=absent&encounter=machines/pump&event=spill")
    expect(bench.page.locator(".picker select")).to_have_value("machines/pump")
    expect(bench.page.locator(".why:visible")).to_contain_text("places no machines")
    expect(bench.page.get_by_text("forces nothing")).to_be_visible()


def test_the_preview_follows_a_renamed_recipe_and_so_does_its_old_address(bench):
    address = "preview?recipe=keep&seed=1&depth=2&set=usage%3D100"
    bench.open(address)
    digest = bench.digest(LEVEL)
    for old, new in (("keep", "fort"), ("fort", "castle")):
        bench.api("POST", f"prefabs/recipes/{old}/rename", id=new)
        expect(bench.page).to_have_url(bench.url + address.replace("keep", new))
    bench.open(address.replace("keep", "fort"))
    expect(bench.page).to_have_url(bench.url + address.replace("keep", "castle"))
    bench.settle()
    assert bench.digest(LEVEL) == digest
    (bench.folder / "recipes/castle.toml").unlink()
    expect(bench.page.get_by_text("There is no recipe")).to_be_visible()


def test_the_survey_page_follows_a_renamed_recipe_and_surveys_it_with_the_same_settings(bench):
    address = "survey?recipe=keep&seeds=1..3&depth=2&set=usage%3D100"
    bench.open(address)
    bench.api("POST", "prefabs/recipes/keep/rename", id="fort")
    expect(bench.page).to_have_url(re.compile("recipe=fort"))
    bench.open(address)
    expect(bench.page).to_have_url(re.compile("recipe=fort"))
    bench.click("Run survey")
    expect(bench.page.get_by_text("3 levels of library")).to_be_visible()
    (job,) = bench.api("GET", "jobs")["items"]
    assert (job["recipe"], job["depths"], job["options"]) == ("fort", [2], {"usage": 100})
