"""Releases: what is kept, what a request gets from one, and what is said when one is damaged or has changed."""

import json
import pickle
import re
import shutil
import subprocess
from dataclasses import replace
from unittest.mock import Mock

import pytest

import undercroft
from tests.support.clients import client_of
from tests.support.libraries import MANIFEST, encounter, make_library, manifest, write_library
from undercroft.bundling.contents import copy_library, require_soundness
from undercroft.core.fingerprint import fingerprint_of
from undercroft.engine import runner
from undercroft.game.answers import answer
from undercroft.store.disk.folder import read_source

NEW_ROOM = {"encounters/den": encounter("g*\n*g", weight=1000, max_per_map=0)}
BALANCED = manifest({"coin": MANIFEST["things"]["coin"] | {"props": {"worth": 5}}})


@pytest.fixture
def saved(cli, folder):
    """A level of the release 1.0, after which the library has changed."""
    level = undercroft.load(folder).generate("keep", 7, 2).to_dict()
    assert cli("release", "1.0", "--library", folder)[0] == 0
    assert undercroft.load(folder).hash == level["library"]
    write_library(folder, NEW_ROOM)
    assert undercroft.load(folder).generate("keep", 7, 2).fingerprint != level["fingerprint"]
    return level


def copies(folder):
    return sorted((folder / "releases/files").iterdir())


def problems(folder):
    return [each for each in undercroft.load(folder).check() if each.file.startswith("releases/")]


def test_a_save_gets_its_level_by_every_way_in(cli, folder, saved):
    library, asked = pickle.loads(pickle.dumps(undercroft.load(folder))), {"recipe": "keep", "seed": "7", "depth": 2}
    shutil.rmtree(folder / ".undercroft")
    with client_of(folder) as client:
        for name in ("1.0", saved["library"], saved["library"][:8].upper()):
            old = asked | {"library": name, "fingerprint": saved["fingerprint"]}
            words = ["--seed", 7, "--depth", 2, "--release", name, "--fingerprint", saved["fingerprint"]]
            assert [
                library.generate(**old).to_dict(),
                answer(library, json.dumps(old)),
                client.get("/generate", params=old).json(),
                client.post("/generate", json=old).json(),
                json.loads(cli("generate", "keep", "--library", folder, *words)[1]),
            ] == [saved] * 5
        stale = asked | {"fingerprint": saved["fingerprint"]}
        refused = client.get("/generate", params=stale)
        assert (refused.status_code, refused.json()["code"]) == (409, "level-changed")
    assert answer(library, json.dumps(stale))["code"] == "level-changed"
    assert cli("generate", "keep", "--library", folder, "--seed", 7, "--fingerprint", saved["fingerprint"])[:2] == (
        1,
        "",
    )


def test_a_run_has_a_fingerprint_and_comes_from_a_release(cli, folder, saved):
    library = undercroft.load(folder)
    run = library.release("1.0").run("keep", 7).to_dict()
    asked = {"recipe": "keep", "seed": "7", "fingerprint": run["fingerprint"]}
    assert run["levels"][1] == saved
    assert answer(library, json.dumps(asked | {"run": True, "library": run["library"]})) == run
    assert answer(library, json.dumps(asked | {"run": True}))["code"] == "level-changed"
    words = "run", "keep", "--library", folder, "--seed", 7, "--fingerprint", run["fingerprint"]
    assert (cli(*words)[0], json.loads(cli(*words, "--release", "1.0")[1])) == (1, run)
    with client_of(folder) as client:
        assert client.get("/run", params=asked | {"library": "1.0"}).json() == run
        assert client.post("/run", json=asked).status_code == 409


@pytest.mark.parametrize(
    ("more", "code"),
    [
        ({"library": "2.0"}, "unknown-library"),
        ({"library": "../library"}, "unknown-library"),
        ({"library": "\ud800"}, "unknown-library"),
        ({"library": 1.0}, "bad-request"),
        ({"fingerprint": 5}, "bad-request"),
        ({"fingerprint": "0" * 32, "seed": None}, "bad-seed"),
    ],
)
def test_a_wrong_request_is_refused(folder, more, code):
    assert answer(undercroft.load(folder), json.dumps({"recipe": "keep", "seed": 7} | more))["code"] == code


