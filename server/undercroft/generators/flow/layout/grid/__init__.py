"""The grid layout: each room takes one cell or several, and neighbours meet door to door."""

from collections import Counter
from collections.abc import Callable, Iterator

from undercroft.core.chance import Chance
from undercroft.core.space.geometry import OUTWARD, Point, Rect
from undercroft.generators.flow.layout.grid.ports import Port, Spacing, doorways_by_port, overhang_of
from undercroft.generators.flow.layout.grid.search import Choice, Search
from undercroft.generators.flow.layout.result import Laid, Layout, Passage, Task
from undercroft.generators.flow.layout.stances import Doorway
from undercroft.generators.flow.obstacle import Obstacle
from undercroft.library.drawings.hull import WIDEST_GAP
from undercroft.library.kinds.flows.graph import Join

__all__ = ["Choice", "lay_on_grid"]

_ATTEMPTS = 12
_STEPS_FOR_EACH = 12
"""The steps that the first attempt may take for each room. The later ones may take more."""
_MOST_STEPS = 6000
"""The steps that all attempts may take between them, so that a graph which is too dense is soon given up."""


def lay_on_grid(
    task: Task, cell: Point, choices: Callable[[str], Iterator[Choice]], chance: Chance
) -> Layout | Obstacle:
    """Lays a graph out on cells of that size. `choices` gives each area's room, and then those that may stand in."""
    stuck: Counter[str] = Counter()
    widest, needs_gutter = max((join.width or 1 for join in task.graph.joins), default=1), False
    steps_left = _MOST_STEPS
    for number in range(_ATTEMPTS):
        if steps_left < len(task.wants):
            break
        search = Search(task, cell, widest if needs_gutter else 0, choices, chance.about(number))
        if is_seated := search.run(min(40 + _STEPS_FOR_EACH * len(task.wants) * (1 + number // 2), steps_left)):
            overhang = max(overhang_of(seat.stance, cell) for seat in search.seats.values())
            for gutter in (0, widest):
                layout = _joined(task, search, Spacing.of(cell, overhang, gutter))
                if layout and layout.box.width <= task.space[0] and layout.box.height <= task.space[1]:
                    return layout
        # The rooms had their cells and could not be joined, so the next attempt allows for a gutter from the start.
        needs_gutter = is_seated
        stuck += search.stuck
        # The faces of the loops are found anew for each attempt, which takes as long as some steps.
        steps_left -= search.steps + task.loops**2 // 8
    area = stuck.most_common(1)[0][0] if stuck else task.graph.start
    reason = "found no free cell that is door to door with all its neighbours"
    fix = "Give its rooms more doors, drop an edge or a `side`, or raise the recipe's `width` and `height`."
    return Obstacle("no-cell", area, reason, fix)


def _joined(task: Task, search: Search, spacing: Spacing) -> Layout | None:
    """The seated rooms with their passages, or None if some doors cannot be joined at this spacing."""
    rooms, (across, down) = {}, spacing.pitch
    for area, (stance, cells, _) in search.seats.items():
        dx, dy = spacing.inset(stance, cells[2:])
        rooms[area] = Laid(stance, cells.x * across + dx, cells.y * down + dy)
    passages: dict[Join, Passage] = {}
    near_passages: set[Point] = set()
    for join in sorted(task.graph.joins, key=lambda join: -(join.width or 1)):
        for passage in _passages(task, search, spacing, rooms, join):
            if all(near_passages.isdisjoint(rect.cells()) for rect in passage.rects):
                near_passages.update(cell for rect in passage.rects for cell in rect.grown(1).cells())
                passages[join] = passage
                break
        else:
            return None
    first = search.seats[next(iter(rooms))].cells
    return Layout(rooms, passages, Rect(first.x * across, first.y * down, across, down))


def _passages(task: Task, search: Search, spacing: Spacing, rooms: dict[str, Laid], join: Join) -> Iterator[Passage]:
    """The passages that a join could be: the straight ones, widest and most central first, then those that jog."""
    source, target = join[:2]

    def doorways(area: str, port: Port, width: int) -> Iterator[tuple[Doorway, int]]:
        (stance, x, y), span = rooms[area], search.seats[area].cells[2:]
        for doorway, place in doorways_by_port(stance, spacing, span, width).get(port, ()):
            if doorway.socket == task.wants[source][target].socket:
                yield doorway.moved(x, y), place

    for near, far in search.meeting(source, search.seats[source], target):
        side = spacing.pitch[near.side in ("east", "west")] - spacing.gutter
        options = []
        # Two drawn doors that face each other are opened as wide as they both are, unless the edge has a `width`.
        for width in [join.width] if join.width else range(WIDEST_GAP, 0, -1):
            ends = list(doorways(target, far, width))
            for leaving, place in doorways(source, near, width):
                for arriving, far_place in ends:
                    is_wanted = width == (join.width or 1)
                    if (is_wanted and spacing.gutter) or (
                        place == far_place and (is_wanted or (leaving.is_gap and arriving.is_gap))
                    ):
                        options.append(
                            ((abs(place - far_place), -width, abs(2 * place + width - side)), leaving, arriving)
                        )
        for _, leaving, arriving in sorted(options, key=lambda option: option[0]):
            yield Passage({source: leaving, target: arriving}, _corridor(spacing, leaving, arriving))


def _corridor(spacing: Spacing, leaving: Doorway, arriving: Doorway) -> list[Rect]:
    """The cells between two doorways that face each other. If they are out of line, it jogs in the gutter."""
    axis, width = int(leaving.side in ("north", "south")), leaving.width
    first, last = leaving.before(1), arriving.before(1)
    length = (last[axis] - first[axis]) * OUTWARD[leaving.side][axis] + 1
    if first[1 - axis] == last[1 - axis]:
        return [leaving.before(length)] if length > 0 else []
    pitch = spacing.pitch[axis]
    lane = (max(first[axis], last[axis]) + spacing.gutter) // pitch * pitch - spacing.gutter
    bends = [Rect(end.x, lane, width, width) if axis else Rect(lane, end.y, width, width) for end in (first, last)]
    return [first.union(bends[0]), bends[0].union(bends[1]), bends[1].union(last)]
