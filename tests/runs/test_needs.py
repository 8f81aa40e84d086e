"""What a level needs stays in place and in reach, and its start is safe, whatever changes, budgets and events do."""

import sys
from collections import Counter
from math import dist

import numpy as np
import pytest

import undercroft
from tests.support.dungeons import BARE, caves, dungeon_library, machine
from tests.support.libraries import make_library
from tests.support.mixed_libraries import DEPTHS, MIXED_MANIFEST, UNDERGROUND, mixed_library
from tests.support.plots import COUP, plot_files
from tests.support.rules import broken_rules, cells_of, cells_where, flood, on_or_beside, reachable
from tests.support.runs import things_of, tile_at
from tests.support.studies import finish
from undercroft.survey.scope import Scope
from undercroft.survey.tally import Survey

SMALL_DUNGEON = {"generator": "dungeon", "depths": 1, "width": 40, "height": 24, "usage": 0}
ADDERS = ("change", "budget", "event", "machine", "plot")


def library_of(files=None, **recipe):
    foes = {"entries": [{"thing": "guard"}, {"thing": "snare"}, {"thing": "ogre"}]}
    return make_library({"library": MIXED_MANIFEST, "tables/foes": foes, "recipes/r": recipe, **(files or {})})


def floor_library(rows, legend=None, files=None, **recipe):
    floor = {"grid": rows, "mirror": False, "legend": {"@": {"start": True}, "Z": {"thing": "lich"}, **(legend or {})}}
    return library_of({"floors/f": floor, **(files or {})}, generator="drawn", depths=1, **recipe)


def levels_of(library, count, depth=1, options=None):
    return [library.generate("r", seed, depth, options).to_dict() for seed in range(count)]


def nearest_danger(level, origins=ADDERS):
    dangers = [
        each for each in level["things"] if each["kind"] in ("hostile", "trap") and each["uid"].startswith(origins)
    ]
    return min((dist(cell, level["start"]) for each in dangers for cell in cells_of(each)), default=99)


def with_open_stairs(level):
    return level | {"locks": [lock for lock in level["locks"] if not lock["id"].startswith("stairs")]}


def hardships(level, cells):
    """For each cell, whether it takes a key, and whether it takes a hidden tile."""
    own = with_open_stairs(level)
    plain = cells_where(level, lambda tile: tile["passable"] and not tile["hidden"])
    masks = flood(own, plain, own["locks"]), reachable(own, plain)
    return np.array([[not on_or_beside(level, mask, cell) for mask in masks] for cell in cells])


def needed_things(level):
    required = {room["id"] for room in level["rooms"] if room["encounter"] and room["encounter"]["id"] == "shrine"}
    keys = [lock["key"] for lock in with_open_stairs(level)["locks"]]
    return [
        thing
        for thing in level["things"]
        if thing["at"] in keys
        or thing["source"]["placement"] in required
        or (thing["source"]["placement"] == "floor" and thing["id"] == "lich")
        or "agent" in thing["props"]
    ]


@pytest.mark.parametrize("recipe", [*UNDERGROUND, "maze"])
def test_random_changes_budgets_and_events_leave_every_need_as_easy_to_reach(recipe):
    seen = Counter()
    for number in range(12):
        library = mixed_library(number)
        for depth in range(1, DEPTHS + 1):
            level = library.generate(recipe, number, depth).to_dict()
            quiet = {"events_per_run": []}
            bare = quiet | {"changes": [{"op": "add", "thing": "warden", "at_least": 1}], "budgets": [], "plots": 0}
            assert broken_rules(with_open_stairs(level), ["shrine"], exits=len(level["exits"])) == [], (number, depth)
            for options in (quiet, bare):
                before = library.generate(recipe, number, depth, options).to_dict()
                needs = needed_things(before)
                assert [each["uid"] for each in needs if each not in level["things"]] == [], (number, depth)
                cells = [*(each["at"] for each in needs), *before["exits"]]
                assert (hardships(level, cells) <= hardships(before, cells)).all(), (number, depth)
                seen.update(each["id"] for each in needs)
            assert nearest_danger(level, ADDERS[:4]) >= 5, (number, depth)
            hidden = cells_where(level, lambda tile: tile["hidden"])
            assert not any(hidden[y, x] for thing in level["things"] for x, y in cells_of(thing)), (number, depth)
            seen["retiled"] += level["rows"] != before["rows"]
    assert min(seen[name] for name in ("retiled", "sign", "lever" if recipe != "keep" else "sign", "lich")) >= 5


