import re

from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL, PATIENCE
from tests.support.libraries import write_library
from tests.support.studies import VARIED


def test_bars_cells_and_matches_lead_to_their_seeds(bench):
    write_library(bench.folder, VARIED)
    page, library = bench.page, undercroft.load(bench.folder)
    examples = page.locator(".examples a")
    bench.open("survey?recipe=keep&seeds=1..12&extra=metrics")
    bench.survey()

    bench.tab("Pictures")
    bench.field("Heat map of").select_option("thing.guard")
    page.get_by_role("button", name=re.compile(r"^thing\.guard at")).first.click(timeout=PATIENCE)
    expect(page.locator(".examples h3")).to_contain_text("thing.guard at")
    page.get_by_role("button", name=re.compile(r"^metric\.threat")).first.click()
    expect(page.locator(".examples h3")).to_contain_text("metric.reward")

    bench.tab("Search")
    expect(examples).to_have_count(0)
    bench.type("Query", "thing.gaurd > 8")
    bench.keys("Enter")
    expect(page.locator(".pointer mark")).to_have_text("thing.gaurd")
    bench.type("Query", "depth == 2")
    bench.keys("Enter")
    expect(page.get_by_text("12 levels found.")).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_text("stopped at its limit")).to_have_count(0)
    bench.type("First", "2\n")
    expect(page.get_by_text("2 levels found. The search stopped at its limit")).to_be_visible(timeout=PATIENCE)
    bench.click("Show")
    expect(page).to_have_url(re.compile("picked="))
    page.reload()
    expect(examples).to_have_text(["Seed 2, depth 2"])

    bench.type("Options, one a line", "usage=100")
    bench.survey()
    bench.tab("Compare")
    expect(page.locator("tr:visible", has_text="rooms.usage")).to_contain_text("moved")

    bench.tab("Tally")
    page.reload()
    page.locator('[data-figure="thing.guard"]').click()
    bar = page.locator(".detail .bars [role=button]").last
    guards = int(re.search(r"guard (\d+)", bar.get_attribute("aria-label"))[1])
    bar.click()
    caption = examples.first.inner_text()
    seed, depth = re.findall(r"\d+", caption)
    expect(page).to_have_url(re.compile("picked="))
    examples.first.click()
    level = library.generate("keep", seed, int(depth), {"usage": 100}).to_dict()
    expect(page.locator(LEVEL).first).to_have_attribute("data-digest", level["digest"])
    assert sum(thing["id"] == "guard" for thing in level["things"]) == guards

    for come_back in (page.go_back, page.reload):
        come_back()
        expect(bar).to_have_class("picked")
        expect(examples.first).to_have_text(caption)
    page.locator('[data-figure="thing.guard"]').click()
    expect(examples).to_have_count(0)


def test_the_editor_tells_what_a_draft_changes_and_a_long_job_can_be_stopped(bench):
    page = bench.page
    bench.open("edit/encounters/nook")
    bench.pick("moss")
    bench.drag((1, 0))
    bench.click("Impact")
    bench.field("Depths").select_option("1")
    expect(page.locator(".headline")).to_have_text("This edit changes 100 of 100 seeds", timeout=PATIENCE)
    page.wait_for_function("() => document.querySelector('.impact img')?.naturalWidth > 0")

    bench.field("Depths").select_option("")
    bench.field("Seeds").select_option("10000")
    expect(page.locator(".job")).to_contain_text("of 10,000 seeds")
    page.locator(".job").get_by_role("button", name="Cancel").click()
    expect(page.locator(".job")).to_contain_text("Cancelled after")
