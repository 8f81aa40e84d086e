"""`check` names whatever can never appear or work."""

import pytest

from tests.support.clients import client_of
from tests.support.dungeons import dungeon_files, machine
from tests.support.libraries import encounter, make_library, recipe, write_library
from tests.support.server import eventually
from undercroft.engine import runner

GEM = {"id": "gem", "thing": "gem"}
QUEST = {"gate": "pass", "giver": {"thing": "sign"}, "objective": {"thing": "gem"}}
WILDS = {"generator": "overworld", "span": [1, 1]}
HOLDER = machine({"holds_key": True}, site="area")
SMALL_CAVE = {"generator": "dungeon", "depths": 5, "width": 48, "height": 30}


def box(width, height, **keys):
    return {"grid": "\n".join(["." * width] * height), **keys}


def scene(width, height, **keys):
    return box(width, height, category="reward", **keys)


def trap(on, **source):
    trigger = {"on": on, "source": "plate", "effect": "wake", "target": "gem"}
    return machine({"id": "plate", **source}, GEM, site="area", triggers=[trigger])


CASES = {
    "a machine too deep": ({"machines/it": machine(GEM, depth=30)}, "never-drawn", "depth 30"),
    "a quest too far": ({"quests/it": QUEST | {"depth": 12}, "recipes/wilds": WILDS}, "never-drawn", "tier 12"),
    "a weightless machine": ({"machines/it": machine(GEM, weight=0)}, "never-drawn", "weight 0"),
    "a weightless room": ({"rooms/it": box(3, 3, weight=0)}, "never-drawn", "weight 0"),
    "a weightless encounter": ({"encounters/it": scene(1, 1, weight=0)}, "never-drawn", "no recipe requires"),
    "weight only at other depths": ({"rooms/it": box(3, 3, weight=[0, 9], depth=1)}, "never-drawn", "weight 0"),
    "flags that clash": ({"rooms/it": box(3, 3, when="a", unless="a")}, "never-drawn", "flag a"),
    "a site with no overworld": ({"encounters/it": scene(1, 1, use="overworld")}, "never-drawn", "No overworld"),
    "no machines": ({"machines/it": machine(GEM), **dungeon_files(machines=0)}, "never-drawn", "`machines` is 0"),
    "a site of the wrong mix": (
        {"encounters/it": scene(1, 1, use="overworld"), "recipes/wilds": WILDS | {"mix": {"town": 1}}},
        "never-drawn",
        "The mix of 'wilds' gives the category 'reward' no weight",
    ),
    "a change with no cell": (
        dungeon_files(changes=[{"op": "add", "thing": "gem", "count": 1, "min_from_start": 200}]),
        "never-placed",
        "no cell suited it on any of 40",
    ),
    "a room too large": ({"rooms/it": box(40, 40)}, "fits-no-room", "77×27"),
    "too large for a found room": ({"encounters/it": scene(16, 2, use="dungeon")}, "fits-no-room", "at most 15"),
    "a lock with no key": ({"machines/it": machine(GEM, lock={}), "machines/h": HOLDER}, "invisible-key", "no `thing`"),
    "a lever that is not there": (
        {"machines/it": machine({"opens": True, "place": "outside"}, lock={})},
        "invisible-key",
        "nothing of it to see",
    ),
    "a key of bare floor": (
        {"encounters/it": encounter(".\nD\nk", legend={"D": {"tile": "door", "lock": "a"}, "k": {"opens": "a"}})},
        "invisible-key",
        "bare floor",
    ),
    "nothing to use": ({"machines/it": trap("use", tile="moss")}, "idle-trigger", "no thing to use"),
    "nowhere to step": ({"machines/it": trap("reach", tile="engine")}, "idle-trigger", "nobody can step"),
    "a machine that never fits": ({"machines/it": machine(GEM, size=[3000, 4000])}, "never-placed", "3000"),
    "too far from any start": ({"encounters/it": scene(1, 1, min_from_start=200)}, "never-placed", "200 cells"),
    "a requirement that is handed off": (
        recipe(require=[{"encounter": "nook", "depth": 3}], handoff=[{"recipe": "cave", "depth": [3, 4]}]),
        "idle-requirement",
        "handed to 'cave'",
    ),
    "a requirement too deep": (
        recipe(require=[{"encounter": "nook", "depth": 9}]),
        "idle-requirement",
        "past the last",
    ),
    "a requirement that often fails": (
        {
            "encounters/hall": scene(30, 12, use="dungeon"),
            "recipes/cave": SMALL_CAVE | {"require": [{"encounter": "hall"}]},
        },
        "seeds-fail",
        "of 40 sample levels fail",
    ),
    "a required site that often fails": (
        {
            "encounters/town": scene(28, 28, use="overworld"),
            "recipes/wilds": WILDS | {"require": [{"encounter": "town"}]},
        },
        "seeds-fail",
        "no free land is that large",
    ),
    "a required encounter that is disabled": (
        {"encounters/off": scene(1, 1, enabled=False), **recipe(require=[{"encounter": "off"}])},
        "unmet-requirement",
        "can never appear ('off': has `enabled = false`). The levels that require it fail. Enable it",
    ),
    "no attempts": (dungeon_files(accretion={"attempts": 0}) | {"rooms/it": box(3, 3)}, "never-drawn", "attempts"),
}


def found(files):
    problems = make_library(dungeon_files() | files).check()
    return [problem for problem in problems if problem.code not in ("missing-role", "empty-category")]


def test_the_library_that_these_start_from_is_sound():
    assert (
        found(
            {
                "machines/it": trap("reach", tile="moss"),
                "rooms/it": box(3, 3),
                "quests/it": QUEST,
                "recipes/wilds": WILDS,
            }
        )
        == []
    )


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_it_is_named_once_with_its_cause(case):
    files, code, words = CASES[case]
    (problem,) = found(files)
    assert (problem.severity, problem.code) == ("warning", code)
    assert words in f"{problem.message} {problem.fix}"
    assert problem.file.endswith("/it.toml") or problem.file.startswith("recipes/")


def test_the_sample_runs_in_the_background_and_never_for_a_draft(tmp_path, monkeypatch):
    files = dungeon_files() | CASES["a requirement that often fails"][0]
    draft = {"format": 1, **files["recipes/cave"]}

    def codes(draft):
        report = client.post("drafts/inspect", json={"ref": "recipes/cave", "draft": draft}).json()
        return [problem["code"] for problem in report["problems"]]

    with client_of(write_library(tmp_path, files)) as client:
        eventually(lambda: client.get("state").json()["checked"])
        assert "seeds-fail" in [problem["code"] for problem in client.get("problems").json()["items"]]
        monkeypatch.setattr(runner, "make", None)
        assert (codes(draft), codes(draft | {"width": 49})) == (["seeds-fail"], [])
        assert [each["warnings"] for each in client.get("prefabs?folder=recipes").json()["items"]] == [1, 0]
