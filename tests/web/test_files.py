import codecs
import shutil
import time

import pytest

import undercroft
from tests.support.libraries import codes, encounter, recipe, write_library

pytestmark = pytest.mark.usefixtures("database_url")
NOOK = "prefabs/encounters/nook"
TOML = {"Accept": "application/toml", "Content-Type": "application/toml"}
COMMENTED = "# A quiet corner.\nformat = 1\nweight = 4  # rare\ncategory = 'reward'\ngrid = '''\n*..\n'''\n"


def version(client, path=NOOK):
    return {"If-Match": client.get(path, headers=TOML).headers["etag"]}


def change(client, path=NOOK, **keys):
    return client.put(path, json={**client.get(path).json(), **keys}, headers=version(client, path))


def history(client, path=NOOK):
    return client.get(f"{path}/history").json()["items"]


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.toml")}


def digests(folder):
    library = undercroft.load(folder)
    return [library.generate("keep", seed, 4, strict=True).digest for seed in range(12)]


def test_create_change_and_delete_need_the_right_version(client):
    path, document = "prefabs/encounters/new", {"format": 1, **encounter("|.")}
    created = client.put(path, json=document)
    first = {"If-Match": created.headers["etag"]}
    assert created.status_code == 201
    assert client.put(path, json=document).status_code == 428
    assert client.put(path, json={**document, "weight": 1}, headers=first).status_code == 200
    assert client.put(path, json={**document, "weight": 2}, headers=first).status_code == 412
    assert client.get(path).json()["weight"] == 1
    assert [client.delete(path, headers=each).status_code for each in ({}, first, version(client, path))] == [
        428,
        412,
        204,
    ]
    assert client.get(path).status_code == 404
    assert client.put(path, json=document, headers=first).status_code == 412


def with_mark_and_crlf(text):
    return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()


@pytest.mark.parametrize(
    ("encode", "saved_as"),
    [
        (str.encode, str.encode),
        (with_mark_and_crlf, with_mark_and_crlf),
        (lambda text: text.replace("\n", "\r\n").encode("utf-16"), with_mark_and_crlf),
        (lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"), lambda text: text.encode("utf-8-sig")),
    ],
)
def test_a_save_keeps_comments_order_mark_and_line_ends_and_an_edit_is_utf8(client, folder, encode, saved_as):
    path = folder / "encounters/nook.toml"
    path.write_bytes(encode(COMMENTED))
    stamp = path.stat().st_mtime_ns
    change(client)
    client.put(NOOK, content=COMMENTED, headers=TOML | version(client))
    assert (path.read_bytes(), path.stat().st_mtime_ns, len(history(client))) == (encode(COMMENTED), stamp, 2)
    change(client, weight=9, grid="g.\n..")
    assert path.read_bytes() == saved_as(COMMENTED.replace("= 4", "= 9").replace("*..", "g.\n.."))


def test_unfinished_work_is_saved_and_only_a_malformed_document_is_refused(client, folder):
    assert change(client, grid="#Q#", entrance={"nothing": 1}).status_code == 200
    before = files_of(folder)
    refused = [
        change(client, wieght=1),
        change(client, "prefabs/recipes/keep", usage="lots"),
        change(client, "library", tiles=[]),
        client.put(NOOK, content="format = ", headers=TOML | version(client)),
        client.put(NOOK, json=[1], headers=version(client)),
    ]
    assert [response.status_code for response in refused] == [422] * 5
    assert "Did you mean 'weight'?" in refused[0].json()["detail"]
    assert client.put(NOOK, content="x", headers={"Content-Type": "text/plain"}).status_code == 415
    assert files_of(folder) == before


def test_a_broken_file_can_be_read_as_text_and_mended(client, folder):
    (folder / "encounters/nook.toml").write_bytes(b"format = 1\ngrid = '''")
    assert client.get(NOOK).json()["code"] == "broken-file"
    assert client.get(NOOK, headers=TOML).text == "format = 1\ngrid = '''"
    assert next(each for each in client.get("prefabs").json()["items"] if each["id"] == "nook")["errors"] == 1
    assert client.put(NOOK, content=COMMENTED, headers=TOML | version(client)).text == COMMENTED


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("encounters/My%20Room", "'my-room'"),
        ("encounters/..%5C..%5Cevil", "'evil'"),
        ("encounters/nul", "'nul-1'"),
        ("encounters/a%0A", "'a'"),
        ("encounters/%2E%2E", "'untitled'"),
        ("%2E%2E/x", "no folder"),
        (".undercroft/lock", "no folder"),
        ("encounters/..%2F..%2Fx", "Not Found"),
    ],
)
def test_an_id_cannot_leave_the_library(client, folder, path, words):
    before = files_of(folder.parent)
    response = client.put(f"prefabs/{path}", json={"format": 1, **encounter("|.")})
    assert response.status_code in (400, 404)
    assert words in response.json()["detail"]
    assert client.post(f"{NOOK}/rename", json={"id": "../../x"}).json()["code"] == "bad-id"
    assert files_of(folder.parent) == before


