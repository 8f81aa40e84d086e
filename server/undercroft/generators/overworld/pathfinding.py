"""The cheapest way over a chunk. The wavefront is a set of cells, and costly ground joins it some ticks late."""

from collections.abc import Sequence

from undercroft.core.geometry import Point
from undercroft.generators.overworld.cells import BITS


def cheapest_way(start: int, goal: int, costs: Sequence[tuple[int, int]], straight: int = 0) -> list[Point]:
    """From a cell of `goal` to one of `start`; empty if there is none.

    `costs` are sets of cells that do not overlap, each with what it costs to enter. Other cells cannot be.
    Over the cells of `straight`, it turns only if it must.
    """
    stride, unseen = BITS.stride, sum(cells for cells, _ in costs) & ~start
    arrivals = {0: start}
    waiting, tick = 1, 0
    while not (front := arrivals.get(tick, 0)) & goal:
        if front:
            waiting -= 1
            if new := (front << 1 | front >> 1 | front << stride | front >> stride) & unseen:
                unseen ^= new
                for cells, cost in costs:
                    if entered := new & cells:
                        waiting += tick + cost not in arrivals
                        arrivals[tick + cost] = arrivals.get(tick + cost, 0) | entered
        if not waiting:
            return []
        tick += 1
    place = (front & goal).bit_length() - 1
    target_y, target_x = divmod(start.bit_length() - 1, stride)
    places, last = [place], 0
    while tick:
        cell = 1 << place
        tick -= next(cost for cells, cost in costs if cells & cell)
        y, x = divmod(place, stride)
        # Along the longer leg first, which draws a slanting line and not a corner.
        steps = [1, -1, stride, -stride] if abs(target_x - x) > abs(target_y - y) else [stride, -stride, 1, -1]
        options = [last, *steps] if last and cell & straight else steps
        last = next(step for step in options if place + step >= 0 and arrivals[tick] >> place + step & 1)
        places.append(place := place + last)
    return [(place % stride, place // stride) for place in places]


def partition(*layers: tuple[int, int], within: int) -> list[tuple[int, int]]:
    """Each cell takes the cost of the first layer that holds it."""
    costs = []
    for cells, cost in layers:
        if cells & within:
            costs.append((cells & within, cost))
            within &= ~cells
    return costs