def test_an_event_does_not_hide_the_way_to_the_keyholder():
    event = {"changes": [{"op": "retile", "tiles": "door", "into": "hidden_door", "count": 6}]}
    keys = {"stairs": {"locked_by": "lich"}, "changes": [{"op": "add", "thing": "lich", "at_least": 1}]}
    library = library_of({"events/e": event}, **SMALL_DUNGEON | keys, events_per_run=[0, 100], loops={"hidden": 0})
    levels = levels_of(library, 40)
    assert all(level["locks"][-1]["uid"] == things_of(level, "lich")[0]["uid"] for level in levels)
    assert sum("%" in "".join(level["rows"]) for level in levels) >= 10


def test_a_keyholder_that_one_change_adds_is_safe_from_the_next():
    changes = [{"op": "add", "thing": "lich", "count": 3}, {"op": "remove", "which": "hostile"}]
    for level in levels_of(library_of(**SMALL_DUNGEON, stairs={"locked_by": "lich"}, changes=changes), 5):
        assert len(things_of(level, "lich")) == 1


def test_no_way_down_is_put_between_the_start_and_the_keyholder():
    keys = {"stairs": {"locked_by": "lich"}, "changes": [{"op": "add", "thing": "hatch", "count": 2}]}
    for level in levels_of(floor_library("0..@......Z", **keys), 10):
        assert [thing["at"][0] < level["start"][0] for thing in things_of(level, "hatch")] == [True, True]


def test_thinning_takes_what_was_added_then_what_was_rolled_and_never_what_the_floor_draws():
    rows, legend = "@......rrr.Z\n............\n...........0", {"r": {"table": "guards"}}
    files = {"tables/guards": {"entries": [{"thing": "guard"}]}}
    for most, added, rolled in [(19, 2, 3), (15, 0, 3), (11, 0, 1), (4, 0, 0)]:
        keys = {"changes": [{"op": "add", "thing": "guard", "count": 6}], "budgets": [{"prop": "threat", "most": most}]}
        for level in levels_of(floor_library(rows, legend, files, **keys), 10):
            origins = Counter(thing["uid"].partition("/")[0] for thing in things_of(level, "guard"))
            assert (origins["change"], origins["floor"], len(things_of(level, "lich"))) == (added, rolled, 1)


def test_a_change_spares_what_a_floor_draws_outright_and_not_what_it_rolls():
    legend = {"r": {"thing": "guard", "chance": 99}}
    for change in ({"op": "remove"}, {"op": "swap", "thing": "coin"}):
        (level,) = levels_of(floor_library("@......rZ.0", legend, changes=[change | {"which": "hostile"}]), 1)
        assert [thing["id"] for thing in level["things"] if thing["kind"] == "hostile"] == ["lich"]


def lines_run_by(work):
    count = 0

    def trace(frame, event, _):
        nonlocal count
        count += event == "line"
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return count


def test_the_work_of_thinning_grows_with_the_things_and_no_faster():
    def work(rows):
        legend = {"a": {"thing": "guard", "chance": 99.9, "roll": "muster"}}
        grid = "\n".join(["@" + "." * 98 + "0", *["a" * 100] * rows])
        library = floor_library(grid, legend, budgets=[{"prop": "threat", "most": 5}])
        assert library.generate("r", 1).to_dict()["things"] == []
        return lines_run_by(lambda: library.generate("r", 1))

    assert work(8) < 5 * work(2)


@pytest.mark.parametrize(
    "keys",
    [
        {"changes": [{"op": "add", "thing": "guard", "count": 30}]},
        {"changes": [{"op": "add", "table": "foes", "count": 10, "pack": 3}]},
        {"changes": [{"op": "add", "thing": "snare", "at_least": 30}]},
        {"changes": [{"op": "add", "thing": "coin", "count": 60}, {"op": "swap", "which": "coin", "table": "foes"}]},
        {"budgets": [{"prop": "threat", "least": 90, "table": "foes"}]},
    ],
)
def test_nothing_puts_a_danger_within_the_safe_distance(keys):
    library = library_of(**SMALL_DUNGEON, **keys)
    for options, least in [({}, 5), ({"safe_distance": 9}, 9)]:
        assert least <= min(map(nearest_danger, levels_of(library, 8, options=options))) < least + 1
    assert min(map(nearest_danger, levels_of(library, 8, options={"safe_distance": 0}))) < 3
    last = f"changes.{len(keys['changes']) - 1}" if "changes" in keys else "budgets.0"
    assert 2 <= min(map(nearest_danger, levels_of(library, 8, options={f"{last}.min_from_start": 2}))) < 4


