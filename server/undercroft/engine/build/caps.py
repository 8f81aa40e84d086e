"""How many more of each prefab a level may take: `max_per_map`, `max_per_run` and groups."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from undercroft.core.trace import Rejection
from undercroft.engine.run.copies import copies_of
from undercroft.engine.run.held import held_copies
from undercroft.engine.run.run_map import RunLevel, RunMap, level_names
from undercroft.library.drawings.prefab import Prefab

UNLIMITED = 2**20
CAPS = ("group", "max-per-map", "max-per-run", "once", "unique")


class Caps:
    def __init__(self, run: RunMap | None, level: RunLevel) -> None:
        """Count for one level of a run. Without a `run`, `max_per_run` is one more cap on this map."""
        self._run, self._level = run, level
        self.placed: Counter[Prefab] = Counter()
        self.group_holders: dict[str, Prefab] = {}
        self.once: dict[Prefab, dict[str, str]] = {}
        """For each prefab that a `once` requirement names, the label and the fate of each such requirement."""
        self._due: defaultdict[str, int] = defaultdict(int)
        self._shares: dict[Prefab, int] = {}

    def ration(self, prefabs: Iterable[Prefab], label: str, fate: str, *, due: int) -> None:
        """Allow these prefabs only for a `once` requirement, of which so many are `due` on this level."""
        for prefab in prefabs:
            self.once.setdefault(prefab, {})[label] = fate
        self._due[label] += due

    def refusal_once(self, prefab: Prefab) -> Rejection:
        return Rejection(prefab.id, "once", f"is kept for a requirement that {next(iter(self.once[prefab].values()))}")

    def add(self, prefab: Prefab) -> None:
        self.placed[prefab] += 1
        if self.once and (label := next((each for each in self.once.get(prefab, ()) if self._due[each]), None)):
            self._due[label] -= 1
        if prefab.spec.group:
            self.group_holders[prefab.spec.group] = prefab

    def left(self, prefab: Prefab) -> int:
        spec = prefab.spec
        if self.once and prefab in self.once:
            due = sum(self._due[label] for label in self.once[prefab])
            return 0 if spec.group in self.group_holders else due
        if spec.group:
            return 0 if spec.group in self.group_holders else min(1, self.run_share(prefab))
        return min(spec.max_per_map or UNLIMITED, self.run_share(prefab)) - self.placed.get(prefab, 0)

    def cap_reached(self, prefab: Prefab) -> str:
        """The name of the cap that a prefab has reached, given that no copy is `left`."""
        spec = prefab.spec
        if spec.group in self.group_holders:
            return "group"
        if prefab in self.once:
            return "once"
        return "max-per-map" if spec.max_per_map and self.placed[prefab] >= spec.max_per_map else "max-per-run"

    def refusal(self, prefab: Prefab) -> Rejection:
        """The cap that a prefab has reached, worded for the trace."""
        spec, cap = prefab.spec, self.cap_reached(prefab)
        if spec.group and cap == "group":
            holder = self.group_holders[spec.group]
            return Rejection(prefab.id, cap, f"'{holder.id}' is already the map's one '{spec.group}'")
        if cap == "once":
            return self.refusal_once(prefab)
        if cap == "max-per-map":
            return Rejection(prefab.id, cap, f"is placed {self.placed[prefab]} of at most {spec.max_per_map} times")
        if self._run is None:
            return Rejection(prefab.id, cap, f"is placed {spec.max_per_run} times, its `max_per_run`")
        dealt = copies_of(self._run, prefab)
        depths = level_names([each for each in self._run.levels.values() if each.id in dealt])
        detail = f"has {spec.max_per_run} a run, dealt to the first visit of {depths}"
        return Rejection(prefab.id, cap, detail)

    def run_share(self, prefab: Prefab) -> int:
        """How many of its `max_per_run` fall to this level."""
        if not prefab.spec.max_per_run:
            return UNLIMITED
        if self._run is None:
            return prefab.spec.max_per_run
        if prefab not in self._shares:
            held = held_copies(self._run.outline, prefab.ref).count(self._level.id)
            dealt = 0 if self._run.visit else copies_of(self._run, prefab).count(self._level.id)
            self._shares[prefab] = max(dealt - held, 0)
        return self._shares[prefab]
