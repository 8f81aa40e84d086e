"""Drawn floors, and levels that are frozen into them."""

import json
from shutil import copytree

import pytest

import undercroft
from tests.support.catalogue import FROZEN_STARTER
from tests.support.libraries import placed, write_library
from tests.support.rules import broken_rules, replay
from tests.support.runs import THRONE, run_files, run_library, things_of, tile_at
from undercroft.core.fingerprint import parts_of


def test_a_floor_is_laid_whole_and_its_room_is_filled():
    library = run_library()
    assert [problem for problem in library.check() if problem.severity == "error"] == []
    for seed in range(10):
        level = library.generate("lair", seed, trace=True).to_dict()
        assert broken_rules(level, ["nook"]) == []
        assert replay(level) == (level["rows"], level["things"])
        (exit_,), (lich,) = level["exits"], things_of(level, "lich")
        assert (abs(exit_[0] - level["start"][0]), abs(lich["at"][0] - level["start"][0])) == (11, 8)
        assert tile_at(level, exit_) == "exit"


@pytest.mark.parametrize(("mirror", "directions"), [(True, {True, False}), (False, {True})])
def test_a_floor_is_mirrored_only_if_it_may_be(mirror, directions):
    library = run_library({"floors/throne": THRONE | {"mirror": mirror}})
    levels = [library.generate("lair", seed).to_dict() for seed in range(20)]
    assert {level["start"][0] < level["exits"][0][0] for level in levels} == directions


def test_a_floor_without_a_start_is_an_error():
    library = run_library({"floors/throne": THRONE | {"grid": THRONE["grid"].replace("@", ".")}})
    errors = [problem for problem in library.check(sample=False) if problem.severity == "error"]
    assert any("start" in problem.message for problem in errors)


def layout(level):
    """All that a frozen level keeps. The uids differ, so things are known by their id and cell."""
    named = {thing["uid"]: (thing["id"], thing["at"]) for thing in level["things"]}

    def plain(value):
        if isinstance(value, dict):
            return {key: plain(each) for key, each in value.items()}
        if isinstance(value, list):
            return [plain(each) for each in value]
        return named.get(value, value) if isinstance(value, str) else value

    def in_order(values):
        return sorted(json.dumps(plain(value), sort_keys=True) for value in values)

    return {
        **{key: level[key] for key in ("rows", "start", "exits")},
        "things": in_order([thing["id"], thing["at"], thing["props"]] for thing in level["things"]),
        "locks": in_order([sorted(lock["cells"]), lock["key"]] for lock in level["locks"]),
        "triggers": parts_of(level).get("triggers"),
    }


@pytest.mark.slow
@pytest.mark.parametrize(("recipe", "depths"), [("garrison", [2, 9]), ("dungeon", [3, 8, 14, 22])])
def test_a_frozen_level_comes_back_as_it_was(tmp_path, cli, recipe, depths):
    folder = copytree(FROZEN_STARTER, tmp_path / "library")
    for depth in depths:
        asked = ("--seed", depth, "--depth", depth, "--id", f"kept-{depth}", "--library", folder)
        status, _, errors = cli("freeze", recipe, *asked)
        assert status == 0, errors
        text = f'format = 1\ngenerator = "drawn"\nfloors = ["kept-{depth}"]\n'
        (folder / f"recipes/kept-{depth}.toml").write_text(text, encoding="utf-8")
    library = undercroft.load(folder)
    for depth in depths:
        frozen = library.generate(f"kept-{depth}", 7).to_dict()
        assert layout(frozen) == layout(library.generate(recipe, depth, depth).to_dict())


@pytest.mark.slow
@pytest.mark.parametrize(("recipe", "depth", "suffix"), [("garrison", 4, "tmj"), ("dungeon", 14, "tmx")])
def test_a_level_exported_to_tiled_comes_back_as_itself(tmp_path, cli, recipe, depth, suffix):
    folder, exported = copytree(FROZEN_STARTER, tmp_path / "library"), tmp_path / f"back.{suffix}"
    assert cli("generate", recipe, "--seed", 3, "--depth", depth, "--library", folder, "-o", exported)[0] == 0
    assert cli("import", exported, "--library", folder)[0] == 0
    back = {"format": 1, "generator": "drawn", "floors": ["back"]}
    library = undercroft.load(folder).with_drafts({"recipes/back": back})
    before = layout(library.generate(recipe, 3, depth).to_dict())
    assert before["locks"] or before["triggers"]
    assert layout(library.generate("back", 1).to_dict()) == before


@pytest.mark.parametrize("find_rooms", [False, True])
def test_rooms_are_found_in_the_earth_only_if_the_recipe_asks(find_rooms):
    floor = {"grid": "@" + "." * 20 + "0" + "\n" * 12 + " ", "height": 14, "legend": {"@": {"start": True}}}
    recipe = {"generator": "drawn", "floors": ["hall"], "usage": 100, "find_rooms": find_rooms}
    level = run_library({"floors/hall": floor, "recipes/lair": recipe}).generate("lair", 1).to_dict()
    assert broken_rules(level) == []
    assert bool(placed(level)) == find_rooms


def test_a_text_drawing_with_a_start_and_an_exit_is_imported_as_a_floor(tmp_path, cli):
    folder = write_library(tmp_path / "library", run_files())
    (tmp_path / "cellar.txt").write_text("#########\n#.......#\n#.@...0.#\n#.......#\n#########\n", encoding="utf-8")
    assert cli("import", "cellar.txt", "--library", folder)[0] == 0
    recipe = {"format": 1, "generator": "drawn", "floors": ["cellar"]}
    level = undercroft.load(folder).with_drafts({"recipes/cellar": recipe}).generate("cellar", 1).to_dict()
    assert broken_rules(level) == []
    assert abs(level["start"][0] - level["exits"][0][0]) == 4


@pytest.mark.parametrize(
    "once",
    [
        {"require": [{"encounter": "gift", "once": True}]},
        {"changes": [{"op": "add", "thing": "lever", "count": 1, "once": True}]},
    ],
    ids=["requirement", "change"],
)
def test_a_flag_that_changes_a_floor_loses_nothing_that_comes_once(once):
    files = {
        "floors/siege": THRONE | {"weight": 1000, "unless": "peace"},
        "floors/frozen": THRONE | {"weight": 100, "as_drawn": True, "rooms": []},
        "encounters/gift": {"category": "reward", "weight": 0, "grid": "L.", "legend": {"L": {"thing": "lever"}}},
        "recipes/lair": {"generator": "drawn", "depths": 3, **once},
    }
    for seed in range(4):
        levels = run_library(files).run("lair", seed, {"flags": ["peace"]}).to_dict()["levels"]
        assert sum(len(things_of(level, "lever")) for level in levels) == 1
        assert any(level["placements"][0]["prefab"] == "floors/frozen" for level in levels)
