"""These call the app in this process; the other hosts are only words in headers."""

import json
import re
import time

import pytest

from tests.support.clients import client_of
from tests.support.server import AS_BUILD, AS_EDITOR, GENERATE_TOKEN, TOKEN
from undercroft.formats.redaction import redacted
from undercroft.web.access import SESSION_SECONDS

SITE = "https://maps.example"
TABLE = {"format": 1, "entries": []}


@pytest.fixture
def guarded(folder):
    with client_of(folder, SITE, token=TOKEN, generate_token=GENERATE_TOKEN) as client:
        client.follow_redirects = False
        yield client


def sign_in(client, token=TOKEN, wanted=""):
    return client.post(f"{SITE}/sign-in", data={"token": token, "next": wanted})


def let_in(client, headers):
    """The routes of the spec that the guards pass."""
    spec = client.get(f"{SITE}/openapi.json", headers=AS_EDITOR).json()
    routes = [(method.upper(), path) for path, methods in spec["paths"].items() for method in methods]
    assert len(routes) > 50
    return {
        f"{method} {path.removeprefix('/api/v1')}"
        for method, path in routes
        if client.request(method, SITE + re.sub(r"\{.*?}", "x", path), headers=headers).status_code not in (401, 403)
    }


def test_each_token_opens_exactly_its_routes(guarded):
    public = {"GET /shares/{id}", "GET /shares/{id}/routes"}
    generating = {f"{method} /{path}" for method in ("GET", "POST") for path in ("generate", "run", "routes")}
    assert let_in(guarded, {}) == let_in(guarded, {"Authorization": f"Bearer {TOKEN}x"}) == public
    assert let_in(guarded, AS_BUILD) == public | generating | {"POST /levels"}
    assert guarded.get("generate?recipe=keep", headers=AS_BUILD).status_code == 200
    assert guarded.put("prefabs/tables/new", json=TABLE, headers=AS_EDITOR).status_code == 201
    assert guarded.get("prefabs").headers["www-authenticate"] == "Bearer"
    assert guarded.get(f"{SITE}/healthz").status_code == 200


def test_anyone_may_read_the_manual_and_it_tells_nothing_of_the_library(guarded):
    for path in ("manual", "manual/deployment", "manual?q=token", "manual/pictures/runs.png", "manual/schemas"):
        reply = guarded.get(f"{SITE}/{path}")
        assert (reply.status_code, b'name="installed"' in reply.content) == (200, False)
    assert [guarded.get(f"{SITE}/manuals").status_code, guarded.post(f"{SITE}/manual").status_code] == [303, 401]


def test_a_browser_signs_in_once_and_comes_back_to_its_page(guarded):
    detour = guarded.get(f"{SITE}/preview?seed=7")
    assert (detour.status_code, detour.headers["location"]) == (303, "/sign-in?next=preview%3Fseed%3D7")
    assert [sign_in(guarded, wrong).status_code for wrong in ("", "é", GENERATE_TOKEN)] == [403] * 3
    assert not guarded.cookies
    welcome = sign_in(guarded, wanted="preview?seed=7")
    cookie = welcome.headers["set-cookie"]
    assert welcome.headers["location"] == "/preview?seed=7"
    assert ({"HttpOnly", "Secure", "SameSite=lax"} <= set(cookie.split("; ")), TOKEN in cookie) == (True, False)
    assert guarded.put("prefabs/tables/a", json=TABLE).status_code == 201
    assert guarded.put("prefabs/tables/b", json=TABLE, headers={"Origin": "https://other.example"}).status_code == 403
    guarded.post(f"{SITE}/sign-out")
    assert guarded.get("prefabs").status_code == 401


@pytest.mark.parametrize("wanted", ["//other.example", "\\other.example", "\t/other.example", "https://other.example"])
def test_signing_in_leads_to_no_other_site(guarded, wanted):
    assert re.match(r"/[\w%]", sign_in(guarded, wanted=wanted).headers["location"])


def test_a_session_ends_with_its_time_or_its_token_and_cannot_be_forged(guarded, folder, monkeypatch):
    name, session = sign_in(guarded).headers["set-cookie"].partition(";")[0].split("=")

    def status(value=session, token=TOKEN):
        with client_of(folder, SITE, token=token) as other:
            return other.get("state", headers={"Cookie": f"{name}={value}"}).status_code

    assert [status(), status(f"9{session}"), status("."), status(token=TOKEN * 2)] == [200, 401, 401, 401]
    later = time.time() + SESSION_SECONDS + 1
    monkeypatch.setattr("undercroft.web.access.time.time", lambda: later)
    assert status() == 401


def test_a_share_opens_without_a_token_and_shows_that_level_alone(guarded):
    secret = {"format": 1, "category": "test", "depth": [5, 5], "grid": "..."}
    drafts = {"encounters/unannounced": secret, "encounters/unfinished": "format = ["}
    asked = {"recipe": "keep", "seed": 1, "drafts": drafts}
    share = guarded.post("shares", json=asked, headers=AS_EDITOR).json()
    path, names = f"shares/{share['id']}", ("unannounced", "unfinished")
    assert all(name in guarded.get(path, headers=AS_EDITOR).text for name in names)
    urls = [path, f"{path}/routes", share["url"], f"{share['url']}/picture.png"]
    for headers in ({}, AS_BUILD):
        replies = [guarded.get(url, headers=headers) for url in urls]
        assert [reply.status_code for reply in replies] == [200] * 4
        assert not any(name in reply.text for name in names for reply in replies)
        assert all(replies[0].json()["level"][key] == share["level"][key] for key in ("rows", "things", "digest"))
    refused = [guarded.get(f"{path}/today"), guarded.get("shares"), guarded.delete(path)]
    assert [reply.status_code for reply in refused] == [401] * 3
    guarded.delete(path, headers=AS_EDITOR)
    assert [guarded.get(url).status_code for url in urls] == [404] * 4


