"""Patterns: shapes in the ground, made of whichever elements a planet has."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, GetJsonSchemaHandler
from pydantic_core import CoreSchema

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import Problem, counted
from undercroft.library.kind import Data, Ink, Kind, Shelf
from undercroft.library.models.fields import Count, Text
from undercroft.library.models.schema import CandidateFile
from undercroft.library.source import Source

MAX_ROWS = 24
RANK_GLYPHS = "123456789"
_COLORS = ("#6e5a48", "#c98a3d", "#4f9d8f", "#b8504a", "#7d6bc4", "#d6cf9a", "#4f7fc2", "#7fae4b", "#c96fa8")
_UNUSED_KEYS = {
    "strata": ("count", "grid", "repeat"),
    "zigzag": ("grid", "repeat"),
    "veins": ("grid", "repeat"),
    "storm": ("count", "grid", "repeat"),
    "drawing": ("ranks", "rows", "thickness", "count", "slope"),
}


class PatternFile(CandidateFile):
    """A shape in the ground. It is made of ranks, where 1 is a planet's commonest element."""

    LEADING = ("name", "notes", "form", "ranks", "rows", "thickness", "count", "slope", "weight", "depth")

    form: Literal["strata", "zigzag", "veins", "storm", "drawing"]
    ranks: list[Annotated[int, Field(ge=0, le=len(RANK_GLYPHS))]] = Field(
        default=[2],
        min_length=1,
        max_length=16,
        description="Of each band, vein or ring in turn. 1 is the commonest element, and 0 leaves the ground.",
    )
    rows: Count = Field(default=(6, 10), description=f"How tall it is, up to {MAX_ROWS}.")
    thickness: Count = Field(default=(2, 2), description="Of each band, trunk or ring, in cells.")
    count: Count = Field(default=(2, 3), description="A zigzag's peaks across the site, or the number of veins.")
    slope: float = Field(default=0, ge=-4, le=4, description="How far it tilts, in rows for each column.")
    grid: Text = Field(default="", description="A drawing: a digit for each cell's rank, or a space for ground.")
    mirror: bool = Field(default=True, description="Whether it may be mirrored.")
    repeat: bool = Field(default=False, description="A drawing is repeated across the site.")

    @classmethod
    def __get_pydantic_json_schema__(cls, core: CoreSchema, handler: GetJsonSchemaHandler) -> Data:
        """Adds the forms that use each key, by which the editor knows when to show its field, or the canvas."""
        schema = handler(core)
        for key, field in handler.resolve_ref_schema(schema)["properties"].items():
            if any(key in unused for unused in _UNUSED_KEYS.values()):
                field["x-when"] = {"form": [form for form, unused in _UNUSED_KEYS.items() if key not in unused]}
        return schema

    @cached_property
    def drawn_rows(self) -> list[str]:
        """The grid's rows, cut down to the box round what is drawn."""
        rows = self.grid.strip("\n").split("\n")
        left = min((len(row) - len(row.lstrip(" ")) for row in rows if row), default=0)
        return [row.ljust(max(map(len, rows)))[left:] for row in rows]


def _errors(source: Source, pattern: PatternFile, _: Shelf) -> Iterator[Problem]:
    if pattern.form != "drawing":
        if pattern.rows[1] > MAX_ROWS:
            yield source.error("too-large", f"A pattern has at most {MAX_ROWS} rows.", "Lower `rows`.", key=("rows",))
        if not any(pattern.ranks):
            yield source.error("empty-pattern", "Every rank is 0, so it lays nothing.", "Add one.", key=("ranks",))
    elif not pattern.grid:
        yield source.error("empty-grid", "Nothing is drawn yet.", "Paint some ranks.", key=("grid",))
    elif strange := [cell for cell, glyph in _cells(pattern).items() if glyph not in RANK_GLYPHS]:
        message, fix = "A pattern is drawn with ranks alone.", "Use the digits 1 to 9, and spaces for ground."
        yield source.error("unknown-glyph", message, fix, cells=strange)
    elif (rows := len(pattern.drawn_rows)) > MAX_ROWS:
        message = f"It has {rows} rows, and a pattern has at most {MAX_ROWS}."
        yield source.error("too-large", message, "Make it smaller.", key=("grid",))


def _warnings(source: Source, pattern: PatternFile, _: Shelf) -> Iterator[Problem]:
    for key in (key for key in _UNUSED_KEYS[pattern.form] if key in pattern.model_dump(exclude_defaults=True)):
        message = f"`{key}` does nothing in a pattern of the form {pattern.form}."
        yield source.warning("idle-key", message, "Drop it, or change the `form`.", key=(key,))
    cells = _cells(pattern) if pattern.form == "drawing" else {}
    lone = [
        (x, y)
        for (x, y), glyph in cells.items()
        if glyph not in map(cells.get, ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)))
    ]
    if lone:
        message = (
            f"It has {counted(len(lone), 'cell')} with no neighbour of the same rank. The ground takes those over."
        )
        yield source.warning("lone-cells", message, "Paint them at least two cells large.", cells=lone)


def _cells(pattern: PatternFile) -> dict[tuple[int, int], str]:
    rows = enumerate(pattern.grid.split("\n"))
    return {(x, y): glyph for y, row in rows for x, glyph in enumerate(row) if glyph != " "}


OFFER = Offer(
    Kind(
        name="patterns",
        rank=55,
        model=PatternFile,
        noun="pattern",
        about="A pattern is a shape in a planet's ground: strata, a zigzag, veins or a storm.",
        section="patterns",
        is_local=True,
        is_explained=True,
        inks={glyph: Ink(f"rank {glyph}", color) for glyph, color in zip(RANK_GLYPHS, _COLORS, strict=True)},
        errors=_errors,
        warnings=_warnings,
        details=lambda pattern: {"facts": [pattern.form]},
        blank=lambda shelf: {"form": "veins"},
    )
)
