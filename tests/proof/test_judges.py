"""Each judge of the proof passes what is sound, and fails once that is broken."""

from copy import deepcopy

import pytest

from tests.support.branching import branch, branching_files, levels_by_place, places_with
from tests.support.flows import THINGS, TILES, flow_of, rectangles
from tests.support.libraries import MANIFEST, documents, encounter, make_library
from tests.support.plots import COUP
from tests.support.proof.judging.edits import UNEXPLAINED, changed_levels
from tests.support.proof.judging.levels import broken_level
from tests.support.proof.judging.runs import broken_run
from tests.support.runs import things_of

PLAN = flow_of(
    ["a-b", ("a-c", {"lock": {"key": "iron-key", "at": "b"}}), ("c-d", {"lock": {"key": "iron-key", "at": "c"}})],
    {"b": {"count": 2}, "d": {"exit": True}},
)
GUARDS = {"op": "add", "thing": "guard", "count": 1}
FLOW_FILES = documents({
    "library": MANIFEST | {"tiles": TILES, "things": THINGS},
    "flows/plan": PLAN,
    "recipes/maze": {"generator": "flow", "require": [{"encounter": "nook"}], "changes": [GUARDS], "usage": 100},
    **rectangles(),
})  # fmt: skip


def paint(level, cell, glyph):
    x, y = cell
    level["rows"][y] = level["rows"][y][:x] + glyph + level["rows"][y][x + 1 :]


def move_key(level, _):
    lock, cell = level["locks"][0], level["areas"][0]["cells"][0]
    next(each for each in level["things"] if each["uid"] == lock["uid"])["at"] = lock["key"] = cell


def give_a_third_lock_a_like_key(level, _):
    """Its key lies by the way down, so a player who opens it first has too few."""
    door, key = level["areas"][0]["cells"][0], level["exits"][0]
    level["things"].append(things_of(level, "iron-key")[0] | {"uid": "spare", "at": key})
    level["locks"].append({"id": "closet", "cells": [door], "key": key, "uid": "spare"})


BROKEN_LEVELS = {
    "1: passable cells are reached": lambda level, _: paint(level, level["passages"][0]["cells"][0], "#"),
    "two things have one uid": lambda level, _: level["things"].append(level["things"][0]),
    "is not where the lock says": lambda level, _: level["things"].remove(things_of(level, "iron-key")[0]),
    "the required encounters/nook is missing": lambda level, _: level["placements"].clear(),
    "over its cap": lambda _, files: files["encounters/nook"].update(max_per_map=1),
    "outside its depths": lambda _, files: files["encounters/nook"].update(depth=2),
    "is beside the start": lambda level, _: things_of(level, "guard")[0].update(at=level["start"]),
    "are joined, but by no passage": lambda level, _: level["passages"].pop(),
    "the node e is missing": lambda _, files: files["flows/plan"].update(
        flow_of("a-b a-c c-d d-e", {"b": {"count": 2}})
    ),
    "the chain b has the wrong length": lambda _, files: files["flows/plan"]["nodes"][1].update(count=3),
    "no passage joins [['a', 'd']]": lambda _, files: files["flows/plan"]["edges"].append({"from": "a", "to": "d"}),
    "no edge joins ['c', 'd']": lambda _, files: files["flows/plan"]["edges"].pop(),
    "no node is d": lambda _, files: files["flows/plan"]["nodes"].pop(),
    "has no lock with its key in b": move_key,
    "does not close its passage": lambda level, _: level["locks"][0].update(cells=[level["areas"][0]["cells"][0]]),
    "can be stranded before the way down": give_a_third_lock_a_like_key,
}


@pytest.fixture(scope="module")
def sound_level():
    level = make_library(FLOW_FILES).generate("maze", 1, strict=True).to_dict()
    assert broken_level(level, FLOW_FILES) == []
    return level


@pytest.mark.parametrize("words", BROKEN_LEVELS)
def test_a_broken_level_is_seen(sound_level, words):
    level, files = deepcopy((sound_level, FLOW_FILES))
    BROKEN_LEVELS[words](level, files)
    assert words in str(broken_level(level, files))


