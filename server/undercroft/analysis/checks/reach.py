"""Files that no recipe ever draws, and requirements and handoffs that never apply."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from undercroft.core.memo import kept
from undercroft.core.problems import Problem, did_you_mean
from undercroft.engine.checks.uses import is_only_a_branch
from undercroft.engine.finish.changes.once import levels_under
from undercroft.engine.finish.steps import known_steps
from undercroft.engine.generator import generator_of, generators
from undercroft.engine.planning import outline_of, prospect_of, sound_plans
from undercroft.engine.recipe.encounter_params import categories_of, has_encounters, requirements_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan, with_pieces
from undercroft.engine.shape.branches import BRANCHES
from undercroft.engine.shape.handoffs import HANDOFF
from undercroft.library.kind import kinds
from undercroft.library.kinds.encounters import EncounterFile
from undercroft.library.models.fields import slide, span_text, within
from undercroft.library.models.schema import CandidateFile
from undercroft.library.source import Source


class Stage(NamedTuple):
    """A recipe at one of the depths, or tiers, that it draws contents for."""

    plan: Plan[Params]
    depth: int


def stages_of(plan: Plan[Params], plans: Sequence[Plan[Params]]) -> list[Stage]:
    """The stages that a recipe makes itself, or is handed by another recipe."""
    levels = (level for lead in plans for level in prospect_of(lead).possible_levels)
    made = {level.difficulty for level in levels if level.is_made_by(plan)}
    depths = range(1, plan.params.content_depths + 1) if made and plan.params.HAS_OWN_STAGES else sorted(made)
    return [Stage(plan, depth) for depth in depths]


@kept()
def _stages_in_library(plan: Plan[Params]) -> list[Stage]:
    return stages_of(plan, sound_plans(plan.library))


def open_stages(source: Source, spec: CandidateFile, plans: Sequence[Plan[Params]]) -> list[Stage]:
    """The stages of the recipes that could place the file, whatever its weight and depth."""
    stages: list[Stage] = []
    for plan in plans:
        is_used = not isinstance(spec, EncounterFile) or plan.generator.takes_use(spec.use)
        is_let_in = source.id in plan.params.only().get(source.folder, [source.id])
        if source.folder in plan.folders and is_used and is_let_in:
            stages += _stages_in_library(plan)
    return stages


def reach_warnings(source: Source, spec: CandidateFile, plans: Sequence[Plan[Params]]) -> Iterator[Problem]:
    """Warns if a file is never drawn, naming the first hurdle that it clears at no stage."""
    if any(source.ref in _named_for_the_run(plan) for plan in plans):
        return
    stages = open_stages(source, spec, plans)
    if not stages:
        yield _no_recipe_warning(source, spec, plans)
        return
    if both := sorted({*spec.when} & {*spec.unless}):
        message = f"It needs the flag {both[0]} and is kept out by it, so it never appears."
        yield source.warning("never-drawn", message, "Drop it from `when` or `unless`.", key=("unless",))
        return
    if any(within(spec.depth, stage.depth) and is_required(source, spec, stage) for stage in stages):
        return
    once = (each for plan in plans for each in requirements_of(plan.params) if each.once and each.chance)
    if any(each.ref == source.ref or (isinstance(spec, EncounterFile) and each.tag in spec.tags) for each in once):
        return
    if problem := _failed_hurdle(source, spec, stages):
        yield problem


def _named_for_the_run(plan: Plan[Params]) -> list[str]:
    """The refs of the floors that a recipe hands depths to, and of the entrances of its branches."""
    return [*(each.ref for each in HANDOFF.of(plan)), *(f"encounters/{each.entrance}" for each in BRANCHES.of(plan))]


def _no_recipe_warning(source: Source, spec: CandidateFile, plans: Sequence[Plan[Params]]) -> Problem:
    if choosy := [plan.source.id for plan in plans if source.folder in plan.params.only()]:
        message = f"No recipe names it in `{source.folder}`."
        return source.warning("never-drawn", message, f"Add it there, as to '{choosy[0]}', or disable it.")
    able = [each for each in generators().values() if source.folder in with_pieces(each.folders)]
    names = [each.name for each in able if not isinstance(spec, EncounterFile) or each.takes_use(spec.use)]
    if names:
        fix = f"Add a recipe whose generator is {' or '.join(f'`{name}`' for name in names)}."
        return source.warning("never-drawn", f"No {' or '.join(names)} recipe can use it.", fix)
    if isinstance(spec, EncounterFile):
        return source.warning("never-drawn", "Its `use` names no generator.", "Name one.", key=("use",))
    steps = [name for name, step in known_steps().items() if source.folder in step.folders]
    fix = f'Give a recipe `steps = ["{steps[0]}"]`.' if steps else "Disable it."
    return source.warning("never-drawn", f"No recipe draws from {source.folder}/.", fix)


def is_required(source: Source, spec: CandidateFile, stage: Stage) -> bool:
    params = stage.plan.params
    if source.id in params.only().get(source.folder, ()):
        return True
    if generator_of(stage.plan).asks_for(stage.plan, source):
        return True
    return any(
        each.ref == source.ref or (isinstance(spec, EncounterFile) and each.tag in spec.tags and params.admits(spec))
        for each in requirements_of(params)
        if each.chance and within(each.depth, stage.depth)
    )


def is_switched_off(source: Source, spec: CandidateFile, plan: Plan[Params]) -> bool:
    """Whether a recipe draws nothing from the file's folder at any depth, and does not require the file either."""
    return all(
        plan.params.zero_quota(source.folder, plan.progress(stage.depth)) and not is_required(source, spec, stage)
        for stage in _stages_in_library(plan)
    )