def test_a_folder_that_links_out_of_the_library_is_not_written(client, folder):
    outside = shutil.move(folder / "tables", folder.parent / "outside")
    (folder / "tables").symlink_to(outside)
    assert client.put("prefabs/tables/new", json={"format": 1, "entries": []}).json()["code"] == "outside-library"


def test_renames_take_references_keys_and_history_along(client, folder):
    other = {"encounters/other": encounter("|x", legend={"x": {"table": "loot"}}, max_per_map=0)}
    write_library(folder, {**recipe(require=[{"encounter": "nook"}]), **other})
    before = digests(folder)
    assert [each["ref"] for each in client.get("prefabs/tables/loot/references").json()["items"]] == [
        "encounters/other",
        "library",
    ]
    assert client.post(f"{NOOK}/rename", json={"id": "niche"}).json()["updated"] == ["recipes/keep"]
    assert client.post("prefabs/tables/loot/rename", json={"id": "spoils"}).status_code == 200
    assert digests(folder) == before
    assert [each["origin"] for each in history(client, "prefabs/encounters/niche")] == ["renamed", "found"]
    assert client.get("deleted").json()["items"] == []
    assert client.post("prefabs/encounters/niche/rename", json={"id": "other"}).status_code == 409
    client.post("prefabs/encounters/niche/rename", json={"id": "nook"})
    assert "key" not in client.get(NOOK).json()


def test_a_duplicate_is_one_new_file_with_draws_of_its_own(client, folder):
    client.post(f"{NOOK}/rename", json={"id": "niche"})
    before = files_of(folder)
    for new_id in ("copy", "nook"):
        assert client.post("prefabs/encounters/niche/duplicate", json={"id": new_id}).status_code == 201
    after = files_of(folder)
    assert {path: after[path] for path in before} == before
    assert len(after) == len(before) + 2
    library = undercroft.load(folder)
    drawn = [
        p["prefab"] for s in range(150) for p in library.generate("keep", s, strict=True).to_dict()["placements"][4:]
    ]
    assert all(drawn.count(f"encounters/{each}") == pytest.approx(300, abs=45) for each in ("niche", "copy", "nook"))


def test_every_version_is_in_the_history_and_can_be_restored(client, folder):
    path = folder / "encounters/nook.toml"
    original = path.read_bytes()
    change(client, weight=1)
    path.write_text(COMMENTED, encoding="utf-8")
    client.delete(NOOK, headers=version(client))
    revisions = history(client)
    assert [each["origin"] for each in revisions] == ["deleted", "outside", "saved", "found"]
    (gone,) = client.get("deleted").json()["items"]
    client.post(f"{NOOK}/restore", json={"revision": gone["revision"]})
    assert path.read_text(encoding="utf-8") == COMMENTED
    assert client.post(f"{NOOK}/restore", json={"revision": revisions[-1]["id"]}).status_code == 428
    client.post(f"{NOOK}/restore", json={"revision": revisions[-1]["id"]}, headers=version(client))
    assert path.read_bytes() == original
    first = client.get(f"{NOOK}/history", params={"limit": 4}).json()
    rest = client.get(f"{NOOK}/history", params={"after": first["next"]}).json()
    assert (first["items"] + rest["items"], rest["next"]) == (history(client), None)