def test_shared_files_are_stored_once_and_a_name_is_never_overwritten(cli, folder, saved):
    before = copies(folder)
    assert cli("release", " Early  Access é", "--library", folder)[0] == 0
    assert len(copies(folder)) == len(before) + 1
    record = (folder / "releases/1.0.toml").read_bytes()
    assert cli("release", "1.0", "--library", folder)[0] == 2
    assert "already" in cli("release", "EARLY-access e\u0301", "--library", folder)[1]
    assert undercroft.load(folder).releases == ["1.0", "Early Access é"]
    assert (folder / "releases/1.0.toml").read_bytes() == record


@pytest.mark.parametrize("name", ["", " ", "../x", "a/b", "a:b", ".x", "NUL", "con.1", "x" * 65, "語" * 20, "a" * 32])
def test_a_name_that_cannot_be_kept_is_refused(cli, folder, name):
    status, _, said = cli("release", name, "--library", folder)
    assert (status, "cannot name a release" in said, (folder / "releases").exists()) == (2, True, False)


def test_a_library_with_errors_is_refused(cli, folder):
    write_library(folder, {"encounters/bad": encounter("?")})
    status, _, said = cli("release", "1.0", "--library", folder)
    assert (status, "encounters/bad.toml" in said, (folder / "releases").exists()) == (1, True, False)


def test_other_line_ends_and_a_byte_order_mark_do_no_damage(folder, saved):
    for path in [*copies(folder), folder / "releases/1.0.toml"]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert problems(folder) == []
    assert undercroft.load(folder).generate("keep", 7, 2, library="1.0").to_dict() == saved


def test_it_warns_if_git_would_not_hold_the_release(cli, folder):
    subprocess.run(["git", "init", "-q", folder], check=True)
    assert cli("release", "1", "--library", folder)[2] == ""
    (folder / ".gitignore").write_text("[Rr]eleases/\n", encoding="utf-8")
    assert "git ignores" in cli("release", "2", "--library", folder)[2]


