"""A recipe's changes and budgets."""

from itertools import combinations
from math import dist

import pytest

import undercroft
from tests.support.rules import broken_rules, cells_where, replay
from tests.support.runs import run_library, runs, things_of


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
