"""Each act says beforehand what it will break, and a rename whether levels change."""

from base64 import b64encode

import pytest

from tests.support.art import write_tileset
from tests.support.libraries import HOOK, encounter, link, recipe, room, write_library

ANY = {"If-Match": "*"}
NOOK = "encounters/nook"
SHRINE = {"grid": "..\n..", "tags": ["altar"]}
HOLDER = encounter("|PP.\n|PP.\n|...", legend={"P": {"piece": "altar"}})


def broken_by(client, act, **body):
    answer = client.post(f"{act}/preview", json=body)
    assert answer.status_code == 200, answer.text
    return sorted({each["file"].removesuffix(".toml") for each in answer.json()["breaks"]})


@pytest.mark.parametrize(
    ("files", "deleted", "broken"),
    [
        ({"tables/spare": {"entries": [{"thing": "coin"}]}}, "tables/spare", []),
        ({}, "tables/loot", [NOOK, "library"]),
        ({"pieces/a": SHRINE, NOOK: HOLDER}, "pieces/a", [NOOK]),
        ({"pieces/a": SHRINE, NOOK: HOLDER | {"enabled": False}}, "pieces/a", [NOOK]),
        ({"pieces/a": SHRINE, "pieces/b": SHRINE, NOOK: HOLDER}, "pieces/a", []),
        (
            {"pieces/a": SHRINE, "pieces/b": SHRINE | {"grid": "."}, NOOK: HOLDER},
            "pieces/a",
            [
                NOOK,
            ],
        ),
        (recipe(require=[{"encounter": "nook"}]), NOOK, ["recipes/keep"]),
        ({NOOK: encounter("|..", tags=["boss"])} | recipe(require=[{"tag": "boss"}]), NOOK, ["recipes/keep"]),
        ({NOOK: encounter("|..", tags=["boss"])} | recipe(require=[{"tag": "boss"}], size=1), NOOK, ["recipes/keep"]),
        ({"personas/hostile": {"role": "inhabitant"}}, "personas/hostile", ["library"]),
    ],
    ids=["unused", "id", "tag", "disabled", "tag stays", "size", "required", "required tag", "faulty user", "kind"],
)
def test_a_delete_says_what_it_breaks(client, folder, files, deleted, broken):
    write_library(folder, {"encounters/plain": encounter("|...\n|...")} | files)
    assert broken_by(client, f"prefabs/{deleted}/delete") == broken
    assert (folder / f"{deleted}.toml").exists()


def test_undoing_an_import_says_which_recipe_requires_its_prefab(client, folder):
    undo = (
        f"imports/{client.post('import', json={'files': [{'name': 'den.txt', 'text': '...'}]}).json()['import']}/undo"
    )
    assert broken_by(client, undo) == []
    write_library(folder, recipe(require=[{"encounter": "den"}]))
    assert broken_by(client, undo) == ["recipes/keep"]
    assert (folder / "encounters/den.toml").exists()


def test_a_restore_says_what_it_takes_from_other_files(client):
    first = client.get("library/history").json()["items"][0]["id"]
    manifest = client.get("library").json()
    client.put("library", json=manifest | {"things": manifest["things"] | {"bat": {}}}, headers=ANY)
    assert broken_by(client, "library/restore", revision=first) == []
    client.put("prefabs/tables/bats", json={"format": 1, "entries": [{"thing": "bat"}]})
    assert broken_by(client, "library/restore", revision=first) == ["tables/bats"]
    assert broken_by(client, "drafts/save", ref="library", draft=manifest) == ["tables/bats"]


def test_a_resize_says_what_it_cuts(client):
    floor = {"format": 1, "grid": "@....g0", "legend": {"@": {"start": True}}}
    rooms = [room("a", (1, 2, 4, 3), link("north", 3), link("west", 1)), room("b", (6, 2, 2, 2), link("north", 0))]
    things = [{"thing": "coin", "at": [1, 0]}, {"thing": "gem", "at": [4, 0]}]
    resized = {"grid": " @...", "rooms": [room("a", (2, 2, 2, 3), link("north", 1), link("west", 1))]}
    body = {
        "draft": floor | {"rooms": rooms, "things": things},
        "resized": floor | resized | {"things": [{"thing": "coin", "at": [2, 0]}]},
    }
    answer = client.post("drafts/resize/preview", json={"ref": "floors/hall", "shift": [1, 0], **body}).json()
    assert sorted(answer["cuts"]) == [
        "It cuts off 1 cell of '0': exit.",
        "It cuts off 1 cell of 'g': guard.",
        "It cuts off 3 drawn cells.",
        "It cuts off the gem at [4, 0].",
        "It cuts off the room 'b', with 1 link.",
        "It cuts the room 'a' from 4×3 to 2×3.",
        "It moves or narrows the link 'north' of 'a'.",
    ]


def test_a_resize_says_which_recipe_it_leaves_without_a_quadrant(client):
    hook = {"format": 1, **HOOK}
    body = {"ref": "quadrants/hook", "draft": hook, "resized": hook | {"size": 21}, "shift": [0, 0]}
    assert "recipes/keep" in broken_by(client, "drafts/resize", **body)


def test_a_rename_says_first_whether_levels_change(client, folder):
    def claim(ref, **body):
        return client.post(f"prefabs/{ref}/rename/preview", json=body).json()

    den = encounter("|xy", legend={"x": {"thing": "guard", "props": {"persona": "idler"}}, "y": {"table": "hoard"}})
    write_library(folder, {"personas/idler": {"role": "inhabitant"}, "encounters/den": den})
    assert claim("tables/loot") == {
        "updated": ["library"],
        "changes_levels": False,
        "levels": "No level changes.",
        "breaks": [],
    }
    assert "another fingerprint" in claim("personas/idler")["levels"]
    assert "encounters/den names 'hoard' already" in claim("tables/loot", id="hoard")["levels"]


def test_a_retouched_tileset_keeps_its_layout(client, tmp_path):
    picture = {"name": "tiles.png", "base64": b64encode(write_tileset(tmp_path / "a.png").read_bytes()).decode()}
    client.post("tileset", json=picture | {"size": 5, "margin": 1, "spacing": 2})
    client.post("tileset", json=picture | {"name": "retouched.png"})
    assert client.get("library").json()["tileset"] == {
        "image": "art/retouched.png",
        "size": 5,
        "margin": 1,
        "spacing": 2,
    }
    client.post("tileset", json=picture | {"margin": 0})
    assert client.get("library").json()["tileset"] == {"image": "art/tiles.png", "size": 5, "spacing": 2}
