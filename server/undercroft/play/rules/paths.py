"""Shortest ways, found by spreading out from a cell no farther than is asked."""

from bisect import bisect_left

from undercroft.core.bitgrid import CellSet, lowest
from undercroft.core.geometry import Point
from undercroft.play.rules.board import Board

FAR = 1 << 30


class Spread:
    def __init__(self, board: Board, start: CellSet, passable: CellSet) -> None:
        """`start` need not be passable."""
        self._board, self._passable = board, passable | start
        self._within = [start]
        """The cells that are at most 0 steps away, at most 1, and so on."""
        self._is_whole = False

    def within(self, steps: int) -> CellSet:
        self._grow(0, steps)
        return self._within[min(steps, len(self._within) - 1)]

    def steps_to(self, goal: CellSet, most: int = FAR) -> int | None:
        """To the nearest cell of `goal`; None if that takes more than `most`, or there is no way."""
        goal &= self._passable
        if goal:
            self._grow(goal, most)
        if not self._within[-1] & goal:
            return None
        steps = bisect_left(self._within, True, key=lambda cells: bool(cells & goal))
        return steps if steps <= most else None

    def way_to(self, goal: CellSet, most: int = FAR) -> list[Point] | None:
        """The cells to step on, the last first, so that `pop` gives the next."""
        steps = self.steps_to(goal, most)
        if not steps:
            return None if steps is None else []
        board = self._board
        way = [board.bits.point(lowest(self._within[steps] & goal))]
        for nearer in reversed(self._within[1:steps]):
            x, y = way[-1]
            for dx, dy in board.steps:
                if board.holds(cell := (x + dx, y + dy)) and board.has(nearer, cell):
                    way.append(cell)
                    break
        return way

    def _grow(self, goal: CellSet, most: int) -> None:
        within, near, passable = self._within, self._board.bits.near, self._passable
        while not self._is_whole and len(within) <= most and not within[-1] & goal:
            wider = near(within[-1]) & passable
            self._is_whole = wider == within[-1]
            if not self._is_whole:
                within.append(wider)
