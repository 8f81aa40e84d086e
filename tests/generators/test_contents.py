"""Legends, rolls, `vary` rules and tables, as they turn out in levels."""

from collections import Counter

import pytest

from tests.support.libraries import encounter, hook, levels, make_library, placements_of, recipe, things_of
from tests.support.rules import broken_rules
from undercroft.engine.build import loot


def scenes(document, count=60, files=None, **arguments):
    """The things of each placement of an encounter, as {drawn cell: [ids]}."""
    library = make_library({"encounters/nook": {**document, "max_per_map": 0}, **(files or {})})
    assert not [problem for problem in library.check() if problem.severity == "error"]
    found = []
    for level in levels(library, count, **arguments):
        for placement in placements_of(level, "encounters/nook"):
            scene = {}
            for thing in things_of(level, placement["id"]):
                scene.setdefault(tuple(thing["source"]["cell"]), []).append(thing["id"])
            found.append(scene)
    return found


def tally(found):
    return Counter(thing for scene in found for things in scene.values() for thing in things)


def test_a_prefab_legend_comes_before_the_shared_one_and_the_tiles():
    legend = {"g": {"thing": ["coin", "gem"]}, "+": {"thing": "lever"}}
    assert scenes(encounter("|g+", legend=legend), 1)[0] == {(0, 0): ["coin", "gem"], (1, 0): ["lever"]}


@pytest.mark.parametrize(("roll", "sizes"), [("cell", {0, 1, 2, 3}), ("prefab", {0, 3})])
def test_chance_is_rolled_per_cell_or_per_prefab(roll, sizes):
    found = scenes(encounter("|xxx", legend={"x": {"thing": "guard", "chance": 40, "roll": roll}}), 200)
    assert {len(scene) for scene in found} == sizes
    assert tally(found)["guard"] / len(found) / 3 == pytest.approx(0.4, abs=0.04)


def test_an_ambush_comes_whole_or_not_at_all():
    document = encounter(
        "|xy\n|ab",
        legend={
            "x": {"thing": "guard", "chance": 25, "roll": "ambush"},
            "y": {"thing": "coin", "chance": 25, "roll": "ambush"},
            "z": {"thing": "gem"},
        },
        vary=[
            {"op": "subst", "glyphs": "a", "into": {"g": 1, ".": 3}, "roll": "ambush"},
            {"op": "subst", "glyphs": "b", "into": {"z": 25, ",": 75}, "roll": "ambush"},
        ],
    )
    sizes = Counter(len(scene) for scene in scenes(document, 200))
    assert set(sizes) == {0, 4}
    assert sizes[4] / sizes.total() == pytest.approx(0.25, abs=0.04)


def test_subst_follows_its_weights():
    found = scenes(encounter("|???", vary=[{"op": "subst", "glyphs": "?", "into": {"g": 1, ".": 4}}]), 200)
    assert tally(found)["guard"] / len(found) / 3 == pytest.approx(0.2, abs=0.03)


def test_split_deals_exact_counts_to_any_cell():
    parts = [{"into": {"c": 1}}, {"count": 2, "into": {"g": 1}}, {"count": 1, "into": {".": 1}}]
    rule = {"op": "split", "glyphs": "?!", "parts": parts}
    found = scenes(encounter("|???\n|!!!", vary=[rule], legend={"c": {"thing": "coin"}}))
    assert all(tally([scene]) == {"guard": 2, "coin": 3} for scene in found)
    assert len({cell for scene in found for cell, things in scene.items() if things == ["guard"]}) == 6


def test_shuffle_trades_whole_blocks_and_later_rules_see_it():
    legend = {"a": {"thing": "coin"}, "b": {"thing": "gem"}, "c": {"thing": "lever"}}
    rules = [{"op": "shuffle", "blocks": ["ab", "cd"]}, {"op": "subst", "glyphs": "d", "into": {"g": 1}}]
    found = scenes(encounter("|ab\n|cd", vary=rules, legend=legend))
    assert {(scene[0, 0][0], scene[1, 0][0], scene[0, 1][0]) for scene in found} == {
        ("coin", "gem", "lever"),
        ("lever", "guard", "coin"),
    }


@pytest.mark.parametrize(
    ("depth", "bonus", "expected"),
    [(1, 0, {"coin"}), (1, 2, {"coin", "gem"}), (5, 9, {"coin", "gem"}), (5, -9, {"coin"})],
)
def test_a_bonus_rolls_deeper_but_never_past_the_last_depth(depth, bonus, expected):
    tables = {
        "tables/outer": {"entries": [{"table": "loot"}, {"table": "late", "weight": 1000}]},
        "tables/late": {"entries": [{"thing": "lever", "depth": [6, 99]}]},
    }
    found = scenes(encounter("|x", legend={"x": {"table": "outer", "depth_bonus": bonus}}), 30, tables, depth=depth)
    assert set(tally(found)) == expected
    assert all(found)


