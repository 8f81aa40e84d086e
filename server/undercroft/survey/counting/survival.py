"""What a survey makes of one persona's whole runs: how they ended, their curves, and how those meet their targets."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from undercroft.engine.finish.targets import Target
from undercroft.play.playing import Play
from undercroft.survey.counting.bins import Bins, Tallies
from undercroft.survey.counting.playtests import killer_of
from undercroft.survey.counting.runs import MEANS, Curves, Measure, depth_records, readings
from undercroft.survey.specimens import example_of


class RunTally(Tallies):
    def __init__(self, depths: range) -> None:
        self._depths, self._curves = depths, Curves()
        self._outcomes: Counter[str] = Counter()
        self._failed = 0
        self._killers: Bins[tuple[int, str]] = Bins()

    def add(self, plays: Sequence[Play] | None) -> None:
        """Counts a run. None stands for one that met a level that failed."""
        if plays is None:
            self._failed += 1
            return
        records, last = depth_records(plays, self._depths), plays[-1]
        self._curves.add(records)
        self._outcomes[last.outcome] += 1
        if died_on := next((record.depth for record in records if not record.alive), None):
            self._killers.add((died_on, killer_of(last)), [example_of(last)])

    def to_dict(self) -> dict[str, Any]:
        curves = {
            figure: {depth: measure for depth in self._depths if (measure := self._curves.measure(figure, depth))}
            for figure in ("alive", *MEANS)
        }
        killers: dict[int, dict[str, Any]] = {depth: {} for depth in self._depths}
        for (depth, name), _ in sorted(self._killers.counts.items(), key=lambda item: (-item[1], item[0])):
            killers[depth][name] = self._killers.entry((depth, name), "runs")
        return {
            "count": self._outcomes.total(),
            "failed": self._failed,
            "outcomes": dict(sorted(self._outcomes.items())),
            "alive": [
                {"depth": depth, "percent": value, "low": low, "high": high, "killers": killers[depth]}
                for depth, (value, low, high, _) in curves["alive"].items()
            ],
            **{
                figure: [
                    {"depth": depth, "mean": value, "low": low, "high": high, "runs": runs}
                    for depth, (value, low, high, runs) in curves[figure].items()
                ]
                for figure in MEANS
            },
        }

    def held_against(self, target: Target) -> dict[str, Any]:
        depths = [
            {"depth": each.depth, "wanted": each.wanted, "met": each.is_met}
            | (each.measured._asdict() if each.measured else dict.fromkeys(Measure._fields))
            for each in readings(target, self._curves, self._depths[-1])
        ]
        about = {"persona": target.persona, "figure": target.figure, "within": target.within}
        return about | {"met": all(each["met"] for each in depths), "depths": depths}
