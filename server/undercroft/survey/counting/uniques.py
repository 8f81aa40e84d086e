"""How often each thing with a `max_per_run` comes in a run, and where."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.params import Params
from undercroft.library.snapshot import Snapshot
from undercroft.survey.counting.bins import Bins, Tallies
from undercroft.survey.counting.distributions import tidy
from undercroft.survey.scope import Example


class UniqueTally(Tallies):
    def __init__(self) -> None:
        self._runs: Bins[tuple[str, int]] = Bins()
        """Counts runs by a thing's id and the number of its copies."""
        self._places: Counter[tuple[str, int | str]] = Counter()
        """Counts copies by a thing's id and their depth on the main line, or else their branch."""

    def add_run(self, builds: Sequence[Build[Params]]) -> None:
        """Counts a run from all its levels, those of its branches included."""
        seed = int(builds[0].run.seed)
        for thing in builds[0].uniques.caps:
            counts = [(each.level, each.canvas.counts[thing]) for each in builds if each.canvas.counts[thing]]
            for level, count in counts:
                self._places[thing, level.branch_id or level.depth] += count
            first = counts[0][0] if counts else builds[0].level
            example = Example(seed, first.branch_id or "", first.depth)
            self._runs.add((thing, sum(count for _, count in counts)), [example])

    def to_dict(self, library: Snapshot) -> dict[str, Any]:
        """The figures of each unique. It is empty if no whole run was counted."""
        caps = library.require_manifest().uniques if self._runs.counts else {}
        return {thing: {"max_per_run": cap, **self._figures(thing)} for thing, cap in caps.items()}

    def _figures(self, thing: str) -> dict[str, Any]:
        runs = {count: number for (name, count), number in sorted(self._runs.counts.items()) if name == thing}
        places = {place: count for (name, place), count in self._places.items() if name == thing}
        total = sum(runs.values())
        return {
            "runs": total,
            "share": tidy(1 - runs.get(0, 0) / total),
            "mean": tidy(sum(places.values()) / total),
            "counts": [{"count": count, **self._runs.entry((thing, count), "runs")} for count in runs],
            "by_depth": {str(each): places[each] for each in sorted(p for p in places if isinstance(p, int))},
            "by_branch": {each: places[each] for each in sorted(p for p in places if isinstance(p, str))},
        }