def test_weights_slide_with_depth_and_an_empty_entry_is_nothing():
    table = {"tables/loot": {"entries": [{"thing": "coin", "weight": [10, 0]}, {"weight": [0, 10]}]}}
    shares = [
        sum(map(bool, found)) / len(found)
        for depth in (1, 2, 5)
        if (found := scenes(encounter("|*"), 150, table, depth=depth))
    ]
    assert shares == [1, pytest.approx(0.75, abs=0.05), 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "weights"),
    [
        ("uniform", [4, 4, 4, 1, 1, 1]),
        ("king-of-the-hill", [16, 4, 4, 1, 1, 1]),
        ("power-of-two", [16, 8, 4, 1, 1, 1]),
        ("three-tier", [4, 4, 2, 2, 1, 1]),
    ],
)
def test_a_shape_gives_each_level_its_own_character(shape, weights):
    hoard = {"category": "reward", "max_per_map": 0, "grid": "\n".join(["****"] * 4)}
    table = {"shape": shape, "entries": [{"thing": f"t{n}"} for n in range(6)]}
    library = make_library({"encounters/nook": hoard, "tables/loot": table, **recipe(usage=100)})
    by_rank, favourites = Counter(), set()
    for level in levels(library, 40, trace=True):
        (dealt,) = [d for step in level["trace"] for d in step["decisions"] if d["question"] == "shape"]
        ranking = [pair.split()[0] for pair in dealt["detail"].split(": ")[1].split(", ")]
        by_rank.update(ranking.index(thing["id"]) for thing in level["things"])
        favourites.add(dealt["chosen"])
    assert len(favourites) == 6
    shares = [by_rank[rank] / by_rank.total() for rank in range(6)]
    assert shares == pytest.approx([weight / sum(weights) for weight in weights], abs=0.02)


def test_props_are_layered_and_facing_turns_with_the_prefab():
    table = {"entries": [{"thing": "sign", "props": {"a": 1, "b": 1, "facing": "east"}}]}
    document = encounter("|xg\n|..", max_per_map=0, legend={"x": {"table": "loot", "props": {"b": [2]}}})
    steps = {"north": [0, -1], "east": [1, 0], "south": [0, 1], "west": [-1, 0]}
    seen = set()
    for level in levels(make_library({"encounters/nook": document, "tables/loot": table}), 20):
        for placement in placements_of(level, "encounters/nook"):
            things = {thing["id"]: thing for thing in things_of(level, placement["id"])}
            props = things["sign"]["props"]
            assert (props["a"], props["b"]) == (1, [2])
            assert [g - s for g, s in zip(things["guard"]["at"], things["sign"]["at"], strict=True)] == steps[
                props["facing"]
            ]
            seen.add((placement["turns"], placement["mirrored"]))
    assert len(seen) == 8


def test_locks_and_sealed_pockets_reach_the_level():
    legend = {
        "D": {"tile": "door", "lock": "cells"},
        "K": {"tile": "wall", "thing": "lever", "opens": "cells"},
        "S": {"sealed": True, "thing": "gem"},
    }
    prison = encounter("|S.#K\n|###.\n|.D..", legend=legend)
    for level in levels(make_library({"encounters/nook": prison}), 30):
        (placement,) = placements_of(level, "encounters/nook")
        (lock,) = level["locks"]
        assert lock["id"] == f"{placement['id']}/cells"
        assert lock["key"] == next(thing["at"] for thing in level["things"] if thing["id"] == "lever")
        assert len(level["sealed"]) == 2
        assert broken_rules(level) == []


def test_a_pocket_on_a_seam_is_sealed_only_if_no_neighbour_opens_it():
    files = {
        "quadrants/hook": hook({(12, 0): "S"}, legend={"S": {"sealed": True}}),
        "quadrants/spur": hook({(12, 0): ".", (12, 1): "."}),
    }
    made = levels(make_library(files), 40)
    assert not any(broken_rules(level) for level in made)
    assert len({len(level["sealed"]) for level in made}) > 1


@pytest.mark.parametrize("bottom", [{"thing": "rat"}, {"thing": "rat", "weight": 0}])
def test_tables_that_fan_out_are_walked_once_for_each_depth(bottom, monkeypatch):
    fan = {
        f"tables/t{n}": {"entries": [{"table": f"t{n + 1}", "depth_bonus": bonus} for bonus in (-20, -1, 0, 1, 20)]}
        for n in range(20)
    }
    hall = encounter("g", legend={"g": {"table": "t0"}})
    library = make_library(fan | {"tables/t20": {"entries": [bottom]}, "encounters/hall": hall})
    budget, ask = iter(range(5 * 21 * 1000)), loot._can_be_drawn
    monkeypatch.setattr(loot, "_can_be_drawn", lambda *question: next(budget) >= 0 and ask(*question))
    level = library.generate("keep", 1, 500, {"depths": 1000}, force={"prefab": "encounters/hall"}).to_dict()
    halls = {each["id"] for each in level["placements"] if each["prefab"] == "encounters/hall"}
    found = {thing["id"] for thing in level["things"] if thing["source"]["placement"] in halls}
    assert found == (set() if "weight" in bottom else {"rat"})
