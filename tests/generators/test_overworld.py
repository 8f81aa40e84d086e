from collections import Counter, defaultdict
from math import dist
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from tests.support.libraries import encounter, make_library, placed, placements_of
from tests.support.rules import broken_rules, cells_where, on_or_beside, reachable, replay
from tests.support.studies import finish
from undercroft import ContentError, RequestError
from undercroft.core.chance import Chance
from undercroft.core.noise import octave
from undercroft.core.space.geometry import Rect
from undercroft.formats.level_schema import Level
from undercroft.survey.scope import Scope
from undercroft.survey.tally import Survey

PLAIN = {"recipes/overworld": {"generator": "overworld"}}


def region(library, seed, origin=(0, 0), span=(1, 1), trace=False, **options):
    options |= {"origin": list(origin), "span": list(span)}
    return library.generate("overworld", seed, 1, options, trace=trace, strict=True).to_dict()


def tiles(level, *ids):
    return cells_where(level, lambda tile: tile["id"] in ids)


def passable(level):
    return cells_where(level, lambda tile: tile["passable"])


def faults(level, required=()):
    return broken_rules(level, required) + ["too much is sealed"] * bool(
        len(level["sealed"]) >= 0.05 * passable(level).sum()
    )


def site(drawing, **keys):
    return encounter(drawing, use=["overworld"], **keys)


@pytest.fixture(scope="module")
def worlds(starter):
    return [region(starter, seed, (-3, -2), (6, 5)) for seed in range(8)]


@pytest.mark.slow
def test_every_region_keeps_the_rules_down_to_one_chunk(starter, worlds):
    spans = [(1, 1)] * 5 + [(2, 1), (1, 3), (2, 2)]
    regions = [region(starter, seed, (seed % 11 - 5, seed * 7 % 23 - 11), spans[seed % 8]) for seed in range(200)]
    assert [(level["seed"], found) for level in regions + worlds if (found := faults(level))] == []
    assert any(level["sealed"] for level in regions)
    for level in regions:
        (x, y), has_home = level["start"], "0,0" in [chunk["id"] for chunk in level["chunks"]]
        assert has_home or (tiles(level, "road")[y, x] and max(x, y) < 64)
    used = {each["prefab"] for level in regions for each in level["placements"] if "parent" not in each}
    sources = starter._snapshot.sources.values()
    outdoors = {each.ref for each in sources if each.folder == "quests" or each.parsed.data.get("use") == ["overworld"]}
    assert (used, len(outdoors)) == (outdoors, 20)


@pytest.mark.parametrize("origin", [(-1, -1), (10**6, -(10**6))])
def test_a_chunk_is_the_same_alone_and_in_any_region(starter, origin):
    whole = region(starter, "w", origin, (3, 2))
    for chunk in reversed(whole["chunks"]):
        alone, (x, y, _, _) = region(starter, "w", chunk["at"]), chunk["rect"]
        assert alone["rows"] == [row[x : x + 64] for row in whole["rows"][y : y + 64]]
        inside = [each for each in whole["things"] if Rect(*chunk["rect"]).holds(each["at"])]
        assert alone["things"] == [each | {"at": [each["at"][0] - x, each["at"][1] - y]} for each in inside]


def test_rivers_and_roads_meet_exactly_and_no_seam_shows(worlds):
    crossings, changes = Counter(), defaultdict(list)
    for level in worlds:
        codes = np.array([[*row] for row in level["rows"]])
        for turned in (np.asarray, np.transpose):
            for name, cells in (("river", tiles(level, "water", "bridge")), ("road", tiles(level, "road"))):
                before, after = turned(cells)[63:-1:64], turned(cells)[64::64]
                assert (before == after).all()
                crossings[name] += before.sum()
            for line, share in enumerate((turned(codes)[1:] != turned(codes)[:-1]).mean(axis=1), 1):
                changes[line % 64].append(share)
    assert min(crossings.values()) > 100
    nearby = fmean(share for line in (-2, -1, 1, 2) for share in changes[line % 64])
    assert 0.8 < fmean(changes[0]) / nearby < 1.2


def test_rivers_run_on_and_end_in_lakes_some_with_islands(starter):
    labels = [
        step["label"]
        for seed in range(4)
        for step in region(starter, seed, span=(4, 4), trace=True)["trace"]
        if step["step"] == "rivers"
    ]
    assert all("lake" in label for label in labels if "has 1 river" in label)
    assert all(any(words in label for label in labels) for words in ("1 river", "2 river", "3 river", "island"))


@pytest.mark.slow
def test_the_world_starts_by_a_river_with_nothing_hostile_near(starter):
    for seed in range(12):
        level = region(starter, seed, (-1, -1), (3, 3), safe_distance=50, usage=100, quests=100)
        x, y = level["start"]
        assert (x - 64, y - 64) == tuple(region(starter, seed)["start"])
        assert tiles(level, "water")[y - 6 : y + 7, x - 6 : x + 7].any()
        assert 50 < min(dist(each["at"], (x, y)) for each in level["things"] if each["kind"] == "hostile") < 120


