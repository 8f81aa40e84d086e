"""Crashes, full disks and a lost database."""

import multiprocessing
import os
import random
import resource
import signal
import time
import tomllib
from concurrent.futures import ProcessPoolExecutor
from itertools import count

import httpx
import pytest
import sqlalchemy as sa

from tests.support.clients import client_of
from tests.support.server import UNDERCROFT, eventually, forked_server, serving
from undercroft.library.source import Source
from undercroft.store import editing
from undercroft.store.disk.folder import library_paths, read_library
from undercroft.store.workspace import Workspace

pytestmark = pytest.mark.slow

NOOK = "prefabs/encounters/nook"
KILLS = 200
REFS = ("tables/left", "tables/right")


def reweigh(client, weight):
    return client.put(NOOK, json=client.get(NOOK).json() | {"weight": weight}, headers={"If-Match": "*"})


def numbered(number):
    """Long, so that half of one would show."""
    return b"format = 1\nentries = []\n" + b"# version %d\n" % number * 2000


def save_until_killed(workspace, first, acknowledge):
    for number in count(first):
        editing.save(workspace, REFS[number % 2], numbered(number), "*")
        os.write(acknowledge, b"%d " % number)


def kill_savers(folder, database_url):
    """It forks, which is quick, and so it runs in a process of its own that has no other threads."""
    rng, workspace, acknowledged, first = random.Random(9), Workspace(folder, database_url), [], 2
    for number, ref in enumerate(REFS):
        editing.save(workspace, ref, numbered(number), None)
    began = time.monotonic()
    editing.save(workspace, REFS[0], numbered(-2), "*")
    one_save, newest, ahead = time.monotonic() - began, dict(zip(REFS, (-2, 1), strict=True)), 0
    paths = sorted(library_paths(folder))
    for _ in range(KILLS):
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                os.close(reading)
                own = Workspace(folder, database_url)
                # The parent has seen to the migrations, and looking again would take most of the time.
                own.database._migrated = True
                save_until_killed(own, first, writing)
            finally:
                os._exit(1)
        os.close(writing)
        with os.fdopen(reading, "rb", buffering=0) as pipe:
            said = pipe.read(64)
            time.sleep(rng.uniform(0, 1.2 * one_save))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            done = [int(word) for word in (said + pipe.readall()).split()]
        acknowledged += done
        newest |= {REFS[number % 2]: number for number in done}
        cut_short = done[-1] + 1
        if (folder / f"{REFS[cut_short % 2]}.toml").read_bytes() == numbered(cut_short):
            newest[REFS[cut_short % 2]] = cut_short
            ahead += 1
        assert all((folder / f"{ref}.toml").read_bytes() == numbered(number) for ref, number in newest.items())
        assert sorted(library_paths(folder)) == paths
        first = cut_short + 1
    kept = {revision.content for ref in REFS for revision in workspace.history.of(ref, None, 10**6)}
    assert all(Source("x.toml", numbered(number)).revision in kept for number in acknowledged)
    assert read_library(folder).errors == {}
    return len(acknowledged), ahead


def test_kill_9_in_200_saves_leaves_every_file_whole_and_every_acknowledged_save(folder, database_url):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        acknowledged, written_but_unacknowledged = pool.submit(kill_savers, folder, database_url).result()
    assert acknowledged >= KILLS
    assert written_but_unacknowledged < KILLS


def test_a_server_that_is_killed_keeps_what_it_acknowledged(folder, database_url):
    for weight in (21, 22):
        server = forked_server(folder, database_url=database_url)
        with server as (process, url), httpx.Client(base_url=f"{url}api/v1/") as client:
            assert len(client.get(f"{NOOK}/history").json()["items"]) == weight - 20
            assert reweigh(client, weight).status_code == 200
            process.kill()
        assert tomllib.loads((folder / "encounters/nook.toml").read_text(encoding="utf-8"))["weight"] == weight


def test_a_disk_with_no_room_gives_a_clear_error_and_the_old_file(folder, database_url):
    """A limit on the size of files makes the system refuse a write midway, as a full disk does."""
    server = forked_server(folder, database_url=database_url)
    before = (folder / "encounters/nook.toml").read_bytes()
    with server as (process, url), httpx.Client(base_url=f"{url}api/v1/") as client:
        client.get("state")
        limits = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (20, limits[1]))
        refusal = reweigh(client, 3).json()
        wanted = (507, "is as it was: File too large") if database_url else (503, "disk I/O error")
        assert (refusal["status"], wanted[1] in refusal["detail"]) == (wanted[0], True), refusal
        assert [path.read_bytes() for path in (folder / "encounters").iterdir()] == [before]
        assert client.get("generate?recipe=keep").status_code == 200
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, limits)
        assert reweigh(client, 3).status_code == 200
        assert len(client.get(f"{NOOK}/history").json()["items"]) == 2


