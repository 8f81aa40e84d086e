"""Small libraries of rooms and flows, and a judge of their levels that reads only the tiles and shares no code."""

from collections import Counter, defaultdict
from itertools import product

from tests.support.libraries import MANIFEST, grid, make_library

FLOOR_SIZES = [(5, 5), (7, 5), (7, 7), (9, 5), (9, 7), (11, 9)]
DOOR = {"D": {"way_in": True}}
TILES = MANIFEST["tiles"] | {
    "hidden_door": {"glyph": "%", "passable": True, "hidden": True},
    "boards": {"glyph": "_", "passable": True, "transparent": True},
    "timber": {"glyph": "H"},
}
THINGS = MANIFEST["things"] | {"iron-key": {"kind": "key", "glyph": "k"}, "bone-key": {"kind": "key", "glyph": "b"}}


def plain_room(width, height, **keys):
    return {"grid": "\n".join(["." * width] * height), "max_per_map": 0, **keys}


def fixed_room(width, height, **keys):
    """A room that is never turned, with a door in the middle of each side."""
    rows = [["."] * width for _ in range(height)]
    for x, y in ((width // 2, 0), (width // 2, height - 1), (0, height // 2), (width - 1, height // 2)):
        rows[y][x] = "D"
    return {"grid": "\n".join(map("".join, rows)), "legend": DOOR, "turn": False, "max_per_map": 0, **keys}


def drawn_room(text, **keys):
    return {"grid": grid(text), "legend": DOOR, "max_per_map": 0, **keys}


def rectangles(make=plain_room):
    return {f"rooms/r{width}x{height}": make(width, height) for width, height in FLOOR_SIZES}


def flow_of(edges, nodes=None, **keys):
    """A flow from edges such as "a-b b-c". `nodes` adds keys by id, and an edge may be given as ("a-b", keys)."""
    pairs = [
        (each, {}) if isinstance(each, str) else each for each in (edges.split() if isinstance(edges, str) else edges)
    ]
    ends = [(*text.split("-"), more) for text, more in pairs]
    ids = dict.fromkeys([*(end for each in ends for end in each[:2]), *(nodes or {})])
    return {
        "nodes": [{"id": name, **(nodes or {}).get(name, {})} for name in ids],
        "edges": [{"from": source, "to": target, **more} for source, target, more in ends],
        **keys,
    }


def flow_library(flow, rooms=None, files=None, moves=4, **recipe):
    """A library whose recipe `maze` lays out the flow `plan`."""
    base = {
        "library": MANIFEST | {"tiles": TILES, "things": THINGS, "moves": moves},
        "recipes/keep": None,
        "quadrants/hook": None,
        "recipes/maze": {"generator": "flow", "depths": 3, **recipe},
        "flows/plan": flow,
    }
    return make_library(base | (rectangles() if rooms is None else rooms) | (files or {}))


def _open_cells(level):
    tiles = level["tiles"]
    return {(x, y) for y, row in enumerate(level["rows"]) for x, glyph in enumerate(row) if tiles[glyph]["passable"]}


def _neighbours(cell, moves):
    steps = product((-1, 0, 1), repeat=2) if moves == 8 else ((0, 1), (1, 0), (0, -1), (-1, 0))
    return [(cell[0] + dx, cell[1] + dy) for dx, dy in steps]


def _parts(cells, moves):
    left = set(cells)
    while left:
        part = [left.pop()]
        for cell in part:
            found = left.intersection(_neighbours(cell, moves))
            left -= found
            part += found
        yield set(part)


def joined_areas(level):
    """The pairs of areas that the tiles join. It fails unless the level's `passages` are exactly those ways.

    Cells that touch only at a corner count as touching, and a passage must be walkable with straight moves.
    """
    opened, owner = _open_cells(level), {}
    for area in level["areas"]:
        cells = {*map(tuple, area["cells"])}
        assert cells and cells <= opened and cells.isdisjoint(owner), f"the cells of {area['id']} are wrong"
        owner |= dict.fromkeys(cells, area["id"])
    for (x, y), name in owner.items():
        assert {owner.get(cell, name) for cell in _neighbours((x, y), 8)} == {name}, f"{name} touches another room"
    stated = {frozenset((each["from"], each["to"])): {*map(tuple, each["cells"])} for each in level["passages"]}
    joined = []
    for part in _parts(opened - owner.keys(), 8):
        touched = frozenset(owner[near] for cell in part for near in _neighbours(cell, 8) if near in owner)
        if len(touched) > 1:
            assert touched in stated and stated[touched] <= part, f"{sorted(touched)} are joined, but by no passage"
            (passage,) = _parts(stated[touched], 4)
            assert {owner[near] for cell in passage for near in _neighbours(cell, 4) if near in owner} == touched
            joined.append(touched)
    assert len(joined) == len({*joined}) == len(level["passages"]), "a passage is missing or doubled"
    assert all(
        near in opened or level["rows"][near[1]][near[0]] != " " for cell in opened for near in _neighbours(cell, 8)
    )
    return {*joined}


def edges_of(flow):
    return {frozenset((edge["from"], edge["to"])) for edge in flow["edges"]}


def can_be_stranded(level):
    """Whether some order of opening doors, with any like key for any lock and any secrets found, leaves no way out.

    A lock without a `uid`, such as one that a lever opens, takes no key but its own.
    """
    tiles, opened, locks, moves = level["tiles"], _open_cells(level), level["locks"], level["moves"]
    things = {thing["uid"]: thing["id"] for thing in level["things"]}
    kinds = [things[lock["uid"]] if "uid" in lock else number for number, lock in enumerate(locks)]
    # A cell's gates are the numbers of its locks, and a secret is known by its cells.
    gates = {cell: set() for cell in opened}
    for number, lock in enumerate(locks):
        for cell in opened.intersection(map(tuple, lock["cells"])):
            gates[cell].add(number)
    for secret in map(frozenset, _parts({(x, y) for x, y in opened if tiles[level["rows"][y][x]]["hidden"]}, 4)):
        for cell in secret:
            gates[cell].add(secret)
    alike = defaultdict(set)
    for cell, closed_by in gates.items():
        alike[frozenset(closed_by)].add(cell)
    pieces = [(closed_by, part) for closed_by, cells in alike.items() for part in _parts(cells, moves)]
    piece_of = {cell: number for number, (_, part) in enumerate(pieces) for cell in part}

    def pieces_beside(cells):
        return {piece_of[near] for cell in cells for near in (cell, *_neighbours(cell, moves)) if near in opened}

    beside = [pieces_beside(part) for _, part in pieces]
    keys = [pieces_beside([tuple(lock["key"])]) for lock in locks]
    exits = {piece_of[tuple(cell)] for cell in level["exits"]}
    shared = {number for number, kind in enumerate(kinds) if kinds.count(kind) > 1}
    seen, waiting = set(), [frozenset()]
    while waiting:
        if (passed := waiting.pop()) in seen:
            continue
        seen.add(passed)
        found = [piece_of[tuple(level["start"])]]
        for piece in found:
            found += [each for each in beside[piece] if each not in found and pieces[each][0] <= passed]
        if exits.intersection(found):
            continue
        ahead = {gate for piece in found for each in beside[piece] for gate in pieces[each][0]} - passed
        in_hand = Counter(kind for kind, key in zip(kinds, keys, strict=True) if key.intersection(found))
        in_hand.subtract(kind for number, kind in enumerate(kinds) if number in passed)
        doors = {number for number, kind in enumerate(kinds) if number in ahead and in_hand[kind] > 0}
        if not doors:
            return True
        # A door with a key of its own costs nothing, so it is opened at once. Only like keys can be wasted.
        choices = [doors - shared] if doors - shared else [{gate} for gate in doors | (ahead - {*range(len(locks))})]
        waiting += [passed | each for each in choices]
    return False
