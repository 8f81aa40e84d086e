"""Placeholder rooms as they lie in a level, and whether an encounter fits one."""

from collections.abc import Iterable
from typing import NamedTuple

from undercroft.core.chance import key_of
from undercroft.core.geometry import SIDES, Point, Pose, Rect, Side
from undercroft.core.trace import Rejection
from undercroft.library.encounter import Encounter
from undercroft.library.fields import span_text, within
from undercroft.library.rooms import Room

_REASONS = ("too-small", "link-width", "no-way-in")
"""From the furthest from fitting to the nearest."""


class Approach:
    """A link, seen as the encounter is drawn: with the link at the bottom of the room."""

    __slots__ = ("at", "entrance", "frame", "id", "key", "side", "tunnel", "width")

    def __init__(self, link_id: str, side: Side, tunnel: Rect, entrance: Rect, room: Rect) -> None:
        self.id, self.side, self.tunnel, self.entrance = link_id, side, tunnel, entrance
        self.key = key_of(link_id)
        turns = (SIDES.index(side) + 2) % 4
        across, deep = (room.height, room.width) if turns % 2 else (room.width, room.height)
        self.frame = Pose(Rect(0, 0, across, deep), turns, False, (room.x, room.y))
        corners = (entrance.x, entrance.y), (entrance.right - 1, entrance.bottom - 1)
        lanes = [self.frame.source(corner)[0] for corner in corners]
        self.at, self.width = min(lanes), max(lanes) - min(lanes) + 1


class Site:
    __slots__ = ("approaches", "id", "key", "rect", "shape", "tags")

    def __init__(self, site_id: str, room: Room, pose: Pose) -> None:
        self.id, self.key, self.tags = site_id, key_of(site_id), room.tags
        self.rect = pose.rect(room.rect)
        self.approaches = [
            Approach(
                link.id, pose.side(link.side), pose.rect(link.tunnel), pose.rect(link.entrance), self.rect
            )
            for link in room.links
            if not link.fault
        ]
        self.shape = repr((self.tags, [(a.id, a.frame.box, a.at, a.width) for a in self.approaches]))
        """All that a fit depends on, so that equal rooms share the work."""

    def distance_to(self, point: Point) -> float:
        """From the nearest cell of the room or any of its links."""
        return min(rect.distance_to(point) for rect in (self.rect, *(a.tunnel for a in self.approaches)))


class LinkFit(NamedTuple):
    approach: int
    """Its place among the site's."""
    offsets: dict[bool, list[int]]
    """Where along the side the encounter can stand, mirrored and not. Neither list is empty."""


class Fit(NamedTuple):
    links: list[LinkFit]
    """Empty if the encounter does not fit the room."""
    rejected_links: list[Rejection]
    reason: str = ""
    detail: str = ""


def fit(encounter: Encounter, site: Site) -> Fit:
    found: Fit = encounter.fits.get(site.shape, lambda: _fit(encounter, site))
    return found


def _fit(encounter: Encounter, site: Site) -> Fit:
    wanted = encounter.spec.room_tags
    if wanted and set(wanted).isdisjoint(site.tags):
        return Fit([], [], "room-tags", f"needs a room tagged {' or '.join(wanted)}")
    if not site.approaches:
        return Fit([], [], "no-link", "has no link")
    links, rejected = [], []
    for index, approach in enumerate(site.approaches):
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
    _, _, across, deep = approach.frame.box
    if width > across or height > deep:
        return Rejection(approach.id, "too-small", f"needs {width}×{height}, has {across}×{deep}")
    if (span := encounter.spec.link_width) and not within(span, approach.width):
        return Rejection(
            approach.id, "link-width", f"needs a link {span_text(span)} wide, has {approach.width}"
        )
    lanes = range(approach.at, approach.at + approach.width)
    offsets = {}
    for mirrored in (False, True) if encounter.spec.mirror else (False,):
        ways = {width - 1 - x for x in encounter.ways_in} if mirrored else encounter.ways_in
        if found := [o for o in range(across - width + 1) if all(lane - o in ways for lane in lanes)]:
            offsets[mirrored] = found
    detail = f"no offset puts its way in before a link {approach.width} wide, {approach.at} along a side of {across}"
    return offsets or Rejection(approach.id, "no-way-in", detail)


def needs_text(encounter: Encounter) -> str:
    """What an encounter asks of a room."""
    spec = encounter.spec
    needs = [f"{encounter.box.width}×{encounter.box.height}"]
    if spec.link_width:
        needs.append(f"a link {span_text(spec.link_width)} wide")
    if spec.room_tags:
        needs.append(f"the room tag {' or '.join(spec.room_tags)}")
    if spec.min_from_start:
        needs.append(f"{spec.min_from_start} cells from the start")
    return " and ".join(needs)


def offer_text(sites: Iterable[Site]) -> str:
    """The largest rooms, each seen from its links, and the widths of link there are."""
    approaches = [approach for site in sites for approach in site.approaches]
    if not approaches:
        return "there is no room with a link"
    sizes = sorted({a.frame.box[2:] for a in approaches}, key=lambda size: (-size[0] * size[1], size))
    rooms = ", ".join(f"{across}×{deep}" for across, deep in sizes[:6]) + (
        " and smaller" if sizes[6:] else ""
    )
    widths = ", ".join(map(str, sorted({approach.width for approach in approaches})))
    return f"the rooms are {rooms}, with links {widths} wide"