def test_a_danger_that_is_kept_from_the_start_goes_elsewhere_and_moves_nothing_harmless():
    changes = [{"op": "add", "thing": "coin", "count": 30}, {"op": "add", "thing": "guard", "count": 1, "apart": 99}]
    library = library_of(**SMALL_DUNGEON, changes=changes)
    for safe, careless in zip(*(levels_of(library, 30, options={"safe_distance": n}) for n in (8, 0)), strict=True):
        assert len(things_of(safe, "guard")) == 1
        assert things_of(safe, "coin") == things_of(careless, "coin")
        assert (safe["things"] == careless["things"]) == (nearest_danger(careless) >= 8)


def test_machines_and_drawn_rooms_keep_their_dangers_from_the_start():
    files = {
        "machines/ambush": machine({"thing": "guard", "count": 4}, site="area", size=[10, 40], max_per_map=0),
        "rooms/post": {"grid": ".....\n.g.g.\n.....", "max_per_map": 0},
    }
    keys = {"machines": 3, "usage": 0, "accretion": {"shapes": {"drawn": 30}}, "stairs": {"aligned": True}}
    library = dungeon_library(files, width=48, height=28, **keys)
    for depth in (1, 2):
        assert min(nearest_danger(level, "") for level in caves(library, 20, depth)) >= 5
        careless = caves(library, 20, depth, {"safe_distance": 0})
        assert max(min(nearest_danger(level, origin) for level in careless) for origin in ("machine", "room")) < 5


def test_a_handed_depth_takes_the_safe_distance_of_whichever_recipe_sets_one():
    crowd = [{"op": "add", "thing": "guard", "count": 150}]
    for lead, maker, expected in [({}, {}, 5), (9, {}, 9), ({}, 2, 2), (2, {}, 2), (2, 9, 9), (9, 2, 9)]:
        own, handed = ({"safe_distance": each} if each else {} for each in (lead, maker))
        files = {"recipes/maker": SMALL_DUNGEON | handed}
        library = library_of(files, **SMALL_DUNGEON, **own, changes=crowd, handoff=[{"depth": 1, "recipe": "maker"}])
        assert int(min(map(nearest_danger, levels_of(library, 4)))) == expected


def steps_from_start(level):
    plain, steps = cells_where(level, lambda tile: tile["passable"] and not tile["hidden"]), {}
    ring, count = {tuple(level["start"])}, 0
    while ring:
        steps |= dict.fromkeys(ring, count)
        around = {(x + dx, y + dy) for x, y in ring for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))}
        ring, count = {(x, y) for x, y in around - steps.keys() if plain[y, x]}, count + 1
    return steps


def test_the_exit_of_a_dungeon_of_drawn_rooms_is_in_the_last_quarter_of_the_walk():
    shapes = {"drawn": 1, "rectangles": 0, "cross": 0, "circle": 0, "clump": 0, "cave": 0}
    library = dungeon_library({"rooms/box": {"grid": ".....\n" * 4, "max_per_map": 0}}, accretion={"shapes": shapes})
    for level in caves(library, 10, options=BARE):
        steps = steps_from_start(level)
        assert steps[tuple(level["exits"][0])] >= 0.75 * max(steps.values())
        assert broken_rules(level) == []


def test_further_ways_down_are_in_the_farther_half_even_where_drawn_rooms_fill_it():
    shapes = {"drawn": 1000, "rectangles": 1, "cross": 0, "circle": 0, "clump": 0, "cave": 0}
    keys = {"width": 40, "height": 24, "accretion": {"shapes": shapes, "attempts": 12}, "stairs": {"down": 3}}
    library = dungeon_library({"rooms/box": {"grid": ".....\n" * 4, "max_per_map": 0}}, **keys)
    for level in caves(library, 10, options=BARE):
        steps = steps_from_start(level)
        assert len(level["exits"]) == 3
        assert min(steps[x, y] for x, y in level["exits"]) >= max(steps.values()) / 2


