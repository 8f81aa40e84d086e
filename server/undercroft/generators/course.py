"""A run: which recipe makes each depth, and what is dealt over the depths up front.

Everything here follows from the seed and the library alone, so no level needs to know what another holds.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from undercroft.core.arithmetic import add_up
from undercroft.core.chance import Chance, key_of
from undercroft.generators.plan import Plan
from undercroft.library.event_schema import EventFile
from undercroft.library.fields import slide, within
from undercroft.library.prefab import Prefab
from undercroft.library.source import Source

_MOST_PER_DEPTH = 64
_SLIVER = 1e-9


class Event(NamedTuple):
    source: Source
    spec: EventFile
    why: str

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.source.id}


class Course:
    """One seed's run of a recipe."""

    def __init__(self, lead: Plan[Any], plans: Sequence[Plan[Any] | None], seed: str) -> None:
        """`plans` has one for each depth; None where that depth is handed to a broken recipe."""
        self.lead, self.seed = lead, seed
        self.plans = {depth: plan for depth, plan in enumerate(plans, 1) if plan}
        self._chance = Chance.of(seed)
        self._dealt: dict[str, list[int]] = {}

    def level_chance(self, depth: int, visit: int = 0) -> Chance:
        return self._chance.about("level", depth, visit)

    def depths_of(self, prefab: Prefab) -> list[int]:
        """The depth of each copy that its `max_per_run` allows. Depths that require it by name come first."""
        if prefab.ref not in self._dealt:
            spec = prefab.spec
            per_depth = 1 if spec.group else min(spec.max_per_map or _MOST_PER_DEPTH, spec.max_per_run)
            required, tickets = [], []
            for depth, plan, weight in self._open_depths(prefab):
                count = plan.params.required_count(
                    plan.library, prefab.ref, lambda d=depth: self.level_chance(d), depth
                )
                required += [depth] * count
                # A sliver of weight keeps a prefab of weight 0 within reach of a requirement by tag.
                tickets += [(key_of((depth, copy)), weight or _SLIVER, depth) for copy in range(count, per_depth)]
            drawn = self._chance.about("max-per-run", prefab.source.folder, prefab.key).race(tickets)
            self._dealt[prefab.ref] = (required + drawn)[: spec.max_per_run]
        return self._dealt[prefab.ref]

    def events_at(self, depth: int, flags: frozenset[str]) -> list[Event]:
        """How many events the run has, which and where are settled whatever the flags, which can only call one off."""
        odds = self.lead.params.events_per_run
        if not any(odds):
            return []
        chance = self._chance.about("events")
        count = chance.winner([(key_of(number), percent, number) for number, percent in enumerate(odds)])
        found: list[Event] = []
        taken: list[int] = []
        for key, source, spec, depths in chance.about("which").race(self._event_entrants())[:count] if count else ():
            order = chance.about("where", key).race(depths)
            taken.append(next((each for each in order if each not in taken), order[0]))
            if taken[-1] == depth and flags.issuperset(spec.when) and flags.isdisjoint(spec.unless):
                found.append(Event(source, spec, f"number {len(taken)} of this run's {count}, dealt to depth {depth}"))
        return found

    def _open_depths(self, prefab: Prefab) -> list[tuple[int, Plan[Any], float]]:
        def gather() -> list[tuple[int, Plan[Any], float]]:
            return [
                (depth, plan, slide(prefab.spec.weight, plan.progress(depth)))
                for depth, plan in self.plans.items()
                if within(prefab.spec.depth, depth) and plan.may_place(prefab.source)
            ]

        depths: list[tuple[int, Plan[Any], float]] = self.lead.derived.get(("open depths", prefab.ref), gather)
        return depths

    def _event_entrants(self) -> list[Any]:
        """Each event, weighted by its mean weight over the depths that it may have, with a race among those."""

        def gather() -> list[Any]:
            library, entrants = self.lead.library, []
            for source, spec in library.events:
                depths = [
                    (key_of(depth), weight, depth)
                    for depth, plan in self.plans.items()
                    if within(spec.depth, depth) and plan.params.admits(spec) and "events" in plan.generator.folders
                    if (weight := slide(spec.weight, self.lead.progress(depth)))
                ]
                if depths:
                    key = library.key_of(source.ref)
                    mean = add_up(weight for _, weight, _ in depths) / len(depths)
                    entrants.append((key_of(key), mean, (key, source, spec, depths)))
            return entrants

        entrants: list[Any] = self.lead.derived.get("events", gather)
        return entrants
