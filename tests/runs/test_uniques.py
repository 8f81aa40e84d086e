"""A thing with `max_per_run` stays within it whatever its source, and a `distinct` table does not repeat itself."""

from collections import Counter
from pathlib import Path

import pytest

import undercroft
from tests.support.dungeons import machine
from tests.support.explanations import why_not
from tests.support.libraries import make_library, placements_of, recipe
from tests.support.mixed_libraries import MIXED_MANIFEST, RECIPES, mixed_files
from tests.support.plots import COUP
from tests.support.rules import broken_rules
from tests.support.studies import finish
from undercroft.analysis.explaining.explain import explain_cell
from undercroft.survey.scope import Scope
from undercroft.survey.tally import Survey

RELIC = {"kind": "item", "glyph": "R", "props": {"reward": 1}}
LEGEND = {"@": {"start": True}, "R": {"thing": "relic"}}
HALL = {"grid": "@........R..........0\n" + ".....................\n" * 3, "legend": LEGEND}
CAVE = {"generator": "dungeon", "depths": 5, "width": 40, "height": 24, "usage": 0}
RELICS = {"entries": [{"thing": "relic"}, {"thing": "coin"}]}


def library_of(files=None, cap=1, **keys):
    things = MIXED_MANIFEST["things"] | {"relic": RELIC | {"max_per_run": cap}}
    return make_library({"library": MIXED_MANIFEST | {"things": things}, **recipe(**keys), **(files or {})})


def relics(library, seed, **options):
    """The level and the uid of each relic in a run, its branches included."""
    run = library.run("keep", seed, options).to_dict()
    levels = [*run["levels"], *(level for branch in run.get("branches", ()) for level in branch["levels"])]
    assert not any(broken_rules(level) for level in levels if level["exits"])
    return [(level["depth"], each["uid"]) for level in levels for each in level["things"] if each["id"] == "relic"]


def add(**keys):
    return {"op": "add", "count": 2, **keys}


def handed(maker, files=None):
    return {"recipes/other": maker, **(files or {})}, {"handoff": [{"recipe": "other", "depth": [1, 5]}]}


