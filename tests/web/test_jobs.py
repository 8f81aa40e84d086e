import time

import pytest

import undercroft
from tests.support.clients import client_of
from tests.support.libraries import documents, encounter, write_library
from tests.support.studies import surveyed
from undercroft.store.sql import jobs as job_table
from undercroft.store.sql.database import unavailable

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


@pytest.mark.slow
def test_jobs_that_ended_are_listed_and_kept_past_many_more_and_a_restart(folder, database_url):
    drafts = {"encounters/nook": documents({"a": encounter("g..\n...", max_per_map=0)})["a"]}
    small = {"recipe": "keep", "seeds": "1-2", "depth": 1}
    with client_of(folder, database_url=database_url) as client:
        survey = waited(client, client.post("/jobs", json=small).json())
        impact = waited(client, client.post("/jobs", json={**small, "kind": "impact", "drafts": drafts}).json())
        for _ in range(26):
            search = waited(client, client.post("/jobs", json={**small, "kind": "find", "where": "depth"}).json())
        assert client.get(f"/jobs/{survey['id']}/result").json() == survey["result"]
    with client_of(folder, database_url=database_url) as client:
        running = client.post("/jobs", json=ENDLESS).json()
        first = client.get("/jobs?limit=20").json()
        listed = first["items"] + client.get(f"/jobs?after={first['next']}").json()["items"]
        assert [each["id"] for each in (*listed[:2], *listed[-2:])] == [
            each["id"] for each in (running, search, impact, survey)
        ]
        assert (len(listed), listed[1]["where"]) == (29, "depth")
        assert client.get(f"/jobs/{survey['id']}").json() == survey
        assert client.get(f"/jobs/{impact['id']}/picture?seed=2").content.startswith(b"\x89PNG")
        client.delete(f"/jobs/{survey['id']}")
        assert client.get(f"/jobs/{survey['id']}").status_code == 404


@pytest.mark.slow
def test_two_surveys_are_compared_by_id_with_the_older_first(client, folder):
    body = {"recipe": "keep", "seeds": "1..20"}
    before = waited(client, client.post("/jobs", json=body).json())
    write_library(folder, {"encounters/nook": encounter("*g.\n...", max_per_map=0)})
    after = waited(client, client.post("/jobs", json=body).json())
    comparison = client.get("/surveys/compare", params={"before": after["id"], "after": before["id"]}).json()
    assert [job["id"] for job in comparison["jobs"]] == [before["id"], after["id"]]
    assert (comparison["files"], comparison["changes"][0]["difference"]) == (["encounters/nook"], 6)
    saved = client.post("/surveys", json={"name": "old.json", "survey": before["result"]}).json()
    from_file = client.get("/surveys/compare", params={"before": after["id"], "after": saved["id"]}).json()
    assert from_file["changes"] == comparison["changes"]


def test_a_job_is_followed_and_cancelled_through_another_server(folder, database_url):
    with client_of(folder, database_url=database_url) as one, client_of(folder, database_url=database_url) as other:
        job = one.post("/jobs", json=ENDLESS).json()
        waited(other, job, lambda job: job["progress"]["done"])
        assert [each["state"] for each in other.get("/jobs").json()["items"]] == ["running"]
        other.post(f"/jobs/{job['id']}/cancel")
        job = waited(other, job)
        assert (job["state"], job["result"]["seeds_done"]) == ("cancelled", job["progress"]["done"])


def test_a_job_without_a_heartbeat_has_failed_and_frees_its_place(folder, database_url, monkeypatch):
    with client_of(folder, database_url=database_url) as client:
        monkeypatch.setattr(job_table, "time", lambda: time.time() - job_table.LOST_AFTER_SECONDS)
        for _ in range(job_table.MAX_RUNNING):
            client.app.state.workspace.jobs.add({"id": job_table.new_job_id(), "state": "running"})
        monkeypatch.setattr(job_table, "time", time.time)
        lost = client.get("/jobs").json()["items"]
        assert [(job["state"], job["error"]["code"]) for job in lost] == [("failed", "worker-lost")] * 4
        assert client.post("/jobs", json=ENDLESS).status_code == 202
        client.delete(f"/jobs/{lost[0]['id']}")
        assert client.get(f"/jobs/{lost[0]['id']}").status_code == 404


def test_a_result_waits_for_a_database_that_is_down(client, monkeypatch):
    report, refused = job_table.Jobs.report, []

    def down_until_the_end(jobs, status, result):
        if "done" not in refused:
            refused.append(status["state"])
            raise unavailable("it is down")
        return report(jobs, status, result)

    monkeypatch.setattr(job_table.Jobs, "report", down_until_the_end)
    job = client.post("/jobs", json={"recipe": "keep", "seeds": "1..2"}).json()
    assert waited(client, job, lambda job: job["state"] == "done")["result"]["seeds_done"] == 2


def test_a_job_replaces_another_only_if_it_is_sound(client):
    jobs = [client.post("/jobs", json=ENDLESS).json()["id"] for _ in range(4)]
    assert client.post("/jobs", json={**ENDLESS, "seeds": "many", "replaces": jobs[0]}).status_code == 400
    assert client.get(f"/jobs/{jobs[0]}").json()["state"] == "running"
    assert client.post("/jobs", json={**ENDLESS, "replaces": jobs[0]}).status_code == 202
    assert client.get(f"/jobs/{jobs[0]}").json()["state"] == "cancelled"


@pytest.mark.parametrize("asked", ["keep", "fort"])
def test_impact_and_its_pictures_follow_a_renamed_recipe(client, folder, asked):
    old = {"library": undercroft.load(folder).hash}
    client.post("/prefabs/recipes/keep/rename", json={"id": "fort"})
    job = client.post("/jobs", json={"kind": "impact", "recipe": asked, "seeds": "1..2", "old": old}).json()
    assert [waited(client, job)["result"][key] for key in ("levels", "changed")] == [10, []]
    assert client.get(f"/jobs/{job['id']}/picture?seed=2").content.startswith(b"\x89PNG")
