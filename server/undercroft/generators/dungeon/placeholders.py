"""The placeholder rooms of a dungeon: its dead ends, and the earth that is left between its rooms."""

from collections.abc import Sequence

from undercroft.core.space.bitgrid import shifted, union
from undercroft.engine.placing.encounters.earth_rooms import LARGEST_SIDE, SMALLEST_SIDE, TAG, rooms_in_earth
from undercroft.engine.placing.encounters.room_finder import RoomFinder
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.generators.dungeon.accretion import Joined
from undercroft.generators.dungeon.ground import Ground
from undercroft.library.drawings.rooms import Link, Room

TAGS = ("dead-end", TAG)


def find_placeholders(ground: Ground, rooms: Sequence[Joined]) -> list[Placeholder]:
    """Find the placeholder rooms. They depend on no encounter, so adding one changes only the levels it is in."""
    bits = ground.bits
    untouched = ground.floor & ~ground.claimed
    dead_ends = [
        room
        for room in rooms
        if not room.cells & ~untouched
        and (bits.around(room.cells) & ground.carved) == (room.cells | room.doorway)
        and ground.between_walls(room.doorway & ground.open & ~ground.claimed)
    ]
    earth = bits.everything & ~ground.carved
    landings = ground.plain & ~ground.claimed & ~ground.doorways & ~union(room.cells for room in dead_ends)
    finder = RoomFinder(bits, earth, earth, ground.carved, landings)
    placeholders = []
    for name, cells, doorway, side, hallway in dead_ends:
        anchor = shifted(doorway, -bits.step(side) * (hallway + 1))
        rect = finder.in_place_of(cells | doorway, anchor, side, LARGEST_SIDE)
        if rect and min(rect.width, rect.height) >= SMALLEST_SIDE - 1:
            entrance = bits.box(doorway)
            link = Link(side, side, entrance.union(bits.box(shifted(anchor, bits.step(side)))), entrance)
            finder.reserve(rect, [link])
            clears = bits.around(cells) & ~bits.around(ground.carved & ~cells & ~doorway)
            placeholders.append(Placeholder(name, Room(name, rect, ("dead-end",), (link,)), clears=bits.unpack(clears)))
    return placeholders + rooms_in_earth(finder)
