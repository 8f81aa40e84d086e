"""Each of the manual's worked answers does what its heading says, alone and with all the others."""

import json

import pytest

from tests.support.answers import ANSWERS, library_with
from tests.support.branching import broken_run_promises, levels_by_place, places_with, ways_down
from tests.support.compiled_once import starter_compiled_once
from tests.support.libraries import placements_of
from tests.support.rules import broken_rules, cells_where, flood, on_or_beside, reachable
from tests.support.runs import things_of

SEEDS = (1, 2, 3, 4)
DANGERS = ("hostile", "trap")


class Followed:
    """A library in which some answers have been followed, and its runs."""

    def __init__(self, headings, folder):
        self.folder = folder
        with starter_compiled_once():
            self.library = library_with(headings, folder)
        self.runs = [self.library.run("delve", seed, strict=True).to_dict() for seed in SEEDS]

    def at_depth(self, depth):
        return [run["levels"][depth - 1] for run in self.runs]


def places_of(run, ref):
    return [place for place, level in levels_by_place(run).items() for _ in placements_of(level, ref)]


def safe_first_level(followed):
    def dangers(depth):
        return [each for level in followed.at_depth(depth) for each in level["things"] if each["kind"] in DANGERS]

    assert not dangers(1)
    assert dangers(2)


def boss(followed):
    for run in followed.runs:
        last = run["levels"][-1]
        assert (places_with(run, "warden"), ways_down(last)) == ([(None, 8)], set())
        assert max(last["things"], key=lambda thing: thing["props"].get("threat", 0))["id"] == "warden"


def shops(followed):
    for run in followed.runs:
        assert places_of(run, "encounters/shop") == [(None, 3), (None, 7)]
    for level in followed.at_depth(3) + followed.at_depth(7):
        assert [thing["props"].get("price") for thing in level["things"]].count(30) == 3
        assert things_of(level, "trader")


def key_before_door(followed):
    for level in followed.at_depth(4):
        passable, [(x, y)] = cells_where(level, lambda tile: tile["passable"]), level["exits"]
        before = flood(level, passable, level["locks"])
        [lock] = [each for each in level["locks"] if not flood(level, passable, [each])[y, x]]
        assert lock["key"] in [key["at"] for key in things_of(level, "iron-key")]
        assert on_or_beside(level, before, lock["key"])


def one_artefact(followed):
    places = [places_with(run, "sun-disc") for run in followed.runs]
    assert all(branch is None and 3 <= depth <= 7 for [(branch, depth)] in places)
    assert len({place for [place] in places}) > 1


def secret_room(followed):
    for run in followed.runs:
        [place] = places_of(run, "encounters/cache")
        level = levels_by_place(run)[place]
        [cache] = placements_of(level, "encounters/cache")
        [(x, y)] = [thing["at"] for thing in level["things"] if thing["source"]["placement"] == cache["id"]]
        assert reachable(level, cells_where(level, lambda tile: tile["passable"]))[y, x]
        assert not reachable(level, cells_where(level, lambda tile: tile["passable"] and not tile["hidden"]))[y, x]


def branch_that_loops_back(followed):
    for run in followed.runs:
        [depth] = [level["depth"] for level in run["levels"] if ("grottoes", 1) in ways_down(level)]
        [branch] = run["branches"]
        assert depth in (2, 3)
        assert [ways_down(level) for level in branch["levels"]] == [{("grottoes", 2)}, {(None, depth + 1)}]


def harder_with_depth(followed):
    for run in followed.runs:
        threats = [sum(thing["props"].get("threat", 0) for thing in level["things"]) for level in run["levels"]]
        assert 20 <= threats[1] < threats[3] < threats[5] < threats[7] <= 90


def fixed_level(followed):
    def distinct(depth):
        levels = followed.at_depth(depth)
        return len({str([each["rows"], [(thing["id"], thing["at"]) for thing in each["things"]]]) for each in levels})

    assert (distinct(4), distinct(5), distinct(6)) == (len(SEEDS), 1, len(SEEDS))


def patch_that_keeps_saves(followed):
    saved = json.loads((followed.folder / "saved.json").read_text(encoding="utf-8"))
    recipe = (followed.folder / "my-library/recipes/delve.toml").read_text(encoding="utf-8")
    unpatched = followed.library.with_drafts({"recipes/delve": recipe.rpartition("[[changes]]")[0]})
    today = followed.at_depth(2)[0]
    assert saved["fingerprint"] == unpatched.generate("delve", 1, 2).to_dict()["fingerprint"] != today["fingerprint"]


CHECKS = {
    "A safe first level": safe_first_level,
    "A boss on the last depth": boss,
    "A shop on depths 3 and 7": shops,
    "A key before its door": key_before_door,
    "One artefact in a run": one_artefact,
    "A secret room": secret_room,
    "A side branch that loops back": branch_that_loops_back,
    "Harder with depth": harder_with_depth,
    "A fixed level in the middle": fixed_level,
    "A patch that keeps saves": patch_that_keeps_saves,
}


@pytest.fixture(scope="module")
def together(tmp_path_factory):
    return Followed(ANSWERS, tmp_path_factory.mktemp("answers"))


@pytest.mark.slow
@pytest.mark.parametrize("heading", ANSWERS)
def test_an_answer_works_alone(heading, tmp_path):
    CHECKS[heading](Followed([heading], tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("heading", ANSWERS)
def test_an_answer_works_with_all_the_others(heading, together):
    CHECKS[heading](together)


@pytest.mark.slow
def test_together_they_keep_the_rules_and_get_no_warning(together):
    assert together.library.check() == []
    for run in together.runs:
        assert broken_run_promises(run, ["sun-disc"]) == []
        for level in levels_by_place(run).values():
            assert broken_rules(level, exits=len(level["exits"])) == []
