"""The keys of a recipe of dig sites."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, field_validator

from undercroft.core.problems import Problem, did_you_mean
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.params import Slider
from undercroft.library.kinds.tables import Shape
from undercroft.library.models.fields import Help, Model, Name, Names, Percent, Progress, SlidingPercent
from undercroft.library.names import unknown_table
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

ROWS = 40
"""The number of rows in each depth."""
PLACES = 3
MAX_ELEMENTS = 16

Density = Annotated[float, Field(ge=0.1, le=10)]


class Pips(Model):
    metals: Name | None = Field(
        default=None, description="The table of metal pips; none if left out.", json_schema_extra={"x-names": "tables"}
    )
    metal: SlidingPercent = Field(default=(1.5, 3), description="The percent of cells with a metal pip, at density 1.")
    special: Name | None = Field(
        default=None,
        description="The thing that a special pip is; none if left out.",
        json_schema_extra={"x-names": "things"},
    )
    rarity: Percent = Field(default=0.25, description="The percent of cells with a special pip.")


class DigParams(EncounterParams):
    """A column of a planet's ground, seen from the side, in depths of 40 rows."""

    ROLES = {"sky": True}
    LEADING = (
        *("name", "notes", "depths", "site", "width", "elements", "shapes", "density", "chaos", "cover"),
        *("hardening", "pips", "usage", "mix", "require"),
    )

    generator: Literal["dig"]
    site: int = Field(default=0, ge=0, le=10**9, description="Which of the planet's many sites.")
    width: int = Field(default=24, ge=8, le=256)
    elements: Names = Field(
        default=[],
        max_length=MAX_ELEMENTS,
        description="The tiles that planets are made of; every diggable one if left out.",
        json_schema_extra={"x-names": "tiles"},
    )
    shapes: list[Shape] = Field(
        default=list(get_args(Shape)), min_length=1, description="A planet's shares are dealt by one of these."
    )
    density: list[Density] = Field(
        default=[0.5, 1.8], min_length=2, max_length=2, description="[least, most] that a planet has."
    )
    chaos: Percent = Field(default=35, description="0 is level beds and true lines, and 100 small and twisted clumps.")
    cover: Percent = Field(default=70, description="How closely patterns follow each other; 0 is none.")
    hardening: float = Field(default=2, ge=0, le=100, description="The hardness that a depth adds, at density 1.")
    pips: Annotated[Pips, Help("manual/dig-sites#pips")] = Pips()
    usage: SlidingPercent = Field(default=(40, 40), description=f"The chance of each of a depth's {PLACES} finds.")

    @field_validator("density")
    @classmethod
    def _rising(cls, density: list[float]) -> list[float]:
        if density[0] > density[1]:
            raise ValueError("must be [least, most]")
        return density

    def alone(self) -> dict[str, Any]:
        return super().alone() | {"pips": {}}

    def zero_quota(self, folder: str, progress: Progress) -> str | None:
        return "cover" if folder == "patterns" and not self.cover else super().zero_quota(folder, progress)

    def sliders(self) -> Iterator[Slider]:
        yield Slider("site", "Site", self.site, max(20, self.site))
        yield Slider("chaos", "Order to chaos", self.chaos, 100)
        yield Slider("cover", "Patterns", self.cover, 100)
        yield Slider("hardening", "Hardening", self.hardening, max(10, self.hardening), 0.5)
        if self.pips.metals:
            yield Slider("pips.metal", "Metal pips (%)", self.pips.metal, max(10, *self.pips.metal), 0.25)
        if self.pips.special:
            yield Slider("pips.rarity", "Special pips (%)", self.pips.rarity, max(2, self.pips.rarity), 0.05)
        for slider in super().sliders():
            yield slider._replace(label="Finds (%)") if slider.path == "usage" else slider

    def reference_errors(self, source: Source, library: Snapshot) -> Iterator[Problem]:
        yield from super().reference_errors(source, library)
        tiles, tables = library.require_manifest().tiles, library.folder("tables")
        for index, name in enumerate(self.elements):
            key = ("elements", index)
            if name not in tiles:
                yield source.error("unknown-tile", f"There is no tile '{name}'.", did_you_mean(name, tiles), key=key)
            elif not tiles[name].diggable:
                fix = "Give it `diggable = true` in library.toml."
                yield source.error("bad-element", f"The element '{name}' cannot be dug.", fix, key=key)
        if (table := self.pips.metals) and table not in tables:
            yield unknown_table(source, table, tables, ("pips", "metals"))
