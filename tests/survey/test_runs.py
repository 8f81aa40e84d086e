"""Whole runs in surveys, and the targets that they are held against."""

import json
from collections import Counter
from copy import deepcopy

import pytest

from tests.support.branching import GATE, SMALL, branch, branching_files, branching_library
from tests.support.libraries import codes, encounter, make_library, write_library
from tests.support.plays import arena, arena_files
from tests.support.studies import finish
from undercroft.analysis.editing.renames import why_a_file_changes_levels
from undercroft.bundling.trial import Trial
from undercroft.engine import runner
from undercroft.engine.finish.targets import Target
from undercroft.play.playtest import Playtest
from undercroft.store.editing import planned_rename
from undercroft.store.releases.checking import recorded_levels
from undercroft.survey.comparison import SavedSurvey, compare
from undercroft.survey.counting.runs import Curves, DepthRecord, depth_records, readings
from undercroft.survey.impact import Impact
from undercroft.survey.output.reports import render
from undercroft.survey.scope import Scope
from undercroft.survey.search import Search
from undercroft.survey.tally import Survey

KEEN = {"personas/keen": {"desires": {"curiosity": 3, "haste": 0}}}
TARGET = {"persona": "keen", "value": [100, 50]}


def hall(*targets):
    return arena("@..0", files=KEEN, depths=2, **{"targets": list(targets)} if targets else {})


def test_a_target_changes_no_level_and_follows_its_persona_through_a_rename():
    library = hall(TARGET)
    assert library.generate("keep", 1).fingerprint == hall().generate("keep", 1).fingerprint
    assert "unknown-persona" not in codes(library, "warning")
    snapshot = library._snapshot
    written = {change.ref: change.source for change in planned_rename(snapshot, "personas/keen", "eager").changes}
    assert written["recipes/keep"].parsed.data["targets"] == [TARGET | {"persona": "eager"}]
    assert why_a_file_changes_levels(snapshot, snapshot, "personas/keen", "personas/eager") is None


@pytest.mark.parametrize(
    ("targets", "severity", "code"),
    [
        ([TARGET | {"value": {"by_depth": [100, 101]}}], "error", "bad-value"),
        ([TARGET, TARGET | {"figure": "alive"}], "error", "bad-value"),
        ([TARGET | {"persona": "hostile"}], "warning", "unknown-persona"),
    ],
)
def test_check_tells_of_a_bad_target(targets, severity, code):
    assert code in codes(hall(*targets), severity)


def test_a_branch_counts_with_the_depth_of_its_stairs_and_a_depth_that_is_gone_round_is_passed_alive():
    library = branching_library([branch(start=1, rejoins=2)], KEEN, depths=3, usage=0)
    plays = list(Playtest("crypt", "keen", 1, extent="run").plays(library._snapshot))
    first, second, third = depth_records(plays, range(1, 4))
    assert (len(plays), first.turns) == (4, sum(play.world.turn for play in plays[:3]))
    assert (second, third.turns) == (DepthRecord(2, alive=True), plays[3].world.turn)


def test_a_mean_leaves_out_the_runs_that_did_not_play_the_depth():
    curves = Curves([DepthRecord(1, False, True, turns=10), DepthRecord(2, False), DepthRecord(3, False)])
    curves.merge(Curves([DepthRecord(1, True, True, turns=30), DepthRecord(2, True, True, 50), DepthRecord(3, True)]))
    turns = readings(Target(persona="keen", figure="turns", value=[25, 45]), curves, 3)
    assert [(each.measured and each.measured.value, each.is_met) for each in turns] == [
        (20, True),
        (50, False),
        (None, False),
    ]
    assert curves.measure("alive", 3) == (50, 9.45, 90.55, 2)


def deadly_files(**keys):
    """Three depths and a locked branch in most runs, with enough ogres that some heroes die in each."""
    ogres = [{"op": "add", "thing": "ogre", "count": [0, 3]}]
    files = branching_files(
        [branch(start=[1, 2], depths=[1, 2], rejoins=1, chance=80, key="bone-key")],
        KEEN | {"recipes/side": SMALL | {"depths": 2, "usage": 0, "changes": ogres}},
        **{"depths": 3, "usage": 0, "changes": ogres} | keys,
    )
    ogre = {"kind": "hostile", "glyph": "O", "props": {"health": 12, "damage": 5}}
    return files | {"library": files["library"] | {"things": files["library"]["things"] | {"ogre": ogre}}}


SEEDS = range(1, 11)


@pytest.fixture(scope="module")
def deadly():
    return make_library(deadly_files(targets=[TARGET | {"within": 100}]))


def scope_of(library, seeds=SEEDS, **keys):
    return Scope.of(library._snapshot, "crypt", seeds, **keys)


