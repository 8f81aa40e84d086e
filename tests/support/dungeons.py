"""The test library, with a dungeon recipe and the tiles that it asks for."""

from tests.support.libraries import MANIFEST, make_library

OPEN = {"passable": True, "transparent": True}
TILES = {
    "hidden_door": {"glyph": "%", "passable": True, "hidden": True},
    **{name: {"glyph": glyph, "transparent": True} for name, glyph in (("water", "~"), ("lava", "}"), ("chasm", ":"))},
    **{
        name: {"glyph": glyph, **OPEN}
        for name, glyph in zip(("shallows", "obsidian", "chasm_edge", "bridge"), "'`;_", strict=True)
    },
}
BARE = {"usage": 0, "lakes.count": 0, "loops.hidden": 0, "machines": 0}


def dungeon_files(files=None, **keys):
    recipe = {"generator": "dungeon", "depths": 5, **keys}
    return {"library": MANIFEST | {"tiles": MANIFEST["tiles"] | TILES}, "recipes/cave": recipe, **(files or {})}


def dungeon_library(files=None, **keys):
    return make_library(dungeon_files(files, **keys))


def caves(library, count, depth=1, options=None, **more):
    return [library.generate("cave", seed, depth, options, **more).to_dict() for seed in range(count)]


def machine(*features, site="room", **keys):
    return {"site": site, "features": list(features), **keys}
