"""A chunk's elevation, rivers and lakes: all that depends on no file but the recipe."""

from itertools import pairwise

import numpy as np

from undercroft.core.chance import Chance
from undercroft.core.noise import Field, octave, speckle
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import OUTWARD, Point, Rect
from undercroft.generators.overworld.cells import BITS, FROM_EDGE, INSIDE, blot, distances, spread
from undercroft.generators.overworld.edges import STUB, Edge, edges_of
from undercroft.generators.overworld.params import CHUNK, OverworldParams

_HUB_MARGIN = 20
_BEND_EVERY = 11
_ISLAND_LAKE = 8
FAR = 18
"""The greatest distance that is measured. Anything farther counts as this far."""
_Spot = tuple[float, float]


class Land:
    def __init__(self, world: Chance, chunk: Point, params: OverworldParams) -> None:
        self._chance, self._terrain = world.about("land", chunk), params.terrain
        rect = Rect(chunk[0] * CHUNK, chunk[1] * CHUNK, CHUNK + 1, CHUNK + 1)
        broad, rolling, rough, fine = (
            octave(world.about("height", period), rect, period) for period in (150, 44, 17, 7)
        )
        # Valleys follow the lines where the broadest noise is 0, which wind on for many chunks.
        valley = abs(broad + rolling // 7)
        elevation = np.maximum(valley * (1024 + rolling + rough // 2) // 700 + (rough + fine // 2) // 12 + 40, 0)
        self.edges = edges_of(world, chunk, elevation, params)
        self.elevation, self.rough, self.fine = (each[:CHUNK, :CHUNK] for each in (elevation, rough, fine))
        own = rect._replace(width=CHUNK, height=CHUNK)
        self.growth: Field = (
            octave(world.about("growth"), own, 52) + octave(world.about("thicket"), own, 19) // 2 + self.fine // 4
        )
        self.speckle = speckle(world.about("speckle"), own)
        self.lake = self.island = 0
        self.water = self._waters()
        self.to_water = distances(self.water, FAR)
        beaches = spread(self.water, 2) & BITS.pack(self.rough < -150)
        lakeside = BITS.around(self.lake) & ~self.lake
        self.shore = (beaches | lakeside) & ~self.water
        # High ground breaks into ranges along the lines where the rolling noise is 0.
        height = np.minimum(self.elevation, 620) - abs(rolling + rough // 3)[:CHUNK, :CHUNK] + self.fine // 7
        timberline = 660 - int(params.terrain.mountains * 5)
        self.mountains = BITS.pack(height > timberline) & ~spread(self.water, 2)
        self.highland = BITS.pack(height > timberline - 170)

    def best_start(self) -> Point:
        """The best cell for the start: on the bank of the river, well inside the chunk."""
        score = np.minimum(FROM_EDGE, 24) * 4 - abs(self.to_water - 4) * 20 + self.rough // 128
        score[BITS.unpack(spread(self.water, 2) | self.island | (BITS.everything & ~INSIDE[7]))] = -(10**6)
        y, x = divmod(int(score.argmax()), CHUNK)
        return x, y

    def _waters(self) -> CellSet:
        mouths = [edge for edge in self.edges if edge.river is not None]
        if not mouths:
            return 0
        middle = self.elevation[_HUB_MARGIN:-_HUB_MARGIN, _HUB_MARGIN:-_HUB_MARGIN]
        y, x = (each + _HUB_MARGIN for each in divmod(int(middle.argmin()), len(middle)))
        course = 0
        # One river runs from the first mouth to the second, and any others join it at the hub.
        first, *others = (self._bends(edge, (x, y)) for edge in mouths)
        for points in [first + others[0][-2::-1], *others[1:]] if others else [first]:
            course |= _spline(points)
        course &= INSIDE[STUB]
        stubs = union(edge.stub(edge.river or 0) for edge in mouths)
        river = (BITS.around(course | stubs) & ~BITS.pack(FROM_EDGE > 2)) | BITS.beside(course | stubs)
        river |= BITS.beside(river) & BITS.pack(self.rough > 0) & INSIDE[STUB + 1]
        if len(mouths) == 1 or self._chance.comes_up(self._terrain.lakes / (1 if len(mouths) > 2 else 5), "lake"):
            radius = self._chance.between((5, 11), "radius")
            self.lake = blot((x, y), radius, 2 * self.rough + self.fine) & INSIDE[5]
            if radius >= _ISLAND_LAKE and self._chance.comes_up(self._terrain.islands, "island"):
                self.island = blot((x, y), radius // 3 + 1, self.fine) & ~spread(BITS.everything & ~self.lake, 2)
        return (river | self.lake) & ~self.island

    def _bends(self, edge: Edge, hub: Point) -> list[_Spot]:
        """The points of a river from outside the edge to the hub. Each bend moves to the lowest ground nearby."""
        mouth, inner = (edge.cell(edge.river or 0, inwards) for inwards in (STUB, STUB + 3))
        dx, dy = OUTWARD[edge.side]
        points: list[_Spot] = [(mouth[0] + 4 * dx, mouth[1] + 4 * dy), mouth, inner]
        across, down = hub[0] - inner[0], hub[1] - inner[1]
        length = max(abs(across), abs(down), 1)
        bends = (abs(across) + abs(down)) // _BEND_EVERY
        for bend in range(1, bends):
            x, y = inner[0] + across * bend // bends, inner[1] + down * bend // bends
            sway = self._chance.between((3, 6), f"{edge.side} {bend}") * (-1) ** bend
            options = [
                (x - down * aside // length, y + across * aside // length) for aside in range(sway - 2, sway + 3)
            ]
            inside = [(min(max(a, 7), CHUNK - 8), min(max(b, 7), CHUNK - 8)) for a, b in options]
            points.append(min(inside, key=lambda at: int(self.elevation[at[1], at[0]])))
        return [*points, hub]


def _spline(points: list[_Spot]) -> CellSet:
    """The cells of a Catmull-Rom curve through the points. It only adds and multiplies, so no platform differs."""
    knots = np.array([points[0], *points, points[-1]], dtype=np.float64)
    steps = 2 * int(max(max(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in pairwise(points))) + 2
    t = (np.arange(steps + 1) / steps)[:, None, None]
    a, b, c, d = knots[:-3], knots[1:-2], knots[2:-1], knots[3:]
    curve = b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
    xs, ys = np.floor(curve + 0.5).astype(np.int64).reshape(-1, 2).clip(STUB, CHUNK - 1 - STUB).T
    cells = np.zeros((CHUNK, CHUNK), dtype=np.bool_)
    cells[ys, xs] = True
    return BITS.pack(cells)
