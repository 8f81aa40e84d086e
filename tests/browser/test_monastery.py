"""The monastery, walked from the garth to the abbot."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.bench import WALK
from tests.support.journeys import confront, level_at, take_key, take_stairs, walk_to
from undercroft.store.disk.creation import create_library


@pytest.fixture
def folder(tmp_path):
    create_library(tmp_path / "library", "monastery")
    return tmp_path / "library"


def test_a_walk_follows_the_clues_through_the_ossuary_and_stops_the_abbot(bench):
    bench.open("preview?recipe=monastery&seed=1&depth=1&view=walk")
    walked = []
    while True:
        level = level_at(bench)
        assert bench.digest(WALK) == level["digest"]
        walked.append(level["branch"] or level["depth"])
        take_key(bench, level)
        for agent in (each for each in level["agents"] if each["role"] in ("prior", "abbot")):
            assert confront(bench, level, agent)
        if not level["exits"]:
            break
        assert take_stairs(bench, level, "down", "ossuary") or take_stairs(bench, level, "down")
    assert walked == [1, 2, 3, 4, 5, 6, 7, "ossuary", 8, 9, 10]
    abbot = next(each for each in level["agents"] if each["role"] == "abbot")
    expect(bench.page.locator(".journal")).to_contain_text(re.compile(f"{abbot['name']}, the abbot"))
    assert walk_to(bench, level, level["start"])
    expect(bench.page.locator(".way-out")).to_contain_text("The run is won")
