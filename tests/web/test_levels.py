from io import BytesIO

import pytest
from PIL import Image
from starlette.testclient import TestClient

import undercroft
from tests.support.libraries import encounter, hook, placed, recipe, write_library
from undercroft.analysis.measures.routes import route_figures
from undercroft.web.app import create_app

LEVEL = {"recipe": "keep", "seed": "7"}


def test_get_and_post_give_what_python_gives(client, folder):
    seed = 5313719195296785585
    expected = undercroft.load(folder).generate("keep", seed, 2, {"usage": 100, "flags": ["a"]}, trace=True).to_dict()
    query = {"recipe": "keep", "seed": seed, "depth": 2, "trace": True}
    assert client.get("generate", params={**query, "set": ["usage=100", 'flags=["a"]']}).json() == expected
    assert client.post("generate", json={**query, "options": {"usage": 100, "flags": ["a"]}}).json() == expected
    assert expected["seed"] == "5313719195296785585"


def test_other_formats(client):
    assert len(client.get("generate", params={**LEVEL, "format": "txt"}).text.splitlines()) == 40
    picture = client.get("generate", params={**LEVEL, "format": "png"})
    assert (picture.headers["content-type"], Image.open(BytesIO(picture.content)).size) == ("image/png", (480, 480))


@pytest.mark.parametrize(
    ("query", "status", "code", "words"),
    [
        ({"recipe": "kep"}, 404, "unknown-recipe", "'kep'"),
        ({"seed": ""}, 400, "bad-seed", "seed"),
        ({"seed": "\x00"}, 400, "bad-seed", "seed"),
        ({"depth": "deep"}, 400, "bad-depth", "'deep'"),
        ({"depth": 10**30}, 400, "bad-depth", "1 to 5"),
        ({"set": "usage"}, 400, "bad-option", "'usage'"),
        ({"set": "usage=1979-05-27"}, 400, "bad-option", "'usage'"),
        ({"set": "fixtures=[{thing='a',props={x=nan}}]"}, 400, "bad-option", "'fixtures'"),
        ({"set": "size=21"}, 422, "no-quadrant", "size 21"),
        ({"format": "bmp"}, 400, "bad-request", "'bmp'"),
        ({"library": "0123"}, 404, "unknown-library", "'0123'"),
    ],
)
def test_a_bad_call_is_a_problem_document_that_names_it(client, query, status, code, words):
    response = client.get("generate", params={**LEVEL, **query})
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert (response.json()["code"], response.json()["status"]) == (code, status)
    assert words in response.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"[" * 100_000,
        b'{"recipe": "keep", "sead": 1}',
        b'{"recipe": "keep", "seed": 1.5}',
        b'{"recipe": "keep", "seed": "\\ud800"}',
        b'{"recipe": "\\ud800"}',
        b'{"recipe": "keep", "options": {"usage": NaN}}',
        b'{"recipe": "keep", "drafts": {"../x": {}}}',
        b'{"recipe": "keep", "drafts": {"encounters/x": {"a": [null]}}}',
        b'{"recipe": "keep", "drafts": {"library": null}}',
        b'{"recipe": "keep", "drafts": {"recipes/keep": "\\ud800"}}',
        b'{"recipe": "keep", "force": {"prefab": 3}}',
        b'{"recipe": "keep", "force": {"prefab": "encounters/nook", "quadrant": "x"}}',
    ],
    ids=lambda body: body[-40:].decode(),
)
def test_a_bad_body_is_never_a_server_error(client, body):
    response = client.post("generate", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 404, 422)
    assert response.json()["code"]


def test_a_fault_in_the_content_gives_file_line_and_cells(client):
    body = {**LEVEL, "strict": True, "drafts": {"encounters/x": {"format": 1, **encounter("|.Q")}}}
    problem = client.post("generate", json=body).json()
    assert (problem["file"], problem["line"], problem["cells"]) == ("encounters/x.toml", 4, [[1, 0]])


