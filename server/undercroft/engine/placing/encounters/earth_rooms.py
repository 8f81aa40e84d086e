"""Placeholder rooms for a generator that has none of its own: they are found in the earth that it leaves."""

from collections.abc import Sequence

import numpy as np

from undercroft.core.space.bitgrid import BitGrid
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.encounters.room_finder import RoomFinder
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.library.drawings.rooms import Link, Room
from undercroft.library.kinds.encounters import Encounter

SMALLEST_SIDE, LARGEST_SIDE = 4, 15
TAG = "rock"
_LONGEST_LINK = 7


def rooms_in_earth(finder: RoomFinder) -> list[Placeholder]:
    found = enumerate(finder.rooms(SMALLEST_SIDE, LARGEST_SIDE, _LONGEST_LINK), 1)
    return [Placeholder(f"{TAG}-{n}", Room(f"{TAG}-{n}", rect, (TAG,), tuple(links))) for n, (rect, links) in found]


def find_rooms(build: Build[Params], drawn: Sequence[Placeholder] = ()) -> list[Placeholder]:
    """Links open onto bare ground, and rooms keep clear of all but earth and bare wall, and of those `drawn`."""
    canvas, palette = build.canvas, build.palette
    bits, tiles = BitGrid(canvas.bounds.width, canvas.bounds.height), canvas.tiles()
    keys = (lock.key for lock in canvas.locks)
    occupied = bits.of([*canvas.covered(), *keys, *build.protection.cells])
    earth = bits.pack((tiles == palette.earth) | (tiles == palette.wall)) & ~occupied
    closed = bits.of([*canvas.sealed, *(cell for lock in canvas.locks for cell in lock.cells)])
    ground = [
        ord(tile.glyph) for tile in palette.tiles.values() if tile.passable and tile.transparent and not tile.hidden
    ]
    closed |= bits.of([canvas.start, *canvas.exits])
    landings = bits.pack(np.isin(tiles, [palette.floor, *ground])) & ~occupied & ~closed
    finder = RoomFinder(bits, earth, earth, bits.everything & ~earth, landings)
    for room in drawn:
        finder.reserve(room.rect, [Link(each.id, each.side, each.tunnel, each.entrance) for each in room.approaches])
    return rooms_in_earth(finder)


def earth_misfit(encounter: Encounter, generator: str, tags: Sequence[str] = (TAG,)) -> str | None:
    """Why no such room could hold it. `tags` are those that the generator's rooms may have."""
    if max(encounter.box[2:]) > LARGEST_SIDE:
        size = f"{encounter.box.width}×{encounter.box.height}"
        return f"it is {size}, and the rooms that a {generator} finds are at most {LARGEST_SIDE} a side"
    if 1 not in encounter.link_columns:
        return f"it takes no link 1 wide, and a {generator}'s links all are"
    if encounter.spec.room_tags and {*encounter.spec.room_tags}.isdisjoint(tags):
        return f"a {generator}'s rooms are tagged only {' or '.join(tags)}"
    return None
