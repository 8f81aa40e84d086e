"""Deals each `once` requirement of a run to one level that can hold it, later than the one that it is `after`."""

from collections.abc import Sequence

from undercroft.core.chance import Chance, key_of
from undercroft.engine.recipe.branch import PlannedBranch
from undercroft.engine.recipe.encounter_params import requirements_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.requirement import earlier_ones
from undercroft.engine.run.entrances import dealt_entrances
from undercroft.engine.run.held import holding_levels, matched
from undercroft.engine.run.holding import Holding
from undercroft.engine.run.run_map import DealtOnce, LevelId, Outline, RunLevel, RunMap
from undercroft.library.models.lines import is_among


def asks_for_once(plan: Plan[Params]) -> bool:
    return any(each.once for each in requirements_of(plan.params))


def has_once(outline: Outline) -> bool:
    branches = (each.spec.entrance or (each.plan and asks_for_once(each.plan)) for each in outline.planned)
    return asks_for_once(outline.lead) or any(branches)


def deal_once(run: RunMap) -> RunMap:
    """Deal those with the least choice first: entrances, then what each branch's recipe asks for, then the lead's."""
    holding, dealt = Holding(run), list(dealt_entrances(run.outline))
    for branch in reversed([each.planned for each in run.outline.branches.values()]):
        if branch.plan:
            dealt += _Dealer(run, branch.plan, branch, holding, dealt).deal()
    return run._replace(once=dealt + _Dealer(run, run.lead, None, holding, dealt).deal())


class _Dealer:
    """Finds a level for each `once` requirement of one recipe. It knows them by their index in its `require`."""

    def __init__(
        self,
        run: RunMap,
        asker: Plan[Params],
        inside: PlannedBranch | None,
        holding: Holding,
        others: Sequence[DealtOnce],
    ) -> None:
        """Deal to the levels `inside` a branch, or else to all, beside the `others` that have been dealt."""
        self._run, self._asker, self._inside, self._holding, self._others = run, asker, inside, holding, others
        self._requirements = requirements_of(asker.params)
        self._once = [index for index, each in enumerate(self._requirements) if each.once]
        self._earlier = {index: next(iter(earlier_ones(self._requirements, index)), None) for index in self._once}
        self._dealt: dict[int, DealtOnce] = {}
        self._held = self._held_levels()

    def _held_levels(self) -> dict[int, RunLevel]:
        """The level of each requirement that one of the run's floors holds already."""
        library, held = self._asker.library, dict[int, RunLevel]()
        floors = [
            each for each in holding_levels(self._run.outline) if self._inside in (None, *each[0].branches_around)
        ]
        once = {index: self._requirements[index] for index in self._once} if floors else {}
        for label, asked in {each.label: each for each in once.values()}.items():
            levels = (level for level, holds in floors if asked.is_held(library, holds))
            held |= matched(levels, {index: each.covers for index, each in once.items() if each.label == label})
        return held

    def deal(self) -> list[DealtOnce]:
        return [self._deal(index) for index in self._once]

    def _deal(self, index: int) -> DealtOnce:
        """Deal one requirement, having first dealt the one that it is `after`. A second call gives the same result."""
        if index not in self._dealt:
            before = self._earlier[index]
            earlier = None if before is None else self._deal(before)
            level = self._held.get(index)
            if level is None and self._holds(index) and (earlier is None or earlier.level):
                allowed = self._leaving_room(index)
                if earlier and earlier.level:
                    allowed &= {each.id for each in self._run.outline.after(earlier.level)}
                order = self._chance(index).shuffled((key_of(each), self._run.levels[each]) for each in sorted(allowed))
                # A branch that flags can call off would take the requirement with it, so it is the last resort.
                order.sort(key=lambda each: each.depends_on_flags)
                level = next((each for each in order if self._can_hold(index, each)), None)
            requirement, key = self._requirements[index], ("require", index)
            dealt = DealtOnce(self._asker, key, requirement, self._holds(index), level, self._inside)
            self._dealt[index] = dealt._replace(is_held=index in self._held)
        return self._dealt[index]

    def _chance(self, index: int) -> Chance:
        """The source of a requirement's draws. Its topic is what is required, so adding others does not change it."""
        subjects = [self._requirements[each].subject(self._asker.library) for each in self._once if each <= index]
        chance = self._run.chance.about("branch", self._inside.id) if self._inside else self._run.chance
        return chance.about("once", subjects[-1], subjects.count(subjects[-1]))

    def _holds(self, index: int) -> bool:
        """Whether this run has the requirement: its `chance` and its `branch` came up, as for each that it is after."""
        if self._leads_to_a_held_one(index):
            return True
        before = self._earlier[index]
        comes_up = self._chance(index).about("chance").unit() * 100 < self._requirements[index].chance
        return comes_up and self._has_its_branch(index) and (before is None or self._holds(before))

    def _leads_to_a_held_one(self, index: int) -> bool:
        """Whether a floor holds the requirement, or one that is after it. Then every run has it."""
        later = (each for each in self._once if self._earlier[each] == index)
        return bool(self._held) and (index in self._held or any(map(self._leads_to_a_held_one, later)))

    def _has_its_branch(self, index: int) -> bool:
        """A requirement that keeps to some branches lapses in a run that has none of them."""
        lines = self._requirements[index].branch
        return any(is_among(lines, each) for each in (None, *self._run.outline.branches))

    def _leaving_room(self, index: int) -> set[LevelId]:
        """The levels that a requirement may take, so that each one that is after it still has a level."""
        levels, inside = self._run.levels.values(), self._inside
        allowed = {each.id for each in levels if inside is None or inside in each.branches_around}
        for later in (each for each in self._once if self._earlier[each] == index and self._holds(each)):
            if (passed := self._passed_on_the_way_to(later)) is not None:
                allowed &= passed
        return allowed

    def _passed_on_the_way_to(self, index: int) -> set[LevelId] | None:
        """The levels that come before some level that could hold a requirement, or None if none could hold it."""
        outline, allowed = self._run.outline, self._leaving_room(index)
        passed: set[LevelId] | None = None
        for level in reversed(list(self._run.levels.values())):
            adds_some = passed is None or outline.last_before[level.id] not in passed
            if adds_some and level.id in allowed and self._can_hold(index, level):
                passed = {*(passed or ()), *(each.id for each in outline.before(level))}
        return passed

    def _can_hold(self, index: int, level: RunLevel) -> bool:
        if index in self._held:
            return level.id == self._held[index].id
        dealt = (each for each in (*self._others, *self._dealt.values()) if each.level and each.level.id == level.id)
        return self._holding.can_hold(level, self._requirements[index], (each.requirement for each in dealt))
