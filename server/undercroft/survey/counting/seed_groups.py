"""Each figure's total over groups of seeds, so that two surveys of the same seeds can be compared like with like."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from undercroft.survey.counting.bins import Tallies
from undercroft.survey.counting.distributions import tidy
from undercroft.survey.counting.figures import Figures, is_of_a_play
from undercroft.survey.scope import Example

GROUPS = 64
"""A seed's group is `seed % GROUPS`, so a survey of at most this many seeds has one seed in each group."""
_UNITS = 10**6
"""Totals are whole millionths, so that no order of work changes a digit."""


class SeedGroups(Tallies):
    def __init__(self) -> None:
        self._levels: Counter[int] = Counter()
        self._totals: Counter[tuple[str, int]] = Counter()
        self._played: Counter[tuple[str, int]] = Counter()
        """Counts the levels that have a figure of a play, by its name and their group."""

    def add(self, levels: Sequence[tuple[Example, Figures]]) -> None:
        for example, figures in levels:
            group = example.seed % GROUPS
            self._levels[group] += 1
            for name, value in figures.items():
                self._totals[name, group] += round(value * _UNITS)
                if is_of_a_play(name):
                    self._played[name, group] += 1

    def to_dict(self) -> dict[str, Any]:
        groups, names = range(GROUPS), sorted({name for name, _ in self._totals})
        totals = {name: [tidy(self._totals[name, group] / _UNITS) for group in groups] for name in names}
        played = {name: [self._played[name, group] for group in groups] for name in filter(is_of_a_play, names)}
        levels = [self._levels[group] for group in groups]
        return {"levels": levels, "totals": totals, **({"played": played} if played else {})}
