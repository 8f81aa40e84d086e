"""The models that describe the published level format. Levels are built without them, for speed."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Position = Annotated[list[int], Field(min_length=2, max_length=2, description="[x, y] from the top left")]
Rectangle = Annotated[list[int], Field(min_length=4, max_length=4, description="[x, y, width, height]")]


class SectionModel(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Feature(SectionModel):
    id: str
    cells: list[Position]
    things: list[str] = Field(description="Their uids.")
