"""What cannot work has a name, in `check` if no seed is needed to show it."""

from itertools import combinations, product

import pytest

import undercroft
from tests.support.flows import DOOR, drawn_room, fixed_room, flow_library, flow_of, plain_room, rectangles

GRID = {"layout": "grid", "cell": [11, 11]}
END = {"z": {"exit": True}}
STAR = "a-b a-c a-d a-e a-f"
SOCKETS = {
    "rooms/dry": plain_room(5, 5),
    "rooms/wet": drawn_room("|.S.\n|...", legend=DOOR | {"S": {"socket": "sewer"}}),
}


def locked(at, **more):
    return {"lock": {"key": "iron-key", "at": at, **more}}


ERRORS = {
    "empty-flow": ({}, "no nodes"),
    "duplicate-id": ({"nodes": [{"id": "a"}, {"id": "a"}]}, "Two nodes"),
    "unknown-node": (flow_of("a-b") | {"edges": [{"from": "a", "to": "bb"}]}, "no node 'bb'"),
    "unknown-zone": (flow_of("a-b", {"a": {"zone": "attic"}}), "no zone 'attic'"),
    "several-starts": (flow_of("a-b", {"a": {"start": True}, "b": {"start": True}}), "Both 'a' and 'b'"),
    "double-edge": (flow_of("a-b b-a"), "second edge from 'b' to 'a'"),
    "unreachable": (flow_of("a-b", {"c": {}}), "to 'c'"),
    "not-planar": (flow_of([f"{a}-{b}" for a, b in combinations("abcde", 2)]), "from 'd' to 'e' must cross"),
    "opposed-sides": (flow_of([(each, {"side": "east"}) for each in ("a-b", "b-c", "c-a")]), "east of itself"),
    "key-out-of-reach": (flow_of([("a-b", locked("b"))]), "lock from 'a' to 'b'"),
    "needed-secret": (flow_of([("a-k", {"hidden": True}), ("a-z", locked("k"))], END), "hidden edge from 'a' to 'k'"),
    "needed-node": (flow_of("a-b b-z", {"b": {"chance": 90}} | END), "Without 'b', the exit"),
    "stranding-lock": (flow_of([("a-z", locked("a")), ("a-b", locked("z"))], END), "opens 'a' to 'b' has no key left"),
    "too-large": (flow_of("a-b", {"b": {"count": 256}}), "257 rooms, and the limit is 256"),
    "bad-role": (flow_of("a-b", zones=[{"id": "z", "roles": {"floor": "wall"}}]), "must be passable"),
}
TREE = "abcdefghijklm"
WARNINGS = {
    "a bypass": (flow_of(["a-b", ("a-z", locked("b")), "b-z"], END), {}, "lock-bypassed", "from 'b' to 'z' bypasses"),
    "a misspelt room": (flow_of("a-b", {"a": {"rooms": "r5x55", "shape": "cave"}}), {}, "unknown-room", "'r5x55'"),
    "five edges": (
        flow_of(STAR, {"a": {"rooms": "r5x5"}}),
        {"rooms": rectangles(fixed_room)},
        "too-few-doors",
        "'a' needs 5 doors",
    ),
    "five neighbours": (flow_of(STAR), GRID, "too-few-doors", "a side of a cell"),
    "a wide edge": (
        flow_of([("a-b", {"width": 2})], {"b": {"shape": "cave"}, "a": {"rooms": "r5x5"}}),
        {"rooms": {"rooms/r5x5": fixed_room(5, 5)}},
        "too-few-doors",
        "one 2 wide",
    ),
    "sockets": (
        flow_of("a-b", {"a": {"rooms": "dry"}, "b": {"rooms": "wet"}}),
        {"rooms": SOCKETS},
        "sockets-never-meet",
        "plain on one side, 'sewer' on the other",
    ),
    "a triangle": (flow_of("a-b b-c c-a"), GRID, "odd-loop", "has 3 rooms"),
    "three common neighbours": (flow_of([f"{a}-{b}" for a, b in product("ab", "xyz")]), GRID, "no-cell", "both meet"),
    "a tree that branches too fast": (
        flow_of([f"{TREE[(number - 1) // 3]}-{TREE[number]}" for number in range(1, len(TREE))]),
        GRID,
        "no-cell",
        "branches too fast",
    ),
    "caps": (
        flow_of("a-b", {"a": {"rooms": "one"}, "b": {"rooms": "one"}}),
        {"rooms": {"rooms/one": plain_room(5, 5, max_per_map=1)}},
        "too-few-rooms",
        "may need 2 rooms",
    ),
    "a room for later": (
        flow_of("a-b", {"a": {"rooms": "late"}, "b": {"shape": "cave"}}),
        {"rooms": {"rooms/late": plain_room(5, 5, depth=[2, 3])}},
        "no-room",
        "is for depth 2 to 3",
    ),
}


