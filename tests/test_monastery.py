"""The monastery, the small game that ships beside the starter."""

import json
from collections import Counter
from copy import deepcopy

import pytest

import undercroft
from scripts.proof.shipped import prove_monastery
from scripts.proof.tally import Tally
from tests.support.monastery import MONASTERY, broken_monastery
from tests.support.proof.judging.reading import files_in

FILES = files_in(MONASTERY)


@pytest.fixture(scope="module")
def monastery():
    return undercroft.load(MONASTERY)


@pytest.mark.slow
def test_it_is_small_and_has_no_warning(cli):
    assert len([path for path in MONASTERY.rglob("*.*") if ".undercroft" not in path.parts]) <= 70
    assert cli("check", MONASTERY, "--strict")[0] == 0


def test_every_tile_and_thing_has_a_sprite_and_every_file_a_note():
    manifest = FILES["library"]
    assert [name for name, each in (manifest["tiles"] | manifest["things"]).items() if "sprite" not in each] == [
        "earth"
    ]
    assert [ref for ref, file in FILES.items() if not file.get("notes")] == []


def test_no_rule_is_written_twice_and_each_recipe_makes_levels_of_its_own(monastery):
    holders = [part for file in FILES.values() for part in (file, *file.get("zones", ()), *file.get("schemes", ()))]
    rules = [rule for part in holders for key in ("changes", "budgets", "require") for rule in part.get(key, ())]
    without_depth = [{key: value for key, value in rule.items() if key != "depth"} for rule in rules]
    assert max(Counter(json.dumps(rule, sort_keys=True) for rule in without_depth).values()) == 1
    run = monastery.run("monastery", 1).to_dict()
    makers = {level["made_by"] for line in (run, *run["branches"]) for level in line["levels"]}
    assert makers == set(monastery.recipes)


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ("", "fits-no-room", "they name the tags entry, cloister"),
        ('tags = "library"\nweight = 0', "never-drawn", "require it"),
        ('tags = "library"', None, None),
    ],
)
def test_check_tells_of_a_new_room_that_would_never_come(monastery, keys, code, words):
    library = monastery.with_drafts({"rooms/nook": f'format = 1\n{keys}\ngrid = """\n....\n....\n...."""'})
    problems = library.check(sample=False)
    assert [(each.code, words in f"{each.message} {each.fix}") for each in problems] == [(code, True)] * bool(code)


def test_its_runs_keep_its_promises_and_those_of_any_run():
    tally = Tally()
    for seed in range(12):
        prove_monastery(seed, tally)
    assert (tally.faults, tally.counts["judged/levels"]) == ([], 12 * 11)


@pytest.mark.parametrize(
    ("depth", "thing", "promise"),
    [(1, "rat", "peace in the garth"), (2, "bell", "each relic once"), (2, "pedlar", "two shops")],
)
def test_its_judge_sees_a_thing_too_many(monastery, depth, thing, promise):
    run = deepcopy(monastery.run("monastery", 1).to_dict())
    extra = {"id": thing, "kind": FILES["library"]["things"][thing]["kind"], "uid": "extra", "at": [0, 0], "props": {}}
    run["levels"][depth - 1]["things"].append(extra)
    assert broken_monastery(run)[0].startswith(promise)


@pytest.mark.slow
def test_its_curve_holds_on_seeds_that_its_tune_never_saw(cli):
    status, _, complaint = cli(
        "survey", "monastery", "--library", MONASTERY, "--targets", "--seeds", "1001..1100", "--jobs", 1
    )
    assert status == 0, complaint
