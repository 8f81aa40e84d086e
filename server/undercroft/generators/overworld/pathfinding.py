"""The cheapest way over a chunk. The wavefront is a set of cells, and costly ground joins it some ticks late."""

from collections.abc import Sequence

from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Point
from undercroft.generators.overworld.cells import BITS

Costs = Sequence[tuple[CellSet, int]]
"""Sets of cells that do not overlap, each with what it costs to enter. Other cells cannot be entered."""


def cheapest_way(start: CellSet, goal: CellSet, costs: Costs, straight: CellSet = 0) -> list[Point]:
    """The cheapest path from a cell of `goal` to one of `start`, or an empty list if there is none.

    Over the cells of `straight`, it turns only if it must.
    """
    arrivals = _spread(start, goal, costs)
    return _way_back(arrivals, start, goal, costs, straight) if arrivals else []


def _spread(start: CellSet, goal: CellSet, costs: Costs) -> list[CellSet]:
    """The cells that are reached at each tick, up to the first that reaches the goal. Empty if none does."""
    stride, unseen = BITS.stride, union(cells for cells, _ in costs) & ~start
    longest = max((cost for _, cost in costs), default=0)
    arrivals, tick, last_front = [start] + [0] * (longest + 1), 0, 0
    while not (front := arrivals[tick]) & goal:
        if front:
            last_front = tick
            pair = front | (front << (stride - 1))
            if new := ((pair << 1) | (pair >> stride)) & unseen:
                unseen ^= new
                for cells, cost in costs:
                    if entered := new & cells:
                        arrivals[tick + cost] |= entered
        elif tick - last_front >= longest:
            return []
        tick += 1
        arrivals.append(0)
    return arrivals[: tick + 1]


def _way_back(arrivals: list[CellSet], start: CellSet, goal: CellSet, costs: Costs, straight: CellSet) -> list[Point]:
    stride, tick = BITS.stride, len(arrivals) - 1
    place = (arrivals[tick] & goal).bit_length() - 1
    target_y, target_x = divmod(start.bit_length() - 1, stride)
    places, last = [place], 0
    while tick:
        cell = 1 << place
        for cells, cost in costs:
            if cells & cell:
                tick -= cost
                break
        y, x = divmod(place, stride)
        # Step along the longer leg first, which draws a slanting line and not a corner.
        steps = [1, -1, stride, -stride] if abs(target_x - x) > abs(target_y - y) else [stride, -stride, 1, -1]
        options = [last, *steps] if last and cell & straight else steps
        for last in options:
            if place + last >= 0 and (arrivals[tick] >> (place + last)) & 1:
                break
        place += last
        places.append(place)
    return [(place % stride, place // stride) for place in places]


def partition(*layers: tuple[int, int], within: CellSet) -> list[tuple[int, int]]:
    """Turn overlapping layers into `Costs`. Each cell takes the cost of the first layer that holds it."""
    costs = []
    for cells, cost in layers:
        if cells & within:
            costs.append((cells & within, cost))
            within &= ~cells
    return costs