def test_stairs_that_line_up_are_far_apart():
    library = dungeon_library(width=40, height=24, depths=8, stairs={"aligned": True})
    for seed in range(8):
        for level in library.run("cave", seed, BARE).to_dict()["levels"][1:-1]:
            (x, y), ((to_x, to_y),) = level["start"], level["exits"]
            assert 2 * (abs(to_x - x) + abs(to_y - y)) >= max(x - 3, 36 - x) + max(y - 3, 20 - y)


def test_an_at_least_is_met_in_the_ground_of_a_dig_site():
    changes = [{"op": "add", "thing": "potion", "at_least": 2}]
    library = library_of(generator="dig", depths=3, elements=["clay", "sand", "slate"], changes=changes)
    for level in library.run("r", 1, strict=True).to_dict()["levels"]:
        assert len(things_of(level, "potion")) == 2
        assert broken_rules(level) == []


def test_an_at_least_that_cannot_be_met_is_a_missed_budget():
    library = floor_library("@..0", changes=[{"op": "add", "thing": "potion", "at_least": 5}])
    assert library.generate("r", 1).to_dict()["budgets"] == [{"prop": "potion", "least": 5, "most": None, "total": 2}]
    with pytest.raises(undercroft.ContentError, match="has 2 of potion, and a change asks for at least 5") as caught:
        library.generate("r", 1, strict=True)
    assert caught.value.code == "missed-budget"
    snapshot = library._snapshot
    assert finish(Survey(snapshot, Scope.of(snapshot, "r", range(3), None)))["missed_budgets"]["potion"]["mean"] == 1
    assert [each.code for each in library.check() if each.file == "recipes/r.toml"] == ["missed-budget"]
    assert library.generate("r", 1, options={"changes.0.at_least": 2}, strict=True).to_dict()["budgets"] == []


def test_no_hidden_tile_is_laid_under_a_thing():
    hide = {"op": "retile", "tiles": "floor", "into": "secret", "count": 3, "radius": 1}
    crowd = [{"op": "add", "thing": thing, "count": 10} for thing in ("ogre", "coin")]
    levels = levels_of(library_of(**SMALL_DUNGEON, changes=[*crowd, hide]), 20)
    assert {tile_at(level, cell) for level in levels for thing in level["things"] for cell in cells_of(thing)} == {
        "floor"
    }
    assert sum("=" in "".join(level["rows"]) for level in levels) >= 10


def test_a_floor_that_keeps_its_key_keeps_its_villain():
    def digests(name, **key):
        roles = [COUP["roles"][0] | {"floors": [name, "cave"]}, *COUP["roles"][1:]]
        floors = {name: ("@.........0", key), "cave": ("@..........0", {}), "plain": ("@.......0", {"weight": 10})}
        files = {
            f"floors/{each}": {"grid": rows, "legend": {"@": {"start": True}}, "weight": 0, **keys}
            for each, (rows, keys) in floors.items()
        }
        files |= {"plots/coup": COUP | {"roles": roles}, "recipes/r": {"generator": "drawn", "depths": 3, "plots": 1}}
        library = make_library(plot_files(files))
        return [library.generate("r", seed, 3).digest for seed in range(20)]

    assert digests("throne", key="hall") == digests("hall") != digests("throne")


def test_a_budgets_only_slider_may_go_to_zero():
    library = floor_library("@..0", budgets=[{"prop": "threat", "least": 5}])
    level = library.generate("r", 1, options={"budgets.0.least": 0}, strict=True).to_dict()
    assert level["budgets"] == [{"prop": "threat", "least": 0, "most": None, "total": 0}]


def test_no_change_takes_the_things_of_an_overworlds_required_site():
    site = {
        "category": "reward",
        "use": "overworld",
        "weight": 0,
        "grid": "V.\n..",
        "legend": {"V": {"thing": "hatch"}},
    }
    keys = {"span": [1, 1], "require": [{"encounter": "descent"}], "changes": [{"op": "remove", "which": "hatch"}]}
    library = library_of({"encounters/descent": site}, generator="overworld", **keys)
    assert [len(things_of(level, "hatch")) for level in levels_of(library, 3)] == [1] * 3
