"""The five rules and the promise about edits, on generated libraries."""

import itertools
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import undercroft
from tests.support.libraries import make_library
from tests.support.random_libraries import random_encounter, random_files, random_quadrant, randoms
from tests.support.rules import broken_rules, replay
from undercroft.engine.recipe.matching import match
from undercroft.library.palette import Roles

pytestmark = pytest.mark.slow

CASES = [(seed, seed % 5 + 1, {"flags": ["calm"] * (seed % 2)}) for seed in range(25)]
FORETOLD = {"no-quadrant", "no-fixture-wall", "unmet-requirement", "crowded-requirements", "bad-roll"}


def attempt(library, case, **arguments):
    try:
        return library.generate("keep", *case, **arguments).to_dict()
    except undercroft.ContentError:
        return None


@settings(max_examples=80)
@given(randoms)
def test_every_level_of_a_library_that_passes_check_keeps_the_rules(rng):
    files = random_files(rng)
    library = make_library(files)
    problems = library.check()
    assert all(problem.severity == "warning" for problem in problems)
    required = ["needed"] if files["recipes/keep"]["require"] else []
    for case in CASES:
        level = attempt(library, case, trace=True)
        if level is None:
            assert FORETOLD & {problem.code for problem in problems}, "a seed failed, and check did not warn"
            continue
        assert broken_rules(level, required) == []
        assert replay(level) == (level["rows"], level["things"])
        del level["trace"]
        assert level == attempt(library, case)


@settings(max_examples=80)
@given(randoms, st.sampled_from(["quadrants", "encounters"]), st.sampled_from(["add", "edit", "remove"]))
def test_an_edit_changes_only_the_levels_it_appears_in(rng, folder, action):
    files = random_files(rng)
    existing = [ref for ref, data in files.items() if data and ref.startswith(folder) and "needed" not in ref]
    ref = f"{folder}/{rng.choice(['a', 'z'])}" if action == "add" else rng.choice(existing)
    draw = random_quadrant if folder == "quadrants" else random_encounter
    old, new = make_library(files), make_library({**files, ref: None if action == "remove" else draw(rng)})
    for case in CASES:
        before, after = attempt(old, case), attempt(new, case)
        if before and after and all(each["prefab"] != ref for each in before["placements"] + after["placements"]):
            assert {**before, "library": ""} == {**after, "library": ""}


def test_the_generated_libraries_reach_the_hard_cases():
    """Without this, the two properties above could pass on trivial levels."""
    seen = Counter()
    for seed in range(20):
        library = make_library(random_files(random.Random(seed)))
        for level in filter(None, (attempt(library, case, trace=True) for case in CASES)):
            seen.update(key for key in ("locks", "sealed") if level[key])
            seen["levels"] += 1
            seen["encounters"] += len(level["placements"]) - 4
            decisions = [decision for step in level["trace"] for decision in step["decisions"]]
            seen.update({decision["question"] for decision in decisions})
            seen.update({r["reason"] for decision in decisions for r in decision["rejected"]})
    assert seen["levels"] > 250
    assert seen["encounters"] > 2 * seen["levels"]
    wanted = ("locks", "sealed", "roll", "group", "max-per-run", "near-start", "no-way-in", "too-small")
    assert all(seen[key] >= 5 for key in wanted), seen


@pytest.fixture(scope="module")
def cast():
    keys = [{}, {"max_per_map": 2}, {"group": "g"}, {"group": "g"}]
    snapshot = make_library(
        {f"encounters/e{n}": {"category": "c", "grid": ".", **each} for n, each in enumerate(keys)}
    )._snapshot
    return [snapshot.prefab(snapshot.sources[f"encounters/e{n}"], snapshot.palette(Roles())) for n in range(4)]


@settings(max_examples=400)
@given(st.lists(st.dictionaries(st.integers(0, 3), st.lists(st.integers(0, 3), unique=True)), max_size=4))
def test_the_matcher_finds_the_first_matching_that_brute_force_does(cast, wishes):
    needs = [{cast[number]: rooms for number, rooms in wish.items()} for wish in wishes]

    def within_caps(encounters):
        used = Counter(encounter.spec.group or encounter for encounter in encounters)
        return all(count <= (1 if key == "g" else key.spec.max_per_map) for key, count in used.items())

    every = (
        list(zip(encounters, rooms, strict=True))
        for encounters in itertools.product(*needs)
        if within_caps(encounters)
        for rooms in itertools.product(*(need[e] for need, e in zip(needs, encounters, strict=True)))
        if len(set(rooms)) == len(rooms)
    )
    assert match(needs, lambda encounter: encounter.spec.max_per_map) == next(every, None)