def test_drafts_and_force_change_nothing_on_disk(client, folder):
    before = client.get("generate", params=LEVEL).json()
    draft = {"format": 1, **encounter("|g", weight=0)}
    body = {**LEVEL, "drafts": {"encounters/x": draft, "encounters/nook": None}, "force": {"prefab": "encounters/x"}}
    assert [each["id"] for each in placed(client.post("generate", json=body).json())] == ["x"]
    assert client.get("generate", params=LEVEL).json() == before


def test_a_pinned_library_outlives_edits_and_restarts(client, folder):
    before = client.get("generate", params=LEVEL).json()
    write_library(folder, {"encounters/nook": encounter("|g")})
    assert client.get("generate", params=LEVEL).json()["digest"] != before["digest"]
    with TestClient(create_app(folder), base_url="http://localhost/api/v1") as restarted:
        assert restarted.get("generate", params={**LEVEL, "library": before["library"]}).json() == before


def test_a_batch_has_a_level_or_an_error_for_each_seed(client):
    drafts = {ref: {"format": 1, **data} for ref, data in recipe(require=[{"tag": "none", "chance": 50}]).items()}
    items = client.post("levels", json={"recipe": "keep", "seeds": list(range(12)), "drafts": drafts}).json()["items"]
    assert [item["seed"] for item in items] == [str(seed) for seed in range(12)]
    assert {"error" in item for item in items} == {True, False}


def reasons(client, **question):
    answer = client.post("explain", json={**LEVEL, **question}).json()
    return answer["title"], answer["reasons"]


def test_why_here_names_the_prefab_cell_rule_and_roll(client, folder):
    rule = {"op": "subst", "glyphs": "?", "into": {"x": 1}}
    scene = encounter("|\n| ?..\n| ...", vary=[rule], legend={"x": {"table": "loot", "chance": 99.9}})
    write_library(folder, {"encounters/nook": {**scene, "max_per_map": 0}})
    level = client.get("generate", params=LEVEL).json()
    assert len(level["things"]) == 6
    for thing in level["things"]:
        title, found = reasons(client, cell=thing["at"])
        text = " ".join(reason["text"] for reason in found)
        assert (title, found[0]["ref"], found[0]["cell"]) == ("coin on floor", "encounters/nook", [1, 1])
        assert all(words in text for words in ("Rule 1, subst: '?' became 'x'", "needs under 99.9", "table loot"))
    for x, y in level["exits"]:
        assert reasons(client, cell=[x, y])[1][0]["cell"] == [1, 10]
    assert "was dug here" in reasons(client, cell=placed(level)[0]["link"]["rect"][:2])[1][-1]["text"]
    assert client.post("explain", json={**LEVEL, "cell": [40, 0]}).status_code == 400


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ({"depth": 5}, "depth"),
        ({"grid": "." * 12, "weight": 1e6}, "no-room"),
        ({"weight": 1e-6}, "outrun"),
        ({"category": "rare"}, "category"),
        ({"grid": "#"}, "broken"),
    ],
)
def test_why_not_here(client, folder, keys, code):
    write_library(folder, {"encounters/x": {**encounter("|."), **keys}, **recipe(mix={"reward": 1, "rare": 1e-6})})
    title, found = reasons(client, encounter="x")
    assert (title, found[0]["code"]) == ("It is not here", code)
    assert reasons(client, encounter="nook")[0].startswith("It is here, in ")


def test_inspecting_a_draft_gives_walls_tunnels_and_fits(client, folder):
    write_library(folder, {"encounters/wide": encounter("|...", link_width=2)})
    draft = {"format": 1, **hook({(8, 4): "&"})}
    body = {"ref": "quadrants/hook", "draft": draft, "room": 0}
    report = client.post("drafts/inspect", json=body).json()
    assert [problem["code"] for problem in report["problems"]] == ["link-blocked"]
    assert [link["tunnel"] for link in report["rooms"][0]["links"]] == [[8, 4, 1, 1], [3, 8, 2, 2]]
    assert "runs into" in report["rooms"][0]["links"][0]["fault"]
    assert ([8, 5] in report["walls"], [7, 5] in report["walls"]) == (True, False)
    fits = client.post("drafts/inspect", json={**body, "room": 2, "link": 0}).json()["fits"]
    assert [(each["id"], each["reason"]) for each in fits] == [("nook", ""), ("wide", "link-width")]


