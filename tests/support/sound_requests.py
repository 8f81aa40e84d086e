"""A small library with a flow, a branch and a target, and requests to it that succeed."""

from tests.support.flows import THINGS as FLOW_THINGS
from tests.support.flows import TILES, fixed_room, flow_of
from tests.support.libraries import MANIFEST
from tests.support.tuning import THINGS, game_files, threat

LOCKED = {"lock": {"key": "iron-key", "at": "b"}}
FLOW = flow_of(["a-b", ("a-c", LOCKED)], {"b": {"zone": "wing"}, "c": {"exit": True}}, zones=[{"id": "wing"}])
ROOM = fixed_room(5, 5)
EVERY_KIND = game_files(
    threat(3, 5),
    {
        "library": MANIFEST | {"tiles": TILES, "things": THINGS | FLOW_THINGS},
        "flows/plan": FLOW,
        "rooms/cell": ROOM,
        "recipes/maze": {"generator": "flow", "depths": 2},
    },
    depths=3,
    branches=[{"id": "side", "recipe": "maze", "from": 1}],
)
SHEET = "\n".join(row * 2 for row in ("#####", *["#...#"] * 3, "#####"))
SLICED = {"files": [{"name": "sheet.txt", "text": SHEET}], "slice": "5x5"}


def sound_requests(client):
    """Each route with the parts of a request, as Schemathesis names them. It first makes what their ids stand for."""

    def made(path, **body):
        return client.post(path, json=body).raise_for_status().json()

    def revision(path):
        return {"revision": client.get(f"{path}/history").json()["items"][0]["id"]}

    made("releases", name="1.0")
    imported = {"id": made("import", **SLICED, flow="cellars")["import"]}
    run = {"recipe": "keep", "seed": "1"}
    place = run | {"depth": 1, "branch": "side"}
    saved = {"library": "1.0", "fingerprint": made("generate", **place, library="1.0")["fingerprint"]}
    shared = {"path_parameters": {"id": made("shares", **run, run=True)["id"]}, "query": {"branch": "side", "depth": 1}}
    flow, file = {"ref": "flows/plan", "draft": {"format": 1} | FLOW}, {"folder": "flows", "id": "plan"}
    room = {"ref": "rooms/cell", "draft": {"format": 1} | ROOM}
    renamed = {"sort": "things", "name": "iron-key", "to": "brass-key"}
    job = {"recipe": "keep", "seeds": "1..2"}
    bodies = [
        ("generate", place | saved),
        ("run", run | {"library": "1.0"}),
        ("levels", {"recipe": "keep", "seeds": [1], "branch": "side"}),
        ("routes", place),
        ("explain", place | {"file": "rooms/cell"}),
        ("play", place | {"persona": "player"}),
        ("shares", place),
        ("freeze", place | {"id": "frozen"}),
        ("handoff", place | {"floor": "halls"}),
        ("releases", {"name": "2.0"}),
        ("drafts/choices", flow),
        ("drafts/preview", flow),
        ("drafts/preview", room),
        ("drafts/save/preview", flow),
        ("drafts/resize/preview", room | {"resized": room["draft"] | {"grid": "D.D"}, "shift": [0, 0]}),
        ("import/inspect", SLICED),
        ("import/preview", SLICED | {"flow": "crypts"}),
        ("library/rename/preview", renamed),
        ("library/restore/preview", revision("library")),
        ("jobs", job | {"kind": "tune", "knobs": ["budgets.0"]}),
        ("jobs", job | {"targets": True}),
        ("jobs", job | {"kind": "impact", "branch": "side", "old": {"library": "1.0"}}),
    ]
    return [
        ("GET generate", {"query": place | saved}),
        ("GET run", {"query": run | {"library": "1.0"}}),
        ("GET routes", {"query": place}),
        ("GET releases", {"query": {"sample": False}}),
        ("GET tuning", {"query": {"recipe": "keep"}}),
        ("GET shares/{id}/routes", shared),
        ("GET shares/{id}/today", shared),
        ("POST imports/{id}/undo/preview", {"path_parameters": imported}),
        ("POST prefabs/{folder}/{id}/delete/preview", {"path_parameters": file}),
        ("POST prefabs/{folder}/{id}/rename/preview", {"path_parameters": file, "body": {"id": "other"}}),
        (
            "POST prefabs/{folder}/{id}/restore/preview",
            {"path_parameters": file, "body": revision("prefabs/flows/plan")},
        ),
        *((f"POST {path}", {"body": body}) for path, body in bodies),
        ("POST library/rename", {"body": renamed, "headers": {"if-match": "*"}}),
        ("POST import", {"body": SLICED | {"flow": "crypts"}}),
    ]
