import json

import undercroft
from tests.support.foreign import ROOM, tile_layer, tiled_map
from tests.support.libraries import placed


def test_an_imported_room_turns_up_in_levels_and_is_never_overwritten_unasked(cli, folder, tmp_path):
    (tmp_path / "room.txt").write_text(ROOM, encoding="utf-8")
    call, path = ("import", "room.txt", "--library", folder), folder / "encounters/room.toml"
    assert json.loads(cli("inspect", "room.txt")[1])["drawings"][0]["layers"][0]["rows"] == ROOM.split()
    assert (cli(*call, "--dry-run", "--save-map", "map.toml")[0], path.exists()) == (0, False)
    assert cli(*call)[0] == cli(*call, "--map", "map.toml")[0] == 0
    assert "room" in [each["id"] for each in placed(undercroft.load(folder).generate("keep", 1).to_dict())]

    first = path.read_bytes()
    (tmp_path / "map.toml").write_text('"." = "moss"', encoding="utf-8")
    status, _, err = cli(*call, "--map", "map.toml")
    assert (status, path.read_bytes(), "--overwrite" in err) == (1, first, True)
    report = json.loads(cli(*call, "--map", "map.toml", "--overwrite", "--format", "json")[1])
    assert (report["drawings"][0]["status"], "#,,#" in path.read_text(encoding="utf-8")) == ("replaces", True)


def test_one_bad_file_does_not_stop_the_others_and_tilesets_are_found(cli, folder, tmp_path):
    document = tiled_map(tile_layer([1] * 6), tilesets=[{"firstgid": 1, "source": "t.tsx"}])
    for name, text in {
        "a.tmj": json.dumps(document),
        "t.tsx": '<tileset><tile id="0" type="moss"/></tileset>',
        "b.xp": "?",
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    status, out, err = cli("import", "b.xp", "t.tsx", "a.tmj", "--library", folder)
    assert (status, err.count("\n"), "'b.xp'" in err, "1 added" in out) == (1, 1, True, True)
    assert ",,," in (folder / "encounters/a.toml").read_text(encoding="utf-8")
    assert cli("import", "none.txt", "--library", folder)[0] == 2
