"""Deals each change that has `once` to one level of the run. Flags can call one off, but never move it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from undercroft.core.chance import Chance, key_of
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.as_drawn import is_as_drawn
from undercroft.engine.run.held import holding_levels, matched
from undercroft.engine.run.network import ActiveScheme
from undercroft.engine.run.run_map import RunLevel, RunMap
from undercroft.library.changes import Change
from undercroft.library.kinds.floors.schema import HeldChange, Holds
from undercroft.library.models.amounts import range_at
from undercroft.library.models.fields import Progress, slide


def levels_under(plan: Plan[Params], lead: Plan[Params], levels: Iterable[RunLevel]) -> list[RunLevel]:
    """Those of the `levels` of a run of `lead` that the changes and budgets of `plan` apply to."""

    def recipes(level: RunLevel) -> list[str]:
        return [lead.source.id, level.recipe, *(branch.spec.recipe for branch in level.branches_around)]

    return [level for level in levels if level.plan and plan.source.id in recipes(level)]


def open_to_once(change: Change, levels: Iterable[RunLevel]) -> list[RunLevel]:
    """The levels that a change covers, but for endless worlds."""
    return [
        level
        for level in levels
        if change.covers(level.difficulty, level.branch_id) and level.plan and not level.plan.generator.works_in_parts
    ]


def level_of_change(run: RunMap, plan: Plan[Params], changes: Sequence[Change], index: int) -> RunLevel | None:
    """The level of one of a recipe's `once` changes. Its draw is keyed by what it does, so others do not move it.

    One that a floor holds already is made on no level.
    """
    if level_holding(run, plan, changes, index):
        return None
    subjects = [_subject(plan, each) for each in changes[: index + 1] if each.once]
    chance = run.chance.about("once change", subjects[-1], subjects.count(subjects[-1]))
    levels = open_to_once(changes[index], levels_under(plan, run.lead, run.levels.values()))
    return _first(run, chance, changes[index], levels, partial(_progress, run, plan))


def level_holding(run: RunMap, plan: Plan[Params], changes: Sequence[Change], index: int) -> RunLevel | None:
    """The level whose floor holds one of a recipe's `once` changes already, if there is one."""
    levels = [level for level, holds in holding_levels(run.outline) if is_held(plan, changes[index], holds)]
    if not levels:
        return None
    subject = _subject(plan, changes[index])
    alike = {place: each.covers for place, each in enumerate(changes) if each.once and _subject(plan, each) == subject}
    return matched(levels_under(plan, run.lead, levels), alike).get(index)


def is_held(plan: Plan[Params], change: Change, holds: Holds | None) -> bool:
    """Whether a floor's `holds` lists a change of that recipe."""
    return holds is not None and any(_subject(plan, each) == _subject(plan, change) for each in holds.changes)


def _progress(run: RunMap, plan: Plan[Params], level: RunLevel) -> Progress:
    """How far the figures of a recipe have slid on one of the levels under it."""
    shapers = run.outline.shapers_of(level, level.plan or plan)
    return next(progress for each, progress in reversed(shapers) if each.source is plan.source)


def level_of_scene(run: RunMap, scheme: ActiveScheme, number: int) -> RunLevel | None:
    """The level, among those of a scheme's scenes, of its change of that `number`, which has `once`."""
    change, chance = scheme.spec.changes[number - 1], run.chance.about("once change", scheme.id, number)
    levels = open_to_once(change, scenes_of(run, scheme))
    return _first(run, chance, change, levels, lambda level: run.lead.run_progress(level.difficulty))


def scenes_of(run: RunMap, scheme: ActiveScheme) -> list[RunLevel]:
    return [run.levels[depth] for depth in scheme.depths]


def once_obstacle(build: Build[Params], dealt: RunLevel | None) -> str | None:
    """Why a `once` change that was `dealt` to a level is not made on this one. None if it is made."""
    if dealt is None:
        return "comes once a run, and no depth can take it"
    if dealt.id == build.level.id and not build.run.visit:
        return None
    return f"comes once a run, and is dealt to {'the first visit of ' if build.run.visit else ''}{dealt.name}"


def recipe_obstacle(build: Build[Params], plan: Plan[Params], changes: Sequence[Change], index: int) -> str | None:
    """The same for one of a recipe's `once` changes, which a floor may hold."""
    if held := level_holding(build.run, plan, changes, index):
        return f"comes once a run, and the floor of {held.name} holds it"
    return once_obstacle(build, level_of_change(build.run, plan, changes, index))


def _subject(plan: Plan[Params], change: Change | HeldChange) -> str:
    if change.op == "retile":
        return f"retile {change.into}"
    if change.op == "remove":
        return f"remove {change.which}"
    return f"{change.op} {plan.library.key_of(f'tables/{change.table}') if change.table else change.thing}"


def _first(
    run: RunMap, chance: Chance, change: Change, levels: Iterable[RunLevel], progress: Callable[[RunLevel], Progress]
) -> RunLevel | None:
    """A branch that flags can call off would take the change with it, so it is the last resort."""
    order = chance.shuffled((key_of(level.id), level) for level in levels)
    order.sort(key=lambda level: level.depends_on_flags)
    return next((each for each in order if not is_as_drawn(run, each) and _does_some(change, progress(each))), None)


def _does_some(change: Change, progress: Progress) -> bool:
    """Whether its amount is above nothing at a depth. One that slides, or is given by depth, may not be."""
    if change.op == "add" and change.density is not None:
        return slide(change.density, progress) > 0
    amount = getattr(change, "count", None) or getattr(change, "at_least", None)
    return amount is None or range_at(amount, progress)[1] > 0
