"""Which levels of a run can hold a branch's stairs, its entrance and its key."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from undercroft.core.chance import Chance
from undercroft.engine.recipe.branch import PlannedBranch
from undercroft.engine.recipe.requirement import Requirement
from undercroft.engine.run.as_drawn import is_always_as_drawn
from undercroft.engine.run.dealing_traits import dealing_traits
from undercroft.engine.run.holding import Holding
from undercroft.engine.run.run_map import DealtOnce, LevelId, Outline, RunLevel, RunMap
from undercroft.library.kinds.floors.floor import Floor
from undercroft.library.models.fields import within


def named_floors(level: RunLevel) -> list[Floor]:
    """The floors that a level may be, if its recipe names them."""
    plan = level.plan
    if plan is None:
        return []
    sources = (plan.library.sources[f"floors/{name}"] for name in plan.params.only().get("floors", ()))
    usable = (each for each in sources if not plan.unusable(each, any_tags=True))
    floors = (floor for each in usable if isinstance(floor := plan.compiled(each), Floor))
    return [floor for floor in floors if within(floor.spec.depth, level.difficulty)]


def takes_additions(level: RunLevel) -> bool:
    """Whether stairs or a key can be added to a level. An endless world has no one map to put them on."""
    if level.plan and level.plan.generator.works_in_parts:
        return False
    return not is_always_as_drawn(level) and not any(floor.spec.as_drawn for floor in named_floors(level))


def draws_stairs(level: RunLevel, branch: PlannedBranch) -> bool:
    """Whether the level is sure to be a floor that marks the cell of a branch's stairs."""
    floors = named_floors(level)
    return bool(floors) and all(any(branch.id in entry.marks for entry in each.spec.legend.values()) for each in floors)


def draws_key(level: RunLevel, branch: PlannedBranch) -> bool:
    """Whether the level is sure to be a floor with `as_drawn` that has a branch's key, as a frozen level may."""
    floors = named_floors(level)
    return bool(floors) and all(floor.spec.as_drawn and floor.always_draws(str(branch.spec.key)) for floor in floors)


def levels_for_key(outline: Outline, branch: PlannedBranch, stairs_level: RunLevel) -> list[RunLevel]:
    """The levels that a key may be dealt to: those on every way to its stairs that draw it, or else that take it."""
    levels = [*outline.before(stairs_level), stairs_level]
    return [each for each in levels if draws_key(each, branch)] or list(filter(takes_additions, levels))


def entrance_of(branch: PlannedBranch) -> Requirement | None:
    name, spec = branch.spec.entrance, branch.spec
    return Requirement.model_construct(encounter=name, once=True, when=spec.when) if name else None


def dealt_entrances(outline: Outline) -> Iterator[DealtOnce]:
    """Each entrance as a requirement. It is one even where the run lacks its branch, so that it is never drawn."""
    for planned in outline.planned:
        if requirement := entrance_of(planned):
            branch = outline.branches.get(planned.id)
            level = outline.levels[branch.stairs_on] if branch else None
            level = None if level and draws_stairs(level, planned) else level
            yield DealtOnce(planned.asker, planned.key_path("entrance"), requirement, bool(level), level, opens=planned)


class Entrances:
    """Finds the levels for the stairs of the branches that leave an outline."""

    def __init__(self, outline: Outline, seed: str) -> None:
        self._outline, self._seed = outline, seed
        self._given: dict[LevelId, list[Requirement]] = {}

    def level_for(self, branch: PlannedBranch, levels: Iterable[RunLevel]) -> RunLevel | None:
        """The first of the levels that draws the branch's stairs, or else the first that can take them.

        If none has room for the entrance, one is chosen all the same, so that its failure says why.
        """
        levels = [each for each in levels if self._leaves_a_level_for_key(branch, each)]
        # A floor that draws the key has it in every run, so stairs before that floor would need a second one.
        levels.sort(key=lambda each: not self._follows_a_drawn_key(branch, each))
        if drawing := next((each for each in levels if draws_stairs(each, branch)), None):
            return drawing
        able = list(filter(takes_additions, levels))
        if not able or not (entrance := entrance_of(branch)):
            return next(iter(able), None)
        roomy = (each for each in able if self._holding.can_hold(each, entrance, self._given.get(each.id, ())))
        level = next(roomy, able[0])
        self._given.setdefault(level.id, []).append(entrance)
        return level

    def _follows_a_drawn_key(self, branch: PlannedBranch, level: RunLevel) -> bool:
        return bool(branch.spec.key) and any(draws_key(each, branch) for each in (*self._outline.before(level), level))

    def _leaves_a_level_for_key(self, branch: PlannedBranch, level: RunLevel) -> bool:
        return not branch.spec.key or takes_additions(level) or bool(levels_for_key(self._outline, branch, level))

    @cached_property
    def _holding(self) -> Holding:
        """The rooms of a level follow from the drawings that it is dealt, so those are dealt to the outline so far."""
        outline = self._outline
        run = RunMap(outline, self._seed, Chance.of(self._seed), frozenset(), 0, None, outline.levels)
        return Holding(dealing_traits(outline.lead).deal(run))
