"""One chunk in the making. Everything in it is in its own cells, from its top left."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from undercroft.core.level import Tile
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Point, Rect
from undercroft.engine.build.level_build import Build
from undercroft.generators.overworld.cells import BITS, INSIDE, WHOLE, spread
from undercroft.generators.overworld.land import Land
from undercroft.generators.overworld.params import CHUNK, SOLID_ROLES, OverworldParams

NodeKind = Literal["start", "site", "giver", "enclosure", "wilds"]


@dataclass
class Node:
    """A place that a region grows from."""

    id: str
    kind: NodeKind
    at: Point
    """The cell at which a road to the node would end."""
    shuns_roads: bool = False
    size: int = 0
    is_hill: bool = False
    neighbours: list[str] = field(default_factory=list)


@dataclass
class Way:
    ends: tuple[str, str]
    is_road: bool
    """Whether it is a paved road. If not, it is a trail, which is only kept open."""
    path: list[Point]


class Chunk:
    def __init__(self, build: Build[OverworldParams], at: Point, land: Land, start: Point | None) -> None:
        """Begin a chunk. `start` is the world's start in this chunk's cells, if it is near enough to matter."""
        self.build, self.canvas, self.at, self.land, self.start = build, build.canvas, at, land, start
        self.name = f"{at[0]},{at[1]}"
        self.nodes: list[Node] = []
        self.ways: list[Way] = []
        self.chokepoints: list[tuple[str, Point]] = []
        self.labels = np.zeros((WHOLE.height, WHOLE.width), dtype=np.int64)
        """For each cell, the index in `nodes` of the region that it belongs to."""
        self.mountains = land.mountains
        self.built = 0
        """The cells of sites and enclosures. Nothing later changes or crosses them."""
        self.trodden = self.paved = 0
        self.pockets: list[CellSet] = []
        """Open cells at its edge that only a neighbour can reach."""

    def tile(self, role: str) -> Tile:
        """The tile for a role. Without one, wall stands in for a solid role, and grass or floor for an open one."""
        plan, roles = self.build.plan, self.build.palette.roles
        stand_in = plan.tile_for("grass") if role not in SOLID_ROLES else None
        return plan.tile_for(role) or stand_in or plan.palette.tiles[roles.wall if role in SOLID_ROLES else roles.floor]

    def lay(self, cells: CellSet, role: str | Tile) -> None:
        if cells:
            tile = self.tile(role) if isinstance(role, str) else role
            self.canvas.paint_where(WHOLE, BITS.unpack(cells), ord(tile.glyph))

    def level_ground(self, rect: Rect) -> None:
        """Turn the mountains on and round a rectangle into hills, to make room for something."""
        area = BITS.rect(rect.grown(1))
        area = BITS.beside(area) | (spread(area, 3) & BITS.pack(self.land.fine > 0) & INSIDE[1])
        self.lay(self.mountains & area, "hills")
        self.mountains &= ~area

    def own_start(self) -> Point:
        """Where a region that begins with this chunk would start: the world's start, or else on a road."""
        if self.at == (0, 0) and self.start:
            return self.start
        road = self.paved & ~self.land.water
        return BITS.point((road & INSIDE[CHUNK // 4]) or road)

    def open_cells(self) -> CellSet:
        return BITS.pack(self.canvas.passable())