SOURCES = {
    "a legend's table": ({"tables/loot": RELICS}, {}),
    "a nested table": ({"tables/loot": {"entries": [{"table": "inner"}]}, "tables/inner": RELICS}, {}),
    "a change": ({}, {"changes": [add(thing="relic", pack=2)]}),
    "a swap": ({}, {"changes": [{"op": "swap", "which": "coin", "thing": "relic"}]}),
    "a budget": (
        {"tables/prizes": {"entries": [{"thing": "relic"}]}},
        {"usage": 0, "budgets": [{"prop": "reward", "least": 3, "table": "prizes"}]},
    ),
    "an encounter": (
        {"encounters/nook": {"category": "reward", "max_per_map": 0, "grid": "R.", "legend": {"R": LEGEND["R"]}}},
        {},
    ),
    "a piece": (
        {
            "encounters/nook": {
                "category": "reward",
                "max_per_map": 0,
                "grid": "P.\n..",
                "legend": {"P": {"piece": "box"}},
            },
            "pieces/box": {"grid": "R", "max_per_map": 0, "legend": {"R": LEGEND["R"]}},
        },
        {},
    ),
    "a fixture": ({}, {"fixtures": [{"thing": "relic"}]}),
    "an event": ({"events/gift": {"changes": [add(thing="relic", count=3)]}}, {"events_per_run": [0, 100]}),
    "a floor": handed({"generator": "drawn"}, {"floors/hall": HALL}),
    "a machine": handed(CAVE, {"machines/shrine": machine({"thing": "relic"}, site="area", max_per_map=0)}),
    "a room": handed(
        CAVE | {"accretion": {"shapes": {"drawn": 100}}},
        {"rooms/shrine": {"grid": "...\n.R.\n...", "max_per_map": 0, "legend": {"R": LEGEND["R"]}}},
    ),
    "a branch": (
        {"tables/loot": RELICS, "recipes/side": {"generator": "garrison", "size": 20, "depths": 2}},
        {"branches": [{"id": "side", "recipe": "side", "from": [1, 2]}]},
    ),
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_unique_comes_just_as_often_as_its_cap_allows(source):
    files, keys = SOURCES[source]
    for cap in (1, 2):
        library = library_of(files, cap, **keys)
        assert [len(relics(library, seed)) for seed in range(3)] == [cap] * 3


def test_flags_move_no_unique_and_a_second_visit_has_none():
    event = {"events/gift": {"when": "generous", "changes": [add(thing="relic")]}}
    library = library_of({"tables/loot": RELICS})
    assert all(relics(library, seed) == relics(library, seed, flags=["any"]) for seed in range(3))
    assert relics(library, 1, visit=1) == []
    library = library_of(event, events_per_run=[0, 100])
    assert [len(relics(library, 1, flags=each)) for each in ([], ["generous"])] == [0, 1]


def test_a_table_gives_its_next_entry_and_other_levels_do_not_change():
    def things(library):
        return [[each["id"] for each in level.to_dict()["things"]] for level in library.run("keep", 2).levels]

    without, capped = (
        things(library_of({"tables/loot": {"entries": [{"thing": "coin"}]}})),
        things(library_of({"tables/loot": RELICS})),
    )
    assert [len(each) for each in capped] == [len(each) for each in without]
    assert sum(old != new for old, new in zip(without, capped, strict=True)) == 1


def test_a_unique_goes_to_a_level_that_can_give_it_and_is_no_rarer_for_its_cap():
    rare = {"entries": [{"thing": "relic", "weight": 1, "depth": [2, 5]}, {"thing": "coin", "weight": 23}]}
    library = library_of({"tables/loot": rare})
    found = [relics(library, seed) for seed in range(60)]
    # Without the cap, 24 draws of 1 in 24 give it to 64% of runs. Its own level's 6 would give it to 23%.
    assert 30 <= sum(map(len, found)) <= 46
    assert {depth for each in found for depth, _ in each} == {2, 3, 4, 5}


def test_a_required_encounter_keeps_its_copy_from_every_table():
    shrine = {"category": "reward", "weight": 0, "grid": "*R", "legend": {"R": LEGEND["R"]}}
    files = {"tables/loot": RELICS, "encounters/shrine": shrine}
    library = library_of(files, require=[{"encounter": "shrine", "once": True}], changes=[add(thing="relic")])
    for seed in range(4):
        ((depth, uid),) = relics(library, seed)
        (placement,) = placements_of(library.generate("keep", seed, depth).to_dict(), "encounters/shrine")
        assert uid == f"{placement['id']}/1,0"
    assert "unique-twice" not in [each.code for each in library.check(sample=False)]


def test_why_not_and_why_here_say_where_a_unique_was_dealt():
    library = library_of(SOURCES["an encounter"][0])
    ((depth, _),) = relics(library, 1)
    fate = f"comes at most once a run, and is dealt to depth {depth}"
    (reason,) = (
        each for each in why_not(library, "encounters/nook", "keep", 1, depth % 5 + 1)["reasons"] if "code" in each
    )
    assert reason["code"] == "unique" and f"it has the relic, which {fate}" in reason["text"]
    level = library.generate("keep", 1, depth, trace=True).to_dict()
    (cell,) = (tuple(each["at"]) for each in level["things"] if each["id"] == "relic")
    texts = [each["text"] for each in explain_cell(library._snapshot, level, cell)["reasons"]]
    assert f"The relic is unique: it {fate}." in texts


def test_a_drawn_key_that_is_used_up_gets_a_double():
    legend = LEGEND | {"R": {"thing": "relic", "opens": "gate"}, "D": {"tile": "door", "lock": "gate"}}
    files, keys = handed({"generator": "drawn"}, {"floors/hall": {"grid": "@.R.D.0", "legend": legend}})
    levels = library_of(files, **keys).run("keep", 1).to_dict()["levels"]
    assert Counter(each["id"] for level in levels for each in level["things"]) == {"relic": 1, "relic-double": 4}


def test_check_says_where_the_files_force_two_copies():
    files, keys = SOURCES["a floor"]
    (warning,) = (each for each in library_of(files, **keys).check(sample=False) if each.code == "unique-twice")
    assert "5 of 'relic'" in warning.message and "floors/hall on depth 2" in warning.message


def test_an_agent_is_the_unique_that_its_level_has_or_else_a_double():
    roles = [each | {"thing": "relic"} if each["id"] in ("duke", "raider") else each for each in COUP["roles"]]
    roles[0] |= {"depth": 8}
    changes = [{"op": "add", "thing": "relic", "at_least": 1, "depth": 8}]
    library = library_of({"plots/coup": COUP | {"roles": roles}}, depths=8, plots=1, changes=changes)
    for seed in range(4):
        run = library.run("keep", seed).to_dict()
        assert relics(library, seed) == [(8, f"plot/{run['plots'][0]['villain']}")]
        assert any(each["id"] == "relic-double" for level in run["levels"] for each in level["things"])


@pytest.mark.parametrize("cap", [0, 1])
def test_a_thing_in_a_sealed_pocket_is_never_made_an_agent(cap):
    legend = LEGEND | {"R": {"thing": "relic", "sealed": True}}
    tomb = {
        "grid": "@.........###.......0\n..........#R#........\n..........###........\n" + "." * 21,
        "legend": legend,
    }
    roles = [COUP["roles"][0] | {"thing": "relic", "floors": ["tomb"], "depth": 8}, *COUP["roles"][1:]]
    files = {"plots/coup": COUP | {"roles": roles}, "floors/tomb": tomb}
    library = library_of(files, cap, depths=8, plots=1, handoff=[{"depth": 8, "floor": "tomb"}])
    level = library.generate("keep", 1, 8, strict=True).to_dict()
    (villain,) = (each for each in level["things"] if each["uid"] == "plot/coup-duke")
    assert level["sealed"] and villain["at"] not in level["sealed"]


@pytest.mark.parametrize("cap", [0, 1])
def test_a_villain_whose_floor_draws_it_stands_there_once(cap):
    library = undercroft.load(Path(__file__).parents[1] / "fixtures" / "two-abbots")
    manifest = library._snapshot.source("library").parsed.data
    things = manifest["things"] | {"abbot": manifest["things"]["abbot"] | {"max_per_run": cap}}
    level = library.with_drafts({"library": manifest | {"things": things}}).generate("monastery", 1, 10).to_dict()
    (abbot,) = (each for each in level["things"] if each["id"] == "abbot")
    assert [each["uid"] for each in level["agents"] if each["boss"] is None] == [abbot["uid"]]


def test_a_survey_counts_the_uniques_of_whole_runs_with_their_branches():
    files, keys = SOURCES["a branch"]
    library = library_of(files, 2, **keys)._snapshot
    figures = finish(Survey(library, Scope.of(library, "keep", range(6))))["uniques"]["relic"]
    assert (figures["share"], figures["mean"]) == (1, 2)
    assert sum(figures["by_depth"].values()) == 12 - figures["by_branch"]["side"]
    assert finish(Survey(library, Scope.of(library, "keep", range(2), 1)))["uniques"] == {}


WARES = {"distinct": True, "entries": [{"thing": "coin", "weight": 100}, {"thing": "gem"}, {"thing": "potion"}]}


@pytest.mark.parametrize(("cells", "spread"), [("***", [1, 1, 1]), ("****", [1, 1, 2])])
def test_a_distinct_table_repeats_nothing_in_one_placement_while_another_entry_is_left(cells, spread):
    shop = {"category": "reward", "max_per_map": 0, "grid": cells + "\n" + "." * len(cells)}
    changes = [{"op": "add", "table": "loot", "count": len(cells)}]
    level = library_of({"tables/loot": WARES, "encounters/nook": shop}, changes=changes).generate("keep", 1).to_dict()
    by_placement = {}
    for each in level["things"]:
        by_placement.setdefault(each["source"]["placement"], Counter())[each["id"]] += 1
    assert len(by_placement) > 3
    assert all(sorted(each.values()) == spread for each in by_placement.values())


@pytest.mark.parametrize("name", RECIPES)
def test_no_generator_passes_a_cap_and_a_trace_changes_nothing(name):
    caps = {"guard": 3, "snare": 1, "ogre": 1, "coin": 2, "lever": 1, "lich": 1, "gossip": 2, "bones": 1}
    for seed in range(2):
        files = mixed_files(seed)
        things = {thing: spec | {"max_per_run": caps.get(thing, 0)} for thing, spec in MIXED_MANIFEST["things"].items()}
        files |= {
            "library": files["library"] | {"things": things},
            "tables/foes": files["tables/foes"] | {"distinct": True},
        }
        run, traced = (make_library(files).run(name, seed, trace=each).to_dict()["levels"] for each in (False, True))
        counts = Counter(each["id"] for level in run for each in level["things"])
        assert {thing: counts[thing] for thing, cap in caps.items() if counts[thing] > cap} == {}
        assert [each["things"] for each in run] == [each["things"] for each in traced]


TAKERS = {
    "an event": {"events_per_run": [0, 100]},
    "a scheme": {"plots": 1, "depths": 8},
    "a later change": {},
    "a budget": {"budgets": [{"prop": "reward", "most": 0}]},
}


@pytest.mark.parametrize("taker", TAKERS)
@pytest.mark.parametrize(
    "taking", [{"op": "remove", "which": "relic"}, {"op": "swap", "which": "item", "thing": "sign"}], ids=str
)
@pytest.mark.parametrize(("cap", "once"), [(0, True), (1, False)])
def test_nothing_takes_away_what_a_change_adds_once_a_run(taker, taking, cap, once):
    schemes = [each | {"changes": [taking]} for each in COUP["schemes"]]
    files = {"events/theft": {"changes": [taking], "depth": 2}, "plots/coup": COUP | {"schemes": schemes}}
    changes = [add(thing="relic", count=1, depth=2, once=once), *([taking] if taker == "a later change" else [])]
    library = library_of(files, cap, changes=changes, **TAKERS[taker])
    for seed in range(4):
        assert [each["id"] for each in library.generate("keep", seed, 2).to_dict()["things"]].count("relic") == 1


@pytest.mark.parametrize(("cap", "once"), [(0, True), (1, False)])
def test_what_a_change_adds_once_a_run_comes_even_where_no_cell_suits(cap, once):
    library = library_of(cap=cap, changes=[add(thing="relic", count=1, near="lich", once=once)])
    assert [len(relics(library, seed)) for seed in range(3)] == [1, 1, 1]


def test_a_change_takes_a_rolled_unique_only_if_it_names_its_id():
    def left(which):
        changes = [add(table="relics", count=8), {"op": "remove", "which": which}]
        return len(relics(library_of({"tables/relics": RELICS}, changes=changes), 1))

    assert (left("item"), left("relic")) == (1, 0)


def test_a_run_with_too_many_places_for_uniques_is_refused_and_check_says_so(monkeypatch):
    monkeypatch.setattr("undercroft.engine.uniques.dealing.MAX_BIDS", 4)
    keys = {"depths": 5, "changes": [add(thing="relic", count=1)]}
    assert len(relics(library_of(**keys | {"depths": 4}), 1)) == 1
    with pytest.raises(undercroft.ContentError, match="4 places where a unique thing could come") as caught:
        library_of(**keys).generate("keep", 1)
    assert caught.value.code == "too-much"
    assert [each.code for each in library_of(**keys).check() if "4 places" in each.message] == ["seeds-fail"]


@pytest.mark.parametrize("rooms", [["tomb"], ["tomb", "crypt"]])
@pytest.mark.parametrize("weight", [0, 10])
def test_a_unique_goes_to_the_level_whose_flow_names_its_room(rooms, weight):
    def flow_to(rooms):
        nodes = [{"id": "gate", "shape": "rectangles"}, {"id": "end", "rooms": rooms}]
        return {"nodes": nodes, "edges": [{"from": "gate", "to": "end"}]}

    shrine = {"grid": ".R...\n" + ".....\n" * 4, "weight": weight, "legend": {"R": LEGEND["R"]}}
    files = {
        "rooms/tomb": shrine,
        "rooms/crypt": shrine,
        "rooms/hall": {"grid": ".....\n" * 5},
        "flows/plain": flow_to("hall"),
        "flows/burial": flow_to(rooms) | {"depth": 3},
        "recipes/halls": {"generator": "flow", "flows": "plain", "usage": 0},
        "recipes/burial": {"generator": "flow", "flows": "burial", "usage": 0},
    }
    handoffs = [{"recipe": "burial" if depth == 3 else "halls", "depth": depth} for depth in range(1, 6)]
    library = library_of(files, handoff=handoffs)
    assert [[depth for depth, _ in relics(library, seed)] for seed in range(6)] == [[3]] * 6
