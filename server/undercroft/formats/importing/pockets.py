"""Mends what another game allows and the five rules do not: closed pockets, and things that are walled in."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import CellSet, lowest, union
from undercroft.core.space.geometry import Point
from undercroft.core.space.moves import Moves, grid_for
from undercroft.formats.importing.legend import Legend, glyphs_in_rules
from undercroft.formats.importing.posing import unmarked
from undercroft.formats.readers.sketch import Entry, spare_glyphs
from undercroft.library.drawings.drawing import Layers
from undercroft.library.drawings.drawn_room import DrawnRoom
from undercroft.library.drawings.prefab import Prefab

Document = dict[str, Any]
_CONTENTS = ("thing", "table", "props", "depth_bonus", "chance", "roll", "turned")


class _Trial(NamedTuple):
    glyphs: dict[Point, str]
    layers: Layers
    cut_off: CellSet
    """The open cells that cannot be reached."""


class Mended(NamedTuple):
    document: Document
    notes: list[str]


def mended(
    document: Document, compiled: Callable[[Document], Prefab], added: CellSet = 0, *, at_any_cost: bool = False
) -> Mended | None:
    """Mends a prefab. Returns None if it stays unsound, or if over half of its open cells, `added` aside, get sealed.

    A pocket that only some rolls close is marked only if too few rolls would be left without that.
    `at_any_cost` seals any share of it, and also the pockets that a diagonal move would reach.
    """
    prefab = compiled(document)
    if not _has_origin(prefab):
        return None
    found = []
    for with_passing in (False, True):
        mender = _Mender(document, prefab, prefab.drawing.palette.moves if at_any_cost else 8)
        mender.mend(with_passing=with_passing)
        sound, is_within_half = _judged(compiled(mender.document), added)
        if sound and (is_within_half or at_any_cost):
            found.append(Mended(mender.document, mender.notes()))
        if sound >= 0.5 or prefab.drawing.steady:
            break
    return found[-1] if found else None


def _has_origin(prefab: Prefab) -> bool:
    return not prefab.is_outdoors and (not isinstance(prefab, DrawnRoom) or bool(prefab.entries))


def _judged(prefab: Prefab, added: CellSet) -> tuple[float, bool]:
    """Returns the share of a prefab's rolls that are sound, and whether all of those seal at most half of it."""
    if prefab.problems:
        return 0, False
    verdicts = [prefab.judge(prefab.drawing.layers(glyphs)) for glyphs in prefab.trial_rolls()]
    sound = [verdict for verdict in verdicts if not verdict.faults]
    halves = (2 * each.sealed.bit_count() <= (each.layers.passable & ~added).bit_count() for each in sound)
    return len(sound) / len(verdicts), all(halves)


def _trial(prefab: Prefab, glyphs: dict[Point, str], moves: Moves) -> _Trial:
    bits, layers = prefab.drawing.bits, prefab.drawing.layers(glyphs)
    walking = grid_for(bits.width, bits.height, moves)
    origins = bits.regions(prefab.entries) if isinstance(prefab, DrawnRoom) else [prefab.judge(layers).reached]
    reached = max((walking.flood(origin, layers.passable) for origin in origins), key=int.bit_count)
    return _Trial(glyphs, layers, layers.passable & ~reached if reached else 0)


