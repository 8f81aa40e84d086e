"""Finds placeholder rooms and their links in solid earth, for generators and for the quadrant editor."""

from collections.abc import Iterator

from undercroft.core.space.bitgrid import BitGrid, CellSet, OneCell, lowest, nth_bit, shifted
from undercroft.core.space.geometry import SIDES, Rect, Side
from undercroft.library.drawings.rooms import Link

_TRIES = 24
_ACROSS: dict[Side, Side] = {"north": "east", "south": "east", "east": "south", "west": "south"}


class RoomFinder:
    def __init__(self, bits: BitGrid, earth: CellSet, diggable: CellSet, opened: CellSet, landings: CellSet) -> None:
        """Look for rooms in `earth`, with links through `diggable` to `landings`. Both keep clear of `opened`."""
        self._bits, self._earth, self._diggable, self._opened, self._landings = bits, earth, diggable, opened, landings
        self._inner = bits.rect(Rect(1, 1, bits.width - 2, bits.height - 2))
        self._taken = 0

    def reserve(self, rect: Rect, links: list[Link]) -> None:
        """Keeps later rooms and links clear of this room and its links."""
        for each in (rect, *(link.tunnel for link in links)):
            self._taken |= self._bits.rect(each)

    def in_place_of(self, room: CellSet, anchor: OneCell, towards_link: Side, most: int) -> Rect | None:
        """Returns the largest rectangle from `anchor` inwards, if the open cells of `room` were earth."""
        bits = self._bits
        free = self._inner & (self._earth | bits.around(room)) & ~bits.around((self._opened & ~room) | self._taken)
        return (
            self._grown(anchor, free, most, [side for side in SIDES if side != towards_link]) if anchor & free else None
        )

    def rooms(self, least: int, most: int, longest_link: int) -> Iterator[tuple[Rect, list[Link]]]:
        """Yields rooms with their links: the largest first, and those right behind a wall before those farther in."""
        bits, barren = self._bits, 0
        near = [self._landings]
        for _ in range(longest_link + 1):
            near.append(bits.beside(near[-1]))
        for _ in range(_TRIES):
            free = self._inner & self._earth & ~bits.around(self._opened | self._taken)
            untried = free & ~barren
            square = self._square(untried, near[2], least, most) or self._square(untried, near[-1], least, most)
            if not square:
                return
            rect = self._grown(square, free, most, list(SIDES))
            if links := [link for side in SIDES if (link := self.link(rect, side, longest_link))]:
                self.reserve(rect, links)
                yield rect, links
            else:
                barren |= square

    def _square(self, free: CellSet, near: CellSet, least: int, most: int) -> CellSet:
        """Returns the largest free square that reaches into `near`."""
        bits, stride = self._bits, self._bits.stride
        corners, touching, best = free, near, (0, 0)
        for side in range(1, most + 1):
            if not corners:
                break
            if side >= least and (found := corners & touching):
                best = lowest(found), side
            # Both sets hold top left corners of squares. These shifts make the squares one cell larger.
            corners &= corners >> 1
            corners &= corners >> stride
            touching |= touching >> 1
            touching |= touching >> stride
        return best[0] and bits.rect(Rect(*bits.point(best[0]), best[1], best[1]))

    def _grown(self, cells: CellSet, free: CellSet, most: int, sides: list[Side]) -> Rect:
        bits = self._bits
        extent = list(bits.box(cells)[2:])
        ways = [(bits.step(side), int(side in ("north", "south"))) for side in sides]
        while ways:
            for way in ways.copy():
                larger = cells | shifted(cells, way[0])
                if extent[way[1]] < most and not larger & ~free:
                    cells = larger
                    extent[way[1]] += 1
                else:
                    ways.remove(way)
        return bits.box(cells)

    def link(self, rect: Rect, side: Side, longest: int) -> Link | None:
        """Returns the shortest link from that side of a room. Of several as short, it is the middle one."""
        bits, area = self._bits, self._bits.rect(rect)
        step, across = bits.step(side), bits.step(_ACROSS[side])
        grazing = (self._opened << across) | (self._opened >> across)
        through = self._diggable & self._inner & ~grazing & ~bits.beside(self._taken & ~area)
        front = shifted(area, step) & ~area
        for length in range(longest):
            front &= through
            if ends := front & shifted(self._landings, -step):
                end = nth_bit(ends, ends.bit_count() // 2)
                entrance, mouth = (Rect(*bits.point(each), 1, 1) for each in (end, shifted(end, -step * length)))
                return Link(side, side, entrance.union(mouth), entrance)
            front = shifted(front, step)
        return None
