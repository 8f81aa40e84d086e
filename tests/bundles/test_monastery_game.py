"""The monastery in the browser's example game, played to its end."""

import json

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import PATIENCE, Bench
from tests.support.bundles import copy_sturdy_game, fight_along, rebundle, static_host, steps_to
from tests.support.monastery import MONASTERY
from tests.support.runs import things_of

pytestmark = pytest.mark.slow


def test_a_hero_reads_a_rumour_shops_robs_the_ossuary_and_defeats_the_abbot(bundle, browser, tmp_path):
    def hero():
        return json.loads(page.evaluate("Object.values(localStorage)[0]"))["hero"]

    def go_to(things):
        for thing in things:
            fight_along(page, steps_to(level | {"start": hero()["at"]}, thing["at"]))

    def says(words):
        expect(page.get_by_role("log")).to_contain_text(words)

    library = undercroft.load(MONASTERY)
    copy_sturdy_game(tmp_path / "site")
    rebundle(bundle("web"), library, tmp_path / "site/undercroft")
    with static_host(tmp_path / "site") as url, Bench(browser, url, None) as bench:
        (page := bench.page).goto(f"{url}?seed=1")
        branch, depth = None, 1
        while True:
            level = library.generate("monastery", 1, depth, branch=branch).to_dict()
            name = f"Depth {depth} of {branch}," if branch else f"Depth {depth},"
            expect(page.get_by_role("status")).to_contain_text(name, timeout=PATIENCE)
            if (branch, depth) == (None, 2):
                go_to(things_of(level, "pilgrim")[:1])
                says("Ask Brother")
            go_to([*things_of(level, "iron-key"), *things_of(level, "bone-key"), *things_of(level, "shroud")])
            if (branch, depth) == (None, 4):
                go_to(things_of(level, "coins")[:1])
                go_to(each for each in things_of(level, "bread") if "price" in each["props"])
                assert any("price" in item["props"] for item in hero()["pack"])
            if not level["exits"]:
                break
            go_to([stairs := level["stairs"][-1]])
            bench.keys("Enter")
            branch, depth = stairs["branch"], stairs["to"]
        assert {"bone-key", "shroud"} <= {item["id"] for item in hero()["pack"]}
        for _ in range(200):
            if hero()["end"]:
                break
            bench.keys("ArrowRight")
        says("You have won!")
