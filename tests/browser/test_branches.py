"""Branches in the pages: the run's map, a seed that lacks one, walks, shares and the recipe's form."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL, WALK
from tests.support.branching import branch, branching_files
from tests.support.journeys import take_key, take_stairs, walker_position
from tests.support.libraries import write_library

BRANCHES = [branch(start=1, rejoins=2, key="bone-key"), branch("rare", recipe="pit", start=[2, 3], chance=50)]


@pytest.fixture
def folder(tmp_path):
    return write_library(tmp_path / "library", branching_files(BRANCHES, depths=3))


def test_a_seed_that_lacks_the_branch_says_so_and_the_next_shows_it_again(bench):
    library = undercroft.load(bench.folder)
    runs = {len(run.branches): run for run in (library.run("crypt", seed) for seed in range(6))}
    bench.open(f"preview?recipe=crypt&seed={runs[2].seed}&view=run")
    expect(bench.page.locator(".run-map")).to_contain_text("rejoins at depth 3, needs the bone-key of depth 1")
    bench.page.locator(".run-map button", has_text="Depth 1 of rare").press("Enter")
    for run, level in ((runs[1], runs[1].levels[1]), (runs[2], runs[2].branches[1].levels[0])):
        bench.type("Seed", run.seed)
        bench.keys("Enter")
        expect(bench.page.locator(LEVEL)).to_have_attribute("data-digest", level.digest)
        expect(bench.page.get_by_text("no branch rare, so depth 2 is shown")).to_have_count(int(not level.branch))
    bench.page.go_back()
    expect(bench.page.locator(LEVEL)).to_have_attribute("data-digest", runs[1].levels[1].digest)


def test_a_visitor_unlocks_a_branch_and_walks_out_of_it_both_ways(bench):
    share = bench.api("POST", "shares", recipe="crypt", seed=1, run=True)
    (first, _, third), side = share["levels"], share["branches"][0]["levels"]
    bench.open(f"s/{share['id']}?view=walk")
    assert not take_stairs(bench, first, "down", "side")
    expect(bench.page.locator(".way-out")).to_contain_text("They need the bone-key.")
    assert take_key(bench, first)
    assert take_stairs(bench, first, "down", "side")
    bench.page.reload()
    expect(bench.page.locator(WALK)).to_have_attribute("data-digest", side[0]["digest"])
    assert take_stairs(bench, side[0], "up")
    assert walker_position(bench) == first["stairs"][-1]["at"]
    assert not take_key(bench, first)
    assert take_stairs(bench, first, "down", "side")
    assert all(take_stairs(bench, level, "down") for level in side)
    assert (bench.digest(WALK), walker_position(bench)) == (third["digest"], third["start"])
    bench.page.go_back()
    assert bench.digest(WALK) == side[1]["digest"]


def test_a_branch_is_added_in_the_form_and_its_frozen_level_is_used_there(bench):
    bench.open("edit/recipes/lair")
    bench.unfold()
    bench.click("Add branch")
    bench.unfold()
    for name, offer in (("Key", "bone-key"), ("Entrance", "nook")):
        (field := bench.page.locator(".key-branches").get_by_label(name, exact=True)).focus()
        assert offer in field.evaluate("input => [...input.list.options].map(option => option.value)")
    bench.field("Preview depth").select_option(label="branch-1 1")
    shown = bench.digest()
    bench.save("recipes/lair")
    assert shown == undercroft.load(bench.folder).generate("lair", 1, branch="branch-1").digest

    bench.open("preview?recipe=crypt&seed=1&branch=side&depth=2")
    drawn = bench.digest(LEVEL)
    bench.click("Edit as a floor")
    bench.click("Create")
    bench.click("Use it at this depth")
    expect(bench.page.locator(LEVEL)).to_have_attribute("data-digest", drawn)
    assert bench.file("recipes/side")["handoff"] == [{"depth": 2, "floor": "side-1-2"}]


def test_the_bar_leads_from_an_editor_back_to_the_level_that_was_previewed(bench):
    branch_id = undercroft.load(bench.folder).run("crypt", 42).branches[0].id
    place = {"recipe": "crypt", "seed": "42", "branch": branch_id, "depth": "2"}
    for editor in ("edit/recipes/crypt", "edit/library"):
        bench.open(f"preview?{urlencode(place)}")
        digest = bench.digest(LEVEL)
        bench.open(editor)
        bench.page.get_by_role("link", name="Preview", exact=True).click()
        expect(bench.page.locator(LEVEL)).to_have_attribute("data-digest", digest)
        assert {key: bench.query(key)[0] for key in place} == place
