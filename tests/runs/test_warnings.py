"""What `check` says of a run that cannot work as it is written."""

import pytest

from tests.support.runs import RUN_MANIFEST, THRONE, run_library

GUARDS = {"op": "add", "thing": "guard", "at_least": 5}
CASES = {
    "no-floor": {"floors/throne": THRONE | {"depth": [1, 3]}},
    "no-way-down": {"floors/throne": THRONE | {"grid": THRONE["grid"].replace("0", ".")}},
    "idle-stairs": {"recipes/lair": {"generator": "drawn", "stairs": {"aligned": True}}},
    "idle-budget": {
        "recipes/lair": {"generator": "drawn", "budgets": [{"prop": "threat", "least": 1, "table": "loot"}]}
    },
    "missed-budget": {
        "recipes/lair": {"generator": "drawn", "changes": [GUARDS], "budgets": [{"prop": "threat", "most": 4}]}
    },
    "unknown-recipe": {"library": RUN_MANIFEST | {"first_recipe": "cript"}},
}


def codes(library, code):
    return {problem.code for problem in library.check(sample=code == "missed-budget")}


@pytest.mark.parametrize("code", CASES)
def test_the_warning_comes_with_its_cause_and_not_without(code):
    assert code in codes(run_library(CASES[code]), code)
    assert code not in codes(run_library(), code)


def test_changes_on_an_overworld_are_said_to_go_by_region(starter):
    world = {"format": 1, "generator": "overworld", "changes": [{"op": "add", "thing": "wolf", "count": 1}]}
    assert "region-bound" in codes(starter.with_drafts({"recipes/overworld": world}), "region-bound")