def run_files():
    story = {f"encounters/{name}": encounter("..", weight=0) for name in ("meeting", "betrayal")}
    require = [{"encounter": "meeting", "once": True}, {"encounter": "betrayal", "once": True, "after": "meeting"}]
    changes = [{"op": "add", "thing": "potion", "count": 1, "once": True, "branch": "main"}]
    branches = [branch(key="bone-key", start=3, depths=1), branch("other", depths=1, start=1)]
    files = story | {"plots/coup": COUP}
    return documents(branching_files(branches, files, require=require, changes=changes, plots=1, usage=100))


RUN_FILES = run_files()


def take(run, name):
    for level in levels_by_place(run).values():
        level["things"] = [each for each in level["things"] if name not in (each["id"], each["uid"])]


def hide_key(run, _):
    (place,) = places_with(run, "bone-key")
    level = levels_by_place(run)[place]
    x, y = things_of(level, "bone-key")[0]["at"]
    for cell in ((x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
        paint(level, cell, "%")


def crypt(files):
    return files["recipes/crypt"]


def turn_the_story_round(_, files):
    meeting, betrayal = crypt(files)["require"]
    meeting["after"] = "betrayal"
    del betrayal["after"]


BROKEN_RUNS = {
    "cannot be reached": lambda run, _: run["levels"][0]["stairs"].pop(),
    "leads to (None, 9)": lambda run, _: run["levels"][1]["stairs"][1].update(to=9),
    "the branch lost is missing": lambda _, files: crypt(files)["branches"].append(branch("lost")),
    "no recipe asks for the branch other": lambda _, files: crypt(files)["branches"].pop(),
    "has the wrong place": lambda _, files: crypt(files)["branches"][0].update({"from": 2}),
    "has the wrong length": lambda _, files: crypt(files)["branches"][0].update(depths=2),
    "has the wrong way out": lambda _, files: crypt(files)["branches"][0].update(rejoins=1),
    "has the wrong lock": lambda _, files: crypt(files)["branches"][1].update(key="bone-key"),
    "has the wrong flags": lambda _, files: crypt(files)["branches"][1].update(when="war"),
    "2 branches are of the group": lambda _, files: [each.update(group="g") for each in crypt(files)["branches"]],
    "goes round its key": lambda run, _: run["branches"][0]["key"].update(branch="other", depth=1),
    "lacks a bone-key that needs no secret": hide_key,
    "the unique coin comes on": lambda _, files: files["library"]["things"]["coin"].update(max_per_run=1),
    "encounters/nook comes": lambda _, files: files["encounters/nook"].update(max_per_run=1),
    "encounters/nook should come once": lambda _, files: crypt(files)["require"][0].update(encounter="nook"),
    "encounters/meeting may not come": lambda _, files: crypt(files)["require"][0].update(depth=9),
    "is not after betrayal": turn_the_story_round,
    "adds potion once is dealt to": lambda _, files: crypt(files)["changes"][0].update(branch="side"),
    "lacks its potion": lambda run, _: take(run, "potion"),
    "coup-duke of a plot cannot be reached": lambda run, _: take(run, "plot/coup-duke"),
}


@pytest.fixture(scope="module")
def sound_run():
    run = make_library(RUN_FILES).run("crypt", 1).to_dict()
    assert broken_run(run, RUN_FILES) == []
    return run


@pytest.mark.parametrize("words", BROKEN_RUNS)
def test_a_broken_run_is_seen(sound_run, words):
    run, files = deepcopy((sound_run, RUN_FILES))
    BROKEN_RUNS[words](run, files)
    assert words in str(broken_run(run, files))


def test_a_changed_level_is_excused_only_by_the_file_that_was_edited(sound_run):
    edited = RUN_FILES | {"encounters/meeting": RUN_FILES["encounters/meeting"] | {"grid": "g."}}
    run = make_library(edited).run("crypt", 1).to_dict()
    assert [*changed_levels(sound_run, run, "encounters/meeting", RUN_FILES, edited).values()] == ["it has the file"]
    for other in ("encounters/absent", "floors/throne", "quadrants/hook"):
        assert [*changed_levels(sound_run, run, other, RUN_FILES, edited).values()] == [UNEXPLAINED]
