"""The key `targets`: the curves that a recipe's runs should give when they are played. No level depends on it."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import Problem
from undercroft.engine.finish.keys import SharedKey
from undercroft.library.models.fields import MAX_WEIGHT, Model, Name, Progress, Weight, slide
from undercroft.library.models.places import ANY
from undercroft.library.source import Source

MAX_TARGETS = 32
RunFigure = Literal["alive", "turns", "damage", "alert"]


class Target(Model):
    """What one figure of a persona's whole runs should be at each depth of the main line."""

    persona: Name = Field(description="The hero who plays the runs.", json_schema_extra={"x-names": "heroes"})
    figure: RunFigure = Field(
        default="alive", description="The percent alive after a depth, or the mean of those who played it."
    )
    value: Weight = Field(description="What the figure should be.")
    within: float = Field(default=5, ge=0, le=MAX_WEIGHT, description="How far off it may be, in its own units.")

    @model_validator(mode="after")
    def _is_a_percent_if_alive(self) -> Self:
        if self.figure == "alive" and max(self.value) > 100:
            raise ValueError("has a `value` above 100, but `alive` is a percent")
        return self

    def at(self, depth: int, last: int) -> float:
        """The value that is wanted at a depth, in a run of `last` depths."""
        return round(slide(self.value, Progress(depth, last)), 2)


def _errors(source: Source, targets: Sequence[Target], *_: object) -> Iterator[Problem]:
    for index, target in enumerate(targets):
        if any((other.persona, other.figure) == (target.persona, target.figure) for other in targets[:index]):
            message = f"Two targets are for `{target.figure}` of the persona '{target.persona}'."
            yield source.error("bad-value", message, "Keep one of them.", key=("targets", index))


TARGETS: SharedKey[list[Target]] = SharedKey(
    name="targets",
    help="manual/tuning#targets",
    rank=120,
    model=(list[Target], Field(default=[], max_length=MAX_TARGETS, description="Curves for playtests to meet.")),
    references={"personas": [("targets", ANY, "persona")]},
    is_section=True,
    errors=_errors,
)
OFFER = Offer(TARGETS)
