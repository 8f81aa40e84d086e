"""Where levels are written, and what is forced into them."""

import json
from pathlib import Path

import undercroft
from tests.support.libraries import encounter, write_library


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def test_a_level_in_a_folder_is_named_by_its_seed_and_depth_whatever_was_there(cli, folder):
    common = ["keep", "--library", folder, "-o", "g/"]
    assert cli("run", *common, "--seed", "1")[0] == 0
    for form in ("json", "txt", "png", "tileset"):
        for depth in (2, 1):
            assert cli("generate", *common, "--seed", "1", "--depth", depth, "--format", form) == (0, "", "")
    levels = [f"1-{depth}.{ending}" for depth in (1, 2) for ending in ("json", "png", "tileset.png", "txt")]
    assert names("g") == [*levels, "1.json"]
    # The same depth again is a new build of it.
    first = Path("g/1-2.json").read_bytes()
    assert cli("generate", *common, "--seed", "1", "--depth", 2, "--set", "usage=100")[0] == 0
    assert (len(names("g")), Path("g/1-2.json").read_bytes() == first) == (9, False)


def test_different_seeds_never_share_a_name_even_where_case_is_ignored(cli, folder):
    seeds = ["Año 1", "Año.1", "año_1", "dragon", "Dragon", "1", "1-1", "..", "nul", "界" * 200, "界" * 199, "{depth}"]
    common = ["keep", "--library", folder, "--set", "depths=1"]
    for seed in seeds:
        for command, output in (("generate", "g/"), ("run", "g/"), ("generate", "named/{seed}.json")):
            assert cli(command, *common, "--seed", seed, "-o", output)[0] == 0
    for place, each in (("g", 2), ("named", 1)):
        assert sorted(json.loads(path.read_bytes())["seed"] for path in Path(place).iterdir()) == sorted(seeds * each)
        assert len({name.casefold() for name in names(place)}) == len(seeds) * each
    assert {"dragon.json", "1-1.json", "nul.json"} & {*names("named")} == {"dragon.json", "1-1.json"}


def test_a_name_that_runs_seed_and_depth_together_is_refused_before_it_loses_a_level(cli, folder):
    arguments = ["--library", folder, "--seeds", "1..11", "--set", "depths=11", "-o", "{seed}{depth}.json"]
    status, _, said = cli("run", "keep", *arguments)
    assert (status, "'111.json'" in said, json.loads(Path("111.json").read_bytes())["seed"]) == (2, True, "1")


def test_prefabs_of_one_id_are_exported_side_by_side(cli, folder):
    write_library(folder, {"encounters/hook": encounter("..")})
    for ref in ("encounters/hook", "quadrants/hook"):
        assert cli("export", ref, "--library", folder, "--format", "txt", "-o", "g/")[0] == 0
    assert len({path.read_bytes() for path in Path("g").rglob("hook.txt")}) == 2


def test_depth_stands_in_a_name(cli, folder):
    assert cli("run", "keep", "--library", folder, "--seed", "7", "-o", "run/{seed}-{depth}.tmj")[0] == 0
    assert [name for name in names("run") if name.endswith("tmj")] == [f"7-{depth}.tmj" for depth in range(1, 6)]
    assert cli("run", "keep", "--library", folder, "--seeds", "1..2", "-o", "{seed}/{depth}.json")[0] == 0
    assert cli("generate", "keep", "--library", folder, "--seed", "2", "--depth", 4, "-o", "d{depth}.json")[0] == 0
    assert Path("2/4.json").read_bytes() == Path("d4.json").read_bytes()
    assert "{seed}" in cli("run", "keep", "--library", folder, "--seeds", "1..2", "-o", "{depth}.json")[2]


def test_a_level_records_what_was_forced_and_can_be_made_again_from_that(cli, folder):
    write_library(folder, {"events/spill": {"changes": [{"op": "add", "thing": "gem", "count": 2}]}})
    common = ["keep", "--library", folder, "--seed", "1"]
    run = json.loads(cli("run", *common, "--force", "events/spill")[1])
    level = json.loads(cli("generate", *common, "--force", "encounters/nook", "--force", "room=big")[1])
    assert level["force"] == {"prefab": "encounters/nook", "room": "big"}
    assert [each["events"] for each in run["levels"]] == [[{"id": "spill"}]] * 5
    for each in (level, *run["levels"]):
        asked = [each[key] for key in ("recipe", "seed", "depth", "options")]
        assert undercroft.load(folder).generate(*asked, force=each["force"]).to_dict() == each
