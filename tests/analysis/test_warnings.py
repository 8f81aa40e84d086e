"""Poor fits between files: each is reported, and none leaves anything out."""

import pytest

import undercroft
from tests.support.libraries import encounter, hook, levels, link, make_library, placed, recipe, room
from tests.support.rules import broken_rules


def warning(files, code):
    library = make_library(files)
    problems = library.check()
    assert all(problem.severity == "warning" for problem in problems), problems
    (found,) = [problem for problem in problems if problem.code == code]
    return found


def box(width, height, **keys):
    return {"category": "reward", "grid": "\n".join(["." * width] * height), **keys}


def test_a_roll_that_blocks_a_passage_is_shown_and_never_used():
    rule = {"op": "subst", "glyphs": "?", "into": {".": 1, "#": 1}}
    files = {"quadrants/hook": hook({(15, 2): "?"}, vary=[rule])}
    problem = warning(files, "bad-roll")
    assert problem.cells == ((15, 2),)
    assert problem.roll[2][15] == "#"
    made = levels(make_library(files), 40, trace=True)
    assert not any(broken_rules(level) for level in made)
    assert any(d["question"] == "roll" for level in made for s in level["trace"] for d in s["decisions"])


@pytest.mark.parametrize(
    ("drawing", "rule"),
    [
        ("|..\n|??\n|..", {"op": "subst", "glyphs": "?", "into": {".": 100_000, "#": 1}}),
        ("|.\n|?\n|.", {"op": "subst", "glyphs": "?", "into": {".": 100_000, "#": 1}, "roll": "rare"}),
        (
            "|.\n|?\n|" + "." * 200 + "\n|" + "." + "?" * 199 + "\n|" + "." * 200,
            {"op": "split", "glyphs": "?", "parts": [{"count": 1, "into": {"#": 1}}, {"into": {".": 1}}]},
        ),
    ],
    ids=["two-rare-cells", "rare-shared-roll", "one-deal-in-200"],
)
def test_a_rare_bad_roll_is_found(drawing, rule):
    assert "#" in "".join(warning({"encounters/x": encounter(drawing, vary=[rule])}, "bad-roll").roll)


def test_doors_that_take_turns_are_no_bad_roll():
    shuffled = encounter("|...\n|+ &\n|...", vary=[{"op": "shuffle", "blocks": ["+", "&"]}])
    rules = [
        {"op": "subst", "glyphs": "a", "into": {"+": 1, "#": 9}, "roll": "way"},
        {"op": "subst", "glyphs": "b", "into": {"#": 1, "+": 9}, "roll": "way"},
    ]
    shared = encounter("|...\n|a b\n|...", vary=rules)
    assert make_library({"encounters/x": shuffled, "encounters/y": shared}).check() == []


def test_an_encounter_that_fits_no_room():
    problem = warning({"encounters/x": box(12, 12)}, "fits-no-room")
    assert "12×12" in problem.message
    assert "7×7" in problem.message
    assert "a link 3 wide" in warning({"encounters/x": box(3, 3, link_width=3)}, "fits-no-room").message


def test_a_room_that_no_encounter_fits():
    problem = warning({"encounters/nook": box(5, 5)}, "unused-room")
    assert "'small'" in problem.message
    assert len(problem.cells) == 16


def test_small_slips():
    assert (
        "guard" in warning({"encounters/x": encounter("|x.", legend={"x": {"thing": "gard"}})}, "undeclared-thing").fix
    )
    assert (
        "reward"
        in warning({**recipe(mix={"reward": 1}), "encounters/x": box(1, 1, category="rewad")}, "never-drawn").fix
    )
    assert "'risk'" in warning(recipe(mix={"reward": 1, "risk": 1}), "empty-category").message
    assert (
        "depth 1, 2 "
        in warning({"tables/loot": {"entries": [{"thing": "gem", "depth": [3, 5]}]}}, "empty-table").message
    )
    assert warning({"encounters/x": encounter("|S.", legend={"S": {"sealed": True}})}, "open-pocket").cells
    assert warning({"encounters/x": box(1, 1, vary=[{"op": "shuffle", "blocks": ["a", "b"]}])}, "idle-rule")
    assert "depth 4" in warning({"quadrants/hook": hook(depth=[1, 3])}, "no-quadrant").message


def test_an_undeclared_thing_is_still_placed():
    library = make_library({"encounters/nook": encounter("|x.", legend={"x": {"thing": "ghost"}})})
    assert [thing["id"] for thing in library.generate("keep", 1).to_dict()["things"]] == ["ghost"]


def failing_seeds(library, count=120):
    failed = 0
    for seed in range(count):
        try:
            library.generate("keep", seed)
        except undercroft.ContentError:
            failed += 1
    return failed


SMALL_ONLY = hook(rooms=[room("small", (3, 14, 4, 4), link("north", 1))])


@pytest.mark.parametrize(("poor", "warns"), [(2, False), (3, True)])
def test_requirements_that_some_quadrants_cannot_hold_together(poor, warns):
    files = {
        **{f"quadrants/rich{n}": hook() for n in range(2)},
        **{f"quadrants/poor{n}": SMALL_ONLY for n in range(poor)},
        "encounters/a": box(6, 6),
        "encounters/b": box(7, 7),
        **recipe(require=[{"encounter": "a"}, {"encounter": "b"}]),
    }
    library = make_library(files)
    assert bool(failing_seeds(library)) == warns
    assert [p.code for p in library.check()] == ["crowded-requirements"] * warns
    assert all(f"poor{n}" in p.message for p in library.check() for n in range(3))


def test_caps_can_crowd_requirements_by_tag():
    files = {
        "encounters/a": box(2, 2, tags=["t"]),
        "encounters/b": box(6, 6, tags=["t"]),
        **{f"quadrants/poor{n}": SMALL_ONLY for n in range(4)},
        **recipe(require=[{"tag": "t"}, {"tag": "t"}]),
    }
    assert warning(files, "crowded-requirements")
    assert failing_seeds(make_library(files))


@pytest.mark.parametrize(("distance", "warns"), [(20, False), (40, False), (44, True)])
def test_a_requirement_that_must_be_far_from_the_start(distance, warns):
    files = {"encounters/a": box(2, 2, min_from_start=distance), **recipe(require=[{"encounter": "a"}])}
    library = make_library(files)
    assert bool(failing_seeds(library)) == bool(library.check()) == warns


@pytest.mark.parametrize(
    ("keys", "twice", "words"),
    [
        ({"depth": [2, 5]}, False, "depth 2 to 5"),
        ({"unless": ["calm"]}, False, "flags calm"),
        ({"enabled": False}, False, "enabled"),
        ({"max_per_run": 2}, False, "5 times"),
        ({}, True, "caps and groups"),
    ],
)
def test_a_requirement_that_its_encounter_forbids(keys, twice, words):
    files = {"encounters/a": box(2, 2, **keys), **recipe(require=[{"encounter": "a"}] * (1 + twice))}
    assert words in warning(files, "unmet-requirement").message


def test_a_warning_leaves_nothing_out():
    level = make_library({"encounters/nook": box(5, 5)}).generate("keep", 1, strict=True).to_dict()
    assert placed(level)
