"""The keys of a garrison recipe."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.params import Slider
from undercroft.engine.recipe.request import Force
from undercroft.library.kinds.quadrants import QuadrantFile
from undercroft.library.models.fields import MAX_SIDE, Model, Name, Props
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


class Fixture(Model):
    """A thing that every level has in the wall of a main corridor."""

    thing: Name
    props: Props = {}


class GarrisonParams(EncounterParams):
    """A garrison: four drawn quadrants around a central room, with encounters dug in beside them."""

    LEADING = (
        *("name", "notes", "depths", "size", "usage", "tags", "fresh_quadrants"),
        *("events_per_run", "mix", "require", "fixtures", "changes", "budgets", "handoff"),
    )

    generator: Literal["garrison"]
    size: int = Field(default=50, ge=3, le=MAX_SIDE, description="Use the quadrants of this size.")
    fresh_quadrants: bool = Field(default=False, description="No quadrant comes twice in a run until all have come.")
    fixtures: list[Fixture] = Field(default=[], max_length=64)

    def takes(self, source: Source) -> bool:
        spec = source.parsed.model
        return super().takes(source) and (not isinstance(spec, QuadrantFile) or spec.size == self.size)

    def full_room_id(self, given: str) -> str:
        return given if "/" in given else f"sw/{given}"

    def sliders(self) -> Iterator[Slider]:
        yield Slider("fresh_quadrants", "Fresh quadrants", self.fresh_quadrants, 1)
        yield from super().sliders()

    def overrides_for(self, force: Force, library: Snapshot) -> dict[str, Any]:
        source = library.sources.get(forced_quadrant_ref(force) or "")
        spec = source.parsed.model if source else None
        return {"size": spec.size} if isinstance(spec, QuadrantFile) and spec.size != self.size else {}


def forced_quadrant_ref(force: Force) -> str | None:
    if force.prefab.startswith("quadrants/"):
        return force.prefab
    return f"quadrants/{force.quadrant.removeprefix('quadrants/')}" if force.quadrant else None
