"""Deals each `once` requirement of a run to one level that can hold it, later than the one that it is `after`."""

from collections.abc import Sequence

from undercroft.core.chance import Chance, key_of
from undercroft.core.space.geometry import Point
from undercroft.engine.recipe.candidates import candidates_for
from undercroft.engine.recipe.encounter_params import has_encounters, requirements_of
from undercroft.engine.recipe.matching import crowded
from undercroft.engine.recipe.placeholders import Placeholder, rooms_holding
from undercroft.engine.recipe.requirement import Requirement, earlier_ones
from undercroft.engine.run.dealing_traits import dealing_traits
from undercroft.engine.run.run_map import DealtOnce, LevelId, Outline, RunLevel, RunMap
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.models.fields import within


def has_once(outline: Outline) -> bool:
    return any(each.once for each in requirements_of(outline.lead.params))


def deal_once(run: RunMap) -> RunMap:
    return run._replace(once=_Dealer(run).deal())


def candidates_at(level: RunLevel, requirement: Requirement) -> list[Encounter]:
    """The encounters that could meet a requirement on a level, as far as the files alone tell."""
    plan = level.plan
    if not plan or not has_encounters(plan) or plan.generator.works_in_parts:
        return []
    if not within(requirement.depth, level.difficulty):
        return []
    found = candidates_for(plan, requirement, level.difficulty, frozenset(requirement.when))[0]
    return [each for each in found if dealing_traits(plan).makes_room(plan, each)]


class _Dealer:
    """Finds a level for each `once` requirement. It knows them by their index in the lead recipe's `require`."""

    def __init__(self, run: RunMap) -> None:
        self._run, self._requirements = run, requirements_of(run.lead.params)
        self._once = [index for index, each in enumerate(self._requirements) if each.once]
        self._earlier = {index: next(iter(earlier_ones(self._requirements, index)), None) for index in self._once}
        self._dealt: dict[int, DealtOnce] = {}
        self._rooms: dict[LevelId, tuple[list[Placeholder], Point] | None] = {}

    def deal(self) -> list[DealtOnce]:
        return [self._deal(index) for index in self._once]

    def _deal(self, index: int) -> DealtOnce:
        """Deal one requirement, having first dealt the one that it is `after`. A second call gives the same result."""
        if index not in self._dealt:
            before = self._earlier[index]
            earlier = None if before is None else self._deal(before)
            level = None
            if self._holds(index) and (earlier is None or earlier.level):
                allowed = self._leaving_room(index)
                if earlier and earlier.level:
                    allowed &= {each.id for each in self._run.outline.after(earlier.level)}
                order = self._chance(index).shuffled((key_of(each), self._run.levels[each]) for each in sorted(allowed))
                level = next((each for each in order if self._can_hold(index, each)), None)
            self._dealt[index] = DealtOnce(index, self._requirements[index], self._holds(index), level)
        return self._dealt[index]

    def _chance(self, index: int) -> Chance:
        """The source of a requirement's draws. Its topic is what is required, so adding others does not change it."""
        subjects = [self._requirements[each].subject(self._run.lead.library) for each in self._once if each <= index]
        return self._run.chance.about("once", subjects[-1], subjects.count(subjects[-1]))

    def _holds(self, index: int) -> bool:
        """Whether this run has the requirement: its `chance` came up, and so did that of each one that it is after."""
        before = self._earlier[index]
        comes_up = self._chance(index).about("chance").unit() * 100 < self._requirements[index].chance
        return comes_up and (before is None or self._holds(before))

    def _leaving_room(self, index: int) -> set[LevelId]:
        """The levels that a requirement may take, so that each one that is after it still has a level."""
        allowed = set(self._run.levels)
        for later in (each for each in self._once if self._earlier[each] == index and self._holds(each)):
            open_to_later = self._leaving_room(later)
            backwards = (each for each in reversed(list(self._run.levels.values())) if each.id in open_to_later)
            if last := next((each for each in backwards if self._can_hold(later, each)), None):
                allowed &= {each.id for each in self._run.outline.before(last)}
        return allowed

    def _can_hold(self, index: int, level: RunLevel) -> bool:
        """Whether a level has room for a requirement, beside what its own recipe requires and what it was dealt."""
        run, plan = self._run, level.plan
        if not (own := candidates_at(level, self._requirements[index])) or not plan or not has_encounters(plan):
            return False
        rolled = plan.params.rolled_requirements(plan.library, run.level_chance(level), level.difficulty)
        others = [each.requirement for each in rolled if each.holds and each.requirement.suits(frozenset())]
        others += [each.requirement for each in self._dealt.values() if each.level is level]
        needs = [own, *filter(None, (candidates_at(level, each) for each in others))]
        groups = [[each.spec.group or (number, each.id) for each in need] for number, need in enumerate(needs)]
        if level.id not in self._rooms:
            self._rooms[level.id] = dealing_traits(plan).rooms_dealt(run, level, plan)
        rooms = self._rooms[level.id]
        return not crowded(groups) and (rooms is None or not crowded([_rooms_for(need, *rooms) for need in needs]))


def _rooms_for(need: Sequence[Encounter], rooms: list[Placeholder], start: Point) -> list[Placeholder]:
    """The rooms that fit one of the encounters in `need`, and are far enough from the start for that encounter."""
    return [
        room
        for each in need
        for room in rooms_holding(each, rooms)
        if not room.is_within(each.spec.min_from_start, start)
    ]
