"""Finds placeholder rooms in the earth that a generator has left."""

from collections.abc import Sequence

import numpy as np

from undercroft.core.space.bitgrid import BitGrid, union
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.encounters.room_finder import RoomFinder
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.library.drawings.rooms import Link, Room
from undercroft.library.kinds.encounters import Encounter

SMALLEST_SIDE, LARGEST_SIDE = 4, 15
TAG = "rock"
LONGEST_LINK = 7


def rooms_in_earth(finder: RoomFinder) -> list[Placeholder]:
    found = enumerate(finder.rooms(SMALLEST_SIDE, LARGEST_SIDE, LONGEST_LINK), 1)
    return [Placeholder(f"{TAG}-{n}", Room(f"{TAG}-{n}", rect, (TAG,), tuple(links))) for n, (rect, links) in found]


def earth_finder(build: Build[Params]) -> RoomFinder:
    """Returns a finder that digs only earth and bare wall, opens links onto bare ground, and avoids drawn rooms."""
    canvas, palette = build.canvas, build.palette
    bits, tiles = BitGrid(canvas.bounds.width, canvas.bounds.height), canvas.tiles()
    keys = (lock.key for lock in canvas.locks)
    occupied = bits.of([*canvas.covered(), *keys, *build.protection.cells])
    occupied |= union(bits.rect(each.rect) for each in canvas.placements if each.prefab.startswith("rooms/"))
    earth = bits.pack((tiles == palette.earth) | (tiles == palette.wall)) & ~occupied
    closed = bits.of([*canvas.sealed, *(cell for lock in canvas.locks for cell in lock.cells)])
    ground = [
        ord(tile.glyph) for tile in palette.tiles.values() if tile.passable and tile.transparent and not tile.hidden
    ]
    closed |= bits.of([canvas.start, *canvas.exits])
    landings = bits.pack(np.isin(tiles, [palette.floor, *ground])) & ~occupied & ~closed
    return RoomFinder(bits, earth, earth, bits.everything & ~earth, landings)


def find_rooms(build: Build[Params], drawn: Sequence[Placeholder]) -> list[Placeholder]:
    """Finds rooms in the level's earth, clear of the placeholder rooms that are `drawn` in it already."""
    finder = earth_finder(build)
    for room in drawn:
        finder.reserve(room.rect, [Link(each.id, each.side, each.tunnel, each.entrance) for each in room.approaches])
    return rooms_in_earth(finder)


def earth_misfit(encounter: Encounter, generator: str, tags: Sequence[str] = (TAG,)) -> str | None:
    """Says why no room found in earth could hold it, if so. `tags` are those that the generator's rooms may have."""
    if max(encounter.box[2:]) > LARGEST_SIDE:
        size = f"{encounter.box.width}×{encounter.box.height}"
        return f"it is {size}, and the rooms that a {generator} finds are at most {LARGEST_SIDE} a side"
    if 1 not in encounter.link_columns:
        return f"it takes no link 1 wide, and a {generator}'s links all are"
    if encounter.spec.room_tags and {*encounter.spec.room_tags}.isdisjoint(tags):
        return f"a {generator}'s rooms are tagged only {' or '.join(tags)}"
    return None
