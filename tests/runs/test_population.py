"""A recipe's changes and budgets."""

from itertools import chain, combinations
from math import dist

import pytest

import undercroft
from tests.support.libraries import encounter, grid
from tests.support.rules import broken_rules, cells_where, replay
from tests.support.runs import THRONE, run_library, runs, things_of
from tests.support.studies import surveyed


def levels_with(change, depth=1, seeds=6):
    library = run_library(changes=[change], usage=0)
    levels = [library.generate("crypt", seed, depth, trace=True).to_dict() for seed in range(seeds)]
    for level in levels:
        assert broken_rules(level) == []
        assert replay(level) == (level["rows"], level["things"])
    return levels


def guards(**keys):
    return {"op": "add", "thing": "guard", **keys}


@pytest.mark.parametrize(("depth", "count"), [(1, 2), (3, 6), (5, 10)])
def test_a_count_slides_with_depth(depth, count):
    levels = levels_with(guards(count={"first": 2, "last": 10}), depth)
    assert {len(things_of(level, "guard")) for level in levels} == {count}


def test_a_density_follows_the_open_area():
    for level in levels_with(guards(density=3)):
        open_cells = cells_where(level, lambda tile: tile["passable"]).sum()
        assert len(things_of(level, "guard")) == pytest.approx(open_cells * 0.03, abs=1.5)


def test_a_pack_stands_together_and_others_stand_apart():
    def gaps(level):
        return [dist(a["at"], b["at"]) for a, b in combinations(things_of(level, "guard"), 2)]

    assert all(len(gaps(level)) == 3 and max(gaps(level)) < 5 for level in levels_with(guards(count=1, pack=3)))
    assert all(len(gaps(level)) == 3 and min(gaps(level)) >= 8 for level in levels_with(guards(count=3, apart=8)))


def test_at_least_adds_only_what_is_lacking():
    recipe = {"generator": "drawn", "floors": ["throne"], "changes": [guards(at_least=3)]}
    assert len(things_of(run_library({"recipes/lair": recipe}).generate("lair", 1).to_dict(), "guard")) == 3


def test_organic_patches_change_only_the_tiles_named():
    patches = {"op": "retile", "tiles": ["floor"], "into": "moss", "count": 3, "radius": 4, "organic": True}
    for seed, level in enumerate(levels_with(patches)):
        plain = run_library(usage=0).generate("crypt", seed).to_dict()
        assert "".join(level["rows"]).count(",") > 10
        assert [row.replace(",", ".") for row in level["rows"]] == plain["rows"]


@pytest.mark.parametrize("count", [1, 30])
def test_a_budget_tops_up_or_thins_into_its_band(count):
    budget = {"prop": "threat", "least": [10, 18], "most": [14, 22], "table": "guards"}
    for levels in runs(run_library(changes=[guards(count=count)], budgets=[budget]), "crypt", 3):
        for level in levels:
            total = sum(thing["props"].get("threat", 0) for thing in level["things"])
            assert 8 + 2 * level["depth"] <= total <= 12 + 2 * level["depth"]
            assert level["budgets"][0]["total"] == total


def test_what_meets_an_at_least_is_not_thinned_and_the_miss_fails_a_strict_level():
    library = run_library(changes=[guards(at_least=5)], budgets=[{"prop": "threat", "most": 4}])
    assert library.generate("crypt", 1).to_dict()["budgets"][0]["total"] == 10
    with pytest.raises(undercroft.UndercroftError, match="threat"):
        library.generate("crypt", 1, strict=True)


ZONES = grid("""
    |@....+....=...
    |.....# . # ...
    |.....  .   ...
    |..0..  .
""")
SUITABLE = {
    ("room",): lambda x, y: x <= 4 or x >= 11,
    ("corridor",): lambda x, y: 6 <= x <= 9,
    ("dead-end",): lambda x, y: x >= 5,
    ("secret",): lambda x, y: x >= 11,
    ("out-of-sight",): lambda x, y: x >= 6,
    ("corridor", "out-of-sight"): lambda x, y: 6 <= x <= 9,
    ("room", "out-of-sight"): lambda x, y: x >= 11,
}


