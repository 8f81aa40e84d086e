"""The geometry of an autotile's sprite, from the neighbours that it is joined to."""

from math import hypot
from typing import NamedTuple

from scripts.tileset.paint import LAST, SIDE
from undercroft.library.models.sprites import MASKS, NEIGHBOURS, without_loose_corners

_CORNERS = 0b10101010
_WOBBLE = (0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0)
"""Level at both ends, so that a bank meets the next cell's."""


class Shape(NamedTuple):
    mask: int

    def joins(self, dx: int, dy: int) -> bool:
        return (dx, dy) == (0, 0) or bool(self.mask >> NEIGHBOURS.index((dx, dy)) & 1)

    def covers(self, x: int, y: int) -> bool:
        """The pixel may lie in a neighbouring cell."""
        return self.joins(x // SIDE, y // SIDE)

    @property
    def runs_south(self) -> bool:
        return self.joins(0, -1) + self.joins(0, 1) > self.joins(-1, 0) + self.joins(1, 0)

    def depth(self, x: int, y: int, radius: int = 0) -> float:
        """How many pixels lie between this one and the edge, whose outer corners are rounded by `radius`."""
        across, down = {-1: x, 0: 0, 1: LAST - x}, {-1: y, 0: 0, 1: LAST - y}
        depths: list[float] = [SIDE]
        for dx, dy in NEIGHBOURS:
            if not self.joins(dx, dy):
                depths.append(hypot(across[dx], down[dy]))
            if dx and dy and not self.joins(dx, 0) and not self.joins(0, dy) and max(across[dx], down[dy]) < radius:
                depths.append(radius - hypot(radius - across[dx], radius - down[dy]))
        return min(depths)

    def ragged_depth(self, x: int, y: int) -> float:
        return self.depth(x, y, radius=7) - 0.8 * max(_WOBBLE[x], _WOBBLE[y])


def shapes(by: str) -> list[Shape]:
    """In the library's order. `edges` knows nothing of corners, so they count as filled."""
    return [Shape(without_loose_corners(mask | _CORNERS) if by == "edges" else mask) for mask in MASKS[by]]
