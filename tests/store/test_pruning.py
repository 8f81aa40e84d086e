import json
import shutil
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from tests.support.catalogue import FROZEN, STORED
from tests.support.clients import client_of
from tests.support.server import eventually
from undercroft.store.sql.database import Database, contents, jobs, snapshots
from undercroft.store.sql.jobs import Jobs

NOOK = "prefabs/encounters/nook"


@pytest.fixture
def client(folder, database_url, monkeypatch):
    monkeypatch.setenv("UNDERCROFT_DATABASE_URL", database_url or "")
    with client_of(folder, database_url=database_url) as started:
        yield started


@pytest.fixture
def prune(cli, folder):
    return lambda *flags: json.loads(cli("prune", folder, "--format", "json", "--older-than", *flags)[1])


def edit(client, weight):
    client.put(NOOK, json=client.get(NOOK).json() | {"weight": weight}, headers={"If-Match": "*"})
    return client.get("state").json()["library"]


def stored(client):
    return {each["hash"] for each in client.get("snapshots").json()["items"]}


def test_a_pruned_library_is_unknown_at_once(client, prune):
    pinned = f"generate?recipe=keep&seed=1&library={edit(client, 3)}"
    edit(client, 4)
    assert client.get(pinned).status_code == 200
    prune(0)
    assert client.get(pinned).json()["code"] == "unknown-library"


def test_no_job_goes_until_it_is_pruned(folder):
    kept, done = Jobs(Database(folder / "store.sqlite", nullcontext)), {"state": "done"}
    rows = [{"id": f"{number:032}", "status": done, "heartbeat": 0, "is_cancelled": False} for number in range(600)]
    with Database(folder / "store.sqlite", nullcontext).writing() as connection:
        connection.execute(jobs.insert(), rows)
    kept.add({"id": "f" * 32, **done}, {})
    assert len(kept.newest_first("", 1000)) == 601


def test_a_running_job_keeps_its_row_and_its_library(client, prune):
    job = client.post("jobs", json={"recipe": "keep", "seeds": "1..1000000"}).json()
    edit(client, 3)
    assert (prune(0)["jobs"], job["library"] in stored(client)) == ([], True)


def surveyed(client, **body):
    job = client.post("jobs", json={"recipe": "keep", "seeds": "1..2", **body}).json()
    eventually(lambda: client.get(f"jobs/{job['id']}").json()["state"] == "done")
    return job


def count_of_contents(client):
    with client.app.state.workspace.database.transaction() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(contents))


def test_it_keeps_history_and_whatever_a_share_a_job_or_a_build_needs(client, prune):
    first, draft = client.get("state").json()["library"], client.get(NOOK).json() | {"weight": 77}
    shared = edit(client, 1)
    bodies = [{}, {"drafts": {"encounters/nook": draft}}]
    shares = [client.post("shares", json={"recipe": "keep", **body}).json()["id"] for body in bodies]
    of_run = edit(client, 2)
    shares.append(client.post("shares", json={"recipe": "keep", "run": True}).json()["id"])
    pinned, loose, counted = edit(client, 3), edit(client, 4), edit(client, 5)
    jobs = [surveyed(client), surveyed(client, drafts={"encounters/nook": draft | {"weight": 78}})]
    today = edit(client, 6)

    def all_that_stays():
        history = client.get(f"{NOOK}/history").json()["items"]
        texts = [client.get(f"revisions/{each['id']}").json() for each in history]
        return texts, [client.get(f"shares/{each}").json() for each in shares]

    before, all_hashes, files = all_that_stays(), stored(client), count_of_contents(client)
    drafted = before[1][1]["level"]["library"]
    assert (prune(1)["snapshots"], prune(1)["jobs"]) == ([], [])
    assert len(prune(0, "--dry-run")["snapshots"]) == 5
    assert stored(client) == all_hashes
    assert prune(0, "--only", "snapshots", "--keep", pinned[:8])["snapshots"] == sorted([first, loose])
    last = prune(0, "--keep", pinned)
    assert (last["jobs"], last["snapshots"]) == ([job["id"] for job in jobs], sorted([counted, jobs[1]["library"]]))
    assert (client.get(f"jobs/{jobs[0]['id']}").status_code, client.get("jobs").json()["items"]) == (404, [])
    assert stored(client) == {shared, drafted, of_run, pinned, today}
    assert count_of_contents(client) == files - 1
    assert all_that_stays() == before
    for library in stored(client):
        assert client.get(f"generate?recipe=keep&seed=1&library={library}").json()["library"] == library
    assert client.get(f"generate?recipe=keep&library={loose}").json()["code"] == "unknown-library"

    client.delete(f"shares/{shares[1]}")
    assert drafted not in prune(0, "--keep", pinned)["snapshots"]
    assert prune(0, "--keep", pinned, "--undated")["snapshots"] == [drafted]


def test_a_snapshot_is_as_old_as_the_edit_that_replaced_it(client, prune):
    hashes = [client.get("state").json()["library"], edit(client, 1), edit(client, 2)]
    with client.app.state.workspace.database.writing() as connection:
        for library, days in zip(hashes, (400, 300, 2), strict=True):
            at = (datetime.now(UTC) - timedelta(days=days)).isoformat(timespec="microseconds")
            connection.execute(snapshots.update().where(snapshots.c.hash == library).values(at=at))
    assert prune(30)["snapshots"] == hashes[:1]


def test_a_hash_to_keep_that_is_not_stored_stops_it(client, cli, folder):
    edit(client, 1)
    status, _, complaint = cli("prune", folder, "--older-than", 0, "--keep", "abcdef")
    assert (status, "No library with the hash 'abcdef'" in complaint, len(stored(client))) == (2, True, 2)


def test_the_shares_of_format_1_keep_their_snapshots(cli, tmp_path):
    folder = shutil.copytree(FROZEN, tmp_path / "old")
    (folder / ".undercroft").mkdir()
    shutil.copy(STORED / "store.sqlite", folder / ".undercroft")
    assert cli("prune", folder, "--older-than", 0, "--undated")[0] == 0
    with client_of(folder) as client:
        shares = [client.get(f"shares/{each['id']}").json() for each in client.get("shares").json()["items"]]
        assert set() < {each["level"]["library"] for each in shares} <= stored(client)