@pytest.mark.parametrize("place", SUITABLE)
def test_a_place_is_exactly_its_cells(place):
    floor = {"grid": ZONES, "mirror": False, "legend": {"@": {"start": True}}}
    recipe = {
        "generator": "drawn",
        "floors": ["zones"],
        "changes": [guards(count=99, place=list(place), min_from_start=0)],
    }
    level = run_library({"recipes/lair": recipe, "floors/zones": floor}).generate("lair", 1).to_dict()
    left, top = level["start"]
    bare = [(x, y) for y, row in enumerate(ZONES.split("\n")) for x, glyph in enumerate(row) if glyph == "."]
    found = {(thing["at"][0] - left, thing["at"][1] - top) for thing in level["things"]}
    assert found == {cell for cell in bare if SUITABLE[place](*cell)}


def test_thinning_takes_a_shared_roll_whole():
    legend = {"@": {"start": True}, "a": {"thing": "guard", "chance": 99, "roll": "ambush"}}
    floor = {"grid": "@..aaa..g.g.g.0", "legend": legend | {"g": {"table": "guards"}}}
    recipe = {"generator": "drawn", "floors": ["hall"], "budgets": [{"prop": "threat", "most": 8}]}
    library = run_library({"recipes/lair": recipe, "floors/hall": floor})
    levels = [library.generate("lair", seed).to_dict() for seed in range(30)]
    assert {sum(3 <= thing["source"]["cell"][0] <= 5 for thing in level["things"]) for level in levels} == {0, 3}


def test_a_survey_counts_the_levels_that_miss_a_budget():
    keep = {"generator": "garrison", "depths": 5, "size": 20, "changes": [guards(at_least=3)]}
    library = run_library({"recipes/keep": keep | {"budgets": [{"prop": "threat", "most": [2, 10]}]}})
    survey = surveyed(library, 4)
    assert survey["missed_budgets"]["threat"]["total"] == 8
    assert survey["budgets"]["threat"]["total"] == 20 * 6


def test_areas_are_open_rooms_that_do_not_overlap_and_have_doors():
    for level in levels_with(guards(count=1)):
        is_open = cells_where(level, lambda tile: tile["passable"])
        cells = [tuple(cell) for area in level["areas"] for cell in area["cells"]]
        assert len(cells) == len(set(cells)) > is_open.sum() / 2
        for area in level["areas"]:
            xs, ys = zip(*area["cells"], strict=True)
            assert area["rect"] == [min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1]
            assert area["doors"]
            assert all(is_open[y, x] for x, y in area["cells"] + area["doors"])


def test_a_new_encounter_or_floor_changes_only_the_levels_that_hold_it():
    shaping = {
        "changes": [guards(count=[2, 9], pack=[1, 2]), {"op": "add", "thing": "gem", "at_least": 2}],
        "budgets": [{"prop": "threat", "least": 8, "most": 12, "table": "guards"}],
        "stairs": {"aligned": True, "down": 2, "last": False},
        "handoff": [{"depth": 5, "recipe": "lair"}],
    }
    lair = {"recipes/lair": {"generator": "drawn", "depths": 5}}
    added = {"encounters/post": encounter("g.g\n...", weight=2), "floors/annex": THRONE}
    before, after = (runs(run_library(files, **shaping), "crypt", 8) for files in (lair, lair | added))
    outcomes = {
        (old["fingerprint"] != new["fingerprint"], any(each["prefab"] in added for each in new["placements"]))
        for old, new in zip(chain(*before), chain(*after), strict=True)
    }
    assert (True, False) not in outcomes
    assert {(True, True), (False, False)} <= outcomes
