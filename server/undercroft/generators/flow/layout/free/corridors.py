"""Routes a corridor round what is in its way, and tells how far a cell is from a room's doors."""

from collections.abc import Iterator
from itertools import islice

from undercroft.core.space.bitgrid import BitGrid, CellSet, lowest, shifted, union
from undercroft.core.space.geometry import SIDES, Point, Rect
from undercroft.generators.flow.layout.free.ground import Ground
from undercroft.generators.flow.layout.result import Laid, Passage, lies_as_asked
from undercroft.generators.flow.layout.stances import DoorSet

_GRAIN = 2


def dig_corridor(ground: Ground, ends: dict[str, DoorSet], avoided: CellSet, longest: int) -> int | None:
    """Joins two laid rooms by the shortest corridor between these doorways. Returns its length, or None."""
    (one, first_doors), (other, last_doors) = ends.items()
    bits, first, last = ground.bits, ground.rooms[one], ground.rooms[other]
    if not lies_as_asked(ground.task.graph.around[one][other], one, first, last):
        return None
    width, starts = ground.waiting[one][other].width, ground.steps_of(first, first_doors)
    rings = []
    for ring in islice(
        bits.rings(ground.steps_of(last, last_doors), ground.free_for_corridors(avoided, width)), longest
    ):
        rings.append(ring)
        if ring & starts:
            break
    else:
        return None
    start = bits.point(lowest(rings[-1] & starts))
    leaving = _door_at(first, first_doors, start)
    corners = _walk_back(bits, rings, start, bits.step(first.stance.doorways[leaving].side))
    arriving = _door_at(last, last_doors, corners[-1])
    squares = [Rect(*corner, width, width) for corner in corners]
    legs = [each.union(following) for each, following in zip(squares, [*squares[1:], squares[-1]], strict=True)]
    passage = Passage({one: first.doorway(leaving), other: last.doorway(arriving)}, legs[:-1] or legs)
    if any(bits.rect(doorway.rect) & ground.near_ways for doorway in passage.doorways.values()):
        return None
    ground.add_passage(passage, {one: leaving, other: arriving})
    return len(rings)


def _door_at(laid: Laid, doors: DoorSet, step: Point) -> int:
    within = step[0] - laid.x, step[1] - laid.y
    return next(index for index in laid.stance.listed(doors) if laid.stance.steps[index] == within)


def _walk_back(bits: BitGrid, rings: list[CellSet], start: Point, heading: int) -> list[Point]:
    """The ends and the bends of a walk from the last ring to the first, which goes straight on wherever it can."""
    corners, cell = [start], bits.bit(*start)
    for ring in reversed(rings[:-1]):
        if not shifted(cell, heading) & ring:
            heading = next(step for step in map(bits.step, SIDES) if shifted(cell, step) & ring)
            corners.append(bits.point(cell))
        cell = shifted(cell, heading)
    return [*dict.fromkeys([*corners, bits.point(cell)])]


class Distances:
    """How many steps it takes from each free cell to a goal, to within `_GRAIN`."""

    def __init__(self, bits: BitGrid, goal: CellSet, free: CellSet, farthest: int) -> None:
        self._bits, self._reached = bits, list[bytes]()
        # Only the rows within reach are kept, since each step takes as long as the set is large.
        self._top = max(bits.point(lowest(goal))[1] - farthest, 0)
        self._bottom = min(bits.point(goal)[1] + farthest + 1, bits.height)
        skipped, size = self._top * bits.stride, ((self._bottom - self._top) * bits.stride + 7) // 8
        free = (free >> skipped) & ((1 << 8 * size) - 1)
        self._bands = _spread(islice(bits.rings(goal >> skipped, free), farthest), size)

    def nearest(self, cells: list[Point]) -> int | None:
        """The distance of the nearest of these cells, or None if none of them is reached."""
        reached, width, stride, top = self._reached, self._bits.width, self._bits.stride, self._top
        places = [divmod((y - top) * stride + x, 8) for x, y in cells if 0 <= x < width and top <= y < self._bottom]
        best = len(reached)
        for byte, bit in places:
            while best and (reached[best - 1][byte] >> bit) & 1:
                best -= 1
        if best < len(reached):
            return _GRAIN * best
        # The search goes only as far as it is asked about, which in a long loop is a small part of the map.
        for band in self._bands if places else ():
            reached.append(band)
            if any((band[byte] >> bit) & 1 for byte, bit in places):
                return _GRAIN * (len(reached) - 1)
        return None


def _spread(rings: Iterator[CellSet], size: int) -> Iterator[bytes]:
    """All the cells that are reached after each `_GRAIN` rings, as `size` bytes."""
    reached = 0
    while band := union(islice(rings, _GRAIN)):
        reached |= band
        yield reached.to_bytes(size, "little")
