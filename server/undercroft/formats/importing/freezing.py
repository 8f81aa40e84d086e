"""Freezes a level into a floor that gives the same tiles, things, start, exits, locks and triggers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from undercroft.analysis.editing.rationed import holds_of, lasting_things
from undercroft.core.fingerprint import canonical
from undercroft.core.level import Level
from undercroft.core.problems import RequestError
from undercroft.core.space.bitgrid import BitGrid
from undercroft.core.space.geometry import Point
from undercroft.core.space.grid import around
from undercroft.core.stairs import branch_stairs_of, level_name
from undercroft.engine.generator import generator_of
from undercroft.engine.planning import plan_of_level
from undercroft.formats.format import Json
from undercroft.formats.importing.legend import Legend
from undercroft.formats.readers.sketch import Entry
from undercroft.library.ids import nearest_id
from undercroft.library.kind import Data
from undercroft.library.kinds.floors.schema import MAX_FLOOR_SIDE
from undercroft.library.models.fields import FORMAT
from undercroft.library.palette import Palette
from undercroft.library.snapshot import Snapshot
from undercroft.play.rules.board import point


def frozen(library: Snapshot, level: Level) -> Data:
    """Returns a level as a floor's document. Its weight is 0, so only a recipe that names it uses it."""
    data = level.to_dict()
    generator = generator_of(plan_of_level(library, data))
    if not generator.is_enclosed:
        raise RequestError("bad-request", f"A floor lies underground, and a level of '{data['made_by']}' does not.")
    if max(level.width, level.height) > MAX_FLOOR_SIDE:
        message = f"The level is {level.width}×{level.height}, and no side of a floor may be over {MAX_FLOOR_SIDE}."
        raise RequestError("too-large", message)
    tiles = [[data["tiles"][glyph]["id"] for glyph in row] for row in level.rows]
    notes = f"Frozen from {level.recipe}, seed {level.seed}, {level_name(level.depth, level.branch)}."
    things, holds = lasting_things(library, data), holds_of(library, level)
    if len(things) < len(data["things"]):
        notes += " What plots put there is left out, since each run deals its own."
    freezer = Freezer(library.usual_palette(), tiles, data | {"things": things}, branch_stairs_of(data))
    return {
        "format": FORMAT,
        "notes": notes,
        "as_drawn": True,
        **freezer.document(),
        **({"holds": holds} if holds else {}),
    }


