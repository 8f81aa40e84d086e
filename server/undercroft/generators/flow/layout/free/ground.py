"""The rooms and passages that are laid so far, as sets of cells. A copy is cheap, so a try is made on one."""

from collections.abc import Collection, Container
from copy import copy
from math import isqrt

from undercroft.core.space.bitgrid import BitGrid, CellSet, shifted, union
from undercroft.core.space.geometry import Point, Rect
from undercroft.generators.flow.layout.result import Laid, Layout, Passage, Task
from undercroft.generators.flow.layout.stances import DoorSet, Want
from undercroft.library.kinds.flows.graph import Join

PORCHES = ((8, 2), (5, 1), (2, 0))
"""A porch is the cells that are kept free before a door that is still needed. These are its length and how far it
spreads to either side of its doorway, from the best to the least."""
_PORCHES_TRIED = 10
_TURNING_SPACE = 56
_NEAR = 80


class Ground:
    def __init__(self, task: Task, bits: BitGrid) -> None:
        self.task, self.bits = task, bits
        self._inner_cells = bits.rect(Rect(1, 1, bits.width - 2, bits.height - 2))
        self.rooms: dict[str, Laid] = {}
        self.passages: dict[Join, tuple[Passage, dict[str, int]]] = {}
        """Each passage, with the index of the doorway that it uses in each of its two rooms."""
        self.open_doors: dict[str, DoorSet] = {}
        self.used_doors: dict[str, DoorSet] = {}
        self.waiting: dict[str, dict[str, Want]] = {}
        """The passages that each laid room still lacks, by the area that they lead to. Entries are never changed."""
        self.porches: dict[str, CellSet] = {}
        """The cells that are kept free before a room's doors for the passages that it lacks."""
        self.hulls = self.ways = self.near_ways = 0

    def copy(self) -> "Ground":
        other = copy(self)
        other.rooms, other.passages, other.porches = self.rooms.copy(), self.passages.copy(), self.porches.copy()
        other.open_doors, other.used_doors = self.open_doors.copy(), self.used_doors.copy()
        other.waiting = self.waiting.copy()
        return other

    def without(self, areas: Collection[str]) -> "Ground":
        """The ground as it would be had these rooms and their passages never been laid."""
        rest = Ground(self.task, self.bits)
        for area, laid in self.rooms.items():
            if area not in areas:
                rest.add_room(area, laid)
        for join, (passage, doors) in self.passages.items():
            if join.source not in areas and join.target not in areas:
                rest.add_passage(passage, doors)
        rest.porches = {area: cells for area, cells in self.porches.items() if area not in areas}
        return rest

    def cells_of(self, laid: Laid) -> CellSet:
        stride = self.bits.stride
        return laid.stance.cells(stride) << (laid.y * stride + laid.x)

    def holds(self, laid: Laid) -> bool:
        stance, x, y = laid
        return 0 <= x <= self.bits.width - stance.width and 0 <= y <= self.bits.height - stance.height

    def has_inside(self, rect: Rect) -> bool:
        """Whether a rectangle leaves a cell for a wall between itself and the map's edge."""
        x, y, width, height = rect
        return 0 < x < self.bits.width - width and 0 < y < self.bits.height - height

    def overreach(self, x: int, y: int) -> int:
        """How far a cell lies outside the oval within which growth should turn, before it meets the map's edge."""
        width, height = self.bits.width, self.bits.height
        half = min(width, height) // 2
        distance = isqrt(((2 * x - width) * half // width) ** 2 + ((2 * y - height) * half // height) ** 2)
        return max(distance - max(half - _TURNING_SPACE, half * 7 // 10), 0)

    def add_room(self, area: str, laid: Laid) -> None:
        self.rooms[area], self.open_doors[area], self.used_doors[area] = laid, laid.stance.all, 0
        self.waiting[area] = dict(self.task.wants[area])
        self.hulls |= self.cells_of(laid)

    def add_passage(self, passage: Passage, doors: dict[str, int]) -> None:
        one, other = doors
        self.passages[self.task.graph.around[one][other]] = passage, doors
        for rect in [passage.rects[0].union(passage.rects[-1])] if passage.is_straight else passage.rects:
            self.ways |= self.bits.rect(rect)
            self.near_ways |= self.bits.rect(rect.grown(1))
        for area, neighbour in ((one, other), (other, one)):
            self.open_doors[area] &= ~self.rooms[area].stance.clashes[doors[area]]
            self.used_doors[area] |= 1 << doors[area]
            self.waiting[area] = {each: want for each, want in self.waiting[area].items() if each != neighbour}
            if not self.waiting[area]:
                self.porches.pop(area, None)

    def other_wants(self, area: str, neighbour: str) -> tuple[Want, ...]:
        """What a room, laid or not, asks of its doors besides the passage to `neighbour`."""
        wants = self.waiting[area] if area in self.waiting else self.task.wants[area]
        return tuple([want for other, want in wants.items() if other != neighbour])

    def doors_to(self, area: str, neighbour: str) -> DoorSet:
        """The doorways of a laid room that the passage to `neighbour` may use."""
        want, others = self.waiting[area][neighbour], self.other_wants(area, neighbour)
        return self.rooms[area].stance.sparing(self.open_doors[area], want, others)

    def door_of(self, area: str, neighbour: str) -> int:
        """The doorway of a room that its passage to `neighbour` uses."""
        return self.passages[self.task.graph.around[area][neighbour]][1][area]

    def middle(self, near: str | None = None, besides: Container[str] = ()) -> Point | None:
        """The mean of the middles of the laid rooms, or of those `near` one, apart from some."""
        middles = [laid.middle for area, laid in self.rooms.items() if area not in besides]
        if near:
            here = self.rooms[near].middle
            middles = [(x, y) for x, y in middles if abs(x - here[0]) + abs(y - here[1]) < _NEAR]
        if not middles:
            return None
        return sum(x for x, _ in middles) // len(middles), sum(y for _, y in middles) // len(middles)

    def outside(self) -> CellSet:
        """The free cells from which a corridor could leave all that is laid behind."""
        bits, free = self.bits, self.free_for_corridors(0, 1)
        box = bits.box(self.hulls | self.near_ways)
        beyond = free ^ (free & bits.rect(box))
        # Only the rows of the box are flooded, since each step takes as long as the set is large.
        skipped, near = max(box.y - 1, 0) * bits.stride, bits.rect(box.grown(1))
        return beyond | bits.flood((beyond & near) >> skipped, (free & near) >> skipped) << skipped

    def leading_out(self, area: str, outside: CellSet) -> DoorSet:
        laid = self.rooms[area]
        doors = laid.stance.listed(self.open_doors[area])
        return sum(1 << door for door in doors if self.steps_of(laid, 1 << door) & outside)

    def porches_except(self, owners: Container[str]) -> CellSet:
        return union(cells for area, cells in self.porches.items() if area not in owners)

    def free_for_corridors(self, avoided: CellSet, width: int) -> CellSet:
        """The top left cell of each free square of that width."""
        free = self._inner_cells ^ (self._inner_cells & (self.hulls | self.near_ways | avoided))
        return free if width == 1 else self.bits.corners_within(free, (width, width))

    def steps_of(self, laid: Laid, doors: DoorSet) -> CellSet:
        """The cells from which a corridor to each of these doorways is routed."""
        stance, bits = laid.stance, self.bits
        steps = (stance.steps[index] for index in stance.listed(doors))
        # The cells are gathered near bit 0 and moved once, since each operation on a whole map is slow.
        lead = 8 * bits.stride + 8
        near_zero = union(1 << (lead + y * bits.stride + x) for x, y in steps if 0 < laid.x + x < bits.width)
        return shifted(near_zero, laid.y * bits.stride + laid.x - lead)

    def find_porches(
        self, laid: Laid, doors: DoorSet, wants: tuple[Want, ...], size: tuple[int, int], taken: CellSet
    ) -> CellSet | None:
        """Clear cells before one doorway for each want, or None if the room is too hemmed in."""
        stance, porches, tries = laid.stance, 0, _PORCHES_TRIED + 2 * len(wants)
        for number, want in enumerate(wants):
            for index in stance.middles_first(doors & stance.suiting(want)):
                if not stance.serves(doors & ~stance.clashes[index], wants[number + 1 :]):
                    continue
                rect = stance.doorways[index].before(*size).moved(laid.x, laid.y)
                tries -= 1
                if tries < 0:
                    return None
                if self.has_inside(rect) and not (cells := self.bits.rect(rect)) & taken:
                    porches |= cells
                    taken |= cells
                    doors &= ~stance.clashes[index]
                    break
            else:
                return None
        return porches

    def keep_porches(self, area: str, doors: DoorSet = -1, sizes: tuple[Point, ...] = PORCHES) -> bool:
        """Keeps the best porches that a laid room can have before these doorways, and says if it has any."""
        wants, laid = tuple(self.waiting[area].values()), self.rooms[area]
        self.porches.pop(area, None)
        if not wants:
            return True
        for size in sizes:
            hindrance = self.hulls | (self.ways if size[1] else self.near_ways)
            if porches := self.find_porches(laid, doors & self.open_doors[area], wants, size, hindrance):
                self.porches[area] = porches
                return True
        return False

    def layout(self) -> Layout:
        return Layout(self.rooms, {join: passage for join, (passage, _) in self.passages.items()})
