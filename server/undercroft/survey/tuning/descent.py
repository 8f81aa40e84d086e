"""Settles the knobs one depth after another, from the top down.

Each depth aims at the share of heroes alive so far, so that one depth's error is not handed on. Forecasts only choose
what to try: whatever is proposed has been played.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import exp, fsum, inf, log
from statistics import median
from typing import NamedTuple

from undercroft.survey.tuning.forecast import (
    USUAL_SLOPES,
    Response,
    error_of,
    figures_of,
    leeway_of,
    offset_of,
    slack_of,
    strains_of,
)
from undercroft.survey.tuning.knobs import BudgetKnob, Knob, Row, Rows, level_of
from undercroft.survey.tuning.legs import mean_reckoning
from undercroft.survey.tuning.trials import Bench, Spot, Trial, Working

MOST_TRIALS = 9
"""The most trials of one knob at one depth."""
_LONGEST_STEP = log(4)
_FINEST_STEP = 0.02
_WORTH_A_TRIAL = 0.08
"""A trial must promise to bring the figures nearer by this share of their bands."""


class _Aim(NamedTuple):
    value: float
    slack: float
    within: float
    is_settled: bool
    """Whether it is for a depth above, which counts only once it is pushed out of its slack."""


class _Aims:
    """What the search at one depth aims at: that depth's targets, without unsettling the depths above."""

    def __init__(self, bench: Bench, trial: Trial, depth: int) -> None:
        self._aims: dict[Spot, _Aim] = {}
        self._alive = {(index, depth) for index, target in enumerate(bench.targets) if target.figure == "alive"}
        for (index, at), reading in trial.readings.items():
            value, slack = reading.wanted, slack_of(reading)
            if at < depth:
                slack = max(leeway_of(reading), abs(error_of(reading)) + 0.01)
            elif bench.targets[index].figure == "alive":
                # The dead stay dead, and a depth at which hardly anyone dies need not be emptied to save the last.
                above = trial.readings[index, at - 1].measured if at > 1 else None
                ceiling = (above.value if above else 100) - slack / 2
                value, slack = (ceiling, slack / 2 + 0.01) if ceiling < value else (value, slack)
            self._aims[index, at] = _Aim(value, slack, max(reading.within, 0.01), at < depth)

    def are_met(self, figures: Mapping[Spot, float]) -> bool:
        return all(abs(figure - self._aims[spot].value) <= self._aims[spot].slack for spot, figure in figures.items())

    def is_deadly(self, figures: Mapping[Spot, float]) -> bool:
        return any(
            figures[spot] < self._aims[spot].value - self._aims[spot].within for spot in self._alive & {*figures}
        )

    def distance(self, figures: Mapping[Spot, float]) -> float:
        """How far off the figures are, in bands. The worst of them counts most."""
        aims = ((self._aims[spot], figure) for spot, figure in figures.items())
        errors = ((aim, abs(figure - aim.value)) for aim, figure in aims)
        shares = ((2 * max(error - aim.slack, 0) if aim.is_settled else error) / aim.within for aim, error in errors)
        return float(fsum(share**4 for share in shares) ** 0.25)


