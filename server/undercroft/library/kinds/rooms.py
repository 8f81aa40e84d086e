"""Drawn rooms: shapes that a generator joins to others. Their doors may be on any side."""

from functools import cached_property

from pydantic import Field

from undercroft.core.extensions.registry import Offer
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Point
from undercroft.library.drawings.drawn_room import DrawnRoom
from undercroft.library.drawings.hull import Door, Floorplan, Hull, doors_of, rim_of
from undercroft.library.kind import Kind
from undercroft.library.models.places import IN_LEGEND
from undercroft.library.models.schema import PrefabFile
from undercroft.library.palette import Palette
from undercroft.library.source import Source

KEY_MARK = "key"
"""The mark of the cells on which a flow puts the keys that lie in a room."""


class RoomFile(PrefabFile):
    """A room to join to others. Its doors are its `way_in` cells, or any open cell of its outline if none is marked."""

    turn: bool = Field(default=True, description="Whether it may be turned.")


class JoinableRoom(DrawnRoom):
    """A file of `rooms/`. Its `ways_in` are its doors in the bottom row, and its `hull` has those on every side."""

    spec: RoomFile
    HAS_MARKS = True
    HOW_TO_BEGIN = "Draw some floor, in any shape."

    def __init__(self, source: Source, spec: RoomFile, palette: Palette) -> None:
        super().__init__(source, spec, palette)
        drawing = self.drawing
        unknown = drawing.maybe(lambda each: any(mark != KEY_MARK for mark in each.entry.marks))
        self._report(unknown, "floor-only", f"A room's only mark is '{KEY_MARK}'.", "Change the mark, or drop it.")
        spots = drawing.maybe(lambda each: each.entry.start or each.entry.exit or each.entry.marks)
        if spots and not self.problems:
            message = "A room's start, exit or key needs bare floor that is no door, and is behind no lock or secret."
            self._report(spots & ~self._bare, "bad-spot", message, "Move it, or drop the rest of its legend entry.")

    @property
    def may_repeat(self) -> bool:
        """Whether its file sets no cap, so that a flow may use it again where a node has no other room."""
        spec = self.spec
        return "max_per_map" not in spec.model_fields_set and not spec.group and not spec.max_per_run

    @property
    def may_turn(self) -> bool:
        return self.spec.turn

    @cached_property
    def hull(self) -> Hull:
        marked = self._marked
        sills = self._sockets((self.entries if marked else self._sills) & self._public)
        doors = doors_of(self.floorplan, sills, are_marked=bool(marked))
        return Hull(self.floorplan, doors, self.drawing.bits.cells(self._bare), are_marked=bool(marked))

    @cached_property
    def _bare(self) -> CellSet:
        """The cells on which stairs or a key may go."""
        empty = self.drawing.always(lambda each: each.floor and not each.places and not each.entry.opens)
        return empty & self._public & ~self._under_big_things & ~self._marked

    def _possible_ways_in(self) -> CellSet:
        bottom, marked = self._bottom_row & self._enterable, self._marked
        if bottom and not marked & ~self._bottom_row:
            return super()._possible_ways_in()
        sills = self._sockets(self._enterable & marked if marked else self._sills)
        usable = self.drawing.bits.of(map(sill_of, doors_of(self.floorplan, sills, are_marked=bool(marked))))
        usable |= bottom & marked
        if marked:
            message = "A `way_in` cell must be on the room's outline, open and unlocked in every roll."
            self._report(marked & ~usable, "bad-way-in", message, "Move the mark, or drop it.")
        elif not usable:
            message = "There is no way in: no cell of the room's outline is open and unlocked in every roll."
            if self.drawing.slot_cells:
                message += " A piece's cells do not count."
            self._report(self._bottom_row, "no-way-in", message, "Open a cell of its outline, or mark one `way_in`.")
        return usable

    @cached_property
    def _sills(self) -> CellSet:
        """The open cells that have a cell beside them which is never open."""
        return self._enterable & rim_of(self.drawing.bits, self.drawing.maybe_open)

    @cached_property
    def _public(self) -> CellSet:
        """The open cells that are sure to be joined with no lock or secret. It is the part with most of the sills."""
        drawing, sills = self.drawing, self.entries if self._marked else self._sills
        plain = self._enterable & ~drawing.maybe(lambda each: each.hidden)
        if not drawing.maybe(lambda each: each.hidden or each.entry.lock or each.entry.sealed):
            return plain
        parts = (part for part in drawing.bits.regions(plain) if part & self.entries)
        return max(parts, key=lambda part: (part & sills).bit_count(), default=0)

    def _sockets(self, sills: CellSet) -> dict[Point, str | None]:
        drawing = self.drawing
        glyphs = {(x, y): min(drawing.outcomes[drawing.rows[y][x]]) for x, y in drawing.bits.cells(sills)}
        return {cell: drawing.meanings[glyph].entry.socket for cell, glyph in glyphs.items()}

    @cached_property
    def _under_big_things(self) -> CellSet:
        drawing, covered = self.drawing, 0
        for glyph, meaning in drawing.meanings.items():
            if meaning.size != (1, 1):
                covered |= drawing.bits.footprint(drawing.bits.of(drawing.cells_that_may_be(glyph)), meaning.size)
        return covered

    @cached_property
    def floorplan(self) -> Floorplan:
        drawing = self.drawing
        drawn = drawing.maybe(lambda each: not each.blank)
        empty = drawn & ~self._under_big_things & ~drawing.maybe(lambda each: each.places or each.entry.opens)
        diggable = empty & drawing.always(lambda each: each.diggable)
        layers = drawing.maybe_open, drawn, drawing.always_open, empty, diggable
        return Floorplan(*({*drawing.bits.cells(each)} for each in layers))


def sill_of(door: Door) -> Point:
    """The drawn cell that gives a door."""
    return door.cell if door.is_gap else door.along(-1)


OFFER = Offer(
    Kind(
        name="rooms",
        help="manual/flows#rooms-and-doors",
        rank=30,
        model=RoomFile,
        noun="room",
        about="A room is a drawn shape that a generator joins to other rooms.",
        section="drawn_rooms",
        is_local=True,
        is_explained=True,
        compile=JoinableRoom,
        references=IN_LEGEND,
        blank=lambda shelf: {"grid": ""},
    )
)