@pytest.fixture(scope="module")
def survey(deadly):
    return finish(Survey(deadly._snapshot, scope_of(deadly).played_by(deadly._snapshot, [], targets=True)))


@pytest.fixture(scope="module")
def reports(deadly):
    return [deadly.play("crypt", seed, persona="keen", run=True) for seed in SEEDS]


def test_the_curve_is_what_the_runs_give_seed_by_seed(survey, reports):
    runs = survey["playtests"]["keen"]["runs"]
    deaths = [deepest(report) for report in reports if report["outcome"] == "dead"]
    assert 0 < len(deaths) < len(SEEDS)
    assert (runs["count"], runs["outcomes"]) == (len(SEEDS), Counter(report["outcome"] for report in reports))
    for row in runs["alive"]:
        assert row["low"] <= row["percent"] == 100 - 10 * sum(depth <= row["depth"] for depth in deaths) <= row["high"]
        assert sum(killer["runs"] for killer in row["killers"].values()) == deaths.count(row["depth"])
    assert [each["value"] for each in survey["targets"][0]["depths"]] == [row["percent"] for row in runs["alive"]]
    for form in ("txt", "csv"):
        assert b"side" in render(survey, form)


def deepest(report):
    return max(level["depth"] for level in report["levels"] if not level["branch"])


def test_the_figures_of_plays_leave_out_the_levels_that_nobody_came_to(survey, reports):
    levels, turns = [level for report in reports for level in report["levels"]], survey["play"]["turns"]
    assert turns["levels"] == len(levels) < survey["levels"]
    assert turns["mean"] == pytest.approx(sum(level["turns"] for level in levels) / len(levels))
    assert turns["by_branch"]["side"]["total"] == sum(level["turns"] for level in levels if level["branch"]) > 0
    taken = sum(any(level["branch"] for level in report["levels"]) for report in reports)
    assert survey["branches"]["side"]["taken"] == {"keen": taken}


def test_find_agrees_with_the_runs_and_its_matches_replay_from_the_top(deadly, reports):
    scope = scope_of(deadly).played_by(deadly._snapshot, ["keen"])
    found = finish(Search(deadly._snapshot, scope, "not play.survived"))["matches"]
    ends = [(report["seed"], report["levels"][-1]) for report in reports if report["outcome"] == "dead"]
    for match, (seed, last) in zip(found, ends, strict=True):
        assert (match["seed"], match.get("branch"), match["depth"]) == (seed, last["branch"], last["depth"])
        assert "carry=1" in match["replay"]
        replay = deadly.play("crypt", seed, match["depth"], branch=match.get("branch"), persona="keen", from_top=True)
        assert (replay["outcome"], replay["turns"]) == ("dead", last["turns"])


def test_no_level_is_made_twice_and_no_cut_changes_the_result(deadly, survey, monkeypatch):
    made, make = [], runner.make
    monkeypatch.setattr(runner, "make", lambda *arguments, **keys: made.append(1) or make(*arguments, **keys))
    study = Survey(deadly._snapshot, scope_of(deadly).played_by(deadly._snapshot, ["keen"]))
    for seed in SEEDS:
        study.absorb(study._task(study.libraries, range(seed, seed + 1)))
    assert json.dumps(study.result() | {"seeds_done": len(SEEDS)}) == json.dumps(survey)
    assert len(made) == survey["levels"]


def test_fresh_plays_are_not_compared_with_carried_ones(deadly, survey):
    scope = scope_of(deadly, range(1, 2)).played_by(deadly._snapshot, ["keen"], fresh=True)
    fresh = finish(Survey(deadly._snapshot, scope))
    assert ("runs" in fresh["playtests"]["keen"], fresh["play"]["turns"]["levels"]) == (False, fresh["levels"])
    as_released = {key: value for key, value in fresh.items() if key != "plays"}
    comparison = compare(SavedSurvey.of(as_released, "old"), SavedSurvey.of(survey, "new"))
    assert "plays" in comparison["settings_differ"] and comparison["alive"] == {}
    assert "their plays are not compared" in comparison["verdict"]
    assert not [change for change in comparison["changes"] if change["figure"].startswith("play.")]


def test_a_comparison_sets_the_curves_of_two_surveys_side_by_side(survey):
    earlier = deepcopy(survey)
    then, now = (each["playtests"]["keen"]["runs"]["alive"] for each in (earlier, survey))
    then[-1] |= {"percent": 100, "low": now[-1]["high"] + 0.1, "high": 100}
    comparison = compare(SavedSurvey.of(earlier, "old"), SavedSurvey.of(survey, "new"))
    *same, last = comparison["alive"]["keen"]
    assert [(each["difference"], each["notable"]) for each in same] == [(0, False)] * (len(now) - 1)
    assert (last["difference"], last["notable"]) == (pytest.approx(now[-1]["percent"] - 100), True)
    assert b"keen alive after" in render(survey | {"comparison": comparison}, "txt")


