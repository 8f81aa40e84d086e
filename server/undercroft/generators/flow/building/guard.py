"""Keeps a level true to its graph while changes and events turn its tiles into others."""

from functools import cached_property

import numpy as np

from undercroft.core.space.bitgrid import BitGrid, CellSet, lowest, union
from undercroft.core.space.moves import grid_for
from undercroft.generators.flow.layout.result import Layout


class GraphGuard:
    def __init__(self, layout: Layout, walking: BitGrid, *, has_like_keys: bool) -> None:
        self._layout, self._walking, self._has_like_keys = layout, walking, has_like_keys
        self._bits = grid_for(walking.width, walking.height, 8)
        """The grid on which cells that touch at a corner are joined, whatever the library's moves."""

    @cached_property
    def _passages(self) -> dict[str, CellSet]:
        passages = self._layout.passages.items()
        return {f"the passage from {join.label}": union(map(self._bits.rect, each.rects)) for join, each in passages}

    @cached_property
    def _parts(self) -> dict[str, CellSet]:
        rooms = {}
        for area, laid in self._layout.rooms.items():
            floor = np.zeros((self._bits.height, self._bits.width), dtype=np.bool_)
            floor[laid.rect.slices] = laid.stance.floor
            rooms[f"'{area}'"] = self._bits.pack(floor)
        return rooms | self._passages

    def fault(self, passable: CellSet, hidden: CellSet, changed: CellSet) -> str | None:
        """Says how the level would differ from its graph, if after the `changed` cells these were open and hidden."""
        bits = self._bits
        # Every order of spending like keys was tried with the graph's own secrets, so a new one counts as a wall.
        ways = passable & ~hidden if self._has_like_keys else passable
        if blocked := next((name for name, cells in self._passages.items() if cells & changed & ~ways), None):
            return f"{blocked} would be blocked"
        for area in (each for each in self._layout.rooms if self._parts[f"'{each}'"] & changed & ~ways):
            own = (each.doorways[area] for each in self._layout.passages.values() if area in each.doorways)
            sills = bits.of(doorway.inside() for doorway in own)
            if sills & ~self._walking.flood(lowest(sills), self._parts[f"'{area}'"] & ways):
                return f"the doors of '{area}' would be cut off from each other"
        between = passable & ~union(self._parts.values())
        for breach in bits.regions(bits.flood(changed & between, between)):
            near = bits.around(breach) & passable
            if len(touched := [name for name, cells in self._parts.items() if cells & near]) > 1:
                return f"{touched[0]} and {touched[1]} would be joined where the flow has no edge"
        return None
