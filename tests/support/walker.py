"""Finds the tests' ways through a level, with locks that open as their keys are reached."""

from collections.abc import Collection, Mapping
from typing import Any

from undercroft.core.space.geometry import Point
from undercroft.core.space.moves import STEPS


class Walker:
    """Cells are indexes into the level with a one-cell margin, so that a step needs no test of bounds."""

    def __init__(self, level: Mapping[str, Any], *, through_hidden: bool, locked: bool = True) -> None:
        self._stride = stride = level["width"] + 2
        self._steps = [dy * stride + dx for dx, dy in STEPS[level.get("moves", 4)]]
        opens = {
            glyph: tile["passable"] and (through_hidden or not tile["hidden"]) for glyph, tile in level["tiles"].items()
        }
        self._open = [False] * stride
        for row in level["rows"]:
            self._open += [False, *map(opens.__getitem__, row), False]
        self._open += [False] * stride
        self._locks = [
            (self.reach(lock["key"]), [self.index(cell) for cell in lock["cells"]]) for lock in level["locks"] if locked
        ]
        for _, cells in self._locks:
            for cell in cells:
                self._open[cell] = False
        self._unlocks_to = {
            self.index(cell): opens[level["rows"][cell[1]][cell[0]]]
            for lock in level["locks"]
            for cell in lock["cells"]
        }
        self.path: list[int] = []
        self.jump(level["start"])

    @property
    def turns(self) -> int:
        return len(self.path) - 1

    def index(self, cell: Point) -> int:
        return int((cell[1] + 1) * self._stride + cell[0] + 1)

    def reach(self, cell: Point) -> set[int]:
        """Where one can use what is on a cell from: on it or beside it."""
        here = self.index(cell)
        return {here, *(here + step for step in self._steps)}

    def cells(self) -> list[list[int]]:
        return [[index % self._stride - 1, index // self._stride - 1] for index in self.path]

    def jump(self, cell: Point) -> None:
        """Start a new path."""
        self.path = []
        self._enter(self.index(cell))

    def go(self, goals: Collection[int]) -> bool:
        """To the nearest goal, fetching the nearest key for as long as none can be reached."""
        while (way := self._way(goals)) is None:
            way = self._way({cell for near_key, _ in self._locks for cell in near_key})
            if way is None:
                return False
            for cell in way:
                self._enter(cell)
        for cell in way:
            self._enter(cell)
        return True

    def _enter(self, cell: int) -> None:
        self.path.append(cell)
        for lock in [lock for lock in self._locks if cell in lock[0]]:
            self._locks.remove(lock)
            for each in lock[1]:
                self._open[each] = self._unlocks_to[each]

    def _way(self, goals: Collection[int]) -> list[int] | None:
        start, is_open = self.path[-1], self._open
        came_from, queue = {start: start}, [start]
        for cell in queue:
            if cell in goals:
                way = []
                while cell != start:
                    way.append(cell)
                    cell = came_from[cell]
                return way[::-1]
            for step in self._steps:
                if is_open[cell + step] and cell + step not in came_from:
                    came_from[cell + step] = cell
                    queue.append(cell + step)
        return None
