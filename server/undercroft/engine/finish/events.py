"""Events: map-wide changes to a finished level, for any generator."""

from collections.abc import Iterator
from functools import partial

from undercroft.core.trace import Decision, Step, Telling
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.changes import make_change
from undercroft.engine.placing.encounters.odds import mix_factor
from undercroft.engine.recipe.params import Params


def announce_events(build: Build[Params]) -> Iterator[Telling]:
    """Before the generator's own steps, since an event's `mix` bears on them."""
    for source, spec, why in build.events:
        decisions = [Decision("event", source.id, why)]
        specs = [event.spec for event in build.events]
        decisions += [
            Decision("mix", name, f"its weight is multiplied by {mix_factor(name, specs, build.progress):g}")
            for name in spec.mix
        ]
        yield partial(Step, "event", f"This level has the event {spec.name or source.id}", decisions)


def apply_events(build: Build[Params]) -> Iterator[Telling]:
    for source, spec, _ in build.events:
        key = build.plan.library.key_of(source.ref)
        for number, change in enumerate(spec.changes, 1):
            chance, tag = build.chance.about("event", key, number), f"event/{source.id}/{number}"
            yield make_change(build, change, chance, build.progress, tag, spec.name or source.id)