def test_outside_changes_are_recorded_while_nobody_asks(client, folder):
    (folder / "encounters/nook.toml").write_text(COMMENTED, encoding="utf-8")
    stored = client.app.state.workspace.history
    for _ in range(200):
        if len(stored.of("encounters/nook", None, 9)) == 2:
            break
        time.sleep(0.05)
    assert stored.of("encounters/nook", None, 9)[0].origin == "outside"
    assert (folder / ".undercroft/.gitignore").read_text(encoding="utf-8") == "*\n"


def test_a_failed_write_leaves_the_file_and_its_history_alone(client, folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before, revisions = files_of(folder), history(client)
    monkeypatch.setattr("undercroft.store.disk.atomic.os.fsync", full)
    response = change(client, weight=1)
    assert (response.status_code, "No space left" in response.json()["detail"]) == (507, True)
    assert (files_of(folder), history(client)) == (before, revisions)
    assert [path.name for path in (folder / "encounters").iterdir()] == ["nook.toml"]


def test_the_listing_pages(client):
    first = client.get("prefabs", params={"limit": 3}).json()
    rest = client.get("prefabs", params={"after": first["next"]}).json()
    assert [each["ref"] for each in first["items"] + rest["items"]] == [
        "encounters/nook",
        "quadrants/hook",
        "recipes/keep",
        "tables/loot",
    ]
    assert rest["next"] is None


def test_a_file_that_is_not_unicode_opens_whole_and_is_saved_as_utf8(client, folder):
    path, text = folder / "encounters/nook.toml", COMMENTED + 'name = "Café"\n'
    path.write_bytes(text.encode("cp1252"))
    assert client.get(NOOK, headers=TOML).text == text
    client.put(NOOK, content=text, headers=TOML | version(client))
    assert path.read_bytes() == text.encode()


def test_a_draft_that_would_break_other_files_says_so(client):
    manifest = client.get("library").json()
    del manifest["tiles"]["exit"]
    (problem,) = client.post("drafts/inspect", json={"ref": "library", "draft": manifest}).json()["problems"]
    assert "3 other files" in problem["message"]


def test_renaming_a_piece_never_takes_it_into_or_out_of_a_tag(client, folder):
    hall = encounter("P\n.", legend={"P": {"piece": "shrine"}})
    pieces = {
        "pieces/shrine": {"grid": "g"},
        "pieces/other": {"grid": "*", "tags": ["shrine"]},
        "pieces/spare": {"grid": ","},
    }
    write_library(folder, pieces | {"encounters/nook": hall})

    def rename(old, new):
        return client.post(f"prefabs/pieces/{old}/rename", json={"id": new})

    def digests():
        return [client.get(f"generate?recipe=keep&seed={seed}").json()["digest"] for seed in range(8)]

    before = digests()
    assert rename("shrine", "altar").json()["code"] == "id-is-a-tag"
    write_library(folder, pieces | {"encounters/nook": hall, "pieces/shrine": {"grid": "g", "tags": ["shrine"]}})
    assert (rename("shrine", "altar").is_success, digests()) == (True, before)
    assert rename("spare", "shrine").json()["code"] == "id-is-a-tag"


@pytest.mark.parametrize(("name", "marked"), [("Niche", "Niche (copy)"), ("n" * 200, "n" * 193 + " (copy)"), ("", "")])
def test_a_duplicates_name_says_that_it_is_a_copy(client, folder, name, marked):
    write_library(folder, {"encounters/nook": encounter("|...", name=name)})
    client.post(f"{NOOK}/duplicate", json={"id": "twin"})
    assert client.get("prefabs/encounters/twin").json() == client.get(NOOK).json() | {"name": marked}
    assert not codes(undercroft.load(folder))
