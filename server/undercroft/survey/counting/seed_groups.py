"""Each figure's total over groups of seeds, so that two surveys of the same seeds can be compared like with like."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from undercroft.survey.counting.distributions import tidy
from undercroft.survey.counting.figures import Figures
from undercroft.survey.scope import Example

GROUPS = 64
"""A seed's group is `seed % GROUPS`, so a survey of at most this many seeds has one seed in each group."""
_UNITS = 10**6
"""Totals are whole millionths, so that no order of work changes a digit."""


def _zeros() -> list[int]:
    return [0] * GROUPS


class SeedGroups:
    def __init__(self) -> None:
        self._levels = _zeros()
        self._totals: dict[str, list[int]] = defaultdict(_zeros)

    def add(self, levels: Sequence[tuple[Example, Figures]]) -> None:
        for (seed, _), figures in levels:
            group = seed % GROUPS
            self._levels[group] += 1
            for name, value in figures.items():
                self._totals[name][group] += round(value * _UNITS)

    def merge(self, later: "SeedGroups") -> None:
        for ours, theirs in ((self._levels, later._levels), *((self._totals[n], t) for n, t in later._totals.items())):
            ours[:] = map(sum, zip(ours, theirs, strict=True))

    def to_dict(self) -> dict[str, Any]:
        totals = {name: [tidy(total / _UNITS) for total in self._totals[name]] for name in sorted(self._totals)}
        return {"levels": self._levels, "totals": totals}