@pytest.mark.parametrize(("pattern", "status"), [("encounters", 507), ("**/*", 503)])
def test_a_read_only_folder_gives_a_clear_error_and_the_old_file(folder, pattern, status):
    with client_of(folder) as client:
        share = client.post("shares", json={"recipe": "keep"}).json()
    before = (folder / "encounters/nook.toml").read_bytes()
    for path in folder.glob(pattern):
        path.chmod(0o555)
    # Root writes anywhere, unless it gives that up.
    plain = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    server = serving(folder, command=[*plain, *UNDERCROFT], may_log="Permission denied")
    with server as url, httpx.Client(base_url=f"{url}api/v1/") as client:
        refusal = reweigh(client, 3)
        assert (refusal.status_code, "Permission denied" in refusal.json()["detail"]) == (status, True)
        assert [client.get(path).status_code for path in ("generate?recipe=keep", f"shares/{share['id']}")] == [200] * 2
    assert (folder / "encounters/nook.toml").read_bytes() == before


@pytest.mark.parametrize("failure", ["stopped", "hung"])
def test_with_the_database_down_it_generates_refuses_saves_and_catches_up(folder, postgres, failure):
    with client_of(folder, database_url=postgres.new_database()) as client:
        postgres.stop() if failure == "stopped" else os.kill(postgres.pid, signal.SIGSTOP)
        try:
            before = client.get(NOOK).json()
            refusal = reweigh(client, 3)
            assert (refusal.status_code, "word" in refusal.text, client.get(NOOK).json()) == (503, False, before)
            (folder / "tables/outside.toml").write_bytes(numbered(1))
            level = client.get("generate?recipe=keep&seed=1").json()
            assert client.get("http://localhost/healthz").status_code == 200
        finally:
            postgres.start() if failure == "stopped" else os.kill(postgres.pid, signal.SIGCONT)
        eventually(lambda: client.get("prefabs/tables/outside/history").json()["items"])
        assert reweigh(client, 3).status_code == 200
        assert client.get(f"generate?recipe=keep&seed=1&library={level['library']}").json() == level


def test_a_damaged_database_is_left_alone(folder):
    store = folder / ".undercroft/store.sqlite"
    store.parent.mkdir()
    store.write_bytes(garbage := b"not a database" * 100)
    with client_of(folder) as client:
        assert (client.get("generate?recipe=keep").status_code, reweigh(client, 3).status_code) == (200, 503)
    assert store.read_bytes() == garbage


def test_a_newer_database_is_refused_by_name_and_untouched(folder, database_url):
    database = Workspace(folder, database_url).database
    with database.writing() as connection:
        connection.execute(sa.text("update alembic_version set version_num = '99'"))
    before = database_url or (folder / ".undercroft/store.sqlite").read_bytes()
    with client_of(folder, database_url=database_url) as client:
        assert client.get("generate?recipe=keep").status_code == 200
        refusal = reweigh(client, 3).json()
    name = (database_url or "store.sqlite").rpartition("/")[2]
    assert (refusal["status"], f"{name} is of format 99" in refusal["detail"]) == (503, True)
    assert before == (database_url or (folder / ".undercroft/store.sqlite").read_bytes())
    with database.transaction() as connection:
        state = "select version_num, (select count(*) from contents) from alembic_version"
        assert connection.execute(sa.text(state)).all() == [("99", 0)]


def test_a_newer_file_is_refused_by_name_and_untouched(folder):
    (path := folder / "tables/later.toml").write_bytes(newer := b"format = 2\nentries = []\nnovelty = true\n")
    with client_of(folder) as client:
        assert client.get("generate?recipe=keep").json()["skipped"] == ["tables/later.toml"]
        for method, suffix, body in (
            ("PUT", "", {"format": 1}),
            ("DELETE", "", None),
            ("POST", "/rename", {"id": "x"}),
        ):
            refusal = client.request(
                method, f"prefabs/tables/later{suffix}", json=body, headers={"If-Match": "*"}
            ).json()
            assert (refusal["code"], "tables/later.toml" in refusal["detail"]) == ("newer-format", True)
    assert path.read_bytes() == newer
