"""What holds of plays of the starter's levels."""

import json
import subprocess
import sys
from copy import deepcopy
from statistics import mean

import pytest

from tests.support.libraries import with_moves
from tests.support.plays import entries, played
from tests.support.referee import assert_legal
from undercroft.play.cast import cast_of
from undercroft.play.playing import Play
from undercroft.play.report import meetings, summary

HEROES = ("diver", "explorer", "looter", "brawler")


def play_of(starter, level, persona):
    cast = cast_of(starter._snapshot)
    return Play(level, cast, cast.heroes[persona], is_logged=True)


@pytest.mark.parametrize(
    ("recipe", "depth", "persona"),
    [("garrison", 6, "explorer"), ("dungeon", 9, "looter"), ("lair", 1, "brawler"), ("overworld", 1, "diver")],
)
def test_a_log_is_legal_and_watching_changes_nothing(starter, recipe, depth, persona):
    library = with_moves(starter, 8) if recipe == "dungeon" else starter
    play = played(library, persona, recipe=recipe, depth=depth)
    assert_legal(play["level"], play)
    assert played(library, persona, recipe=recipe, depth=depth, is_watched=False)["log"] == play["log"]


@pytest.mark.parametrize("fault", ["jump", "wall", "far blow"])
def test_the_referee_sees_a_forged_log(starter, fault):
    play = played(starter, "brawler", recipe="lair")
    level, step = play["level"], entries(play, action="move")[5]
    if fault == "jump":
        step["at"][0] += 2
    elif fault == "wall":
        x, y = step["at"]
        level["rows"][y] = level["rows"][y][:x] + "#" + level["rows"][y][x + 1 :]
    else:
        step["action"], step["at"] = "attack", entries(play)[step["turn"] - 2]["at"]
        step["events"] = [{"what": "miss", "target": play["actors"][-1]["uid"]}]
    with pytest.raises(AssertionError):
        assert_legal(level, play)


@pytest.mark.slow
def test_another_process_gives_the_same_log(starter):
    command = [sys.executable, "-m", "undercroft", "play", "dungeon", "--persona", "looter", "--seed", "1"]
    printed = subprocess.run(command, capture_output=True, check=True, timeout=100).stdout
    assert json.loads(printed) == played(starter, "looter", recipe="dungeon", is_watched=False)


def test_a_room_that_is_never_seen_or_heard_from_changes_no_move(starter):
    changed_rooms = 0
    for seed in range(4):
        level = starter.generate("garrison", seed, 5).to_dict()
        play, other = play_of(starter, level, "diver"), deepcopy(level)
        met = {event.get("uid") for entry in play.world.log for event in entry.events}
        met |= {entry.actor for entry in play.world.log if play.world.board.has(play.hero.knows.seen, entry.at)}
        heard = {thing["source"]["placement"] for thing in level["things"] if thing["uid"] in met}
        unseen = {meeting.id for meeting in meetings(play) if not meeting.seen} - heard
        for thing in (thing for thing in other["things"] if thing["source"]["placement"] in unseen):
            was_hostile = thing["kind"] == "hostile"
            thing |= {"kind": "item" if was_hostile else "hostile", "props": {"reward": 9, "persona": "emplacement"}}
        changed_rooms += len(unseen)
        again = play_of(starter, other, "diver")
        assert len(again.agents) != len(play.agents) or not unseen
        logs = [{"log": [entry.to_dict() for entry in each.world.log]} for each in (play, again)]
        assert entries(logs[0]) == entries(logs[1])
    assert changed_rooms >= 10


@pytest.mark.slow
def test_stronger_hostiles_lower_survival(starter):
    survivors = []
    for factor in (0.5, 1.5, 4):
        levels = [starter.generate("dungeon", seed, 4).to_dict() for seed in range(10)]
        for thing in (thing for level in levels for thing in level["things"] if thing["kind"] == "hostile"):
            thing["props"]["threat"] *= factor
        survivors.append(sum(play_of(starter, level, "brawler").outcome == "exit" for level in levels))
    assert survivors[0] > survivors[1] > survivors[2]


@pytest.mark.slow
@pytest.mark.parametrize(
    "recipe",
    [
        "caves",
        "core",
        "dig",
        "dungeon",
        "garrison",
        "lair",
        "overworld",
        "town",
        "priory",
        "mine",
        "vault",
        "waterworks",
    ],
)
def test_no_hero_is_stuck_or_times_out(starter, recipe):
    # The overseer of `core` is the goal.
    endings = ("won", "retreated", "dead") if recipe == "core" else ("exit", "dead")
    for seed in range(2):
        level = starter.generate(recipe, seed).to_dict()
        for persona in HEROES:
            assert play_of(starter, level, persona).outcome in endings, (seed, persona)


@pytest.mark.slow
def test_on_the_campaign_personas_differ_nobody_is_stuck_and_survival_falls(starter):
    def result(level, persona):
        play = play_of(starter, level, persona)
        assert play.outcome in ("exit", "won", "retreated", "dead"), (level["seed"], level["depth"], persona)
        kills = len(play.persona_ids) - len(play.world.inhabitants)
        return summary(play) | {"kills": kills, "loot": len(play.hero.belongings.items)}

    def ranked(figure, levels):
        return sorted(HEROES, key=lambda persona: mean(each[persona][figure] for each in levels))

    made = (each.to_dict() for seed in range(3) for each in starter.run("campaign", seed).levels)
    levels = [{persona: result(level, persona) for persona in HEROES} for level in made]
    # A hero that dies early takes few turns and sees little, whatever it wants, so those two count only full plays.
    survived = [each for each in levels if all(play["outcome"] != "dead" for play in each.values())]
    assert len(survived) >= 8
    assert (ranked("turns", survived)[0], ranked("seen", survived)[-1]) == ("diver", "explorer")
    assert [ranked(figure, levels)[-1] for figure in ("loot", "kills")] == ["looter", "brawler"]
    plays = [play for each in levels for play in each.values()]
    upper, lower = ([each["outcome"] != "dead" for each in plays if (each["depth"] > 6) == deep] for deep in (0, 1))
    assert mean(upper) > mean(lower) + 0.25
