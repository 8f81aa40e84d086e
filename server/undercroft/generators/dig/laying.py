"""One depth's part of the column: sky, patterns, ground, hardness and the shaft."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from undercroft.core.level import Placement
from undercroft.core.noise import Field
from undercroft.core.space.geometry import Rect
from undercroft.core.space.grid import Mask
from undercroft.core.trace import Decision, LazyStep, Overlay, Step
from undercroft.engine.build.level_build import Build
from undercroft.generators.dig.column import SURFACE, Column
from undercroft.generators.dig.ground import ground_of
from undercroft.generators.dig.params import ROWS, DigParams
from undercroft.generators.dig.stacking import GROUND, Laid, Stack


class Listed(NamedTuple):
    id: str
    rect: Rect

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "rect": [*self.rect]}


class Laying:
    def __init__(self, build: Build[DigParams], column: Column) -> None:
        self._build, self._column, self._canvas = build, column, build.canvas
        self._top = (build.level.depth - 1) * ROWS
        self._codes = np.array([ord(tile.glyph) for tile in column.planet.elements], dtype=np.uint16)
        self._sky = np.arange(self._top, self._top + ROWS)[:, None] < column.surface

    def steps(self) -> Iterator[LazyStep]:
        build, column = self._build, self._column
        if self._sky.any():
            sky = build.plan.tile_for("sky")
            self._canvas.paint_where(self._canvas.bounds, self._sky, ord(sky.glyph) if sky else build.palette.floor)
            yield partial(Step, "surface", "The sky opens over the surface")
        pool = build.plan.candidates("patterns", build.difficulty, build.flags)
        build.inquiry("patterns").enter(pool)
        courses = column.courses_in(build.level.depth)
        stacks = [Stack(build, column, course) for course in courses]
        yield from self._lay_patterns([laid for stack in stacks for laid in stack.laid])
        for course, stack in zip(courses, stacks, strict=True):
            self._paint(course.rect, *ground_of(column, course, stack))
        detail = "each element takes what it still lacks of its share"
        decisions = [Decision("ground", None, detail), Decision("pool", None, "patterns for this depth", pool.excluded)]
        yield partial(Step, "ground", "The ground between the patterns is clumped", decisions)
        yield self._harden()
        yield self._open_shaft()

    def _lay_patterns(self, patterns: Sequence[Laid]) -> Iterator[LazyStep]:
        build, inquiry = self._build, self._build.inquiry("patterns")
        self._canvas.sections["patterns"] = [
            Listed(each.source.id, each.rect.moved(0, -self._top)) for each in patterns
        ]
        shown = []
        for laid in patterns:
            whole = laid.rect.moved(0, -self._top)
            rect = self._paint(laid.rect, laid.elements, laid.elements != GROUND)
            if not rect.height:
                if laid.source is inquiry.subject:
                    where = build.level.depth + (1 if whole.y > 0 else -1)
                    inquiry.note(
                        "beyond", f"It was drawn for a course that this depth shares, and lies in depth {where}."
                    )
                continue
            shown.append(laid.source.id)
            inquiry.chosen(laid.source, laid.decisions[0].detail)
            origin = 0, rect.y - whole.y
            self._canvas.placements.append(Placement(laid.name, laid.source.ref, rect, 0, laid.is_mirrored, origin))
            label = f"The pattern {laid.source.id} is laid{', across a seam' if rect != whole else ''}"
            yield partial(Step, "pattern", label, laid.decisions, [Overlay("box", [rect])], laid.name)
        inquiry.conclude(shown, lambda: ("cover", "No pattern was drawn for this depth: `cover` left no room for one."))
        if (forced := build.forced("patterns")) and not shown:
            message = f"The forced pattern, '{forced.id}', is too large for this depth or for its elements' shares."
            raise build.failure("does-not-fit", message, "Shrink it, or use commoner ranks.")

    def _paint(self, rect: Rect, elements: Field, where: Mask) -> Rect:
        """Paint what lies in this depth of a rectangle of the column, and return that part in the level's cells."""
        rect = rect.moved(0, -self._top)
        shown = rect.clipped(self._column.width, ROWS)
        if shown.height:
            own = shown.moved(-rect.x, -rect.y).slices
            self._canvas.paint_where(shown, where[own], self._codes.take(elements[own], mode="clip"))
        return shown

    def _harden(self) -> LazyStep:
        """Give each row its hardness. The rate is in whole hundredths, so that every platform rounds alike."""
        rate = round(100 * self._build.params.hardening * self._column.planet.density)
        below_surface = np.maximum(np.arange(self._top, self._top + ROWS, dtype=np.int64) - SURFACE, 0)
        by_row = 1 + below_surface * rate // (100 * ROWS)
        self._canvas.layers["hardness"] = np.where(self._sky, 0, by_row[:, None])
        label = f"Hardness is {by_row[0]} at the top and {by_row[-1]} at the bottom"
        detail = f"it rises by {rate / 100:g} a depth: `hardening` times the planet's density"
        return partial(Step, "hardness", label, [Decision("hardness", None, detail)])

    def _open_shaft(self) -> LazyStep:
        build, canvas, column = self._build, self._canvas, self._column
        x = column.shaft(build.level.depth - 1)
        canvas.start = x, max(int(column.surface[x]) - 1 - self._top, 0)
        canvas.exits = [(column.shaft(build.level.depth), ROWS - 1)]
        if not canvas.is_passable(canvas.start):
            canvas.paint(Rect(*canvas.start, 1, 1), build.palette.floor)
        canvas.paint(Rect(*canvas.exits[0], 1, 1), build.palette.exit)
        where = "on the surface" if build.level.depth == 1 else "under the exit of the depth above"
        decisions = [Decision("start", None, f"the start is {where}", (), canvas.start)]
        overlays = [Overlay("spot", [canvas.start, *canvas.exits])]
        return partial(Step, "start", f"The start is {where}", decisions, overlays)
