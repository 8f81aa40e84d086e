"""Quadrants: quarters of a map, each drawn as the south-west one."""

from collections.abc import Iterator
from functools import cached_property

from pydantic import Field

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Point, Rect
from undercroft.library.drawings.drawing import Drawing, Layers
from undercroft.library.drawings.host import Host
from undercroft.library.drawings.soundness import Fault, Verdict, judge
from undercroft.library.kind import Data, Kind, Shelf
from undercroft.library.models.fields import MAX_SIDE
from undercroft.library.models.places import IN_LEGEND
from undercroft.library.models.schema import PrefabFile, RoomSpec
from undercroft.library.palette import Palette
from undercroft.library.source import Source

_USUAL_SIZE = 24
_CENTRE_SIDE = 3


class QuadrantFile(PrefabFile):
    """A quarter of a map, drawn as the south-west one."""

    size: int = Field(ge=3, le=MAX_SIDE)
    set: str = Field(default="", description="The family of layouts that it belongs to.")
    rooms: list[RoomSpec] = Field(default=[], max_length=256)


class Quadrant(Host):
    spec: QuadrantFile
    TURNS_TO_MIRROR = 1
    """A quadrant is flipped over its diagonal, which is a flip from left to right and a quarter turn."""

    def __init__(self, source: Source, spec: QuadrantFile, palette: Palette) -> None:
        super().__init__(source, Drawing(source, spec, palette, spec.size, spec.size))
        self.spec, self.size, self.box = spec, spec.size, Rect(0, 0, spec.size, spec.size)
        self._centre = self.drawing.bits.bit(spec.size - 1, 0)
        self._check_size()
        self._check_edges()
        self._lay_out_rooms(spec.rooms, self._centre, "the centre")

    def judge(self, layers: Layers) -> Verdict:
        verdict = judge(self.drawing.bits, layers, self._centre, "the centre")
        if fault := self._exit_fault(verdict):
            verdict.faults.append(fault)
        verdict.faults.extend([*self._link_faults(verdict), *self._seam_faults(verdict)])
        return verdict

    @cached_property
    def corridor(self) -> CellSet:
        """The main corridors: cells reached from the centre over floor alone, in every roll."""
        floor = self.drawing.always(lambda meaning: meaning.floor and not meaning.entry.lock)
        return self.drawing.bits.flood(self._centre, floor)

    @cached_property
    def corridor_walls(self) -> list[Point]:
        drawing = self.drawing
        return drawing.bits.cells(drawing.bits.beside(self.corridor) & drawing.always(lambda m: m.diggable))

    def _seam_faults(self, verdict: Verdict) -> Iterator[Fault]:
        """Find locked or sealed cells on an edge that a diagonal move from the next quadrant could enter."""
        layers, bits = verdict.layers, self.drawing.bits
        if bits.MOVES == 4 or verdict.faults or not (layers.locks or verdict.sealed):
            return
        unlocked = layers.passable & ~union(layers.locks.values())
        seams = bits.rect(Rect(0, 0, self.size, 1)) | bits.rect(Rect(self.size - 1, 0, 1, self.size))
        if exposed := seams & unlocked & ~bits.flood(self._centre, unlocked):
            message = "Locked or sealed cells lie on the edge, where a diagonal move from the next quadrant gets in."
            yield Fault("diagonal-leak", message, "Keep a cell of earth between them and the edge.", exposed)

    def _exit_fault(self, verdict: Verdict) -> Fault | None:
        layers, bits = verdict.layers, self.drawing.bits
        count = layers.exits.bit_count()
        if count != 1:
            fix = f"Draw exactly one '{chr(self.drawing.palette.exit)}'."
            return Fault("exit-count", f"A quadrant has one exit, and this has {count}.", fix, layers.exits)
        if not layers.exits & verdict.reached:
            if not layers.exits & verdict.sealed:
                return None  # Already reported, with the rest of its region.
            return Fault("exit-unreached", "The exit is in a sealed pocket.", "Join it up.", layers.exits)
        plain = layers.passable & ~layers.hidden
        if not bits.explore(self._centre, plain, layers.locks, layers.keys) & layers.exits:
            message = "The exit can be reached from the centre only through a hidden tile."
            return Fault("exit-hidden", message, "Give it a way of floor and plain doors.", layers.exits)
        if layers.locks and not bits.explore(layers.exits, plain, layers.locks, layers.keys) & self._centre:
            message = "The exit is behind a lock, so a level that starts on it would be stuck."
            return Fault("exit-locked", message, "Give it a way to the centre with no lock.", layers.exits)
        return None

    def _check_size(self) -> None:
        size, rows = self.size, self.spec.grid.split("\n")
        long_rows = [y for y, row in enumerate(rows) if len(row) > size]
        for y in long_rows[:5]:
            message = f"Row {y} is {len(rows[y])} cells long, and `size` is {size}."
            cells = [(x, y) for x in range(size, min(len(rows[y]), size + 20))]
            self.problems.append(self.source.error("row-too-long", message, "Shorten the row.", cells=cells))
        if len(rows) > size:
            message = f"The grid has {len(rows)} rows, and `size` is {size}."
            self.problems.append(self.source.error("too-many-rows", message, "Delete rows.", cells=[(0, size)]))

    def _check_edges(self) -> None:
        drawing, bits, size = self.drawing, self.drawing.bits, self.size
        border = bits.rect(Rect(0, 0, 1, size)) | bits.rect(Rect(0, size - 1, size, 1))
        self._report(
            border & drawing.maybe_open,
            "open-border",
            "The left and bottom edges are the map's border, so no cell on them may be open.",
            "Erase those cells.",
        )
        self._report(
            self._centre & ~drawing.always(lambda meaning: meaning.floor and not meaning.entry.lock),
            "closed-centre",
            "The top right cell lies in the central room, so it must be open floor.",
            "Paint floor there.",
        )


def usual_size(shelf: Shelf) -> int:
    """The quadrant size that the library's recipes ask for, or the default if none does."""
    sizes = ((recipe.model_extra or {}).get("size") for recipe in shelf.recipes.values())
    return next((size for size in sizes if type(size) is int and 3 <= size <= MAX_SIDE), _USUAL_SIZE)


def _blank(shelf: Shelf) -> Data:
    """The data of a new quadrant, which has only its corner of the central room."""
    size, floor = usual_size(shelf), shelf.require_manifest().tiles.get("floor")
    side = min(_CENTRE_SIDE, size - 1)
    row = (floor.glyph if floor else ".") * side
    return {"size": size, "grid": f"{row.rjust(size)}\n" * side}


def _details(spec: QuadrantFile) -> Data:
    facts = [spec.set, counted(len(spec.rooms), "room")]
    return {"set": spec.set, "rooms": len(spec.rooms), "facts": [fact for fact in facts if fact]}


OFFER = Offer(
    Kind(
        name="quadrants",
        rank=10,
        model=QuadrantFile,
        noun="quadrant",
        about="A quadrant is a quarter of a map. Four of them, turned around the centre, make a level.",
        section="quadrants",
        compile=Quadrant,
        references=IN_LEGEND,
        details=_details,
        blank=_blank,
    )
)
