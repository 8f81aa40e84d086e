import time

import pytest

import undercroft
from tests.support.libraries import documents, encounter, write_library
from tests.support.studies import surveyed

ENDLESS = {"recipe": "keep", "seeds": "1..1000000"}


def waited(client, job, until=lambda job: job["state"] != "running"):
    deadline = time.monotonic() + 120
    while not until(job := client.get(f"/jobs/{job['id']}").json()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return job


def test_each_kind_of_job_runs_on_the_library_as_it_was(client, folder):
    before = undercroft.load(folder)
    started = client.post("/jobs", json={"recipe": "keep", "seeds": "1..20"})
    drafts = {"encounters/nook": documents({"a": encounter("g..\n...", max_per_map=0)})["a"]}
    impact = client.post("/jobs", json={"kind": "impact", "recipe": "keep", "seeds": "1..3", "drafts": drafts}).json()
    search = client.post("/jobs", json={**ENDLESS, "kind": "find", "where": "thing.gem", "limit": 2}).json()
    write_library(folder, {"encounters/nook": encounter("ggg")})

    assert (started.status_code, started.headers["location"].endswith(started.json()["id"])) == (202, True)
    job = waited(client, started.json())
    assert (job["state"], job["progress"], job["result"]) == ("done", {"done": 20, "total": 20}, surveyed(before, 20))
    assert client.get(f"/jobs/{job['id']}/result?format=csv").text.startswith("section,name,depth")
    assert len(waited(client, impact)["result"]["changed"]) == 15
    assert client.get(f"/jobs/{impact['id']}/picture?seed=2&depth=3").content.startswith(b"\x89PNG")
    assert client.get(f"/jobs/{impact['id']}/picture?seed=9").status_code == 400
    assert [match["depth"] >= 3 for match in waited(client, search)["result"]["matches"]] == [True, True]


def test_a_job_is_cancelled_and_then_forgotten(client):
    jobs = [client.post("/jobs", json=ENDLESS).json() for _ in range(4)]
    assert client.post("/jobs", json=ENDLESS).json()["code"] == "too-many-jobs"
    waited(client, jobs[0], lambda job: job["progress"]["done"])
    assert client.get("/generate?recipe=keep&seed=1").status_code == 200
    assert [client.delete(f"/jobs/{job['id']}").status_code for job in jobs] == [204] * 4
    job = waited(client, jobs[0])
    assert (job["state"], job["result"]["levels"]) == ("cancelled", 5 * job["progress"]["done"])
    client.delete(f"/jobs/{job['id']}")
    assert client.get(f"/jobs/{job['id']}").status_code == 404


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"kind": "find", "where": "thing.gme"}, "bad-query"),
        ({"where": "thing.gem"}, "bad-request"),
        ({"seeds": "1..99999999"}, "too-many"),
        ({"kind": "impact", "old": {"revision": "HEAD:.."}}, "bad-revision"),
    ],
)
def test_a_wrong_job_is_refused_before_it_starts(client, body, code):
    reply = client.post("/jobs", json={"recipe": "keep", **body})
    assert (reply.status_code, reply.json()["code"]) == (400, code)
    assert client.get("/jobs").json()["items"] == []
