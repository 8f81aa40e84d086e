"""Shortest ways, found by spreading out from a cell no farther than is asked."""

from bisect import bisect_left
from heapq import heappop, heappush

from undercroft.core.bitgrid import CellSet, lowest, places_in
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
        self._board, self._passable = board, passable | solid | board.bits.bit(*start)
        self._solid = set(places_in(solid))
        self._unvisited = set(places_in(self._passable))
        self._waiting = [(0, self._place(start), -1)]
        self._came_from: dict[int, int] = {}
        """For each cell that a way has been found to, the nearest first."""

    def steps_to(self, goal: CellSet, most: int = FAR) -> int | None:
        way = self.way_to(goal, most)
        return None if way is None else len(way)

    def way_to(self, goal: CellSet, most: int = FAR) -> list[Point] | None:
        wanted, stride = set(places_in(goal & self._passable)), self._board.bits.stride
        place = next((each for each in self._came_from if each in wanted), None)
        while place is None and wanted and self._waiting:
            place = visited if (visited := self._visit_next()) in wanted else None
        if place is None:
            return None
        way = []
        while self._came_from[place] >= 0:
            way.append((place % stride, place // stride))
            place = self._came_from[place]
        return way if len(way) <= most else None

    def _place(self, cell: Point) -> int:
        return cell[1] * self._board.bits.stride + cell[0]

    def _visit_next(self) -> int:
        """A cell costs the same from every side, so the first way to reach it is the best."""
        board, stride = self._board, self._board.bits.stride
        turns, place, before = heappop(self._waiting)
        self._came_from[place] = before
        self._unvisited.discard(place)
        for dx, dy in board.steps:
            if (onward := place + dy * stride + dx) in self._unvisited:
                self._unvisited.remove(onward)
                cost = board.hardness((onward % stride, onward // stride)) if onward in self._solid else 1
                heappush(self._waiting, (turns + cost, onward, place))
        return place


def ways_from(board: Board, start: Point, passable: CellSet, solid: CellSet) -> Spread | Tunnels:
    return Tunnels(board, start, passable, solid) if solid else Spread(board, board.bits.bit(*start), passable)
