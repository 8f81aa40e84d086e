import csv
import io
import json
from collections import Counter
from statistics import fmean, pstdev

import pytest

from tests.support.libraries import HOOK, MANIFEST, encounter, hook, link, make_library, placed, recipe, room
from tests.support.studies import VARIED, surveyed
from undercroft import RequestError
from undercroft.analysis.measures.routes import routes_through
from undercroft.survey.comparison import SavedSurvey, compare
from undercroft.survey.output.reports import render

SEEDS = 30


@pytest.fixture(scope="module")
def library():
    return make_library(VARIED)


@pytest.fixture(scope="module")
def runs(library):
    return [library.run("keep", seed).to_dict()["levels"] for seed in range(1, SEEDS + 1)]


@pytest.fixture(scope="module")
def levels(runs):
    return [level for run in runs for level in run]


@pytest.fixture(scope="module")
def survey(library):
    return surveyed(library, SEEDS, extras=["metrics"], heat=["guard"])


MEMBERS = {
    "things": lambda level: [thing["id"] for thing in level["things"]],
    "kinds": lambda level: [thing["kind"] for thing in level["things"]],
    "encounters": lambda level: [each["id"] for each in placed(level)],
    "categories": lambda level: [each["category"] for each in placed(level)],
    "quadrants": lambda level: [each["id"] for each in level["quadrants"]],
    "events": lambda level: [each["id"] for each in level["events"]],
}


def spread(values):
    numbers = sum(values), fmean(values), pstdev(values), min(values), max(values), values.count(0) / len(values)
    return pytest.approx(dict(zip(("total", "mean", "sd", "min", "max", "none"), numbers, strict=True)), abs=1e-5)


def level_of(runs, example):
    return runs[int(example["seed"]) - 1][example["depth"] - 1]


@pytest.mark.parametrize("section", MEMBERS)
def test_a_survey_equals_counting_the_levels_one_by_one(survey, levels, section):
    assert survey["levels"] == len(levels) == 5 * SEEDS
    assert set(survey[section]) >= {name for level in levels for name in MEMBERS[section](level)} != set()
    for name, figure in survey[section].items():
        counts = [MEMBERS[section](level).count(name) for level in levels]
        assert {key: figure[key] for key in figure["by_depth"]["1"]} == spread(counts)
        assert figure["by_depth"] == {str(depth + 1): spread(counts[depth::5]) for depth in range(5)}


def test_usage_and_the_clock_are_those_of_the_levels(survey, levels):
    assert survey["rooms"]["usage"]["mean"] == pytest.approx(
        fmean(100 * len(placed(level)) / 12 for level in levels), abs=0.01
    )
    turns = [routes_through(level)[0]["turns"] for level in levels[::5]]
    assert survey["clock"]["dash_turns"]["by_depth"]["1"] == spread(turns)


def test_the_examples_of_a_bar_are_the_first_levels_in_it(survey, levels):
    bars = survey["things"]["guard"]["histogram"]
    assert sum(bar["levels"] for bar in bars) == len(levels)
    for bar in bars:
        inside = [level for level in levels if bar["from"] <= MEMBERS["things"](level).count("guard") < bar["to"]]
        assert bar["examples"] == [{"seed": level["seed"], "depth": level["depth"]} for level in inside[:3]]


def test_a_heat_map_counts_each_cell(survey, runs, levels):
    def guards(level):
        return [tuple(thing["at"]) for thing in level["things"] if thing["id"] == "guard"]

    cells = survey["heat"]["thing.guard"]["cells"]
    assert {tuple(cell["at"]): cell["count"] for cell in cells} == Counter(c for each in levels for c in guards(each))
    assert all(tuple(cell["at"]) in guards(level_of(runs, each)) for cell in cells for each in cell["examples"])


def test_a_density_plot_puts_each_level_in_the_cell_of_its_metrics(survey, runs):
    plot = next(each for each in survey["density"] if (each["x"], each["y"]) == ("metric.reward", "metric.threat"))
    assert sum(cell["levels"] for cell in plot["cells"]) == survey["levels"]
    for cell in plot["cells"]:
        kinds = MEMBERS["kinds"](level_of(runs, cell["examples"][0]))
        for kind, edge, width in zip(("item", "hostile"), cell["from"], plot["widths"], strict=True):
            assert edge <= kinds.count(kind) < edge + width


