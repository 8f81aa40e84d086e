"""What a crowd costs. Work is counted, never timed."""

import pytest

from tests.support.plays import arena, played
from tests.support.studies import finish
from undercroft import ContentError, RequestError
from undercroft.play.agents.world import World
from undercroft.survey.scope import Scope
from undercroft.survey.search import Search
from undercroft.survey.tally import Survey

FILES = {
    "personas/tank": {"health": 10**6, "hunger": 0, "sleep": 0, "desires": {"haste": 0}},
    "personas/hostile": {"role": "inhabitant", "roam": 500, "sight": 14},
}
IMMORTAL = {"thing": "ogre", "props": {"health": 10**6}}


def crowd(hostiles):
    cells = ("O" * hostiles).ljust(80, ".")
    rows = ["@.........", "..........", *(cells[start : start + 10] for start in range(0, 80, 10)), ".........0"]
    return arena("\n".join(rows), {"O": IMMORTAL}, FILES)


def stand_fast(turns):
    return [
        {"action": "guard", "at": [0, 0], "power": 1000, "until": turns},
        {"action": "leave", "power": 1000, "turn": turns},
    ]


@pytest.fixture
def short_plays(monkeypatch):
    monkeypatch.setattr("undercroft.play.playing.MAX_TURNS", 90)


def stacked(thing, cells):
    """A hundred of the thing on each of so many cells."""
    return arena(f"@{'x' * cells}0", {"x": {"thing": [thing] * 100}})


@pytest.mark.usefixtures("short_plays")
def test_a_crowd_is_looked_over_once_a_turn_however_many_are_in_it(monkeypatch):
    looks, in_sight = [], World.in_sight
    monkeypatch.setattr(World, "in_sight", lambda world: looks.append(world.turn) or in_sight(world))
    play = played(crowd(30), "tank", stand_fast(90), is_watched=False)
    assert sum(entry["action"] == "move" for entry in play["log"]) > 100
    assert len(looks) <= 3 * play["turns"]


@pytest.mark.usefixtures("short_plays")
def test_a_long_fight_records_an_inhabitants_thoughts_only_as_they_change():
    play = played(crowd(6), "tank", stand_fast(90))
    minds = {uid: mind["thoughts"] for uid, mind in play["minds"].items() if uid != "hero"}
    assert sum(map(len, minds.values())) < 6 * 90 / 2
    for entry in (each for each in play["log"] if each["actor"] != "hero"):
        thought = [each for each in minds[entry["actor"]] if each["turn"] <= entry["turn"]][-1]
        assert [each["action"] for each in thought["actions"] if each["chosen"]] == [entry["goal"]]
        assert entry["turn"] - thought["turn"] <= 30


@pytest.mark.parametrize(
    ("thing", "cells", "words"), [("ogre", 21, "2,100 actors.* 2,000"), ("coin", 101, "10,100 things.* 10,000")]
)
def test_a_level_with_too_much_in_it_is_not_played(thing, cells, words):
    with pytest.raises(ContentError, match=words) as caught:
        played(stacked(thing, cells))
    assert caught.value.code == "too-busy"


@pytest.mark.parametrize(("limit", "words"), [("MAX_WORK", "200 steps of work"), ("MAX_THOUGHTS", "200 thoughts")])
def test_a_play_ends_at_its_limit(monkeypatch, limit, words):
    monkeypatch.setattr(f"undercroft.play.limits.{limit}", 200)
    with pytest.raises(ContentError, match=f"the 21 actors .* {words}"):
        played(crowd(20), "tank", stand_fast(5000))


def test_the_depths_of_a_request_share_one_limit():
    library = arena("@....0", depths=50)
    assert played(library, extent="from-top", depth=50)["depth"] == 50
    with pytest.raises(RequestError, match="more than 100 steps of work"):
        played(library, extent="from-top", depth=50, most_work=100)


def test_a_survey_and_a_search_count_a_level_that_is_too_busy_as_failed():
    library = stacked("ogre", 21)._snapshot
    scope = Scope.of(library, "keep", range(1, 3)).played_by(library, ["diver"])
    assert [each["code"] for each in finish(Survey(library, scope))["failures"]] == ["too-busy"]
    assert finish(Search(library, scope, "play.survived"))["failed"] == 2
