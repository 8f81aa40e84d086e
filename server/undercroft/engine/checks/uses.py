"""The depths at which a recipe is used, and in which recipe's runs. `check` looks for failures only there."""

from typing import NamedTuple

from undercroft.core.memo import kept
from undercroft.engine.finish.changes import CHANGES
from undercroft.engine.finish.events import asks_for_events
from undercroft.engine.finish.plots import PLOTS
from undercroft.engine.planning import prospect_of, sound_plans
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.once import asks_for_once
from undercroft.engine.run.run_map import RunLevel
from undercroft.engine.shape.branches import BRANCHES
from undercroft.engine.shape.handoffs import HANDOFF
from undercroft.library.changes import Change
from undercroft.library.kinds.plots.schema import PlotFile
from undercroft.library.snapshot import Snapshot


class Use(NamedTuple):
    """One level that a recipe may make."""

    lead: Plan[Params]
    """The plan of the recipe that is asked for: this recipe, or the one whose run it is a part of."""
    level: RunLevel

    @property
    def depth(self) -> int:
        """The depth by which the level's content is drawn."""
        return self.level.difficulty


@kept()
def handed_uses(plan: Plan[Params]) -> list[Use]:
    """The depths that other recipes hand to it, and those that it makes of their branches."""
    leads = (lead for lead in sound_plans(plan.library) if lead.source is not plan.source and has_parts(lead))
    return [use for lead in leads if not is_only_a_branch(lead) for use in _made_by(plan, lead)]


def has_parts(plan: Plan[Params]) -> bool:
    """Whether other recipes or floors make some of its levels."""
    return bool(HANDOFF.of(plan) or BRANCHES.of(plan))


@kept()
def is_only_a_branch(plan: Plan[Params]) -> bool:
    """Whether it makes a branch of another recipe, and has none of the keys that act only in a run of its own."""
    branches = (branch for lead in sound_plans(plan.library) for branch in BRANCHES.of(lead))
    return any(each.recipe == plan.source.id for each in branches) and not (PLOTS.of(plan) or asks_for_events(plan))


def _made_by(plan: Plan[Params], lead: Plan[Params]) -> list[Use]:
    return [Use(lead, level) for level in prospect_of(lead).possible_levels if level.is_made_by(plan)]


def is_only_handed_depths(plan: Plan[Params]) -> bool:
    """Whether it is used only as a part of other recipes' runs, as far as its keys tell."""
    leads_a_run = has_parts(plan) or PLOTS.of(plan) or asks_for_events(plan) or asks_for_once(plan)
    return is_only_a_branch(plan) or (bool(handed_uses(plan)) and not leads_a_run)


def uses_of(plan: Plan[Params]) -> list[Use]:
    return [*([] if is_only_handed_depths(plan) else _made_by(plan, plan)), *handed_uses(plan)]


def depths_in_use(plan: Plan[Params]) -> list[int]:
    return sorted({use.depth for use in uses_of(plan)})


def content_depths_in_use(plan: Plan[Params]) -> list[int]:
    """The depths at which the recipe draws files. One level of an endless world holds every tier, so it uses all."""
    depths = depths_in_use(plan)
    return list(range(1, plan.params.content_depths + 1)) if depths and plan.params.HAS_OWN_STAGES else depths


def all_changes(library: Snapshot) -> list[Change]:
    """The changes of the library's recipes, events and plots."""
    changes = [change for plan in sound_plans(library) for change in CHANGES.of(plan)]
    changes += [change for _, event in library.events for change in event.changes]
    plots = (source.parsed.model for source in library.folder("plots").values())
    return changes + [each for plot in plots if isinstance(plot, PlotFile) for s in plot.schemes for each in s.changes]