def test_every_suggested_link_is_valid(client):
    draft = {"format": 1, **hook()}
    suggested = client.post("drafts/links", json={"ref": "quadrants/hook", "draft": draft, "room": 0}).json()["items"]
    assert {(each["side"], each["width"]) for each in suggested} == {
        ("east", 2),
        ("east", 3),
        ("south", 1),
        ("south", 3),
    }
    for number, each in enumerate(suggested):
        draft["rooms"][0]["links"].append({"id": f"s{number}", **{key: each[key] for key in ("side", "at", "width")}})
    assert client.post("drafts/inspect", json={"ref": "quadrants/hook", "draft": draft}).json()["problems"] == []


def test_the_api_page_lists_every_route_of_the_spec(client):
    spec = client.get("http://localhost/openapi.json").json()
    page = client.get("http://localhost/docs").text
    assert "/api/v1/generate" in spec["paths"]
    assert all(f"<code>{path}</code>" in page for path in spec["paths"])
    assert client.get("http://localhost/healthz").json() == {"status": "ok"}


def test_a_run_and_its_routes_are_what_python_gives(client, folder):
    run = undercroft.load(folder).run("keep", "7", {"clock.carried": 3}).to_dict()
    query = {**LEVEL, "set": ["clock.carried=3"]}
    assert client.get("run", params=query).json() == client.post("run", json=query).json() == run
    assert client.get("routes", params={**query, "depth": 2}).json() == route_figures(run["levels"][1])
    assert client.get("run", params={**query, "format": "png"}).headers["content-type"] == "image/png"


def test_get_forces_an_event(client, folder):
    write_library(folder, {"events/spill": {"changes": [{"op": "add", "thing": "gem", "count": 2}]}})
    posted = client.post("generate", json={**LEVEL, "force": {"prefab": "events/spill"}}).json()
    for forcing in ({"event": "spill"}, {"force": "events/spill"}):
        assert client.get("generate", params=LEVEL | forcing).json() == posted
    assert all(level["events"] for level in client.get("run?recipe=keep&event=spill").json()["levels"])


def test_every_route_refuses_a_parameter_that_it_does_not_know(client):
    reply = client.get("generate?recipe=keep&dept=3")
    assert (reply.status_code, reply.json()["detail"]) == (
        400,
        "This route has no parameter 'dept'. Did you mean 'depth'?",
    )
    assert client.get("generate?recipe=keep&seed=1&_=8").json() == client.get("generate?recipe=keep&seed=1").json()
    paths = client.get("http://localhost/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path]]
    assert len(routes) > 50
    for method, path in routes:
        reply = client.request(method, f"http://localhost{path.replace('{', '').replace('}', '')}?nonsense=")
        assert (reply.status_code, "'nonsense'" in reply.text) == (400, True), (method, path)
    # A page reads its own address, and other sites add to a link.
    assert client.get("http://localhost/preview?recipe=keep&utm_source=chat").status_code == 200


def test_a_library_is_pinned_by_the_start_of_its_hash_and_the_stored_ones_are_listed(client, folder):
    level = client.get("generate", params=LEVEL).json()
    for library in (None, {"encounters/nook": encounter("ggg")}):
        write_library(folder, library)
        assert client.get("generate", params=LEVEL | {"library": level["library"][:8]}).json() == level
    assert "at least 6 digits" in client.get("generate?recipe=keep&library=abc").json()["detail"]
    today, earlier = client.get("snapshots").json()["items"]
    assert (today["differs"], earlier["hash"], earlier["differs"]) == ([], level["library"], ["encounters/nook"])
