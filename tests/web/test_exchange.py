import io
import json
import zipfile
from base64 import b64encode

from tests.support.art import write_tileset
from tests.support.foreign import ROOM, ldtk_project, tile_layer, tiled_map


def upload(name, text):
    return {"name": name, "text": text}


def test_a_preview_saves_nothing_and_an_import_remembers_its_mapping(client, folder):
    body = {"files": [upload("../../a.txt", ROOM)], "map": {"g": "gem"}}
    assert client.post("/import/preview", json=body).json()["shown"]["picture"].startswith("data:image/png")
    assert not (folder / "encounters/a.toml").exists()
    assert client.post("/import", json=body).json()["drawings"][0]["ref"] == "encounters/a"
    assert client.get("/prefabs/encounters/a/history").json()["items"][0]["origin"] == "saved"

    later = client.post("/import", json={"files": [upload("a.txt", "g.\n..")]}).json()
    assert [(each["target"], each["by"]) for each in later["symbols"] if each["key"] == "g"] == [
        ({"thing": "gem"}, "memory")
    ]
    assert later["drawings"][0]["status"] == "exists"


def test_an_upload_refers_only_to_other_uploads(client, tmp_path):
    tileset = '<tileset><tile id="0" type="moss"/></tileset>'
    (tmp_path / "t.tsx").write_text(tileset, encoding="utf-8")
    document = tiled_map(tile_layer([1] * 6), tilesets=[{"firstgid": 1, "source": str(tmp_path / "t.tsx")}])
    files = [upload("a.tmj", json.dumps(document))]
    alone = client.post("/import/preview", json={"files": files}).json()
    assert ("is missing" in alone["drawings"][0]["warnings"][0], alone["symbols"][0]["by"]) == (True, "unknown")
    both = client.post("/import/preview", json={"files": [upload("t.tsx", tileset), *files]}).json()
    assert (both["symbols"][0]["target"], both["errors"]) == ({"tile": "moss"}, [])
    refused = client.post("/import", json={"files": [upload("t.tsx", tileset)]})
    assert (refused.status_code, refused.json()["code"]) == (422, "bad-file")


def test_exports_come_alone_or_zipped_with_their_tileset(client):
    for path in ("/generate?recipe=keep&seed=1&", "/prefabs/quadrants/hook/export?"):
        alone, picture = (client.get(f"{path}format={form}") for form in ("tmx", "tileset"))
        archive = zipfile.ZipFile(io.BytesIO(client.get(f"{path}format=tmx&zip=true").content))
        assert [archive.read(name) for name in archive.namelist()] == [alone.content, picture.content]
        assert f'source="{archive.namelist()[1]}"' in alone.text
    assert client.get("/generate?recipe=keep&format=gif").content.startswith(b"GIF89a")
    assert client.get("/prefabs/tables/loot/export?format=tmx").status_code == 422


def project(name, second):
    return upload(name, json.dumps(ldtk_project({1: "wall", 2: second}, [1, 1, 1, 1, 0, 2, 0, 0] + [0] * 8)))


def meanings(report):
    return [(each["target"], each["by"]) for each in report["symbols"] if each["key"] == "IntGrid:2"]


def test_each_drawing_has_its_own_id_and_can_be_left_out(client, folder):
    files = [
        project("a.ldtk", "moss"),
        project("b.ldtk", "door"),
        upload("room.txt", ROOM),
        upload("room.txt", "g.\n.."),
    ]
    report = client.post("/import", json={"files": files, "ids": {"1": "second"}, "skip": [2]}).json()
    assert [each["status"] for each in report["drawings"]] == ["new", "new", "skipped", "new"]
    assert sorted(path.stem for path in folder.glob("encounters/*")) == ["level_0", "nook", "room", "second"]
    assert "g.\n.." in (folder / "encounters/room.toml").read_text(encoding="utf-8")
    assert meanings(report) == [({"tile": "moss"}, "guess"), ({"tile": "door"}, "guess")]
    for choice in ({"ids": {"4": "x"}}, {"skip": [-1]}, {"ids": {"0": "../x"}}):
        assert 400 <= client.post("/import/preview", json={"files": files} | choice).status_code < 500


def test_a_mapping_goes_by_source_and_name_and_can_be_forgotten(client):
    def preview(second):
        return client.post("/import/preview", json={"files": [project("c.ldtk", second)]}).json()

    spiked = {"files": [project("a.ldtk", "spikes")], "map": {"IntGrid:2": "lever"}}
    assert client.post("/import", json=spiked | {"id": "nook"}).json()["drawings"][0]["status"] == "exists"
    assert meanings(preview("spikes"))[0][1] == "unknown"
    client.post("/import", json=spiked)
    assert meanings(preview("spikes")) == [({"thing": "lever"}, "memory")]
    assert meanings(preview("moss")) == [({"tile": "moss"}, "guess")]
    (row,) = [each for each in preview("spikes")["symbols"] if each["by"] == "memory"]
    assert client.post("/import/forget", json={"format": row["format"], "id": row["id"]}).status_code == 204
    assert meanings(preview("spikes"))[0][1] == "unknown"


def test_an_import_can_tell_its_progress(client):
    body = {"files": [upload("a.txt", ROOM), upload("b.txt", ROOM)], "progress": True}
    *steps, report = map(json.loads, client.post("/import", json=body).text.splitlines())
    assert (steps[-1], len(report["drawings"])) == ({"done": 4, "total": 4}, 2)


def test_a_picture_becomes_the_librarys_art_and_a_damaged_one_is_refused(client, tmp_path):
    raw = write_tileset(tmp_path / "My Tiles.png").read_bytes()
    damaged = client.post("/tileset", json={"name": "My Tiles.png", "base64": b64encode(raw[:-30]).decode(), "size": 4})
    assert (damaged.status_code, "cut short" in damaged.text, client.get("/tileset").json()) == (422, True, None)
    assert (
        client.post("/tileset", json={"name": "My Tiles.png", "base64": b64encode(raw).decode(), "size": 4}).status_code
        == 201
    )
    assert (client.get("/tileset").json()["count"], client.get("/tileset/picture").content) == (64, raw)
