"""The shape of the files in `quests/`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from undercroft.library.event_schema import Count
from undercroft.library.fields import Name
from undercroft.library.schema import CandidateFile, Contents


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

    gate: Literal["bridge", "pass"] = Field(description="A bridge over a moat, or a pass through a ring of mountains.")
    giver: Figure = Field(description="Meeting it opens the gate.")
    objective: Figure = Field(description="What waits in the enclosure.")
    radius: int = Field(default=5, ge=2, le=12, description="Of the enclosure, in cells.")
    ground: Name | None = Field(default=None, description="A passable tile for the enclosure; grass if left out.")
    distance: int = Field(default=16, ge=0, le=40, description="The least from the giver to the gate, in cells.")
    inside: list[Company] = Field(default=[], max_length=16, description="What else is in the enclosure.")

    @property
    def figures(self) -> dict[tuple[str | int, ...], Figure]:
        """By their paths in the file."""
        named: dict[tuple[str | int, ...], Figure] = {("giver",): self.giver, ("objective",): self.objective}
        return named | {("inside", index): each for index, each in enumerate(self.inside)}
