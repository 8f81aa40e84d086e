"""The key `events_per_run`. An event is a list of changes that befalls one level of a run."""

from collections.abc import Iterator
from functools import partial

from pydantic import Field

from undercroft.core.extensions.registry import Offer
from undercroft.core.trace import Decision, LazyStep, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.changes import Origin, make_change
from undercroft.engine.finish.keys import SharedKey, Stage
from undercroft.engine.placing.encounters.odds import mix_factor
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.deal import Turn
from undercroft.engine.run.events import deal_events
from undercroft.library.models.fields import Percent


def asks_for_events(plan: Plan[Params]) -> bool:
    return any(EVENTS_PER_RUN.of(plan)[1:])


def announce_events(build: Build[Params]) -> Iterator[LazyStep]:
    """Put the level's events into the trace. This precedes the generator's steps, which an event's `mix` affects."""
    for source, spec, why in build.events:
        decisions = [Decision("event", source.id, why)]
        specs = [event.spec for event in build.events]
        decisions += [
            Decision("mix", name, f"its weight is multiplied by {mix_factor(name, specs, build.progress):g}")
            for name in spec.mix
        ]
        yield partial(Step, "event", f"This level has the event {spec.name or source.id}", decisions)


def apply_events(build: Build[Params]) -> Iterator[LazyStep]:
    for source, spec, _ in build.events:
        key = build.plan.library.key_of(source.ref)
        for number, change in enumerate(spec.changes, 1):
            chance, tag = build.chance.about("event", key, number), f"event/{source.id}/{number}"
            origin = Origin(source, ("changes", number - 1), tag, spec.name or source.id)
            yield make_change(build, change, chance, build.progress, origin)


_ABOUT = "The percent of runs with no event, one, two and so on."
EVENTS_PER_RUN: SharedKey[list[float]] = SharedKey(
    name="events_per_run",
    help="manual/population#events",
    rank=10,
    model=(list[Percent], Field(default=[], max_length=16, description=_ABOUT)),
    when_alone=[],
    dealers={Turn.EVENTS: lambda run: deal_events(run, EVENTS_PER_RUN.of(run.lead))},
    steps={Stage.ANNOUNCEMENTS: announce_events, Stage.EVENTS: apply_events},
)
OFFER = Offer(EVENTS_PER_RUN)
