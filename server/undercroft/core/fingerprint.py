"""What "the same level" means: all that a game acts on, and nothing of how it looks or came to be.

It is read from a level's JSON alone. Whatever is empty or at its default is left out, so a key that a later version
adds changes no fingerprint of a level that does not use it.
"""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from undercroft.core.stairs import branch_stairs_of

Json = Mapping[str, Any]
canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode

_TILE_KEYS = ("passable", "transparent", "hidden", "diggable", "props")
_QUEST_KEYS = ("giver", "gate", "objective", "enclosure")


def fingerprint_of(level: Json) -> str:
    return sha256(canonical(parts_of(level)).encode()).hexdigest()[:32]


def hashes_of(level: Json) -> dict[str, str]:
    """The level's `fingerprint` and its `layout`, which covers the same parts without the props of things and tiles."""
    parts = parts_of(level)
    # Each part is encoded once for both hashes, since the layers are large.
    encoded = {name: canonical(part) for name, part in parts.items()}
    cells, in_use = "\n".join(level["rows"]), parts["tiles"]
    tiles = sorted(
        [
            f"{name} {glyph if glyph in cells else ''} {[key for key in in_use[name] if key != 'props']}"
            for glyph, tile in level["tiles"].items()
            if (name := tile["id"]) in in_use
        ]
    )
    things = sorted([f"{thing['at'][0]},{thing['at'][1]} {thing['id']}" for thing in level["things"]])
    blind = encoded | {"tiles": "\n".join(tiles), "digest": "\n".join([cells, *things])}
    return {"fingerprint": _hash_of_table(encoded), "layout": _hash_of_table(blind)}


def hashes_of_run(run: Json) -> dict[str, str]:
    """A run's `fingerprint` and `layout`, each from those of all its levels."""
    lines = {"": run["levels"], **{branch["id"]: branch["levels"] for branch in run["branches"]}}
    return {
        key: _hash_of_table({name: canonical([level[key] for level in levels]) for name, levels in lines.items()})
        for key in ("fingerprint", "layout")
    }


def _hash_of_table(encoded: Mapping[str, str]) -> str:
    """The hash of a table's canonical JSON, given that of each value."""
    pairs = ",".join([f'"{name}":{encoded[name]}' for name in sorted(encoded)])
    return sha256(f"{{{pairs}}}".encode()).hexdigest()[:32]


def parts_of(level: Json) -> dict[str, Any]:
    """The parts of a level that its fingerprint covers. The `digest` stands for the rows and the things."""
    triggers = level.get("triggers", ())
    parts = {
        "digest": level["digest"],
        "tiles": _tiles_in_use(level, {trigger["into"] for trigger in triggers}),
        "kinds": {thing["id"]: thing["kind"] for thing in level["things"]},
        "sizes": sorted([thing["at"], thing["id"], thing["size"]] for thing in level["things"] if "size" in thing),
        "moves": level.get("moves", 4) != 4 and level["moves"],
        "layers": level.get("layers"),
        "start": level["start"],
        "exits": level["exits"],
        "branches": sorted([each["at"], each["branch"], each["key"]] for each in branch_stairs_of(level)),
        "sealed": sorted(level["sealed"]),
        "locks": _in_order([_lock(level, lock) for lock in level["locks"]]),
        "triggers": _in_order([_trigger(level, trigger) for trigger in triggers]),
        "quests": _in_order([{key: quest[key] for key in _QUEST_KEYS} for quest in level.get("quests", ())]),
        "clock": {key: float(value) for key, value in (level["clock"] or {}).items() if value},
    }
    return {name: part for name, part in parts.items() if part}


def _in_order(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(records, key=canonical) if len(records) > 1 else records


def _tiles_in_use(level: Json, laid_later: set[str]) -> dict[str, Any]:
    cells = "".join(level["rows"])
    return {
        tile["id"]: {key: tile[key] for key in _TILE_KEYS if tile.get(key)}
        for glyph, tile in level["tiles"].items()
        if glyph in cells or tile["id"] in laid_later
    }


def _lock(level: Json, lock: Json) -> dict[str, Any]:
    record = {"cells": sorted(lock["cells"]), "key": lock["key"]}
    if "uid" in lock:
        record["holder"] = [each["id"] for each in level["things"] if each["uid"] == lock["uid"]]
    return record


def _trigger(level: Json, trigger: Json) -> dict[str, Any]:
    """A trigger as the fingerprint sees it. Things are given by id and place, since a uid holds a file's name."""
    record = {key: trigger[key] for key in ("on", "effect", "into") if trigger[key]}
    for end in ("source", "target"):
        things = [[each["id"], each["at"]] for each in level["things"] if each["uid"] in trigger[end]["things"]]
        record[end] = {"cells": sorted(trigger[end]["cells"]), "things": sorted(things)}
    return record
