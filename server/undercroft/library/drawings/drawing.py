"""A prefab's grid, compiled: what each cell is always, what it may be, and what it is in one roll."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from undercroft.core.level import SMALL
from undercroft.core.problems import Problem, counted
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.space.grid import Grid, grid_of
from undercroft.core.space.moves import grid_for
from undercroft.library.drawings.vary import outcomes
from undercroft.library.models.schema import PrefabFile, Split
from undercroft.library.palette import Meaning, Palette, legend_faults
from undercroft.library.source import Source

_INVISIBLE = {"\t": "a tab", "\xa0": "a no-break space", "\u3000": "a wide space"}


class Layers(NamedTuple):
    """One roll of a drawing as sets of cells."""

    passable: CellSet
    hidden: CellSet
    exits: CellSet
    things: CellSet
    sealed: CellSet
    locks: dict[str, CellSet]
    keys: dict[str, CellSet]
    starts: CellSet
    marks: dict[str, CellSet]
    blank: CellSet
    footprints: list[Rect]
    """The rectangle that each big thing covers."""
    slots: dict[str, CellSet]
    """The cells of each glyph that takes pieces."""


class Drawing:
    """A compiled grid. It is made even with `problems`, so that an editor can show unfinished work.

    A glyph with no meaning counts as earth.
    """

    def __init__(self, source: Source, spec: PrefabFile, palette: Palette, width: int, height: int) -> None:
        self.source, self.spec, self.palette = source, spec, palette
        self.bits = grid_for(width, height, palette.moves)
        rows = spec.grid.split("\n")[:height]
        rows += [""] * (height - len(rows))
        self.rows = [_without_astral_glyphs(row[:width]).ljust(width) for row in rows]
        self._codes = grid_of(self.rows)
        counts = Counter("".join(self.rows))
        self.cells_of = {glyph: self.bits.pack(self._codes == ord(glyph)) for glyph in sorted(counts)}
        self.outcomes, self._rule_reach = outcomes(spec.vary, counts)

        broken = dict(legend_faults(source, spec.legend, palette.manifest))
        self.problems: list[Problem] = list(broken.values())
        self.meanings: dict[str, Meaning] = {}
        for glyph in sorted(set().union(*self.outcomes.values())):
            if glyph in spec.legend and glyph not in broken:
                self.meanings[glyph] = palette.meaning_of(spec.legend[glyph])
                continue
            self.meanings[glyph] = palette.shared.get(glyph, palette.shared[" "])
            if glyph not in palette.shared and glyph not in broken:
                self.problems.append(self._unknown_glyph(glyph))

        self.varying: dict[Point, str] = {
            cell: glyph
            for glyph, cells in self.cells_of.items()
            if any(glyph in rule.glyphs for rule in spec.vary)
            for cell in self.bits.cells(cells)
        }
        """The drawn glyph of each cell that a rule may change."""
        self.steady = all(
            len({self.meanings[glyph].structure for glyph in possible}) == 1 for possible in self.outcomes.values()
        )
        """Whether every roll has the same ways, locks and exits."""
        ruled = set(self.varying.values())
        self._fixed = {glyph: cells for glyph, cells in self.cells_of.items() if glyph not in ruled}
        self._tiles_steady = all(
            len({self.meanings[glyph].code for glyph in possible}) == 1 for possible in self.outcomes.values()
        )
        self.slot_cells = union(
            self.cells_of[drawn]
            for drawn, possible in self.outcomes.items()
            if any(self.meanings[glyph].entry.piece for glyph in possible)
        )
        """The cells that a piece may lie on."""
        self.always_open = self.always(lambda meaning: meaning.passable)
        self.maybe_open = self.maybe(lambda meaning: meaning.passable)

    def always(self, test: Callable[[Meaning], object]) -> CellSet:
        """The cells that pass the test in every roll."""
        return self.bits.everything & ~self.maybe(lambda meaning: not test(meaning))

    def maybe(self, test: Callable[[Meaning], object]) -> CellSet:
        """The cells that pass the test in some roll, or with some piece."""
        cells = union(
            self.cells_of[drawn]
            for drawn, possible in self.outcomes.items()
            if any(test(self.meanings[glyph]) for glyph in possible)
        )
        return cells | self.slot_cells if self.slot_cells and any(map(test, self.palette.unforeseen)) else cells

    def layers(self, rolled: Mapping[Point, str]) -> Layers:
        """The cell sets of one roll, in which `rolled` gives the final glyph of each varying cell."""
        cells_of = dict(self._fixed)
        stride = self.bits.stride
        for (x, y), glyph in rolled.items():
            cells_of[glyph] = cells_of.get(glyph, 0) | (1 << (y * stride + x))
        passable = hidden = exits = things = sealed = starts = blank = 0
        footprints: list[Rect] = []
        slots: dict[str, CellSet] = {}
        locks: dict[str, CellSet] = {}
        keys: dict[str, CellSet] = {}
        marks: dict[str, CellSet] = {}
        for glyph, cells in cells_of.items():
            meaning = self.meanings[glyph]
            entry = meaning.entry
            passable |= cells if meaning.passable else 0
            hidden |= cells if meaning.hidden else 0
            exits |= cells if meaning.exit else 0
            things |= cells if meaning.places else 0
            sealed |= cells if entry.sealed else 0
            if entry.lock:
                locks[entry.lock] = locks.get(entry.lock, 0) | cells
            if entry.opens:
                keys[entry.opens] = keys.get(entry.opens, 0) | cells
            starts |= cells if entry.start else 0
            for mark in entry.marks:
                marks[mark] = marks.get(mark, 0) | cells
            blank |= cells if meaning.blank else 0
            if meaning.size != SMALL:
                footprints += [Rect(*cell, *meaning.size) for cell in self.bits.cells(cells)]
            if entry.piece:
                slots[glyph] = cells
        return Layers(passable, hidden, exits, things, sealed, locks, keys, starts, marks, blank, footprints, slots)

    def tiles(self, rolled: Mapping[Point, str]) -> Grid:
        if self._tiles_steady or not rolled:
            return self._fixed_tiles
        tiles = self._fixed_tiles.copy()
        for (x, y), glyph in rolled.items():
            tiles[y, x] = self.meanings[glyph].code
        return tiles

    def picture(self, rolled: Mapping[Point, str]) -> list[str]:
        """The grid as it would be drawn after that roll."""
        return [
            "".join(rolled.get((x, y), glyph) for x, glyph in enumerate(row)).rstrip()
            for y, row in enumerate(self.rows)
        ]

    @cached_property
    def fixed_things(self) -> list[tuple[Point, str]]:
        """The cells that place things and that no rule changes, with their glyphs."""
        return [
            (cell, glyph)
            for glyph, cells in self._fixed.items()
            if self.meanings[glyph].places
            for cell in self.bits.cells(cells)
        ]

    def cells_that_may_be(self, glyph: str) -> list[Point]:
        return self.bits.cells(union(self.cells_of[d] for d, possible in self.outcomes.items() if glyph in possible))

    def idle_rules(self) -> Iterator[Problem]:
        for index, (rule, cells) in enumerate(zip(self.spec.vary, self._rule_reach, strict=True)):
            wanted = sum(part.count or 0 for part in rule.parts) if isinstance(rule, Split) else 0
            if not cells:
                message = f"Rule {index + 1} changes nothing: no cell is drawn with '{rule.glyphs}'."
                yield self.source.warning("idle-rule", message, "Draw some, or drop the rule.", key=("vary", index))
            elif wanted > cells:
                message = f"Rule {index + 1} deals out {wanted} cells, but has only {counted(cells, 'cell')}."
                fix = f"Draw more '{rule.glyphs}', or lower a count."
                yield self.source.warning("short-split", message, fix, key=("vary", index))

    @cached_property
    def _fixed_tiles(self) -> Grid:
        tiles = np.full(self._codes.shape, self.palette.earth, dtype=np.uint16)
        for drawn, possible in self.outcomes.items():
            tiles[self._codes == ord(drawn)] = self.meanings[min(possible)].code
        tiles.flags.writeable = False
        return tiles

    def _unknown_glyph(self, glyph: str) -> Problem:
        cells = self.cells_that_may_be(glyph)
        if glyph == "\ufffd":
            message, fix = "The grid holds a character past U+FFFF, or a damaged one.", "Use another glyph."
        elif glyph in _INVISIBLE or not glyph.isprintable():
            message = f"The grid holds {_INVISIBLE.get(glyph, f'the character U+{ord(glyph):04X}')}."
            fix = "Replace it with plain spaces: each character is one cell."
        else:
            verb = "is drawn" if glyph in self.cells_of else "comes out of a `vary` rule"
            message = f"The glyph '{glyph}' {verb}, but is no tile and in no legend."
            fix = f"Add '{glyph}' to the legend, or use a known glyph."
            if glyph in self.palette.manifest.legend:
                message = f"The glyph '{glyph}' {verb}, but its entry in library.toml has an error."
                fix = "Correct that entry."
        return self.source.error("unknown-glyph", message, fix, cells=cells)


def _without_astral_glyphs(row: str) -> str:
    return row if row.isascii() else "".join(glyph if glyph <= "\uffff" else "\ufffd" for glyph in row)
