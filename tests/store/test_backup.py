import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.support.catalogue import FROZEN, STORED
from tests.support.clients import client_of
from tests.support.libraries import MANIFEST, write_library
from undercroft.core.problems import UndercroftError
from undercroft.formats.level_schema import Level
from undercroft.store.backup import restore

NOOK = "prefabs/encounters/nook"


def files_of(folder):
    found = (path for path in folder.rglob("*") if path.suffix in (".toml", ".png"))
    return {path.relative_to(folder): path.read_bytes() for path in found}


def everything_stored(client):
    shares = [client.get(f"shares/{each['id']}").json() for each in client.get("shares").json()["items"]]
    history = client.get(f"{NOOK}/history").json()["items"]
    pinned = [client.get(f"generate?recipe=keep&seed=1&library={each['level']['library']}").json() for each in shares]
    texts = [client.get(f"revisions/{each['id']}").json() for each in history]
    return shares, history, pinned, texts, client.get("deleted").json()


@pytest.mark.parametrize("onto", ["sqlite", "postgresql"])
def test_a_backup_carries_the_library_its_history_and_its_shares(
    cli, folder, database_url, onto, postgres, monkeypatch
):
    write_library(folder, {"library": MANIFEST | {"tileset": {"image": "art/tiles.png", "size": 8}}})
    (folder / "art").mkdir()
    Image.new("RGB", (16, 16)).save(folder / "art/tiles.png")
    (folder / "tables/broken.toml").write_bytes(b"\xff = [")
    with client_of(folder, database_url=database_url) as client:
        (folder / ".undercroft/import-map.toml").write_bytes(b"format = 1\n")
        for weight in (3, 4):
            client.post("shares", json={"recipe": "keep", "force": {"prefab": "encounters/nook"}, "step": weight})
            client.put(NOOK, json=client.get(NOOK).json() | {"weight": weight}, headers={"If-Match": "*"})
        client.put("prefabs/tables/gone", json={"format": 1, "entries": []})
        client.delete("prefabs/tables/gone", headers={"If-Match": "*"})
        before = everything_stored(client)
        monkeypatch.setenv("UNDERCROFT_DATABASE_URL", database_url or "")
        assert "2 shares" in cli("backup", folder, "-o", "all.zip")[1]

    target = postgres.new_database() if onto == "postgresql" else None
    monkeypatch.setenv("UNDERCROFT_DATABASE_URL", target or "")
    assert cli("restore", "all.zip", "copy")[0] == 0
    assert files_of(Path("copy")) == files_of(folder)
    assert {"tiles.png", "import-map.toml", "broken.toml"} < {path.name for path in files_of(folder)}
    with client_of(Path("copy"), database_url=target) as client:
        assert everything_stored(client) == before
        assert client.put("prefabs/tables/new", json={"format": 1, "entries": []}).status_code == 201


def test_nothing_is_overwritten_and_a_library_can_change_its_database_in_place(cli, folder, postgres, monkeypatch):
    assert [cli("backup", folder, "-o", "all.zip")[0] for _ in range(2)] == [0, 2]
    assert "holds history or shares already" in cli("restore", "all.zip", folder)[2]
    other = write_library(Path("other"), {"recipes/keep": {"format": 1}})
    before = files_of(other)
    assert ("another recipes/keep.toml" in cli("restore", "all.zip", other)[2], files_of(other)) == (True, before)
    monkeypatch.setenv("UNDERCROFT_DATABASE_URL", postgres.new_database())
    assert json.loads(cli("restore", "all.zip", folder, "--format", "json")[1])["revisions"] == len(files_of(folder))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("backup.json", '{"format": 2}', "of format 2"),
        ("backup.json", "[]", "not a backup"),
        ("store.sqlite", "garbage" * 99, "not a database"),
        ("store.sqlite", "", "no history"),
        ("library/../outside.toml", "", "no file of a library"),
        ("library/.git/config", "", "no file of a library"),
    ],
)
def test_a_backup_that_cannot_be_trusted_writes_nothing(cli, name, content, cause):
    with ZipFile(STORED / "backup.zip") as good, ZipFile("bad.zip", "w") as bad:
        for each, data in ({each: good.read(each) for each in good.namelist()} | {name: content}).items():
            bad.writestr(each, data)
    status, _, error = cli("restore", "bad.zip", "copy")
    assert (status, cause in error, [path.name for path in Path().iterdir()]) == (1, True, ["bad.zip"]), error


@settings(max_examples=100)
@given(random=st.randoms(use_true_random=False))
def test_a_damaged_backup_is_refused_or_comes_back_whole(tmp_path_factory, random):
    raw, scratch = bytearray((STORED / "backup.zip").read_bytes()), tmp_path_factory.mktemp("damaged")
    # The zip's directory is at its end.
    raw[-random.randint(1, random.choice([2500, len(raw)]))] ^= 1 << random.randrange(8)
    (scratch / "a.zip").write_bytes(raw)
    try:
        restore(scratch / "a.zip", scratch / "copy", None)
    except UndercroftError:
        assert not (scratch / "copy").exists()
    else:
        assert files_of(scratch / "copy") == files_of(FROZEN)


@pytest.mark.parametrize("kept_as", ["database", "backup", "backup onto postgresql"])
def test_what_format_1_stored_opens_whole(tmp_path, kept_as, request):
    folder = tmp_path / "library"
    url = request.getfixturevalue("postgres").new_database() if "postgresql" in kept_as else None
    if kept_as == "database":
        (shutil.copytree(FROZEN, folder) / ".undercroft").mkdir()
        shutil.copy(STORED / "store.sqlite", folder / ".undercroft")
    else:
        restore(STORED / "backup.zip", folder, url)
    with client_of(folder, database_url=url) as client:
        for path, wanted in json.loads((STORED / "answers.json").read_bytes()).items():
            assert holds(client.get(path).json(), wanted), path
        (share,) = client.get("shares").json()["items"]
        level = Level.model_validate(client.get(f"shares/{share['id']}").json()["level"])
        assert (level.force, level.moves) == ({"prefab": "encounters/nook"}, 4)
        assert client.get(f"{share['url']}/picture.png").status_code == 200
        assert client.put("prefabs/tables/new", json={"format": 1, "entries": []}).status_code == 201


def holds(found, wanted):
    """A later version may add keys."""
    if isinstance(wanted, dict):
        return all(holds(found[key], value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(holds, found, wanted))
    return found == wanted


def test_a_backup_names_its_library_and_what_it_leaves_out(cli):
    worked_in, untouched = write_library(Path("my-library")), write_library(Path("prefabs"))
    with client_of(worked_in):
        pass
    (untouched / "art").mkdir()
    Image.new("RGB", (16, 16)).save(untouched / "art/tiles.png")
    Image.new("RGB", (8, 8)).save(untouched / "art/earlier.png")
    (untouched / "art/tiles.psd").write_bytes(b"layers")
    with (untouched / "library.toml").open("a", encoding="utf-8") as manifest:
        manifest.write('[tileset]\nimage = "art/tiles.png"\nsize = = 8\n')
    status, out, error = cli("backup", "-o", "all.zip")
    assert (status, str(untouched.resolve()) in out, out.splitlines()[2:]) == (0, True, ["  art/tiles.psd"])
    assert "undercroft backup my-library" in error
    assert cli("restore", "all.zip", "copy")[0] == 0
    assert files_of(Path("copy")) == files_of(untouched)
