"""The depths at which a recipe is used, and in which recipe's runs. `check` looks for failures only there."""

from typing import NamedTuple

from undercroft.core.memo import kept
from undercroft.engine.finish.events import asks_for_events
from undercroft.engine.finish.plots import PLOTS
from undercroft.engine.handoff import HANDOFF
from undercroft.engine.planning import outline_of, sound_plans
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.once import has_once


class Use(NamedTuple):
    """One depth that a recipe makes."""

    lead: Plan[Params]
    """The plan of the recipe that is asked for: this recipe, or the one that hands it the depth."""
    depth: int


@kept()
def handed_uses(plan: Plan[Params]) -> list[Use]:
    """The depths that other recipes hand to it."""
    leads = (lead for lead in sound_plans(plan.library) if lead.source is not plan.source and HANDOFF.of(lead))
    return [use for lead in leads for use in _made_by(plan, lead)]


def _made_by(plan: Plan[Params], lead: Plan[Params]) -> list[Use]:
    return [Use(lead, level.depth) for level in outline_of(lead).levels.values() if level.recipe == plan.source.id]


def is_only_handed_depths(plan: Plan[Params]) -> bool:
    """Whether another recipe hands it depths, and it has none of the keys that act only in a run of its own."""
    leads_a_run = HANDOFF.of(plan) or PLOTS.of(plan) or asks_for_events(plan) or has_once(outline_of(plan))
    return bool(handed_uses(plan)) and not leads_a_run


def uses_of(plan: Plan[Params]) -> list[Use]:
    return [*([] if is_only_handed_depths(plan) else _made_by(plan, plan)), *handed_uses(plan)]


def depths_in_use(plan: Plan[Params]) -> list[int]:
    return sorted({use.depth for use in uses_of(plan)})


def content_depths_in_use(plan: Plan[Params]) -> list[int]:
    """The depths at which the recipe draws files. One level of an endless world holds every tier, so it uses all."""
    depths = depths_in_use(plan)
    return list(range(1, plan.params.content_depths + 1)) if depths and plan.params.HAS_OWN_STAGES else depths
