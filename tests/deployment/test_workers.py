"""Several uvicorn workers behind one port."""

from contextlib import closing

import httpx
import psutil
import pytest

from tests.support.server import UNDERCROFT, environment, eventually, server_process

pytestmark = pytest.mark.slow

ENDLESS = {"recipe": "keep", "seeds": "1..1000000"}


def own_client(url, paused):
    """Its connection stays with the worker that took it, which is not the paused one."""
    client = httpx.Client(base_url=f"{url}api/v1/", timeout=60)
    paused.suspend()
    try:
        client.get(f"{url}healthz")
    finally:
        paused.resume()
    return client


def test_workers_share_their_jobs_and_outlive_each_other_but_not_their_supervisor(folder):
    # In a session of its own, Linux gives the jobs a share of the cores although they yield to the other tests.
    command, env = ["setsid", *UNDERCROFT, "serve", folder, "--port", "0"], environment(workers=2, jobs=1)
    with server_process(command, env, may_log="resource_tracker|warnings.warn") as (server, url):

        def both_workers():
            found = [each for each in psutil.Process(server.pid).children() if "spawn_main" in str(each.cmdline())]
            return len(found) == 2 and found

        first, second = eventually(both_workers)
        with closing(own_client(url, second)) as one, closing(own_client(url, first)) as other:
            asked = {"kind": "impact", "recipe": "keep", "seeds": "1..2", "drafts": {"encounters/nook": None}}
            impact = one.post("jobs", json=asked).headers["location"]
            eventually(lambda: all(client.get(impact).json()["result"] for client in (one, other)))
            assert other.get(f"{impact}/result").json()["changed_seeds"] == 2
            assert other.get(f"{impact}/picture?seed=1").content.startswith(b"\x89PNG")

        # An idle connection is closed after five seconds, and its client might then have got the other worker.
        with closing(own_client(url, second)) as one, closing(own_client(url, first)) as other:
            jobs = [one.post("jobs", json=ENDLESS).headers["location"] for _ in range(4)]
            assert other.post("jobs", json=ENDLESS).status_code == 429
            other.delete(jobs[0])
            eventually(lambda: other.get(jobs[0]).json()["state"] == "cancelled")
            first.kill()
            assert eventually(lambda: other.get(jobs[1]).json()["error"])["code"] == "worker-lost"
            assert other.post("jobs", json={"recipe": "keep"}).status_code == 202

        server.kill()
        eventually(lambda: not second.is_running() or second.status() == psutil.STATUS_ZOMBIE)
