"""A compiled floor: a whole level, with its start, its exits and the margin that its outer walls need."""

from collections.abc import Iterator
from functools import cached_property

from undercroft.core.level import SMALL, size_of
from undercroft.core.problems import Problem, did_you_mean
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Pose, Rect
from undercroft.library.drawings.drawing import Drawing, Layers
from undercroft.library.drawings.host import Host
from undercroft.library.drawings.soundness import Fault, Verdict, judge
from undercroft.library.kinds.floors.schema import MAX_FLOOR_SIDE, FloorFile, LooseThing
from undercroft.library.models.places import KeyPath
from undercroft.library.names import tile_errors
from undercroft.library.palette import Palette
from undercroft.library.source import Source


class Floor(Host):
    spec: FloorFile
    IS_WHOLE_LEVEL = True

    def __init__(self, source: Source, spec: FloorFile, palette: Palette) -> None:
        width, height = _extent(spec)
        super().__init__(
            source, Drawing(source, spec, palette, min(width, MAX_FLOOR_SIDE), min(height, MAX_FLOOR_SIDE))
        )
        drawing, bits = self.drawing, self.drawing.bits
        self.spec, self.box = spec, Rect(0, 0, bits.width, bits.height)
        if max(width, height) > MAX_FLOOR_SIDE:
            message = f"It is {width}×{height}, and no side may be over {MAX_FLOOR_SIDE}."
            self.problems.append(source.error("too-large", message, "Make it smaller.", key=("grid",)))
        self.problems += self._reference_errors()
        self._lay_out_rooms(
            spec.rooms,
            drawing.maybe(lambda meaning: meaning.entry.start),
            "the start",
            {lock.cells for lock in spec.locks},
        )

    @cached_property
    def frame(self) -> Rect:
        """The level's rectangle in the grid's coordinates. It adds a cell for a wall where floor meets the edge."""
        bits = self.drawing.bits
        return self.box.union(bits.box(self.drawing.maybe_open).grown(1)) if self.drawing.maybe_open else self.box

    @property
    def has_way_down(self) -> bool:
        """Whether it may draw an exit, or a thing that leads on."""
        meanings = self.drawing.meanings.values()
        leads = any("leads" in species.props for meaning in meanings for species in meaning.things)
        return leads or any(meaning.exit and not meaning.entry.start for meaning in meanings)

    def always_draws(self, thing_id: str) -> bool:
        """Whether every roll has that thing: it is drawn with no `chance`, on a cell that no rule varies."""
        drawing = self.drawing
        sure = (
            glyph
            for glyph, each in drawing.meanings.items()
            if each.entry.chance == 100 and thing_id in each.entry.thing
        )
        cells = union(drawing.cells_of.get(glyph, 0) for glyph in sure) & ~drawing.bits.of(drawing.varying)
        return bool(cells) or any(thing_id in loose.thing for loose in self.spec.things)

    def laid(self, mirrored: bool) -> Pose:
        frame = self.frame
        return self.pose(0, mirrored, (frame.right - self.box.right if mirrored else -frame.x, -frame.y))

    def cells_of_thing(self, thing: LooseThing, layers: Layers) -> CellSet:
        return (
            self.drawing.bits.rect(Rect(thing.at[0], thing.at[1], 1, 1))
            if thing.at
            else layers.marks.get(thing.on or "", 0)
        )

    def judge(self, layers: Layers) -> Verdict:
        bits, marks = self.drawing.bits, layers.marks
        own_locks = [lock for lock in self.spec.locks if lock.cells in marks]
        layers = layers._replace(
            exits=layers.exits & ~layers.starts,
            things=layers.things | union(self.cells_of_thing(thing, layers) for thing in self.spec.things),
            footprints=list(dict.fromkeys([*layers.footprints, *self._loose_footprints(layers)])),
            locks=layers.locks | {lock.id: marks[lock.cells] for lock in own_locks},
            keys=layers.keys | {lock.id: marks.get(lock.key, 0) for lock in own_locks},
        )
        if fault := _start_fault(layers):
            return Verdict(layers, 0, 0, [fault])
        verdict = judge(bits, layers, layers.starts, "the start")
        verdict.faults.extend([*self._exit_faults(verdict), *self._link_faults(verdict)])
        return verdict

    def _loose_footprints(self, layers: Layers) -> Iterator[Rect]:
        for loose in self.spec.things:
            width, height = size_of(map(self.drawing.palette.species, loose.thing))
            size = (height, width) if loose.turned else (width, height)
            if size != SMALL:
                yield from (Rect(*cell, *size) for cell in self.drawing.bits.cells(self.cells_of_thing(loose, layers)))

    def _exit_faults(self, verdict: Verdict) -> Iterator[Fault]:
        layers, bits = verdict.layers, self.drawing.bits
        if sealed := layers.exits & verdict.sealed:
            yield Fault("exit-unreached", "An exit is in a sealed pocket.", "Join it up.", sealed)
        plain = bits.explore(layers.starts, layers.passable & ~layers.hidden, layers.locks, layers.keys)
        if secret := layers.exits & verdict.reached & ~plain:
            message = "An exit can be reached from the start only through a hidden tile."
            yield Fault(
                "exit-hidden", message, "Give it a plain way, or make it a thing with the prop `leads`.", secret
            )

    def _reference_errors(self) -> Iterator[Problem]:
        spec, error, meanings = self.spec, self.source.error, self.drawing.meanings.values()
        drawn = {mark for meaning in meanings for mark in meaning.entry.marks}
        named: dict[KeyPath, str | None] = {("things", index, "on"): each.on for index, each in enumerate(spec.things)}
        for index, lock in enumerate(spec.locks):
            named |= {("locks", index, "cells"): lock.cells, ("locks", index, "key"): lock.key}
        for index, trigger in enumerate(spec.triggers):
            named |= {("triggers", index, "source"): trigger.source, ("triggers", index, "target"): trigger.target}
        for key, mark in named.items():
            if mark and mark not in drawn:
                fix = did_you_mean(
                    mark, drawn, f'Draw a glyph whose legend entry has `marks = "{mark}"`, or drop this.'
                )
                yield error("unknown-mark", f"No cell has the mark '{mark}'.", fix, key=key)
        for index, thing in enumerate(spec.things):
            if thing.at and not self.box.holds((thing.at[0], thing.at[1])):
                yield error(
                    "buried-thing", f"{thing.at} is outside the drawing.", "Move it.", key=("things", index, "at")
                )
        taken = [meaning.entry.lock for meaning in meanings]
        for index, lock in enumerate(spec.locks):
            if lock.id in taken:
                yield error(
                    "duplicate-id", f"Two locks are called '{lock.id}'.", "Rename one.", key=("locks", index, "id")
                )
            taken.append(lock.id)
            if any(lock.cells in meaning.entry.marks and not meaning.passable for meaning in meanings):
                message = f"The lock '{lock.id}' is on a tile that stays impassable when unlocked."
                yield error(
                    "solid-lock", message, "Use a passable tile, such as a door.", key=("locks", index, "cells")
                )
        for index, trigger in enumerate(spec.triggers):
            key = ("triggers", index, "into")
            yield from tile_errors(self.source, self.drawing.palette.manifest, trigger.into, key, passable=True)


def _extent(spec: FloorFile) -> tuple[int, int]:
    """The floor's width and height, including each placeholder room and the ring of cells round it."""
    rows, rings = spec.grid.split("\n"), [Rect(*room.rect).grown(1) for room in spec.rooms]
    width = max(1, spec.width, *map(len, rows), *(ring.right for ring in rings))
    return width, max(spec.height, len(rows), *(ring.bottom for ring in rings))


def _start_fault(layers: Layers) -> Fault | None:
    if (count := layers.starts.bit_count()) != 1:
        fix = "Draw exactly one glyph whose legend entry has `start = true`."
        return Fault("start-count", f"A floor has one start, and this has {count}.", fix, layers.starts)
    if not layers.starts & layers.passable & ~layers.hidden & ~union(layers.locks.values()):
        return Fault(
            "closed-start", "The start must be open, and neither hidden nor locked.", "Use floor.", layers.starts
        )
    return None
