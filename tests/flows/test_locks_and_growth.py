"""Locks never strand, secrets are never needed, and grown flows have what they ask for."""

import random

import pytest

from tests.support.flows import can_be_stranded, drawn_room, flow_library, flow_of, joined_areas
from tests.support.libraries import codes
from tests.support.rules import broken_rules
from undercroft import ContentError
from undercroft.library.kinds.flows import checks

GROW = {"path": [6, 8], "branches": [3, 4], "loops": 2, "locks": 2, "secrets": 40}
SMALL = {"rooms/small": drawn_room("|.....\n|.....\n|.....")}


def locked(at, key="iron-key", **more):
    return {"lock": {"key": key, "at": at, **more}}


def random_locked_tree(rng):
    edges = []
    for number in range(1, 7):
        more = rng.choice([{}, {"hidden": True}, *[locked(f"n{rng.randrange(number)}")] * 3, locked("n0", "bone-key")])
        edges.append((f"n{rng.randrange(number)}-n{number}", {} if number == 6 and "hidden" in more else more))
    return flow_of(edges, {"n6": {"exit": True}})


def test_check_refuses_exactly_the_flows_that_an_exhaustive_search_of_the_tiles_can_strand(monkeypatch):
    verdicts = set()
    for seed in range(24):
        flow = random_locked_tree(random.Random(seed))
        errors = codes(flow_library(flow, SMALL))
        if errors in ([], ["stranding-lock"]):
            with monkeypatch.context() as patch:
                patch.setattr(checks, "stranding", lambda graph: None)
                level = flow_library(flow, SMALL, usage=0).generate("maze", 1).to_dict()
            assert can_be_stranded(level) == bool(errors), seed
            verdicts.add(bool(errors))
    assert verdicts == {False, True}


def test_a_lock_closes_its_passage_and_its_key_lies_in_its_node():
    flow = flow_of(["a-b", ("c-a", locked("b") | {"width": 2}), ("a-d", {"hidden": True})], {"c": {"exit": True}})
    level = flow_library(flow, moves=8).generate("maze", 1).to_dict()
    (lock,), passages = level["locks"], {each["from"] + each["to"]: each for each in level["passages"]}
    assert passages["ca"]["lock"] == lock["id"] and len(lock["cells"]) == 2
    assert all(cell in passages["ca"]["cells"] for cell in lock["cells"])
    assert lock["key"] in next(area["cells"] for area in level["areas"] if area["id"] == "b")
    assert [thing["id"] for thing in level["things"] if thing["uid"] == lock["uid"]] == ["iron-key"]
    assert [level["rows"][y][x] for x, y in passages["ad"]["cells"]].count("%") == 2
    assert broken_rules(level) == []


def test_what_lies_behind_a_lock_goes_with_its_optional_key():
    flow = flow_of(["a-b", "a-c", ("a-d", locked("c"))], {"b": {"exit": True}, "c": {"chance": 50}})
    library = flow_library(flow, SMALL)
    found = {
        "".join(sorted(area["id"] for area in library.generate("maze", seed).to_dict()["areas"])) for seed in range(8)
    }
    assert found == {"ab", "abcd"}


@pytest.mark.parametrize("layout", [{}, {"layout": "grid", "cell": [11, 9]}], ids=["free", "grid"])
@pytest.mark.parametrize(
    "drawn",
    [
        {},
        flow_of("a-b a-c"),
        flow_of(["a-b", ("a-z", locked("b", "bone-key"))], {"z": {"exit": True}}),
        flow_of(["a-b", "y-z"], {"z": {"exit": True}}),
    ],
    ids=["from nothing", "onwards", "before the exit", "between two parts"],
)
def test_a_grown_flow_has_its_path_branches_loops_and_locks(drawn, layout):
    library = flow_library(drawn | {"grow": GROW | {"keys": "iron-key"}}, **layout)
    assert library.check(sample=False) == []
    for seed in range(3):
        level = library.generate("maze", seed).to_dict()
        ids, joined = [area["id"] for area in level["areas"]], joined_areas(level)
        assert {node["id"] for node in drawn.get("nodes", ())} <= {*ids}
        assert 6 <= sum(each.startswith("path.") for each in ids) <= 8
        assert 3 <= sum(each.startswith("side.") for each in ids) <= 4
        assert len(joined) - len(ids) + 1 == 2
        assert [thing["id"] for thing in level["things"]].count("iron-key") == 2
        assert broken_rules(level) == [] and not can_be_stranded(level)
        for lock in list(level["locks"]):
            assert can_be_stranded(
                level
                | {"locks": [each | {"key": level["exits"][0]} if each is lock else each for each in level["locks"]]}
            )


