"""How often a run has each branch, where its stairs and its key lie, how long it is, and who takes it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from undercroft.engine.run.run_map import RunMap
from undercroft.play.playing import Play
from undercroft.survey.counting.bins import Bins, Tallies
from undercroft.survey.counting.distributions import tidy
from undercroft.survey.scope import Example


class BranchTally(Tallies):
    def __init__(self) -> None:
        self._runs = 0
        self._lengths: Bins[tuple[str, int]] = Bins()
        self._places: Bins[tuple[str, str, str, int]] = Bins()
        """Counts runs by a branch's id, by `stairs` or `keys`, and by the branch and depth of the level with that."""
        self._taken: Counter[tuple[str, str]] = Counter()
        """Counts runs by a branch's id and the persona who went into it."""

    def add_run(self, run: RunMap, played: Mapping[str, Sequence[Play] | None]) -> None:
        self._runs += 1
        seed = int(run.seed)
        for planned, stairs_on, levels in run.open_branches:
            self._lengths.add((planned.id, len(levels)), [Example(seed, planned.id, 1)])
            keys = [("keys", level) for level in run.levels.values() if planned in level.keys]
            for what, level in (("stairs", run.levels[stairs_on]), *keys):
                example = Example(seed, level.branch_id or "", level.depth)
                self._places.add((planned.id, what, example.branch, example.depth), [example])
        for persona, plays in played.items():
            self._taken.update({(play.entered, persona) for play in plays or () if play.entered})

    def figures(self, branch: str, personas: Iterable[str]) -> dict[str, Any]:
        """The figures of one branch. There are none unless whole runs were counted."""
        if not self._runs:
            return {}
        lengths = sorted(length for name, length in self._lengths.counts if name == branch)
        runs = sum(self._lengths.counts[branch, length] for length in lengths)
        places: dict[str, list[dict[str, Any]]] = {"stairs": [], "keys": []}
        for key in sorted(key for key in self._places.counts if key[0] == branch):
            places[key[1]].append({"branch": key[2] or None, "depth": key[3], **self._places.entry(key, "runs")})
        return {
            "runs": runs,
            "share": tidy(runs / self._runs),
            **places,
            "lengths": [{"levels": length, **self._lengths.entry((branch, length), "runs")} for length in lengths],
            "taken": {persona: self._taken[branch, persona] for persona in personas},
        }
