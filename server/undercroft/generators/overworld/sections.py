"""The keys that an overworld adds to the level format, and what they say about a cell."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from undercroft.core.space.geometry import Point
from undercroft.engine.build.sections import Position, Rectangle, SectionModel
from undercroft.engine.generator import Json, Reason


class Chunk(SectionModel):
    id: str
    at: Position = Field(description="In chunks, from the world's first.")
    rect: Rectangle
    tier: int


class Region(SectionModel):
    id: str
    chunk: str
    label: int = Field(description="Its digit, within its chunk, in the overlay `regions`.")
    kind: Literal["start", "site", "giver", "enclosure", "wilds"]
    at: Position
    size: int
    hill: bool
    neighbours: list[str]


class Road(SectionModel):
    ends: list[str] = Field(description="Two regions, or an edge and a region. An edge has one id in both its chunks.")
    kind: Literal["road", "trail"]
    path: list[Position]


class Chokepoint(SectionModel):
    kind: Literal["bridge", "pass", "gate"]
    at: Position


class Quest(SectionModel):
    id: str
    placement: str
    giver: Position
    objective: Position
    gate: Position
    enclosure: Rectangle
    lock: str


SECTIONS: dict[str, type[SectionModel]] = {
    "chunks": Chunk,
    "regions": Region,
    "roads": Road,
    "chokepoints": Chokepoint,
    "quests": Quest,
}


def reasons_at(level: Json, cell: Point) -> Iterator[Reason]:
    for quest in level["quests"]:
        for part in (part for part in ("giver", "gate", "objective") if quest[part] == list(cell)):
            yield {"text": f"It is the {part} of the quest {quest['id']}.", "ref": f"quests/{quest['id']}"}
