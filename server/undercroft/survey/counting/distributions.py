"""How often each figure had each value. Only whole counts are added up, so no order of work changes a digit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import floor, fsum, sqrt
from typing import Any, Self

from undercroft.survey.counting.bins import Bins, Tallies, bin_width, earliest
from undercroft.survey.counting.figures import Figures, finest_bin, is_of_a_play
from undercroft.survey.scope import EXAMPLES_KEPT, Example, row_of

_HISTOGRAM_BINS = 32


def tidy(number: float) -> float:
    """Rounds to six decimal places, and gives a whole number as an `int`."""
    rounded = round(number, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def spread_of(counts: Mapping[float, int]) -> dict[str, Any]:
    """Summarises a figure, given the number of levels that have each value.

    >>> spread_of({0: 1, 2: 2, 4: 1})
    {'total': 8, 'mean': 2, 'sd': 1.414214, 'min': 0, 'max': 4, 'none': 0.25}
    """
    levels = max(sum(counts.values()), 1)
    total = fsum(value * count for value, count in counts.items())
    variance = fsum((value - total / levels) ** 2 * count for value, count in counts.items()) / levels
    numbers = {"total": total, "mean": total / levels, "sd": sqrt(variance)}
    numbers |= {"min": min(counts, default=0), "max": max(counts, default=0), "none": counts.get(0, 0) / levels}
    return {name: tidy(number) for name, number in numbers.items()}


class Distributions(Tallies):
    def __init__(self, levels: Sequence[tuple[Example, Figures]] = (), branch: str | None = None) -> None:
        """Counts the values of each figure by `row_of`, and keeps the first few levels with each value as examples."""
        rows = [row_of(example, branch) for example, _ in levels]
        self.levels = Counter(rows)
        self._first = [example for example, _ in levels[:EXAMPLES_KEPT]]
        # Most figures of a level are 0, so those are counted by subtraction.
        self._counts: Counter[tuple[str, int | str, float]] = Counter()
        self._examples: dict[tuple[str, float], list[Example]] = defaultdict(list)
        for row, (example, figures) in zip(rows, levels, strict=True):
            counted = [item for item in figures.items() if item[1] or is_of_a_play(item[0])]
            self._counts.update([(name, row, value) for name, value in counted])
            for item in counted:
                if len(kept := self._examples[item]) < EXAMPLES_KEPT:
                    kept.append(example)
        self._zeros = {
            name: list(islice((example for example, figures in levels if not figures.get(name)), EXAMPLES_KEPT))
            for name in {name for name, _ in self._examples}
        }

    def merge(self, later: Self) -> None:
        super().merge(later)
        for key, examples in later._examples.items():
            kept = self._examples[key]
            kept += examples[: EXAMPLES_KEPT - len(kept)]
        for name in self._zeros.keys() | later._zeros.keys():
            self._zeros[name] = (self._without(name) + later._without(name))[:EXAMPLES_KEPT]
        self._first = earliest(self._first, later._first)

    def summaries(self, names: Iterable[str]) -> dict[str, dict[str, Any]]:
        """Summarises the figures in `names`, and any others that some level had."""
        rows = sorted(self.levels, key=lambda row: (isinstance(row, str), row))
        found: dict[str, dict[int | str, Counter[float]]] = {
            name: {row: Counter() for row in rows} for name in [*names, *sorted(self._zeros)]
        }
        for (name, row, value), count in self._counts.items():
            found[name][row][value] = count
        return {name: self._summary(name, by_row) for name, by_row in found.items()}

    def _without(self, name: str) -> list[Example]:
        """The first few levels in which the figure is 0 or absent."""
        return self._zeros.get(name, self._first)

    def _summary(self, name: str, by_row: dict[int | str, Counter[float]]) -> dict[str, Any]:
        def spread(counts: Counter[float]) -> dict[str, Any]:
            return spread_of(counts) | ({"levels": counts.total()} if is_of_a_play(name) else {})

        overall: Counter[float] = Counter()
        tables: dict[str, dict[str, Any]] = {"by_depth": {}}
        for row, counts in by_row.items():
            if not is_of_a_play(name) and (zeros := self.levels[row] - counts.total()):
                counts[0] = zeros
            overall.update(counts)
            if counts:
                tables.setdefault("by_branch" if isinstance(row, str) else "by_depth", {})[str(row)] = spread(counts)
        return {**spread(overall), **tables, "histogram": self._histogram(name, overall) if overall else []}

    def _histogram(self, name: str, counts: Mapping[float, int]) -> list[dict[str, Any]]:
        """Lists a figure's bars. Each runs from `from` up to, but not including, `to`."""
        width = bin_width(min(counts), max(counts), finest_bin(name), _HISTOGRAM_BINS)
        bars: Bins[int] = Bins()
        for value, count in counts.items():
            examples = self._examples.get((name, value)) or self._without(name)
            bars.add(floor(value / width), examples, count)
        return [
            {"from": tidy(bar * width), "to": tidy((bar + 1) * width), **bars.entry(bar)}
            for bar in range(min(bars.counts), max(bars.counts) + 1)
        ]
