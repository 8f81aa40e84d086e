import json
import subprocess

import pytest
from PIL import Image

import undercroft
from tests.support.libraries import BASE, encounter, make_library, placed, write_library
from tests.support.studies import VARIED, surveyed

RARE = {"encounters/rare": encounter("gg\n..", weight=1)}


@pytest.fixture
def varied(tmp_path):
    return write_library(tmp_path / "prefabs", VARIED)


def test_a_survey_comes_as_json_a_table_or_csv_and_can_be_compared(cli, varied, tmp_path):
    call = ("survey", "keep", "--seeds", "1..12", "--depth", "2..3")
    assert cli(*call, "-o", "saved.json") == (0, "", "")
    saved = json.loads((tmp_path / "saved.json").read_bytes())
    assert saved == surveyed(make_library(VARIED), 12, "2..3")
    assert f"things,guard,all,24,{saved['things']['guard']['total']}," in cli(*call, "--format", "csv")[1]
    assert "hoard" in cli(*call, "--format", "table")[1]
    later = json.loads(cli(*call, "--set", "usage=100", "--compare", "saved.json")[1])["comparison"]
    assert later["settings_differ"] == ["options"]
    assert "rooms.usage" in [change["figure"] for change in later["changes"] if change["notable"]]


def test_an_expectation_is_a_gate(cli, varied):
    assert cli("survey", "keep", "--seeds", "1..5", "--expect", "rooms.filled >= 4")[0] == 0
    status, out, err = cli("survey", "keep", "--seeds", "1..5", "--expect", "rooms.filled > 4")
    assert (status, json.loads(out)["expect"][0]["unmet"]) == (1, 5)
    assert "rooms.filled > 4" in err


def test_find_streams_in_seed_order_from_a_pool(cli, varied):
    query = "encounter.hoard and depth == 4"
    status, out, notes = cli("find", "keep", "--seeds", "1..100000", "--where", query, "--limit", 9, "--jobs", 2)
    assert "stopped at its limit" in notes
    seeds = [int(json.loads(line)["seed"]) for line in out.splitlines()]
    library = undercroft.load(varied)
    levels = {seed: library.generate("keep", seed, 4).to_dict() for seed in range(1, seeds[-1] + 1)}
    assert seeds == [seed for seed, level in levels.items() if "hoard" in [each["id"] for each in placed(level)]]
    assert (status, len(seeds)) == (0, 9)


def test_a_mistake_in_a_query_is_pointed_at(cli, varied):
    status, out, err = cli("find", "keep", "--where", "1 < thing.gaurd")
    assert (status, out) == (2, "")
    assert err.endswith("Did you mean thing.guard?\n  1 < thing.gaurd\n      ^^^^^^^^^^^\n")


def test_impact_lists_exactly_the_levels_that_differ(cli, varied, tmp_path):
    edited = write_library(tmp_path / "edited", VARIED | RARE)
    call = ("impact", "keep", varied, edited, "--seeds", "1..15")
    status, out, err = cli(*call, "--fail-on-change", "--pictures", "shots", "--most-pictures", 1)
    old, new = undercroft.load(varied), undercroft.load(edited)
    wanted = [
        (str(seed), depth)
        for seed in range(1, 16)
        for depth in range(1, 6)
        if old.generate("keep", seed, depth).digest != new.generate("keep", seed, depth).digest
    ]
    changed = json.loads(out)["changed"]
    assert [(change["seed"], change["depth"]) for change in changed] == wanted
    assert all("encounters/rare" in change["gained"] for change in changed)
    assert status == 1
    assert f"changes {len(dict(wanted))} of 15 seeds" in err
    (picture,) = (tmp_path / "shots").iterdir()
    with Image.open(picture) as image:
        assert (0xFF, 0xD3, 0x3D) in [color for _, color in image.getcolors(1 << 16)]


def test_impact_reads_git_revisions_and_leaves_the_work_tree_alone(cli, varied, tmp_path):
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "First"]):
        subprocess.run([*git, *arguments], cwd=tmp_path, check=True)
    assert cli("impact", "keep", "HEAD", "prefabs", "--fail-on-change")[0] == 0
    write_library(varied, VARIED | RARE)
    for old in ("HEAD", "HEAD:prefabs"):
        report = json.loads(cli("impact", "keep", old, "prefabs", "--seeds", "1..6")[1])
        assert report["files"] == {"added": ["encounters/rare"], "removed": [], "edited": []}
        assert report["changed"]
    assert (varied / "encounters/rare.toml").exists()
    status, _, err = cli("impact", "keep", "no-such-branch", "prefabs")
    assert (status, "no-such-branch" in err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--seeds", "9..1"], "9..1"),
        (["--depth", "6"], "6"),
        (["--heat", "gaurd"], "thing.guard"),
        (["--compare", "prefabs/library.toml"], "not JSON"),
        (["--jobs", 2, "--scheduler", "x"], "not both"),
    ],
)
def test_a_wrong_call_is_one_line(cli, varied, arguments, words):
    status, out, err = cli("survey", "keep", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err


@pytest.mark.parametrize("asked", ["keep", "fort"])
def test_impact_finds_a_renamed_recipe_by_either_id(cli, tmp_path, asked):
    keep = BASE["recipes/keep"] | {"require": [{"encounter": "nook", "once": True}]}
    old = write_library(tmp_path / "old", {"recipes/keep": keep})
    renamed = {"recipes/keep": None, "recipes/fort": keep | {"key": "keep"}}
    new = write_library(tmp_path / "new", renamed)
    assert cli("impact", asked, old, new, "--seeds", "1..2", "--fail-on-change")[0] == 0
    write_library(new, renamed | {"tables/loot": {"entries": [{"thing": "lever"}]}})
    report = json.loads(cli("impact", asked, old, new, "--seeds", "1..2")[1])
    assert (report["recipe"], {tuple(change["moved"]) for change in report["changed"]}) == (asked, {()})
    write_library(new, renamed | {"recipes/fort": keep})
    status, _, said = cli("impact", asked, old, new)
    assert (status, f"no recipe '{asked}'" in said) == (2, True)
