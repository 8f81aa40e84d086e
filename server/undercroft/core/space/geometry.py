"""Points, rectangles and the eight ways to turn and mirror a drawing."""

from math import hypot
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Point = tuple[int, int]
Side = Literal["north", "east", "south", "west"]
Scalar = TypeVar("Scalar", bound=np.generic)

SIDES: tuple[Side, ...] = ("north", "east", "south", "west")
"""The sides in clockwise order, so that a quarter turn is one place along."""
OUTWARD: dict[Side, Point] = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        """The first column past the rectangle."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first row past the rectangle."""
        return self.y + self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        """The index of this rectangle in a `[y, x]` array."""
        x, y, width, height = self
        return slice(y, y + height), slice(x, x + width)

    def grown(self, margin: int) -> "Rect":
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def moved(self, dx: int, dy: int) -> "Rect":
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def union(self, other: "Rect") -> "Rect":
        (x, y, width, height), (other_x, other_y, other_width, other_height) = self, other
        left, top = min(x, other_x), min(y, other_y)
        right, bottom = max(x + width, other_x + other_width), max(y + height, other_y + other_height)
        return Rect(left, top, right - left, bottom - top)

    def clipped(self, width: int, height: int) -> "Rect":
        """The part that lies inside a grid of that size; it may be empty."""
        x, y = max(self.x, 0), max(self.y, 0)
        return Rect(x, y, max(min(self.right, width) - x, 0), max(min(self.bottom, height) - y, 0))

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def overlaps(self, other: "Rect") -> bool:
        return self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom

    def cells(self) -> list[Point]:
        return [(x, y) for y in range(self.y, self.bottom) for x in range(self.x, self.right)]

    def distance_to(self, point: Point) -> float:
        """The straight-line distance from the rectangle's nearest cell to the point."""
        (x, y), (left, top, width, height) = point, self
        return hypot(max(left - x, 0, x - left - width + 1), max(top - y, 0, y - top - height + 1))

    def without(self, hole: "Rect") -> list["Rect"]:
        """The rectangles that are left when `hole`, which lies inside this one, is cut out."""
        pieces = (
            Rect(self.x, self.y, self.width, hole.y - self.y),
            Rect(self.x, hole.y, hole.x - self.x, hole.height),
            Rect(hole.right, hole.y, self.right - hole.right, hole.height),
            Rect(self.x, hole.bottom, self.width, self.bottom - hole.bottom),
        )
        return [piece for piece in pieces if piece.width > 0 and piece.height > 0]


class Pose:
    """Where a box of a drawing lands: mirrored left to right, turned clockwise, then moved to `corner`.

    >>> pose = Pose(Rect(0, 0, 5, 5), turns=1, mirrored=True, corner=(14, 62))
    >>> pose.point(1, 2), pose.side("south"), pose.source((16, 65))
    ((16, 65), 'west', (1, 2))
    """

    __slots__ = ("_x0", "_xx", "_xy", "_y0", "_yx", "_yy", "box", "mirrored", "target", "turns")

    def __init__(self, box: Rect, turns: int, mirrored: bool, corner: Point) -> None:
        self.box, self.turns, self.mirrored = box, turns % 4, mirrored
        width, height = box.width, box.height
        xx, xy, x0 = (-1, 0, box.right - 1) if mirrored else (1, 0, -box.x)
        yx, yy, y0 = 0, 1, -box.y
        for _ in range(self.turns):
            xx, xy, x0, yx, yy, y0 = -yx, -yy, height - 1 - y0, xx, xy, x0
            width, height = height, width
        self._xx, self._xy, self._x0 = xx, xy, x0 + corner[0]
        self._yx, self._yy, self._y0 = yx, yy, y0 + corner[1]
        self.target = Rect(corner[0], corner[1], width, height)

    def point(self, x: int, y: int) -> Point:
        return self._xx * x + self._xy * y + self._x0, self._yx * x + self._yy * y + self._y0

    def source(self, point: Point) -> Point:
        """The cell of the drawing that lands on `point`."""
        x, y = point[0] - self._x0, point[1] - self._y0
        return self._xx * x + self._yx * y, self._xy * x + self._yy * y

    def rect(self, rect: Rect) -> Rect:
        x, y, width, height = rect
        ax, ay = self.point(x, y)
        bx, by = self.point(x + width - 1, y + height - 1)
        return Rect(min(ax, bx), min(ay, by), abs(ax - bx) + 1, abs(ay - by) + 1)

    def then(self, outer: "Pose") -> "Pose":
        """The one pose that does this pose first, and then `outer`.

        >>> inner, outer = Pose(Rect(0, 0, 3, 2), 1, False, (2, 1)), Pose(Rect(0, 0, 9, 9), 2, True, (5, 5))
        >>> inner.then(outer).point(2, 0) == outer.point(*inner.point(2, 0))
        True
        """
        turns = outer.turns + (-self.turns if outer.mirrored else self.turns)
        return Pose(self.box, turns, self.mirrored != outer.mirrored, outer.rect(self.target)[:2])

    def side(self, side: Side) -> Side:
        index = SIDES.index(side)
        return SIDES[((-index if self.mirrored else index) + self.turns) % 4]

    def array(self, drawing: NDArray[Scalar]) -> NDArray[Scalar]:
        """A view of the drawing's box, mirrored and turned by this pose."""
        view = drawing[self.box.slices]
        if self.mirrored:
            view = view[:, ::-1]
        if self.turns >= 2:
            view = view[::-1, ::-1]
        return view[::-1].T if self.turns % 2 else view
