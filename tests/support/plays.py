"""Drawn arenas for agents to play in."""

from tests.support.libraries import grid, make_library, manifest
from undercroft.play.control.orders import checked_orders
from undercroft.play.playtest import Playtest

THINGS = {
    "ogre": {"kind": "hostile", "glyph": "O", "props": {"health": 12, "damage": 3}},
    "friend": {"kind": "ally", "glyph": "a"},
    "spikes": {"kind": "trap", "glyph": "^", "props": {"damage": 7, "alert": 10}},
}
LEGEND = {
    "@": {"start": True},
    "O": {"thing": "ogre"},
    "a": {"thing": "friend"},
    "^": {"thing": "spikes"},
    "$": {"thing": "coin"},
}
SLUGGARD = {"desires": {"curiosity": 0, "greed": 0, "chaos": 0, "haste": 0.01}, "hunger": 0, "sleep": 0}


def arena_files(drawing, legend=None, files=None, depths=1, **recipe):
    floor = {"grid": grid(drawing), "legend": LEGEND | (legend or {}), "mirror": False}
    keep = {"generator": "drawn", "depths": depths, **recipe}
    unused = {"quadrants/hook": None, "encounters/nook": None}
    return manifest(THINGS) | unused | {"floors/arena": floor, "recipes/keep": keep} | (files or {})


def arena(*arguments, **keys):
    return make_library(arena_files(*arguments, **keys))


def played(library, persona="explorer", orders=(), recipe="keep", seed=1, **keys):
    asked = Playtest(recipe, persona, seed, orders=checked_orders(list(orders)), **{"is_watched": True} | keys)
    return asked.report(library._snapshot)


def uid_of(play, thing_id):
    return next(actor["uid"] for actor in play["actors"] if actor["id"] == thing_id)


def entries(play, actor="hero", **wanted):
    return [entry for entry in play["log"] if entry["actor"] == actor and wanted.items() <= entry.items()]


def events(play, what):
    return [
        event | {"turn": entry["turn"]}
        for entry in play["log"]
        for event in entry.get("events", ())
        if event["what"] == what
    ]
