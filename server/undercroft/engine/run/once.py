"""Deals each `once` requirement of a run to one depth that can hold it, deeper than the one that it is `after`."""

from collections.abc import Sequence
from typing import NamedTuple

from undercroft.core.chance import Chance, key_of
from undercroft.core.memo import kept
from undercroft.core.space.geometry import Point
from undercroft.engine.generator import generator_of
from undercroft.engine.recipe.candidates import candidates_for
from undercroft.engine.recipe.encounter_params import has_encounters, requirements_of
from undercroft.engine.recipe.matching import crowded
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.requirement import Requirement, earlier_ones
from undercroft.engine.recipe.sites import Site, sites_holding
from undercroft.engine.run.run_map import RunPlan, RunSchedule
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.models.fields import within


class Dealt(NamedTuple):
    position: int
    """Its place in the `require` of the recipe that was asked for."""
    requirement: Requirement
    holds: bool
    """Whether its chance came up, and that of each one that it is after."""
    depth: int | None
    """None if it does not hold, or no depth can take it."""


def once_in_run(schedule: RunSchedule) -> list[Dealt]:
    """Flags can call one off, but never move it."""
    has_some = any(each.once for each in requirements_of(schedule.lead.params))
    return _dealt(schedule.run, schedule) if has_some else []


@kept(16, key=lambda schedule: (schedule.seed, schedule.forced_plot))
def _dealt(_: RunPlan, schedule: RunSchedule) -> list[Dealt]:
    return _Dealer(schedule).deal()


def candidates_at(plan: Plan[Params], requirement: Requirement, depth: int) -> list[Encounter]:
    """The encounters that could meet it on a depth that this plan makes, as far as the files alone tell."""
    generator = generator_of(plan)
    if not has_encounters(plan) or generator.works_in_parts or not within(requirement.depth, depth):
        return []
    found = candidates_for(plan, requirement, depth, frozenset(requirement.when))[0]
    return [each for each in found if generator.makes_room(plan, each)]


class _Dealer:
    def __init__(self, schedule: RunSchedule) -> None:
        self._schedule, self._requirements = schedule, requirements_of(schedule.lead.params)
        self._once = [index for index, each in enumerate(self._requirements) if each.once]
        self._earlier = {index: next(iter(earlier_ones(self._requirements, index)), None) for index in self._once}
        self._dealt: dict[int, Dealt] = {}
        self._rooms: dict[int, tuple[list[Site], Point] | None] = {}

    def deal(self) -> list[Dealt]:
        return [self._deal(index) for index in self._once]

    def _deal(self, index: int) -> Dealt:
        if index not in self._dealt:
            before = self._earlier[index]
            earlier = None if before is None else self._deal(before)
            depth = None
            if self._holds(index) and (earlier is None or earlier.depth):
                first, last = (earlier.depth or 0) + 1 if earlier else 1, self._latest(index)
                order = self._chance(index).shuffled((key_of(each), each) for each in range(first, last + 1))
                depth = next((each for each in order if self._can_hold(index, each)), None)
            self._dealt[index] = Dealt(index, self._requirements[index], self._holds(index), depth)
        return self._dealt[index]

    def _chance(self, index: int) -> Chance:
        subjects = [
            self._requirements[each].subject(self._schedule.lead.library) for each in self._once if each <= index
        ]
        return self._schedule.chance.about("once", subjects[-1], subjects.count(subjects[-1]))

    def _holds(self, index: int) -> bool:
        before = self._earlier[index]
        comes_up = self._chance(index).about("chance").unit() * 100 < self._requirements[index].chance
        return comes_up and (before is None or self._holds(before))

    def _latest(self, index: int) -> int:
        """The deepest that it may be, so that each one that is after it still has a depth."""
        latest = self._schedule.lead.params.depths
        for later in (each for each in self._once if self._earlier[each] == index and self._holds(each)):
            depths = range(self._latest(later), 0, -1)
            latest = min(latest, next((depth for depth in depths if self._can_hold(later, depth)), latest + 1) - 1)
        return latest

    def _can_hold(self, index: int, depth: int) -> bool:
        """Beside what the depth's own recipe requires there, and what has been dealt to it."""
        schedule, plan = self._schedule, self._schedule.plans.get(depth)
        if (
            plan is None
            or not has_encounters(plan)
            or not (own := candidates_at(plan, self._requirements[index], depth))
        ):
            return False
        rolled = plan.params.rolled_requirements(plan.library, schedule.level_chance(depth), depth)
        others = [each.requirement for each in rolled if each.holds and each.requirement.suits(frozenset())]
        others += [each.requirement for each in self._dealt.values() if each.depth == depth]
        needs = [own, *filter(None, (candidates_at(plan, each, depth) for each in others))]
        groups = [[each.spec.group or (number, each.id) for each in need] for number, need in enumerate(needs)]
        if depth not in self._rooms:
            self._rooms[depth] = generator_of(plan).rooms_dealt(schedule, plan, depth)
        rooms = self._rooms[depth]
        return not crowded(groups) and (rooms is None or not crowded([_rooms_for(need, *rooms) for need in needs]))


def _rooms_for(need: Sequence[Encounter], sites: list[Site], start: Point) -> list[Site]:
    return [
        site
        for each in need
        for site in sites_holding(each, sites)
        if not site.is_within(each.spec.min_from_start, start)
    ]
