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
        """The reason for the miss. A plain `no-room` becomes the commonest reason among the free rooms."""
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
        """The difficulty of each chunk, and how many encounters it drew by weight, if the level is made of chunks."""
        self.setbacks: list[tuple[str, str]] = []
        """The ref of each machine or quest that was drawn and given up, and the commonest reason."""
