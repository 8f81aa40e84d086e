"""The keys `steps` and `settings`, with which a recipe has plug-ins' steps made after its generator's own."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from undercroft.core.extensions.blame import why_missing
from undercroft.core.extensions.registry import Offer, installed
from undercroft.core.problems import Problem, did_you_mean
from undercroft.core.trace import LazyStep
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.keys import SharedKey, Stage
from undercroft.engine.finish.rules import require_rules
from undercroft.engine.recipe.params import Params, Slider
from undercroft.engine.recipe.plan import Plan
from undercroft.library.models.fields import Name, Names, Props
from undercroft.library.source import Source
from undercroft.library.traits import StepTraits


@dataclass(frozen=True, kw_only=True, eq=False)
class NamedStep(StepTraits):
    run: Callable[[Build[Params]], Iterator[LazyStep]]
    errors: Callable[[Plan[Params]], Iterable[Problem]] = lambda plan: ()
    """Gives the errors in the step's table of a recipe's `settings`."""
    sliders: Callable[[Plan[Params]], Iterable[Slider]] = lambda plan: ()


def known_steps() -> Mapping[str, NamedStep]:
    return installed(NamedStep)


def named_steps(build: Build[Params]) -> Iterator[LazyStep]:
    """Run the recipe's plug-in steps, checking the rules after each. In a chunk, the check waits for the level."""
    names = STEPS.of(build.plan)
    for index, name in enumerate(names):
        step = known_steps()[name]
        yield from step.run(build.for_step(name, names[: index + 1].count(name)))
        if not build.part_name:
            require_rules(build, [step], ("steps", index))


def _make_steps(build: Build[Params]) -> Iterator[LazyStep]:
    """Run the plug-in steps. If the generator has run them on each chunk already, only check the rules."""
    if build.is_as_drawn:
        return
    if not build.plan.generator.works_in_parts:
        yield from named_steps(build)
    elif names := dict.fromkeys(STEPS.of(build.plan)):
        require_rules(build, [known_steps()[name] for name in names], ("steps",))


def _unknown_steps(source: Source, names: list[str], *_: object) -> Iterator[Problem]:
    for index, name in enumerate(names):
        if name not in known_steps():
            message = f"There is no step '{name}'."
            yield source.error("unknown-step", message, why_missing(NamedStep, name), key=("steps", index))


def _stray_settings(source: Source, settings: Mapping[str, object], params: Params, _: object) -> Iterator[Problem]:
    names = STEPS.in_params(params)
    for name in (name for name in settings if name not in (*names, *known_steps())):
        message = f"`settings` has keys for '{name}', which is not among the recipe's `steps`."
        yield source.error("unknown-step", message, did_you_mean(name, names), key=("settings", name))


STEPS: SharedKey[list[str]] = SharedKey(
    name="steps",
    help="manual/plugins#plugin",
    rank=40,
    model=(Names, Field(default=[], max_length=32, description="Steps from plug-ins, made in order after its own.")),
    errors=_unknown_steps,
    steps={Stage.PLUGIN_STEPS: _make_steps},
)
SETTINGS: SharedKey[dict[str, dict[str, Any]]] = SharedKey(
    name="settings",
    help="manual/plugins#plugin",
    rank=50,
    model=(dict[Name, Props], Field(default={}, description="The keys of those steps, by the name of each.")),
    errors=_stray_settings,
)
OFFER = Offer(STEPS, SETTINGS)
