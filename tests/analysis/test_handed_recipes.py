"""`check` tries a recipe that is only handed depths as it is used."""

from tests.support.libraries import make_library
from tests.support.plays import arena_files

KEYED = {"grid": "@.$.0", "legend": {"@": {"start": True}, "$": {"thing": "coin"}}, "depth": 3, "weight": 0}


def warnings(finale=None, sanctum=None, **lead):
    files = arena_files("@...0", depths=3, handoff=[{"depth": 3, "recipe": "finale"}], **lead)
    files["recipes/finale"] = {"generator": "drawn", "floors": ["sanctum"], **(finale or {})}
    files["floors/sanctum"] = KEYED | (sanctum or {})
    return [each for each in make_library(files).check() if each.file.startswith("recipes/")]


def test_it_is_not_tried_at_other_depths_or_without_what_its_lead_brings():
    lever = [{"op": "add", "thing": "lever", "count": 1}]
    assert warnings({"stairs": {"locked_by": "lever"}}, changes=lever, stairs={"last": True}) == []


def test_its_floor_needs_no_exit_at_the_end_of_the_run():
    assert warnings(sanctum={"grid": "@.$.."}) == []


def test_a_failure_at_a_handed_depth_is_told_once_at_the_recipe_that_causes_it():
    coin = [{"op": "add", "thing": "coin", "count": 1}]
    (found,) = warnings({"stairs": {"locked_by": "lever"}}, changes=coin, stairs={"last": True})
    assert (found.code, found.file) == ("seeds-fail", "recipes/finale.toml")
    assert "40 of 40 sample levels fail. Seed '1', depth 3 of 'keep'" in found.message


def test_a_lack_at_a_handed_depth_is_still_told():
    assert [each.message for each in warnings(sanctum={"depth": 2}) if each.code == "no-floor"] == [
        "At depth 3, no floor can be used."
    ]


def test_one_with_keys_for_a_run_of_its_own_is_tried_alone_too():
    assert "no-floor" in [each.code for each in warnings({"handoff": [{"depth": 2, "recipe": "keep"}]})]
