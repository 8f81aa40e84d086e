"""Numbers that describe one level as a whole: how open, tangled, long, secret, rich and dangerous it is."""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations, islice
from typing import Any

import numpy as np

from undercroft.analysis.topology import dead_ends, loops, without_pillars
from undercroft.analysis.walking import Walker
from undercroft.core.arithmetic import add_up
from undercroft.core.bitgrid import BitGrid, union
from undercroft.core.grid import grid_of
from undercroft.core.level import Level, contents_of

BLEED_STEPS = 12
METRICS = ("openness", "loops", "dead_ends", "path_length", "hidden_share", "reward", "threat", "bleed")
PERCENTS = ("openness", "hidden_share")
_KINDS_WORTH_ONE = {"reward": ("item",), "threat": ("hostile", "trap")}
_LARGEST_PROP = 10**9


def number_in(props: Mapping[str, Any], name: str, otherwise: float = 0) -> float:
    """A prop that should be a number, small enough for sums of it to be finite."""
    value = props.get(name)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return otherwise
    return max(-_LARGEST_PROP, min(value, _LARGEST_PROP))


class Terrain:
    """A level's cells as sets."""

    def __init__(self, level: Level) -> None:
        self._contents = contents_of(level)
        self._level = level
        self.bits = BitGrid(level.width, level.height)
        self._grid = grid_of(level.rows)
        self.plain = self._cells(hidden=False)
        self.start, self.exits = self.bits.bit(*level.start), self.bits.of(level.exits)

    @cached_property
    def open(self) -> int:
        return self.plain | self._cells(hidden=True)

    def dash_turns(self) -> int:
        """To the nearest exit, with no hidden tile: the turns of the route `dash`, found faster."""
        level, bits = self._level, self.bits
        if not self.exits:
            return 0
        closed = [lock for lock in self._contents.locks if not bits.beside(bits.bit(*lock.key)) & self.start]
        barred = bits.of(cell for lock in closed for cell in lock.cells)
        for turns, ring in enumerate(bits.rings(self.start, self.plain & ~barred)):
            if ring & self.exits:
                return turns
        walker = Walker(level.to_dict(), through_hidden=False)
        walker.go({walker.index(cell) for cell in level.exits})
        return walker.turns

    def metrics(self) -> dict[str, float]:
        bits, level = self.bits, self._level
        reached = bits.flood(self.start, self.open)
        rings = list(bits.rings(self.start, self.plain))
        goals = self.exits or reached
        outline = without_pillars(bits, reached)
        return {
            "openness": round(100 * self.open.bit_count() / (level.width * level.height), 2),
            "loops": loops(bits, outline),
            "dead_ends": dead_ends(bits, outline, self.start | self.exits),
            "path_length": max((steps for steps, ring in enumerate(rings) if ring & goals), default=0),
            "hidden_share": round(100 * (reached & ~union(rings)).bit_count() / reached.bit_count(), 2),
            "reward": self._worth("reward"),
            "threat": self._worth("threat"),
            "bleed": self._close_pairs(reached),
        }

    def _cells(self, *, hidden: bool) -> int:
        wanted = np.zeros(1 << 16, dtype=np.bool_)
        wanted[[ord(tile.glyph) for tile in self._contents.tiles if tile.passable and tile.hidden == hidden]] = True
        return self.bits.pack(wanted.take(self._grid))

    def _worth(self, prop: str) -> float:
        species = (thing.species for thing in self._contents.things)
        return round(add_up(number_in(s.props, prop, int(s.kind in _KINDS_WORTH_ONE[prop])) for s in species), 2)

    def _close_pairs(self, reached: int) -> int:
        bits = self.bits
        insides = [
            bits.rect(each.rect) & reached
            for each in self._contents.placements
            if each.prefab.startswith("encounters/")
        ]
        spread = [(inside, union(islice(bits.rings(inside, reached), BLEED_STEPS + 1))) for inside in insides]
        return sum(bool(near & other) for (_, near), (other, _) in combinations(spread, 2))