def test_an_objective_cannot_be_reached_before_its_giver(worlds):
    quests = [(level, quest) for level in worlds for quest in level["quests"]]
    assert len(quests) > 30
    for level, quest in quests:
        (lock,) = [each for each in level["locks"] if each["id"] == quest["lock"]]
        assert (lock["key"], lock["cells"]) == (quest["giver"], [quest["gate"]])
        shut = passable(level)
        shut[quest["gate"][1], quest["gate"][0]] = False
        before = reachable(level | {"locks": []}, shut)
        assert (on_or_beside(level, before, quest["giver"]), on_or_beside(level, before, quest["objective"])) == (
            True,
            False,
        )
        x, y, width, height = quest["enclosure"]
        cells = np.array([quest["giver"], [x, y], [x + width - 1, y + height - 1]])
        assert len({*map(tuple, cells // 64)}) == 1
        assert 4 <= (cells % 64).min() <= (cells % 64).max() < 60


def test_the_graph_joins_every_region_by_ways_that_can_be_walked(worlds):
    level = worlds[0]
    opened, nodes = passable(level), {each["id"]: each for each in level["regions"]}
    joined = defaultdict(set)
    for road in level["roads"]:
        assert all(opened[y, x] for x, y in road["path"])
        assert (abs(np.diff(road["path"], axis=0)).sum(axis=1) == 1).all()
        assert road["path"][-1] == nodes[road["ends"][1]]["at"]
        for a, b in (road["ends"], road["ends"][::-1]):
            joined[a].add(b)
    reached = {"0,0/start"}
    while (more := reached.union(*(joined[each] for each in reached))) != reached:
        reached = more
    assert reached >= nodes.keys()
    rows = level["overlays"][0]["data"]["rows"]
    assert all(int(rows[each["at"][1]][each["at"][0]], 36) == each["label"] for each in nodes.values())
    assert {each["kind"] for each in level["chokepoints"]} == {"bridge", "pass", "gate"}


def test_harder_sites_lie_farther_out(starter):
    def hostiles(origin):
        return sum(
            each["kind"] == "hostile" for seed in range(4) for each in region(starter, seed, origin, (3, 3))["things"]
        )

    assert hostiles((20, 0)) > 1.5 * hostiles((-1, -1))


@pytest.mark.parametrize(("what", "ids"), [("river", ["water"]), ("road", ["road"]), ("site", ["crops"])])
def test_a_site_gets_what_it_asks_to_be_near_or_far_from(starter, what, ids):
    def mean_distance(wish):
        library = starter.with_drafts({
            "encounters/wisher": {"format": 1, **site("..", category="town", **{wish: [what]})},
            "encounters/field": {"format": 1, **site("ΓΓΓ\nΓΓΓ", weight=0)},
        })  # fmt: skip
        distances = []
        for seed in range(14):
            level = region(library, seed, usage=0, quests=0, require=[{"encounter": "field"}, {"encounter": "wisher"}])
            x, y, _, _ = placements_of(level, "encounters/wisher")[0]["rect"]
            cells = tiles(level, *ids)
            if what == "road" and wish == "near":
                # Less the lane that is laid to its own door.
                ends = [each["path"] for each in level["roads"] if each["kind"] == "road" and "edge" in each["ends"][0]]
                cells = np.zeros_like(cells)
                cells[tuple(np.array([cell for path in ends for cell in path] or [[0, 0]]).T[::-1])] = True
            distances.append(ndimage.distance_transform_edt(~cells)[y, x])
        return np.median(distances)

    assert mean_distance("far") > 2 * mean_distance("near")


def test_caps_groups_and_requirements_count_for_each_chunk():
    files = {
        "encounters/a": site("..", group="g"),
        "encounters/b": site("...", group="g"),
        "encounters/twice": site("X=..\n  ..", max_per_map=0, max_per_run=2, legend={"X": {"thing": "gem"}}),
        "encounters/must": site("....", weight=0),
    }
    library = make_library(PLAIN | files)
    level = region(library, 1, span=(2, 2), usage=100, require=[{"encounter": "must"}])
    assert faults(level) == []
    for chunk in level["chunks"]:
        held = Counter(room["encounter"]["id"] for room in level["rooms"] if room["id"].startswith(f"{chunk['id']}/"))
        assert (held["a"] + held["b"], held["twice"], held["must"]) == (1, 2, 1)
    in_plain_sight = reachable(level, cells_where(level, lambda tile: tile["passable"] and not tile["hidden"]))
    assert not any(in_plain_sight[each["at"][1], each["at"][0]] for each in level["things"])
    with pytest.raises(ContentError, match="'big' is 60×1"):
        region(
            library.with_drafts({"encounters/big": {"format": 1, **site("." * 60)}}), 1, require=[{"encounter": "big"}]
        )


def test_adding_a_site_changes_only_the_chunks_that_it_is_in(starter):
    more = starter.with_drafts({"encounters/new": {"format": 1, **site("g...", category="camp")}})
    seen = Counter()
    for seed in range(60):
        before, after = (region(library, seed, (seed % 3, 0)) for library in (starter, more))
        seen[has_it := "new" in [each["id"] for each in placed(after)]] += 1
        assert has_it or after["digest"] == before["digest"]
    assert seen[True] > 0 < seen[False]


def test_the_trace_builds_the_level_and_each_step_has_an_overlay(starter):
    level = region(starter, 3, (-1, 0), (2, 1), trace=True, quests=100)
    assert replay(level) == (level["rows"], level["things"])
    assert Level.model_validate(level).model_dump(exclude_unset=True) == level
    kinds = defaultdict(set)
    for step in level.pop("trace"):
        kinds[step["step"]] |= {overlay["kind"] for overlay in step["overlays"]}
    assert level == region(starter, 3, (-1, 0), (2, 1), quests=100)
    assert all("field" in kinds[name] for name in ("elevation", "place", "regions", "vegetation"))
    assert all(kinds[name] for name in ("rivers", "roads", "quest")) and "graph" in kinds["regions"]


PERCENTS = ["usage", "quests", "roads.crossings", "roads.loops"]
PERCENTS += [f"terrain.{key}" for key in ("rivers", "lakes", "islands", "mountains", "forest", "hills", "ridges")]


@settings(max_examples=120)
@given(st.fixed_dictionaries({}, optional=dict.fromkeys(PERCENTS, st.sampled_from([0, 100]))), st.integers(0, 10**6))
def test_the_ends_of_every_slider_keep_the_rules(starter, options, seed):
    assert faults(region(starter, seed, (seed % 3, 0), (1 + seed % 2, 1), **options)) == []


def test_a_survey_counts_each_chunk_at_its_own_tier(starter):
    snapshot = starter._snapshot
    survey = finish(Survey(snapshot, Scope.of(snapshot, "overworld", range(3), options={"span": [4, 1]}), ["metrics"]))
    assert [survey["encounters"][name]["eligible"] for name in ("village", "toll-fort", "prison")] == [12, 6, 0]
    made = [region(starter, seed, span=(4, 1)) for seed in range(3)]
    assert sum(each["total"] for each in survey["quests"].values()) == sum(len(level["quests"]) for level in made)


@pytest.mark.parametrize("options", [{"span": [0, 1]}, {"span": [20, 20]}, {"origin": [1]}, {"origin": [10**13, 0]}])
def test_a_region_past_the_limits_is_refused_by_name(starter, options):
    with pytest.raises(RequestError, match=f"'{next(iter(options))}'"):
        starter.generate("overworld", 1, 1, {"usage": 5} | options)


def test_noise_is_whole_numbers_and_the_same_from_any_window():
    chance, far = Chance.of("noise"), -(10**13)
    whole = octave(chance, Rect(far, -20, 50, 40), 17)
    assert whole.dtype == np.int64
    assert (octave(chance, Rect(far + 31, -3, 9, 7), 17) == whole[17:24, 31:40]).all()
    assert 0 < abs(np.diff(whole)).max() < 150 < np.ptp(whole)


def test_undrawn_ground_joins_the_parts_of_a_site():
    fields = site("|,,,   ,,,\n|,*,   ,=,\n|,,,   #.#\n|\n|   ...", max_per_map=0)
    library = make_library(PLAIN | {"encounters/nook": fields})
    assert library.generate("overworld", 1).skipped == ()
    for seed in range(12):
        level = region(library, seed, (2, 0), usage=100)
        plain = reachable(level, cells_where(level, lambda tile: tile["passable"] and not tile["hidden"]))
        assert (faults(level), bool(level["things"])) == ([], True)
        assert all(plain[y, x] for x, y in (thing["at"] for thing in level["things"]))
    walled_in = make_library(PLAIN | {"encounters/nook": site("|###\n|#.#\n|###\n|\n|...")})
    assert [problem.code for problem in walled_in.check() if problem.severity == "error"] == ["unreachable"]


def test_the_cause_of_a_refusal_is_named():
    files = {
        "encounters/camp": site("g."),
        "recipes/overworld": {"generator": "overworld", "require": [{"encounter": "camp"}]},
    }
    with pytest.raises(
        ContentError, match=r"1000 cells from the start by the recipe's `safe_distance`.*Lower that distance"
    ):
        region(make_library(files), 1, safe_distance=1000)
    with pytest.raises(RequestError, match="`span` makes 272 chunks"):
        region(make_library(PLAIN), 1, span=(17, 16))