def test_growth_gives_a_room_no_more_passages_than_it_has_doors():
    rooms = {"rooms/through": drawn_room("|D...D\n|.....")}
    level = (
        flow_library({"grow": {"path": 4, "branches": 3, "rooms": "through"}}, rooms)
        .generate("maze", 1, trace=True)
        .to_dict()
    )
    assert max(len(area["doors"]) for area in level["areas"]) == 2


def test_growth_slides_with_depth_and_takes_rooms_for_its_ends():
    rooms = {f"rooms/{name}": drawn_room("|....\n|....\n|....") for name in ("hall", "gate", "lair", "cache")}
    grow = {"path": {"first": 3, "last": 7}, "branches": 1, "loops": 0, "rooms": "hall"}
    library = flow_library({"grow": grow | {"start_rooms": "gate", "exit_rooms": "lair", "end_rooms": "cache"}}, rooms)
    for depth, halls in ((1, 1), (3, 5)):
        level = library.generate("maze", 1, depth).to_dict()
        assert sorted(area["room"] for area in level["areas"]) == ["cache", "gate", *["hall"] * halls, "lair"]


WASTEFUL = flow_of(
    ["a-z", ("a-far", locked("a")), ("a-near", locked("far")), "far-farther", "near-nearer"], {"z": {"exit": True}}
)
"""Its exit is open, but the one key at hand can be spent on 'near', and then 'far' stays shut."""


def test_what_a_level_needs_lies_where_no_wasted_key_shuts_it_off():
    keys = {"stairs": {"locked_by": "lever"}, "changes": [{"op": "add", "thing": "lever", "at_least": 1}]}
    side = {"id": "side", "recipe": "side", "depths": 1, "from": 1, "key": "bone-key"}
    library = flow_library(WASTEFUL, files={"recipes/side": {"generator": "flow"}}, branches=[side], **keys)
    for seed in range(6):
        level = library.generate("maze", seed).to_dict()
        (key,), stairs = (each["at"] for each in level["things"] if each["id"] == "bone-key"), level["stairs"][-1]
        assert not any(can_be_stranded(level | {"exits": [cell]}) for cell in (*level["exits"], key, stairs["at"]))
        far = next(area["cells"] for area in level["areas"] if area["id"] == "far")
        assert can_be_stranded(level | {"exits": far})


def test_a_keyholder_that_a_wasted_key_would_shut_off_is_refused():
    zones = [{"id": "lair", "changes": [{"op": "add", "thing": "lever", "count": 1}]}]
    nodes = [each | {"zone": "lair"} if each["id"] == "far" else each for each in WASTEFUL["nodes"]]
    with pytest.raises(ContentError, match="however like keys are spent"):
        flow_library(WASTEFUL | {"nodes": nodes, "zones": zones}, stairs={"locked_by": "lever"}).generate("maze", 1)


def test_the_judge_opens_a_lock_without_a_uid_from_beside_its_own_key():
    walled = {"rooms/cell": drawn_room("|...K.\n|.....", legend={"K": {"tile": "wall", "thing": "lever"}})}
    level = flow_library(flow_of([("a-b", locked("a"))]), walled).generate("maze", 1).to_dict()
    near, far = (next(x["at"] for x in level["things"] if x["source"]["placement"] == f"node/{each}") for each in "ab")
    lock = {"id": "gate", "cells": level["locks"][0]["cells"]}
    assert [can_be_stranded(level | {"locks": [lock | {"key": key}]}) for key in (near, far)] == [False, True]


def test_no_retile_hides_a_way_that_a_wasted_key_would_need():
    first, second = ({"lock": {"key": "iron-key", "at": at, "shortcut": True}} for at in "ab")
    flow = flow_of([("a-b", first), ("a-c", second), "b-z", "c-z"], {"z": {"exit": True}})
    hide = {"op": "retile", "tiles": ["floor", "door"], "into": "secret", "count": 2, "radius": 2}
    library = flow_library(flow, usage=0, changes=[hide])
    made = [library.generate("maze", seed).to_dict() for seed in range(30)]
    assert any(level["tiles"][glyph]["hidden"] for level in made for row in level["rows"] for glyph in row)
    assert not any(map(can_be_stranded, made))
