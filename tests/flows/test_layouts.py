"""A level is its graph, on both layouts, whatever its rooms are like."""

import random
import tracemalloc
from itertools import combinations, pairwise, product

import pytest

from tests.support.flows import (
    DOOR,
    drawn_room,
    edges_of,
    fixed_room,
    flow_library,
    flow_of,
    joined_areas,
    plain_room,
    rectangles,
)
from tests.support.libraries import grid, rejections
from tests.support.rules import broken_rules
from undercroft.core.graphs.planarity import is_planar

ON_A_GRID = {"layout": "grid", "cell": [11, 9]}
each_layout = pytest.mark.parametrize("layout", [{}, ON_A_GRID], ids=["free", "grid"])
RING = "a-b b-c c-d d-a"
ODD_OUTLINES = {
    "rooms/ell": drawn_room("|...\n|...\n|...\n|.......\n|......."),
    "rooms/horseshoe": drawn_room("|..   ..\n|..   ..\n|.......\n|......."),
    "rooms/ring": drawn_room("|.......\n|..   ..\n|..   ..\n|......."),
    "rooms/walled": drawn_room("|###D###\n|#.....#\n|D.....D\n|#.....#\n|###D###"),
    "rooms/thick": drawn_room("|#########\n|####D####\n|##.....##\n|#D.....D#\n|##.....##\n|####D####\n|#########"),
    "rooms/stubs": drawn_room("|  D\n| ....\n|D....D\n| ....\n|   D"),
}


def levels(library, count, **arguments):
    return [library.generate("maze", seed, **arguments).to_dict() for seed in range(count)]


def areas_of(level):
    return {area["id"]: area for area in level["areas"]}


def lattice_flow(rng, rooms, loops):
    """A random graph that can lie on a grid: a tree grown over cells, with more edges between neighbouring cells."""
    cells, edges = [(0, 0)], []
    while len(cells) < rooms:
        (x, y), (dx, dy) = (
            rng.choice(cells[-5:] + cells[:1] * (rng.random() < 0.1) + cells),
            rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]),
        )
        if (x + dx, y + dy) not in cells:
            edges.append((cells.index((x, y)), len(cells)))
            cells.append((x + dx, y + dy))
    pairs = combinations(range(rooms), 2)
    spare = [
        (a, b)
        for a, b in pairs
        if abs(cells[a][0] - cells[b][0]) + abs(cells[a][1] - cells[b][1]) == 1 and (a, b) not in edges
    ]
    return flow_of([f"n{a}-n{b}" for a, b in edges + rng.sample(spare, min(loops, len(spare)))])


@each_layout
@pytest.mark.parametrize("rooms", [rectangles(), rectangles(fixed_room), ODD_OUTLINES], ids=["free", "fixed", "odd"])
def test_the_tiles_join_exactly_the_rooms_that_the_edges_do(layout, rooms):
    for number in range(3):
        flow = lattice_flow(random.Random(number), 8 + 3 * number, number)
        library = flow_library(flow, rooms, moves=4 + 4 * (number % 2), usage=100, **layout)
        for level in levels(library, 2):
            assert joined_areas(level) == edges_of(flow)
            assert broken_rules(level) == []
            assert any(room["encounter"] for room in level["rooms"])


@pytest.mark.parametrize(
    "edges",
    [
        "a-b b-c c-a",
        "a-b a-c a-d b-c b-d c-d",
        "a-x a-y a-z b-x b-y b-z x-leaf y-twig z-bud",
        "a-b b-c c-a a-d d-e e-a",
    ],
    ids=["triangle", "tetrahedron", "a branch is shut in", "two loops at one room"],
)
def test_corridors_join_graphs_that_no_grid_could_hold(edges):
    flow = flow_of(edges)
    assert all(joined_areas(level) == edges_of(flow) for level in levels(flow_library(flow), 3))


def test_a_tree_and_a_ring_have_short_passages():
    library = flow_library(flow_of("a-b b-c c-d d-e e-f f-a a-g g-h c-i"))
    lengths = [len(passage["cells"]) for level in levels(library, 8) for passage in level["passages"]]
    assert sum(length <= 6 for length in lengths) > 0.9 * len(lengths)
    assert max(lengths) <= 16


def test_the_judge_sees_a_breach_between_two_rooms():
    level = flow_library(flow_of("a-b b-c c-d d-a"), **ON_A_GRID).generate("maze", 1).to_dict()
    level["passages"].pop()
    with pytest.raises(AssertionError, match="by no passage"):
        joined_areas(level)


