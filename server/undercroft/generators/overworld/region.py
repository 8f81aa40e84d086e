"""The level: some chunks side by side. It copies from each chunk, and no chunk ever reads it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from undercroft.core.level import Lock
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import OUTWARD, Point, Rect
from undercroft.core.trace import FieldOverlay, LazyStep
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.encounters.occupancy import RoomRecord
from undercroft.generators.overworld.cells import BITS, WHOLE
from undercroft.generators.overworld.chunk import Chunk, Way
from undercroft.generators.overworld.params import CHUNK, OverworldParams
from undercroft.generators.overworld.quests import Quest
from undercroft.generators.overworld.sites import Settled


class PlainRecord(NamedTuple):
    data: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return {key: value.copy() if isinstance(value, list) else value for key, value in self.data.items()}


class RoadRecord(NamedTuple):
    way: Way
    dx: int
    dy: int

    def to_dict(self) -> dict[str, Any]:
        way, dx, dy = self
        path = [[x + dx, y + dy] for x, y in way.path]
        return {"ends": [*way.ends], "kind": "road" if way.is_road else "trail", "path": path}


class Region:
    def __init__(self, build: Build[OverworldParams]) -> None:
        self._canvas, self._origin = build.canvas, build.params.origin
        self._things_copied = 0
        self._shores: dict[Point, tuple[CellSet, list[CellSet]]] = {}
        """Each chunk's reached cells and its pockets."""
        self._labels = np.zeros((self._canvas.bounds.height, self._canvas.bounds.width), dtype=np.uint8)
        self._rooms: list[RoomRecord] = []
        self._records: dict[str, list[Any]] = {
            name: [] for name in ("chunks", "regions", "roads", "chokepoints", "quests")
        }

    def corner(self, chunk: Point) -> Point:
        return (chunk[0] - self._origin[0]) * CHUNK, (chunk[1] - self._origin[1]) * CHUNK

    def copy_step(self, chunk: Chunk, step: LazyStep) -> LazyStep:
        canvas, (dx, dy), tiles = self._canvas, self.corner(chunk.at), chunk.canvas.tiles()
        rect = WHOLE.moved(dx, dy)
        canvas.paint_where(rect, tiles != canvas.tiles()[rect.slices], tiles)
        if gone := chunk.canvas.taken_away - canvas.taken_away:
            copied = [thing for thing in canvas.things if thing.uid in gone]
            canvas.remove_things(copied)
            canvas.taken_away |= gone
            self._things_copied -= len(copied)
        new = chunk.canvas.things[self._things_copied :]
        for uid, species, (x, y), placement, cell in new:
            canvas.place(uid, species, (x + dx, y + dy), placement, cell)
        self._things_copied += len(new)
        return lambda: step().moved(dx, dy)

    def add(self, chunk: Chunk, sites: Sequence[Settled], quest: Quest | None) -> None:
        canvas, own, (dx, dy), records = self._canvas, chunk.canvas, self.corner(chunk.at), self._records

        def moved(cell: Point) -> Point:
            return cell[0] + dx, cell[1] + dy

        self._things_copied = 0
        canvas.placements += [each._replace(rect=each.rect.moved(dx, dy)) for each in own.placements]
        canvas.sealed += map(moved, own.sealed)
        canvas.locks += [Lock(lock.id, [*map(moved, lock.cells)], moved(lock.key)) for lock in own.locks]
        if chunk.at == (0, 0) or not self._shores:
            canvas.start = moved(own.start)
        self._shores[chunk.at] = chunk.open_cells() & ~union(chunk.pockets), chunk.pockets
        self._labels[WHOLE.moved(dx, dy).slices] = chunk.labels
        self._rooms += [site.record(dx, dy) for site in sites]
        records["chunks"].append(
            {"id": chunk.name, "at": [*chunk.at], "rect": [dx, dy, CHUNK, CHUNK], "tier": chunk.build.difficulty}
        )
        records["regions"] += [
            {"id": node.id, "chunk": chunk.name, "label": label, "kind": node.kind, "at": [*moved(node.at)]}
            | {"size": node.size, "hill": node.is_hill, "neighbours": node.neighbours}
            for label, node in enumerate(chunk.nodes)
        ]
        records["roads"] += [RoadRecord(way, dx, dy) for way in chunk.ways]
        records["chokepoints"] += [{"kind": kind, "at": [*moved(at)]} for kind, at in chunk.chokepoints]
        records["quests"] += [quest.to_dict(dx, dy)] if quest else []

    def finish(self) -> None:
        canvas = self._canvas
        self._open_pockets()
        for at, (_, pockets) in self._shores.items():
            dx, dy = self.corner(at)
            canvas.sealed += [(x + dx, y + dy) for x, y in BITS.cells(union(pockets))]
        canvas.sections["rooms"] = self._rooms
        for name, records in self._records.items():
            canvas.sections[name] = [PlainRecord(each) if isinstance(each, dict) else each for each in records]
        canvas.overlays.append(FieldOverlay("regions", canvas.bounds, self._labels))

    def _open_pockets(self) -> None:
        """Unseal each pocket that a neighbouring chunk reaches. Such a pocket may lead on to another."""
        waiting = list(self._shores)
        while waiting:
            x, y = at = waiting.pop()
            reached, pockets = self._shores[at]
            neighbours = [each for dx, dy in OUTWARD.values() if (each := (x + dx, y + dy)) in self._shores]
            arrivals = 0
            for other in neighbours if pockets else ():
                arrivals |= _across(self._shores[other][0], other[0] - x, other[1] - y)
            if opened := union(pocket for pocket in pockets if pocket & arrivals):
                self._shores[at] = reached | opened, [pocket for pocket in pockets if not pocket & opened]
                waiting += neighbours


_WEST, _NORTH = BITS.rect(Rect(0, 0, 1, CHUNK)), BITS.rect(Rect(0, 0, CHUNK, 1))


def _across(cells: CellSet, dx: int, dy: int) -> CellSet:
    """The cells of a chunk that touch `cells`, which are in its neighbour in the direction (dx, dy)."""
    line, shift = (_WEST, CHUNK - 1) if dx else (_NORTH, (CHUNK - 1) * BITS.stride)
    return (cells & line) << shift if dx + dy > 0 else (cells >> shift) & line
