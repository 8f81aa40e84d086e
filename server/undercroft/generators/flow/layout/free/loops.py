"""Lays the rooms of one ear, so that it closes a face with a short passage and leaves later doors on the outside."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from undercroft.core.chance import Chance
from undercroft.core.graphs.paths import Neighbours, routes_from
from undercroft.core.memo import kept
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Rect
from undercroft.generators.flow.layout.free.alignment import alignment_for
from undercroft.generators.flow.layout.free.corridors import Distances, dig_corridor
from undercroft.generators.flow.layout.free.ground import Ground
from undercroft.generators.flow.layout.free.spots import Approach, Spot
from undercroft.generators.flow.layout.result import Laid
from undercroft.generators.flow.layout.stances import DoorSet, Stance, Want
from undercroft.generators.flow.layout.structure import Ear

Arc = tuple[int, int]
"""The doorways by which the rim of the laid loops enters and leaves a room. Clockwise between them is the outside."""

_SPOTS, _SPOTS_FOR_THE_LAST = 14, 28
_SPOTS_TRIED = 5
_SLACK = 10
_TOO_LONG = 12
"""What a spot costs if its own corridor is longer than the recipe's `corridor`."""
_WORST_EXCESS = 8
"""A last corridor that is too long by this much is out of line, and more makes no difference to the look ahead."""
_FORESIGHT = 4
"""A room is kept near to the laid rooms that it will be joined to within so many passages."""


class Effort(NamedTuple):
    """How far one attempt at a layout may stray from the ideal."""

    lengths: tuple[int, int]
    """The range of a straight corridor, between its doorways."""
    longest: int
    """The longest corridor that may be routed."""
    is_strict: bool
    """Whether the doors for the rooms that hang from a loop must all be on its outside."""


class Rim(NamedTuple):
    """The ground while a block is being laid, with the outside of each of the block's rooms."""

    ground: Ground
    arcs: dict[str, Arc]
    length: int
    """The length of the longest corridor in the ear that is being laid."""


@kept(4096)
def _rim_doors(
    stance: Stance, doors: DoorSet, used: DoorSet, arc: Arc, want: Want, others: tuple[Want, ...], is_leaving: bool
) -> DoorSet:
    """The doorways by which a new ear may leave or reach a room, so that those for `others` stay outside it."""
    choices = sorted(stance.listed(doors & stance.between(*arc) & stance.suiting(want)), key=lambda door: door < arc[0])
    allowed, leaves_enough = 0, not others
    # In this order each doorway leaves more of the others outside than the one before.
    for door in choices if is_leaving else reversed(choices):
        before, after = stance.between(arc[0], door), stance.between(door, arc[1])
        outside, inside = (before, after) if is_leaving else (after, before)
        leaves_enough = leaves_enough or stance.serves(outside & doors & ~stance.clashes[door], others)
        if leaves_enough and not inside & used:
            allowed |= 1 << door
    return allowed


