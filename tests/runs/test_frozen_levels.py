"""A level that is frozen and put back into its run keeps what the run rations, and the run does not deal that again."""

import tomllib

import pytest

import undercroft
from tests.support.art import SIDE, write_tileset
from tests.support.branching import GATE, branch, branching_files, broken_run_promises
from tests.support.flows import flow_of
from tests.support.libraries import make_library, placements_of, write_library
from tests.support.plots import COUP
from tests.support.runs import THRONE, things_of
from undercroft.core.stairs import branch_stairs_of
from undercroft.formats.art import Art
from undercroft.formats.importing.freezing import frozen
from undercroft.library.toml.writer import write_toml
from undercroft.store.editing import as_if_made, planned_rename

SEEDS = range(6)
SCENE = {"category": "reward", "grid": "..", "tags": ["story"]}
SCENES = {f"encounters/{name}": SCENE | {"tags": [name]} for name in ("meeting", "betrayal", "ending")}
BELL = {"op": "add", "thing": "lever", "count": 1, "once": True}


def levels_of(files, seed=1):
    return make_library(files).run("crypt", seed).to_dict()["levels"]


def having(levels, ref):
    return [level["depth"] for level in levels if placements_of(level, ref)]


def with_frozen(files, depth, seed=1, name="kept", **keys):
    """The files with one depth frozen and handed back to the run. The keywords are more keys of the floor."""
    library = make_library(files)
    floor = tomllib.loads(write_toml(frozen(library._snapshot, library.generate("crypt", seed, depth))))
    crypt = files["recipes/crypt"] | {"handoff": [{"floor": name, "depth": depth}]}
    return files | {f"floors/{name}": floor | keys, "recipes/crypt": crypt}


@pytest.mark.parametrize("keys", [{}, {"as_drawn": False}], ids=str)
@pytest.mark.parametrize("asked", ["encounter", "tag"])
def test_a_frozen_once_encounter_is_not_dealt_again_and_keeps_its_order(asked, keys):
    require = [
        {"encounter": "meeting", "once": True, "chance": 60},
        {asked: "betrayal", "once": True, "after": "meeting"},
        {"encounter": "ending", "once": True, "after": "betrayal"},
    ]
    files = branching_files([], SCENES, require=require, depths=6)
    seed, (depth,) = next((n, at) for n in SEEDS if (at := having(levels_of(files, n), "encounters/betrayal")))
    library = make_library(with_frozen(files, depth, seed, **keys))
    for run in (library.run("crypt", each).to_dict() for each in SEEDS):
        (first,), again, (last,) = (having(run["levels"], ref) for ref in SCENES)
        assert again == [] and first < depth < last
        assert {"kind": "requirement", "id": "betrayal", "branch": None, "depth": depth} in run["dealt"]


@pytest.mark.parametrize("keys", [{}, {"as_drawn": False}], ids=str)
def test_a_frozen_once_change_event_and_capped_encounter_are_not_dealt_again(keys):
    files = {
        "events/raid": {"changes": [{"op": "add", "thing": "sign", "count": 1}]},
        "encounters/meeting": SCENE | {"max_per_run": 1, "weight": 1000},
    }
    files = branching_files([], files, changes=[BELL], events_per_run=[0, 100], depths=2, usage=100)

    def counts(level):
        return len(things_of(level, "lever")), len(things_of(level, "sign")), len(having([level], "encounters/meeting"))

    plain = make_library(files)
    seed = next(each for each in range(40) if counts(plain.generate("crypt", each).to_dict()) == (1, 1, 1))
    once = with_frozen(files, 1, seed, **keys)
    for kept in (once, with_frozen(once, 1, name="again")):
        assert {tuple(map(counts, levels_of(kept, each))) for each in SEEDS} == {((1, 1, 0), (0, 0, 0))}


def test_a_frozen_floor_counts_against_the_cap_of_the_floor_that_it_was():
    shared = {"floor": "throne", "depth": [2, 5], "weight": 1}
    files = branching_files(
        [], {"floors/throne": THRONE | {"max_per_run": 1}}, handoff=[{"floor": "throne", "depth": 1}]
    )
    files = with_frozen(files, 1)
    files["recipes/crypt"]["handoff"].append(shared)
    assert having(levels_of(files), "floors/throne") == []


def test_what_a_floor_holds_follows_a_rename():
    files = branching_files([], SCENES, require=[{"encounter": "meeting", "once": True, "depth": 2}])
    library = make_library(with_frozen(files, 2))._snapshot
    renamed = as_if_made(library, planned_rename(library, "encounters/meeting", "parley").changes)
    assert renamed.sources["floors/kept"].parsed.data["holds"] == {"encounters": ["parley"]}