class _Mender:
    def __init__(self, document: Document, prefab: Prefab, moves: Moves) -> None:
        self.document, self._drawing = deepcopy(document), prefab.drawing
        self._trials = [_trial(prefab, glyphs, moves) for glyphs in prefab.trial_rolls()]
        self._rows = [list(row) for row in self._drawing.rows]
        self._ruled = glyphs_in_rules(document.get("vary"))
        self._legend = Legend(self._drawing.palette, document.get("legend"), self._ruled)
        self._fixed = self._drawing.bits.everything & ~self._drawing.bits.of(self._drawing.varying)
        self._marks: CellSet = 0
        self._marked_glyphs: set[str] = set()
        self._pockets: CellSet = 0
        self._lost: set[str] = set()

    def mend(self, *, with_passing: bool) -> None:
        bits = self._drawing.bits
        ever_reached = union(trial.layers.passable & ~trial.cut_off for trial in self._trials)
        ever_open = union(trial.layers.passable for trial in self._trials)
        for trial in self._trials:
            buried = trial.layers.things & ~bits.near(trial.layers.passable)
            for cell in bits.cells(buried if with_passing else buried & ~bits.near(ever_open)):
                self._lost.add(self._change(trial, cell, _emptied))
            is_mostly_open = 2 * trial.cut_off.bit_count() <= trial.layers.passable.bit_count()
            for pocket in bits.regions(trial.cut_off):
                if candidates := pocket if with_passing and is_mostly_open else pocket & ~ever_reached:
                    self._seal(trial, pocket, candidates)
        self.document["grid"] = "\n".join("".join(row).rstrip() for row in self._rows)
        self.document["legend"] = self._legend.entries or None

    def notes(self) -> list[str]:
        notes = []
        if self._pockets:
            notes.append(f"Closed pockets were marked `sealed`: {counted(self._pockets.bit_count(), 'cell')} in all.")
        if lost := sorted(filter(None, self._lost)):
            notes.append(f"Not carried over: things that no open cell is beside ({', '.join(lost[:12])}).")
        return notes

    def _seal(self, trial: _Trial, pocket: CellSet, candidates: CellSet) -> None:
        bits = self._drawing.bits
        self._pockets |= pocket
        for cell in bits.cells(pocket & trial.layers.exits):
            self._change(trial, cell, _leading_nowhere)
        is_marked = any(trial.glyphs.get(cell) in self._marked_glyphs for cell in bits.cells(pocket & ~self._fixed))
        if is_marked or pocket & (self._marks | trial.layers.sealed):
            return
        if not (own := candidates & ~self._drawing.slot_cells):
            self._change(
                trial, bits.point(lowest(pocket)), lambda entry: entry | {"tile": self._drawing.palette.roles.wall}
            )
        elif fixed := own & self._fixed:
            self._marks |= (mark := lowest((fixed & ~trial.layers.things) or fixed))
            self._change(trial, bits.point(mark), _sealed)
        else:
            self._marked_glyphs.add(glyph := trial.glyphs[bits.point(lowest(own))])
            self._seal_outcome(glyph)

    def _change(self, trial: _Trial, cell: Point, change: Callable[[Entry], Entry]) -> str:
        """Changes a cell's legend entry, and returns the name of what was on the cell.

        A cell that rules may change has no glyph of its own, so every cell with the same outcome changes with it.
        """
        x, y = cell
        glyph = trial.glyphs.get(cell, self._rows[y][x])
        entry = self._legend.entry_of(glyph)
        if cell in trial.glyphs or "piece" in entry:
            self._legend.define(glyph, change(entry))
        else:
            self._rows[y][x] = self._legend.glyph_for(change(entry), "")
        named = entry.get("thing") or entry.get("table") or ""
        return named if isinstance(named, str) else " + ".join(named)

    def _seal_outcome(self, glyph: str) -> None:
        """Seals the cells that a rule turns into `glyph`. Cells drawn with it stay unsealed, unless a rule reads it."""
        rules = self.document.get("vary") or []
        if any(glyph in rule.glyphs for rule in self._drawing.spec.vary):
            self._legend.define(glyph, _sealed(self._legend.entry_of(glyph)))
            return
        stand_in = next(each for each in spare_glyphs(self._ruled) if not self._legend.has(each))
        self._legend.define(stand_in, _sealed(self._legend.entry_of(glyph)))
        self._ruled.add(stand_in)
        for holder in (holder for rule in rules for holder in rule.get("parts") or [rule] if "into" in holder):
            holder["into"] = {stand_in if each == glyph else each: weight for each, weight in holder["into"].items()}


def _sealed(entry: Entry) -> Entry:
    return unmarked(entry) | {"sealed": True}


def _emptied(entry: Entry) -> Entry:
    return {key: value for key, value in entry.items() if key not in _CONTENTS}


def _leading_nowhere(entry: Entry) -> Entry:
    """Turns an exit in a sealed pocket into a mere thing, since a real exit must be reachable."""
    return ({} if "table" in entry else {"thing": "stairs"}) | {
        key: value for key, value in entry.items() if key not in ("tile", "exit")
    }
