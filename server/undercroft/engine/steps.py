"""The steps that a recipe names in `steps`. They have the signature of a generator's own."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from undercroft.core.registry import installed
from undercroft.core.trace import Telling
from undercroft.engine.build import Build
from undercroft.engine.params import Params
from undercroft.engine.rules import require_rules
from undercroft.library.traits import Maker


@dataclass(frozen=True, kw_only=True, eq=False)
class NamedStep(Maker):
    SORT = "step"

    run: Callable[[Build[Params]], Iterator[Telling]]


def known_steps() -> Mapping[str, NamedStep]:
    return installed(NamedStep)


def named_steps(build: Build[Params]) -> Iterator[Telling]:
    """The rules are checked after each. They are rules for a whole level, so those of a part wait for that."""
    for index, name in enumerate(build.params.steps):
        step = known_steps()[name]
        yield from step.run(build.for_step(name, build.params.steps[: index + 1].count(name)))
        if not build.part_name:
            require_rules(build, [step], ("steps", index))
