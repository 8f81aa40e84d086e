"""These call the app in this process; the other hosts are only words in headers."""

import pytest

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


@pytest.mark.parametrize(("sender", "status"), [("127.0.0.1", 200), ("127.0.0.1, 192.0.2.7", 403)])
def test_a_proxy_cannot_open_a_server_that_has_no_token(client, sender, status):
    assert client.get("prefabs", headers={"X-Forwarded-For": sender}).status_code == status


def test_pages_run_only_their_own_scripts(client):
    assert "default-src 'self'" in client.get("http://localhost/").headers["content-security-policy"]
    assert client.get("http://localhost/static/lib/ui/dom.js").headers["content-type"].startswith("text/javascript")
