"""The base library with what a whole run needs: stairs, things that are worth something, and a drawn floor."""

from tests.support.libraries import MANIFEST, grid, link, make_library, room

RUN_MANIFEST = {
    **MANIFEST,
    "tiles": {**MANIFEST["tiles"], "up": {"glyph": "<", "color": "#ffffff", "passable": True, "transparent": True}},
    "things": {
        **MANIFEST["things"],
        "guard": {**MANIFEST["things"]["guard"], "props": {"threat": 2}},
        "lich": {"kind": "hostile", "glyph": "Z", "color": "#ff00ff", "props": {"threat": 9}},
    },
}
THRONE = {
    "grid": grid("""
        |@.......Z..0
        |..g.........
        |............
        |
        |
        |
        |
        |
    """),
    "legend": {"@": {"start": True}, "Z": {"thing": "lich"}},
    "rooms": [room("vestry", (3, 4, 4, 3), link("north", 1))],
}
CRYPT = {"generator": "dungeon", "depths": 5, "width": 48, "height": 28}


def run_files(files=None, **crypt):
    return {
        "library": RUN_MANIFEST,
        "floors/throne": THRONE,
        "tables/guards": {"entries": [{"thing": "guard"}]},
        "recipes/crypt": CRYPT | crypt,
        "recipes/lair": {"generator": "drawn", "depths": 5, "floors": ["throne"], "usage": 100},
        **(files or {}),
    }


def run_library(files=None, **crypt):
    """The keywords are more keys of `crypt`, the dungeon recipe."""
    return make_library(run_files(files, **crypt))


def runs(library, recipe, seeds):
    """The levels of each run."""
    return [library.run(recipe, seed).to_dict()["levels"] for seed in range(seeds)]


def things_of(level, thing_id):
    return [thing for thing in level["things"] if thing["id"] == thing_id]


def tile_at(level, at):
    return level["tiles"][level["rows"][at[1]][at[0]]]["id"]
