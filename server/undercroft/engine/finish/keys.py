"""The keys with which any recipe shapes a run: its stairs, its changes and its budgets."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from pydantic import Field, model_validator

from undercroft.core.problems import Problem
from undercroft.library.changes import Whereabouts
from undercroft.library.kind import Shelf
from undercroft.library.models.fields import Count, Model, Name, Weight
from undercroft.library.models.schema import LibraryFile
from undercroft.library.names import unknown_table, unknown_tiles
from undercroft.library.source import Source


class StairsParams(Model):
    """The ways down."""

    down: Count | None = Field(default=None, description="How many ways down; the other exits become floor.")
    last: bool = Field(default=True, description="Whether the run's last depth has a way down.")
    aligned: bool = Field(default=False, description="A depth starts on the cell where the one above ends.")
    locked_by: Name | None = Field(default=None, description="The ways down are locked until this thing is reached.")


class Budget(Whereabouts):
    """Keeps the sum of a prop over a level's things within a band."""

    LEADING = ("prop", "least", "most", "table")

    prop: Name = Field(description="Such as threat or reward.")
    least: Weight = Field(default=(0, 0), description="Below this it is topped up.")
    most: Weight | None = Field(default=None, description="Above this it is thinned.")
    table: Name | None = Field(default=None, description="What tops it up.")

    @model_validator(mode="after")
    def _is_a_band(self) -> Self:
        if self.most is None and not any(self.least):
            raise ValueError("needs a `least` or a `most`")
        if self.most and any(low > high for low, high in zip(self.least, self.most, strict=True)):
            raise ValueError("has a `least` above its `most`")
        return self


def budget_errors(source: Source, budgets: Sequence[Budget], shelf: Shelf) -> Iterator[Problem]:
    tables = shelf.folder("tables")
    for index, budget in enumerate(budgets):
        key = ("budgets", index)
        yield from unknown_tiles(source, shelf.require_manifest(), budget.on, (*key, "on"))
        if budget.table and budget.table not in tables:
            yield unknown_table(source, budget.table, tables, (*key, "table"))
        if any(other.prop == budget.prop for other in budgets[:index]):
            message = f"Two budgets are for '{budget.prop}'."
            yield source.error("duplicate-id", message, "Keep one of them.", key=(*key, "prop"))


def start_tile_errors(source: Source, roles: Mapping[str, str], manifest: LibraryFile) -> Iterator[Problem]:
    tile = manifest.tiles.get(roles.get("start", ""))
    if tile and (not tile.passable or tile.hidden):
        message = f"The start tile, '{roles['start']}', must be passable and not hidden."
        yield source.error("bad-role", message, "Change the tile or the role.", key=("roles", "start"))
