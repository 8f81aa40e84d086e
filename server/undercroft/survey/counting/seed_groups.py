"""Each figure's total over groups of seeds, so that two surveys of the same seeds can be compared like with like."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Self

from undercroft.survey.counting.bins import Tallies
from undercroft.survey.counting.distributions import tidy
from undercroft.survey.counting.figures import Figures, is_of_a_play
from undercroft.survey.scope import Example

GROUPS = 64
"""A seed's group is `seed % GROUPS`, so a survey of at most this many seeds has one seed in each group."""
_UNITS = 10**6
"""Totals are whole millionths, so that no order of work changes a digit."""


def _zeros() -> list[int]:
    return [0] * GROUPS


class SeedGroups(Tallies):
    def __init__(self) -> None:
        self._levels = _zeros()
        self._totals: dict[str, list[int]] = defaultdict(_zeros)
        self._played: dict[str, list[int]] = defaultdict(_zeros)
        """The levels that have each figure of a play."""

    def add(self, levels: Sequence[tuple[Example, Figures]]) -> None:
        for example, figures in levels:
            group = example.seed % GROUPS
            self._levels[group] += 1
            for name, value in figures.items():
                self._totals[name][group] += round(value * _UNITS)
                if is_of_a_play(name):
                    self._played[name][group] += 1

    def merge(self, later: Self) -> None:
        pairs = [(self._levels, later._levels)]
        pairs += [(self._totals[name], totals) for name, totals in later._totals.items()]
        pairs += [(self._played[name], levels) for name, levels in later._played.items()]
        for ours, theirs in pairs:
            ours[:] = map(sum, zip(ours, theirs, strict=True))

    def to_dict(self) -> dict[str, Any]:
        totals = {name: [tidy(total / _UNITS) for total in self._totals[name]] for name in sorted(self._totals)}
        played = {"played": dict(sorted(self._played.items()))} if self._played else {}
        return {"levels": self._levels, "totals": totals, **played}
