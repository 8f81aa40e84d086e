"""The loops and dead ends of a set of open cells, whatever the width of its corridors."""

from undercroft.core.space.bitgrid import BitGrid, CellSet
from undercroft.core.space.geometry import Rect

PILLAR_SIDE = 3
"""An obstacle with no longer straight run than this is furniture: walking round it is no loop."""
NICHE_DEPTH = 3
"""A branch that is no longer than this is a niche, not a dead end."""


def with_straight_joins(bits: BitGrid, cells: CellSet) -> CellSet:
    """With eight-way moves, a corner is opened wherever two cells meet only there. The rest here goes by sides."""
    if bits.MOVES == 4:
        return cells
    closed_above_open = bits.everything & ~cells & cells >> bits.stride
    pinched = cells << 1 & ~cells >> bits.stride - 1 | cells >> 1 & ~cells >> bits.stride + 1
    return cells | closed_above_open & pinched


def without_pillars(bits: BitGrid, open_cells: CellSet) -> CellSet:
    solid = bits.everything & ~open_cells
    across = down = solid
    for step in range(1, PILLAR_SIDE + 1):
        across &= solid >> step
        down &= solid >> step * bits.stride
    border = bits.everything & ~bits.rect(Rect(1, 1, bits.width - 2, bits.height - 2))
    massive = across | down | solid & border
    while (grown := bits.around(massive) & solid) != massive:
        massive = grown
    return bits.everything & ~massive


def loops(bits: BitGrid, region: CellSet) -> int:
    """The islands that one connected region goes round, by Euler's formula.

    >>> grid = BitGrid(5, 3)
    >>> loops(grid, grid.everything & ~grid.of([(1, 1), (3, 1)]))
    2
    """
    across, down = region & region >> 1, region & region >> bits.stride
    squares = across & across >> bits.stride
    return 1 - region.bit_count() + across.bit_count() + down.bit_count() - squares.bit_count()


def dead_ends(bits: BitGrid, region: CellSet, ways_out: CellSet) -> int:
    """The loose ends of the region's skeleton, other than `ways_out`."""
    skeleton = _thinned(bits, region, ways_out)
    for _ in range(NICHE_DEPTH):
        skeleton &= ~_ends(bits, skeleton) | ways_out
    return (_ends(bits, skeleton) & ~ways_out).bit_count()


def _neighbours(bits: BitGrid, cells: CellSet) -> list[CellSet]:
    """For each of the eight directions, clockwise from north, the cells that have a neighbour there."""
    row = bits.stride
    offsets = (-row, 1 - row, 1, row + 1, row, row - 1, -1, -row - 1)
    return [cells >> offset if offset > 0 else cells << -offset for offset in offsets]


def _exactly_one(a: CellSet, b: CellSet, c: CellSet, d: CellSet) -> CellSet:
    return (a ^ b ^ c ^ d) & ~(a & b | c & d)


def _ends(bits: BitGrid, cells: CellSet) -> CellSet:
    return cells & _exactly_one(*_neighbours(bits, cells)[::2])


def _thinned(bits: BitGrid, cells: CellSet, kept: CellSet) -> CellSet:
    """Peels one side at a time, sparing ends and any cell whose loss would cut the region or open a hole."""
    before = 0
    while cells != before:
        before = cells
        for side in (0, 4, 2, 6):
            near = _neighbours(bits, cells)
            # Yokoi's connectivity number is 1 for a cell that can go.
            simple = _exactly_one(*(near[k] & ~(near[k + 1] & near[(k + 2) % 8]) for k in (0, 2, 4, 6)))
            cells &= ~(simple & ~near[side] & ~_exactly_one(*near[::2])) | kept
    return cells