class Freezer:
    """Builds a floor that refers to cells by marks and never by coordinates, so that its drawing can be moved."""

    def __init__(
        self, palette: Palette, tiles: Sequence[Sequence[str]], level: Json, branch_stairs: Sequence[Json]
    ) -> None:
        """Takes tile ids by row, and the things, start, exits, sealed cells, locks and triggers of `level`."""
        self._palette, self._tiles, self._level, self._branch_stairs = palette, tiles, level, branch_stairs
        self._things: dict[Point, list[Json]] = defaultdict(list)
        for thing in level["things"]:
            self._things[point(thing["at"])].append(thing)
        self._entries: dict[Point, Entry] = defaultdict(dict)
        """The keys of each cell's legend entry, other than its tile."""
        self._members: dict[str, set[str] | None] = {}
        """The uids of the things that each mark stands for, or None for a mark that only names cells."""
        self._ends: dict[str, str] = {}

    def document(self) -> Data:
        level = self._level
        self._mark_ways()
        exits = [point(each) for each in level["exits"]]
        is_by_rows = exits == sorted(exits, key=lambda cell: cell[::-1])
        lists = {
            "exit_order": [] if is_by_rows else [self._mark("exit", [cell]) for cell in exits],
            "locks": [self._lock(lock) for lock in level["locks"]],
            "triggers": [self._trigger(trigger) for trigger in level.get("triggers", ())],
            "things": [loose for cell in list(self._things) for loose in self._stow(cell)],
        }
        grid, legend = self._drawing()
        size = {"width": len(self._tiles[0]), "height": len(self._tiles)}
        return {"mirror": False, "weight": 0, **size, "grid": grid, "legend": legend} | {
            key: value for key, value in lists.items() if value
        }

    def _mark_ways(self) -> None:
        level = self._level
        if level["start"]:
            self._entries[point(level["start"])]["start"] = True
        for x, y in level["exits"]:
            if self._tiles[y][x] != self._palette.roles.exit:
                self._entries[x, y]["exit"] = True
        for stairs in self._branch_stairs:
            self._members[stairs["branch"]] = None
            self._entries[point(stairs["at"])].setdefault("marks", []).append(stairs["branch"])
        bits = BitGrid(len(self._tiles[0]), len(self._tiles))
        for pocket in bits.regions(bits.of(level["sealed"])):
            self._entries[bits.point(pocket)]["sealed"] = True

    def _mark(self, stem: str, cells: Iterable[Sequence[int]], members: Iterable[str] | None = None) -> str:
        stem = nearest_id(stem)[:56]
        name = next(each for n in count(1) if (each := stem if n == 1 else f"{stem}-{n}") not in self._members)
        self._members[name] = None if members is None else set(members)
        for cell in dict.fromkeys(map(point, cells)):
            self._entries[cell].setdefault("marks", []).append(name)
        return name

    def _lock(self, lock: Json) -> Data:
        stem = lock["id"].removesuffix("/lock").rpartition("/")[2]
        key = self._mark(f"{stem}-key", [lock["key"]], [lock["uid"]] if "uid" in lock else None)
        return {
            "id": lock["id"],
            "cells": self._mark(f"{stem}-lock", lock["cells"]),
            "key": key,
            "held": "uid" in lock or None,
        }

    def _trigger(self, trigger: Json) -> Data:
        ends = {}
        for side in ("source", "target"):
            end = trigger[side]
            if (identity := canonical(end)) not in self._ends:
                self._ends[identity] = self._mark(end["id"], end["cells"], end["things"])
            ends[side] = self._ends[identity]
        return {
            "on": trigger["on"],
            "source": ends["source"],
            "effect": trigger["effect"],
            "target": ends["target"],
            "into": trigger["into"],
        }

    def _stow(self, cell: Point) -> list[Data]:
        """Puts a cell's things into its legend entry. If one entry cannot hold them, returns them as `[[things]]`."""
        things, entry = self._things[cell], self._entries[cell]
        telling = [mark for mark in entry.get("marks", ()) if self._members[mark] is not None]
        marks = [[mark for mark in telling if thing["uid"] in (self._members[mark] or ())] for thing in things]
        props = [self._own_props(thing) for thing in things]
        turns = [self._is_turned(thing) for thing in things]
        if len({*map(canonical, props)}) == len({*turns}) == 1 and all(own == telling for own in marks):
            ids = [thing["id"] for thing in things]
            entry |= {"thing": ids[0] if len(ids) == 1 else ids} | ({"props": props[0]} if props[0] else {})
            entry |= {"turned": True} if turns[0] else {}
            return []
        heap = self._mark("things", [cell])
        return [
            {"on": heap, "thing": thing["id"], "props": own_props or None, "marks": own_marks or None}
            | {"turned": self._is_turned(thing) or None}
            for thing, own_props, own_marks in zip(things, props, marks, strict=True)
        ]

    def _is_turned(self, thing: Json) -> bool:
        width, height = self._palette.species(thing["id"]).size
        return width != height and list(thing.get("size", ())) == [height, width]

    def _own_props(self, thing: Json) -> Data:
        usual = self._palette.species(thing["id"]).props
        return {
            key: value
            for key, value in thing["props"].items()
            if key not in usual or canonical(usual[key]) != canonical(value)
        }

    def _drawing(self) -> tuple[str, dict[str, Entry]]:
        """Returns the grid and legend. Walls that would be added anyway are left out, so that they follow edits."""
        palette, roles = self._palette, self._palette.roles
        walled = around(np.array([[palette.tiles[tile].passable for tile in row] for row in self._tiles]))
        legend, glyphs = Legend(palette, None, set()), dict[str, str]()

        def glyph_at(x: int, y: int, tile: str) -> str:
            own = self._entries.get((x, y), {})
            if tile == roles.wall and not own and walled[y, x]:
                return " "
            entry = {"tile": tile, **own}
            if (identity := canonical(entry)) not in glyphs:
                first = self._things.get((x, y))
                wish = palette.species(first[0]["id"]).glyph if first else palette.tiles[tile].glyph
                glyphs[identity] = legend.glyph_for(entry, "@" if "start" in own else wish)
            return glyphs[identity]

        rows = [
            "".join(glyph_at(x, y, tile) for x, tile in enumerate(row)).rstrip() for y, row in enumerate(self._tiles)
        ]
        return "\n".join(rows), legend.entries
