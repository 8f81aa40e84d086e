"""The cells that a group of actors stand on, kept up to date as they move."""

from collections import Counter
from collections.abc import Iterable

from undercroft.core.space.bitgrid import BitGrid, CellSet
from undercroft.core.space.geometry import Point, Rect
from undercroft.play.agents.actor import Actor


class Crowd:
    """Counts the actors on each cell, since several may share one."""

    def __init__(self, bits: BitGrid, actors: Iterable[Actor]) -> None:
        self._bits = bits
        self._members: dict[Actor, list[Point]] = {}
        self._standing: Counter[Point] = Counter()
        self._cells: CellSet = 0
        for actor in actors:
            self.add(actor)

    def add(self, actor: Actor) -> None:
        self._members[actor] = cells = Rect(*actor.at, *actor.size).cells()
        self._standing.update(cells)
        self._cells |= self._bits.of(cells)

    def discard(self, actor: Actor) -> None:
        self._cells = self.cells_without(actor)
        self._standing.subtract(self._members.pop(actor, ()))

    def cells_without(self, actor: Actor) -> CellSet:
        """The cells on which someone other than `actor` stands."""
        alone = (cell for cell in self._members.get(actor, ()) if self._standing[cell] == 1)
        return self._cells & ~self._bits.of(alone)