class Descent:
    def __init__(self, bench: Bench, knobs: Sequence[Knob], before: Trial) -> None:
        self._bench, self._knobs, self._targets = bench, knobs, bench.targets
        self._slopes = {knob: [USUAL_SLOPES[target.figure] for target in bench.targets] for knob in knobs}
        self.trial = before
        """The trial of the numbers that are settled so far."""
        self.responses: dict[tuple[Knob, int], Response] = {}
        self.emptied: dict[int, Trial] = {}
        """For each depth that was tried with a budget for threat at 0, that trial."""

    def settle(self, depth: int) -> Working[None]:
        """Turns the knobs that apply at a depth, in their order, until its targets are met or nothing helps."""
        self.trial = yield from self._bench.trial(self.trial, self.trial.setting, depth)
        knobs, aims = [knob for knob in self._knobs if depth in knob.depths], _Aims(self._bench, self.trial, depth)
        # With several knobs and targets, turning one knob can upset what another had met.
        for _ in range(3 if len(knobs) > 1 and len(self._targets) > 1 else 1):
            setting = self.trial.setting
            for knob in knobs:
                yield from self._turn(knob, depth, aims)
            if self.trial.setting == setting:
                break

    def _turn(self, knob: Knob, depth: int, aims: _Aims) -> Working[None]:
        first = self.trial.setting[knob][depth - 1]
        response = self.responses[knob, depth] = Response(knob, depth, self._targets, self._slopes[knob])
        response.add(level_of(first), strains_of(self._targets, self.trial.readings))
        trials, barred = {first: self.trial}, [-inf, inf]

        def forecast(row: Row) -> dict[Spot, float]:
            return figures_of(self._targets, response.at(level_of(row)))

        def cost(row: Row) -> float:
            """Among rows that do about as well, the one that moves the knob least is the best."""
            moved = log((level_of(row) + offset_of(knob)) / (level_of(first) + offset_of(knob)))
            return aims.distance(forecast(row)) + _WORTH_A_TRIAL * abs(moved)

        best = first
        for _ in range(MOST_TRIALS):
            untried = [row for row in _rows_near(knob, depth, trials) if barred[0] < level_of(row) < barred[1]]
            if aims.are_met(forecast(best)) or not untried:
                break
            row = min(untried, key=cost)
            if cost(row) > cost(best) - _WORTH_A_TRIAL:
                resorts = _last_resorts(knob, depth, first, trials, untried, is_deadly=aims.is_deadly(forecast(best)))
                if aims.distance(forecast(best)) <= 1 or not resorts:
                    break
                row = resorts[0]
            trial = yield from self._tried(knob, depth, row)
            if trial is None or _is_full(knob, depth, trial):
                barred[trial is not None or level_of(row) > level_of(first)] = level_of(row)
            if trial:
                trials[row] = trial
                response.add(level_of(row), strains_of(self._targets, trial.readings))
                best = min(trials, key=cost)
        if knob.is_threat and (emptied := trials.get(knob.row(0, depth))):
            self.emptied[depth] = emptied
        self.trial, self._slopes[knob] = trials[best], response.slopes(level_of(best))

    def _tried(self, knob: Knob, depth: int, row: Row) -> Working[Trial | None]:
        setting = {**self.trial.setting, knob: _continued(knob, self.trial.setting[knob], depth, row, self._bench.last)}
        return self._bench.trial_if_allowed(self.trial, setting, depth)


def _last_resorts(
    knob: Knob, depth: int, first: Row, tried: Mapping[Row, Trial], untried: Sequence[Row], *, is_deadly: bool
) -> list[Row]:
    """What is still worth a trial when a target is missed and no row is forecast to help.

    A deadly depth is tried with no threat at all. Another knob that has been turned one way only is turned the other.
    """
    if knob.is_threat:
        return [row for row in [knob.row(0, depth)] if is_deadly and row not in tried]
    levels, start = list(map(level_of, tried)), level_of(first)
    lower = [untried[0]] if min(levels) == start > level_of(untried[0]) else []
    return lower + ([untried[-1]] if max(levels) == start < level_of(untried[-1]) else [])


def _is_full(knob: Knob, depth: int, trial: Trial) -> bool:
    """Whether the levels hold so much less than a budget's `least` that raising it can do nothing."""
    reckoning = mean_reckoning(trial.legs, depth, knob.budget.prop) if isinstance(knob, BudgetKnob) else None
    return bool(reckoning and reckoning.total < reckoning.least / 2 and reckoning.least > 20 * offset_of(knob))


def _rows_near(knob: Knob, depth: int, tried: Mapping[Row, Trial]) -> Iterator[Row]:
    """The untried rows among those that were tried and one step beyond them, from the lowest."""
    offset, levels = offset_of(knob), list(map(level_of, tried))
    lowest, highest = log(min(levels) + offset) - _LONGEST_STEP, log(max(levels) + offset) + _LONGEST_STEP
    places = (lowest + step * _FINEST_STEP for step in range(int((highest - lowest) / _FINEST_STEP) + 1))
    rows = dict.fromkeys(knob.row(min(max(exp(place) - offset, 0), knob.limit), depth) for place in places)
    return (row for row in rows if row not in tried)


def _continued(knob: Knob, rows: Rows, depth: int, row: Row, last: int) -> Rows:
    """The rows with another at one depth, and with a guess for each depth below it.

    The guesses are where the next searches start, and what the levels of branches are played with meanwhile.
    """
    levels = {each: level_of(rows[each - 1]) for each in knob.depths if each < depth} | {depth: level_of(row)}
    recent = list(levels)[-3:] if len(levels) > 2 else [depth]

    def guess(below: int, above: int) -> float:
        """A depth that stayed near the file's number vouches for the file's shape. Any other is just repeated."""
        old, new = level_of(knob.original[above - 1]), levels[above]
        return level_of(knob.original[below - 1]) * new / old if old and 0.7 < new / old < 1.4 else new

    levels |= {each: median(guess(each, above) for above in recent) for each in knob.depths if each > depth}
    turned = {each: knob.row(level, each) for each, level in levels.items()} | {depth: row}
    turned |= {each: rows[each - 1] for each in knob.depths if each < depth and rows != knob.original}
    first, final = knob.depths[0], knob.depths[-1]
    return (*(turned[min(max(each, first), final)] for each in range(1, last + 1)), *rows[last:])
