"""What a neighbour is: the one definition that checks, rules, routes and metrics share.

What a generator digs is joined four-way whatever the moves, so it works on a plain `BitGrid`.
"""

from collections.abc import Iterator
from typing import Literal

from undercroft.core.space.bitgrid import BitGrid, CellSet, lowest, union
from undercroft.core.space.geometry import OUTWARD, Point

Moves = Literal[4, 8]
_STRAIGHT = tuple(OUTWARD.values())
STEPS: dict[Moves, tuple[Point, ...]] = {4: _STRAIGHT, 8: (*_STRAIGHT, (1, -1), (1, 1), (-1, 1), (-1, -1))}


class _EightWayGrid(BitGrid):
    """A grid on which a diagonal step is a move, even between two walls."""

    __slots__ = ()
    MOVES = 8

    def near(self, bits: CellSet) -> CellSet:
        return self.around(bits)

    def flood(self, start: CellSet, passable: CellSet) -> CellSet:
        return union(self.rings(start, passable))

    def rings(self, start: CellSet, passable: CellSet) -> Iterator[CellSet]:
        edge = start & passable
        left = passable ^ edge
        while edge:
            yield edge
            edge = self.around(edge) & left
            left ^= edge


def grid_for(width: int, height: int, moves: Moves) -> BitGrid:
    """A grid of that size whose floods go by four moves or by eight.

    >>> [grid.flood(1, grid.of([(0, 0), (1, 1)])).bit_count() for grid in (grid_for(2, 2, 4), grid_for(2, 2, 8))]
    [1, 2]
    """
    return _EightWayGrid(width, height) if moves == 8 else BitGrid(width, height)


def slips_past(bits: BitGrid, passable: CellSet, locked: CellSet) -> CellSet:
    """The cells from which a diagonal move gets round a lock that straight moves cannot pass."""
    if bits.MOVES == 4:
        return 0
    straight, opened, crossings = BitGrid(bits.width, bits.height), passable & ~locked, 0
    for door in straight.regions(locked):
        sides = straight.beside(door) & opened
        while sides:
            side = straight.flood(lowest(sides), opened)
            sides &= ~side
            beyond = bits.flood(sides, opened & ~side)
            crossings |= (bits.near(side) & beyond) | (bits.near(beyond) & side)
    return crossings
