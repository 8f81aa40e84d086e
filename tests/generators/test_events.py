from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import undercroft
from tests.support.libraries import encounter, hook, levels, make_library, placed, recipe, rejections
from tests.support.random_libraries import random_files, randoms
from tests.support.rules import broken_rules, replay

FORCE = {"prefab": "events/x"}


def with_event(*changes, files=None, **keys):
    """Pairs of a level without the event and with it."""
    library = make_library({"events/x": {"changes": list(changes), **keys}, **(files or {})})
    pairs = list(zip(levels(library, 25), levels(library, 25, force=FORCE, trace=True), strict=True))
    for _, after in pairs:
        assert (after["events"], broken_rules(after)) == ([{"id": "x"}], [])
        assert replay(after) == (after["rows"], after["things"])
    return pairs


def count(level, thing_id):
    return sum(thing["id"] == thing_id for thing in level["things"])


@pytest.mark.slow
def test_runs_have_events_as_often_as_the_recipe_says():
    files = {
        "events/a": {"weight": 30},
        "events/b": {"depth": [4, 5]},
        "events/off": {"enabled": False},
        **recipe(events_per_run=[30, 60, 10], usage=0),
    }
    library = make_library(files)
    runs = [
        [
            (event["id"], level["depth"])
            for level in library.run("keep", seed).to_dict()["levels"]
            for event in level["events"]
        ]
        for seed in range(1000)
    ]
    sizes = Counter(map(len, runs))
    assert [sizes[size] / 1000 for size in range(3)] == pytest.approx([0.3, 0.6, 0.1], abs=0.04)
    assert sum(run[0][0] == "a" for run in runs if len(run) == 1) / sizes[1] == pytest.approx(0.75, abs=0.05)
    assert {each for run in runs for each in run} == {("a", depth) for depth in range(1, 6)} | {("b", 4), ("b", 5)}
    assert all(run[0][0] != run[1][0] and run[0][1] != run[1][1] for run in runs if len(run) == 2)


def test_flags_and_later_visits_call_an_event_off():
    library = make_library({"events/x": {"unless": "calm", "depth": 1}, **recipe(events_per_run=[0, 100])})
    found = [
        library.generate("keep", 1, 1, each).to_dict()["events"] for each in ({}, {"flags": ["calm"]}, {"visit": 1})
    ]
    assert found == [[{"id": "x"}], [], []]


def test_an_event_shifts_the_mix():
    files = {"encounters/trap": encounter("|.", category="risk", max_per_map=0), **recipe(mix={"reward": 1, "risk": 1})}
    pairs = with_event(files=files, mix={"risk": 9})
    before, after = (Counter(each["category"] for pair in pairs for each in placed(pair[n])) for n in (0, 1))
    assert (before["risk"] / 150, after["risk"] / 150) == pytest.approx((0.5, 0.9), abs=0.09)


def test_things_are_added_where_the_change_says():
    change = {"op": "add", "thing": "guard", "count": [2, 4], "near": "item", "within": 2, "min_from_start": 15}
    counts = set()
    for before, after in with_event(change):
        added = after["things"][len(before["things"]) :]
        counts.add(len(added))
        assert after["rows"] == before["rows"]
        for x, y in (thing["at"] for thing in added):
            assert after["rows"][y][x] == "."
            assert 0 < min((x - a) ** 2 + (y - b) ** 2 for a, b in (thing["at"] for thing in before["things"])) <= 4
            assert (x - after["start"][0]) ** 2 + (y - after["start"][1]) ** 2 >= 15**2
    assert counts == {2, 3, 4}


def test_things_are_removed_and_swapped_but_not_what_is_required_or_a_key():
    legend = {"D": {"tile": "door", "lock": "a"}, "K": {"thing": "lever", "opens": "a"}}
    files = {
        "encounters/shrine": encounter("|g", weight=0),
        "encounters/nook": encounter("|gD*\n|K##\n|.##", legend=legend, max_per_map=0),
        **recipe(require=[{"encounter": "shrine"}], fixtures=[{"thing": "sign"}]),
    }
    changes = [
        {"op": "remove", "which": ["hostile", "lever", "sign"]},
        {"op": "swap", "which": "coin", "thing": "gem", "chance": 50},
    ]
    pairs = with_event(*changes, files=files)
    for before, after in pairs:
        assert [count(after, each) for each in ("guard", "sign", "lever")] == [1, 1, 5]
        assert count(after, "coin") + count(after, "gem") == count(before, "coin") == 5
        assert sum(rejected["reason"] == "protected" for _, rejected in rejections(after)) == 7
    assert sum(count(after, "gem") for _, after in pairs) / 125 == pytest.approx(0.5, abs=0.12)


