"""Chokepoints: open cells that every way from the start to some others must pass."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from undercroft.core.canvas import Canvas
from undercroft.core.space.bitgrid import BitGrid, CellSet, places_in
from undercroft.core.space.moves import STEPS
from undercroft.core.trace import Overlay


def chokepoints(bits: BitGrid, opened: CellSet, start: CellSet) -> dict[int, int]:
    """Map the bit number of each chokepoint to how many cells it cuts off from `start`.

    Only a cell that parts its own neighbours can be one. So each region of other cells is a single node, and
    Tarjan's search for cut vertices has a tenth of the work.

    >>> grid = BitGrid(4, 2)
    >>> chokepoints(grid, grid.of([(0, 0), (1, 0), (2, 0), (3, 0), (2, 1), (3, 1)]), grid.bit(0, 0))
    {1: 4, 2: 3}
    """
    stride = bits.stride
    narrow = _parting(bits, opened) | start
    ways: dict[int, list[int]] = {place: [] for place in places_in(narrow)}
    for step in (dy * stride + dx for dx, dy in STEPS[bits.MOVES] if (dy, dx) > (0, 0)):
        for place in places_in(narrow & (narrow >> step)):
            ways[place].append(place + step)
            ways[place + step].append(place)
    weights = {}
    for number, region in enumerate(bits.regions(opened & ~narrow), 1):
        weights[-number], ways[-number] = region.bit_count(), []
        rim = bits.near(region) & narrow
        while rim:
            place = rim.bit_length() - 1
            rim ^= 1 << place
            ways[-number].append(place)
            ways[place].append(-number)
    return _cut_sizes(ways, weights, start.bit_length() - 1)


def _parting(bits: BitGrid, cells: CellSet) -> CellSet:
    """The cells whose open neighbours form two or more separate arcs round them."""
    near = bits.neighbours(cells)
    # Going clockwise from north, each of a, b, c and d marks where an arc ends (four moves) or begins (eight).
    if bits.MOVES == 4:
        a, b, c, d = (near[k] & ~(near[k + 1] & near[(k + 2) % 8]) for k in (0, 2, 4, 6))
    else:
        a, b, c, d = (~near[k] & (near[k + 1] | near[(k + 2) % 8]) for k in (0, 2, 4, 6))
    at_least_two = (a & b) | (c & d) | ((a | b) & (c | d))
    return cells & at_least_two


def _cut_sizes(ways: dict[int, list[int]], weights: dict[int, int], node: int) -> dict[int, int]:
    """Map each cut vertex of a graph to how many cells it cuts off from `node`, by Tarjan's search.

    A node is a cell, or with a negative number a region of `weights` cells. Its `order` counts the cells seen before.
    """
    order, seen, low = {node: 0}, 1, 0
    onward: Iterator[int] = iter(ways[node])
    stack: list[tuple[int, int, Iterator[int]]] = []
    sizes: dict[int, int] = {}
    while True:
        for other in onward:
            if other not in order:
                stack.append((node, low, onward))
                node, onward = other, iter(ways[other])
                order[node] = low = seen
                seen += weights.get(node, 1)
                break
            if order[other] < low:
                low = order[other]
        else:
            if not stack:
                return dict(sorted(sizes.items()))
            child, child_low = node, low
            node, low, onward = stack.pop()
            if child_low < order[node]:
                low = min(low, child_low)
            elif stack and node >= 0:
                sizes[node] = sizes.get(node, 0) + seen - order[child]


def chokepoint_overlay(bits: BitGrid, sizes: dict[int, int]) -> Overlay:
    cells = [(place % bits.stride, place // bits.stride) for place in sizes]
    return Overlay("chokepoints", cells, list(sizes.values()))


class FinalChokepoints:
    """The chokepoints of the finished level. They are worked out only if the level is written as JSON."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas

    @cached_property
    def _overlay(self) -> Overlay:
        canvas, bits = self._canvas, self._canvas.bits
        return chokepoint_overlay(bits, chokepoints(bits, bits.pack(canvas.passable()), bits.bit(*canvas.start)))

    def to_dict(self) -> dict[str, Any]:
        return self._overlay.to_dict()
