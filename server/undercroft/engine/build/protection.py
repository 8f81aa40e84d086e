"""The one list of what a level needs. Every change, budget and event leaves it in place.

The start, the ways down and the keys of locks are always on it. `reach.py` keeps it all as easy to get at as it was.
"""

from collections.abc import Callable

from undercroft.core.canvas import Canvas
from undercroft.core.level import Thing
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Point

NEEDED = (
    "is needed: it is a key, is required, comes once a run, is part of a trigger, or is drawn outright by the floor"
)
"""Why a thing stays, as the trace words it."""


class Protection:
    def __init__(self) -> None:
        self.placements: set[str] = set()
        """The ids of the required encounters, machines and rooms. Their things and their pieces' are needed too."""
        self.things: set[str] = set()
        """The uids of what a floor draws outright, of the ends of triggers, and of what a change adds once a run."""
        self.things_with_ground: set[str] = set()
        """The uids of things whose tile stays too: fixtures, keyholders, a plot's things, what meets an `at_least`."""
        self.cells: set[Point] = set()
        """The cells at either end of a floor's triggers, whose tiles must stay."""
        self.locked_by: str | None = None
        """The id of the thing that will open the ways down, or None if they are not to be locked."""
        self.machines: set[str] = set()
        """The placements of machines. Changes leave them whole, though a budget may thin them."""
        self.layout_fault: Callable[[CellSet, CellSet, CellSet], str | None] = lambda passable, hidden, changed: None
        """Says what is wrong, if the generator must keep its rooms joined as they are and a retile would not."""
        self.at_risk: CellSet = 0
        """The cells that a player can be shut out of by wasting a key, so nothing that is needed is put there."""
        self.outermost: dict[str, str] = {}
        """The id of the outermost placement round each piece, whose protection the piece shares."""

    def is_needed(self, canvas: Canvas) -> Callable[[Thing], bool]:
        """A test for whether the level needs a thing."""
        keys, uids = {lock.key for lock in canvas.locks}, self.things | self.things_with_ground
        return lambda thing: thing.at in keys or thing.uid in uids or self._owner(thing) in self.placements

    def is_safe_from_changes(self, canvas: Canvas) -> Callable[[Thing], bool]:
        is_needed = self.is_needed(canvas)
        return lambda thing: is_needed(thing) or thing.placement in self.machines

    def _owner(self, thing: Thing) -> str:
        return self.outermost.get(thing.placement, thing.placement)
