"""The patterns of one course, stacked from its top, and the element that each of their ranks gets."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from undercroft.core.chance import Chance, Entrant
from undercroft.core.noise import Field
from undercroft.core.problems import counted
from undercroft.core.space.geometry import Rect
from undercroft.core.space.grid import box_of
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.level_build import Build
from undercroft.generators.dig.column import Column, Course, depth_of
from undercroft.generators.dig.forms import Sketch
from undercroft.generators.dig.params import DigParams
from undercroft.library.kinds.patterns import PatternFile
from undercroft.library.models.fields import span_text, within
from undercroft.library.source import Source

GROUND = -1
_SLACK = 0.02
"""How many cells patterns may lay beyond the elements' quotas, in total, as a fraction of the course's cells."""
_WIDEST_GAP = 20
_LEAST_ROWS = 4
"""No pattern is tried in fewer rows than this."""


class Laid(NamedTuple):
    source: Source
    name: str
    rect: Rect
    """The pattern's rectangle, with rows counted from the top of the column."""
    elements: Field
    """For each cell of `rect`, an index in the planet's elements, or `GROUND`."""
    is_mirrored: bool
    decisions: list[Decision]


class Stack:
    def __init__(self, build: Build[DigParams], column: Column, course: Course) -> None:
        """Choose all the patterns of a course, which is a band of the column's rows, and list them in `laid`."""
        self._build, self._column, self._course = build, column, course
        self._inquiry, self._forced = build.inquiry("patterns"), build.forced("patterns")
        cells, weights = int(course.cells.sum()), column.planet.weights
        self.owed = [cells * weight / sum(weights) for weight in weights]
        """How many cells each element still lacks of its share."""
        self._slack = cells * _SLACK
        self._pools = {depth: self._entrants(depth) for depth in (course.number, course.number + 1) if depth}
        self.laid = list(self._fill())

    def _fill(self) -> Iterator[Laid]:
        """Yield patterns from the top of the course down, with wider gaps when the recipe's `cover` is lower."""
        cover, rows = 100 if self._forced else self._build.params.cover, self._course.whole_rows
        row, slot = rows.start, 0
        while cover:
            chance = self._column.chance.about("patterns", self._course.number, slot)
            widest = round(_WIDEST_GAP * (100 - cover) / max(cover, 20))
            row += chance.between((widest // 4, widest), "gap") + bool(slot)
            if rows.stop - row < _LEAST_ROWS:
                return
            laid = self._draw(chance, f"course-{self._course.number}/{slot + 1}", range(row, rows.stop))
            row, slot = laid.rect.bottom if laid else row + _LEAST_ROWS, slot + 1
            if laid:
                yield laid

    def _draw(self, chance: Chance, name: str, rows: range) -> Laid | None:
        """Lay the first pattern of a race that fits the rows, if any does. One that fails changes nothing."""
        entrants, passed_over, inquiry = self._pools[depth_of(rows.start)], list[Rejection](), self._inquiry
        if (subject := inquiry.subject) and any(weight and source is subject for _, weight, source in entrants):
            inquiry.try_as_leader(partial(self._attempt, subject, chance, name, rows), again=True)
        for source in chance.race(entrants):
            outcome = self._attempt(source, chance, name, rows)
            if isinstance(outcome, Rejection):
                passed_over.append(outcome)
                inquiry.turned_down(source, outcome)
                continue
            laid, self.owed = outcome
            weight = next(weight for _, weight, each in entrants if each is source)
            detail = "forced" if self._forced else f"weight {weight:.4g} on this planet"
            laid.decisions.insert(0, Decision("pattern", source.id, detail, passed_over))
            return laid
        return None

    def _entrants(self, depth: int) -> list[Entrant[Source]]:
        """The patterns that may race at a depth, weighted by the planet's favour. A forced pattern races alone."""
        build, favour = self._build, self._column.planet.favour
        if self._forced:
            return [(1, 1, self._forced)]
        pool = build.plan.candidates("patterns", depth, build.flags)
        return [(key, weight * favour(key), source) for key, weight, source in pool.entrants]

    def _attempt(self, source: Source, chance: Chance, name: str, rows: range) -> Rejection | tuple[Laid, list[float]]:
        """Try a pattern at the top of `rows`, changing nothing. Return it with the new `owed`, or why it fails."""
        pattern, width = cast("PatternFile", source.parsed.model), self._column.width
        needs_width, needs_rows = least_size(pattern)
        if needs_width > width:
            return Rejection(source.id, "no-room", f"is {needs_width} wide, and the site {width}")
        if needs_rows > len(rows):
            return Rejection(source.id, "no-room", f"needs {needs_rows} rows, and its course has {len(rows)} left")
        sketch = Sketch(pattern, chance.about(pattern.key or source.id), width, self._build.params.chaos, len(rows))
        ranks = sketch.picture()
        if not ranks.any():
            return Rejection(source.id, "bad-roll", "would lay no cell")
        dealt = self._deal(np.bincount(ranks.ravel().astype(np.intp)).tolist())
        if dealt is None:
            return Rejection(source.id, "over-share", "would take an element past its share")
        box, (elements, owed, decisions) = box_of(ranks), dealt
        rect = Rect(box.x, rows.start, box.width, box.height)
        if not self._forced and not within(pattern.depth, depth_of(rect.bottom - 1)):
            return Rejection(source.id, "depth", f"would reach past depth {span_text(pattern.depth)}")
        return Laid(source, name, rect, np.array(elements)[ranks[box.slices]], sketch.is_mirrored, decisions), owed

    def _deal(self, cells_by_rank: list[int]) -> tuple[list[int], list[float], list[Decision]] | None:
        """Give each rank an element. Return those, what each element is still owed, and the decisions; or None.

        Rank 2 usually gets the second element. But if it has 50 cells and that element is owed only 20, it gets the
        nearest element that is owed enough and that no other rank has. The largest rank chooses first.
        """
        tiles, owed = self._column.planet.elements, self.owed.copy()
        elements, decisions = [GROUND] * len(cells_by_rank), []
        for rank, cells in sorted(enumerate(cells_by_rank), key=lambda pair: -pair[1]):
            if not rank or not cells:
                continue
            own = (rank - 1) % len(tiles)
            spare = self._slack - sum(round(-each) for each in owed if each < 0)
            unused = [each for each in range(len(tiles)) if each not in elements] or range(len(tiles))
            able = [(abs(each - own), each) for each in unused if cells <= max(owed[each], 0) + spare]
            if not able:
                return None
            elements[rank] = element = min(able)[1]
            owed[element] -= cells
            why = f"rank {rank} has {counted(cells, 'cell')}"
            why += "" if element == own else f", and {tiles[own].id} is taken or would pass its share"
            decisions.append(Decision("rank", tiles[element].id, why))
        return elements, owed, decisions


def least_size(pattern: PatternFile) -> tuple[int, int]:
    """The least width and the fewest rows in which a pattern can be laid."""
    if pattern.form != "drawing":
        return 1, pattern.rows[0]
    rows = pattern.drawn_rows
    return 1 if pattern.repeat else len(rows[0]), len(rows)
