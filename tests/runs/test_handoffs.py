from collections import Counter

from tests.support.branching import SMALL, branch, branching_library
from tests.support.runs import THRONE, things_of, tile_at
from undercroft.engine.planning import outline_for, plan_for
from undercroft.store.editing import as_if_made, planned_rename


def makers_of(library, seeds):
    """For each seed, the floor or the recipe that makes each level, with no level made."""
    lead = plan_for(library._snapshot, "crypt", {})
    return [
        [each.floor or each.recipe for each in outline_for(lead, str(seed)).levels.values()] for seed in range(seeds)
    ]


def test_a_depth_that_is_handed_to_a_floor_has_the_recipe_s_tiles_rooms_and_rules():
    keys = {"roles": {"start": "up"}, "usage": 100, "changes": [{"op": "add", "thing": "potion", "count": 2}]}
    files = {"floors/throne": THRONE | {"weight": 0}, "recipes/lair": None}
    library = branching_library([], files, handoff=[{"floor": "throne", "depth": 3}], **keys)
    level = library.generate("crypt", 1, 3).to_dict()
    assert [each["prefab"] for each in level["placements"]] == ["floors/throne", "encounters/nook"]
    assert (tile_at(level, level["start"]), len(things_of(level, "potion"))) == ("up", 2)
    assert (level["made_by"], level["above"], level["below"]) == ("crypt", 2, 4)
    assert [each for each in library.check() if "throne" in each.file or "crypt" in each.file] == []


def test_a_handed_floor_gets_its_one_copy_before_a_recipe_that_draws_it():
    files = {"floors/throne": THRONE | {"max_per_run": 1}, "floors/other": THRONE}
    files["recipes/lair"] = {"generator": "drawn", "depths": 5}
    library = branching_library(
        [], files, handoff=[{"floor": "throne", "depth": 5}, {"recipe": "lair", "depth": [1, 4]}]
    )
    for seed in range(5):
        floors = [level["placements"][0]["prefab"] for level in library.run("crypt", seed).to_dict()["levels"]]
        assert floors == ["floors/other"] * 4 + ["floors/throne"]


def test_weighted_handoffs_share_depths_by_their_weights():
    handoff = [
        {"recipe": "lair", "depth": [2, 5], "weight": 30},
        {"recipe": "crypt", "depth": [2, 3], "weight": 10},
        {"floor": "throne", "depth": [4, 5], "weight": {"by_depth": [0, 0, 0, 0, 30]}},
    ]
    by_depth = [Counter(makers) for makers in zip(*makers_of(branching_library([], handoff=handoff), 400), strict=True)]
    assert (by_depth[0], by_depth[3]) == ({"crypt": 400}, {"lair": 400})
    assert 270 < by_depth[1]["lair"] == 400 - by_depth[1]["crypt"] < 330
    assert 170 < by_depth[4]["throne"] == 400 - by_depth[4]["lair"] < 230


def test_a_weighted_floor_keeps_its_cap_and_its_depths_over_the_whole_map():
    handoff = [{"floor": "throne", "depth": [1, 9], "weight": 1}]
    files = {"floors/throne": THRONE | {"max_per_run": 1, "depth": [2, 9]}, "recipes/lair": None}
    files["recipes/side"] = SMALL | {"depths": 2, "handoff": handoff}
    library = branching_library([branch()], files, handoff=handoff)
    runs = makers_of(library, 40)
    assert {makers.count("throne") for makers in runs} == {1}
    assert {makers.index("throne") for makers in runs} == {1, 2, 3, 4}
    level = library.generate("crypt", 0, runs[0].index("throne") + 1).to_dict()
    assert level["placements"][0]["prefab"] == "floors/throne"


def test_a_new_weighted_handoff_changes_only_the_depths_that_it_takes():
    old = shared_by("lair", "crypt")
    new = [{"floor": "throne", "depth": [1, 5], "weight": 1}, *old]
    before, after = every_maker(old), every_maker(new)
    assert {now for was, now in zip(before, after, strict=True) if was != now} == {"throne"}


def test_a_branch_s_handoffs_go_by_its_own_depths():
    side = SMALL | {"depths": 2, "handoff": [{"floor": "throne", "depth": 2}]}
    library = branching_library([branch(start=3)], {"recipes/side": side})
    assert makers_of(library, 1) == [["crypt"] * 5 + ["side", "throne"]]
    assert library.generate("crypt", 1, 2, branch="side").exits == ()


def shared_by(*names):
    return [{"recipe": name, "depth": [1, 5], "weight": 1} for name in names]


def every_maker(handoff, files=None):
    return [maker for run in makers_of(branching_library([], files, handoff=handoff), 30) for maker in run]


def test_reordering_weighted_recipes_moves_none_and_deleting_one_frees_only_its_own_depths():
    before = every_maker(shared_by("lair", "side", "crypt"), longer := {"recipes/side": SMALL | {"depths": 5}})
    assert every_maker(shared_by("crypt", "lair", "side"), longer) == before
    after = every_maker(shared_by("side", "crypt"), longer)
    assert {was for was, now in zip(before, after, strict=True) if was != now} == {"lair"}


def test_a_renamed_recipe_keeps_its_weighted_depths():
    library = branching_library([], handoff=shared_by("lair", "crypt"))._snapshot
    renamed = as_if_made(library, planned_rename(library, "recipes/lair", "den").changes)
    for seed in "123456":
        before, after = (outline_for(plan_for(each, "crypt", {}), seed).line(None) for each in (library, renamed))
        assert [each.recipe.replace("lair", "den") for each in before] == [each.recipe for each in after]
