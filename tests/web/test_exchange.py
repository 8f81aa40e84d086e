import io
import json
import zipfile

from tests.support.foreign import ROOM, tile_layer, tiled_map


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
