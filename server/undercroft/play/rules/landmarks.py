"""The places that raise an event when a walker first reaches them."""

from typing import Any

from undercroft.core.space.geometry import Point, Rect
from undercroft.play.rules.board import Board, point

Event = dict[str, Any]
"""Something that happened: its name under `what`, and its details."""


def landmarks_by_cell(board: Board) -> dict[Point, list[Event]]:
    """Maps cells to the events of reaching them: a quest's giver or objective, or a required encounter."""
    found: list[tuple[Event, list[Point]]] = []
    for quest in board.level.get("quests", ()):
        for part in ("giver", "objective"):
            event = {"what": part, "id": quest["id"], "placement": quest["placement"]}
            found.append((event, board.on_or_beside(point(quest[part]))))
    for room in board.level.get("rooms", ()):
        if room["encounter"] and room["encounter"]["required"]:
            event = {"what": "encounter", "id": room["encounter"]["id"], "placement": room["id"]}
            found.append((event, Rect(*room["encounter"]["rect"]).cells()))
    by_cell: dict[Point, list[Event]] = {}
    for event, cells in found:
        for cell in cells:
            by_cell.setdefault(cell, []).append(event)
    return by_cell
