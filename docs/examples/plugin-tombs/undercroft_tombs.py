"""An example plug-in: a row of galleries that are lined with drawn rooms, each behind a locked gate."""

from collections.abc import Iterator
from typing import Literal

from undercroft.plugin import Builder, Keys, PlacedRoom, Plugin, key

Rect = tuple[int, int, int, int]
HEIGHT = 33
plugin = Plugin(engine=1)


class TombKeys(Keys):
    """The key to each gate lies in a room of the gallery before it."""

    gates: int = key(2, "The number of locked gates.", least=1, most=5, slider="Gates")
    length: int = key(27, "The length of a gallery, in cells.", least=16, most=60, slider="Gallery length")
    bays: int = key(35, "The percent of bays that are left to encounters.", least=0, most=100, slider="Encounters (%)")
    gate_key: str = key("iron-key", "The thing that opens a gate.", names="things")


@plugin.generator(
    "tombs",
    TombKeys,
    size=lambda keys: ((keys.gates + 1) * (keys.length + 1) + 1, HEIGHT),
    rooms=True,
    encounters=["dungeon"],
    placeholders="offered",
    events=True,
    tiles=["door", "gate"],
)
def make_tombs(level: Builder[TombKeys]) -> Iterator[str]:
    keys, row = level.keys, HEIGHT // 2
    level.set_start((1, row))
    key_cell = None
    for number in range(keys.gates + 1):
        left, top = 1 + number * (keys.length + 1), row - level.roll(0, 2, "top", number)
        gallery = (left, top, keys.length, 3)
        level.paint(gallery, "floor")
        if key_cell:
            level.cut_doorway((left - 1, row), "gate")
            level.add_lock((left - 1, row), key_cell, keys.gate_key)
        yield f"Gallery {number + 1} is dug{' behind a locked gate' if key_cell else ''}"

        rooms = [*line_side(level, gallery, "south"), *line_side(level, gallery, "north")]
        yield f"Drawn rooms along gallery {number + 1}: {len(rooms)}"
        # A room's `floor` is behind no lock or secret. If there is none, the key lies in the gallery.
        hiding_places = [cell for room in rooms for cell in room.floor] or [(left + keys.length // 2, top + 1)]
        key_cell, row = level.pick(hiding_places, "key", number), top + level.roll(0, 2, "gate", number)

    level.add_exit((level.size[0] - 2, row))
    yield "The exit is laid at the end of the last gallery"


def line_side(level: Builder[TombKeys], gallery: Rect, facing: Literal["north", "south"]) -> Iterator[PlacedRoom]:
    """Fill the earth on one side of a gallery with drawn rooms and placeholder rooms, from west to east."""
    left, top, length, height = gallery
    y, depth = (1, top - 2) if facing == "south" else (top + height + 1, HEIGHT - top - height - 2)
    x, end = left, left + length
    while end - x >= 5:
        room = None
        if not level.happens(level.keys.bays, "bay", (x, y)):
            room = level.add_room((x, y, end - x, depth), facing)
        if room:
            # A door would give a secret room away.
            level.cut_doorway(room.doorways[len(room.doorways) // 2], "floor" if room.is_secret else "door")
            x += room.rect[2] + 1
            yield room
        else:
            width = min(level.roll(8, 13, "width", (x, y)), end - x)
            level.offer_room((x, y, width, depth), facing)
            x += width + 1