def fence_behind(rim: Rim, ear: Ear) -> CellSet:
    """A line from the far side of the laid loops to the map's edge, so that an ear cannot go round the wrong way."""
    ground, ends = rim.ground, (ear.path[0], ear.path[-1])
    if not rim.arcs:
        return 0
    near = [ground.rooms[area].middle for area in (*ends, *ear.enclosed)]
    x, y = (sum(axis) // len(near) for axis in zip(*near, strict=True))
    others = [ground.rooms[area].middle for area in rim.arcs if area not in ends and area not in ear.enclosed]
    if not others:
        others = [ground.passages[ground.task.graph.around[ends[0]][ends[1]]][0].rects[1][:2]]
    far_x, far_y = max(others, key=lambda cell: abs(cell[0] - x) + abs(cell[1] - y))
    if abs(far_x - x) > abs(far_y - y):
        edge = Rect(ground.bits.width if far_x > x else 0, far_y, 1, 1)
    else:
        edge = Rect(far_x, ground.bits.height if far_y > y else 0, 1, 1)
    return ground.bits.rect(edge.union(Rect(far_x, far_y, 1, 1)))


class EarLayer:
    def __init__(self, block: Neighbours, path: list[str], fence: CellSet, effort: Effort, chance: Chance) -> None:
        self._fence = fence
        self.block, self.path, self.effort, self._chance = block, path, effort, chance
        self._end = path[-1]
        self._rooms_left = 2 * len(path)
        """How many more rooms may be laid before it gives up."""

    def closings(self, rim: Rim, index: int = 1) -> Iterator[Rim]:
        """Some ways to finish the ear, from its room at that index on. The given ground is not changed."""
        if index < len(self.path) - 1:
            for outcome in islice(self._with_room(rim, index), 3 if index == len(self.path) - 2 else 2):
                yield from self.closings(outcome, index + 1)
        elif closed := self._close(rim._replace(ground=rim.ground.copy())):
            yield closed

    def outer_wants(self, ground: Ground, area: str, *besides: str) -> tuple[Want, ...]:
        wants = ground.waiting[area] if area in ground.waiting else ground.task.wants[area]
        outer = wants if self.effort.is_strict else self.block[area]
        return tuple([want for other, want in wants.items() if other in outer and other not in besides])

    def doors(self, rim: Rim, area: str, neighbour: str, *, is_leaving: bool) -> DoorSet:
        ground = rim.ground
        stance, doors = ground.rooms[area].stance, ground.open_doors[area]
        if area not in rim.arcs:
            return self._first_doors(ground, neighbour)
        wants = ground.waiting[area][neighbour], self.outer_wants(ground, area, neighbour)
        allowed = _rim_doors(stance, doors, ground.used_doors[area], rim.arcs[area], *wants, is_leaving)
        return allowed if self.effort.is_strict else allowed & ground.doors_to(area, neighbour)

    def _first_doors(self, ground: Ground, neighbour: str) -> DoorSet:
        """The doorways by which a block's first loop can leave its root, and come back to one beside it."""
        root = self._end
        laid, used, back = ground.rooms[root], ground.used_doors[root], ground.waiting[root][self.path[-2]]
        stance, others = laid.stance, self.outer_wants(ground, root, neighbour, self.path[-2])
        doors = ground.open_doors[root] & (ground.leading_out(root, ground.outside()) if used else -1)
        return sum(
            1 << door
            for door in stance.listed(doors & ground.doors_to(root, neighbour))
            if _rim_doors(stance, doors & ~stance.clashes[door], used, (door, door), back, others, False)
        )

    def _with_room(self, rim: Rim, index: int) -> Iterator[Rim]:
        """The ear with its room at that index on each of the best spots in turn."""
        self._rooms_left -= 1
        task = rim.ground.task
        # A try takes longer in a large graph, and most of all among many loops.
        if self._rooms_left < 0 or not task.allowance.spend(1 + (len(task.wants) + 8 * task.loops) // 256):
            return
        ground, (parent, area), effort = rim.ground, self.path[index - 1 : index + 1], self.effort
        chance, avoided = (
            self._chance.about(self._rooms_left),
            ground.porches_except((self.path[0], self._end)) | self._fence,
        )
        if not (doors := self.doors(rim, parent, area, is_leaving=True)):
            return
        approach, judge = Approach(ground, parent, doors, area, avoided), _Judge(self, rim, index, avoided)
        count = _SPOTS_FOR_THE_LAST if index == len(self.path) - 2 else _SPOTS
        stretch = judge.stretch(ground, parent, doors)
        straight = approach.straight(chance, count, (min(effort.lengths[0], 1), effort.lengths[1] + stretch))
        bent = approach.bent(chance, _SPOTS, stretch, effort.longest)
        spots = judge.best_first(chain(straight, bent) if stretch > 1 else straight) or judge.best_first(bent)
        # Every room of the ear waits here for those after it, and a judge's distances may take megabytes.
        del judge
        for spot in islice(filter(approach.has_free_corridor, spots), _SPOTS_TRIED + 2):
            if grown := approach.taken(spot, effort.longest):
                door = grown.door_of(parent, area)
                arcs = rim.arcs | {parent: (rim.arcs.get(parent, (door,))[0], door), area: (spot.entry, spot.entry)}
                after = Rim(grown, arcs, max(rim.length, spot.length))
                has_porches = parent == self._end or self._keep_porches(after, parent)
                # The first room is the likeliest to seal a door in. What the others do is seen once the ear is closed.
                if has_porches and (index > 1 or self.leaves_ways_out(after)):
                    yield after

    def _keep_porches(self, rim: Rim, area: str) -> bool:
        outside = rim.ground.rooms[area].stance.between(*rim.arcs[area])
        return rim.ground.keep_porches(area, outside) or (not self.effort.is_strict and rim.ground.keep_porches(area))

    def _close(self, rim: Rim) -> Rim | None:
        """Digs the ear's last passage in the rim's own ground."""
        ground, last, end = rim.ground, self.path[-2], self._end
        ends = {last: self.doors(rim, last, end, is_leaving=True), end: self.doors(rim, end, last, is_leaving=False)}
        if not (length := dig_corridor(ground, ends, ground.porches_except(ends) | self._fence, self.effort.longest)):
            return None
        arcs = {
            last: (rim.arcs[last][0], ground.door_of(last, end)),
            end: (ground.door_of(end, last), rim.arcs[end][1]),
        }
        closed = Rim(ground, rim.arcs | arcs, max(rim.length, length))
        return closed if all(self._keep_porches(closed, area) for area in ends) else None

    def leaves_ways_out(self, rim: Rim) -> bool:
        """Whether each room that needs one still has a door from which the open earth outside can be reached."""
        ground = rim.ground
        unfinished = [area for area in rim.arcs if self.outer_wants(ground, area)]
        outside = ground.outside() if unfinished else 0
        return all(
            ground.steps_of(laid, ground.open_doors[area] & laid.stance.between(*rim.arcs[area])) & outside
            for area in unfinished
            for laid in [ground.rooms[area]]
        )


class _Judge:
    """Scores the spots for one room of an ear, by how well the rest of the ear could go on from each."""

    def __init__(self, layer: EarLayer, rim: Rim, index: int, avoided: CellSet) -> None:
        ground, path, effort = rim.ground, layer.path, layer.effort
        (parent, area, following), end, spacing = path[index - 1 : index + 2], path[-1], sum(effort.lengths) // 2
        self._ahead = sum(_span(ground, each) + spacing for each in path[index + 1 : -1])
        """How far the ear's later rooms reach, with their corridors."""
        self._span, self._from, self._to = _span(ground, area), ground.rooms[parent].middle, ground.rooms[end].middle
        self._want, self._others = (
            ground.task.wants[area][following],
            layer.outer_wants(ground, area, parent, following),
        )
        self._corridors_left, self._short = len(path) - index, effort.lengths[1]
        self._crowd, self._overreach = ground.middle(parent, besides=path), ground.overreach
        self._distances, self._alignment = None, None
        if parent != end:
            last_doors = layer.doors(rim, end, path[-2], is_leaving=False)
            if following == path[-2]:
                self._alignment = alignment_for(ground, path[-3:], last_doors, effort.lengths[1])
            goal = ground.steps_of(ground.rooms[end], last_doors)
            free = ground.free_for_corridors(avoided, 1)
            self._distances = Distances(ground.bits, goal, free, self._ahead + self._span + effort.longest)
        later = routes_from(layer.block, area, lambda here, there: here not in ground.rooms and there != parent)
        self._pulls = [
            (*ground.rooms[other].middle, (len(route) - 1) * (self._span + spacing))
            for other, route in later.items()
            if other in ground.rooms and len(route) <= _FORESIGHT + 1 and route != path[index:]
        ]
        """The middle of each laid room that a later ear joins to this one, and how far off it may be."""

    def stretch(self, ground: Ground, parent: str, doors: DoorSet) -> int:
        """How much longer each corridor must be for the ear to reach its end. No one corridor should take it all."""
        distance = self._distances and self._nearest(self._distances, ground.rooms[parent], doors)
        return max((distance or 0) - self._ahead - self._span - _SLACK, 0) // self._corridors_left

    def best_first(self, spots: Iterable[Spot]) -> list[Spot]:
        scored = [(cost, spot) for spot in spots if (cost := self._cost(spot)) is not None]
        return [spot for _, spot in sorted(scored, key=lambda each: each[0])]

    def _cost(self, spot: Spot) -> float | None:
        laid, entry = spot.laid, spot.entry
        stance, (x, y) = laid.stance, laid.middle
        doors = stance.all & ~stance.clashes[entry]
        if not (onward := _rim_doors(stance, doors, 0, (entry, entry), self._want, self._others, True)):
            return None
        cost = _TOO_LONG * (spot.length > self._short) + 3 * spot.luck + spot.length / 4 + self._overreach(x, y) / 3
        for far_x, far_y, reach in self._pulls:
            cost += max(abs(x - far_x) + abs(y - far_y) - reach, 0)
        if self._crowd and self._ahead:
            cost -= (abs(x - self._crowd[0]) + abs(y - self._crowd[1])) / 4
        if self._distances is None:
            return cost
        if (distance := self._nearest(self._distances, laid, onward)) is None:
            return None
        if not self._ahead:
            return cost + 2 * distance
        if self._alignment:
            cost += 2 * min(self._alignment.excess(laid, onward), _WORST_EXCESS)
        ideal = self._ahead * 0.7
        cost += 2 * (distance - ideal) if distance > ideal else (ideal - distance) / 3
        # Seen from its end, an ear that has its face on the right goes round clockwise.
        (from_x, from_y), (to_x, to_y) = self._from, self._to
        swept = (from_x - to_x) * (y - to_y) - (from_y - to_y) * (x - to_x)
        sideways = swept / (abs(from_x - to_x) + abs(from_y - to_y) + 1)
        return cost + max(self._span / 3 - sideways, 0)

    def _nearest(self, distances: Distances, laid: Laid, doors: DoorSet) -> int | None:
        stance, left, top = laid
        steps = [stance.steps[door] for door in stance.middles_first(doors)[: 4 if self._ahead else 8]]
        return distances.nearest([(left + x, top + y) for x, y in steps])


def _span(ground: Ground, area: str) -> int:
    stance = ground.task.stances[area][0]
    return (stance.width + stance.height) // 2
