"""History follows a file, whatever it is called."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.catalogue import FROZEN, STORED
from tests.support.clients import client_of

ANY = {"If-Match": "*"}


@pytest.fixture
def client(folder, database_url):
    with client_of(folder, database_url=database_url) as started:
        yield started


def history(client, ref):
    return client.get(f"prefabs/{ref}/history").json()["items"]


def reweigh(client, ref, weight):
    assert client.put(f"prefabs/{ref}", json=client.get(f"prefabs/{ref}").json() | {"weight": weight}, headers=ANY)


def test_a_deleted_file_stays_deleted_when_another_takes_its_id(client):
    reweigh(client, "encounters/nook", 3)
    original = history(client, "encounters/nook")
    client.post("prefabs/encounters/nook/duplicate", json={"id": "copy"})
    client.delete("prefabs/encounters/nook", headers=ANY)
    client.post("prefabs/encounters/copy/rename", json={"id": "nook"})

    (gone,) = client.get("deleted").json()["items"]
    assert (gone["ref"], gone["revision"]) == ("encounters/nook", original[0]["id"])
    listed = history(client, "encounters/nook")
    assert [each for each in listed if each["file"] == gone["file"]][1:] == original
    assert [each["origin"] for each in listed if each["file"] != gone["file"]] == ["renamed", "saved"]

    assert client.post("prefabs/encounters/old/restore", json={"revision": gone["revision"]}).status_code == 200
    assert client.get("deleted").json()["items"] == []
    assert [each["origin"] for each in history(client, "encounters/old")] == ["restored", "deleted", "saved", "found"]
    assert [each["origin"] for each in history(client, "encounters/nook")] == ["renamed", "saved"]


def test_a_file_that_is_moved_from_outside_keeps_its_history(client, folder):
    (first,) = history(client, "encounters/nook")
    (folder / "encounters/nook.toml").rename(folder / "encounters/den.toml")
    assert [each["origin"] for each in history(client, "encounters/den")] == ["renamed", "found"]
    assert client.get(f"files/{first['file']}").json()["ref"] == "encounters/den"
    assert client.get("deleted").json()["items"] == []


def test_restoring_twice_is_restoring_once(client):
    client.delete("prefabs/encounters/nook", headers=ANY)
    body = {"revision": client.get("deleted").json()["items"][0]["revision"]}
    assert [client.post("prefabs/encounters/nook/restore", json=body).status_code for _ in range(2)] == [200, 200]
    assert len(history(client, "encounters/nook")) == 3


def test_what_format_1_had_lost_sight_of_is_found_again(tmp_path):
    folder = shutil.copytree(FROZEN, tmp_path / "library")
    (folder / ".undercroft").mkdir()
    with closing(sqlite3.connect(shutil.copy(STORED / "store.sqlite", folder / ".undercroft"))) as store, store:
        query = "select ref, content from revisions where ref like 'quadrants/%' order by id desc"
        ref, content = store.execute(query).fetchone()
        rows = [
            ("quadrants/copy", content, "saved", None),
            (ref, None, "deleted", None),
            (ref, content, "renamed", "quadrants/copy"),
            ("quadrants/copy", None, "renamed", ref),
        ]
        store.executemany("insert into revisions (ref, content, origin, other_ref, at) values (?, ?, ?, ?, '')", rows)
    with client_of(folder) as client:
        assert client.get("deleted").json()["items"][0]["ref"] == ref
        assert [each["origin"] for each in history(client, ref)] == ["renamed", "deleted", "saved", "found"]
