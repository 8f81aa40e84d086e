"""Placeholder rooms and candidate links: where each tunnel runs, and why one cannot."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from undercroft.core.problems import Problem
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import OUTWARD, Rect, Side
from undercroft.library.drawings.drawing import Drawing
from undercroft.library.drawings.soundness import Fault
from undercroft.library.models.schema import LinkSpec, RoomSpec

_LEAK = "diagonal-leak"
"""The one fault that is only a warning: the file is used, without that link."""


class Link(NamedTuple):
    id: str
    side: Side
    tunnel: Rect
    """The cells from the room to the corridor's wall. With a fault, they end where digging stopped."""
    entrance: Rect
    """The far end of the tunnel."""
    fault: Fault | None = None

    @property
    def landing(self) -> Rect:
        """The open cells that it meets."""
        return self.entrance.moved(*OUTWARD[self.side])


class Room(NamedTuple):
    id: str
    rect: Rect
    tags: tuple[str, ...]
    links: tuple[Link, ...]
    fault: Fault | None = None


class LinkFinder:
    """Lays out the rooms and links of one drawing. It relies only on cells that no roll changes."""

    def __init__(
        self, drawing: Drawing, specs: Sequence[RoomSpec], reachable: CellSet, origin: str, locked: CellSet
    ) -> None:
        """Lay out the rooms. `reachable` has the cells that some roll lets a player reach from the `origin`."""
        self._drawing, self._bits, self._specs = drawing, drawing.bits, specs
        self._reachable, self._origin, self._locked = reachable, origin, locked
        self._blank = drawing.always(lambda meaning: meaning.blank)
        self._diggable = drawing.always(lambda meaning: meaning.diggable)
        self._areas = [self._bits.rect(Rect(*spec.rect)) for spec in specs]
        dug = [[self.dig(index, link) for link in spec.links] for index, spec in enumerate(specs)]
        self._tunnels = [[(link.id, self._bits.rect(link.tunnel)) for link in links if not link.fault] for links in dug]
        self.rooms = [
            Room(
                spec.id,
                Rect(*spec.rect),
                tuple(spec.tags),
                tuple(self.clear_of_others(index, link) for link in dug[index]),
                self._room_fault(index),
            )
            for index, spec in enumerate(specs)
        ]

    def problems(self) -> Iterator[Problem]:
        source, cells = self._drawing.source, self._bits.cells
        for index, room in enumerate(self.rooms):
            key = ("rooms", index)
            if any(other.id == room.id for other in self.rooms[:index]):
                yield source.error("duplicate-id", f"Two rooms are called '{room.id}'.", "Rename one.", key=key)
            if fault := room.fault:
                message = f"The room '{room.id}' {fault.message}"
                yield source.error(fault.code, message, fault.fix, key=(*key, "rect"), cells=cells(fault.cells))
                continue
            for number, link in enumerate(room.links):
                link_key = (*key, "links", number)
                if any(other.id == link.id for other in room.links[:number]):
                    message = f"The room '{room.id}' has two links called '{link.id}'."
                    yield source.error("duplicate-id", message, "Rename one.", key=link_key)
                if fault := link.fault:
                    message = f"The link '{link.id}' of '{room.id}' {fault.message}"
                    report = source.warning if fault.code == _LEAK else source.error
                    yield report(fault.code, message, fault.fix, key=link_key, cells=cells(fault.cells))

    def dig(self, room_index: int, spec: LinkSpec) -> Link:
        """Run a link straight out from its room, minding everything but other links."""
        bits, drawing = self._bits, self._drawing
        rect = Rect(*self._specs[room_index].rect)
        front = tunnel = _mouth(rect, spec)
        step = OUTWARD[spec.side]

        def failed(code: str, message: str, fix: str, cells: CellSet) -> Link:
            return Link(spec.id, spec.side, tunnel, front, Fault(code, message, fix, cells))

        length = rect.height if step[0] else rect.width
        if spec.at < 0 or spec.at + spec.width > length:
            message = f"does not fit its side: at {spec.at} and {spec.width} wide, on a side of {length}."
            return failed("link-off-side", message, "Lower `at` or `width`.", bits.rect(front))
        while True:
            ahead = bits.rect(front.moved(*step))
            if blocked := bits.rect(front) & ~self._diggable:
                fix = "Move the link, or clear those cells."
                return failed("link-blocked", "runs into something other than earth or wall.", fix, blocked)
            if not ahead:
                fix = "Point it at a corridor, or draw one across its way."
                return failed("link-leads-nowhere", "leads nowhere: it meets no open cell.", fix, bits.rect(tunnel))
            if ahead & drawing.maybe_open:
                break
            front = front.moved(*step)
            tunnel = tunnel.union(front)

        touched = bits.beside(bits.rect(tunnel))
        for index, area in enumerate(self._areas):
            if index != room_index and touched & area:
                message = f"touches the room '{self._specs[index].id}'."
                return failed("link-touches-room", message, "Keep a cell of earth between them.", touched & area)
        if grazed := touched & ~ahead & drawing.maybe_open:
            return failed("link-grazes", "touches open cells on its way.", "Move it a cell aside.", grazed)
        if unsure := ahead & drawing.maybe_open & ~drawing.always_open:
            fix = "Point it at cells that are open in every roll."
            closer = "a piece" if unsure & drawing.slot_cells else "a `vary` roll"
            return failed("link-meets-vary", f"meets a cell that {closer} can close.", fix, unsure)
        if ahead & ~drawing.always_open:
            fix = "Narrow it, or move it to where the corridor's side is straight."
            return failed("link-uneven", "does not meet open cells with all its lanes together.", fix, ahead)
        if ahead & ~self._reachable:
            message = f"leads to cells that are not reached from {self._origin}."
            return failed("link-unreached", message, "Point it at a corridor, or join those cells up.", ahead)
        if ahead & self._locked and (leak := bits.near(bits.rect(front)) & drawing.maybe_open & ~self._locked & ~ahead):
            message = "meets a lock, which a diagonal move would get round, so it is never opened."
            return failed(_LEAK, message, "Point it at another cell.", leak)
        return Link(spec.id, spec.side, tunnel, front)

    def clear_of_others(self, room_index: int, link: Link) -> Link:
        """The link, with a fault if it touches a link of another room."""
        touched = 0 if link.fault else self._bits.beside(self._bits.rect(link.tunnel))
        for index, tunnels in enumerate(self._tunnels):
            for other_id, cells in tunnels:
                if index != room_index and touched & cells:
                    message = f"touches the link '{other_id}' of '{self._specs[index].id}'."
                    fix = "Keep a cell of earth between them."
                    return link._replace(fault=Fault("links-touch", message, fix, touched & cells))
        return link

    def _room_fault(self, index: int) -> Fault | None:
        bits, area, rect = self._bits, self._areas[index], Rect(*self._specs[index].rect)
        if rect.width < 1 or rect.height < 1:
            return Fault("empty-room", "has no cells.", "Give it a width and a height of 1 or more.", 0)
        ringed = rect.grown(1)
        if ringed.clipped(bits.width, bits.height) != ringed:
            message = "and the one-cell ring around it must lie inside the drawing."
            return Fault("room-outside", message, "Move it in, or shrink it.", area)
        if drawn := area & ~self._blank:
            message = "is drawn over something: it must be all earth."
            return Fault("room-not-earth", message, "Move the room, or erase those cells.", drawn)
        if opened := bits.rect(ringed) & self._drawing.maybe_open:
            message = "has open cells right beside it, where its wall would go."
            return Fault("room-touches-floor", message, "Keep one cell between them.", opened)
        for other, cells in enumerate(self._areas):
            if other != index and bits.rect(ringed) & cells:
                message = f"touches the room '{self._specs[other].id}'."
                return Fault("rooms-touch", message, "Keep one cell between them.", bits.rect(ringed) & cells)
        return None


def _mouth(rect: Rect, link: LinkSpec) -> Rect:
    """The link's first cells, just outside the room."""
    if link.side in ("north", "south"):
        return Rect(rect.x + link.at, rect.y - 1 if link.side == "north" else rect.bottom, link.width, 1)
    return Rect(rect.x - 1 if link.side == "west" else rect.right, rect.y + link.at, 1, link.width)
