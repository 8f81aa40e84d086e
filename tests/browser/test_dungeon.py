import re
from itertools import pairwise

from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL
from tests.support.dungeons import dungeon_files, machine
from tests.support.libraries import hook, write_library
from tests.support.walker import Walker

KEYS = {(0, -1): "ArrowUp", (0, 1): "ArrowDown", (-1, 0): "ArrowLeft", (1, 0): "ArrowRight"}


def test_a_machine_is_made_in_a_form_and_its_success_rate_follows(bench):
    page = bench.page
    write_library(bench.folder, dungeon_files())
    bench.create("machine", "den")
    bench.click("Add feature")
    page.locator(".key-features").get_by_label("Thing", exact=True).fill("guard")
    page.locator(".many-choices summary").click()
    bench.field("far").check()
    expect(page.locator(".trial")).to_contain_text("Built in 2")
    expect(page.locator(".panes figure:visible")).to_have_count(4)
    bench.type("Count", "200")
    expect(page.locator(".trial")).to_contain_text("Built in 0 of 25 levels (0%). Commonest failure")
    expect(page.locator(".trial")).to_contain_text("'guard' (far) could not meet its minimum of 200")
    assert bench.save("machines/den")["features"] == [{"thing": "guard", "place": ["far"], "count": 200}]


def test_chokepoints_show_and_a_walk_meets_the_lock_its_key_and_a_trigger(bench):
    features = {"id": "prize", "thing": "gem"}, {"id": "sleeper", "thing": "guard"}
    trigger = {"on": "take", "source": "prize", "effect": "wake", "target": "sleeper"}
    files = {
        "machines/vault": machine(*features, lock={}, triggers=[trigger]),
        "machines/camp": machine({"holds_key": True}, site="area"),
    }
    write_library(bench.folder, dungeon_files(files, width=44, height=22, usage=0, loops={"hidden": 0, "distance": 99}))
    library = undercroft.load(bench.folder)

    def to_the_door(level):
        walker = Walker(level, through_hidden=False, locked=False)
        walker.go({walker.index(level["locks"][0]["cells"][0])})
        return walker

    levels = (library.generate("cave", seed).to_dict() for seed in range(50))
    level = next(
        each
        for each in levels
        if each["locks"] and not (way := to_the_door(each)).reach(each["locks"][0]["key"]) & {*way.path}
    )
    (door,) = level["locks"][0]["cells"]
    bench.open(f"preview?recipe=cave&seed={level['seed']}")
    plain = bench.color(door, LEVEL)
    bench.field("Chokepoints").check()
    assert bench.color(door, LEVEL) != plain

    def follow(cells):
        bench.keys(*(KEYS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(cells)))

    bench.tab("Walk")
    way = to_the_door(level).cells()
    follow(way)
    log = bench.page.locator(".walk-log")
    expect(log).to_contain_text("It is locked.")
    walker = Walker(level | {"start": way[-2]}, through_hidden=False)
    walker.go({walker.index(level["triggers"][0]["source"]["cells"][0])})
    follow(walker.cells())
    expect(log).to_contain_text("You reach the key to the vault")
    bench.click(re.compile("^take "))
    expect(log).to_contain_text("You take the prize, which sets off the sleeper: wake.")


def test_suggested_rooms_are_added_to_a_quadrant(bench):
    write_library(bench.folder, {"quadrants/hook": hook(rooms=[])})
    bench.open("edit/quadrants/hook")
    bench.click("Suggest rooms")
    bench.click("Add all")
    assert len(bench.save("quadrants/hook")["rooms"]) >= 3
    assert undercroft.load(bench.folder).check() == []