def test_the_command_fails_on_a_missed_target_and_names_its_depth(cli, tmp_path):
    def status_with(*targets, more=()):
        write_library(tmp_path / "prefabs", arena_files("@..0", files=KEEN, depths=2, targets=list(targets)))
        return cli("survey", "keep", "--seeds", "1..2", "--targets", *more)[::2]

    assert status_with(TARGET | {"value": 95}) == (0, "")
    status, complaint = status_with(TARGET)
    assert (status, "at depth 2: it is 100 (34.24 to 100, of 2 runs), and should be 50 within 5" in complaint) == (
        1,
        True,
    )
    assert "depth 1" not in complaint
    assert status_with()[0] == status_with(TARGET, more=["--fresh"])[0] == 2


def test_a_survey_and_a_search_cover_the_levels_of_branches(deadly, survey):
    runs = [deadly.run("crypt", seed).to_dict() for seed in SEEDS]
    sides = [(run["seed"], side) for run in runs for side in run["branches"]]
    inside = [(level["seed"], level["depth"], level["difficulty"]) for _, side in sides for level in side["levels"]]
    side = survey["branches"]["side"]
    assert (survey["levels"], survey["levels_by_branch"]) == (30 + len(inside), {"side": len(inside)})
    assert (side["share"], side["total"], list(side["by_depth"])) == (len(sides) / 10, len(sides), ["1", "2", "3"])
    assert {each["depth"]: each["runs"] for each in side["stairs"]} == Counter(each["from"] for _, each in sides)
    assert {each["depth"]: each["runs"] for each in side["keys"]} == Counter(each["key"]["depth"] for _, each in sides)
    assert {each["levels"]: each["runs"] for each in side["lengths"]} == Counter(
        len(each["levels"]) for _, each in sides
    )

    def found(where, **keys):
        matches = finish(Search(deadly._snapshot, scope_of(deadly, **keys), where))["matches"]
        return [(each["seed"], each["depth"], each["figures"].get("difficulty")) for each in matches]

    assert found("in.side and difficulty") == found("difficulty", branch="side") == inside
    assert found("branch.side") == [(seed, each["from"], None) for seed, each in sides]


def test_a_survey_counts_the_failures_of_a_branch_and_the_runs_that_meet_them():
    side = SMALL | {"depths": 1, "require": [{"encounter": "wake"}]}
    files = KEEN | {"recipes/side": side, "encounters/wake": encounter("...", enabled=False)}
    library = branching_library([branch(start=1)], files, depths=2, usage=0)
    result = finish(Survey(library._snapshot, scope_of(library, range(1, 2)).played_by(library._snapshot, ["keen"])))
    assert result["failures"][0]["examples"] == [{"seed": "1", "branch": "side", "depth": 1}]
    assert [result["playtests"]["keen"]["runs"][key] for key in ("count", "failed", "alive")] == [0, 1, []]
    assert b"1 more met a level that failed" in render(result, "txt")


def test_impact_sees_an_edit_that_changes_only_a_branch():
    def library(*branches, **side):
        return branching_library(list(branches), {"recipes/side": SMALL | {"depths": 2} | side}, depths=2)._snapshot

    def changed(old, new, **keys):
        result = finish(Impact(old, new, "crypt", range(1, 2), **keys))
        return result["levels"], [(each.get("branch"), each["depth"]) for each in result["changed"]]

    old, inside = library(branch(start=1)), [("side", 1), ("side", 2)]
    assert changed(old, library(branch(start=1), width=36)) == (4, inside)
    assert changed(old, old) == (4, [])
    assert changed(library(), old) == (4, [(None, 1), *inside])
    assert changed(old, library(), branch="side") == (2, inside)


def test_releases_and_bundles_try_a_level_of_each_branch():
    library = branching_library([branch(chance=20), branch("pit", recipe="pit")], depths=2)
    recorded = {level.branch for level in recorded_levels(library._snapshot)}
    tried = {json.loads(line).get("branch") for line in Trial(library, [], "here").requests.splitlines()}
    assert recorded == tried == {None, "side", "pit"}


def test_an_entrance_is_not_starved_and_a_rule_for_the_main_line_is_not_eligible_in_a_branch():
    files = {"encounters/gate": GATE | {"weight": 1000}, "encounters/idol": {"category": "reward", "grid": "."}}
    require = [{"encounter": "idol", "once": True, "branch": "main"}]
    snapshot = branching_library([branch(entrance="gate")], files, depths=2, require=require)._snapshot
    encounters = finish(Survey(snapshot, Scope.of(snapshot, "crypt", range(1, 4))))["encounters"]
    assert (encounters["gate"]["intended_share"], encounters["idol"]["eligible"]) == (0, 6)
