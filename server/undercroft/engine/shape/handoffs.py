"""The key `handoff`: depths of a run that another recipe makes, or that are one drawn floor."""

from collections.abc import Iterator, Sequence
from typing import Self

from pydantic import Field, model_validator

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import Problem, did_you_mean
from undercroft.engine.finish.keys import SharedKey
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.library.models.fields import Model, Name, OpenSpan, Weight, within
from undercroft.library.models.places import ANY
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


class Handoff(Model):
    """Depths that another recipe makes, or that are one floor."""

    EXCLUSIVE = (("recipe", "floor"),)

    recipe: Name | None = None
    floor: Name | None = Field(
        default=None,
        description="The floor that those depths are, instead of a `recipe`.",
        json_schema_extra={"x-names": "floors"},
    )
    depth: OpenSpan
    weight: Weight | None = Field(default=None, description="Handoffs with weights may share depths; each gets one.")

    @model_validator(mode="after")
    def _one_maker(self) -> Self:
        if (self.recipe is None) == (self.floor is None):
            raise ValueError("takes either `recipe` or `floor`")
        return self

    @property
    def ref(self) -> str:
        return f"recipes/{self.recipe}" if self.recipe else f"floors/{self.floor}"


def handoffs_at(plan: Plan[Params], depth: int) -> list[Handoff]:
    """The handoffs that claim a depth: one without a weight, or any number with one."""
    return [each for each in HANDOFF.of(plan) if within(each.depth, depth)]


def makes_depth_itself(plan: Plan[Params], depth: int) -> bool:
    """Whether a recipe makes one of its depths itself, in some runs at least."""
    handoffs = handoffs_at(plan, depth)
    return not handoffs or any(each.recipe == plan.source.id for each in handoffs)


def _errors(source: Source, handoffs: Sequence[Handoff], params: Params, library: Snapshot) -> Iterator[Problem]:
    for index, handoff in enumerate(handoffs):
        key, (first, last) = ("handoff", index), handoff.depth
        folder, _, name = handoff.ref.partition("/")
        noun, other = folder.removesuffix("s"), library.recipes.get(handoff.recipe or "")
        sharing = [each for each in handoffs[:index] if first <= each.depth[1] and each.depth[0] <= last]
        if handoff.ref not in library.sources:
            message, fix = f"There is no {noun} '{name}' to hand depths to.", did_you_mean(name, library.folder(folder))
            yield source.error(f"unknown-{noun}", message, fix, key=(*key, noun))
        elif other and name != source.id and other.depths < min(last, params.depths):
            message = f"'{name}' has only {other.depths} depths, so it cannot make depth {min(last, params.depths)}."
            yield source.error("bad-handoff", message, "Raise its `depths`.", key=(*key, "depth"))
        elif any(each.weight is None or handoff.weight is None for each in sharing):
            message = "Two handoffs claim the same depth."
            fix = "Narrow one of them, or give both a `weight`."
            yield source.error("bad-handoff", message, fix, key=(*key, "depth"))
        elif any(each.ref == handoff.ref for each in sharing):
            message = f"Two handoffs give the same depth to '{name}'."
            yield source.error("bad-handoff", message, "Narrow one of them.", key=(*key, "depth"))


HANDOFF: SharedKey[list[Handoff]] = SharedKey(
    name="handoff",
    help="manual/runs#handing-depths-to-other-recipes",
    rank=100,
    model=(list[Handoff], Field(default=[], max_length=64, description="Depths that other recipes or floors make.")),
    references={"recipes": [("handoff", ANY, "recipe")], "floors": [("handoff", ANY, "floor")]},
    is_section=True,
    errors=_errors,
)
OFFER = Offer(HANDOFF)
