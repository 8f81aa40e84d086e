"""Counts of levels that keep a few examples. They merge to the same result in any grouping."""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import floor
from typing import Any, Generic, Self, TypeVar

from undercroft.core.space.geometry import Point
from undercroft.survey.scope import EXAMPLES_KEPT, Example, example_dict

Key = TypeVar("Key", bound=Hashable)
DENSITY_BINS = 24


def earliest(*groups: Iterable[Example]) -> list[Example]:
    return sorted({example for group in groups for example in group})[:EXAMPLES_KEPT]


def bin_width(low: float, high: float, finest: float, most_bins: int) -> float:
    """Doubles `finest` until the range fits in `most_bins` bins. Doubling lets narrow bins merge into wide ones.

    >>> bin_width(3, 9, 1, 10), bin_width(3, 90, 1, 10), bin_width(10.1, 12.4, 0.25, 10)
    (1, 16, 0.25)
    """
    width = finest
    while floor(high / width) - floor(low / width) >= most_bins:
        width *= 2
    return width


class Tallies:
    """What one part of a survey has counted. Two parts merge field by field, and a field that is no count stays."""

    def merge(self, later: Self) -> None:
        for name, own in vars(self).items():
            if isinstance(own, Tallies):
                own.merge(vars(later)[name])
            elif isinstance(own, Counter):
                own.update(vars(later)[name])
            elif isinstance(own, int):
                setattr(self, name, own + vars(later)[name])


class Bins(Tallies, Generic[Key]):
    def __init__(self) -> None:
        self.counts: dict[Key, int] = {}
        self.examples: dict[Key, list[Example]] = {}

    def add(self, key: Key, examples: list[Example], count: int = 1) -> None:
        self.counts[key] = self.counts.get(key, 0) + count
        kept = self.examples.get(key, [])
        if examples and (len(kept) < EXAMPLES_KEPT or examples[0] < kept[-1]):
            self.examples[key] = earliest(kept, examples)

    def merge(self, later: Self) -> None:
        for key, count in later.counts.items():
            self.add(key, later.examples[key], count)

    def entry(self, key: Key, counted: str = "levels") -> dict[str, Any]:
        examples = [example_dict(example) for example in self.examples.get(key, ())]
        return {counted: self.counts.get(key, 0), "examples": examples}


def heat_map(cells: Bins[Point], size: Point) -> dict[str, Any]:
    listed = [{"at": list(cell), **cells.entry(cell, "count")} for cell in sorted(cells.counts)]
    return {"width": size[0], "height": size[1], "cells": listed}


class Density:
    """A two-dimensional histogram of two figures, whose bins widen as needed to keep their number bounded."""

    def __init__(self, finest: tuple[float, float]) -> None:
        self._widths = finest
        self._bins: Bins[tuple[float, float]] = Bins()
        """The bins are keyed by their lower edges."""

    def add(self, x: float, y: float, examples: list[Example], count: int = 1) -> None:
        across, up = self._widths
        self._bins.add((floor(x / across) * across, floor(y / up) * up), examples, count)

    def merge(self, other: "Density") -> None:
        edges = [*self._bins.counts, *other._bins.counts]
        if not edges:
            return
        across, up = (
            bin_width(min(values), max(values), max(widths), DENSITY_BINS)
            for values, *widths in zip(zip(*edges, strict=True), self._widths, other._widths, strict=True)
        )
        parts = [other._bins]
        if (across, up) != self._widths:
            parts.append(self._bins)
            self._widths, self._bins = (across, up), Bins()
        for part in parts:
            for key, count in part.counts.items():
                self.add(*key, part.examples[key], count)

    def to_dict(self) -> dict[str, Any]:
        cells = [{"from": list(key), **self._bins.entry(key)} for key in sorted(self._bins.counts)]
        return {"widths": list(self._widths), "cells": cells}
