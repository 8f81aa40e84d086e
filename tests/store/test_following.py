"""References follow whatever is renamed."""

import tomllib

import pytest

import undercroft
from tests.support.clients import client_of
from tests.support.libraries import encounter, manifest, recipe, write_library
from undercroft.analysis.editing.breakage import breakage
from undercroft.analysis.editing.renames import entry_renames, followers

ANY = {"If-Match": "*"}


def rename_in_manifest(client, sort, old, new):
    answer = client.post("library/rename", json={"sort": sort, "name": old, "to": new})
    assert answer.status_code == 200, answer.text
    return answer.json()["updated"]


def texts(folder):
    return {path: path.read_text(encoding="utf-8") for path in folder.rglob("*.toml")}


@pytest.mark.parametrize("sort", ["tiles", "things"])
def test_every_tile_and_thing_of_the_starter_can_be_renamed_and_renamed_back(starter, sort):
    def all_renamed(library, names):
        renames = {}
        for old, new in names.items():
            for each, pair in entry_renames(library, sort, old, new).items():
                renames.setdefault(each, {}).update(pair)
        return library.with_drafts({source.ref: data for source, data in followers(library, renames)})

    def data_of(library):
        return {ref: source.parsed.data for ref, source in library.sources.items()}

    before = starter._snapshot
    names = {name: f"{name}-2" for name in getattr(before.manifest, sort)}
    after = all_renamed(before, names)
    assert list(getattr(after.manifest, sort)) == list(names.values())
    assert breakage(before, after) == []
    assert sum(after.sources[ref] is not source for ref, source in before.sources.items()) > 100
    assert data_of(all_renamed(after, {new: old for old, new in names.items()})) == data_of(before)


def test_a_thing_is_renamed_in_every_file_at_once_and_keeps_its_place_and_comments(folder):
    path = folder / "library.toml"
    text = path.read_text(encoding="utf-8").replace("coin =", "# Money.\ncoin =")
    path.write_bytes(text.encode())
    with client_of(folder) as client:
        before = texts(folder)
        preview = client.post("library/rename/preview", json={"sort": "things", "name": "coin"}).json()
        assert (preview["updated"], preview["changes_levels"], preview["breaks"]) == (["tables/loot"], True, [])
        assert texts(folder) == before
        assert rename_in_manifest(client, "things", "coin", "penny") == ["tables/loot"]
    assert texts(folder) == {each: old.replace("coin", "penny") for each, old in before.items()}


@pytest.mark.parametrize(
    ("sort", "old", "new", "code"),
    [
        ("things", "coins", "penny", "unknown-name"),
        ("things", "coin", "gem", "exists"),
        ("things", "coin", "", "malformed"),
        ("things", "coin", "hostile", "name-is-a-kind"),
        ("legend", "g", "#", "exists"),
        ("legend", "g", "gg", "bad-glyph"),
        ("glyphs", "#", " ", "exists"),
        ("glyphs", " ", "x", "bad-glyph"),
    ],
)
def test_a_name_that_cannot_be_had_is_refused(folder, sort, old, new, code):
    write_library(folder, recipe(changes=[{"op": "remove", "which": "coin"}]))
    before = texts(folder)
    with client_of(folder) as client:
        assert client.post("library/rename", json={"sort": sort, "name": old, "to": new}).json()["code"] == code
    assert texts(folder) == before


def test_a_tiles_glyph_changes_in_drawings_and_not_in_patterns(folder):
    write_library(folder, {"patterns/rings": {"form": "drawing", "grid": "01\n10\n"}})
    with client_of(folder) as client:
        assert rename_in_manifest(client, "glyphs", "0", ">") == ["quadrants/hook"]
        assert client.get("library").json()["tiles"]["exit"]["glyph"] == ">"
    assert undercroft.load(folder).generate("keep", 1).rows


def test_an_order_by_a_tag_does_not_follow_an_encounter_of_that_id(folder):
    require = [{"tag": "nook", "once": True}, {"encounter": "den", "once": True, "after": "nook"}]
    files = {"encounters/den": encounter("|.."), "encounters/nook": encounter("|..", tags=["nook"])}
    write_library(folder, files | recipe(require=require))
    with client_of(folder) as client:
        assert client.post("prefabs/encounters/nook/rename", json={"id": "niche"}).json()["updated"] == []


