"""Rules that keep to the main line or to a branch, and what `check` says where rules and branches meet."""

import pytest

from tests.support.branching import KEYS, SMALL, branch, branching_library, places_with
from tests.support.flows import flow_of
from tests.support.libraries import codes
from tests.support.mixed_libraries import MIXED_MANIFEST
from tests.support.plots import COUP
from tests.support.runs import THRONE
from undercroft.analysis.editing.breakage import breakage
from undercroft.core.problems import ContentError, RequestError, UndercroftError
from undercroft.store.editing import as_if_made, planned_entry_rename

CROWN = {"crown": {"kind": "item", "glyph": "c", "max_per_run": 1}}
FILES = {
    "library": MIXED_MANIFEST | {"things": MIXED_MANIFEST["things"] | KEYS | CROWN},
    "encounters/shrine": {"category": "reward", "weight": 0, "grid": "L.", "legend": {"L": {"thing": "sign"}}},
}


def add(thing, **keys):
    return {"op": "add", "thing": thing, "count": 1, **keys}


def game(files=None, side=None, **keys):
    return branching_library([branch(start=1, **side or {})], FILES | (files or {}), **{"depths": 2} | keys)


def lines_with(library, thing, seeds=6, **options):
    """For each run, the branch of each copy."""
    runs = (library.run("crypt", seed, options).to_dict() for seed in range(seeds))
    return [[line for line, _ in places_with(run, thing)] for run in runs]


def problem(library, code):
    return next(each for each in library.check(sample=False) if each.code == code)


@pytest.mark.parametrize(("name", "line"), [("main", None), ("side", "side")])
def test_what_comes_once_keeps_to_its_line(name, line):
    require = [{"encounter": "shrine", "once": True, "branch": name}]
    library = game(require=require, changes=[add("potion", once=True, branch=name), add("crown", branch=name)])
    for seed in range(5):
        run = library.run("crypt", seed).to_dict()
        assert [each for thing in ("sign", "potion", "crown") for each, _ in places_with(run, thing)] == [line] * 3


def test_each_line_has_its_own_changes_and_budgets():
    budgets = [{"prop": "threat", "least": least, "table": "guards", "branch": name} for name, least in
               (("main", 2), ("side", 8))]  # fmt: skip
    library = game(changes=[add("potion", branch="side")], budgets=budgets)
    run = library.run("crypt", 1).to_dict()
    assert places_with(run, "potion") == [("side", 1), ("side", 2)]
    assert [[each["least"] for each in line["levels"][0]["budgets"]] for line in (run, *run["branches"])] == [[2], [8]]
    trace = str(library.generate("crypt", 1, trace=True).to_dict()["trace"])
    assert "it is for the branch 'side', and this is the main line" in trace
    assert codes(game(budgets=[budgets[0], budgets[1] | {"branch": ["side", "main"]}])) == ["duplicate-id"]


def test_a_requirement_lapses_with_its_branch():
    library = game(side={"chance": 50}, require=[{"encounter": "shrine", "once": True, "branch": "side"}])
    assert {tuple(each) for each in lines_with(library, "sign")} == {(), ("side",)}


def test_a_branch_that_needs_a_flag_gets_only_what_has_no_other_place():
    library = game(side={"when": "deep", "depths": 4}, changes=[add("crown"), add("potion", once=True, branch="side")])
    assert lines_with(library, "crown") == [[None]] * 6
    assert lines_with(library, "potion", 1, flags=["deep"]) == [["side"]]


def test_a_once_change_goes_where_its_count_is_not_nothing():
    library = game(changes=[add("potion", once=True, count={"by_depth": [0, 0, 1]})])
    assert lines_with(library, "potion", 4) == [["side"]] * 4


def test_check_tells_of_a_wrong_branch():
    assert "side" in problem(game(changes=[add("potion", branch="Side")]), "unknown-branch").fix
    assert problem(game(require=[{"encounter": "shrine", "once": True, "branch": "sid"}]), "unknown-branch")
    assert problem(game({"events/e": {"changes": [add("potion", branch="sid")]}}), "unknown-branch")
    assert problem(game(changes=[add("potion", branch="main", depth=3)]), "idle-rule")
    assert codes(game(require=[{"encounter": "shrine", "branch": "side"}])) == ["bad-value"]
    assert codes(branching_library([branch("main")])) == ["bad-value"]


