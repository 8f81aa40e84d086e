"""A level or a prefab in the one form that every writer takes."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

from undercroft.core.level import SMALL
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.stairs import branch_stairs_of, level_title
from undercroft.formats.csv_text import csv_lines
from undercroft.formats.format import Exported, Style
from undercroft.formats.importing.legend import glyphs_in_rules
from undercroft.formats.readers.objects import PREFAB_PROPERTY, PROVENANCE, identifier
from undercroft.formats.readers.sketch import Area
from undercroft.formats.text import PLAIN_INK, START_COLOR, START_GLYPH
from undercroft.library.drawings.host import Host
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.palette import Meaning
from undercroft.library.snapshot import Snapshot

_TRAITS = ("passable", "transparent", "hidden", "diggable")
_RULE_GROUND = "#3b2d57"


class Look(NamedTuple):
    """One tile of an exported tileset."""

    name: str
    glyph: str
    color: str
    is_ground: bool
    shows: str | None
    """The id of the tile or thing whose art it takes."""
    props: Mapping[str, Any] = {}
    is_hidden: bool = False


class Mark(NamedTuple):
    look: int
    at: Point
    props: Mapping[str, Any] = {}
    size: Point = SMALL


class Scene(NamedTuple):
    name: str
    looks: list[Look]
    cells: list[list[int | None]]
    """Each cell is an index into `looks`, or None if it is empty."""
    marks: list[Mark]
    areas: list[Area]
    properties: dict[str, Any]

    @property
    def size(self) -> tuple[int, int]:
        return len(self.cells[0]), len(self.cells)


def tiles_csv(scenes: Sequence[Scene], _: Style) -> Exported:
    (scene,) = scenes
    return Exported(csv_lines([None if n is None else scene.looks[n].name for n in row] for row in scene.cells))


def provenance(level: Mapping[str, Any], *, whole_run: bool = False) -> dict[str, Any]:
    """The keys of a level that are needed to make it again."""
    keys = [key for key in PROVENANCE if not (whole_run and key in ("depth", "digest"))]
    return {key: level[key] for key in keys if level.get(key) not in (None, {})}


def level_scenes(levels: Sequence[Mapping[str, Any]], library: Snapshot) -> list[Scene]:
    """Turns levels into scenes. Their looks cover the whole library, so a tile has one number in every level."""
    looks = [
        Look(tile["id"], glyph, tile["color"], True, tile["id"], _traits(tile), tile["hidden"])
        for glyph, tile in levels[0]["tiles"].items()
    ]
    places = {look.glyph: place for place, look in enumerate(looks)}
    start = len(looks)
    looks.append(Look("start", START_GLYPH, START_COLOR, False, None))
    things = {name: (spec.glyph, spec.color) for name, spec in sorted(library.require_manifest().things.items())}
    things |= {thing["id"]: (thing["glyph"], thing["color"]) for level in levels for thing in level["things"]}
    numbers = {name: place for place, name in enumerate(things, len(looks))}
    looks += [Look(name, glyph, color, False, name) for name, (glyph, color) in things.items()]

    def scene(level: Mapping[str, Any]) -> Scene:
        marks = [
            Mark(
                numbers[each["id"]],
                tuple(each["at"]),
                each["props"] | {"uid": each["uid"], "kind": each["kind"]},
                tuple(each.get("size", SMALL)),
            )
            for each in reversed(level["things"])
        ]
        marks.append(Mark(start, tuple(level["start"])))
        cells: list[list[int | None]] = [[places[glyph] for glyph in row] for row in level["rows"]]
        return Scene(level_title(level), looks, cells, marks, _level_areas(level), provenance(level))

    return [scene(level) for level in levels]


def _traits(tile: Mapping[str, Any]) -> dict[str, Any]:
    return {**{key: tile[key] for key in _TRAITS if key in tile}, **tile["props"]}


def _level_areas(level: Mapping[str, Any]) -> list[Area]:
    areas = []
    for room in level.get("rooms", ()):
        placed = room["encounter"]
        held = {"encounter": placed["id"], "category": placed["category"]} if placed else {}
        areas.append(Area("room", room["id"], Rect(*room["rect"]), held))
        if placed:
            areas.append(Area("link", placed["link"]["id"], Rect(*placed["link"]["rect"]), {"room": room["id"]}))
    areas += [
        Area("machine", each["id"], Rect(*each["rect"]), {"site": each["site"]}) for each in level.get("machines", ())
    ]
    areas += [
        Area("quest", each["id"], Rect(*each["enclosure"]), {"lock": each["lock"]}) for each in level.get("quests", ())
    ]
    for trigger in level.get("triggers", ()):
        props = {key: trigger[key] for key in ("on", "effect", "source", "target", "into") if trigger[key]}
        areas += [Area("trigger", trigger["id"], Rect(x, y, 1, 1), props) for x, y in trigger["source"]["cells"]]
    areas += [Area("exit", "", Rect(x, y, 1, 1), {}) for x, y in level["exits"]]
    for stairs in branch_stairs_of(level):
        needs = {"needs": stairs["key"]} if stairs["key"] else {}
        areas.append(Area("branch", stairs["branch"], Rect(stairs["at"][0], stairs["at"][1], 1, 1), needs))
    for lock in level["locks"]:
        areas += [Area("lock", lock["id"], Rect(x, y, 1, 1), {}) for x, y in lock["cells"]]
        holder = {"holder": lock["uid"]} if "uid" in lock else {}
        areas.append(Area("key", lock["id"], Rect(lock["key"][0], lock["key"][1], 1, 1), holder))
    areas += [Area("sealed", "", Rect(x, y, 1, 1), {}) for x, y in level["sealed"]]
    return areas


def prefab_scene(prefab: Prefab, library: Snapshot) -> Scene:
    """Turns a prefab, unrolled, into a scene whose properties hold all that an import needs to restore it."""
    drawing, palette = prefab.drawing, prefab.drawing.palette
    document = {key: value for key, value in (prefab.source.json_data or {}).items() if key not in ("grid", "rooms")}
    ruled = glyphs_in_rules(document.get("vary"))
    looks = [Look(tile.id, tile.glyph, tile.color, True, tile.id, {}, tile.hidden) for tile in palette.tiles.values()]
    grounds = {ord(look.glyph): place for place, look in enumerate(looks)}
    glyphs: dict[str, Any] = {look.name: {"glyph": look.glyph, "entry": {"tile": look.name}} for look in looks}
    meanings = palette.shared | drawing.meanings
    drawn: dict[str, tuple[int | None, int | None]] = {" ": (None, None)}
    for glyph in sorted({*meanings, *drawing.cells_of} - {" "}):
        entry = prefab.spec.legend.get(glyph) or palette.manifest.legend.get(glyph)
        if entry is None and glyph not in ruled and ord(glyph) in grounds:
            drawn[glyph] = grounds[ord(glyph)], None
            continue
        look = _look(glyph, meanings.get(glyph) if entry else None, palette.tiles)
        taken = {*map(identifier, glyphs), "room", "link"}
        candidates = chain([look.name], (f"{look.name}-{number}" for number in count(2)))
        name = next(each for each in candidates if identifier(each) not in taken)
        stated = entry.model_dump(exclude_defaults=True) if entry and glyph not in ruled else None
        glyphs[name] = {"glyph": glyph, "entry": stated}
        drawn[glyph] = (len(looks), None) if look.is_ground else (grounds[meanings[glyph].code], len(looks))
        looks.append(look._replace(name=name))
    marks = [
        Mark(mark, (x, y), size=meanings[glyph].size)
        for y, row in enumerate(drawing.rows)
        for x, glyph in enumerate(row)
        if (mark := drawn[glyph][1]) is not None
    ]
    areas = []
    for room in prefab.rooms if isinstance(prefab, Host) else ():
        areas.append(Area("room", room.id, room.rect, {"tags": ", ".join(room.tags)} if room.tags else {}))
        areas += [Area("link", link.id, link.tunnel, {"room": room.id}) for link in room.links]
    carried = json.dumps({"folder": prefab.source.folder, "document": document, "glyphs": glyphs})
    properties = {"prefab": prefab.ref, "library": library.hash, PREFAB_PROPERTY: carried}
    return Scene(
        prefab.id, looks, [[drawn[glyph][0] for glyph in row] for row in drawing.rows], marks, areas, properties
    )


def _look(glyph: str, meaning: Meaning | None, tiles: Mapping[str, Any]) -> Look:
    if meaning is None:
        return Look("varies", glyph, _RULE_GROUND, True, None)
    if meaning.things:
        return Look(meaning.things[0].id, glyph, meaning.things[0].color, False, meaning.things[0].id)
    if meaning.entry.table:
        return Look(meaning.entry.table, glyph, PLAIN_INK, False, None)
    tile = next(tile for tile in tiles.values() if ord(tile.glyph) == meaning.code)
    return Look(tile.id, glyph, tile.color, True, tile.id)