@each_layout
def test_edges_keep_their_side_and_width(layout):
    sides = {"n": "north", "e": "east", "s": "south", "w": "west"}
    flow = flow_of([*((f"hub-{name}", {"side": side}) for name, side in sides.items()), ("e-far", {"width": 3})])
    for level in levels(flow_library(flow, **layout), 4):
        assert joined_areas(level) == edges_of(flow)
        rect = {name: area["rect"] for name, area in areas_of(level).items()}
        assert rect["n"][1] + rect["n"][3] < rect["hub"][1] < rect["hub"][1] + rect["hub"][3] < rect["s"][1]
        assert rect["w"][0] + rect["w"][2] < rect["hub"][0] < rect["hub"][0] + rect["hub"][2] < rect["e"][0]
        assert len(areas_of(level)["far"]["doors"]) == 3


@each_layout
def test_a_socket_meets_only_its_own_kind(layout):
    legend = DOOR | {"S": {"socket": "sewer", "tile": "moss"}}
    rooms = {
        "rooms/hall": plain_room(5, 5, tags=["any"]),
        "rooms/hatch": drawn_room("|##D##\n|#...#\n|#...#\n|##S##", legend=legend, tags=["any"]),
        "rooms/drain": drawn_room("|##S##\n|#...#\n|#...#\n|#####", legend=legend),
    }
    flow = flow_of("a-b b-c", {"a": {"rooms": "any"}, "b": {"rooms": "any"}, "c": {"rooms": "drain"}})
    for level in levels(flow_library(flow, rooms, **layout), 4):
        assert joined_areas(level) == edges_of(flow)
        assert areas_of(level)["b"]["room"] == "hatch"
        ends = {
            each["to"]: [level["rows"][y][x] for x, y in (each["cells"][0], each["cells"][-1])]
            for each in level["passages"]
        }
        assert ends["c"] == [",", ","] and "," not in ends["b"]


def test_a_room_that_may_not_turn_is_reached_round_a_bend():
    rooms = {"rooms/porch": drawn_room("|.....\n|.....\n|..D..", turn=False, mirror=False)}
    for level in levels(flow_library(flow_of("a-b"), rooms), 3):
        assert joined_areas(level) == {frozenset("ab")}
        assert {
            (each["turns"], each["mirrored"]) for each in level["placements"] if each["prefab"] == "rooms/porch"
        } == {(0, False)}


def test_walled_rooms_tile_the_grid_with_their_unused_doors_walled_up():
    def walled(across, down):
        rows = [
            ["#" if x in (0, 8 * across - 1) or y in (0, 6 * down - 1) else "." for x in range(8 * across)]
            for y in range(6 * down)
        ]
        for x, y in [*product((3, 4, 11, 12)[: 2 * across], (0, -1)), *product((0, -1), (2, 3, 8, 9)[: 2 * down])]:
            rows[y][x] = "D"
        return drawn_room("\n".join(map("".join, rows)), legend={"D": {"way_in": True, "tile": "door"}}, turn=False)

    nodes = {name: {"rooms": "big" if name == "a" else "small"} for name in "abcdefg"}
    flow = flow_of("a-b b-c c-a a-d a-e a-f a-g", nodes)
    library = flow_library(
        flow, {"rooms/small": walled(1, 1), "rooms/big": walled(2, 2)}, layout="grid", cell=[8, 6], usage=0
    )
    assert [each.code for each in library.check(sample=False) if each.file.startswith("flows")] == []
    for level in levels(library, 3):
        assert joined_areas(level) == edges_of(flow)
        x, y, *size = level["flow"]["cell"]
        assert size == [8, 6]
        assert {((each["rect"][0] - x) % 8, (each["rect"][1] - y) % 6) for each in level["placements"]} == {(0, 0)}
        assert {len(passage["cells"]) for passage in level["passages"]} == {4}
        assert "".join(level["rows"]).count("+") == 4 * len(flow["edges"])


def test_doors_that_are_out_of_line_on_a_grid_are_joined_by_a_jog():
    rooms = {"rooms/skew": drawn_room("|#D#####\n|#.....D\n|#.....#\n|D.....#\n|#####D#", turn=False, mirror=False)}
    flow = flow_of(RING)
    for level in levels(flow_library(flow, rooms, layout="grid", cell=[7, 5]), 2):
        assert joined_areas(level) == edges_of(flow)


def test_a_chain_keeps_a_loop_on_a_grid_even():
    library = flow_library(flow_of("a-b b-c c-a", {"b": {"count": [1, 4]}}), **ON_A_GRID)
    assert {len(level["areas"]) for level in levels(library, 10)} == {4, 6}


@each_layout
def test_chains_optional_nodes_and_shapes(layout):
    nodes = {
        "b": {"count": [2, 3]},
        "c": {"chance": 50, "shape": "cave"},
        "d": {"shape": "circle"},
        "e": {"exit": True},
    }
    seen = set()
    for level in levels(flow_library(flow_of("a-b b-c c-d b-e", nodes), **layout), 12):
        chain = [area["id"] for area in level["areas"] if area["node"] == "b"]
        has_cave = "c" in areas_of(level)
        wanted = [
            ("a", "b"),
            *pairwise(chain),
            (chain[-1], "e"),
            *[(chain[-1], "c"), ("c", "d")] * has_cave,
        ]
        assert joined_areas(level) == {*map(frozenset, wanted)}
        assert level["start"] in areas_of(level)["a"]["cells"] and level["exits"][0] in areas_of(level)["e"]["cells"]
        assert not has_cave or (areas_of(level)["c"]["shape"], areas_of(level)["c"]["room"]) == ("cave", None)
        seen.add((len(chain), has_cave))
    assert seen == {*product((2, 3), (False, True))}


