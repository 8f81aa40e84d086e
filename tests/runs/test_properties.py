"""The five rules and the trace, under random stairs, population, budgets and plots."""

import random
from collections import Counter

import pytest

import undercroft
from tests.support.libraries import with_moves
from tests.support.rules import broken_rules, replay

pytestmark = pytest.mark.slow
PLACES = ["room", "corridor", "dead-end", "secret", "out-of-sight"]
DEPTHS = {"garrison": 10, "dungeon": 26, "lair": 10, "dig": 10, "campaign": 12}


def random_change(rng):
    where = {"place": rng.sample(PLACES, rng.randint(0, 2)), "apart": rng.choice([0, 4])}
    what = rng.choice([{"table": "guards"}, {"thing": "colossus"}, {"thing": "patch-kit"}])
    how_many = rng.choice([{"count": [1, 9], "pack": [1, 3]}, {"density": 1}])
    patches = {"count": rng.randint(1, 6), "radius": rng.randint(1, 6), "organic": rng.random() < 0.5}
    return rng.choice([
        {"op": "add", **what, **how_many, **where},
        {"op": "swap", "which": "hostile", **what, "chance": 50},
        {"op": "remove", "which": rng.choice(["item", "switch", "key"])},
        {"op": "retile", "tiles": "floor", "into": rng.choice(["wall", "rubble", "hidden_door"]), **patches},
        {"op": "retile", "tiles": "wall", "into": "floor", **patches},
    ])  # fmt: skip


def random_options(rng, recipe):
    least = rng.choice([0, 10, 80])
    options = {
        "changes": [random_change(rng) for _ in range(rng.randint(1, 4))],
        "budgets": [{"prop": "threat", "least": least, "most": least + rng.choice([2, 30]), "table": "guards"}],
        "stairs.last": rng.random() < 0.5,
        "stairs.down": rng.randint(1, 3),
    }
    return options if recipe == "dig" else options | {"plots": rng.randint(0, 2)}


@pytest.mark.parametrize("recipe", DEPTHS)
def test_any_keys_of_a_run_keep_the_rules(starter, recipe):
    rng, seen = random.Random(recipe), Counter()
    libraries = [starter, with_moves(starter, 8)]
    for seed in range(60):
        library, options, depth = libraries[seed % 2], random_options(rng, recipe), rng.randint(1, DEPTHS[recipe])
        try:
            level = library.generate(recipe, seed, depth, options, trace=True).to_dict()
        except undercroft.ContentError as error:
            pytest.fail(f"{seed} {depth} {options}: {error}")
        assert broken_rules(level, exits=len(level["exits"])) == [], (seed, depth, options)
        assert len(level["exits"]) <= options["stairs.down"]
        assert level["exits"] or depth == DEPTHS[recipe]
        assert replay(level) == (level["rows"], level["things"])
        assert level["fingerprint"] == library.generate(recipe, seed, depth, options).fingerprint
        seen.update({"removed" for step in level["trace"] if step["removed"]})
        seen.update({"big" for thing in level["things"] if "size" in thing})
    assert seen["removed"] >= 5
    assert seen["big"] >= 1
