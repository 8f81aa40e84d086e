"""Every page and tab, on a phone, in a narrow window and in a wide one."""

import pytest
from playwright.sync_api import expect

from tests.support.bench import Bench
from tests.support.layout import assert_readable, faults_of_tabs, faults_on_screen
from tests.support.server import TOKEN, eventually, serving
from undercroft.library.kind import kinds

LONG_SEED = "a-seed-that-somebody-wrote-as-a-whole-sentence-" * 4
EDITED = [
    "library",
    "quadrants/ring-cistern",
    "floors/gatehouse",
    "encounters/prison",
    "recipes/campaign",
    "recipes/dig",
    *(f"{folder}/*" for folder in kinds() if folder not in ("quadrants", "floors", "encounters", "recipes")),
]


@pytest.fixture
def bench(starter_bench):
    return starter_bench


def assert_sound(bench, *tabs):
    faults = faults_of_tabs(bench)
    assert set(tabs) <= {label for labels in faults for label in labels.split(" / ")}
    listed = [f"{labels}: {fault}" for labels, found in faults.items() for fault in found]
    assert not listed, "\n".join(listed)


def test_the_check_notices_each_sort_of_fault(bench):
    bench.open("docs")
    bench.page.evaluate("""() => {
        const far = Object.assign(document.createElement("button"), { tabIndex: -1 });
        far.style.marginLeft = "1000px";
        document.querySelector("main").replaceChildren(far);
    }""")
    found = "\n".join(faults_on_screen(bench))
    for fault in ("scrolls sideways", 'at 960 px, button. "" is off the screen', "is skipped by Tab", "button-name"):
        assert fault in found


@pytest.mark.parametrize("path", ["", "?folder=deleted", "?folder=drafts", "?folder=imports", "docs", "s/none"])
def test_plain_pages(bench, path):
    bench.open(path)
    assert_sound(bench)


@pytest.mark.parametrize(
    "path", ["", "/library-format", "/runs", "/examples/love", "/examples/browser/game.js", "?q=key", f"/{LONG_SEED}"]
)
def test_the_manual(bench, path):
    bench.open(f"manual{path}")
    assert_sound(bench)


def test_signing_in_and_the_bar_with_its_way_out(browser, folder):
    with serving(folder, token=TOKEN) as url, Bench(browser, url, folder) as bench:
        bench.open("sign-in?next=edit/quadrants/hook")
        assert_sound(bench)
        bench.field("Token").fill(TOKEN)
        bench.keys("Enter")
        bench.page.wait_for_selector('.live[aria-busy="false"]')
        assert faults_on_screen(bench) == []
        bench.open("preview")
        assert faults_on_screen(bench) == []


@pytest.mark.parametrize("pattern", EDITED)
def test_editors(bench, pattern):
    largest = max(bench.folder.glob(f"{pattern}.toml"), key=lambda path: (path.stat().st_size, path))
    bench.open(f"edit/{largest.relative_to(bench.folder).with_suffix('').as_posix()}")
    assert_sound(bench, "TOML", "History")


def test_the_graph_editor_with_a_node_and_with_a_locked_edge_picked(bench):
    bench.open("edit/flows/priory?picked=nodes.0")
    expect(bench.field("Find a room")).to_be_visible()
    assert faults_on_screen(bench) == []
    bench.page.locator(".edge", has_text="locked by").first.locator(".sign").click()
    expect(bench.field("Key lies in")).to_be_visible()
    assert faults_on_screen(bench) == []


@pytest.mark.parametrize("ref", ["recipes/campaign", "quadrants/ring-cistern", "floors/gatehouse"])
def test_the_name_of_a_file_with_unsaved_changes_can_be_read(bench, ref):
    bench.open(f"edit/{ref}?view=text")
    bench.page.locator(".text textarea").press("Enter")
    expect(bench.page.locator(".state")).to_have_text("Unsaved changes")
    expect(bench.field("Art")).to_be_visible()
    assert_readable(bench, ".file-name", 960, 1220, 1280, 1366, 1400, 1920)


def test_on_a_phone_the_editor_says_that_it_needs_more_room(bench):
    bench.open("edit/encounters/prison")
    expect(bench.page.get_by_text("needs more room")).to_be_hidden()
    bench.page.set_viewport_size({"width": 390, "height": 844})
    expect(bench.page.get_by_text("needs more room")).to_be_visible()
    bench.click("Open it anyway")
    expect(bench.button("Save")).to_be_visible()


@pytest.mark.parametrize("query", ["recipe=campaign&depth=5", "recipe=overworld&set=span=[1,1]", "recipe=dig"])
def test_the_preview(bench, query):
    bench.open(f"preview?{query}&seed={LONG_SEED}")
    assert_sound(bench, "Map", "Walk", "Playtest", "Gallery", "Run", "Clock", "Why not?")


@pytest.mark.parametrize("what", [{}, {"run": True}, {"play": {"persona": "diver"}}])
def test_shares(bench, what):
    share = bench.api("POST", "shares", recipe="campaign", seed=LONG_SEED, **what)
    bench.open(f"s/{share['id']}")
    bench.page.get_by_role("tab", name="Walk").wait_for()
    assert_sound(bench, "Map", "Walk", "Steps", "Clock")


def test_the_survey(bench):
    asked = {"recipe": "garrison", "seeds": "1..4", "depth": "1..3", "extras": ["metrics"], "personas": ["diver"]}
    jobs = [bench.api("POST", "jobs", **asked)["id"] for _ in range(2)]
    eventually(lambda: all(bench.api("GET", f"jobs/{job}")["state"] == "done" for job in jobs), 180)
    bench.open(f"survey?recipe=garrison&job={jobs[1]}&with={jobs[0]}")
    bench.page.locator(".tally").wait_for()
    assert_sound(bench, "Tally", "Encounters", "Familiarity", "Playtest", "Pictures", "Compare", "Search", "Jobs")


def test_the_ranges_of_a_survey_of_one_depth_can_be_read(bench):
    bench.open("survey?recipe=dig&seeds=1..2&depth=3")
    bench.survey()
    assert_readable(bench, ".tally td", 390, 1280)


def test_shared_links_can_be_read(bench):
    bench.api("POST", "shares", recipe="garrison", seed="the long night", options={"usage": 75})
    bench.open("")
    bench.click("Shared links…")
    bench.page.locator(".shares li").first.wait_for()
    assert_readable(bench, ".shares li:first-child > *", 390, 1280)


def test_dialogs(bench):
    openers = {
        "preview?seed=1": lambda: bench.click("Share"),
        "preview?seed=2": lambda: bench.click("Shortcuts"),
        "": lambda: bench.click("Shared links…"),
        "?folder=floors": lambda: bench.drop(("hall.txt", "#####\n#.$.#\n##+##\n")),
        "edit/encounters/prison": lambda: bench.click("New entry…"),
    }
    for path, open_dialog in openers.items():
        bench.open(path)
        open_dialog()
        bench.page.locator("dialog").wait_for()
        assert (path, faults_on_screen(bench)) == (path, [])
