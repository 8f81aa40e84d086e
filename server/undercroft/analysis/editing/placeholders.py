"""What the editor shows of a drawing's placeholder rooms: where they and their links could be, and what fits them."""

from collections.abc import Iterator
from typing import Any

from undercroft.core.memo import kept
from undercroft.core.problems import RequestError
from undercroft.core.space.geometry import SIDES, Rect
from undercroft.engine.generator import generators
from undercroft.engine.placing.encounters.room_finder import RoomFinder
from undercroft.engine.recipe.placeholders import Placeholder, fit, rooms_holding
from undercroft.library.drawings.host import Host
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.drawings.rooms import Link, Room
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.kinds.quadrants import Quadrant
from undercroft.library.models.schema import LinkSpec
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

_SUGGESTED_WIDTHS = (1, 2, 3)
_SUGGESTED_SIDES = (4, 13)
_LONGEST_SUGGESTED_LINK = 6


def suggest_links(library: Snapshot, source: Source, index: int | None) -> list[dict[str, Any]]:
    """Suggests links for a room: for each side and width, the middle of each stretch where one would be valid."""
    host = library.readable_prefab(source)
    if not isinstance(host, Host) or index is None or not 0 <= index < len(host.rooms):
        raise RequestError("bad-request", "Links are suggested for a `room` of a well-formed quadrant or floor.")
    room, link_finder = host.rooms[index], host.link_finder
    present = {(spec.side, spec.at, spec.width) for spec in host.room_specs[index].links}
    suggestions = []
    for side in SIDES if not room.fault else ():
        length = room.rect.width if side in ("north", "south") else room.rect.height
        for width in _SUGGESTED_WIDTHS:
            stretches: list[list[tuple[int, Link]]] = []
            for at in range(length - width + 1):
                dug = link_finder.dig(index, LinkSpec(id=side, side=side, at=at, width=width))
                if link_finder.clear_of_others(index, dug).fault:
                    continue
                previous = stretches[-1][-1] if stretches else None
                if previous and previous[0] == at - 1 and _area(previous[1].tunnel) == _area(dug.tunnel):
                    stretches[-1].append((at, dug))
                else:
                    stretches.append([(at, dug)])
            for stretch in stretches:
                at, dug = stretch[len(stretch) // 2]
                if not any((side, other, width) in present for other, _ in stretch):
                    suggestions.append({"side": side, "at": at, "width": width, "tunnel": list(dug.tunnel)})
    return suggestions


def suggest_rooms(library: Snapshot, source: Source) -> list[dict[str, Any]]:
    """Suggests more placeholder rooms, with their links, for a quadrant or a floor."""
    host = library.readable_prefab(source)
    if not isinstance(host, Host):
        raise RequestError("bad-request", "Rooms are suggested for a well-formed quadrant or floor.")
    drawing, bits = host.drawing, host.drawing.bits
    sure = drawing.always(lambda meaning: meaning.passable and not meaning.entry.sealed)
    reached = bits.flood(host.entry, sure)
    landings = reached & drawing.always(lambda meaning: not (meaning.hidden or meaning.exit or meaning.entry.lock))
    earth, diggable = drawing.always(lambda each: each.blank), drawing.always(lambda each: each.diggable)
    finder = RoomFinder(bits, earth, diggable, drawing.maybe_open, landings)
    for room in host.rooms:
        finder.reserve(room.rect, list(room.links))
    return [
        {
            "rect": list(rect),
            "links": [
                {"id": link.id, "side": link.side, "at": link.tunnel[axis] - rect[axis], "width": 1}
                for link in links
                for axis in [int(link.side in ("east", "west"))]
            ],
            "tunnels": [list(link.tunnel) for link in links],
        }
        for rect, links in finder.rooms(*_SUGGESTED_SIDES, _LONGEST_SUGGESTED_LINK)
    ]


def count_rooms_holding(library: Snapshot, encounter: Encounter) -> list[int] | None:
    """Counts [quadrant rooms that fit the encounter, all quadrant rooms]. None if it is not meant for quadrants."""
    if not _goes_with("quadrants", encounter):
        return None
    quadrants = (each for each in _sound(library, "quadrants") if isinstance(each, Quadrant))
    rooms = [room for quadrant in quadrants for room in _placeholders_of(quadrant)]
    return [len(rooms_holding(encounter, rooms)), len(rooms)]


def _sound(library: Snapshot, folder: str) -> Iterator[Prefab]:
    for source in library.folder(folder).values():
        prefab = library.readable_prefab(source)
        if prefab and prefab.spec.enabled and not prefab.problems:
            yield prefab


def encounters_for(library: Snapshot, folder: str, room: Room, link: int | None) -> list[dict[str, Any]]:
    """Reports whether each encounter fits a placeholder room of a file in `folder`, by any link or by `link`."""
    if link is not None:
        room = room._replace(links=room.links[link : link + 1])
    placeholder = Placeholder(room.id, room)
    found = [(each, fit(each, placeholder)) for each in _sound(library, "encounters") if isinstance(each, Encounter)]
    return [
        {
            "id": encounter.id,
            "name": encounter.name,
            "category": encounter.spec.category,
            "size": list(encounter.box[2:]),
            "fits": bool(result.links),
            "reason": result.reason,
            "detail": result.detail,
        }
        for encounter, result in found
        if _goes_with(folder, encounter)
    ]


@kept()
def _placeholders_of(quadrant: Quadrant) -> list[Placeholder]:
    return [Placeholder(room.id, room) for room in quadrant.rooms]


def _goes_with(folder: str, encounter: Encounter) -> bool:
    return any(each.takes_use(encounter.spec.use) for each in generators().values() if folder in each.folders)


def _area(rect: Rect) -> int:
    return rect.width * rect.height
