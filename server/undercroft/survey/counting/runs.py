"""Whole runs as a persona plays them: a record of each main-line depth, the curves of many runs, and their targets."""

from collections import Counter
from collections.abc import Iterable
from math import inf, sqrt
from typing import NamedTuple

from undercroft.engine.finish.targets import RunFigure, Target
from undercroft.play.playing import Play
from undercroft.survey.counting.bins import Tallies

_SIGMAS = 1.959964
"""Half the width of a 95% interval, in standard errors."""
MEANS: tuple[RunFigure, ...] = ("turns", "damage", "alert")


class DepthRecord(NamedTuple):
    """What became of a hero at one depth of the main line, and in the branches whose stairs are on it."""

    depth: int
    alive: bool
    """Whether it has not been killed by the end of this depth. A run that ended in any other way stays alive."""
    is_played: bool = False
    """False for a depth that the hero went round, or that lies below the end of its run. That has no other figures."""
    turns: int = 0
    damage: int = 0
    alert: float = 0
    """The alert with which the hero left."""


def depth_records(plays: Iterable[Play], depths: range) -> list[DepthRecord]:
    """Gives a record for each of the `depths`, from the plays of one run that begins on the first of them.

    A level that fails raises its error from `plays`. Such a run has no records, and so counts in no curve.
    """
    played: dict[int, DepthRecord] = {}
    depth = depths[0]
    for play in plays:
        depth = depth if play.level["branch"] else play.level["depth"]
        world, earlier = play.world, played.get(depth, DepthRecord(depth, True))
        turns, damage = earlier.turns + world.turn, earlier.damage + world.damage_taken
        played[depth] = DepthRecord(depth, play.outcome != "dead", True, turns, damage, round(world.walk.alert, 2))
    died_on = next((record.depth for record in played.values() if not record.alive), inf)
    return [played.get(depth, DepthRecord(depth, depth < died_on)) for depth in depths]


class Measure(NamedTuple):
    """A figure at one depth, with its 95% interval and the number of runs behind it."""

    value: float
    low: float
    high: float
    runs: int


def wilson(hits: int, count: int) -> Measure:
    """A share as a percent, with Wilson's interval.

    >>> wilson(41, 50)
    Measure(value=82.0, low=69.2, high=90.23, runs=50)
    """
    share, spread = hits / count, _SIGMAS**2 / count
    middle = (share + spread / 2) / (1 + spread)
    reach = sqrt(share * (1 - share) * spread + spread**2 / 4) / (1 + spread)
    value, low, high = (round(100 * max(each, 0.0), 2) for each in (share, middle - reach, middle + reach))
    return Measure(value, low, high, count)


class Curves(Tallies):
    """Whole counts of one persona's records, which merge to the same result in any grouping."""

    def __init__(self, records: Iterable[DepthRecord] = ()) -> None:
        self._runs: Counter[tuple[int, RunFigure]] = Counter()
        self._sums: Counter[tuple[int, RunFigure]] = Counter()
        self._squares: Counter[tuple[int, RunFigure]] = Counter()
        """The sums and the squares are of hundredths."""
        self.add(records)

    def add(self, records: Iterable[DepthRecord]) -> None:
        for record in records:
            for figure in ("alive", *MEANS) if record.is_played else ("alive",):
                key, hundredths = (record.depth, figure), round(100 * getattr(record, figure))
                self._runs[key] += 1
                self._sums[key] += hundredths
                self._squares[key] += hundredths**2

    def measure(self, figure: RunFigure, depth: int) -> Measure | None:
        """The percent of all runs that are alive, or a mean over those that played the depth. None if no run counts."""
        key = depth, figure
        runs, total = self._runs[key], self._sums[key]
        if not runs:
            return None
        if figure == "alive":
            return wilson(total // 100, runs)
        variance = (runs * self._squares[key] - total**2) / (runs * max(runs - 1, 1))
        mean, reach = total / runs, _SIGMAS * sqrt(variance / runs)
        value, low, high = (round(max(each, 0.0) / 100, 2) for each in (mean, mean - reach, mean + reach))
        return Measure(value, low, high, runs)


class Reading(NamedTuple):
    """How a target fares at one depth."""

    depth: int
    wanted: float
    within: float
    measured: Measure | None

    @property
    def is_met(self) -> bool:
        """Whether the measured value is in the band. A depth that nobody played does not meet a target."""
        return self.measured is not None and round(abs(self.measured.value - self.wanted), 2) <= self.within


def readings(target: Target, curves: Curves, last: int) -> list[Reading]:
    """Holds a target against its persona's curves, at each depth of a run that has `last` depths."""
    return [
        Reading(depth, target.at(depth, last), target.within, curves.measure(target.figure, depth))
        for depth in range(1, last + 1)
    ]
