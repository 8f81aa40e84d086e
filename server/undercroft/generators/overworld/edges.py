"""What crosses an edge between two chunks. It follows from the seed and that edge alone, so both sides agree."""

from typing import NamedTuple

import numpy as np

from undercroft.core.chance import Chance
from undercroft.core.noise import Field
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import OUTWARD, SIDES, Point, Side
from undercroft.generators.overworld.cells import BITS
from undercroft.generators.overworld.params import CHUNK, OverworldParams

_CORNER = 9
"""Nothing crosses this close to a corner."""
_ROAD_TO_RIVER = 9
STUB = 3
"""A crossing runs straight for this many cells on each side."""


class Edge(NamedTuple):
    id: str
    side: Side
    river: int | None
    """How far along the edge a river crosses it, or None."""
    way: int
    is_road: bool

    def cell(self, along: int, inwards: int) -> Point:
        across = inwards if self.side in ("north", "west") else CHUNK - 1 - inwards
        return (along, across) if self.side in ("north", "south") else (across, along)

    def stub(self, along: int) -> CellSet:
        return BITS.of(self.cell(along, inwards) for inwards in range(STUB + 1))


def _name(chunk: Point, side: Side) -> str:
    dx, dy = OUTWARD[side]
    return f"edge/{chunk[0] + max(dx, 0)},{chunk[1] + max(dy, 0)}/{'west' if dx else 'north'}"


def edges_of(world: Chance, chunk: Point, elevation: Field, params: OverworldParams) -> list[Edge]:
    """The chunk's four edges. `elevation` has an extra row and column, which are its neighbours' first."""
    lines = elevation[0], elevation[:, CHUNK], elevation[CHUNK], elevation[:, 0]
    # The world starts by a river, so one always runs through the first chunk.
    first = world.below(4, "first river")
    sure = {_name((0, 0), SIDES[side % 4]) for side in (first, first + world.between((1, 3), "its way out"))}
    edges = []
    for side, line in zip(SIDES, lines, strict=True):
        name, heights = _name(chunk, side), line[_CORNER : CHUNK - _CORNER]
        chance, lowest = world.about(name), int(heights.argmin())
        river = lowest if heights[lowest] < params.terrain.rivers * 2.4 or name in sure else None
        places = np.arange(len(heights))
        toil = heights + 8 * abs(places - chance.below(len(heights), "way"))
        if river is not None:
            toil = toil + (abs(places - river) < _ROAD_TO_RIVER) * 10**6
        is_road = chance.comes_up(params.roads.crossings, "road")
        edges.append(
            Edge(name, side, None if river is None else river + _CORNER, int(toil.argmin()) + _CORNER, is_road)
        )
    return edges
