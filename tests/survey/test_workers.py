import multiprocessing
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from threading import Event

import pytest

from tests.support.libraries import make_library
from tests.support.plugins import plugins_from, write_plugin
from tests.support.server import eventually
from tests.support.studies import VARIED, finish, survey_of
from undercroft import UndercroftError
from undercroft.formats.format import json_bytes
from undercroft.survey.scope import Scope
from undercroft.survey.search import Search
from undercroft.survey.work.cluster import Cluster
from undercroft.survey.work.parcel import Parcel
from undercroft.survey.work.workers import Pool, ThisProcess

pytestmark = pytest.mark.slow

SEEDS = 80


def full_survey():
    return survey_of(
        make_library(VARIED), SEEDS, extras=["metrics", "reasons"], heat=["kind.item"], expect=["thing.gem"]
    )


@pytest.fixture(scope="module")
def expected():
    """With every seed in one part."""
    study = full_survey()
    study.absorb(study._task(study.libraries, study.scope.seeds))
    study.seeds_done = SEEDS
    return json_bytes(study.result())


def test_a_pool_gives_the_same_bytes_and_outlives_a_lost_process(expected):
    with closing(Pool(3)) as pool:
        parts = full_survey().run(pool)
        next(parts)
        multiprocessing.active_children()[0].kill()
        with pytest.raises(UndercroftError, match="A worker process died"):
            list(parts)
        assert json_bytes(finish(full_survey(), pool)) == expected


def test_closing_a_pool_gives_up_a_part_that_would_never_end():
    study, pool = survey_of(make_library(VARIED), 10, 1), Pool(1)
    endless = pool.start(Parcel.of(study._task, study.libraries), range(1, 10**9))
    eventually(endless.running)
    pool.close()
    with pytest.raises(UndercroftError, match="A worker process died"):
        pool.wait(endless, 0)


def test_a_cancelled_study_is_that_of_the_seeds_that_were_done():
    library, cancelled = make_library(VARIED), Event()
    study = survey_of(library, 10**6, 1)
    for _ in study.run(ThisProcess(), cancelled):
        cancelled.set()
    result = study.result()
    assert result | {"seeds": ""} == finish(survey_of(library, result["seeds_done"], 1)) | {"seeds": ""}


def test_a_search_stops_at_its_limit():
    library = make_library(VARIED)
    scope = Scope.of(library._snapshot, "keep", range(1, 10**9), 3)
    result = finish(Search(library._snapshot, scope, "thing.guard > 8", limit=3))
    levels = (library.generate("keep", seed, 3).to_dict() for seed in range(1, result["seeds_done"] + 1))
    guards = {level["seed"]: sum(thing["id"] == "guard" for thing in level["things"]) for level in levels}
    wanted = [(seed, {"thing.guard": count}) for seed, count in guards.items() if count > 8]
    assert [(match["seed"], match["figures"]) for match in result["matches"]] == wanted
    assert len(wanted) == 3


@pytest.fixture
def dask(tmp_path):
    """A real scheduler on loopback, a client of it, and its two worker processes."""
    from distributed import Client

    shared = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", tmp_path / "scheduler.json"]
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *shared, "--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = {name: start("worker", "--no-nanny", "--nthreads", "1", "--name", name) for name in ("a", "b")}
        deadline = time.monotonic() + 90
        while not shared[-1].exists():
            assert time.monotonic() < deadline, "the scheduler did not start"
            time.sleep(0.1)
        client = stack.enter_context(Client(scheduler_file=str(shared[-1]), set_as_default=False))
        client.wait_for_workers(2, timeout=90)
        yield client, workers


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed_and_needs_the_same_plug_ins(dask, expected, tmp_path):
    client, workers = dask
    with (
        plugins_from(write_plugin(tmp_path / "site", "sampler")),
        closing(Cluster(client.scheduler.address)) as cluster,
    ):
        with pytest.raises(UndercroftError, match=r"with no plug-ins, and this is .* sampler 1.0") as caught:
            list(full_survey().run(cluster))
        assert caught.value.code == "cluster-differs"

    names = {address: each["name"] for address, each in client.scheduler_info()["workers"].items()}
    study, killed_at = full_survey(), None
    with closing(Cluster(client.scheduler.address)) as cluster:
        for _ in study.run(cluster):
            busy = [address for address, tasks in client.processing().items() if tasks]
            if busy and killed_at is None:
                workers[names[busy[0]]].kill()
                killed_at = study.seeds_done
    assert 0 < killed_at < SEEDS
    assert len(client.nthreads()) == 1
    assert json_bytes(study.result()) == expected
