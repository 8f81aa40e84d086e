"""A prefab that has placeholder rooms, into which encounters are dug."""

from collections.abc import Iterator, Sequence, Set

from undercroft.core.space.bitgrid import CellSet, union
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.drawings.rooms import LinkFinder, Room
from undercroft.library.drawings.soundness import Fault, Verdict
from undercroft.library.models.schema import RoomSpec


class Host(Prefab):
    link_finder: LinkFinder
    rooms: list[Room]
    room_specs: Sequence[RoomSpec]
    entry: CellSet
    """The cells at which a player may come in, over all rolls."""

    def _lay_out_rooms(
        self, specs: Sequence[RoomSpec], entry: CellSet, origin: str, lock_marks: Set[str] = frozenset()
    ) -> None:
        """Lay out the placeholder rooms, and check the rolls of a readable drawing.

        `origin` names `entry`. The cells of `lock_marks` are locked, as are those that the legend locks.
        """
        drawing, bits = self.drawing, self.drawing.bits
        is_readable = not self.problems
        # Without an open entry nothing is reached, and saying so of every link would only be noise.
        reachable = bits.flood(entry, drawing.maybe_open) or drawing.maybe_open
        locked = drawing.maybe(lambda meaning: meaning.entry.lock or not lock_marks.isdisjoint(meaning.entry.marks))
        self.link_finder = LinkFinder(drawing, specs, reachable, origin, locked)
        self.rooms, self.room_specs, self.entry = self.link_finder.rooms, specs, entry
        self._landings = union(bits.rect(link.landing) for room in self.rooms for link in room.links if not link.fault)
        if is_readable:
            self._require_a_sound_roll()
        self.problems += (each for each in self.link_finder.problems() if each.severity == "error")

    def _link_faults(self, verdict: Verdict) -> Iterator[Fault]:
        if cut := self._landings & verdict.sealed:
            fix = "Point the link at a corridor, or join those cells up."
            yield Fault("link-unreached", "A link leads into a sealed pocket.", fix, cut)
