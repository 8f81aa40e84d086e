"""The tutorial, followed from its own text to the end in Chromium, and as far as its flow in Firefox."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL, PATIENCE, Bench
from tests.support.branching import broken_run_promises, levels_by_place
from tests.support.bundles import fight_along, steps_to
from tests.support.flows import can_be_stranded
from tests.support.rules import broken_rules
from tests.support.runs import things_of
from tests.support.server import launch_firefox
from tests.support.tutorial import Reader, sections

SECONDS_AN_ACTION, WORDS_A_MINUTE = 4, 200


@pytest.fixture
def reader(browser, tmp_path):
    with Reader(browser, tmp_path) as reading:
        yield reading


def run_of(reader, seed):
    return undercroft.load(reader.bench.folder).run("crypt", seed, strict=True).to_dict()


def reach_a_first_level(reader):
    reader.follow(1)
    assert reader.actions * SECONDS_AN_ACTION / 60 + len(sections()[1].split()) / WORDS_A_MINUTE <= 5
    level = run_of(reader, reader.bench.query("seed")[0])["levels"][0]
    assert reader.bench.digest(LEVEL) == level["digest"]
    assert {area["room"] for area in level["areas"]} <= {"hall", "well"}


def ask_why_and_share(reader):
    """Gives the digest of the level that was shared."""
    reader.follow(2)
    expect(reader.bench.page.get_by_role("link", name="encounters/hoard").first).to_be_visible()
    shared = reader.bench.digest(LEVEL)
    reader.bench.open("edit/encounters/hoard")
    expect(reader.bench.page.get_by_text("4×4. Draw the way in")).to_be_visible()
    return shared


def draw_a_lock(reader):
    reader.follow(3)
    bench = reader.bench
    assert bench.file("flows/vault")["edges"][1]["lock"] == {"key": "iron-key", "at": "treasury"}
    bench.page.locator("[data-key]").drag_to(bench.page.get_by_role("option", name="Node stairs:"))
    expect(bench.page.locator("[data-problem=error]")).to_have_count(1)
    bench.keys("Control+z")
    expect(bench.page.locator(".state")).to_have_text("Saved")


def add_a_branch(reader):
    reader.follow(4)
    expect(reader.bench.page.get_by_text("needs the bone-key").first).to_be_visible()
    runs = [run_of(reader, seed) for seed in range(6)]
    assert {level["flow"]["id"] for run in runs for level in run["levels"]} == {"tunnels", "vault"}
    for run in runs:
        assert (broken_run_promises(run), [branch["id"] for branch in run["branches"]]) == ([], ["ossuary"])
        for level in run["levels"]:
            assert (broken_rules(level), can_be_stranded(level), len(things_of(level, "gem"))) == ([], False, 2)


def tune(reader):
    reader.follow(5)
    expect(reader.bench.page.locator(".verdict")).to_have_text("Every target is met")
    expect(reader.bench.page.get_by_text("Saved. The version before")).to_be_visible()
    [job] = reader.bench.query("tune")
    [target] = reader.bench.api("GET", f"jobs/{job}")["result"]["targets"]
    assert [depth["before"]["value"] for depth in target["depths"]] == [100, 100, 100]
    assert reader.bench.file("recipes/crypt")["targets"][0]["value"] == [100, 50]


def play_level(game, level):
    """Fetches each key and takes the stairs, into a branch if there is one. Gives the place that those lead to."""
    name = f"Depth {level['depth']}" + (f" of {level['branch']}" if level["branch"] else "")
    at, stairs = level["start"], level["stairs"][-1]
    expect(game.page.get_by_role("status")).to_have_text(f"{name}, at {at[0]},{at[1]}", timeout=PATIENCE)
    save = json.loads(game.page.evaluate("Object.values(localStorage)[0]"))
    assert level["fingerprint"] in [each["fingerprint"] for each in save["levels"].values()]
    for goal in (*(key["at"] for key in things_of(level, "iron-key") + things_of(level, "bone-key")), stairs["at"]):
        fight_along(game.page, steps_to(level | {"start": at}, goal))
        at = goal
    game.keys("Enter")
    return stairs["branch"], stairs["to"]


def ship_and_patch(reader):
    reader.follow(6)
    released = levels_by_place(run_of(reader, 7))
    place = play_level(reader.game, released[None, 1])
    expect(reader.game.page.get_by_role("status")).not_to_contain_text("Depth 1,", timeout=PATIENCE)

    reader.follow(7)
    patched, played = levels_by_place(run_of(reader, 7)), []
    while place in released:
        played.append(place)
        place = play_level(reader.game, released[place])
    expect(reader.game.page.get_by_role("log")).to_contain_text("won")
    assert set(played) == released.keys() - {(None, 1)}
    assert all(patched[each]["rows"] != released[each]["rows"] for each in released if each[0] is None)
    reader.game.keys("n")
    play_level(reader.game, patched[None, 1])


def test_it_leads_from_an_empty_folder_to_a_game_whose_save_survives_a_patch(reader):
    assert list(sections()) == [1, 2, 3, 4, 5, 6, 7]
    reach_a_first_level(reader)
    shared = ask_why_and_share(reader)
    draw_a_lock(reader)
    add_a_branch(reader)
    tune(reader)
    ship_and_patch(reader)
    with Bench(reader.browser, reader.bench.url, None) as visitor:
        visitor.open(reader.link)
        expect(visitor.page.locator(LEVEL)).to_have_attribute("data-digest", shared)


def test_its_rooms_and_its_flow_are_drawn_in_firefox(driver, tmp_path):
    with closing(launch_firefox(driver)) as firefox, Reader(firefox, tmp_path) as reader:
        reach_a_first_level(reader)
        ask_why_and_share(reader)
        draw_a_lock(reader)