IN_SIDE = [add("potion", branch="side")]
NAMING_SIDE = {
    "events/e": {"changes": IN_SIDE},
    "plots/coup": COUP | {"schemes": [each | {"changes": IN_SIDE} for each in COUP["schemes"]]},
    "flows/plan": flow_of("a-b", {"a": {"zone": "wing"}}, zones=[{"id": "wing", "changes": IN_SIDE}]),
    "floors/throne": THRONE | {"legend": THRONE["legend"] | {"g": {"marks": "side"}}},
}


def test_a_branch_s_new_id_follows_into_all_that_names_it_and_not_into_the_recipe_of_that_id():
    budgets = [{"prop": "threat", "most": 9, "branch": ["main", "side"]}]
    require = [{"encounter": "shrine", "once": True, "branch": "side"}]
    before = game(NAMING_SIDE, changes=IN_SIDE, budgets=budgets, require=require)._snapshot
    changes = planned_entry_rename(before, "branches", "side", "crawlway").changes
    assert {each.ref for each in changes} == {*NAMING_SIDE, "recipes/crypt"}
    after = as_if_made(before, changes)
    assert breakage(before, after) == []
    assert after.sources["recipes/crypt"].parsed.data["branches"] == [{"id": "crawlway", "recipe": "side", "from": 1}]
    for refused in ("side", "main", "no/slash"):
        with pytest.raises(UndercroftError):
            planned_entry_rename(before, "branches", "side", refused)


def test_check_names_all_that_another_id_for_a_branch_leaves_behind():
    def naming(**side):
        found = game(NAMING_SIDE, side, changes=IN_SIDE).check(sample=False)
        return {each.file.removesuffix(".toml") for each in found if each.code == "unknown-branch"}

    assert naming() == naming(recipe="missing") == set()
    assert naming(id="crawlway") == {*NAMING_SIDE, "recipes/crypt"}


def test_check_tells_where_a_depth_was_counted_within_the_branch():
    side = SMALL | {"depths": 2, "changes": [add("potion", depth=1)], "handoff": [{"depth": 2, "floor": "throne"}]}
    library = game({"recipes/side": side, "floors/throne": THRONE | {"depth": 2}, "recipes/lair": None})
    assert "difficulty, which is 2 to 3" in problem(library, "idle-rule").fix
    assert "at difficulty 3" in problem(library, "no-floor").message


def test_a_once_requirement_may_ask_for_a_difficulty_that_only_a_branch_has():
    require = [{"encounter": "shrine", "once": True, "depth": 3}]
    for library in (game(require=require), game({"recipes/side": SMALL | {"depths": 2, "require": require}})):
        assert not {"bad-order", "idle-requirement"} & {each.code for each in library.check(sample=False)}
        assert places_with(library.run("crypt", 1).to_dict(), "sign") == [("side", 2)]


@pytest.mark.parametrize("once", [True, False])
def test_check_tells_of_a_requirement_that_counts_depths_within_the_branch(once):
    side = SMALL | {"depths": 2, "require": [{"encounter": "shrine", "once": once, "depth": 1}]}
    assert "difficulty, which is 2 to 3" in problem(game({"recipes/side": side}), "idle-requirement").fix


def test_a_band_is_checked_at_the_difficulties_of_branches_too():
    budget = {"prop": "threat", "least": {"by_depth": [0, 0, 50]}, "most": 10, "table": "guards"}
    assert codes(game(budgets=[budget])) == ["bad-value"]


def test_check_tells_of_odd_keys():
    assert "way down" in problem(game(side={"key": "hatch"}), "untakeable-key").message
    shared = branching_library([branch(key="crown"), branch("other", key="crown")], FILES)
    assert "Each branch gets its key" in problem(shared, "unique-twice").message


def test_stairs_that_lack_their_unique_keyholder_say_so():
    library = game(stairs={"locked_by": "crown"}, changes=[{"op": "add", "thing": "crown", "at_least": 1}])
    with pytest.raises(ContentError, match="no copy is left"):
        library.run("crypt", 1)


def test_a_force_that_is_no_table_is_refused():
    with pytest.raises(RequestError, match="must be a table"):
        game().generate("crypt", 1, branch="side", force="encounters/shrine")
