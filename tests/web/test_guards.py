"""These call the app in this process; the other hosts are only words in headers."""

import pytest
from starlette.testclient import TestClient

from undercroft.web.app import create_app

TABLE = {"format": 1, "entries": []}


@pytest.mark.parametrize(
    ("host", "status"),
    [("127.0.0.1:8000", 200), ("[::1]:8000", 200), ("maps.example", 403), ("localhost.example", 403), ("[", 403)],
)
def test_a_foreign_host_is_refused(client, host, status):
    assert client.get("prefabs", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 201),
        ({"Origin": "http://maps.example"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_another_origin_cannot_write(client, folder, headers, status):
    assert client.put("prefabs/tables/new", json=TABLE, headers=headers).status_code == status
    assert (folder / "tables/new.toml").exists() == (status == 201)


@pytest.mark.parametrize(
    ("peer", "host", "status"),
    [("127.0.0.1", "localhost", 201), ("elsewhere", "localhost", 403), ("127.0.0.1", "maps.example", 403)],
)
def test_beyond_loopback_others_may_generate_but_not_write(folder, peer, host, status):
    with TestClient(create_app(folder, exposed=True), base_url=f"http://{host}/api/v1", client=(peer, 1)) as client:
        assert client.post("generate", json={"recipe": "keep"}).status_code == 200
        assert client.put("prefabs/tables/new", json=TABLE).status_code == status


def test_a_huge_body_is_refused(client):
    assert client.post("generate", json={"recipe": "x" * 9_000_000}).status_code == 413


def test_pages_run_only_their_own_scripts(client):
    assert "default-src 'self'" in client.get("http://localhost/").headers["content-security-policy"]
    assert client.get("http://localhost/static/lib/dom.js").headers["content-type"].startswith("text/javascript")
