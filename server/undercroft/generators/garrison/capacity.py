"""Searches for a choice of quadrants that could not hold a recipe's requirements together.

There are too many choices to try. But requirements fail only when some of them fit fewer rooms
than they number (Hall's theorem), and rooms add up quadrant by quadrant. So for each set of
requirements the worst choice is simply the four quadrants with the fewest such rooms.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from undercroft.core.space.geometry import Point
from undercroft.engine.build.caps import UNLIMITED
from undercroft.engine.recipe.matching import cap_slots, crowded, match
from undercroft.engine.recipe.placeholders import Placeholder, rooms_holding
from undercroft.generators.garrison.layout import CORNERS, Layout, either_way, lay_out
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.kinds.quadrants import Quadrant

_MAX_SETS = 4096
_MAX_ASSIGNMENTS = 32

Needs = Sequence[Sequence[Encounter]]


class Garrison(NamedTuple):
    layouts: list[Layout]
    start: Point | None
    """The level's start, or None if no required encounter has a `min_from_start`."""


def allowance(encounter: Encounter) -> int:
    spec = encounter.spec
    return 1 if spec.group else min(spec.max_per_map or UNLIMITED, spec.max_per_run or UNLIMITED)


def find_failing_garrison(quadrants: Sequence[Quadrant], needs: Needs) -> Garrison | None:
    """Find quadrants that cannot hold the needs, or None. The matcher that makes levels confirms each failure."""
    for garrison in _suspects(quadrants, needs):
        groups = {layout.quadrant.spec.group for layout in garrison.layouts} - {None}
        rooms = [room for layout in garrison.layouts for room in layout.rooms]
        choices = [
            {e: [s for s in rooms if _holds(s, e, garrison.start)] for e in need if e.spec.group not in groups}
            for need in needs
        ]
        if match(choices, allowance) is None:
            return garrison
    return None


def _suspects(quadrants: Sequence[Quadrant], needs: Needs) -> Iterator[Garrison]:
    reserved = {need[0].spec.group for need in needs if len(need) == 1} - {None}
    quadrants = [quadrant for quadrant in quadrants if quadrant.spec.group not in reserved]
    yield from _tight_garrisons(quadrants, needs)
    if any(len(need) > 1 for need in needs):
        # Caps can keep a requirement by tag from the one encounter that would fit.
        tried = 0
        for assignment in islice(product(*needs), _MAX_SETS):
            if not crowded(cap_slots([{encounter: [0]} for encounter in assignment], allowance)):
                tight = list(_tight_garrisons(quadrants, [[encounter] for encounter in assignment]))
                yield from tight
                tried += 1
                if not tight or tried == _MAX_ASSIGNMENTS:
                    break
    groups = {encounter.spec.group for need in needs for encounter in need} - {None}
    rivals = [quadrant for quadrant in quadrants if quadrant.spec.group in groups]
    if rivals:
        four = _first_four([*rivals, *quadrants])
        yield Garrison([lay_out(q, corner, False) for q, corner in zip(four, CORNERS, strict=True)], None)


def _tight_garrisons(quadrants: Sequence[Quadrant], needs: Needs) -> Iterator[Garrison]:
    if not quadrants:
        return
    starts: list[tuple[Layout | None, Point | None]] = [(None, None)]
    if any(encounter.spec.min_from_start for need in needs for encounter in need):
        starts = [
            (layout, layout.pose.point(*cell))
            for quadrant in quadrants
            for layout in either_way(quadrant)
            for cell in quadrant.drawing.bits.cells(quadrant.drawing.maybe(lambda meaning: meaning.exit))[:4]
        ]
    for home, start in starts:
        yield from _RoomCounts(quadrants, needs, home, start).tight()


class _RoomCounts:
    """Counts the rooms of each layout that hold each requirement, for one start."""

    def __init__(self, quadrants: Sequence[Quadrant], needs: Needs, home: Layout | None, start: Point | None) -> None:
        self._quadrants, self._home, self._start = quadrants, home, start
        copies = Counter(tuple(need) for need in needs)
        self._needs, self._copies, self._total = list(copies), list(copies.values()), len(needs)
        self._rooms: dict[tuple[Quadrant, str, bool, int], int] = {}

    def tight(self) -> Iterator[Garrison]:
        counts = self._copies
        stack: list[tuple[int, ...]] = [(index,) for index in range(len(counts))]
        for _ in range(_MAX_SETS):
            if not stack:
                return
            subset = stack.pop()
            layouts = self._worst(subset)
            rooms = sum(self._count(layout, subset) for layout in layouts)
            if rooms < sum(counts[index] for index in subset):
                yield Garrison(layouts, self._start)
            elif rooms < self._total:
                stack += [(*subset, index) for index in range(subset[-1] + 1, len(counts))]

    def _worst(self, subset: Sequence[int]) -> list[Layout]:
        def worst_layout(quadrant: Quadrant, corner: str) -> Layout:
            return min(either_way(quadrant, corner), key=lambda layout: self._count(layout, subset))

        if self._home is None:
            ranked = sorted(self._quadrants, key=lambda q: self._count(worst_layout(q, "sw"), subset))
            return [worst_layout(q, corner) for q, corner in zip(_first_four(ranked), CORNERS, strict=True)]
        layouts = [self._home]
        if self._count(self._home, subset) >= self._total:
            return layouts  # Enough by itself, whatever joins it.
        for corner in ("nw", "se", "ne"):
            used = [layout.quadrant for layout in layouts]
            left = [q for q in self._quadrants if _may_join(q, used)] or [min(used, key=used.count)]
            layouts.append(min((worst_layout(q, corner) for q in left), key=lambda each: self._count(each, subset)))
        return layouts

    def _count(self, layout: Layout, subset: Sequence[int]) -> int:
        rooms = 0
        for index in subset:
            key = layout.quadrant, layout.corner, layout.mirrored, index
            if key not in self._rooms:
                self._rooms[key] = sum(
                    1 << number
                    for number, room in enumerate(layout.rooms)
                    if any(_holds(room, encounter, self._start) for encounter in self._needs[index])
                )
            rooms |= self._rooms[key]
        return rooms.bit_count()


def _holds(room: Placeholder, encounter: Encounter, start: Point | None) -> bool:
    distance = encounter.spec.min_from_start
    return bool(rooms_holding(encounter, [room])) and not (start and room.is_within(distance, start))


def _may_join(quadrant: Quadrant, others: Sequence[Quadrant]) -> bool:
    group = quadrant.spec.group
    return quadrant not in others and not (group and any(other.spec.group == group for other in others))


def _first_four(ranked: Sequence[Quadrant]) -> list[Quadrant]:
    four: list[Quadrant] = []
    for quadrant in ranked:
        if len(four) < len(CORNERS) and _may_join(quadrant, four):
            four.append(quadrant)
    repeats = [quadrant for quadrant in four if not quadrant.spec.group] or four
    return (four + repeats * 3)[: len(CORNERS)]
