"""The key `handoff`: depths of a run that another recipe makes."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import Problem, did_you_mean
from undercroft.engine.finish.keys import SharedKey
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.library.models.fields import Model, Name, OpenSpan, within
from undercroft.library.models.places import ANY
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


class Handoff(Model):
    """Depths that another recipe makes."""

    recipe: Name
    depth: OpenSpan


def maker_of(lead: Plan[Params], depth: int) -> str:
    """The id of the recipe that makes one depth of a run."""
    return next((each.recipe for each in HANDOFF.of(lead) if within(each.depth, depth)), lead.source.id)


def _errors(source: Source, handoffs: Sequence[Handoff], params: Params, library: Snapshot) -> Iterator[Problem]:
    known = library.folder("recipes")
    for index, (name, (first, last)) in enumerate((each.recipe, each.depth) for each in handoffs):
        key = ("handoff", index)
        other = library.recipes.get(name)
        if name not in known:
            message = f"There is no recipe '{name}' to hand depths to."
            yield source.error("unknown-recipe", message, did_you_mean(name, known), key=(*key, "recipe"))
        elif other and other.depths < min(last, params.depths):
            message = f"'{name}' has only {other.depths} depths, so it cannot make depth {min(last, params.depths)}."
            yield source.error("bad-handoff", message, "Raise its `depths`.", key=(*key, "depth"))
        elif any(first <= each.depth[1] and each.depth[0] <= last for each in handoffs[:index]):
            message = "Two handoffs claim the same depth."
            yield source.error("bad-handoff", message, "Narrow one of them.", key=(*key, "depth"))


HANDOFF: SharedKey[list[Handoff]] = SharedKey(
    name="handoff",
    rank=100,
    model=(list[Handoff], Field(default=[], max_length=64, description="Depths that other recipes make.")),
    references={"recipes": [("handoff", ANY, "recipe")]},
    is_section=True,
    errors=_errors,
)
OFFER = Offer(HANDOFF)
