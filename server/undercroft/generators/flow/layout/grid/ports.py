"""How a room lies on the grid: the cells that it takes, and which of their sides have doors."""

from typing import NamedTuple

from undercroft.core.memo import kept
from undercroft.core.space.geometry import Point, Side
from undercroft.generators.flow.layout.stances import Doorway, Stance, Want

_MOST_OVERHANG = 2
"""A room that is drawn without walls is given one on each side."""


class Port(NamedTuple):
    """One side of one of a room's cells, which count from its top left cell."""

    x: int
    y: int
    side: Side


class Spacing(NamedTuple):
    """How the grid's cells map to the level's."""

    pitch: Point
    """The distance from one cell of the grid to the next."""
    gutter: int
    """The width of the lanes between the cells, in which a passage jogs to a door that is out of line."""

    @classmethod
    def of(cls, cell: Point, overhang: int, gutter: int) -> "Spacing":
        return cls((cell[0] + overhang + gutter, cell[1] + overhang + gutter), gutter)

    def inset(self, stance: Stance, span: Point) -> Point:
        """Where a room's hull lies within its cells: in their middle."""
        (across, down), gutter = self.pitch, self.gutter
        return (span[0] * across - gutter - stance.width) // 2, (span[1] * down - gutter - stance.height) // 2

    def port_of(self, stance: Stance, span: Point, doorway: Doorway) -> tuple[Port, int] | None:
        """A doorway's port, and its distance from that side's start. None if it is too near to a cell's corner."""
        axis, side = int(doorway.side in ("east", "west")), doorway.side
        index, offset = divmod(self.inset(stance, span)[axis] + doorway.rect[axis], self.pitch[axis])
        if not 0 < offset < self.pitch[axis] - self.gutter - doorway.width:
            return None
        edge = span[1 - axis] - 1 if side in ("east", "south") else 0
        return Port(edge, index, side) if axis else Port(index, edge, side), offset


@kept(4)
def span_of(stance: Stance, cell: Point) -> Point:
    """How many cells a room takes, across and down. The walls that it is given do not count."""
    _, _, width, height = stance.pose.rect(stance.hull.box)
    return -(-width // cell[0]), -(-height // cell[1])


def overhang_of(stance: Stance, cell: Point) -> int:
    """How much larger than `cell` the grid's cells must be for the room to fit them with its walls."""
    span = span_of(stance, cell)
    return max(0, -(-stance.width // span[0]) - cell[0], -(-stance.height // span[1]) - cell[1])


@kept(64)
def ports_of(stance: Stance, cell: Point, want: Want, gutter: int) -> dict[Port, frozenset[int]]:
    """The ports that suit a want, each with the places of its doorways, counted from the middle of the side.

    With a `gutter`, a doorway counts only if it keeps its port when the cells are moved apart to make one so wide.
    """
    least, span = overhang_of(stance, cell), span_of(stance, cell)
    tight = Spacing.of(cell, least, 0)
    loose = [Spacing.of(cell, overhang, gutter) for overhang in range(least, _MOST_OVERHANG + 1) if gutter]
    ports: dict[Port, frozenset[int]] = {}
    for doorway in (stance.doorways[index] for index in stance.listed(stance.suiting(want))):
        found, *others = (spacing.port_of(stance, span, doorway) for spacing in (tight, *loose))
        if found and all(other and other[0] == found[0] for other in others):
            port, offset = found
            middle = tight.pitch[port.side in ("east", "west")] // 2
            ports[port] = ports.get(port, frozenset()) | {offset - middle}
    return ports


@kept(64)
def doorways_by_port(
    stance: Stance, spacing: Spacing, span: Point, width: int
) -> dict[Port, list[tuple[Doorway, int]]]:
    """The doorways of that width at each port, each with its distance from that side's start."""
    doorways: dict[Port, list[tuple[Doorway, int]]] = {}
    for doorway in stance.of_width(width):
        if found := spacing.port_of(stance, span, doorway):
            doorways.setdefault(found[0], []).append((doorway, found[1]))
    return doorways


@kept(64)
def form_of(stance: Stance, cell: Point, wants: tuple[Want, ...], gutter: int) -> object:
    """A value that is equal for two rooms if they take the same cells, and serve these wants at the same ports."""
    return span_of(stance, cell), *(frozenset(ports_of(stance, cell, want, gutter)) for want in wants)
