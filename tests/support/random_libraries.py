"""Hypothesis strategies for whole libraries. They draw carelessly, then drop what `check` refuses."""

import random

from hypothesis import strategies as st

from tests.support.libraries import MANIFEST, link, make_library, room
from undercroft.core.space.geometry import Rect
from undercroft.library.palette import Roles
from undercroft.library.snapshot import draft_source

SIZE = 18
_HOST = make_library()._snapshot
LEGEND = {
    "S": {"sealed": True, "thing": "gem"},
    "D": {"tile": "door", "lock": "cell"},
    "K": {"thing": "lever", "opens": "cell"},
    "T": {"tile": "wall", "thing": "sign"},
    "W": {"way_in": True},
    "h": {"thing": ["guard", "coin"], "chance": 50, "roll": "trap"},
}
RULES = [
    [{"op": "subst", "glyphs": "?", "into": {".": 3, "#": 1, " ": 1, "*": 1}}],
    [{"op": "subst", "glyphs": "?", "into": {"=": 1, ".": 2, "T": 1}, "roll": "trap"}],
    [{"op": "split", "glyphs": "?", "parts": [{"count": 1, "into": {"#": 1}}, {"into": {".": 1, "g": 1}}]}],
    [
        {"op": "shuffle", "blocks": ["?", "+"]},
        {"op": "subst", "glyphs": "?", "into": {"&": 1, "S": 1}, "roll": "prefab"},
    ],
]


def _common(rng):
    keys = {"legend": LEGEND, "vary": rng.choice(RULES), "weight": rng.choice([1, 10, 10, 40, [0, 20]])}
    optional = {
        "depth": [rng.randint(1, 2), rng.randint(3, 5)],
        "mirror": False,
        "group": rng.choice("ab"),
        "max_per_map": rng.randint(0, 3),
        "max_per_run": rng.randint(2, 6),
        "unless": ["calm"],
    }
    return keys | {key: value for key, value in optional.items() if rng.random() < 0.17}


def _decorate(rng, rows, spots):
    for glyph in rng.choice(["?", "??g*", "?+=", "DK?", "hhT?", "&#,", "S#", "DK", "TT+"]):
        x, y = rng.choice(spots)
        rows[y][x] = glyph


def _errors(ref, document):
    source = draft_source(ref, {"format": 1, **document})
    return source.parsed.problems or _HOST.prefab(source, _HOST.palette(Roles())).problems


def _quadrant_attempt(rng):
    rows = [[" "] * SIZE for _ in range(SIZE)]
    spots = [(SIZE - 1, 0)]
    for _ in range(rng.randint(2, 5)):
        x, y = rng.choice(spots[-8:])
        goal_x, goal_y, wide = rng.randint(1, SIZE - 1), rng.randint(0, SIZE - 3), rng.random() < 0.6
        spots += [(a, y) for a in range(min(x, goal_x), max(x, goal_x) + 1)]
        spots += [(goal_x, b) for b in range(min(y, goal_y), max(y, goal_y) + 1)]
        if wide and y < SIZE - 2:
            spots += [(a, y + 1) for a in range(min(x, goal_x), max(x, goal_x) + 1)]
    for x, y in spots:
        rows[y][x] = "."
    _decorate(rng, rows, spots)
    if rng.random() < 0.4:
        x, y = rng.choice([(rng.randint(1, SIZE - 3), 0), (SIZE - 1, rng.randint(2, SIZE - 2))])
        rows[y][x] = "S"
    x, y = rng.choice(spots)
    rows[y][x] = "0"
    return {"size": SIZE, "grid": "\n".join(map("".join, rows)), **_common(rng), "rooms": []}


def random_quadrant(rng):
    while _errors("quadrants/q", document := _quadrant_attempt(rng)):
        pass
    rows = [row.ljust(SIZE) for row in document["grid"].split("\n")]
    for number in range(70):
        width, height = rng.randint(2, 6), rng.randint(2, 6)
        x, y = rng.randint(1, SIZE - 1 - width), rng.randint(1, SIZE - 1 - height)
        if "." in "".join(row[x - 1 : x + width + 1] for row in rows[y - 1 : y + height + 1]):
            continue
        sides = ("north", "east", "south", "west")
        links = [link(side, rng.randint(0, 2), rng.choice([1, 1, 2])) for side in sides]
        # Compiling would refuse a room that touches another too, but takes a thousand times as long.
        if any(Rect(x, y, width, height).grown(1).overlaps(Rect(*each["rect"])) for each in document["rooms"]):
            continue
        document["rooms"].append(room(f"r{number}", (x, y, width, height), *links))
        mine = ("rooms", len(document["rooms"]) - 1, "links")
        faulty = {problem.key[3] for problem in _errors("quadrants/q", document) if problem.key[:3] == mine}
        document["rooms"][-1]["links"] = kept = [each for n, each in enumerate(links) if n not in faulty]
        if not kept or len(kept) == len(links) or _errors("quadrants/q", document):
            document["rooms"].pop()
        if len(document["rooms"]) == 4:
            break
    return document


def random_encounter(rng):
    while True:
        width, height = rng.randint(1, 5), rng.randint(1, 5)
        rows = [[rng.choice("......# ") for _ in range(width)] for _ in range(height)]
        _decorate(rng, rows, [(x, y) for x in range(width) for y in range(height)])
        if rng.random() < 0.2:
            rows[-1][rng.randrange(width)] = "W"
        document = {
            "category": rng.choice(["reward", "risk"]),
            "grid": "\n".join(" " * rng.choice([0, 0, 0, 0, 1]) + "".join(row) for row in rows),
            "entrance": rng.choice([{"floor": 1}, {"door": 1, "secret": 1}]),
            "tags": rng.choice([[], ["key"]]),
            "min_from_start": rng.choice([0, 0, 0, 12]),
            **_common(rng),
        }
        if not _errors("encounters/e", document):
            return document


def random_files(rng):
    """Files to lay over the base library, none with an error."""
    files = {"library": MANIFEST, "quadrants/hook": None, "encounters/nook": None}
    files |= {f"quadrants/q{n}": random_quadrant(rng) for n in range(rng.randint(1, 7))}
    files |= {f"encounters/e{n}": random_encounter(rng) for n in range(rng.randint(1, 8))}
    files["encounters/needed"] = {"category": "reward", "weight": 0, "grid": rng.choice([".", "g.\n.."])}
    require = [{"encounter": "needed"}, {"tag": "key", "chance": 40}][: rng.randint(0, 2)]
    files["recipes/keep"] = {
        "generator": "garrison",
        "depths": 5,
        "size": SIZE,
        "usage": rng.choice([20, 50, 100, [0, 100]]),
        "mix": {"reward": 2, "risk": [1, 5]},
        "require": require,
        "fixtures": [{"thing": "sign"}] * rng.randint(0, 2),
    }
    return files


# One seed, not Hypothesis's own randoms: drawing until something is sound takes more entropy than those give.
randoms = st.integers(0, 2**32).map(random.Random)
