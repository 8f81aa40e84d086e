"""Makes levels and runs of one library, and has them judged."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from traceback import format_exc
from typing import Any

import undercroft
from scripts.proof.tally import Json, Tally
from tests.support.branching import levels_by_place
from tests.support.proof.judging.levels import broken_level
from tests.support.proof.judging.runs import broken_run

_POOR_FIT = {"too-few-doors", "sockets-never-meet", "odd-loop", "no-cell", "too-few-rooms", "no-room"}
REFUSALS = {
    "unmet-requirement": {"unmet-requirement", "crowded-requirements", "fits-no-room"},
    "no-floor": {"no-floor"},
    **{code: set[str]() for code in ("no-keyholder", "no-free-cell", "stranding-lock")},
    **dict.fromkeys(("no-room", "sockets-never-meet", "no-space", "open-loop", "no-cell"), _POOR_FIT),
}
"""The errors that the manual gives for a seed that is asked too much, each with the warnings that foretell it."""


@dataclass(frozen=True)
class Trial:
    library: undercroft.Library
    files: Json
    """The library's files as plain data, by ref."""
    tally: Tally
    name: str
    """What a fault calls the library."""
    may_refuse: bool = False
    """Whether the library is a random one, which may ask for too much. Any other must never fail."""
    warnings: Collection[str] = ()
    """The codes of what `check` warns of, without trying a seed."""

    def level(self, recipe: str, seed: int, depth: int, options: Json, exits: int | None = None) -> Json | None:
        where = f"{self.name}, {recipe}, seed {seed}, depth {depth}, options {options}"
        level = self._made(
            where, "levels", lambda: self.library.generate(recipe, seed, depth, options, strict=self._is_strict)
        )
        if level:
            self._judge(where, level, exits)
        return level

    def run(self, recipe: str, seed: int, options: Json) -> Json | None:
        where = f"{self.name}, {recipe}, seed {seed}, options {options}"
        run = self._made(where, "runs", lambda: self.library.run(recipe, seed, options))
        if run:
            self.tally.count_run(run)
            self.tally.blame(where, broken_run(run, self.files))
            for (branch, depth), level in levels_by_place(run).items():
                self._judge(f"{where}, branch {branch}, depth {depth}", level)
        return run

    @property
    def _is_strict(self) -> bool:
        return not self.may_refuse

    def _judge(self, where: str, level: Json, exits: int | None = None) -> None:
        self.tally.count_level(level)
        self.tally.blame(where, broken_level(level, self.files, exits))
        self.tally.blame(where, (f"{path} is left out for its errors" for path in level["skipped"]))

    def _made(self, where: str, noun: str, make: Callable[[], Any]) -> Json | None:
        try:
            made: Json = make().to_dict()
        except undercroft.ContentError as error:
            is_clear = bool(error.problems) and all(each.file and each.fix for each in error.problems)
            if self.may_refuse and error.code in REFUSALS and is_clear:
                kind = error.code + " after a warning" * bool(REFUSALS[error.code].intersection(self.warnings))
                self.tally.count(f"{noun} refused", [kind])
                self.tally.refusals.setdefault(kind, f"{where}: {error}")
            else:
                self.tally.blame(where, [f"{error.code}: {error}"])
        except Exception:
            self.tally.blame(where, [format_exc(limit=-3)])
        else:
            return made
        return None
