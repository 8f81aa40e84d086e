"""Scores every cell of a chunk as a place for the next node."""

from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from undercroft.core.noise import Field
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.trace import FieldOverlay, Overlay
from undercroft.engine.build.loot import may_give
from undercroft.engine.recipe.plan import Plan
from undercroft.generators.overworld.cells import BITS, FROM_EDGE, INSIDE, WHOLE, distances, spread, squared_distances
from undercroft.generators.overworld.chunk import Chunk
from undercroft.generators.overworld.land import FAR
from undercroft.generators.overworld.params import CHUNK, OverworldParams
from undercroft.library.models.schema import Contents

MARGIN = 5
"""The least distance from a site to the edge, so that the clearing round it ends inside the chunk."""
_GAP = 3
_APART = 22
_WISH = 14
_NOWHERE = -(10**6)


def may_be_hostile(plan: Plan[OverworldParams], contents: Iterable[Contents], depth: int) -> bool:
    return any(may_give(plan, each, depth, "hostile") for each in contents)


class Scorer:
    def __init__(self, chunk: Chunk) -> None:
        self._chunk, land = chunk, chunk.land
        self._base = np.minimum(FROM_EDGE, 9) * 6 + land.rough // 24 - BITS.unpack(land.mountains) * 80
        self._taken = spread(land.water | land.island, 2)
        self._to_nodes: Field = np.full((CHUNK, CHUNK), _APART**2, dtype=np.int64)
        self.last: Field = self._base
        """The scores behind the latest choice."""

    def take(self, rect: Rect) -> None:
        self._taken |= BITS.rect(rect.grown(_GAP))
        middle = rect.x + rect.width // 2, rect.y + rect.height // 2
        self._to_nodes = np.minimum(self._to_nodes, squared_distances(middle))

    def best(
        self,
        size: tuple[int, int],
        near: Collection[str] = (),
        far: Collection[str] = (),
        shunned: Iterable[tuple[Point, int]] = (),
    ) -> Rect | None:
        """The best place for a box, which stays a distance away from each `shunned` point."""
        corners = INSIDE[MARGIN] & ~self._taken
        for length, step in zip(size, (1, BITS.stride), strict=True):
            for _ in range(min(length - 1, CHUNK)):
                corners &= corners >> step
        (width, height), left, up = size, size[0] // 2, size[1] // 2
        if not corners:
            return None
        allowed = BITS.unpack(corners << (up * BITS.stride + left))
        for (x, y), distance in shunned:
            columns, rows = np.arange(CHUNK) - left, np.arange(CHUNK) - up
            across = np.maximum(np.maximum(columns - x, x - columns - width + 1), 0)
            down = np.maximum(np.maximum(rows - y, y - rows - height + 1), 0)
            allowed = allowed & (across[None, :] ** 2 + down[:, None] ** 2 > distance**2)
        if not allowed.any():
            return None
        self.last = np.where(allowed, self._scores(near, far), _NOWHERE)
        y, x = divmod(int(self.last.argmax()), CHUNK)
        return Rect(x - left, y - up, width, height)

    def _scores(self, near: Collection[str], far: Collection[str]) -> Field:
        def pull(what: str, usual: int) -> int:
            return -_WISH if what in near else _WISH if what in far else usual

        scores: Field = self._base + self._chunk.land.to_water * pull("river", -2)
        scores += self._to_nodes * pull("site", 5) // _APART
        return scores + self._likely_roads * pull("road", 0) if pull("road", 0) else scores

    @cached_property
    def _likely_roads(self) -> Field:
        """Each cell's distance to where roads will probably run: straight in from where they cross the edges."""
        ends = [edge.cell(edge.way, 0) for edge in self._chunk.land.edges if edge.is_road]
        hub = [sum(end[axis] for end in [*ends, (CHUNK // 2, CHUNK // 2)]) // (len(ends) + 1) for axis in (0, 1)]
        lines = ((x + (hub[0] - x) * n // 16, y + (hub[1] - y) * n // 16) for x, y in ends for n in range(17))
        return distances(BITS.of(lines), FAR)


def score_overlays(scores: Field, chosen: Rect) -> list[FieldOverlay | Overlay]:
    """Overlays of the chosen rectangle and of the scores, shaded from 1 to 9, with 0 where nothing can go."""
    allowed = scores > _NOWHERE
    low, high = int(scores[allowed].min()), int(scores.max())
    shaded = np.where(allowed, 1 + (scores - low) * 8 // max(high - low, 1), 0)
    return [FieldOverlay("score", WHOLE, shaded), Overlay("box", [chosen])]
