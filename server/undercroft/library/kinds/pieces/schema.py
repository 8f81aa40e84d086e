"""The shape of the files in `pieces/`."""

from pydantic import Field

from undercroft.library.models.schema import PrefabFile

MAX_NESTING = 8


class PieceFile(PrefabFile):
    """A drawing for a rectangle of another one, whose legend names its id or a tag."""

    IS_NAMED = True

    turn: bool = Field(default=True, description="Whether it may be turned.")
    max_per_map: int = Field(default=0, ge=0, description="0 is no cap.")
