"""Quests: objectives in open country, each behind a gate."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field, model_validator

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import Problem
from undercroft.library.kind import Data, Kind, Shelf
from undercroft.library.models.fields import Count, Name
from undercroft.library.models.places import ANY, KeyPath, contents_at, joined
from undercroft.library.models.schema import CandidateFile, Contents
from undercroft.library.names import missing_tables, tile_errors
from undercroft.library.source import Source


class Figure(Contents):
    """Someone or something that a quest places."""

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.thing or self.table):
            raise ValueError("needs a `thing` or a `table`")
        return self


class Company(Figure):
    count: Count = Field(default=(1, 1), description="How many, or a range.")


class QuestFile(CandidateFile):
    """An objective in an enclosure, whose gate opens once the giver has been met."""

    LEADING = ("name", "notes", "gate", "giver", "objective", "inside", "radius", "distance", "ground")

    gate: Literal["bridge", "pass"] = Field(description="A bridge over a moat, or a pass through a ring of mountains.")
    giver: Figure = Field(description="Meeting it opens the gate.")
    objective: Figure = Field(description="What waits in the enclosure.")
    radius: int = Field(default=5, ge=2, le=12, description="Of the enclosure, in cells.")
    ground: Name | None = Field(default=None, description="A passable tile for the enclosure; grass if left out.")
    distance: int = Field(default=16, ge=0, le=40, description="The least from the giver to the gate, in cells.")
    inside: list[Company] = Field(default=[], max_length=16, description="What else is in the enclosure.")

    @property
    def figures(self) -> dict[KeyPath, Contents]:
        """The giver, the objective and all else that the quest places, by key."""
        named: dict[KeyPath, Contents] = {("giver",): self.giver, ("objective",): self.objective}
        return named | {("inside", index): each for index, each in enumerate(self.inside)}


def _errors(source: Source, quest: QuestFile, shelf: Shelf) -> Iterator[Problem]:
    yield from tile_errors(source, shelf.require_manifest(), quest.ground, ("ground",), passable=True)
    yield from missing_tables(source, quest.figures, shelf.folder("tables"))


def _blank(shelf: Shelf) -> Data:
    things = shelf.require_manifest().things

    def first(kind: str) -> str:
        return next((name for name, thing in things.items() if thing.kind == kind), next(iter(things), kind))

    return {"gate": "bridge", "giver": {"thing": first("neutral")}, "objective": {"thing": first("item")}}


OFFER = Offer(
    Kind(
        name="quests",
        rank=50,
        model=QuestFile,
        noun="quest",
        about="A quest is an objective in open country, behind a gate that opens once its giver has been met.",
        section="quests",
        is_local=True,
        is_explained=True,
        errors=_errors,
        contents=lambda quest: quest.figures,
        references=joined(
            contents_at("giver"), contents_at("objective"), contents_at("inside", ANY), {"tiles": [("ground",)]}
        ),
        details=lambda quest: {"site": f"gated {quest.gate}", "facts": [f"gated {quest.gate}"]},
        blank=_blank,
    )
)
