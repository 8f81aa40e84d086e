"""Poor fits in what spans a run: events and handoffs."""

from collections.abc import Iterator, Sequence

from undercroft.analysis.checks.branch_names import unknown_branches
from undercroft.core.arithmetic import add_up
from undercroft.core.problems import Problem, counted, did_you_mean
from undercroft.engine.build.loot import ids_given
from undercroft.engine.build.worth import worth
from undercroft.engine.checks.uses import handed_uses, is_only_a_branch
from undercroft.engine.finish.budgets import BUDGETS, Budget
from undercroft.engine.finish.changes import CHANGES
from undercroft.engine.finish.changes.once import is_held, levels_under, open_to_once
from undercroft.engine.finish.events import EVENTS_PER_RUN, asks_for_events
from undercroft.engine.finish.stairs import STAIRS
from undercroft.engine.generator import generators
from undercroft.engine.planning import all_errors, outline_of, prospect_of, sound_plans
from undercroft.engine.recipe.encounter_params import has_encounters, requirements_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.requirement import earlier_ones
from undercroft.engine.run.as_drawn import is_always_as_drawn
from undercroft.engine.run.held import held_on
from undercroft.engine.run.holding import may_be_met
from undercroft.engine.run.run_map import RunLevel
from undercroft.engine.run.stair_joints import joints_of
from undercroft.engine.shape.handoffs import HANDOFF
from undercroft.library.changes import Change, Conditions, change_warnings, contradiction_warnings
from undercroft.library.kinds.events import EventFile
from undercroft.library.models.fields import span_text, within
from undercroft.library.models.lines import is_among, lines_text
from undercroft.library.models.places import KeyPath
from undercroft.library.models.schema import Contents
from undercroft.library.names import undeclared_thing
from undercroft.library.source import Source


def event_warnings(source: Source, event: EventFile, plans: Sequence[Plan[Params]]) -> Iterator[Problem]:
    mixes = [plan.params.mix for plan in plans if has_encounters(plan)]
    # A recipe without a mix has every category.
    if mixes and all(mixes):
        categories = {name for mix in mixes for name in mix or ()}
        for name in (name for name in event.mix if name not in categories):
            message = f"No recipe's mix has the category '{name}'."
            yield source.warning("empty-category", message, did_you_mean(name, categories), key=("mix", name))
    if plans and not any(asks_for_events(plan) for plan in plans):
        fix = "Give a recipe `events_per_run`, such as [30, 60, 10]."
        yield source.warning("never-drawn", "No recipe has events, so it never happens.", fix)


def run_warnings(plan: Plan[Params]) -> Iterator[Problem]:
    odds, key = EVENTS_PER_RUN.of(plan), ("events_per_run",)
    most = max((count for count, percent in enumerate(odds) if percent), default=0)
    if odds and abs(add_up(odds) - 100) > 0.01:
        message = f"The percents add up to {add_up(odds):g}, so they count as weights."
        yield plan.source.warning("odd-percents", message, "Make them add up to 100.", key=key)
    if most > len(plan.library.events):
        message = f"A run may ask for {counted(most, 'event')}, and the library has {len(plan.library.events)}."
        yield plan.source.warning("too-few-events", message, "Add events, or ask for fewer.", key=key)
    for index, handoff in enumerate(HANDOFF.of(plan)):
        if handoff.ref in all_errors(plan.library):
            noun = "recipe" if handoff.recipe else "floor"
            message = f"The {noun} '{handoff.recipe or handoff.floor}' has errors, so its depths cannot be made."
            yield plan.source.warning(f"broken-{noun}", message, "Correct it.", key=("handoff", index))


def shaping_warnings(plan: Plan[Params]) -> Iterator[Problem]:
    """Warns of poor fits in a recipe's stairs, changes, budgets and `once` requirements."""
    source, library = plan.source, plan.library
    outline, makers = outline_of(plan), prospect_of(plan).possible_plans
    yield from change_warnings(source, CHANGES.of(plan), library)
    yield from undeclared_thing(source, library.require_manifest(), STAIRS.of(plan).locked_by, ("stairs", "locked_by"))
    if STAIRS.of(plan).aligned and not joints_of(outline) and not prospect_of(plan).varies:
        able = " or ".join(name for name, each in generators().items() if each.aligns_stairs)
        message = f"No two depths in a row are made by a {able}, so no stairs line up."
        yield source.warning("idle-stairs", message, "Drop `aligned`.", key=("stairs", "aligned"))
    shaping = [key.name for key in (CHANGES, BUDGETS) if key.of(plan)]
    if shaping and (endless := next((each for each in makers if each.generator.works_in_parts), None)):
        message = f"`{shaping[0]}` go by the whole region, so a chunk of '{endless.source.id}' differs between regions."
        yield source.warning(
            "region-bound", message, "Always ask for the same region, or drop them.", key=(shaping[0],)
        )
    yield from _budget_warnings(plan)
    yield from _idle_warnings(plan)
    yield from _once_warnings(plan)


