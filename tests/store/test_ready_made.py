"""Starting from a library that comes with Undercroft."""

import pytest

import undercroft
from tests.support.clients import client_of
from undercroft.store.disk.creation import create_library
from undercroft.store.disk.ready_made import READY_MADE


@pytest.fixture
def blank(tmp_path):
    create_library(tmp_path / "blank", empty=True)
    return tmp_path / "blank"


def contents(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*.*") if path.is_file() and ".undercroft" not in path.parts
    }


@pytest.mark.parametrize("name", READY_MADE)
def test_an_empty_library_becomes_an_exact_copy_with_its_art(blank, name):
    with client_of(blank) as client:
        offer = client.get("ready-made").json()
        (listed,) = (each for each in offer["items"] if each["name"] == name)
        assert offer["can_fill"]
        assert client.get(f"http://localhost/{listed['picture']}").headers["content-type"] == "image/png"
        assert client.post(f"ready-made/{name}").status_code == 201
        assert client.get("state").json()["library"] == undercroft.load(READY_MADE[name].folder).hash
        assert len(client.get("prefabs?limit=5000").json()["items"]) + 1 == listed["files"]
        assert client.get("tileset/picture").status_code == 200
        assert not client.get("ready-made").json()["can_fill"]


def test_an_undo_makes_it_empty_again_and_the_other_can_then_be_chosen(blank):
    before = contents(blank)
    with client_of(blank) as client:
        filled = client.post("ready-made/monastery").json()
        assert client.post(f"imports/{filled['import']}/undo", json={}).json()["kept"] == []
        assert {path: raw for path, raw in contents(blank).items() if path.suffix == ".toml"} == before
        assert client.post("ready-made/starter").status_code == 201
        assert client.get("tileset/picture").status_code == 200


@pytest.mark.parametrize(
    ("path", "added"),
    [
        ("library.toml", b"# Mine.\n"),
        ("tables/loot.toml", b"format = 1\n"),
        (*READY_MADE["monastery"].pictures(), b"?"),
    ],
)
def test_a_users_work_is_never_replaced(blank, path, added):
    (blank / path).parent.mkdir(exist_ok=True)
    with (blank / path).open("ab") as file:
        file.write(added)
    before = contents(blank)
    with client_of(blank) as client:
        assert client.post("ready-made/monastery").json()["code"] == "exists"
    assert contents(blank) == before


def test_other_line_ends_leave_a_library_empty(blank):
    for path, raw in contents(blank).items():
        path.write_bytes(raw.replace(b"\n", b"\r\n"))
    with client_of(blank) as client:
        assert client.get("ready-made").json()["can_fill"]
        assert "monastery" in client.post("ready-made/monastry").json()["detail"]
