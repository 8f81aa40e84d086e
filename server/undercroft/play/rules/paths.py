"""Shortest ways, found by spreading out from a cell no farther than is asked."""

from bisect import bisect_left
from heapq import heappop, heappush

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


class Tunnels:
    """As `Spread`, where some cells must be dug: its ways are those of the fewest turns."""

    def __init__(self, board: Board, start: Point, passable: CellSet, solid: CellSet) -> None:
        """A cell of `solid` takes its hardness."""
        self._board, self._solid, self._passable = board, solid, passable | solid | board.bits.bit(*start)
        self._waiting = [(0, start)]
        self._came_from: dict[Point, Point | None] = {start: None}
        self._turns: dict[Point, int] = {}
        self._settled: CellSet = 0
        """The cells in `_turns`. No other can be reached sooner than one of them."""

    def steps_to(self, goal: CellSet, most: int = FAR) -> int | None:
        way = self.way_to(goal, most)
        return None if way is None else len(way)

    def way_to(self, goal: CellSet, most: int = FAR) -> list[Point] | None:
        goal &= self._passable
        while goal and self._waiting and not goal & self._settled:
            self._settle_next()
        if not goal & self._settled:
            return None
        way, cell = [], min(self._board.bits.cells(goal & self._settled), key=lambda each: (self._turns[each], each))
        while before := self._came_from[cell]:
            way.append(cell)
            cell = before
        return way if len(way) <= most else None

    def _settle_next(self) -> None:
        """A cell costs the same from every side, so the first way to reach it is the best."""
        board = self._board
        turns, cell = heappop(self._waiting)
        self._turns[cell] = turns
        self._settled |= board.bits.bit(*cell)
        for onward in board.on_or_beside(cell):
            if onward not in self._came_from and board.holds(onward) and board.has(self._passable, onward):
                self._came_from[onward] = cell
                heappush(
                    self._waiting, (turns + (board.hardness(onward) if board.has(self._solid, onward) else 1), onward)
                )


def ways_from(board: Board, start: Point, passable: CellSet, solid: CellSet) -> Spread | Tunnels:
    return Tunnels(board, start, passable, solid) if solid else Spread(board, board.bits.bit(*start), passable)
