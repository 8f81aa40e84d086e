"""Where levels are written, and what is forced into them."""

import json
from pathlib import Path

import pytest

import undercroft
from tests.support.libraries import write_library


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir() if not path.name.startswith("."))


@pytest.mark.parametrize("form", ["json", "png", "txt"])
@pytest.mark.parametrize("depths", [(1, 2), (3, 1)])
def test_a_folder_is_made_and_one_depth_never_replaces_another(cli, folder, form, depths):
    def generate(depth, *more):
        arguments = ["--library", folder, "--seeds", "1..2", "--depth", depth, "--format", form, "-o", "levels/"]
        status, _, said = cli("generate", "keep", *arguments, *more)
        assert status == 0
        return said

    generate(depths[0])
    first = Path(f"levels/1.{form}").read_bytes()
    assert f"holds depth {depths[0]}" in generate(depths[1])
    wanted = [f"{seed}{ending}.{form}" for seed in (1, 2) for ending in (f"-{depths[1]}", "")]
    assert (names("levels"), Path(f"levels/1.{form}").read_bytes()) == (wanted, first)
    # The same depth again is a new build of it.
    assert generate(depths[0], "--set", "usage=100") == ""
    assert (names("levels"), Path(f"levels/1.{form}").read_bytes() == first) == (wanted, False)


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
