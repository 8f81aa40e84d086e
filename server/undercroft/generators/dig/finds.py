"""Buries encounters in a depth's ground, the right way up."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from undercroft.core.chance import Chance
from undercroft.core.space.bitgrid import CellSet, preferring, union
from undercroft.core.space.geometry import Pose, Rect
from undercroft.core.trace import Decision, LazyStep, Overlay, Rejection, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.encounters.occupancy import Booking, PlacedEncounter, RoomRecord
from undercroft.engine.placing.encounters.to_measure import MadeToMeasure
from undercroft.engine.placing.stamping import stamp
from undercroft.engine.recipe.placeholders import Approach, Placeholder
from undercroft.generators.dig.params import DigParams
from undercroft.library.drawings.prefab import redraw_decisions
from undercroft.library.drawings.rooms import Room
from undercroft.library.drawings.soundness import Verdict
from undercroft.library.kinds.encounters import Encounter

MARGIN = 2
"""The cells kept free round a find: one for the walls that it may get, and one to dig past them."""


class Finds(MadeToMeasure):
    def __init__(self, build: Build[DigParams]) -> None:
        super().__init__(build, f"Depth {build.level.depth}", "find")
        canvas, bits = build.canvas, build.canvas.bits
        open_cells = bits.around(bits.around(bits.pack(canvas.passable())))
        self._free = bits.rect(canvas.bounds.grown(-MARGIN)) & ~open_cells
        self._between_patterns = bits.everything & ~union(bits.rect(each.rect) for each in canvas.placements)
        self._buried: list[RoomRecord] = []
        canvas.sections["rooms"] = self._buried

    def holding(self, encounter: Encounter, chance: Chance) -> list[Placeholder]:
        self._last_offers[encounter] = None
        corners = self._corners(encounter, encounter.spec.min_from_start)
        if not corners:
            return []
        corner = self._build.canvas.bits.point(self._build.chance.about("find", encounter.key).one_of(corners, "at"))
        name = f"find-{len(self._buried) + 1}"
        room = self._last_offers[encounter] = Placeholder(name, Room(name, Rect(*corner, *encounter.box[2:]), (), ()))
        return [room]

    def room_decisions(self, encounter: Encounter, room: Placeholder, also: Sequence[Rejection] = ()) -> list[Decision]:
        places = self._corners(encounter, encounter.spec.min_from_start).bit_count()
        detail = f"any of the {places} places that suit it best"
        return [Decision("room", room.id, detail), *redraw_decisions(self._rolls[encounter, room][1])]

    def _corners(self, encounter: Encounter, distance: int) -> CellSet:
        """The cells at which a find's top left corner can be. Those at which it spoils no pattern are preferred."""
        canvas, size = self._build.canvas, encounter.box[2:]
        bits = canvas.bits
        (x, y), around_start = canvas.start, Rect(*canvas.start, 1, 1).grown(distance).clipped(bits.width, bits.height)
        near = bits.of((a, b) for a, b in around_start.cells() if (a - x) ** 2 + (b - y) ** 2 < distance**2)
        corners = bits.corners_within(self._free & ~near, size)
        return preferring(corners, bits.corners_within(self._between_patterns, size))

    def _placeless(self, encounter: Encounter) -> Rejection:
        size = f"{encounter.box.width}×{encounter.box.height}"
        if not self._corners(encounter, 0):
            return Rejection(encounter.id, "no-room", f"is {size}, and no free ground is that large")
        detail = f"must be {encounter.spec.min_from_start} cells from the start, and no free ground of {size} is"
        return Rejection(encounter.id, "near-start", detail)

    def _settle(self, booking: Booking) -> LazyStep:
        """Bury a booked find. What it does not draw stays ground."""
        build, (encounter, room, roll, required, decisions, _) = self._build, booking
        mirrored = encounter.spec.mirror and build.chance.about("pose", encounter.key).comes_up(50, room.id)
        pose = Pose(encounter.box, 0, mirrored, room.rect[:2])
        rolls, tiles, verdict = stamp(build, room.id, encounter, roll, pose, over=True)
        bits = build.canvas.bits
        if not encounter.is_buried:
            drawn = bits.of(
                (room.rect.x + x, room.rect.y + y) for y, x in np.argwhere(tiles != build.palette.earth).tolist()
            )
            private = bits.of(pose.point(*cell) for cell in encounter.drawing.bits.cells(_private(encounter, verdict)))
            doorstep = bits.of(pose.point(encounter.box.x + x, encounter.box.bottom) for x in encounter.ways_in)
            self._wall(bits.around(private) & ~drawn & ~doorstep)
        self._close_off()
        self._free &= ~bits.rect(room.rect.grown(MARGIN + 1))
        if required:
            build.protection.placements.add(room.id)
        nowhere = Rect(*room.rect[:2], 0, 0)
        approach = Approach("none", "south", nowhere, nowhere, room.rect)
        self._buried.append(
            RoomRecord(room, PlacedEncounter(encounter, required, room.rect, build.palette.roles.floor, approach))
        )
        return partial(
            Step, "place", f"{encounter.name} is buried", [*decisions, *rolls], [Overlay("box", [room.rect])], room.id
        )

    def _close_off(self) -> None:
        """Turn ground that a find has walled in into wall, and unseal each pocket that can be dug to."""
        canvas, bits = self._build.canvas, self._build.canvas.bits
        diggable = canvas.diggable_cells()
        reached = canvas.explore(bits.bit(*canvas.start), bits.pack(canvas.passable()) | diggable)
        self._wall(diggable & ~reached)
        canvas.sealed = [cell for cell in canvas.sealed if not bits.bit(*cell) & reached]

    def _wall(self, cells: CellSet) -> None:
        canvas = self._build.canvas
        if cells:
            canvas.paint_where(canvas.bounds, canvas.bits.unpack(cells), self._build.palette.wall)


def _private(encounter: Encounter, verdict: Verdict) -> CellSet:
    """An encounter's cells that are sealed, or lie behind a lock or a secret, and so need walls round them."""
    layers = verdict.layers
    plain = layers.passable & ~layers.hidden & ~union(layers.locks.values())
    return layers.passable & ~encounter.drawing.bits.flood(encounter.entries, plain)
