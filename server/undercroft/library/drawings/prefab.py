"""What every file with a `grid` has: a drawing, and rolls of it that keep the rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar, NamedTuple

from undercroft.core.chance import Chance, key_of
from undercroft.core.memo import Keeper, kept
from undercroft.core.problems import Problem, did_you_mean
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Point, Pose, Rect
from undercroft.core.trace import Decision, Rejection
from undercroft.library.drawings.drawing import Drawing, Layers
from undercroft.library.drawings.soundness import Fault, Verdict, rectangles_in
from undercroft.library.drawings.vary import Change, Dice, apply_rules, trial_progress
from undercroft.library.models.fields import Progress
from undercroft.library.models.schema import PrefabFile
from undercroft.library.source import Source

ROLL_ATTEMPTS = 24
_TRIAL_ROLLS = 96
_MAX_FAULTS = 12


class Roll(NamedTuple):
    glyphs: dict[Point, str]
    """The final glyph of each varying cell."""
    changes: list[Change]
    verdict: Verdict
    dice: Dice


def redraw_decisions(redrawn: list[Rejection]) -> list[Decision]:
    """The trace's note of the rolls that `sound_roll` threw away, if it threw away any."""
    return [Decision("roll", f"roll {len(redrawn) + 1}", "the first to keep the rules", redrawn)] if redrawn else []


def bad_roll_rejection(candidate: str, redrawn: list[Rejection]) -> Rejection:
    """The trace's reason for a prefab of which `sound_roll` found no roll."""
    return Rejection(candidate, "bad-roll", f"{ROLL_ATTEMPTS} rolls broke a rule. {redrawn[0].detail}")


def _trial_dice(trial: int) -> Dice:
    return Dice(Chance.of("trial").about(trial), trial_progress(trial))


