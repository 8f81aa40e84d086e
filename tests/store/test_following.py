"""References follow whatever is renamed."""

import tomllib

import pytest

import undercroft
from tests.support.clients import client_of
from tests.support.libraries import MANIFEST, encounter, write_library
from undercroft.store.creation import create_library

ANY = {"If-Match": "*"}


def rename_in_manifest(client, section, old, new):
    manifest = client.get("library").json()
    manifest[section] = {new if name == old else name: entry for name, entry in manifest[section].items()}
    assert client.put("library", json=manifest, headers=ANY).status_code == 200


def texts(folder):
    return {path: path.read_text(encoding="utf-8") for path in folder.rglob("*.toml")}


@pytest.mark.slow
@pytest.mark.parametrize("section", ["tiles", "things"])
def test_every_tile_and_thing_of_the_starter_can_be_renamed_and_renamed_back(tmp_path, section):
    create_library(folder := tmp_path / "library")
    before = texts(folder)
    with client_of(folder) as client:
        for old_suffix, new_suffix in (("", "-2"), ("-2", "")):
            manifest = client.get("library").json()
            entries = manifest[section].items()
            manifest[section] = {name.removesuffix(old_suffix) + new_suffix: entry for name, entry in entries}
            if new_suffix:
                preview = client.post(
                    "generate", json={"recipe": "dungeon", "seed": 1, "drafts": {"library": manifest}}
                )
            assert client.put("library", json=manifest, headers=ANY).status_code == 200
            library = undercroft.load(folder)
            assert library.check(sample=False) == []
            if new_suffix:
                assert library.generate("dungeon", 1).digest == preview.json()["digest"]
                assert sum(text != before[path] for path, text in texts(folder).items()) > 100
    assert {path: tomllib.loads(text) for path, text in texts(folder).items()} == {
        path: tomllib.loads(text) for path, text in before.items()
    }


def test_a_shared_glyph_is_retyped_in_every_drawing_and_gives_way_to_none(folder):
    rule = {"op": "subst", "glyphs": "?", "into": {"g": 1}}
    own = encounter("gG?", legend={"G": {"thing": "gem"}}, vary=[rule], max_per_map=0)
    write_library(folder, {"encounters/nook": own, "encounters/mine": encounter("g", legend={"g": {"thing": "coin"}})})
    before = undercroft.load(folder).generate("keep", 1, options={"usage": 100})
    with client_of(folder) as client:
        rename_in_manifest(client, "legend", "g", "G")
        assert [client.get(f"prefabs/encounters/{each}").json()["grid"][:2] for each in ("nook", "mine")] == [
            "Gg",
            "g\n",
        ]
    assert undercroft.load(folder).generate("keep", 1, options={"usage": 100}).digest == before.digest


def test_the_editor_says_how_many_files_a_name_is_in(folder):
    with client_of(folder) as client:
        manifest = client.get("library").json()
        coin = manifest["things"].pop("coin")
        (lost,) = client.post("drafts/inspect", json={"ref": "library", "draft": manifest}).json()["problems"]
        manifest["things"]["penny"] = coin
        (renamed,) = client.post("drafts/inspect", json={"ref": "library", "draft": manifest}).json()["problems"]
    assert lost["message"] == "Saving takes away the thing 'coin', which is named in 1 other file."
    assert renamed["message"] == "Saving renames the thing 'coin' to 'penny' in 1 other file."


def test_a_deleted_file_and_a_draft_catch_up_with_what_was_renamed_meanwhile(folder, database_url):
    write_library(folder, {"encounters/den": encounter("xy", legend={"x": {"table": "loot"}, "y": {"thing": "gem"}})})
    with client_of(folder, database_url=database_url) as client:
        text = client.get("prefabs/encounters/den?format=toml").text + "# Unsaved.\n"
        client.delete("prefabs/encounters/den", headers=ANY)
        (gone,) = client.get("deleted").json()["items"]
        client.post("prefabs/tables/loot/rename", json={"id": "swag"})
        client.post("prefabs/tables/swag/rename", json={"id": "hoard"})
        rename_in_manifest(client, "things", "gem", "ruby")
        client.post("prefabs/encounters/den/restore", json={"revision": gone["revision"]})
        assert client.get("prefabs/encounters/den").json()["legend"] == {
            "x": {"table": "hoard"},
            "y": {"thing": "ruby"},
        }
        followed = client.post("drafts/follow", json={"ref": "encounters/den", "texts": [text], "since": gone["id"]})
        assert followed.json()["texts"] == [text.replace("loot", "hoard").replace("gem", "ruby")]


GUARD, COIN, GEM = ({"kind": "item", "glyph": glyph, "color": f"#00000{n}"} for n, glyph in enumerate("g$*"))
OTHER = {"kind": "trap", "glyph": "^", "color": "#ffffff"}


@pytest.mark.parametrize(
    ("things", "expected"),
    [
        ({"dock": GUARD, "a": COIN, "c": GEM}, ["dock", "a", "c"]),
        ({"b": GUARD, "a": COIN, "c": GEM}, ["b", "a", "c"]),
        ({"dock": GUARD | {"kind": "trap", "glyph": "^"}, "b": COIN, "c": GEM}, ["dock", "b", "c"]),
        ({"new": OTHER, "dock": GUARD, "b": COIN, "c": GEM}, ["dock", "b", "c"]),
        ({"a": COIN, "b": GUARD, "c": GEM}, ["a", "b", "c"]),
        ({"c": GEM, "b": COIN, "a": GUARD}, ["a", "b", "c"]),
        ({"a": GUARD, "b": COIN, "trap": OTHER}, ["a", "b", "c"]),
        ({"b": GUARD | {"glyph": "$"}, "c": GEM}, ["a", "b", "c"]),
    ],
    ids=["chain", "swap", "edited too", "moved", "entries swapped", "reordered", "replaced", "deleted"],
)
def test_references_go_with_the_entry_that_was_renamed(folder, things, expected):
    manifest = MANIFEST | {"things": {"a": GUARD, "b": COIN, "c": GEM}, "legend": {}}
    write_library(folder, {"library": manifest, "encounters/nook": encounter("x", legend={"x": {"thing": [*"abc"]}})})
    with client_of(folder) as client:
        assert client.put("library", json=manifest | {"format": 1, "things": things}, headers=ANY).status_code == 200
        assert client.get("prefabs/encounters/nook").json()["legend"]["x"]["thing"] == expected
