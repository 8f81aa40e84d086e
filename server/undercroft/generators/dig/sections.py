"""The keys that a dig site adds to the level format, what they say about a cell, and a survey's figures of them."""

from collections.abc import Iterator
from typing import Literal, cast

from pydantic import Field

from undercroft.core.level import Level, Thing, contents_of
from undercroft.core.space.geometry import Point
from undercroft.engine.build.sections import Rectangle, SectionModel
from undercroft.engine.build.worth import total_worth
from undercroft.engine.generator import Figure, Json, Reason
from undercroft.generators.dig import planet
from undercroft.library.kinds.tables import Shape


class Planet(SectionModel):
    shape: Shape
    elements: dict[str, float] = Field(description="Each tile's share, the commonest first. They sum to 1.")
    color: str
    density: float
    size: float
    kind: Literal["moon", "planet", "heavy world"]


class Pattern(SectionModel):
    id: str
    rect: Rectangle = Field(description="It may lie partly or wholly in the depth above or below.")


def reasons_at(level: Json, cell: Point) -> Iterator[Reason]:
    x, y = cell
    tile, shares = level["tiles"][level["rows"][y][x]], level["planet"]["elements"]
    if tile["id"] in shares:
        rank = list(shares).index(tile["id"]) + 1
        yield {"text": f"It is the planet's element of rank {rank}, with a share of {shares[tile['id']]:.0%}."}
    if tile["diggable"]:
        yield {"text": f"Its hardness is {level['layers']['hardness'][y][x]}, by its row and the planet's density."}


def _pips(level: Level, variety: str | None = None) -> list[Thing]:
    pips = (thing for thing in contents_of(level).things if thing.species.kind == "pip")
    return [pip for pip in pips if variety in (None, pip.species.props.get("variety"))]


def _effort(level: Level) -> int:
    return int(contents_of(level).layers["hardness"].max(axis=1).sum())


def _yield(level: Level) -> float:
    return round(100 * total_worth(_pips(level), "reward") / _effort(level), 2)


FIGURES = {
    "density": Figure(
        "The planet's density.",
        lambda level: cast("planet.Planet", contents_of(level).records["planet"]).density,
        1 / 16,
    ),
    "metal_pips": Figure("Metal pips.", lambda level: len(_pips(level, "metal"))),
    "special_pips": Figure("Special pips.", lambda level: len(_pips(level, "special"))),
    "reward": Figure("The sum of the pips' `reward` props.", lambda level: total_worth(_pips(level), "reward"), 0.5),
    "effort": Figure("The turns that it takes to dig one cell of every row.", _effort),
    "yield": Figure("The pips' reward for each 100 turns of effort.", _yield, 0.25),
}
