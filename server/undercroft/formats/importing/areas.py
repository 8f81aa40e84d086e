"""Turns a foreign drawing's rectangles of the classes `room` and `link` into placeholder rooms."""

import re
from collections.abc import Container
from itertools import count
from typing import Any

from undercroft.core.space.geometry import Rect, Side
from undercroft.formats.readers.sketch import Area


def rooms_from(areas: list[Area]) -> tuple[list[dict[str, Any]], list[str]]:
    """Returns the placeholder rooms, and the names of the links that touch none of them."""
    rooms: dict[str, dict[str, Any]] = {}
    for area in (area for area in areas if area.sort == "room"):
        name = _free_id(area.name or "room", rooms)
        tags = [tag.strip() for tag in str(area.props.get("tags", "")).split(",") if tag.strip()]
        rooms[name] = {"id": name, "rect": list(area.rect), "tags": tags or None, "links": []}
    strays = []
    for area in (area for area in areas if area.sort == "link"):
        touching = [(room, side) for room in rooms.values() if (side := _side(Rect(*room["rect"]), area, room["id"]))]
        if not touching:
            strays.append(area.name or f"at {area.rect.x}, {area.rect.y}")
            continue
        room, side = max(touching, key=lambda pair: pair[0]["id"] == area.props.get("room"))
        axis = 0 if side in ("north", "south") else 1
        name = _free_id(area.name or side, [link["id"] for link in room["links"]])
        at, width = area.rect[axis] - room["rect"][axis], area.rect[axis + 2]
        room["links"].append({"id": name, "side": side, "at": at, "width": width})
    return list(rooms.values()), strays


def _side(room: Rect, area: Area, room_id: str) -> Side | None:
    """The side of a room that a link touches or crosses. A link that names the room may lie past that side's end."""
    link, is_own = area.rect, area.props.get("room") == room_id
    abreast = is_own or (link.y < room.bottom and room.y < link.bottom)
    in_line = is_own or (link.x < room.right and room.x < link.right)
    found: list[tuple[bool, bool, Side]] = [
        (link.bottom == room.y, in_line and link.y < room.y <= link.bottom, "north"),
        (link.x == room.right, abreast and link.x <= room.right < link.right, "east"),
        (link.y == room.bottom, in_line and link.y <= room.bottom < link.bottom, "south"),
        (link.right == room.x, abreast and link.x < room.x <= link.right, "west"),
    ]
    return max(((flush, side) for flush, touches, side in found if touches), default=(False, None))[1]


def _free_id(name: str, taken: Container[str]) -> str:
    stem = re.sub(r"[^\w-]+", "-", name).lstrip("-")[:64] or "room"
    return next(each for n in count(1) if (each := stem if n == 1 else f"{stem[:58]}-{n}") not in taken)