def _failed_hurdle(source: Source, spec: CandidateFile, stages: Sequence[Stage]) -> Problem | None:
    """Narrows the stages by each thing that must be true for the file to be drawn, and warns once none is left."""
    warning = partial(source.warning, "never-drawn")
    if not (tagged := [stage for stage in stages if stage.plan.params.admits(spec)]):
        tags = " or ".join(sorted({tag for stage in stages for tag in stage.plan.params.tags}))
        return warning(f"It has none of the `tags` of {_recipes(stages)}.", f"Tag it {tags}.", key=("tags",))
    if not (in_depth := [stage for stage in tagged if within(spec.depth, stage.depth)]):
        return warning(*_out_of_depth(spec, tagged), key=("depth",))
    if not (left := [stage for stage in in_depth if slide(spec.weight, stage.plan.progress(stage.depth)) > 0]):
        return warning(*_weightless(source, spec), key=("weight",))
    if isinstance(spec, EncounterFile):
        if not (mixed := [stage for stage in left if _is_in_mix(spec.category, stage)]):
            return warning(*_out_of_mix(spec.category, left), key=("category",))
        left = mixed
    zero_keys = [stage.plan.params.zero_quota(source.folder, stage.plan.progress(stage.depth)) for stage in left]
    if all(zero_keys):
        return warning(f"It is never drawn, since `{zero_keys[0]}` is 0 in {_recipes(left)}.", "Raise that.")
    return None


def _out_of_depth(spec: CandidateFile, stages: Sequence[Stage]) -> tuple[str, str]:
    word, last = stages[0].plan.params.DEPTH_WORD, max(stage.depth for stage in stages)
    first = spec.depth[0] if spec.depth else 1
    if first > last:
        message = f"It starts at {word} {first}, past the last of {_recipes(stages)}, which is {last}."
        return message, "Lower its `depth`."
    return f"Its depths are all handed off by {_recipes(stages)}.", "Change its `depth`, or the handoff."


def _weightless(source: Source, spec: CandidateFile) -> tuple[str, str]:
    if isinstance(spec, EncounterFile):
        return "It has weight 0, and no recipe requires it.", "Raise its `weight`, require it, or disable it."
    naming = f"name it in a recipe's `{source.folder}`, " if kinds()[source.folder].is_whole_level else ""
    naming = "require it, " if source.folder in ("rooms", "machines") else naming
    return "It has weight 0 wherever it may appear.", f"Raise its `weight`, {naming}or disable it."