def test_rooms_keep_their_rules_pieces_and_inner_locks():
    legend = {"P": {"piece": "rug"}, "L": {"tile": "door", "lock": "cell"}, "K": {"thing": "lever", "opens": "cell"}}
    vault = {"grid": grid("|..#.....\n|*.L.PP.?\n|..#....K"), "legend": legend, "max_per_map": 0}
    vault["vary"] = [{"op": "subst", "glyphs": "?", "into": {"g": 1}}]
    flow = flow_of("a-b b-c", {"a": {"shape": "cross"}, "c": {"shape": "cross"}})
    for level in levels(flow_library(flow, {"rooms/vault": vault, "pieces/rug": {"grid": ",,"}}, usage=0), 4):
        assert joined_areas(level) == edges_of(flow)
        assert broken_rules(level) == []
        assert [each["prefab"] for each in level["placements"]] == ["rooms/vault", "pieces/rug"]
        assert len(level["locks"]) == 1 and "guard" in [thing["id"] for thing in level["things"]]


def test_a_level_keeps_within_its_width_and_height():
    flow = flow_of("a-b", {"b": {"count": 6}})
    for layout in ({}, ON_A_GRID):
        assert all(
            each["width"] <= 80 and each["height"] <= 30
            for each in levels(flow_library(flow, width=80, height=30, **layout), 3)
        )


@each_layout
def test_no_change_or_event_joins_two_rooms_or_blocks_a_passage(layout):
    breach = {"op": "retile", "tiles": ["wall", "earth"], "into": "moss", "count": 2, "radius": 2}
    cave_in = {"op": "retile", "tiles": ["floor", "door"], "into": "engine", "count": 3, "radius": 1}
    flow, files = flow_of(RING), {"events/quake": {"changes": [cave_in]}}
    library = flow_library(flow, files=files, changes=[breach] * 3, **layout)
    made = levels(library, 4, trace=True, force={"prefab": "events/quake"})
    for level in made:
        assert joined_areas(level) == edges_of(flow)
    assert {",", "&"} <= {glyph for level in made for row in level["rows"] for glyph in row}
    assert "off-the-graph" in [each["reason"] for level in made for _, each in rejections(level)]


@pytest.mark.slow
@each_layout
def test_a_level_may_have_over_two_hundred_rooms(layout):
    grow = {"path": 70, "branches": 70, "branch_length": 2, "loops": 2, "locks": 3}
    library = flow_library({"grow": grow}, {"rooms/cell": plain_room(5, 5)}, usage=0, **layout)
    assert len(joined_areas(library.generate("maze", 1).to_dict())) > 210


def test_a_tree_that_branches_fast_gets_longer_corridors_near_its_middle():
    flow = flow_of([f"n{(number - 1) // 3}-n{number}" for number in range(1, 80)])
    assert joined_areas(flow_library(flow, usage=0).generate("maze", 1).to_dict()) == edges_of(flow)


def test_a_long_room_is_only_turned_the_way_that_the_map_holds_it():
    flow = flow_of("a-b b-c")
    (level,) = levels(flow_library(flow, {"rooms/gallery": plain_room(30, 3)}, width=20, height=120, usage=0), 1)
    assert joined_areas(level) == edges_of(flow) and level["width"] <= 20


def test_planarity_agrees_with_what_is_known_of_complete_graphs():
    five, utilities = [*combinations("abcde", 2)], [*product("abc", "xyz")]
    petersen = [(f"{ring}{n}", f"{ring}{(n + step) % 5}") for ring, step in (("o", 1), ("i", 2)) for n in range(5)]
    assert not any(map(is_planar, [five, utilities, petersen + [(f"o{n}", f"i{n}") for n in range(5)]]))
    assert all(is_planar([*edges[:n], *edges[n + 1 :]]) for edges in (five, utilities) for n in range(len(edges)))
    for seed in range(5):
        flow = lattice_flow(random.Random(seed), 30, 99)
        assert is_planar([(edge["from"], edge["to"]) for edge in flow["edges"]])


@pytest.mark.slow
def test_a_long_loop_is_laid_in_little_memory():
    library = flow_library(flow_of([f"n{number}-n{(number + 1) % 64}" for number in range(64)]))
    tracemalloc.start()
    try:
        assert len(library.generate("maze", 1).to_dict()["areas"]) == 64
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()
