"""A small library to vary in tests."""

from copy import deepcopy
from textwrap import dedent

from undercroft.api import Library
from undercroft.library.snapshot import Snapshot
from undercroft.library.toml.writer import write_toml

MANIFEST = {
    "tiles": {
        "earth": {"glyph": " ", "color": "#000000"},
        "wall": {"glyph": "#", "color": "#777777"},
        "engine": {"glyph": "&", "color": "#aa8800"},
        "floor": {"glyph": ".", "color": "#222222", "passable": True, "transparent": True},
        "moss": {"glyph": ",", "color": "#225522", "passable": True, "transparent": True},
        "door": {"glyph": "+", "color": "#cc6600", "passable": True},
        "secret": {"glyph": "=", "color": "#9966ff", "passable": True, "hidden": True},
        "exit": {"glyph": "0", "color": "#ff3333", "passable": True, "transparent": True},
    },
    "things": {
        "guard": {"kind": "hostile", "glyph": "g", "color": "#ff0000"},
        "coin": {"kind": "item", "glyph": "$", "color": "#ffff00"},
        "gem": {"kind": "item", "glyph": "*", "color": "#00ffff"},
        "lever": {"kind": "switch", "glyph": "L", "color": "#ffffff"},
        "sign": {"kind": "terminal", "glyph": "T", "color": "#00ff00", "props": {"facing": "south"}},
    },
    "legend": {"g": {"thing": "guard"}, "*": {"table": "loot"}},
}


def grid(text):
    """A drawing whose rows start after a `|`."""
    return "\n".join(row.removeprefix("|") for row in dedent(text).strip("\n").split("\n"))


def link(side, at, width=1, link_id=None):
    return {"id": link_id or side, "side": side, "at": at, "width": width}


def room(room_id, rect, *links, **extra):
    return {"id": room_id, "rect": list(rect), "links": list(links), **extra}


HOOK = {
    "size": 20,
    "grid": grid("""
        |                 ...
        |                 ...
        |         ...........
        |         ..
        |         ..
        |         ..
        |         ..
        |         ..
        |         ..
        |         ..
        | 0.........
        | ..........
    """),
    "rooms": [
        room("big", (1, 1, 7, 7), link("east", 3), link("south", 2, 2)),
        room("tall", (13, 5, 5, 9), link("west", 3), link("north", 1)),
        room("small", (3, 14, 4, 4), link("north", 1)),
    ],
}

BASE = {
    "library": MANIFEST,
    "recipes/keep": {"generator": "garrison", "depths": 5, "size": 20, "usage": 50},
    "quadrants/hook": HOOK,
    "encounters/nook": {"category": "reward", "max_per_map": 0, "grid": "*..\n..."},
    "tables/loot": {"entries": [{"thing": "coin", "weight": 30}, {"thing": "gem", "depth": [3, 5]}]},
}


def documents(files=None):
    """The base library with these files laid over it; None deletes one."""
    merged = {**deepcopy(BASE), **(files or {})}
    return {
        ref: {"format": 1, **data} if isinstance(data, dict) else data
        for ref, data in merged.items()
        if data is not None
    }


def make_library(files=None):
    return Library(Snapshot([])).with_drafts(documents(files))


def write_library(root, files=None):
    for ref, data in documents(files).items():
        path = root / f"{ref}.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((data if isinstance(data, str) else write_toml(data)).encode())
    return root


def manifest(things=None, **keys):
    """The base manifest with more things and other keys."""
    return {"library": MANIFEST | {"things": MANIFEST["things"] | (things or {})} | keys}


def codes(library, severity="error"):
    return [problem.code for problem in library.check(sample=False) if problem.severity == severity]


def recipe(**keys):
    return {"recipes/keep": {**BASE["recipes/keep"], **keys}}


def encounter(drawing, **keys):
    return {"category": "reward", "grid": grid(drawing), **keys}


def hook(cells=None, **keys):
    """The base quadrant with some cells redrawn."""
    rows = [list(row.ljust(20)) for row in (HOOK["grid"].split("\n") + [""] * 8)]
    for (x, y), glyph in (cells or {}).items():
        rows[y][x] = glyph
    return {**deepcopy(HOOK), "grid": "\n".join("".join(row) for row in rows), **keys}


def levels(library, count, **arguments):
    return [library.generate("keep", seed, **arguments).to_dict() for seed in range(count)]


def placed(level):
    return [each["encounter"] for each in level["rooms"] if each["encounter"]]


def things_of(level, placement):
    return [thing for thing in level["things"] if thing["source"]["placement"] == placement]


def placements_of(level, ref):
    return [each for each in level["placements"] if each["prefab"] == ref]


def rejections(level):
    return [
        (decision["question"], rejected)
        for step in level["trace"]
        for decision in step["decisions"]
        for rejected in decision["rejected"]
    ]


def with_moves(library, moves):
    return library.with_drafts({"library": library._snapshot.source("library").parsed.data | {"moves": moves}})
