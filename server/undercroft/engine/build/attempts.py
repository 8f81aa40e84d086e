"""What was tried for a level and left no mark on it. It is cheap enough to keep without a trace."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from undercroft.engine.recipe.placeholders import Placeholder, fit
from undercroft.library.kinds.encounters import Encounter


class Miss(NamedTuple):
    """An encounter that was drawn and could not be placed."""

    encounter: Encounter
    reason: str
    free: Sequence[Placeholder]

    def exact_reason(self) -> str:
        """For `no-room`, what most of the free rooms had against it."""
        if self.reason != "no-room" or not self.free:
            return self.reason
        reasons = Counter(fit(self.encounter, room).reason or "near-start" for room in self.free)
        return reasons.most_common(1)[0][0]


class AttemptLog:
    def __init__(self) -> None:
        self.wanted = 0
        """How many rooms were to be filled."""
        self.misses: list[Miss] = []
        self.parts: list[tuple[int, int]] = []
        """For a level of chunks, each one's depth and how many encounters it drew by weight."""
        self.setbacks: list[tuple[str, str]] = []
        """The ref of each machine or quest that was drawn and given up, and the commonest reason."""
