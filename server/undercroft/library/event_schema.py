"""The shape of the files in `events/`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from undercroft.library.fields import Model, Name, Names, Percent, Span, Weight
from undercroft.library.schema import CandidateFile, Contents

MAX_COUNT = 500


def _bounded(span: tuple[int, int]) -> tuple[int, int]:
    if span[1] > MAX_COUNT:
        raise ValueError(f"may be at most {MAX_COUNT}")
    return span


def _not_empty(names: list[str]) -> list[str]:
    if not names:
        raise ValueError("must name at least one")
    return names


Count = Annotated[Span, AfterValidator(_bounded)]
Which = Annotated[Names, AfterValidator(_not_empty), Field(description="The ids or kinds of the things to change.")]
Distance = Annotated[int, Field(ge=0, le=1000, description="Cells from the start, in a straight line.")]


class Add(Contents):
    """Scatters things."""

    op: Literal["add"]
    count: Count = Field(description="How many, or a range.")
    on: Names = Field(default=[], description="The tiles that they may stand on; floor if left out.")
    near: Names = Field(default=[], description="Only close to things of these ids or kinds.")
    within: int = Field(default=3, ge=1, le=50, description="How close, in cells.")
    min_from_start: Distance = 0


class Remove(Model):
    """Takes things away."""

    op: Literal["remove"]
    which: Which
    chance: Percent = Field(default=100, description="The percent chance for each.")


class Swap(Contents):
    """Puts other things in the place of things."""

    op: Literal["swap"]
    which: Which
    chance: Percent = Field(default=100, description="The percent chance for each.")


class Retile(Model):
    """Turns tiles into another tile: all of them, or `count` patches."""

    op: Literal["retile"]
    tiles: Annotated[Names, AfterValidator(_not_empty)] = Field(description="The tiles to change.")
    into: Name = Field(description="The tile that they become.")
    count: Count | None = Field(default=None, description="How many patches; every such cell if left out.")
    radius: int = Field(default=0, ge=0, le=50, description="Of each patch; 0 is one cell.")
    min_from_start: Distance = 0


Change = Add | Remove | Swap | Retile


class EventFile(CandidateFile):
    """A map-wide change that a few levels of a run get."""

    mix: dict[Name, Weight] = Field(default={}, description="Multiplies these categories' weights in the mix.")
    changes: list[Annotated[Change, Field(discriminator="op")]] = Field(
        default=[], max_length=32, description="Made in order, once the rest of the level is finished."
    )
