"""How one level differs from another, or from itself part of the way through its trace."""

from collections.abc import Mapping
from typing import Any

from undercroft.core.geometry import Point


def level_after(level: Mapping[str, Any], steps: int) -> dict[str, Any]:
    """The traced level with the rows and things that it had after that many steps."""
    rows = [level["roles"]["earth"] * level["width"]] * level["height"]
    things: dict[str, Any] = {}
    for step in level["trace"][:steps]:
        for patch in step["patches"]:
            for y, text in enumerate(patch["rows"], patch["y"]):
                rows[y] = rows[y][: patch["x"]] + text + rows[y][patch["x"] + len(text) :]
        for uid in step["removed"]:
            del things[uid]
        things |= {thing["uid"]: thing for thing in step["things"]}
    return {**level, "rows": rows, "things": list(things.values())}


def changed_cells(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Point]:
    """Where the tile or the things differ."""
    before, after = _contents(old), _contents(new)
    return sorted(cell for cell in before.keys() | after.keys() if before.get(cell) != after.get(cell))


def _contents(level: Mapping[str, Any]) -> dict[Point, list[object]]:
    contents: dict[Point, list[object]] = {
        (x, y): [level["tiles"][glyph]["id"]]
        for y, row in enumerate(level["rows"])
        for x, glyph in enumerate(row)
        if glyph != level["roles"]["earth"]
    }
    for thing in sorted(level["things"], key=lambda thing: thing["id"]):
        contents.setdefault((thing["at"][0], thing["at"][1]), []).append((thing["id"], thing["props"]))
    return contents
