"""The loops and dead ends of a set of open cells, whatever the width of its corridors."""

from undercroft.core.space.bitgrid import BitGrid, CellSet
from undercroft.core.space.geometry import Rect

PILLAR_SIDE = 3
"""An obstacle that is nowhere longer than this is furniture, so walking round it does not count as a loop."""
NICHE_DEPTH = 3
"""A branch that is no longer than this is a niche, not a dead end."""


def with_straight_joins(bits: BitGrid, cells: CellSet) -> CellSet:
    """With eight-way moves, opens a corner wherever two cells touch only diagonally, so that they join by sides."""
    if bits.MOVES == 4:
        return cells
    closed = ~cells
    open_south, open_west, open_east = cells >> bits.stride, cells << 1, cells >> 1
    closed_south_west, closed_south_east = closed >> (bits.stride - 1), closed >> (bits.stride + 1)
    pinched = (open_west & closed_south_west) | (open_east & closed_south_east)
    return cells | (bits.everything & closed & open_south & pinched)


def without_pillars(bits: BitGrid, open_cells: CellSet) -> CellSet:
    solid = bits.everything & ~open_cells
    across = down = solid
    for step in range(1, PILLAR_SIDE + 1):
        across &= solid >> step
        down &= solid >> (step * bits.stride)
    border = bits.everything & ~bits.rect(Rect(1, 1, bits.width - 2, bits.height - 2))
    massive = across | down | (solid & border)
    while (grown := bits.around(massive) & solid) != massive:
        massive = grown
    return bits.everything & ~massive


def loops(bits: BitGrid, region: CellSet) -> int:
    """Counts the islands that one connected region surrounds, by Euler's formula.

    >>> grid = BitGrid(5, 3)
    >>> loops(grid, grid.everything & ~grid.of([(1, 1), (3, 1)]))
    2
    """
    across, down = region & (region >> 1), region & (region >> bits.stride)
    squares = across & (across >> bits.stride)
    return 1 - region.bit_count() + across.bit_count() + down.bit_count() - squares.bit_count()


def dead_ends(bits: BitGrid, region: CellSet, ways_out: CellSet) -> int:
    """Counts the loose ends of the region's skeleton, other than `ways_out`."""
    skeleton = _thinned(bits, region, ways_out)
    for _ in range(NICHE_DEPTH):
        skeleton &= ~_ends(bits, skeleton) | ways_out
    return (_ends(bits, skeleton) & ~ways_out).bit_count()


def _exactly_one(a: CellSet, b: CellSet, c: CellSet, d: CellSet) -> CellSet:
    """The cells that are in exactly one of the sets: in an odd number of them, and not in three."""
    return (a ^ b ^ c ^ d) & ~((a & b) | (c & d))


def _ends(bits: BitGrid, cells: CellSet) -> CellSet:
    return cells & _exactly_one(*bits.neighbours(cells)[::2])


def _thinned(bits: BitGrid, cells: CellSet, kept: CellSet) -> CellSet:
    """Thins a region to its skeleton, a side at a time. Ends stay, as do cells whose loss would change its loops."""
    before = 0
    while cells != before:
        before = cells
        for side in (0, 4, 2, 6):
            near = bits.neighbours(cells)
            # A cell can go without cutting the region or opening a hole if its Yokoi connectivity number is 1.
            simple = _exactly_one(*(near[k] & ~(near[k + 1] & near[(k + 2) % 8]) for k in (0, 2, 4, 6)))
            ends = _exactly_one(*near[::2])
            cells &= ~(simple & ~near[side] & ~ends) | kept
    return cells
