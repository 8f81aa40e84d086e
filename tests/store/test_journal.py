"""A process that dies at any point of a change to several files."""

import shutil
from itertools import count
from pathlib import Path

import pytest

import undercroft
from tests.support.clients import client_of
from tests.support.forked import ForkedScript
from tests.support.libraries import encounter, write_library
from tests.support.server import environment, serving

pytestmark = pytest.mark.slow

USERS = {f"encounters/user-{n}": encounter("x.", legend={"x": {"table": "loot", "props": {"n": n}}}) for n in range(2)}
USERS["encounters/minted"] = encounter("x.", legend={"x": {"thing": "coin"}})
# Each write ends in an fsync of its folder, so this dies before and after every one of them in turn.
DYING = """
import os, sys
from pathlib import Path
from undercroft.cli import execute
from undercroft.store import editing
from undercroft.store.workspace import Workspace

folder, left, fsync = Path(sys.argv[1]), int(sys.argv[2]), os.fsync

def dying(descriptor):
    global left
    if (left := left - 1) < 0:
        os._exit(9)
    fsync(descriptor)

os.fsync = dying
workspace = Workspace(folder, os.environ.get("UNDERCROFT_DATABASE_URL"))
"""
OPERATIONS = {
    "rename": "editing.rename(workspace, 'tables/loot', 'swag', None)",
    "rename a thing": "editing.rename_entry(workspace, 'things', 'coin', 'penny', None)",
    "import": "execute(['import', '--library', str(folder), *map(str, folder.parent.glob('*.txt'))])",
}


def died(operation, folder, writes, database_url=None):
    child = ForkedScript(DYING + operation, [folder, writes], environment(database_url=database_url))
    said = child.communicate(timeout=60)[1]
    assert child.returncode in (0, 9), said
    return child.returncode == 9


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.toml")}


@pytest.mark.parametrize("operation", OPERATIONS)
def test_it_is_finished_or_undone_at_the_next_start(tmp_path, operation):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("...\n...\n", encoding="utf-8")
    untouched, finished = (write_library(tmp_path / name, USERS) for name in ("untouched", "finished"))
    assert not died(OPERATIONS[operation], finished, 10**6)
    whole, hashes = [files_of(untouched), files_of(finished)], {undercroft.load(f).hash for f in (untouched, finished)}
    outcomes = []
    for writes in count():
        folder = shutil.copytree(untouched, tmp_path / f"killed-{writes}")
        if not died(OPERATIONS[operation], folder, writes):
            break
        # A game's build may read the folder before any server has started.
        assert undercroft.load(folder).hash in hashes
        with client_of(folder) as client:
            outcomes.append(whole.index(files_of(folder)))
            assert client.get("deleted").json()["items"] == []
            for each in client.get("prefabs").json()["items"]:
                history = client.get(f"prefabs/{each['ref']}/history").json()["items"]
                assert (history[0]["etag"], history[0]["origin"] == "outside") == (each["etag"], False)
    assert outcomes == sorted(outcomes)
    assert (outcomes[0], outcomes.count(1) >= 4) == (0, True)


def test_an_edit_made_before_the_next_start_is_kept(folder, database_url):
    write_library(folder, USERS)
    assert died(OPERATIONS["rename"], folder, 4, database_url)
    edited = folder / "encounters/user-1.toml"
    edited.write_bytes(text := edited.read_bytes() + b"# Mine.\n")
    with client_of(folder, database_url=database_url) as client:
        assert [path.name for path in (folder / "tables").glob("*.toml")] == ["loot.toml"]
        assert not [each for each in client.get("problems").json()["items"] if each["severity"] == "error"]
        assert edited.read_bytes() == text
        assert client.get("prefabs/encounters/user-1/history").json()["items"][0]["origin"] == "outside"


@pytest.mark.parametrize("writes", [1, 2, 6, 11])
def test_a_restore_is_finished_when_the_server_starts(cli, folder, writes):
    with client_of(folder) as client:
        share = client.post("shares", json={"recipe": "keep"}).json()
    cli("backup", folder, "-o", "all.zip")
    copy = Path("copy").resolve()
    assert died("execute(['restore', 'all.zip', str(folder)])", copy, writes)
    with serving(copy):
        assert files_of(copy) == files_of(folder)
    with client_of(copy) as client:
        assert client.get(f"shares/{share['id']}").json() == share
