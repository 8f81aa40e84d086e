"""The keys that a garrison adds to the level format."""

from typing import Literal

from undercroft.engine.build.sections import SectionModel


class QuadrantChoice(SectionModel):
    id: str
    corner: Literal["sw", "nw", "ne", "se"]
    mirrored: bool


SECTIONS = {"quadrants": QuadrantChoice}
