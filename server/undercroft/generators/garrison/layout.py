"""A quadrant in one corner of the map."""

from typing import Any, NamedTuple

from undercroft.core.memo import kept
from undercroft.core.space.geometry import Pose
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.library.kinds.quadrants import Quadrant

CORNERS = ("sw", "nw", "ne", "se")
"""The corners in clockwise order, so that a corner's index is its number of turns."""


class Layout(NamedTuple):
    quadrant: Quadrant
    corner: str
    mirrored: bool
    pose: Pose
    rooms: list[Placeholder]

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.quadrant.id, "corner": self.corner, "mirrored": self.mirrored}


@kept(2 * len(CORNERS))
def lay_out(quadrant: Quadrant, corner: str, mirrored: bool) -> Layout:
    size = quadrant.size
    origin = (size if "e" in corner else 0, size if "s" in corner else 0)
    pose = quadrant.pose(CORNERS.index(corner), mirrored, origin)
    rooms = [Placeholder(f"{corner}/{room.id}", room, pose) for room in quadrant.rooms]
    return Layout(quadrant, corner, mirrored, pose, rooms)


def either_way(quadrant: Quadrant, corner: str = "sw") -> list[Layout]:
    """A quadrant's layouts as drawn and, if it may be, mirrored. Some encounters fit only one of the two."""
    ways = (False, True) if quadrant.spec.mirror else (False,)
    return [lay_out(quadrant, corner, mirrored) for mirrored in ways]
