"""How often a persona traces a plot's villain in its whole runs."""

from collections.abc import Sequence
from typing import Any

from undercroft.play.narration import break_text
from undercroft.play.playing import Play
from undercroft.play.report import plot_findings
from undercroft.survey.counting.bins import Bins, Tallies
from undercroft.survey.specimens import example_of


class TraceTally(Tallies):
    """How often one persona traced and stopped each plot's villain, and where the trail broke otherwise."""

    def __init__(self) -> None:
        self._fates: Bins[tuple[str, str]] = Bins()
        self._breaks: Bins[tuple[str, int, str, str]] = Bins()

    def add(self, plays: Sequence[Play]) -> None:
        plots = dict.fromkeys(clue["plot"] for play in plays for clue in play.level.get("clues", ()))
        deepest = next(example_of(play) for play in reversed(plays) if not play.level["branch"])
        for plot in plot_findings(plays[-1], plots, deepest.depth):
            broke = plot["broke"]
            example = deepest._replace(depth=plot["traced"] or broke["depth"] or 1)
            for fate in ("runs", *(fate for fate in ("traced", "stopped") if plot[fate])):
                self._fates.add((plot["id"], fate), [example])
            if broke:
                self._breaks.add((plot["id"], broke["depth"] or 0, broke["why"], break_text(broke)), [example])

    def to_dict(self) -> dict[str, Any]:
        return {plot: self._of(plot) for plot in sorted({plot for plot, _ in self._fates.counts})}

    def _of(self, plot: str) -> dict[str, Any]:
        breaks = [
            {"depth": key[1] or None, "why": key[2], "text": key[3], **self._breaks.entry(key, "runs")}
            for key in sorted(self._breaks.counts)
            if key[0] == plot
        ]
        fates = {fate: self._fates.counts.get((plot, fate), 0) for fate in ("runs", "traced", "stopped")}
        return fates | {"breaks": breaks}
