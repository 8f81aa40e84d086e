"""The places where a machine could be built."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from undercroft.core.chance import Chance, key_of
from undercroft.core.space.bitgrid import CellSet, OneCell, lowest, union
from undercroft.generators.dungeon.ground import Ground
from undercroft.library.kinds.machines.schema import MachineFile
from undercroft.library.models.fields import span_text

SITES_TRIED = 4
_SLACKS = (1, 2, 4)
"""The factors by which a required machine may miss its `size`, each only if no site was found with the one before."""
_SITES_FOR_EACH_SLACK = 12
_OUTSIDE_CELLS = 30
_LARGEST_ROOM_BEHIND = 160


class MachineSite(NamedTuple):
    entrance: OneCell
    """The doorway; for an area, its middle."""
    cells: CellSet
    inside: CellSet = 0
    outside: CellSet = 0


def site_text(spec: MachineFile) -> str:
    noun = {"room": "room behind a chokepoint", "vestibule": "vestibule", "area": "open area"}[spec.site]
    return f"no free {noun} has {span_text(spec.size)} cells"


class SiteFinder:
    def __init__(self, ground: Ground, sizes: dict[int, int], start: CellSet) -> None:
        """Find the doorways among the chokepoints in `sizes`. In a hallway, only the two ends count."""
        bits = ground.bits
        narrow = ground.between_walls(union(1 << place for place in sizes))
        ends = narrow & (ground.doorways | bits.beside(ground.open & ~narrow))
        self._bits, self._start, self._open = bits, start, ground.open
        self._walking = ground.walking
        self._doorways = [(place, size) for place, size in sizes.items() if (ends >> place) & 1]
        self._behind: dict[int, int] = {}

    def sites(self, ground: Ground, spec: MachineFile, chance: Chance) -> Iterator[MachineSite]:
        found = self._areas(ground, spec, chance) if spec.site == "area" else self._at_doorways(ground, spec, chance)
        return islice(found, SITES_TRIED)

    def all_sites(self, ground: Ground, spec: MachineFile, chance: Chance) -> Iterator[MachineSite]:
        """The sites for a required machine: many of its `size`, and then those of ever less fitting sizes."""
        (least, most), tried = spec.size, set[tuple[OneCell, CellSet]]()
        for slack in _SLACKS:
            loose = spec.model_copy(update={"size": (max(least // slack, 1), most * slack)})
            find = self._areas if spec.site == "area" else self._at_doorways
            fresh = (site for site in find(ground, loose, chance.about(slack)) if site[:2] not in tried)
            for site in islice(fresh, _SITES_FOR_EACH_SLACK):
                tried.add((site.entrance, site.cells))
                yield site

    def _at_doorways(self, ground: Ground, spec: MachineFile, chance: Chance) -> Iterator[MachineSite]:
        least, most = spec.size if spec.site == "room" else (4, _LARGEST_ROOM_BEHIND)
        for place in chance.shuffled((key_of(place), place) for place, size in self._doorways if least <= size <= most):
            doorway = 1 << place
            if doorway & ground.claimed or (inside := self._room_behind(doorway)) & ground.claimed:
                continue
            wanted = chance.between(spec.size, place) if spec.site == "vestibule" else _OUTSIDE_CELLS
            outside = self._spread(doorway, ground.plain & ~ground.claimed & ~inside & ~ground.doorways, wanted)
            if spec.site == "room" or outside.bit_count() >= spec.size[0]:
                yield MachineSite(doorway, inside if spec.site == "room" else outside, inside, outside)

    def _room_behind(self, doorway: CellSet) -> CellSet:
        if doorway not in self._behind:
            rest = self._open & ~doorway
            self._behind[doorway] = rest & ~self._walking.flood(self._start, rest)
        return self._behind[doorway]

    def _areas(self, ground: Ground, spec: MachineFile, chance: Chance) -> Iterator[MachineSite]:
        bits = self._bits
        free = ground.plain & ~ground.claimed & ~ground.doorways
        middles = bits.interior(free)
        for attempt in range(3 * SITES_TRIED):
            if not middles:
                return
            middle = chance.one_of(middles, attempt)
            cells = middle | self._spread(middle, free, chance.between(spec.size, -1 - attempt) - 1)
            middles &= ~cells
            if cells.bit_count() >= spec.size[0]:
                yield MachineSite(middle, cells)

    def _spread(self, origin: OneCell, free: CellSet, wanted: int) -> CellSet:
        """The `wanted` free cells nearest to `origin` on foot, or all that there are."""
        cells = 0
        for ring in self._bits.rings(origin, free | origin):
            ring &= ~origin
            for _ in range(max(cells.bit_count() + ring.bit_count() - wanted, 0)):
                ring ^= lowest(ring)
            cells |= ring
            if cells.bit_count() >= wanted:
                break
        return cells
