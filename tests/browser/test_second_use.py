"""The preview after another seed, the stairs, Back or a reload."""

import json
import re

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL, WALK
from tests.support.journeys import confront, saga_files, take_stairs, walk_to
from tests.support.libraries import encounter, recipe, write_library

PLAY = 'canvas[aria-label="The play"]'


@pytest.fixture
def saga(bench):
    return undercroft.load(write_library(bench.folder, saga_files()))


def test_a_walk_is_one_value_through_the_stairs_a_reload_a_restart_and_another_seed(bench, saga):
    agent = min(saga.run("saga", 1).to_dict()["plots"][0]["agents"], key=lambda each: each["depth"])
    depth, spill, journal = agent["depth"], {"prefab": "events/spill"}, bench.page.locator(".journal")
    upper = saga.generate("saga", 1, depth, force=spill).to_dict()
    lower = saga.generate("saga", 1, depth + 1).to_dict()
    hunted = saga.generate("saga", 1, depth + 1, {"flags": [f"defeated-{agent['id']}"]}).to_dict()
    letter = next(clue["text"] for clue in upper["clues"] if clue["kind"] == "letter" and clue["from"] == agent["id"])

    def go(level, direction, expected):
        assert take_stairs(bench, level, direction)
        assert bench.digest(WALK) == expected["digest"]

    bench.open(f"preview?recipe=saga&seed=1&depth={depth}&event=spill&view=walk")
    go(upper, "down", lower)
    go(lower, "up", upper)
    assert confront(bench, upper, agent) and hunted["digest"] != lower["digest"]
    go(upper, "down", hunted)
    alert = bench.page.locator(".walk-figures b").nth(1).text_content()
    bench.page.reload()
    expect(journal).to_contain_text(letter)
    expect(bench.page.locator(".walk-figures b").nth(1)).to_have_text(alert)

    bench.type("Seed", "2")
    bench.keys("Enter")
    assert bench.digest(WALK) == saga.generate("saga", 2, depth + 1).digest
    bench.keys(".")
    expect(bench.page.locator(".walk-figures")).to_have_text("Turn 1 Alert 0.5")
    expect(journal).to_contain_text("Journal (0)")
    bench.page.go_back()
    expect(journal).to_contain_text(letter)

    go(hunted, "up", upper)
    assert not confront(bench, upper, agent)
    bench.click("Restart")
    go(upper, "down", lower)


def test_the_walk_says_that_the_villain_is_stopped_and_the_run_is_won(bench, saga):
    level = saga.generate("saga", 1, 6).to_dict()
    bench.open("preview?recipe=saga&seed=1&depth=6&view=walk")
    assert walk_to(bench, level, level["exits"][0])
    expect(bench.page.locator(".way-out")).to_contain_text("The villain is still here")
    villain = next(agent for agent in level["agents"] if not agent["boss"])
    assert confront(bench, level, villain) and walk_to(bench, level, level["exits"][0])
    expect(bench.page.locator(".way-out")).to_contain_text(re.compile(f"{villain['name']}, is stopped.*The run is won"))


def test_a_handed_depth_names_its_maker_and_least_pushes_most(bench, saga):
    bench.open("preview?recipe=saga&seed=1&depth=2&panel=absent&encounter=keep-out")
    expect(bench.page.locator(".handoff")).to_contain_text(re.compile("made by keep.*Rooms filled \\(%\\)50"))
    expect(bench.field("Rooms filled (%)")).to_have_count(0)
    bench.field("Least threat").fill("12")
    expect(bench.field("Most threat")).to_have_value("12")
    assert bench.digest(LEVEL) == saga.generate("saga", 1, 2, {"budgets.0.least": 12, "budgets.0.most": 12}).digest
    bench.field("Depth").fill("3")
    expect(bench.field("Rooms filled (%)")).to_be_visible()


def test_why_not_says_whose_requirements_apply_on_a_handed_depth(bench):
    files = saga_files(require=[{"encounter": "shrine"}]) | {"encounters/shrine": encounter("|.", weight=0)}
    write_library(bench.folder, files)
    bench.open("preview?recipe=saga&seed=1&depth=2&panel=absent&encounter=shrine")
    expect(bench.page.locator(".why:visible")).to_contain_text("This depth is made by 'keep'")


def test_an_order_is_cancelled_refused_kept_and_shared_where_the_play_ends(bench):
    frail = {"personas/frail": {"health": 1, "desires": {"chaos": 9, "caution": 0}}}
    write_library(bench.folder, saga_files() | frail)
    asked = {"recipe": "saga", "seed": "1", "depth": 6, "persona": "frail", "from_top": True, "watch": True}
    level, page = bench.api("POST", "play", **asked)["level"], bench.page
    assert level["depth"] < 6
    page.goto(f"{bench.url}preview?recipe=saga&seed=1&depth=6&view=playtest&persona=frail&carry=1")

    def give(order, cell=None):
        bench.field("Order").select_option(order)
        bench.click("Give")
        if cell:
            page.mouse.click(*bench.position(cell, PLAY))
        bench.settle()

    give("attack")
    expect(page.get_by_text("Click whom to attack")).to_be_visible()
    bench.keys("Escape")
    expect(page.get_by_text("Click whom to attack")).to_have_count(0)
    before = (page.url, page.locator(".ending").text_content())
    give("go-to", (0, 0))
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"The order was refused\. \w"))
    assert (page.url, page.locator(".ending").text_content()) == before

    give("not rest")
    bench.field("Clock: grace (turns)").fill("10")
    expect(page.locator(".orders li")).to_have_text([re.compile("do not rest")])
    orders = json.loads(bench.query("orders")[0])
    played = bench.api("POST", "play", **asked, orders=orders, set=["clock.grace=10"])
    bench.click("Share")
    bench.open(bench.field("Link").input_value())
    expect(page.locator(".ending")).to_contain_text(re.compile(f"depth {level['depth']} .* {played['turns']} turn"))
    expect(page.locator(".orders li")).to_have_text([re.compile("do not rest")])


def test_a_shared_run_says_on_every_tab_which_depths_have_changed(bench, saga):
    link = bench.api("POST", "shares", recipe="saga", seed="1", run=True)["url"]
    write_library(bench.folder, saga_files() | recipe(usage=100))
    bench.open(link)
    for tab in ("Run", "Walk"):
        bench.tab(tab)
        expect(bench.page.locator(".changed-depths button")).to_have_text(["Depth 2"])
    assert take_stairs(bench, saga.generate("saga", 1).to_dict(), "down")
    bench.page.locator(".changed-depths button").click()
    expect(bench.page.locator(".banner")).to_contain_text("Differences are marked")