class Prefab(Keeper, ABC):
    """A compiled file with a grid. It can be used only if its `problems` hold no error."""

    spec: PrefabFile
    box: Rect
    """The part of the grid that is placed."""
    IS_WHOLE_LEVEL: ClassVar[bool] = False
    HAS_MARKS: ClassVar[bool] = False
    """Whether its cells may have `start`, `exit` and `marks`, though it is only a part of a level."""
    TURNS_TO_MIRROR: ClassVar[int] = 0
    """The quarter turns that follow a flip from left to right when it is mirrored."""

    def __init__(self, source: Source, drawing: Drawing) -> None:
        super().__init__()
        self.source, self.drawing = source, drawing
        self.id, self.ref = source.id, source.ref
        self.name = drawing.spec.name or source.id
        self.key = drawing.spec.key or source.id
        self.race_key = key_of(self.key)
        self.problems: list[Problem] = [*drawing.problems, *self._keys_to_nothing()]
        if not self.IS_WHOLE_LEVEL and not self.HAS_MARKS:
            whole = drawing.maybe(lambda meaning: meaning.entry.start or meaning.entry.exit or meaning.entry.marks)
            message = "Only the cells of a floor or a room can have `start`, `exit` or `marks`."
            self._report(whole, "floor-only", message, "Use another glyph, or drop that from its legend entry.")

    @property
    def is_outdoors(self) -> bool:
        """Whether it is only ever put in open country, where it gets no outer walls."""
        return False

    def pose(self, turns: int, mirrored: bool, corner: Point) -> Pose:
        return Pose(self.box, turns + self.TURNS_TO_MIRROR * mirrored, mirrored, corner)

    @abstractmethod
    def judge(self, layers: Layers) -> Verdict: ...

    def roll(self, dice: Dice) -> Roll:
        """One roll, sound or not."""
        drawing = self.drawing
        glyphs, changes = apply_rules(drawing.spec.vary, drawing.varying, dice) if drawing.varying else ({}, [])
        verdict = self._steady_verdict if drawing.steady else self.judge(drawing.layers(glyphs))
        return Roll(glyphs, changes, verdict, dice)

    def sound_roll(self, chance: Chance, progress: Progress) -> tuple[Roll | None, list[Rejection]]:
        """The first of up to `ROLL_ATTEMPTS` rolls that keeps the rules, or None, and why each earlier one failed."""
        redrawn: list[Rejection] = []
        for attempt in range(ROLL_ATTEMPTS):
            roll = self.roll(Dice(chance.about(self.key, attempt), progress))
            if not roll.verdict.faults:
                return roll, redrawn
            fault = roll.verdict.faults[0]
            redrawn.append(Rejection(f"roll {attempt + 1}", fault.code, fault.message))
        return None, redrawn

    def trial_rolls(self) -> Iterator[dict[Point, str]]:
        """Rolls that stand for all of them when a file is checked. They are the same every time."""
        return map(self._trial_roll, range(1 if self.drawing.steady else _TRIAL_ROLLS))

    @kept(_TRIAL_ROLLS)
    def _trial_roll(self, trial: int) -> dict[Point, str]:
        return apply_rules(self.drawing.spec.vary, self.drawing.varying, _trial_dice(trial))[0]

    def first_roll(self) -> Roll:
        """A roll to show in the editor: the first sound one among a few trials, or else the first trial."""
        rolls = [self.roll(_trial_dice(trial)) for trial in range(1 if self.drawing.steady else 4)]
        return next((roll for roll in rolls if not roll.verdict.faults), rolls[0])

    def slots_in(self, layers: Layers) -> list[tuple[str, Rect]]:
        """Each rectangle of one roll that takes a piece, with the id or tag that it asks for."""
        meanings, bits = self.drawing.meanings, self.drawing.bits
        slots = [
            (str(meanings[glyph].entry.piece), rect)
            for glyph, cells in layers.slots.items()
            for rect in rectangles_in(bits, cells)
        ]
        return sorted(slots, key=lambda slot: (slot[1].y, slot[1].x))

    @cached_property
    def slot_sizes(self) -> dict[tuple[str, Point], Rect]:
        """Each piece name and slot size that some roll has, mapped to the first such slot's rectangle."""
        rolls = self.trial_rolls() if self.drawing.slot_cells else ()
        slots = [slot for glyphs in rolls for slot in self.slots_in(self.drawing.layers(glyphs))]
        return {(name, rect[2:]): rect for name, rect in reversed(slots)}

    def _require_a_sound_roll(self) -> None:
        """Record errors if no roll keeps the rules. If just some break them, those are redrawn."""
        best: tuple[list[Fault], dict[Point, str]] | None = None
        for glyphs in self.trial_rolls():
            faults = self.judge(self.drawing.layers(glyphs)).faults
            if not faults:
                return
            if best is None or len(faults) < len(best[0]):
                best = faults, glyphs
        assert best is not None
        steady = self.drawing.steady
        self.problems += [
            self.source.error(
                fault.code,
                fault.message if steady else f"{fault.message} No roll that was tried keeps the rules.",
                fault.fix,
                key=() if fault.cells else ("grid",),
                cells=self.drawing.bits.cells(fault.cells),
                roll=() if steady else self.drawing.picture(best[1]),
            )
            for fault in best[0][:_MAX_FAULTS]
        ]

    def _report(self, cells: CellSet, code: str, message: str, fix: str) -> None:
        """Record an error on these cells, if there are any."""
        if cells:
            self.problems.append(self.source.error(code, message, fix, cells=self.drawing.bits.cells(cells)))

    @cached_property
    def _steady_verdict(self) -> Verdict:
        return self.judge(self.drawing.layers(next(self.trial_rolls())))

    def _keys_to_nothing(self) -> Iterator[Problem]:
        meanings = self.drawing.meanings
        locks = {meaning.entry.lock for meaning in meanings.values() if meaning.entry.lock}
        for glyph, meaning in meanings.items():
            if (name := meaning.entry.opens) and name not in locks:
                fix = did_you_mean(name, locks, f'Draw a glyph whose legend entry has `lock = "{name}"`.')
                message = f"The key '{glyph}' opens '{name}', but no cell has that lock."
                yield self.source.error("unknown-lock", message, fix, cells=self.drawing.cells_that_may_be(glyph))