DAMAGE = {
    "missing copy": lambda folder, _: copies(folder)[0].unlink(),
    "edited copy": lambda folder, _: copies(folder)[0].write_bytes(b"format = 1\n"),
    "lost line": lambda _, record: record.write_bytes(record.read_bytes().rstrip().rpartition(b"\n")[0]),
    "conflict": lambda _, record: record.write_bytes(b"<<<<<<< HEAD\n" + record.read_bytes()),
    "empty": lambda _, record: record.write_bytes(b""),
    "twin": lambda _, record: shutil.copy(record, record.with_suffix(".toml.txt")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_release_is_named_everywhere(cli, folder, saved, damage):
    DAMAGE[damage](folder, folder / "releases/1.0.toml")
    words = "The release '1.0' is damaged"
    for command in (
        ["check", folder],
        ["release", "--library", folder],
        ["bundle", "web", "--library", folder, "-o", "out"],
    ):
        status, *said = cli(*command)
        assert (status, words in "".join(said)) == (1, True)
    library = undercroft.load(folder)
    for name in ("1.0",) if damage == "twin" else ("1.0", saved["library"]):
        assert words in answer(library, json.dumps({"recipe": "keep", "library": name}))["error"]
    assert library.generate("keep").skipped == ()


def test_naming_the_same_library_again_mends_its_copies(cli, folder):
    cli("release", "1.0", "--library", folder)
    copies(folder)[0].write_bytes(b"?")
    assert (cli("release", "1.0", "--library", folder)[0], problems(folder)) == (0, [])


def test_check_and_bundle_tell_when_this_version_gives_other_levels(folder, saved):
    record, said = folder / "releases/1.0.toml", []
    text = record.read_text(encoding="utf-8")
    record.write_text(re.sub('(seed = "2".*fingerprint = ")\\w+', "\\g<1>" + "0" * 32, text), encoding="utf-8")
    (problem,) = problems(folder)
    assert (problem.severity, problem.code) == ("warning", "release-changed")
    assert "1 of the 3 that it recorded, of keep. Seed 2, depth 3" in problem.message
    assert 'seed = "2"' in text.splitlines()[problem.line - 1]
    require_soundness(undercroft.load(folder), said.append)
    assert (len(said), problem.message in said[0], "is no release" in said[1]) == (2, True, True)


def test_a_raised_engine_is_told_though_the_recorded_levels_are_the_same(folder, saved, monkeypatch):
    usual = runner.generator_of
    monkeypatch.setattr(runner, "generator_of", lambda plan: replace(usual(plan), engine=99))
    assert ["and is 99" in each.message for each in problems(folder)] == [True]


def test_a_bundles_library_a_backup_and_a_pruned_folder_hold_it(cli, folder, saved, tmp_path):
    copy_library(undercroft.load(folder), tmp_path / "bundled")
    assert cli("prune", folder, "--older-than", 0, "--undated")[0] == 0
    assert "Left out" not in cli("backup", folder, "-o", "all.zip")[1]
    assert cli("restore", "all.zip", "restored")[0] == 0
    for place in (tmp_path / "bundled", tmp_path / "restored", folder):
        assert undercroft.load(place).generate("keep", 7, 2, library=saved["library"]).to_dict() == saved
    copies(folder)[0].unlink()
    assert "The release '1.0' is damaged" in cli("backup", folder, "-o", "damaged.zip")[2]


def test_the_workbench_names_and_lists_them_and_sees_one_go(folder):
    with client_of(folder) as client:
        assert [client.post("/releases", json={"name": "Beta"}).status_code for _ in range(2)] == [201, 200]
        write_library(folder, NEW_ROOM)
        assert client.post("/releases", json={"name": "beta"}).status_code == 409
        (listed,) = client.get("/releases?sample=true").json()["items"]
        assert (listed["name"], listed["problems"]) == ("Beta", [])
        assert client.get("/generate?recipe=keep&library=beta").json()["library"] == listed["library"]
        (folder / "releases/beta.toml").unlink()
        assert client.get("/generate?recipe=keep&library=beta").status_code == 404


def test_the_layout_is_blind_to_props_alone():
    def level(files):
        return make_library(files).generate("keep", 7, 2).to_dict()

    slow_floor = manifest(tiles=MANIFEST["tiles"] | {"floor": MANIFEST["tiles"]["floor"] | {"props": {"cost": 2}}})
    other_thing = {"tables/loot": {"entries": [{"thing": "gem"}]}}
    first, *others = map(level, ({}, BALANCED, slow_floor, other_thing, NEW_ROOM))
    assert first["fingerprint"] == fingerprint_of(first)
    assert [each["fingerprint"] == first["fingerprint"] for each in others] == [False] * 4
    assert [each["layout"] == first["layout"] for each in others] == [True, True, False, False]


def test_impact_against_a_release_tells_layouts_from_numbers(cli, folder):
    def impact(form):
        return cli("impact", "keep", "1.0", folder, "--seeds", "1..6", "--depth", 1, "--jobs", 1, "--format", form)[1]

    cli("release", "1.0", "--library", folder)
    write_library(folder, BALANCED)
    report = json.loads(impact("json"))
    assert (report["changed_levels"] > 0, report["changed_layouts"]) == (True, 0)
    assert "numbers only" in impact("txt")
    write_library(folder, BALANCED | NEW_ROOM)
    assert (json.loads(impact("json"))["changed_layouts"] > 0, ",layout" in impact("csv")) == (True, True)


def test_a_deleted_release_takes_the_copies_that_no_other_uses(cli, folder, saved):
    first = copies(folder)
    assert cli("release", "2.0", "--library", folder)[0] == 0
    assert cli("release", "3.0", "--delete", "--library", folder)[0] != 0
    assert "and 1 file that" in cli("release", "2.0", "--delete", "--library", folder)[1]
    assert (copies(folder), undercroft.load(folder).releases, problems(folder)) == (first, ["1.0"], [])


def test_pruning_takes_the_copies_of_a_record_that_was_deleted_unless_another_is_damaged(cli, folder, saved):
    first, record = copies(folder), folder / "releases/1.0.toml"
    assert cli("release", "2.0", "--library", folder)[0] == 0
    (folder / "releases/2.0.toml").unlink()
    (notes := folder / "releases/files/notes.txt").write_text("Not a copy.")
    both, whole = copies(folder), record.read_bytes()
    record.write_bytes(whole[:-20])
    assert cli("prune", folder, "--older-than", 9)[0] == 0
    record.write_bytes(whole)
    assert "Would delete 1 file" in cli("prune", folder, "--older-than", 9, "--dry-run")[1]
    assert copies(folder) == both
    assert cli("prune", folder, "--older-than", 9)[0] == 0
    assert copies(folder) == sorted([*first, notes])


def test_a_listing_reads_each_record_twice_at_most_and_each_copy_once(cli, folder, monkeypatch):
    for number in range(6):
        assert cli("release", f"1.{number}", "--library", folder)[0] == 0
    readers = {module: Mock(wraps=read_source) for module in ("shelf", "copies")}
    for module, reader in readers.items():
        monkeypatch.setattr(f"undercroft.store.releases.{module}.read_source", reader)
    assert cli("release", "--library", folder)[1].count("\n") == 6
    assert (readers["shelf"].call_count, readers["copies"].call_count) == (12, len(copies(folder)))
