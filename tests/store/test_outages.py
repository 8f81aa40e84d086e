"""A folder that goes away, and files that the system refuses."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from tests.support.clients import client_of
from tests.support.libraries import documents, encounter, write_library
from tests.support.server import eventually
from undercroft.store import editing

NOOK = "prefabs/encounters/nook"
OTHER = documents({"it": encounter("ggg")})["it"]


@pytest.mark.parametrize("leaves_empty_folder", [False, True], ids=["moved", "unmounted"])
def test_a_missing_folder_is_an_outage_and_no_deletion(folder, database_url, leaves_empty_folder):
    away = folder.with_name("away")
    with client_of(folder, database_url=database_url) as client:
        level, etag = client.get("generate?recipe=keep&seed=1").json(), client.get(NOOK).headers["etag"]
        folder.rename(away)
        if leaves_empty_folder:
            folder.mkdir()
        eventually(lambda: client.get("state").json().get("away"), 5)
        assert client.get("generate?recipe=keep&seed=1").json() == level
        assert client.put(NOOK, json=OTHER).json()["code"] == "library-unavailable"
        assert list(folder.glob("*")) == []
        write_library(away, {"encounters/nook": encounter("**")})
        shutil.rmtree(folder, ignore_errors=True)
        away.rename(folder)

        assert client.put(NOOK, json=OTHER).status_code == 428
        assert client.put(NOOK, json=OTHER, headers={"If-Match": etag}).status_code == 412
        assert (client.get(NOOK).json()["grid"].strip(), client.get("state").json()["away"]) == ("**", False)
        assert client.get("deleted").json()["items"] == []
        assert [each["origin"] for each in client.get(f"{NOOK}/history").json()["items"]] == ["outside", "found"]


def test_an_outside_edit_in_the_middle_of_a_save_is_not_overwritten(folder, monkeypatch):
    def check_slowly(source):
        write_library(folder, {"encounters/nook": encounter("**")})

    with client_of(folder) as client:
        etag = client.get(NOOK).headers["etag"]
        monkeypatch.setattr(editing, "_require_well_formed", check_slowly)
        assert client.put(NOOK, json=OTHER, headers={"If-Match": etag}).status_code == 412
        assert client.get(NOOK).json()["grid"].strip() == "**"
        assert [each["origin"] for each in client.get(f"{NOOK}/history").json()["items"]] == ["outside", "found"]


@pytest.fixture
def windows_rules(monkeypatch):
    """A read-only file can be neither replaced nor deleted."""
    replace, unlink = Path.replace, Path.unlink

    def refuse_read_only(path):
        if os.path.lexists(path) and not path.stat().st_mode & stat.S_IWUSR:
            raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", lambda path, to: refuse_read_only(to) or replace(path, to))
    monkeypatch.setattr(Path, "unlink", lambda path, **how: refuse_read_only(path) or unlink(path, **how))


def test_only_the_read_only_file_is_refused(folder, windows_rules):
    (folder / "encounters/nook.toml").chmod(0o444)
    with client_of(folder) as client:
        assert client.put(NOOK, json=OTHER, headers={"If-Match": "*"}).status_code == 507
        assert [path.name for path in (folder / "encounters").iterdir()] == ["nook.toml"]
        assert client.put("prefabs/encounters/other", json=OTHER).status_code == 201


def test_a_rename_that_cannot_write_one_file_changes_none(folder, windows_rules):
    users = {f"encounters/user-{n}": encounter("x", legend={"x": {"table": "loot"}}) for n in range(3)}
    write_library(folder, users)
    (folder / "encounters/user-1.toml").chmod(0o444)
    before = {path: path.read_bytes() for path in folder.rglob("*.toml")}
    with client_of(folder) as client:
        refusal = client.post("prefabs/tables/loot/rename", json={"id": "swag"})
        assert (refusal.status_code, "encounters/user-1" in refusal.json()["detail"]) == (507, True)
        assert {path: path.read_bytes() for path in folder.rglob("*.toml")} == before
        assert [each["origin"] for each in client.get("prefabs/tables/loot/history").json()["items"]] == ["found"]


def test_a_damaged_database_is_named_with_its_remedy(folder):
    store = folder / ".undercroft/store.sqlite"
    store.parent.mkdir()
    store.write_bytes(b"not a database" * 100)
    with client_of(folder) as client:
        detail = client.get("deleted").json()["detail"]
        assert (f"{store} is damaged" in detail, "Move it away" in detail) == (True, True)
        store.rename(store.with_name("damaged"))
        assert client.put(NOOK, json=OTHER, headers={"If-Match": "*"}).status_code == 200
