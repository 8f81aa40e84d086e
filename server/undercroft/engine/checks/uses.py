"""The depths at which a recipe is used, and in which recipe's runs. `check` looks for failures only there."""

from typing import NamedTuple

from undercroft.core.memo import kept
from undercroft.engine.planning import sound_plans
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan


class Use(NamedTuple):
    """One depth that a recipe makes."""

    lead: Plan[Params]
    """The recipe that is asked for: itself, or the one that hands it the depth."""
    depth: int


@kept()
def handed_uses(plan: Plan[Params]) -> list[Use]:
    """The depths that other recipes hand to it."""
    leads = (lead for lead in sound_plans(plan.library) if lead.source is not plan.source and lead.params.handoff)
    return [
        Use(lead, depth)
        for lead in leads
        for depth in range(1, lead.params.depths + 1)
        if lead.params.maker_of(depth) == plan.source.id
    ]


def is_only_handed_depths(plan: Plan[Params]) -> bool:
    """Whether another recipe hands it depths, and it has none of the keys that act only in a run of its own."""
    return bool(handed_uses(plan)) and not plan.params.leads_a_run()


def uses_of(plan: Plan[Params]) -> list[Use]:
    own = () if is_only_handed_depths(plan) else range(1, plan.params.depths + 1)
    made = (Use(plan, depth) for depth in own if plan.params.maker_of(depth) in (None, plan.source.id))
    return [*made, *handed_uses(plan)]


def depths_in_use(plan: Plan[Params]) -> list[int]:
    return sorted({use.depth for use in uses_of(plan)})


def content_depths_in_use(plan: Plan[Params]) -> list[int]:
    """The same, but every stage for a recipe whose one level holds them all, as an overworld holds its tiers."""
    depths = depths_in_use(plan)
    return list(range(1, plan.params.content_depths + 1)) if depths and plan.params.HAS_OWN_STAGES else depths
