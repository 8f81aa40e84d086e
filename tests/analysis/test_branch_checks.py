import pytest

from tests.support.branching import GATE, SMALL, branch, branching_library
from tests.support.runs import THRONE
from undercroft import ContentError

CELL = {"grid": "@...", "legend": {"@": {"start": True}}}
WILDS = {"generator": "overworld", "span": [1, 1]}


def problems_of(library, *, sample=False):
    return [each for each in library.check(sample=sample) if each.file == "recipes/crypt.toml"]


def nested(count):
    def inner(number):
        return {"branches": [branch(f"b{number + 1}", recipe=f"r{number + 1}")]} if number < count else {}

    return {f"recipes/r{number}": SMALL | {"depths": 1} | inner(number) for number in range(1, count + 1)}


@pytest.mark.parametrize(
    ("branches", "files", "code", "key", "words"),
    [
        ([branch(recipe="sidr")], {}, "unknown-recipe", "recipe", "Did you mean 'side'"),
        ([branch(entrance="gate")], {}, "unknown-encounter", "entrance", "no encounter 'gate'"),
        ([branch(key="bone-kye")], {}, "undealt-key", "key", "Did you mean 'bone-key'"),
        ([branch(start=[6, 8])], {}, "unreachable-branch", "from", "from depth 6 to 8, of 5"),
        ([branch(start=4, rejoins=2)], {}, "no-way-out", "rejoins", "rejoins at depth 6"),
        ([branch(), branch()], {}, "bad-branch", "id", "Two branches of a run have the id 'side'"),
        ([branch(recipe="crypt")], {}, "bad-branch", "recipe", "circle: 'crypt' into 'crypt'"),
        (
            [branch()],
            {"recipes/side": SMALL | {"branches": [branch(recipe="pit")]}},
            "bad-branch",
            "recipe",
            "in 'side'",
        ),
        ([branch(recipe="r1")], nested(5), "bad-branch", "recipe", "nested more than 4 deep"),
        ([branch(name, depths=400) for name in "abc"], {}, "too-many", "recipe", "1,000 levels"),
    ],
)
def test_a_branch_that_can_never_work_is_an_error(branches, files, code, key, words):
    (problem,) = problems_of(branching_library(branches, files))
    assert (problem.severity, problem.code, problem.key) == ("error", code, ("branches", len(branches) - 1, key))
    assert words in f"{problem.message} {problem.fix}"


@pytest.mark.parametrize(
    ("keys", "files", "crypt", "code", "words"),
    [
        ({"rejoins": 1}, {"recipes/side": WILDS | {"depths": 1}}, {}, "no-way-out", "is endless"),
        ({"key": "guard"}, {}, {}, "untakeable-key", "is a hostile"),
        ({"when": "x", "unless": "x"}, {}, {}, "unreachable-branch", "needs the flag x"),
        ({}, {"recipes/side": SMALL | {"width": 1}}, {}, "broken-recipe", "'side' has errors"),
        ({"entrance": "gate"}, {"encounters/gate": GATE | {"use": "dig"}}, {}, "unreachable-branch", "No depth in"),
        (
            {"entrance": "gate"},
            {"encounters/gate": GATE | {"legend": {"S": {"thing": "gem"}}}},
            {},
            "unreachable-branch",
            "no thing with `leads`",
        ),
        (
            {"start": 2},
            {"recipes/wilds": WILDS},
            {"handoff": [{"recipe": "wilds", "depth": 2}], "depths": 2},
            "unreachable-branch",
            "take no stairs",
        ),
        (
            {"rejoins": 1},
            {"floors/cell": CELL, "recipes/side": SMALL | {"depths": 2, "handoff": [{"floor": "cell", "depth": 2}]}},
            {},
            "no-way-out",
            "its depth 2 may be 'cell'",
        ),
        (
            {"depths": 1},
            {"recipes/side": SMALL | {"depths": 3, "branches": [branch("inner", recipe="pit", start=3)]}},
            {},
            "unreachable-branch",
            "'inner' never comes",
        ),
        (
            {"start": 1, "key": "bone-key"},
            {"floors/hub": {"grid": "@s0", "as_drawn": True, "legend": CELL["legend"] | {"s": {"marks": "side"}}}},
            {"handoff": [{"floor": "hub", "depth": 1}]},
            "undealt-key",
            "cannot be dealt",
        ),
        ({"rejoins": 1}, {}, {"stairs": {"locked_by": "guard"}}, "bypassed-lock", "round the locked stairs"),
    ],
)
def test_a_branch_that_cannot_be_reached_or_left_is_told(keys, files, crypt, code, words):
    (problem,) = problems_of(branching_library([branch(**keys)], files, **crypt))
    assert (problem.code, problem.key[:2]) == (code, ("branches", 0))
    assert words in problem.message


