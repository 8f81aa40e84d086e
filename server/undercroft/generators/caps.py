"""How many more of each prefab a level may take: `max_per_map`, `max_per_run` and groups."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from undercroft.core.chance import Chance, key_of
from undercroft.core.trace import Rejection
from undercroft.generators.plan import Plan
from undercroft.library.fields import slide, within
from undercroft.library.prefab import Prefab

UNLIMITED = 1 << 20
_MOST_PER_DEPTH = 64


class Caps:
    def __init__(self, plan: Plan[Any], run: Chance, depth: int, visit: int) -> None:
        self._plan, self._run, self._depth, self._visit = plan, run, depth, visit
        self.placed: Counter[Prefab] = Counter()
        self.group_holders: dict[str, Prefab] = {}
        self.required_count: Callable[[Prefab, int], int] = lambda prefab, depth: 0
        """How many of a prefab the recipe requires by name at a depth. Those are dealt first."""
        self._dealt: dict[Prefab, list[int]] = {}

    def add(self, prefab: Prefab) -> None:
        self.placed[prefab] += 1
        if prefab.spec.group:
            self.group_holders[prefab.spec.group] = prefab

    def left(self, prefab: Prefab) -> int:
        spec = prefab.spec
        if spec.group:
            return 0 if spec.group in self.group_holders else min(1, self.run_share(prefab))
        return min(spec.max_per_map or UNLIMITED, self.run_share(prefab)) - self.placed.get(prefab, 0)

    def refusal(self, prefab: Prefab) -> Rejection:
        """Why none is `left`."""
        spec, placed = prefab.spec, self.placed[prefab]
        if spec.group in self.group_holders:
            holder = self.group_holders[spec.group]
            return Rejection(prefab.id, "group", f"'{holder.id}' is already the map's one '{spec.group}'")
        if spec.max_per_map and placed >= spec.max_per_map:
            return Rejection(prefab.id, "max-per-map", f"is placed {placed} of at most {spec.max_per_map} times")
        depths = ", ".join(map(str, sorted(set(self._deal(prefab))))) or "none"
        detail = f"has {spec.max_per_run} a run, dealt to the first visit of depth {depths}"
        return Rejection(prefab.id, "max-per-run", detail)

    def run_share(self, prefab: Prefab) -> int:
        """How many of its `max_per_run` fall to this level."""
        if not prefab.spec.max_per_run:
            return UNLIMITED
        return 0 if self._visit else self._deal(prefab).count(self._depth)

    def _deal(self, prefab: Prefab) -> list[int]:
        """Its depths are dealt up front from the seed, so no level needs to know what others hold."""
        if prefab not in self._dealt:
            spec, plan = prefab.spec, self._plan
            depths = [depth for depth in range(1, plan.params.depths + 1) if within(spec.depth, depth)]
            required = [depth for depth in depths for _ in range(self.required_count(prefab, depth))]
            per_depth = 1 if spec.group else min(spec.max_per_map or UNLIMITED, spec.max_per_run, _MOST_PER_DEPTH)
            # A sliver of weight keeps a prefab of weight 0 within reach of a requirement by tag.
            tickets = self._run.about("max-per-run", prefab.source.folder, prefab.key).race(
                (key_of((depth, copy)), slide(spec.weight, plan.progress(depth)) or 1e-9, depth)
                for depth in depths
                for copy in range(required.count(depth), per_depth)
            )
            self._dealt[prefab] = (required + tickets)[: spec.max_per_run]
        return self._dealt[prefab]
