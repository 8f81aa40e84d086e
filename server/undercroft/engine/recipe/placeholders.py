"""Placeholder rooms as they lie in a level, and whether an encounter fits one."""

from collections import Counter
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from undercroft.core.chance import key_of
from undercroft.core.memo import kept
from undercroft.core.space.geometry import SIDES, Point, Pose, Rect, Side
from undercroft.core.space.grid import Mask
from undercroft.core.trace import Rejection
from undercroft.library.drawings.rooms import Room
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.models.fields import span_text, within

_REASONS = ("too-small", "link-width", "no-way-in")
"""The reasons for which a link may not fit, from the worst miss to the nearest."""
_MISFITS = {
    "too-small": "too small",
    "link-width": "without a link of that width",
    "no-way-in": "without a link that meets its way in",
    "no-link": "without a valid link",
    "room-tags": "without that tag",
    "near-start": "too near the start",
    "bad-roll": "where each of its rolls broke a rule",
}
_IN_PLACE = Pose(Rect(0, 0, 1, 1), 0, False, (0, 0))


class Approach:
    """A link, seen as the encounter is drawn: with the link at the bottom of the room."""

    __slots__ = ("across", "at", "deep", "entrance", "frame", "id", "key", "side", "tunnel", "width")

    def __init__(self, link_id: str, side: Side, tunnel: Rect, entrance: Rect, room: Rect) -> None:
        self.id, self.side, self.tunnel, self.entrance = link_id, side, tunnel, entrance
        self.key = key_of(f"link {link_id}")
        turns = (SIDES.index(side) + 2) % 4
        self.across, self.deep = (room.height, room.width) if turns % 2 else (room.width, room.height)
        self.frame = Pose(Rect(0, 0, self.across, self.deep), turns, False, (room.x, room.y))
        corners = (entrance.x, entrance.y), (entrance.right - 1, entrance.bottom - 1)
        lanes = [self.frame.source(corner)[0] for corner in corners]
        self.at, self.width = min(lanes), max(lanes) - min(lanes) + 1


class Placeholder:
    __slots__ = ("approaches", "clears", "id", "key", "rect", "span", "tags")

    def __init__(self, room_id: str, room: Room, pose: Pose = _IN_PLACE, clears: Mask | None = None) -> None:
        """Lay a room into a level by `pose`. `clears` are the cells that go back to earth if the room is used."""
        self.clears = clears
        self.id, self.key, self.tags = room_id, key_of(room_id), room.tags
        self.rect = pose.rect(room.rect)
        self.approaches = [
            Approach(link.id, pose.side(link.side), pose.rect(link.tunnel), pose.rect(link.entrance), self.rect)
            for link in room.links
            if not link.fault
        ]
        self.span = reduce(Rect.union, (approach.tunnel for approach in self.approaches), self.rect)

    def distance_to(self, point: Point) -> float:
        """The distance to the point from the nearest cell of the room or of any of its links."""
        return min(rect.distance_to(point) for rect in (self.rect, *(a.tunnel for a in self.approaches)))

    def is_within(self, distance: int, point: Point) -> bool:
        (left, top, width, height), (x, y) = self.span, point
        is_about = left - distance < x < left + width + distance and top - distance < y < top + height + distance
        return is_about and self.distance_to(point) < distance


class LinkFit(NamedTuple):
    approach: int
    """The link's index among the room's approaches."""
    offsets: dict[bool, list[int]]
    """Where along the side the encounter can stand, mirrored and not. Neither list is empty."""


class Fit(NamedTuple):
    links: list[LinkFit]
    """The links through which the encounter fits the room. With none, it does not fit."""
    rejected_links: list[Rejection]
    reason: str = ""
    detail: str = ""


