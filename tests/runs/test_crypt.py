"""A small whole run: a drawn village, three dungeons, a garrison and a drawn throne, with a budget and a story."""

import json
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import PATIENCE, Bench
from tests.support.bundles import copy_sturdy_game, fight_along, static_host, steps_down
from tests.support.libraries import placed
from tests.support.rules import broken_rules
from tests.support.runs import things_of, tile_at


@pytest.fixture(autouse=True)
def crypt(cli):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/crypt", "crypt")


def test_it_is_a_run_that_can_be_finished(cli):
    library = undercroft.load("crypt")
    assert library.check() == []
    status, survey, _ = cli("survey", "crypt", "--library", "crypt", "--seeds", "1..20")
    assert (status, "threat" in survey, "could not meet" in survey) == (0, True, False)
    assert cli("run", "crypt", "--library", "crypt", "--seed", 7, "--strict", "-o", "run.json")[0] == 0
    assert json.loads(Path("run.json").read_text(encoding="utf-8")) == library.run("crypt", 7).to_dict()

    for seed in range(10):
        levels = library.run("crypt", seed, strict=True).to_dict()["levels"]
        assert [level["made_by"] for level in levels] == ["crypt", "tombs", "tombs", "tombs", "garrison", "crypt"]
        for level, exits in zip(levels, [1, 1, 1, 1, 3, 0], strict=True):
            assert broken_rules(level, exits=exits) == []
            assert len(things_of(level, "ration")) == 2
        assert all(above["exits"][0] == below["start"] for above, below in pairwise(levels[1:4]))
        assert tile_at(levels[1], levels[1]["start"]) == "stairs_up"
        assert [each["id"] for level in levels for each in placed(level)] == ["meeting", "betrayal"]
        assert len(things_of(levels[-1], "lich")) == 1


@pytest.mark.slow
def test_the_run_becomes_a_game_that_is_walked_to_its_last_depth(cli, browser):
    copy_sturdy_game(Path("game"))
    assert cli("bundle", "web", "--library", "crypt", "-o", "game/undercroft")[0] == 0
    with static_host(Path("game").resolve()) as url, Bench(browser, url, None) as bench:
        bench.page.goto(f"{url}?recipe=crypt&seed=7")
        for level in undercroft.load("crypt").run("crypt", 7).to_dict()["levels"]:
            arrival = "Depth {}, at {},{}".format(level["depth"], *level["start"])
            expect(bench.page.get_by_role("status")).to_have_text(arrival, timeout=PATIENCE)
            fight_along(bench.page, steps_down(level) if level["exits"] else ())
            bench.keys("Enter")
