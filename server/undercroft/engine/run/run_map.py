"""A run: which recipe makes each depth, and what is dealt over the depths up front.

Everything here follows from the seed and the library alone, so no level needs to know what another holds.
"""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from undercroft.core.arithmetic import add_up
from undercroft.core.chance import Chance, Entrant, key_of
from undercroft.core.memo import Keeper, kept
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.events import EventFile
from undercroft.library.models.fields import slide, within
from undercroft.library.source import Source

_MOST_PER_DEPTH = 64
_SLIVER = 1e-9


class Event(NamedTuple):
    source: Source
    spec: EventFile
    why: str


class _Candidate(NamedTuple):
    key: str
    source: Source
    spec: EventFile
    depths: list[Entrant[int]]


class RunPlan(Keeper):
    """What is the same for every seed's run of a recipe."""

    def __init__(self, lead: Plan[Params], plans: Mapping[int, Plan[Params]]) -> None:
        """`lead` is the plan of the recipe that was asked for. `plans` make its depths; a broken recipe's have none."""
        super().__init__()
        self.lead, self.plans = lead, plans


class RunSchedule:
    """One seed's run of a recipe."""

    def __init__(self, run: RunPlan, seed: str) -> None:
        self.run, self.lead, self.plans, self.seed = run, run.lead, run.plans, seed
        self.chance = Chance.of(seed)
        self.forced_plot: Source | None = None
        """The one that the run has, instead of those that it would draw."""
        self._dealt: dict[str, list[int]] = {}

    def level_chance(self, depth: int, visit: int = 0) -> Chance:
        return self.chance.about("level", depth, visit)

    def depths_of(self, prefab: Prefab) -> list[int]:
        """The depth of each copy that its `max_per_run` allows. Depths that require it by name come first."""
        if prefab.ref not in self._dealt:
            spec = prefab.spec
            per_depth = 1 if spec.group else min(spec.max_per_map or _MOST_PER_DEPTH, spec.max_per_run)
            required, tickets = [], []
            for depth, plan, weight in _open_depths(self.run, prefab):
                count = plan.params.required_count(plan.library, prefab.ref, partial(self.level_chance, depth), depth)
                required += [depth] * count
                # A sliver of weight keeps a prefab of weight 0 within reach of a requirement by tag.
                tickets += [(key_of((depth, copy)), weight or _SLIVER, depth) for copy in range(count, per_depth)]
            drawn = self.chance.about("max-per-run", prefab.source.folder, prefab.key).race(tickets)
            self._dealt[prefab.ref] = (required + drawn)[: spec.max_per_run]
        return self._dealt[prefab.ref]

    def events_at(self, depth: int, flags: frozenset[str]) -> list[Event]:
        """How many events the run has, which and where are settled whatever the flags, which can only call one off."""
        odds = self.lead.params.events_per_run
        if not any(odds):
            return []
        chance = self.chance.about("events")
        count = chance.winner([(key_of(number), percent, number) for number, percent in enumerate(odds)])
        found: list[Event] = []
        taken: list[int] = []
        drawn = chance.about("which").race(_event_entrants(self.run))[:count] if count else []
        for key, source, spec, depths in drawn:
            order = chance.about("where", key).race(depths)
            taken.append(next((each for each in order if each not in taken), order[0]))
            if taken[-1] == depth and flags.issuperset(spec.when) and flags.isdisjoint(spec.unless):
                found.append(Event(source, spec, f"number {len(taken)} of this run's {count}, dealt to depth {depth}"))
        return found


@kept(4096, key=lambda prefab: prefab.ref)
def _open_depths(run: RunPlan, prefab: Prefab) -> list[tuple[int, Plan[Params], float]]:
    """Each depth at which a prefab may appear, with the plan that makes it and the prefab's weight there."""
    return [
        (depth, plan, slide(prefab.spec.weight, plan.progress(depth)))
        for depth, plan in run.plans.items()
        if within(prefab.spec.depth, depth) and plan.may_place(prefab.source)
    ]


@kept()
def _event_entrants(run: RunPlan) -> list[Entrant[_Candidate]]:
    """Each event, weighted by its mean weight over the depths that it may have."""
    lead, plans, entrants = run.lead, run.plans, []
    for source, spec in lead.library.events:
        depths = [
            (key_of(depth), weight, depth)
            for depth, plan in plans.items()
            if within(spec.depth, depth) and plan.params.admits(spec) and "events" in plan.folders
            if (weight := slide(spec.weight, lead.progress(depth)))
        ]
        if depths:
            key = lead.library.key_of(source.ref)
            mean = add_up(weight for _, weight, _ in depths) / len(depths)
            entrants.append((key_of(key), mean, _Candidate(key, source, spec, depths)))
    return entrants
