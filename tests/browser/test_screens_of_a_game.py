"""The tabs and dialogs that need a run with branches, a tune, a release or an import first, at every width."""

import pytest
from playwright.sync_api import expect

from tests.support.bench import PATIENCE
from tests.support.layout import faults_of_tabs, faults_on_screen
from tests.support.libraries import write_library
from tests.support.sound_requests import EVERY_KIND, FLOW, SHEET
from tests.support.tuning import ALIVE

LONGEST_ID = "the_undercroft_beneath_the_old_chapterhouse_of_the_drowned_abbey"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def folder(tmp_path):
    """Its ids are as long as they may be, and its names and notes look like HTML."""
    branches = [
        {"id": LONGEST_ID, "recipe": "maze", "from": 1, "rejoins": 2, "key": "bone-key"},
        {"id": "pit", "recipe": "pit", "from": 2},
    ]
    node = {"id": LONGEST_ID, "zone": LONGEST_ID, "notes": MARKUP}
    files = {
        "recipes/keep": EVERY_KIND["recipes/keep"] | {"branches": branches, "targets": [ALIVE | {"within": 30}]},
        "recipes/pit": {"generator": "flow", "depths": 1, "branches": [{"id": "well", "recipe": "maze"}]},
        "flows/plan": {
            "name": MARKUP,
            "nodes": [*FLOW["nodes"], node],
            "edges": [*FLOW["edges"], {"from": "b", "to": LONGEST_ID, "hidden": True}],
            "zones": [*FLOW["zones"], {"id": LONGEST_ID}],
            "grow": {"branches": 1},
        },
    }
    return write_library(tmp_path / "library", EVERY_KIND | files)


def assert_sound(bench):
    assert faults_on_screen(bench) == []
    expect(bench.page.locator("img[src=x]")).to_have_count(0)


def test_the_map_of_a_run_and_a_level_of_a_branch(bench):
    bench.open("preview?recipe=keep&seed=1&view=run")
    expect(bench.page.locator(".run-map")).to_contain_text("well")
    assert_sound(bench)
    bench.open(f"preview?recipe=keep&seed=1&branch={LONGEST_ID}")
    assert_sound(bench)


def test_the_forms_of_a_recipe_and_a_flow(bench):
    for path in ("recipes/keep", "flows/plan", "flows/plan?picked=nodes.3"):
        bench.open(f"edit/{path}")
        assert_sound(bench)


def test_a_tune_and_a_survey_with_targets(bench):
    bench.open("edit/recipes/keep")
    bench.page.get_by_role("link", name="Tune", exact=True).click()
    bench.type("Seeds to tune on", "4")
    assert_sound(bench)
    bench.field("Seeds to tune on").press("Enter")
    expect(bench.page.locator(".difference .added").first).to_be_visible(timeout=PATIENCE)
    assert_sound(bench)
    job = bench.api("POST", "jobs", recipe="keep", seeds="1..2", targets=True)["id"]
    bench.open(f"survey?recipe=keep&job={job}")
    bench.page.locator(".tally").wait_for(timeout=PATIENCE)
    assert not {tab: faults for tab, faults in faults_of_tabs(bench).items() if faults}


def test_the_dialogs_of_releases_and_renames(bench):
    for name in ("1.0", LONGEST_ID):
        bench.api("POST", "releases", name=name)
    (bench.folder / "releases/damaged.toml").write_text(MARKUP, encoding="utf-8")
    bench.open("")
    bench.click("Releases…")
    expect(bench.page.locator(".releases li")).to_have_count(3)
    assert_sound(bench)
    bench.open("edit/library")
    bench.click("Rename iron-key")
    expect(bench.page.locator("dialog")).to_contain_text("also renamed")
    assert_sound(bench)


def test_the_import_of_a_sheet_as_a_flow(bench):
    bench.open("")
    bench.drop(("tomb.txt", SHEET))
    bench.type("Slice", "5x5")
    expect(bench.page.locator(".flow-advice")).to_contain_text("2 drawings would be in no level")
    assert_sound(bench)
    bench.click("Make them rooms of a flow")
    expect(bench.page.get_by_alt_text("A level of these rooms")).to_be_visible(timeout=PATIENCE)
    assert_sound(bench)
    bench.click("Import 2 drawings")
    expect(bench.page.locator(".imported-level")).to_be_visible(timeout=PATIENCE)
    assert_sound(bench)
