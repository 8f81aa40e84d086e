"""Poor fits in what spans a run: events and handoffs."""

from collections.abc import Iterator, Sequence

from undercroft.core.arithmetic import add_up
from undercroft.core.problems import Problem, counted, did_you_mean
from undercroft.engine.encounters.params import has_encounters
from undercroft.engine.params import Params
from undercroft.engine.plan import Plan
from undercroft.engine.recipes import all_errors
from undercroft.library.kinds.events import EventFile
from undercroft.library.source import Source


def event_warnings(source: Source, event: EventFile, plans: Sequence[Plan[Params]]) -> Iterator[Problem]:
    mixes = [plan.params.mix for plan in plans if has_encounters(plan)]
    # A recipe without a mix has every category.
    if mixes and all(mixes):
        categories = {name for mix in mixes for name in mix or ()}
        for name in (name for name in event.mix if name not in categories):
            message = f"No recipe's mix has the category '{name}'."
            yield source.warning("empty-category", message, did_you_mean(name, categories), key=("mix", name))
    if plans and not any(any(plan.params.events_per_run[1:]) for plan in plans):
        fix = "Give a recipe `events_per_run`, such as [30, 60, 10]."
        yield source.warning("never-drawn", "No recipe has events, so it never happens.", fix)


def run_warnings(plan: Plan[Params]) -> Iterator[Problem]:
    odds, key = plan.params.events_per_run, ("events_per_run",)
    most = max((count for count, percent in enumerate(odds) if percent), default=0)
    if odds and abs(add_up(odds) - 100) > 0.01:
        message = f"The percents add up to {add_up(odds):g}, so they count as weights."
        yield plan.source.warning("odd-percents", message, "Make them add up to 100.", key=key)
    if most > len(plan.library.events):
        message = f"A run may ask for {counted(most, 'event')}, and the library has {len(plan.library.events)}."
        yield plan.source.warning("too-few-events", message, "Add events, or ask for fewer.", key=key)
    for index, handoff in enumerate(plan.params.handoff):
        if f"recipes/{handoff.recipe}" in all_errors(plan.library):
            message = f"The recipe '{handoff.recipe}' has errors, so its depths cannot be made."
            yield plan.source.warning("broken-recipe", message, "Correct it.", key=("handoff", index))
