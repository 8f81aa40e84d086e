"""The steps that a recipe names in `steps`. They have the signature of a generator's own."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from undercroft.core.extensions.registry import installed
from undercroft.core.problems import Problem
from undercroft.core.trace import Telling
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.rules import require_rules
from undercroft.engine.recipe.params import Params, Slider
from undercroft.engine.recipe.plan import Plan
from undercroft.library.traits import StepTraits


@dataclass(frozen=True, kw_only=True, eq=False)
class NamedStep(StepTraits):
    run: Callable[[Build[Params]], Iterator[Telling]]
    errors: Callable[[Plan[Params]], Iterable[Problem]] = lambda plan: ()
    """What is wrong with its table in a recipe's `settings`."""
    sliders: Callable[[Plan[Params]], Iterable[Slider]] = lambda plan: ()


def known_steps() -> Mapping[str, NamedStep]:
    return installed(NamedStep)


def named_steps(build: Build[Params]) -> Iterator[Telling]:
    """The rules are checked after each. They are rules for a whole level, so those of a part wait for that."""
    for index, name in enumerate(build.params.steps):
        step = known_steps()[name]
        yield from step.run(build.for_step(name, build.params.steps[: index + 1].count(name)))
        if not build.part_name:
            require_rules(build, [step], ("steps", index))
