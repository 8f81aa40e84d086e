"""Sets of cells as Python integers, one bit a cell: a flood fill is a few whole-grid shifts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from undercroft.core.space.geometry import OUTWARD, Point, Rect, Side

CellSet: TypeAlias = int
"""A set of cells, one bit each. `|`, `&` and `& ~` are union, intersection and difference."""
OneCell: TypeAlias = int
"""A set of exactly one cell. It is neither an index nor a `Point`."""


def union(sets: Iterable[CellSet]) -> CellSet:
    """The cells that are in any of the sets."""
    cells = 0
    for each in sets:
        cells |= each
    return cells


def lowest(cells: CellSet) -> OneCell:
    """The set of just the first cell in reading order. An empty set stays empty.

    >>> bin(lowest(0b10100))
    '0b100'
    """
    return cells & -cells


def preferring(cells: CellSet, *wishes: CellSet) -> CellSet:
    """Narrow a set to each wish in turn, skipping any wish that would leave no cell."""
    for wish in wishes:
        cells = (cells & wish) or cells
    return cells


def shifted(bits: CellSet, by: int) -> CellSet:
    return bits << by if by >= 0 else bits >> -by


def places_in(bits: CellSet) -> list[int]:
    """The number of each set bit, lowest first."""
    found = []
    digits = bin(bits)[:1:-1]
    index = digits.find("1")
    while index >= 0:
        found.append(index)
        index = digits.find("1", index + 1)
    return found


def nth_bit(bits: CellSet, number: int) -> OneCell:
    """The set of just the cell with that index in reading order, counting from 0.

    >>> bin(nth_bit(0b10110, 2))
    '0b10000'
    """
    skipped = 0
    while number > 6:
        half = bits.bit_length() >> 1
        low = bits & ((1 << half) - 1)
        if (count := low.bit_count()) > number:
            bits = low
        else:
            bits, number, skipped = bits >> half, number - count, skipped + half
    for _ in range(number):
        bits &= bits - 1  # This clears the lowest bit.
    return lowest(bits) << skipped


@lru_cache(maxsize=1024)
def _column(stride: int, height: int) -> int:
    """The set of the first cell of each of `height` rows."""
    return ((1 << (stride * height)) - 1) // ((1 << stride) - 1)


_columns_in = lru_cache(maxsize=4096)(places_in)
"""A cached `places_in` for single rows, since the rows of rooms repeat within and between levels."""


class BitGrid:
    """The layout of cell sets for one size of grid: the cell (x, y) is bit `y * stride + x`.

    So `<< 1` moves a set east, `>> 1` west, `<< stride` south and `>> stride` north. A spare bit ends each row, so
    that nothing wraps. Floods reach all four neighbours in three shifts: they `pair` each cell with the one to its
    south-west, and move that pair east and north.

    >>> grid = BitGrid(3, 2)
    >>> grid.cells(grid.flood(grid.bit(0, 0), grid.of([(0, 0), (0, 1), (2, 0)])))
    [(0, 0), (0, 1)]
    """

    __slots__ = ("everything", "height", "stride", "width")
    MOVES: ClassVar[Literal[4, 8]] = 4
    """The number of neighbours that `near`, and so all walking, uses. `moves.py` gives a grid for either."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height, self.stride = width, height, width + 1
        self.everything = self.rect(Rect(0, 0, width, height))

    def bit(self, x: int, y: int) -> OneCell:
        return 1 << (y * self.stride + x)

    def of(self, cells: Iterable[Point]) -> CellSet:
        bits, stride = 0, self.stride
        for x, y in cells:
            bits |= 1 << (y * stride + x)
        return bits

    def rect(self, rect: Rect) -> CellSet:
        """The cells of the rectangle that lie inside the grid."""
        x, y, width, height = rect
        if not (0 <= x <= x + width <= self.width and 0 <= y <= y + height <= self.height):
            x, y, width, height = rect.clipped(self.width, self.height)
        if not width or not height:
            return 0
        one_row = (1 << width) - 1
        return (_column(self.stride, height) * one_row) << (y * self.stride + x)

    def pack(self, mask: NDArray[np.bool_]) -> CellSet:
        padded = np.zeros((self.height, self.stride), dtype=np.bool_)
        padded[:, : self.width] = mask
        return int.from_bytes(np.packbits(padded, bitorder="little").tobytes(), "little")

    def unpack(self, bits: CellSet) -> NDArray[np.bool_]:
        size = self.height * self.stride
        raw = np.frombuffer(bits.to_bytes((size + 7) // 8, "little"), np.uint8)
        return np.unpackbits(raw, count=size, bitorder="little").view(np.bool_).reshape(self.height, -1)[:, :-1]

    def tally(self, sets: Sequence[CellSet]) -> NDArray[np.int64]:
        """An array of how many of the sets hold each cell. There may be up to 255 sets."""
        size = self.height * self.stride
        raw = np.frombuffer(b"".join(each.to_bytes((size + 7) // 8, "little") for each in sets), np.uint8)
        marks = np.unpackbits(raw.reshape(len(sets), -1), axis=1, count=size, bitorder="little")
        counts: NDArray[np.uint8] = marks.sum(axis=0, dtype=np.uint8)
        return counts.reshape(self.height, -1)[:, :-1].astype(np.int64)

    def point(self, bit: OneCell) -> Point:
        """The position of a set's last cell."""
        y, x = divmod(bit.bit_length() - 1, self.stride)
        return x, y

    def step(self, side: Side) -> int:
        """The number of bits by which one step towards that side shifts a cell."""
        dx, dy = OUTWARD[side]
        return dy * self.stride + dx

    def moved(self, bits: CellSet, side: Side) -> CellSet:
        return shifted(bits, self.step(side)) & self.everything

    def is_within(self, steps: int, start: CellSet, goal: CellSet, passable: CellSet) -> bool:
        """Whether at most that many four-way steps over `passable` lead from `start` to `goal`.

        Unless `steps` is 0, only a cell of `goal` that is passable and is not in `start` counts.
        """
        stride, edge, left = self.stride, start, passable & ~start
        for _ in range(steps):
            pair = edge | (edge << (stride - 1))
            edge = ((pair << 1) | (pair >> stride)) & left
            if edge & goal or not edge:
                break
            left ^= edge
        return bool(edge & goal)

    def cells(self, bits: CellSet) -> list[Point]:
        """The positions of a set's cells, in reading order."""
        stride = self.stride
        return [(place % stride, place // stride) for place in places_in(bits)]

    def json_cells(self, bits: CellSet) -> list[list[int]]:
        """The positions of a set's cells as `[x, y]` lists, for a level's JSON."""
        cells, stride, one_row = [], self.stride, (1 << self.stride) - 1
        y = (lowest(bits).bit_length() - 1) // stride if bits else 0
        bits >>= y * stride
        while bits:
            for x in _columns_in(bits & one_row):
                cells.append([x, y])
            bits >>= stride
            y += 1
        return cells

    def box(self, bits: CellSet) -> Rect:
        """The smallest rectangle around a set that is not empty."""
        stride = self.stride
        top, bottom = (lowest(bits).bit_length() - 1) // stride, (bits.bit_length() - 1) // stride
        columns, rows = bits >> (top * stride), bottom - top + 1
        while rows > 1:
            # Fold the lower half of the rows onto the upper half, until one row has every column in use.
            rows = (rows + 1) // 2
            half = rows * stride
            columns = (columns >> half) | (columns & ((1 << half) - 1))
        left = lowest(columns).bit_length() - 1
        return Rect(left, top, columns.bit_length() - left, bottom - top + 1)

    def beside(self, bits: CellSet) -> CellSet:
        """The cells and their four neighbours."""
        pair = bits | (bits << (self.stride - 1))
        return (bits | (pair << 1) | (pair >> self.stride)) & self.everything

    def around(self, bits: CellSet) -> CellSet:
        """The cells and their eight neighbours."""
        row = (bits | (bits << 1) | (bits >> 1)) & self.everything
        return (row | (row << self.stride) | (row >> self.stride)) & self.everything

    def neighbours(self, bits: CellSet) -> list[CellSet]:
        """Eight sets, clockwise from north: each has the cells whose neighbour on that side is in `bits`."""
        row = self.stride
        return [shifted(bits, -offset) for offset in (-row, 1 - row, 1, row + 1, row, row - 1, -1, -row - 1)]

    def interior(self, bits: CellSet) -> CellSet:
        """The cells of a set whose neighbours on the grid, all eight, are in it too."""
        return bits & ~self.around(self.everything & ~bits)

    def near(self, bits: CellSet) -> CellSet:
        """The cells and those that are one move from them."""
        return self.beside(bits)

    def flood(self, start: CellSet, passable: CellSet) -> CellSet:
        """The passable cells that moves reach from `start`."""
        stride = self.stride
        edge = start & passable
        left = passable ^ edge
        while edge:
            pair = edge | (edge << (stride - 1))
            edge = ((pair << 1) | (pair >> stride)) & left
            # Adding an edge cell to a run of open cells carries east to the run's end, which floods it in one step.
            edge |= ((left + edge) ^ left) & left
            left ^= edge
        return passable ^ left

    def rings(self, start: CellSet, passable: CellSet) -> Iterator[CellSet]:
        """The passable cells by their distance from `start`: those 0 moves away, then 1, and so on."""
        stride = self.stride
        edge = start & passable
        left = passable ^ edge
        while edge:
            yield edge
            pair = edge | (edge << (stride - 1))
            edge = ((pair << 1) | (pair >> stride)) & left
            left ^= edge

    def regions(self, bits: CellSet) -> Iterator[CellSet]:
        """The connected parts of a set, in reading order."""
        while bits:
            region = self.flood(lowest(bits), bits)
            yield region
            bits ^= region

    def footprint(self, corners: CellSet, size: Point) -> CellSet:
        """The cells under rectangles of that size, from their top left `corners`. They must lie inside the grid."""
        return union(corners << (y * self.stride + x) for y in range(size[1]) for x in range(size[0]))

    def corners_within(self, cells: CellSet, size: Point) -> CellSet:
        """The top left cell of each rectangle of that size that lies wholly on `cells`.

        >>> grid = BitGrid(3, 2)
        >>> grid.cells(grid.corners_within(grid.everything, (2, 2)))
        [(0, 0), (1, 0)]
        """
        row_starts = cells
        for x in range(1, size[0]):
            row_starts &= cells >> x
        corners = row_starts
        for y in range(1, size[1]):
            corners &= row_starts >> (y * self.stride)
        return corners

    def explore(
        self, start: CellSet, passable: CellSet, locks: Mapping[str, CellSet], keys: Mapping[str, CellSet]
    ) -> CellSet:
        """The cells reached from `start`, where a lock opens once a cell on or beside its key has been reached."""
        closed = dict(locks)
        reached = start
        while True:
            reached = self.flood(reached, passable & ~union(closed.values()))
            opened = [name for name in closed if self.near(keys.get(name, 0)) & reached]
            if not opened:
                return reached
            for name in opened:
                del closed[name]