@pytest.mark.slow
@pytest.mark.parametrize("recipe", ["garrison", "dungeon", "overworld"])
def test_a_strangers_trace_names_nothing_that_the_level_lacks(starter, recipe):
    sources = starter._snapshot.sources.values()
    files = [each for each in sources if each.folder in ("quadrants", "encounters", "events", "machines", "quests")]
    # Only names of two words or more, since one word may be there by chance.
    names = {each.id: (each.id, each.parsed.data.get("name", each.id)) for each in files if "-" in each.id}
    names |= {thing: (thing,) for thing in starter._snapshot.manifest.things if "-" in thing}
    told_to_editors = 0
    for seed in range(40):
        depth, options = (1, {"span": [1, 1], "origin": [seed, 1]}) if recipe == "overworld" else (seed % 10 + 1, {})
        level = starter.generate(recipe, seed, depth, options, trace=True).to_dict()
        held = json.dumps([level | {"trace": None}, [step["things"] for step in level["trace"]]])
        absent = [name for key, both in names.items() if key not in held for name in both if name not in held]
        pattern = re.compile(
            rf"(?<![\w-])({'|'.join(re.escape(name) for name in absent if not name.isalpha())})(?![\w-])"
        )
        told_to_editors += len(pattern.findall(json.dumps(level)))
        assert pattern.findall(json.dumps(redacted(level))) == []
    assert told_to_editors > 40


@pytest.mark.parametrize("arrives_as", ["/maps", ""])
def test_links_and_cookies_follow_the_public_url_whatever_a_proxy_sends(folder, arrives_as):
    inner = f"http://workbench:8000{arrives_as}"
    with client_of(folder, inner, token=TOKEN, public_url="https://Maps.example:443/maps/") as client:
        client.follow_redirects = False
        share = client.post("shares", json={"recipe": "keep"}, headers=AS_EDITOR | {"Origin": SITE}).json()
        assert share["url"] == f"{SITE}/maps/s/{share['id']}"
        assert '<base href="/maps/">' in client.get(f"{inner}/s/{share['id']}").text
        assert client.get(f"{inner}/static/lib/ui/dom.js").status_code == 200
        assert client.get(f"{inner}/survey").headers["location"] == "/maps/sign-in?next=survey"
        cookie = client.post(f"{inner}/sign-in", data={"token": TOKEN}).headers["set-cookie"]
        assert {"Path=/maps/", "Secure"} <= set(cookie.split("; "))


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"HOST": "0.0.0.0"}, "editor token in UNDERCROFT_TOKEN"),
        ({"PUBLIC_URL": SITE}, "editor token in UNDERCROFT_TOKEN"),
        ({"TOKEN": "hunter2"}, "16 or more"),
        ({"GENERATE_TOKEN": TOKEN}, "beside it"),
        ({"TOKEN": TOKEN, "GENERATE_TOKEN": TOKEN}, "must differ"),
        ({"TOKEN": TOKEN, "PUBLIC_URL": "maps.example"}, "should look like"),
        ({"TOKEN": TOKEN, "PUBLIC_URL": f"{SITE}/edit"}, "cannot start with /edit"),
        ({"DATABASE_URL": "mysql://me:hunter2@localhost/maps"}, "UNDERCROFT_DATABASE_URL"),
        ({"WORKERS": "many"}, "UNDERCROFT_WORKERS"),
    ],
)
def test_a_server_with_a_wrong_setting_refuses_to_start(cli, monkeypatch, settings, named):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it began to listen"))
    for name, value in settings.items():
        monkeypatch.setenv(f"UNDERCROFT_{name}", value)
    status, _, error = cli("serve", "library")
    assert (status, named in error, "hunter2" in error, error.count("\n")) == (2, True, False, 1), error


def test_a_cookie_from_when_it_was_served_higher_up_neither_blocks_nor_outlasts_a_sign_in(folder):
    with client_of(folder, token="the-token-of-last-year") as client:
        client.post("http://localhost/sign-in", data={"token": "the-token-of-last-year"})
        outdated = client.cookies
    with client_of(folder, token=TOKEN) as client:
        client.post("http://localhost/sign-in", data={"token": TOKEN})
        still_valid = client.cookies
    for cookies in (outdated, still_valid):
        with client_of(folder, "http://localhost/maps", token=TOKEN, public_url="http://localhost/maps") as client:
            client.cookies = cookies
            client.post("http://localhost/maps/sign-in", data={"token": TOKEN})
            for page in ("", "preview", "survey", "edit/library", "docs"):
                assert "Sign out" in client.get(f"http://localhost/maps/{page}").text
            client.post("http://localhost/maps/sign-out")
            assert client.get("state").status_code == 401