def test_a_rename_names_the_unreadable_file_that_it_leaves_behind(folder):
    write_library(folder, {"tables/torn": "entries = [{ thing = 'coin' "})
    with client_of(folder) as client:
        (left,) = client.post("library/rename/preview", json={"sort": "things", "name": "coin"}).json()["breaks"]
    assert (left["file"], left["message"]) == ("tables/torn.toml", "It cannot be read, so 'coin' is not renamed in it.")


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
        draft = client.get("library").json()
        del draft["things"]["coin"]
        (lost,) = client.post("drafts/inspect", json={"ref": "library", "draft": draft}).json()["problems"]
    assert lost["message"] == "Saving takes away 'coin', which is named in 1 other file."


def test_a_deleted_file_and_a_draft_catch_up_with_what_was_renamed_meanwhile(folder, database_url):
    write_library(folder, {"encounters/den": encounter("xy", legend={"x": {"table": "loot"}, "y": {"thing": "gem"}})})
    with client_of(folder, database_url=database_url) as client:
        text = client.get("prefabs/encounters/den?format=toml").text + "# Unsaved.\n"
        client.delete("prefabs/encounters/den", headers=ANY)
        (gone,) = client.get("deleted").json()["items"]
        client.post("prefabs/tables/loot/rename", json={"id": "swag"})
        client.post("prefabs/tables/swag/rename", json={"id": "hoard"})
        rename_in_manifest(client, "things", "gem", "ruby")
        client.post("prefabs/encounters/den/restore", json={"revision": gone["revision"], "follow_renames": True})
        assert client.get("prefabs/encounters/den").json()["legend"] == {
            "x": {"table": "hoard"},
            "y": {"thing": "ruby"},
        }
        followed = client.post("drafts/follow", json={"ref": "encounters/den", "texts": [text], "since": gone["id"]})
        assert followed.json()["texts"] == [text.replace("loot", "hoard").replace("gem", "ruby")]


def test_a_draft_of_the_library_follows_a_rename_unless_it_has_the_new_name(folder):
    text = (folder / "library.toml").read_text(encoding="utf-8")
    drafts = [text + "# Unsaved.\n", text.replace("gem =", "sentry =")]
    with client_of(folder) as client:
        rename_in_manifest(client, "things", "guard", "sentry")
        followed = client.post("drafts/follow", json={"ref": "library", "texts": drafts, "since": 0})
    assert followed.json()["texts"] == [drafts[0].replace("guard", "sentry"), drafts[1]]


def test_neither_a_save_nor_a_restore_of_the_library_changes_another_file(folder):
    def save_with(things):
        data = {"format": 1, **manifest(things)["library"]}
        assert client.put("library", json=data, headers=ANY).status_code == 200

    with client_of(folder) as client:
        save_with({"bat": {"kind": "hostile"}})
        with_bat = client.get("library/history").json()["items"][0]["id"]
        client.put("prefabs/tables/loot", json={"format": 1, "entries": [{"thing": "bat"}]}, headers=ANY)
        save_with({"wolf": {"kind": "hostile"}})
        assert client.get("prefabs/tables/loot").json()["entries"] == [{"thing": "bat"}]
        client.put("prefabs/tables/loot", json={"format": 1, "entries": [{"thing": "wolf"}]}, headers=ANY)
        assert client.post("library/restore", json={"revision": with_bat}, headers=ANY).status_code == 200
        assert client.get("prefabs/tables/loot").json()["entries"] == [{"thing": "wolf"}]


def test_a_restore_writes_the_bytes_that_were_shown(folder):
    (folder / "encounters/nook.toml").write_bytes(
        raw := b"\xef\xbb\xbfformat = 1\r\ncategory = 'a'\r\ngrid = 'x'\r\nlegend.x.table = 'loot'\r\n"
    )
    niche, path = "prefabs/encounters/niche", folder / "encounters/niche.toml"
    with client_of(folder) as client:
        client.post("prefabs/tables/loot/rename", json={"id": "swag"})
        client.post("prefabs/encounters/nook/rename", json={"id": "niche"})
        first = {"revision": client.get(f"{niche}/history").json()["items"][-1]["id"]}
        client.post(f"{niche}/restore", json=first, headers=ANY)
        assert path.read_bytes() == raw
        shown = client.post(f"{niche}/restore/preview", json=first | {"follow_renames": True}).json()
        client.post(f"{niche}/restore", json=first | {"follow_renames": True}, headers=ANY)
    assert path.read_text(encoding="utf-8-sig") == shown["text"]
    assert (tomllib.loads(shown["text"])["legend"], shown["key"]) == ({"x": {"table": "swag"}}, "nook")