def problems_of(library):
    return [each for each in library.check(sample=False) if each.file == "flows/plan.toml"]


@pytest.mark.parametrize("code", ERRORS)
def test_a_flow_that_cannot_work_is_an_error(code):
    flow, words = ERRORS[code]
    library = flow_library(flow)
    (problem,) = problems_of(library)
    assert (problem.severity, problem.code) == ("error", code) and words in problem.message
    with pytest.raises(undercroft.ContentError, match="No flow can be used"):
        library.generate("maze", 1)


@pytest.mark.parametrize("case", WARNINGS)
def test_a_poor_fit_is_told_before_any_seed_and_a_seed_names_the_node(case):
    flow, setting, code, words = WARNINGS[case]
    library = flow_library(flow, **setting)
    (problem,) = problems_of(library)
    assert problem.code == code and words in problem.message
    if problem.message.endswith("fails."):
        with pytest.raises(undercroft.ContentError, match=r"In the flow 'plan', the node '\w' ") as raised:
            library.generate("maze", 1)
        assert raised.value.problems[0].key[0] == "nodes"


def test_a_shortcut_is_no_bypass():
    assert problems_of(flow_library(flow_of(["a-b", ("a-z", locked("b", shortcut=True)), "b-z"], END))) == []


def test_dropping_the_blamed_edges_makes_the_graph_planar():
    flow = flow_of([f"{a}-{b}" for a, b in product("abc", "wxyz")])
    blamed = [problem.key[1] for problem in problems_of(flow_library(flow))]
    edges = [edge for index, edge in enumerate(flow["edges"]) if index not in blamed]
    assert len(blamed) == 2 and problems_of(flow_library(flow | {"edges": edges})) == []


def test_a_map_that_is_too_small_fails_the_same_way_every_time():
    library, messages = flow_library(flow_of("a-b", {"b": {"count": 6}}), width=20, height=20), set()
    for _ in range(2):
        with pytest.raises(undercroft.ContentError, match="raise the recipe's `width`") as raised:
            library.generate("maze", 1)
        messages.add(str(raised.value))
    assert len(messages) == 1


@pytest.mark.parametrize(
    ("limit", "setting"), [("design.drafting._TRIES", {}), ("layout.grid._MOST_STEPS", GRID)], ids=["free", "grid"]
)
def test_a_layout_gives_up_at_its_count_of_tries_and_names_a_node(monkeypatch, limit, setting):
    library = flow_library(flow_of("a-b b-c c-d d-a d-e"), **setting)
    library.generate("maze", 1)
    monkeypatch.setattr(f"undercroft.generators.flow.{limit}", 2)
    with pytest.raises(undercroft.ContentError, match=r"In the flow 'plan', the node '\w' "):
        library.generate("maze", 1)


def test_a_mark_inside_a_room_is_no_door():
    library = flow_library(flow_of("a-b"), {"rooms/bad": drawn_room("|...\n|.D.\n|...")})
    assert [(each.code, each.cells) for each in library.check(sample=False) if each.severity == "error"] == [
        ("bad-way-in", ((1, 1),))
    ]


def test_a_key_that_is_not_declared_says_where_to_declare_it():
    library = flow_library(flow_of([("a-z", {"lock": {"key": "password", "at": "a"}})], END))
    [problem] = [each for each in library.check() if each.code == "undeclared-thing"]
    assert "tiles and things" in problem.fix
