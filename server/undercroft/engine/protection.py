"""What later steps may not take away. The things on a lock's key are always safe too."""

from collections.abc import Callable

from undercroft.core.canvas import Canvas
from undercroft.core.geometry import Point
from undercroft.core.level import Thing


class Protection:
    def __init__(self) -> None:
        self.required: set[str] = set()
        """The ids of placements and the uids of things: fixtures, required encounters, and what meets an `at_least`."""
        self.built: set[str] = set()
        """The placements that changes leave whole, though a budget may thin them."""
        self.trigger_ends: set[str] = set()
        """The uids of things that set off a trigger, or are set off."""
        self.outermost: dict[str, str] = {}
        """For each piece's placement, the one that it shares its protection with."""
        self.cells: set[Point] = set()
        """Those whose tile must stay."""

    def from_thinning(self, canvas: Canvas) -> Callable[[Thing], bool]:
        keys, names = {lock.key for lock in canvas.locks}, self.required | self.trigger_ends
        return lambda thing: thing.at in keys or thing.uid in names or self._owner(thing) in names

    def from_changes(self, canvas: Canvas) -> Callable[[Thing], bool]:
        is_safe = self.from_thinning(canvas)
        return lambda thing: is_safe(thing) or thing.placement in self.built

    def _owner(self, thing: Thing) -> str:
        return self.outermost.get(thing.placement, thing.placement)