def _idle_warnings(plan: Plan[Params]) -> Iterator[Problem]:
    """Warns of each change and budget that applies to no level, of the recipe's own runs or of any other's."""
    leads = sound_plans(plan.library)
    if is_only_a_branch(plan):
        leads = [each for each in leads if each.source is not plan.source]
    levels = [each for lead in leads for each in levels_under(plan, lead, prospect_of(lead).possible_levels)]
    held = [holds for each in levels if (holds := held_on(each))]
    levels = [each for each in levels if not is_always_as_drawn(each)]
    rules: dict[KeyPath, Conditions] = {
        (key.name, index): rule for key in (CHANGES, BUDGETS) for index, rule in enumerate(key.of(plan))
    }
    for key, rule in rules.items():
        subject = f"The budget for {rule.prop}" if isinstance(rule, Budget) else f"Change {int(key[1]) + 1}"
        if isinstance(rule, Budget):
            yield from contradiction_warnings(plan.source, rule, subject, key)
        own = [level for level in levels if is_among(rule.branch, level.branch_id)]
        if unknown := list(unknown_branches(plan.source, rule.branch, key, plan.library)):
            yield from unknown
        elif isinstance(rule, Change) and rule.once and any(is_held(plan, rule, holds) for holds in held):
            continue
        elif rule.branch and not own:
            message = f"{subject} is for {lines_text(rule.branch)}, where the recipe has no level that it may touch."
            yield plan.source.warning("idle-rule", message, "Change its `branch`.", key=(*key, "branch"))
        elif rule.depth and not any(within(rule.depth, level.difficulty) for level in own):
            message = (
                f"{subject} is for depth {span_text(rule.depth)}, where the recipe has no level that it may touch."
            )
            yield plan.source.warning("idle-rule", message, _depth_fix(own), key=(*key, "depth"))
        elif isinstance(rule, Change) and rule.once and not open_to_once(rule, levels):
            message = (
                f"{subject} comes once a run, and neither an endless world nor a floor with `as_drawn` takes that."
            )
            yield plan.source.warning("idle-rule", message, "Drop `once`, or change its `depth`.", key=(*key, "once"))


def _depth_fix(levels: Sequence[RunLevel]) -> str:
    if not levels or not all(each.branch for each in levels):
        return "Change its `depth`."
    span = min(each.difficulty for each in levels), max(each.difficulty for each in levels)
    return f"Change its `depth`. In a branch that means the difficulty, which is {span_text(span)} here."


def _budget_warnings(plan: Plan[Params]) -> Iterator[Problem]:
    for index, budget in enumerate(BUDGETS.of(plan)):
        given = ids_given(plan.library, Contents(table=budget.table))
        entries = (entry for table in plan.library.tables.values() for entry in table.entries)
        adds = any(worth(plan.palette.species(thing), budget.prop) > 0 for thing in given)
        if budget.table and not adds and not any(budget.prop in entry.props for entry in entries):
            message = f"Nothing in the table '{budget.table}' has any {budget.prop}, so it cannot top a level up."
            fix = f"Give its things a `{budget.prop}` prop, or name another table."
            yield plan.source.warning("idle-budget", message, fix, key=("budgets", index, "table"))


def _held_order_warnings(
    plan: Plan[Params], index: int, holder: RunLevel, levels: Sequence[RunLevel]
) -> Iterator[Problem]:
    """Warns if a floor holds a `once` requirement where no level is left for one that must come before or after it."""
    requirements = requirements_of(plan.params)
    sides = {
        "before": (earlier_ones(requirements, index), [each for each in levels if each.difficulty < holder.difficulty]),
        "after": (
            [other for other in range(len(requirements)) if index in earlier_ones(requirements, other)],
            [each for each in levels if each.difficulty > holder.difficulty],
        ),
    }
    for word, (others, open_levels) in sides.items():
        for other in (requirements[each] for each in others):
            if not any(may_be_met(each, other) or other.is_held(plan.library, held_on(each)) for each in open_levels):
                message = f"The floor of {holder.name} holds {requirements[index].label}"
                message += f", and no depth {word} it can hold {other.label}."
                fix = "Use that floor at another depth, or change the requirements."
                yield plan.source.warning("unmet-requirement", message, fix, key=("require", index))


def _once_warnings(plan: Plan[Params]) -> Iterator[Problem]:
    requirements, warning, prospect = requirements_of(plan.params), plan.source.warning, prospect_of(plan)
    levels = [*prospect.possible_levels, *(use.level for use in handed_uses(plan) if use.level.branch)]
    for index, requirement in enumerate(requirements):
        if not requirement.once:
            continue
        key = ("require", index)
        if unknown := list(unknown_branches(plan.source, requirement.branch, key, plan.library)):
            yield from unknown
        elif not any(is_among(requirement.branch, level.branch_id) for level in levels):
            message = (
                f"The requirement for {requirement.label} is for {lines_text(requirement.branch)}, which its runs lack."
            )
            yield warning("idle-requirement", message, "Change its `branch`.", key=(*key, "branch"))
        elif holder := next((each for each in levels if requirement.is_held(plan.library, held_on(each))), None):
            yield from _held_order_warnings(plan, index, holder, levels)
        elif not any(may_be_met(level, requirement) for level in levels):
            message = f"None of its depths can hold {requirement.label}, so the levels that could require it fail."
            fix = "Check its `use`, `depth` and size against what makes those depths. A floor needs a placeholder room."
            yield warning("unmet-requirement", message, fix, key=key)
        rivals = (each for maker in prospect.possible_plans for each in requirements_of(maker.params))
        if requirement.ref and any(not each.once and each.ref == requirement.ref for each in rivals):
            message = f"The requirement for {requirement.label} is `once`, so levels that require it too fail."
            yield warning("unmet-requirement", message, "Drop one of the two requirements.", key=key)
    leading = {plan, *(each.plan for each in prospect.branches.values())}
    for maker in (each for each in prospect.possible_plans if each not in leading):
        ours = {each.label for each in requirements if each.once}
        if idle := next((each for each in requirements_of(maker.params) if each.once and each.label not in ours), None):
            message = f"'{maker.source.id}' requires {idle.label} once, which holds only for a run of that recipe."
            yield warning("idle-requirement", message, "Require it here too.", key=("handoff",))