def test_sound_branches_four_deep_have_no_problem_and_a_shorter_run_only_loses_them():
    library = branching_library([branch(recipe="r1", start=4)], nested(4))
    assert problems_of(library) == []
    assert [each.levels[0].difficulty for each in library.run("crypt", 1).branches] == [5, 6, 7, 8]
    assert library.run("crypt", 1, {"depths": 2}).branches == ()


def test_a_branch_s_recipe_is_judged_at_the_difficulties_that_it_makes():
    files = {"recipes/side": {"generator": "drawn", "depths": 2}, "recipes/lair": None, "recipes/pit": None}

    def problems(depth):
        library = branching_library([branch(start=5)], files | {"floors/throne": THRONE | {"depth": depth}})
        return [(each.file, each.code) for each in library.check() if "side" in each.file or "throne" in each.file]

    assert problems([6, 7]) == []
    assert ("recipes/side.toml", "no-floor") in problems([1, 6])


def test_the_sample_makes_levels_of_branches_and_blames_the_right_recipe():
    side = SMALL | {"depths": 2, "stairs": {"locked_by": "lich"}}
    library = branching_library([branch(chance=30)], {"recipes/side": side})
    (problem,) = (each for each in library.check() if each.code == "seeds-fail")
    assert problem.file == "recipes/side.toml"
    assert "depth 1 of the branch 'side'" in problem.message


@pytest.mark.parametrize(
    ("handoff", "words"),
    [
        ([{"depth": 2}], "either `recipe` or `floor`"),
        ([{"depth": 2, "floor": "thron"}], "Did you mean 'throne'"),
        ([{"depth": 2, "floor": "throne", "weight": 1}, {"depth": [1, 2], "recipe": "lair"}], "give both a `weight`"),
        ([{"depth": 2, "floor": "throne", "weight": 1}] * 2, "the same depth to 'throne'"),
        ([{"depth": 2, "floor": "cell"}], "'cell' has no exit"),
    ],
)
def test_a_wrong_handoff_is_told(handoff, words):
    (problem,) = problems_of(branching_library([], {"floors/cell": CELL}, handoff=handoff))
    assert words in f"{problem.message} {problem.fix}"


@pytest.mark.parametrize(
    ("handoff", "files", "code", "words"),
    [
        ({"recipe": "wilds"}, {"recipes/wilds": WILDS}, "no-way-down", "Depth 1 is handed to 'wilds'"),
        ({"floor": "throne"}, {"floors/throne": THRONE | {"unless": "won"}}, "no-floor", "with the flag won"),
        ({"floor": "throne"}, {"floors/throne": THRONE | {"when": "won"}}, "no-floor", "without the flag won"),
    ],
)
def test_a_handed_depth_that_would_end_the_run_is_told(handoff, files, code, words):
    (problem,) = problems_of(branching_library([], files, handoff=[handoff | {"depth": 1}]))
    assert problem.code == code and words in problem.message


def test_a_once_machine_that_no_depth_of_the_seed_builds_says_what_would():
    files = {"machines/pit": {"site": "area", "features": [{"thing": "coin"}]}}
    handoff = [{"depth": [1, 5], "recipe": name, "weight": weight} for name, weight in (("keep", 1000), ("crypt", 1))]
    library = branching_library([], files, handoff=handoff, require=[{"machine": "pit", "once": True}])
    with pytest.raises(ContentError, match="a recipe that places machines"):
        library.run("crypt", 1)