def _is_in_mix(category: str, stage: Stage) -> bool:
    mix = stage.plan.params.mix if has_encounters(stage.plan) else None
    return mix is None or slide(mix.get(category, (0, 0)), stage.plan.progress(stage.depth)) > 0


def _out_of_mix(category: str, stages: Sequence[Stage]) -> tuple[str, str]:
    known = dict.fromkeys(name for stage in stages for name in categories_of(stage.plan.params) if name != category)
    fix = did_you_mean(category, known, f"Add it there, or use one of: {', '.join(known)}." if known else "Add it.")
    return f"The mix of {_recipes(stages)} gives the category '{category}' no weight, so it is never drawn.", fix


def _recipes(stages: Sequence[Stage]) -> str:
    return " and ".join(dict.fromkeys(f"'{stage.plan.source.id}'" for stage in stages))


def idle_rule_warnings(plan: Plan[Params]) -> Iterator[Problem]:
    params, warning = plan.params, plan.source.warning
    made = [stage.depth for stage in _stages_in_library(plan)]
    in_run = {level.difficulty for level in prospect_of(plan).possible_levels}
    in_branches = _difficulties_as_a_branch(plan) if is_only_a_branch(plan) and not params.HAS_OWN_STAGES else set()
    for index, requirement in enumerate(requirements_of(params)):
        key, subject = ("require", index), f"The requirement for {requirement.label}"
        depths = in_branches or {*range(1, params.content_depths + 1), *made, *(in_run if requirement.once else ())}
        asked = [depth for depth in sorted(depths) if within(requirement.depth, depth)]
        lost = [depth for depth in asked if depth not in made and not _maker_requires(plan, depth, requirement.label)]
        if both := sorted({*requirement.when} & {*requirement.unless}):
            message = f"{subject} needs the flag {both[0]} and is lifted by it, so it never applies."
            yield warning("idle-requirement", message, "Drop it from `when` or `unless`.", key=key)
        elif not asked and in_branches:
            message = f"{subject} is for depth {span_text(requirement.depth)}, which none of the recipe's levels has."
            span = span_text((min(depths), max(depths)))
            fix = f"Change its `depth`. In a branch that means the difficulty, which is {span} here."
            yield warning("idle-requirement", message, fix, key=(*key, "depth"))
        elif not asked:
            message = f"{subject} starts past the last {params.DEPTH_WORD}, which is {max(depths)}."
            yield warning("idle-requirement", message, "Lower its `depth`.", key=(*key, "depth"))
        elif lost and not requirement.once and not in_branches and (requirement.depth or lost == asked):
            level = outline_of(plan).levels[1 if params.HAS_OWN_STAGES else lost[0]]
            maker = level.floor or level.recipe
            message = f"{subject} does not apply at depth {lost[0]}, which is handed to '{maker}'."
            fix = "Change its `depth`."
            if not level.floor:
                fix = f"Set `once`, which reaches handed depths, require it in '{maker}', or change its `depth`."
            yield warning("idle-requirement", message, fix, key=key)
    for index, handoff in enumerate(HANDOFF.of(plan)):
        if handoff.depth[0] > params.depths:
            message = f"The handoff of depth {span_text(handoff.depth)} is past the last, which is {params.depths}."
            yield warning("idle-handoff", message, "Lower it, or raise `depths`.", key=("handoff", index, "depth"))


def _difficulties_as_a_branch(plan: Plan[Params]) -> set[int]:
    """The difficulties of the levels that it makes for other recipes, and of all those within its branches."""
    leads = (lead for lead in sound_plans(plan.library) if lead.source is not plan.source)
    return {level.difficulty for lead in leads for level in levels_under(plan, lead, prospect_of(lead).possible_levels)}


def _maker_requires(plan: Plan[Params], depth: int, label: str) -> bool:
    level = outline_of(plan).levels.get(depth)
    theirs = requirements_of(level.plan.params) if level and level.plan else []
    return any(each.label == label and within(each.depth, depth) for each in theirs)
