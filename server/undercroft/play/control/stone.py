"""The home stone's economy: a budget of power, which reaches agents through the gems that are linked to it."""

from typing import NamedTuple

from undercroft.core.space.geometry import Point
from undercroft.play.rules.board import Board
from undercroft.play.rules.sight import cells_between

_FIRST_LINK = 5
_HALVING_DISTANCE = 40
_ROCK = 4
"""One cell of rock weakens power as much as this many open cells do."""


class Stone(NamedTuple):
    at: Point
    budget: float

    def share_reaching(self, cell: Point, board: Board) -> float:
        """The share of the stone's power that arrives at `cell` along a straight line."""
        x, y = self.at
        between = [(x + dx, y + dy) for dx, dy in cells_between((cell[0] - x, cell[1] - y))]
        distance = sum(1 if board.has(board.passable, each) else _ROCK for each in between) + (cell != self.at)
        return float(0.5 ** (distance / _HALVING_DISTANCE))


def upkeep(links: int) -> int:
    """The total power that `links` linked gems cost. Each link costs twice as much as the one before.

    >>> [upkeep(links) for links in range(5)]
    [0, 5, 15, 35, 75]
    """
    return _FIRST_LINK * ((1 << links) - 1)