def test_tiles_change_and_what_is_opened_gets_walls():
    files = {"encounters/nook": encounter("|...", entrance={"secret": 1}, max_per_map=0)}
    changes = [
        {"op": "retile", "tiles": "secret", "into": "moss"},
        {"op": "retile", "tiles": "wall", "into": "door", "count": 5},
    ]
    for before, after in with_event(*changes, files=files):
        old, new = "".join(before["rows"]), "".join(after["rows"])
        assert (new.count("="), new.count(","), new.count("+")) == (0, old.count("="), 5)


@pytest.mark.parametrize("into", ["wall", "secret"])
def test_a_change_that_would_break_a_rule_is_left_out_and_traced(into):
    for before, after in with_event({"op": "retile", "tiles": "floor", "into": into}):
        assert after["digest"] == before["digest"]
        assert rejections(after)[-1][1]["reason"] == "exit-cut-off"


def test_a_pocket_that_an_event_opens_is_no_longer_sealed():
    files = {"quadrants/hook": hook({(9, 12): "&", (9, 13): "S"}, legend={"S": {"sealed": True}})}
    for before, after in with_event({"op": "retile", "tiles": "engine", "into": "floor"}, files=files):
        assert (len(before["sealed"]), after["sealed"]) == (4, [])


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"op": "retile", "tiles": "flor", "into": "wall"}, "unknown-tile"),
        ({"op": "retile", "tiles": "floor", "into": "exit"}, "bad-value"),
        ({"op": "add", "count": 1}, "missing-key"),
        ({"op": "add", "count": 1, "table": "lot"}, "unknown-table"),
        ({"op": "add", "count": 9999, "thing": "gem"}, "bad-value"),
        ({"op": "remove", "which": "hostil"}, "undeclared-thing"),
        ({"op": "remove", "which": "gem", "chanse": 1}, "unknown-key"),
        ({"op": "flood"}, "bad-value"),
    ],
)
def test_check_finds_slips_in_events(change, code):
    problems = make_library({"events/x": {"changes": [change]}, **recipe(events_per_run=[50, 50])}).check()
    assert [problem.code for problem in problems if problem.file == "events/x.toml"] == [code]


TILES = st.sampled_from(["floor", "wall", "door", "secret", "engine", "moss"])
SOME_TILES = st.lists(TILES | st.sampled_from(["earth", "exit"]), min_size=1, max_size=3)
CHANGES = st.one_of(
    st.fixed_dictionaries(
        {"op": st.just("retile"), "tiles": SOME_TILES, "into": TILES},
        optional={"count": st.integers(1, 6), "radius": st.integers(0, 3)},
    ),
    st.fixed_dictionaries(
        {"op": st.just("add"), "table": st.just("loot"), "count": st.integers(1, 30), "on": SOME_TILES}
    ),
    st.just({"op": "swap", "which": ["item", "switch", "terminal"], "thing": ["guard", "gem"]}),
    st.just({"op": "remove", "which": ["hostile", "switch"], "chance": 50}),
)


@settings(max_examples=60)
@given(randoms, st.lists(CHANGES, min_size=1, max_size=5))
def test_no_event_breaks_a_rule(rng, changes):
    library = make_library({**random_files(rng), "events/x": {"changes": changes}})
    for seed in range(10):
        try:
            library.generate("keep", seed, 3)
        except undercroft.ContentError:
            continue
        level = library.generate("keep", seed, 3, force=FORCE, trace=True).to_dict()
        assert broken_rules(level) == []
        assert replay(level) == (level["rows"], level["things"])
        assert level["digest"] == library.generate("keep", seed, 3, force=FORCE).digest
