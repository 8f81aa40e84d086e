"""Surveys, searches and impact reports are kept, listed, and found again by their address."""

import re

from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL, PATIENCE
from tests.support.libraries import encounter, write_library
from tests.support.server import eventually

NOOK = "encounters/nook"
GUARDED = {NOOK: encounter("|g..\n|...", max_per_map=0)}
ENDLESS = {"recipe": "keep", "seeds": "1..100000"}


def running(bench):
    return [job for job in bench.api("GET", "jobs")["items"] if job["state"] == "running"]


def test_surveys_from_before_and_after_an_edit_are_compared_older_first(bench):
    page = bench.page
    bench.open("survey?seeds=12&depth=1")
    older = bench.survey()
    stopped = bench.api("POST", "jobs", **ENDLESS, depth=1)["id"]
    eventually(lambda: bench.api("GET", f"jobs/{stopped}")["progress"]["done"])
    bench.api("POST", f"jobs/{stopped}/cancel")
    write_library(bench.folder, GUARDED)
    bench.open(f"edit/{NOOK}")
    page.get_by_role("link", name="Survey", exact=True).click()
    bench.type("Seeds", "12")
    bench.field("Depth").select_option("1")
    newer = bench.survey()
    bench.tab("Compare")
    guards = page.locator("tr:visible", has_text="thing.guard")
    expect(guards).to_contain_text(re.compile(r"moved0(\.00)?[\d.]+\+"))
    expect(bench.field("Compare with")).to_have_value(older)
    expect(page.locator(f'option[value="{stopped}"]')).to_contain_text("cancelled after")
    row = guards.text_content()
    page.reload()
    expect(guards).to_have_text(row)
    bench.open(f"survey?view=compare&job={older}&with={newer}")
    expect(guards).to_have_text(row)
    page.locator("tr:visible", has_text="encounter.nook").or_(page.locator("p", has_text="Edited in")).get_by_role(
        "link"
    ).first.click()
    page.wait_for_url(f"**/edit/{NOOK}")


def test_running_jobs_are_listed_with_a_way_to_stop_them(bench):
    for _ in range(2):
        bench.api("POST", "jobs", **ENDLESS)
    bench.open("survey")
    bench.click("Earlier and running jobs (2)")
    rows = bench.page.locator(".job-list tbody tr")
    for number in range(2):
        rows.nth(number).get_by_role("button", name="Cancel").click()
        expect(rows.nth(number)).to_contain_text("cancelled", timeout=PATIENCE)
    assert running(bench) == []


def test_seeds_take_a_count_or_a_dash_and_a_refusal_leaves_the_running_job(bench):
    bench.open("survey?seeds=1-100000")
    bench.click("Run survey")
    job = bench.page.locator(".settings .job")
    expect(job).to_contain_text("of 100,000 seeds")
    bench.type("Seeds", "9..x\n")
    expect(job).to_contain_text("9..x")
    progress = job.locator("small").text_content()
    expect(job.locator("small")).not_to_have_text(progress, timeout=PATIENCE)
    expect(job).to_contain_text("9..x")
    assert len(running(bench)) == 1
    bench.type("Seeds", "5")
    bench.survey()
    expect(job).to_contain_text(re.compile(r"^5 seeds in"))
    assert running(bench) == []


def test_impact_looks_at_every_depth_and_runs_the_count_that_is_shown(bench):
    write_library(bench.folder, {NOOK: encounter("|...", depth=[2, 5])})
    bench.open(f"edit/{NOOK}")
    bench.pick("moss")
    bench.drag((1, 0))
    bench.click("Impact")
    for count in ("10000", "1000", "10000", "100"):
        bench.field("Seeds").select_option(count)
    headline = bench.page.locator(".headline")
    expect(headline).to_have_text("This edit changes 100 of 100 seeds, in 400 levels", timeout=PATIENCE)
    assert running(bench) == []


def test_a_search_keeps_its_question_and_its_library(bench):
    page, before = bench.page, undercroft.load(bench.folder).generate("keep", 1, 2)
    bench.open("survey?seeds=3&view=search")
    for query, found in (("depth == 2", 3), ("depth > 3", 6)):
        bench.type("Query", query + "\n")
        expect(page.get_by_text(f"{found} levels found.")).to_be_visible(timeout=PATIENCE)
    write_library(bench.folder, GUARDED)
    page.go_back()
    expect(page.get_by_text("3 levels found.")).to_be_visible()
    expect(bench.field("Query")).to_have_value("depth == 2")
    expect(page.locator(".asked")).to_contain_text("depth == 2")
    page.locator("tbody a:visible").first.click()
    expect(page.locator(".pinned")).to_contain_text("Later edits do not show")
    expect(page.locator(LEVEL)).to_have_attribute("data-digest", before.digest)


def test_impact_starts_on_a_snapshot_that_exists(bench):
    bench.open("survey?seeds=4&depth=1")
    bench.survey()
    write_library(bench.folder, GUARDED)
    bench.tab("Impact")
    expect(bench.field("Since").locator(":checked")).to_contain_text(f"differs in {NOOK}")
    bench.click("Compare")
    expect(bench.page.locator(".headline")).to_contain_text("4 of 4 seeds", timeout=PATIENCE)


def test_a_deleted_survey_leaves_the_page(bench):
    bench.open("survey?seeds=2&depth=1")
    job = bench.survey()
    expect(bench.page.get_by_text("Save JSON")).to_be_visible()
    bench.api("DELETE", f"jobs/{job}")
    expect(bench.page.get_by_text("Save JSON")).to_have_count(0)