def rooms_holding(encounter: Encounter, rooms: Iterable[Placeholder]) -> list[Placeholder]:
    """The rooms for which `fit` would find a link. This is quicker, as it finds no offsets and no reasons."""
    _, _, width, height = encounter.box
    link_columns, wanted = encounter.link_columns, encounter.spec.room_tags
    found = []
    for room in rooms:
        for a in room.approaches:
            if width <= a.across and height <= a.deep and a.width in link_columns:
                plain, mirrored = link_columns[a.width]
                # Each bit is a column of the encounter that the link could meet. Those past `a.at` would put its left
                # side outside the room, and those before `first` its right side.
                columns, first = (plain | mirrored) & ((2 << a.at) - 1), a.at + width - a.across
                if columns >> first if first > 0 else columns:
                    found.append(room)
                    break
    return [room for room in found if not set(wanted).isdisjoint(room.tags)] if wanted else found


def fit(encounter: Encounter, room: Placeholder) -> Fit:
    wanted = encounter.spec.room_tags
    if wanted and set(wanted).isdisjoint(room.tags):
        return Fit([], [], "room-tags", f"needs a room tagged {' or '.join(wanted)}")
    if not room.approaches:
        return Fit([], [], "no-link", "has no valid link")
    links, rejected = [], []
    for index, approach in enumerate(room.approaches):
        offsets = _offsets(encounter, approach)
        if isinstance(offsets, Rejection):
            rejected.append(offsets)
        else:
            links.append(LinkFit(index, offsets))
    if links:
        return Fit(links, rejected)
    nearest = max(rejected, key=lambda rejection: _REASONS.index(rejection.reason))
    return Fit([], rejected, nearest.reason, nearest.detail)


def _offsets(encounter: Encounter, approach: Approach) -> dict[bool, list[int]] | Rejection:
    _, _, width, height = encounter.box
    across, deep, at = approach.across, approach.deep, approach.at
    if width > across or height > deep:
        return Rejection(approach.id, "too-small", f"needs {width}×{height}, has {across}×{deep}")
    if (span := encounter.spec.link_width) and not within(span, approach.width):
        return Rejection(approach.id, "link-width", f"needs a link {span_text(span)} wide, has {approach.width}")
    if offsets := _offsets_along(encounter, across, at, approach.width):
        return offsets
    detail = f"no offset puts its way in before a link {approach.width} wide, {at} along a side of {across}"
    return Rejection(approach.id, "no-way-in", detail)


@kept(1024)
def _offsets_along(encounter: Encounter, across: int, at: int, link_width: int) -> dict[bool, list[int]]:
    width = encounter.box.width
    choices = range(max(at - width + 1, 0), min(at, across - width) + 1)
    return {
        mirrored: found
        for mirrored, columns in zip((False, True), encounter.link_columns.get(link_width, (0, 0)), strict=True)
        if (found := [offset for offset in choices if (columns >> (at - offset)) & 1])
    }


def needs_text(encounter: Encounter) -> str:
    """Words for what an encounter asks of a room."""
    spec = encounter.spec
    needs = [f"{encounter.box.width}×{encounter.box.height}"]
    if spec.link_width:
        needs.append(f"a link {span_text(spec.link_width)} wide")
    if spec.room_tags:
        needs.append(f"the room tag {' or '.join(spec.room_tags)}")
    if spec.min_from_start:
        needs.append(f"{spec.min_from_start} cells from the start")
    return " and ".join(needs)


def misfits_text(refusals: Iterable[Rejection]) -> str:
    """Words for how many rooms refused an encounter for each reason."""
    tally = Counter(each.reason for each in refusals)
    return ", ".join(f"{count} {_MISFITS[reason]}" for reason, count in tally.most_common())


def offer_text(placeholders: Iterable[Placeholder]) -> str:
    """Words for the sizes of the largest rooms, as seen from their links, and for the links' widths."""
    approaches = [approach for room in placeholders for approach in room.approaches]
    if not approaches:
        return "there is no room with a link"
    sizes = sorted({(a.across, a.deep) for a in approaches}, key=lambda size: (-size[0] * size[1], size))
    rooms = ", ".join(f"{across}×{deep}" for across, deep in sizes[:6]) + (" and smaller" if sizes[6:] else "")
    widths = ", ".join(map(str, sorted({approach.width for approach in approaches})))
    return f"the rooms are {rooms}, with links {widths} wide"