def test_familiarity_follows_each_run():
    library = make_library({f"quadrants/q{n}": hook() for n in range(19)})
    found = surveyed(library, 20)["familiarity"]
    firsts, known = Counter(), 0
    for seed in range(1, 21):
        laid = [MEMBERS["quadrants"](level) for level in library.run("keep", seed).to_dict()["levels"]]
        seen = [[name for name in now if any(name in before for before in laid[:n])] for n, now in enumerate(laid)]
        firsts[next((n + 1 for n, names in enumerate(seen) if names), None)] += 1
        known += len(seen[2])
    assert {each["depth"]: each["runs"] for each in found["first_repeat"] if each["runs"]} == firsts
    third = found["seen"]["3"]
    assert third["without_encounters"] == pytest.approx(known / 80)
    assert 0 < third["with_encounters"] < third["without_encounters"]
    assert set(found["seen"]["1"].values()) == {0}


def test_an_encounter_that_fits_nowhere_starves_and_says_why():
    giant = encounter("\n".join(["." * 12] * 12), weight=30)
    library = make_library({"encounters/giant": giant, "encounters/deep": encounter("..", depth=5)})
    found = surveyed(library, 30, 1, extras=["reasons"])["encounters"]
    assert (found["giant"]["placed"], found["giant"]["eligible"], found["giant"]["starved"]) == (0, 30, True)
    assert (found["giant"]["intended_share"], found["giant"]["commonest_rejection"]) == (0.75, "too-small")
    assert found["giant"]["drawn"] == sum(found["giant"]["rejections"].values()) >= 30
    assert (found["nook"]["actual_share"], found["nook"]["starved"]) == (1, False)
    assert (found["deep"]["eligible"], found["deep"]["commonest_rejection"]) == (0, "depth")
    assert not found["deep"]["starved"]


def test_an_encounter_held_back_by_its_cap_does_not_starve():
    found = surveyed(make_library({"encounters/once": encounter("..", weight=90)}), 30, 1)["encounters"]["once"]
    assert (found["placed"], found["capped"], found["starved"]) == (30, True, False)


def test_rooms_and_links_that_are_never_used_are_flagged():
    rooms = [*HOOK["rooms"][:2], room("closet", (3, 14, 1, 1), link("north", 0))]
    library = make_library(
        {"quadrants/hook": hook(rooms=rooms), "encounters/nook": encounter("*..\n...", max_per_map=0, link_width=1)}
    )
    unused = surveyed(library, 30, 1)["unused"]
    assert {(each["room"], each["link"], each["telling"]) for each in unused} == {
        ("closet", None, True),
        ("big", "south", True),
    }


def test_failures_are_counted_and_the_other_levels_still_are():
    giant = encounter("\n".join(["." * 12] * 12))
    library = make_library({"encounters/giant": giant, **recipe(require=[{"encounter": "giant", "depth": 2}])})
    survey = surveyed(library, 4, expect=["kind.item >= 0"])
    (failure,) = survey["failures"]
    assert (survey["levels"], survey["failed"], failure["examples"][0]) == (16, 4, {"seed": "1", "depth": 2})
    assert "giant" in failure["first"]
    assert (survey["expect"][0]["met"], survey["expect"][0]["unmet"]) == (False, 4)


def test_no_name_in_a_csv_is_a_formula():
    names = ["=1+1", "+SUM(A1)", "-2", "@cmd", " =1", "a;=1"]
    things = MANIFEST["things"] | {name: {"kind": name} for name in names}
    text = render(surveyed(make_library({"library": MANIFEST | {"things": things}}), 2, 1), "csv").decode()
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]
    assert "'=1+1" in text


def test_a_comparison_finds_what_an_edit_moved_and_not_what_luck_did(library, survey):
    saved = SavedSurvey.read(json.dumps(survey).encode("utf-16"), "saved")
    assert compare(saved, saved)["changes"] == []
    edited = library.with_drafts({"encounters/post": {"format": 1, **VARIED["encounters/post"], "grid": "ggg\nggg"}})
    changes = compare(saved, SavedSurvey.of(surveyed(edited, SEEDS), "new"))["changes"]
    assert {change["figure"] for change in changes if change["notable"]} == {"thing.guard", "kind.hostile"}


@pytest.mark.parametrize(
    ("change", "words"),
    [({"format": 2}, "format 2"), ({"kind": "find"}, "not a survey"), ({"things": {"a": 1}}, "thing.a")],
)
def test_a_file_that_is_no_survey_is_refused_with_the_cause(survey, change, words):
    with pytest.raises(RequestError, match=words):
        SavedSurvey.read(json.dumps(survey | change).encode(), "saved")