def test_check_counts_what_a_floor_holds_and_tells_of_an_order_that_it_breaks():
    def warnings(files):
        return [each.message for each in make_library(files).check() if each.file == "recipes/crypt.toml"]

    meeting, betrayal = ({"encounter": name, "once": True} for name in ("meeting", "betrayal"))
    require = [meeting, betrayal | {"depth": 2, "after": "meeting"}]
    files = with_frozen(branching_files([], SCENES, require=require, changes=[BELL | {"depth": 2}]), 2)
    assert warnings(files) == []
    files["recipes/crypt"]["handoff"][0]["depth"] = 1
    assert warnings(files) == ["The floor of depth 1 holds 'betrayal', and no depth before it can hold 'meeting'."]


def test_a_frozen_unique_is_the_only_one():
    files = branching_files([], changes=[BELL | {"once": False}])
    things = files["library"]["things"]
    files["library"] = files["library"] | {"things": things | {"lever": things["lever"] | {"max_per_run": 1}}}
    (depth,) = (level["depth"] for level in levels_of(files) if things_of(level, "lever"))
    kept = with_frozen(files, depth)
    assert {tuple(each["depth"] for each in levels_of(kept, n) if things_of(each, "lever")) for n in SEEDS} == {
        (depth,)
    }


@pytest.mark.parametrize("keys", [{}, {"entrance": "gate"}], ids=str)
def test_a_frozen_key_is_the_only_one(keys):
    files = branching_files([branch(key="bone-key", depths=1, **keys)], {"encounters/gate": GATE})
    plain = make_library(files)
    thirds = ((seed, plain.generate("crypt", seed, 3).to_dict()) for seed in range(40))
    seed = next(n for n, level in thirds if things_of(level, "bone-key") and not branch_stairs_of(level))
    library = make_library(with_frozen(files, 3, seed))
    for run in (library.run("crypt", each).to_dict() for each in SEEDS):
        assert broken_run_promises(run, ["bone-key"]) == []
        assert [level["depth"] for level in run["levels"] if things_of(level, "bone-key")] == [3]


def test_a_frozen_level_leaves_its_agents_and_clues_to_the_run():
    files = branching_files(
        [], {"plots/coup": COUP, "tables/foes": {"entries": [{"thing": "guard"}]}}, plots=1, depths=8
    )
    depth = next(level["depth"] for level in levels_of(files) if level["agents"] and level["clues"])
    for level in levels_of(with_frozen(files, depth)):
        assert sum("agent" in each["props"] for each in level["things"]) == len(level["agents"])
        assert sum("clue" in each["props"] for each in level["things"]) == len(level["clues"])


def test_an_agent_that_holds_the_key_to_the_stairs_stays_as_a_plain_thing():
    files = branching_files(
        [], {"plots/coup": COUP, "tables/foes": {"entries": [{"thing": "guard"}]}}, plots=1, depths=8
    )
    villain = next(each for each in COUP["roles"] if each["id"] == COUP["villain"])["thing"]
    (depth,) = (level["depth"] for level in levels_of(files) if things_of(level, villain))
    files["recipes/crypt"] = files["recipes/crypt"] | {"stairs": {"locked_by": villain}}
    level = make_library(with_frozen(files, depth)).generate("crypt", 1, depth).to_dict()
    (thing,) = things_of(level, villain)
    assert "agent" not in thing["props"] and [lock["uid"] for lock in level["locks"]] == [thing["uid"]]


def test_a_frozen_double_stays_a_double_and_looks_like_its_thing(tmp_path):
    key = {"kind": "key", "glyph": "k", "max_per_run": 1, "sprite": 5, "props": {"reward": 2}}
    flow = flow_of([("a-b", {"lock": {"key": "iron-key", "at": "a"}})], {"b": {"exit": True}})
    files = branching_files([], {"flows/plan": flow, "recipes/crypt": {"generator": "flow", "depths": 2}})
    art = {"tileset": {"image": "art/tiles.png", "size": SIDE}}
    files["library"] = files["library"] | art | {"things": files["library"]["things"] | {"iron-key": key}}
    write_tileset(tmp_path / "art/tiles.png")
    before = levels_of(files)
    depth = next(level["depth"] for level in before if things_of(level, "iron-key-double"))
    library = undercroft.load(write_library(tmp_path, with_frozen(files, depth)))
    after = library.run("crypt", 1).to_dict()["levels"]
    assert [level["fingerprint"] for level in after] == [level["fingerprint"] for level in before]
    assert "undeclared-thing" not in {each.code for each in library.check(sample=False)}
    assert Art.of(library._snapshot).things["iron-key-double"] == 5
