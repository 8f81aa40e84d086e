"""Which way up a foreign drawing goes, and the cells that are added to it so that it can be used."""

from collections.abc import Iterator

import numpy as np

from undercroft.core.level import SMALL
from undercroft.core.space.bitgrid import BitGrid
from undercroft.core.space.geometry import Pose, Rect
from undercroft.core.space.grid import Mask, around, box_of
from undercroft.formats.importing.layout import EARTH, Layout, Stack
from undercroft.formats.readers.sketch import Cells, Entry

_MARKED = 3


def unmarked(entry: Entry) -> Entry:
    return {key: value for key, value in entry.items() if key != "way_in"}


def pose_of(layout: Layout, turns: int, *, is_cropped: bool) -> Pose:
    cells = layout.cells
    box = box_of(cells) if is_cropped and cells.any() else Rect(0, 0, cells.shape[1], cells.shape[0])
    return Pose(box, turns, False, (0, 0))


def posed_cells(layout: Layout, pose: Pose) -> Cells:
    """Turns the cells to a pose, and moves each big thing's glyph to the corner that is now its top left."""
    cells = pose.array(layout.cells).copy()
    big = [place for place, stack in enumerate(layout.stacks) if layout.size_of(stack.entry) != SMALL]
    for y, x in np.argwhere(np.isin(layout.cells, big)).tolist() if pose.turns else ():
        size = layout.size_of(layout.stacks[layout.cells[y, x]].entry)
        (old_x, old_y), corner = pose.point(x, y), pose.rect(Rect(x, y, *size))[:2]
        if pose.target.holds(corner):
            cells[old_y, old_x], cells[corner[::-1]] = cells[corner[::-1]], cells[old_y, old_x]
    return cells


def entrances(layout: Layout, cells: Cells) -> Iterator[tuple[int, int]]:
    """Yields the cells that are marked as a way in and have only earth below them."""
    for x, column in enumerate(cells.T):
        drawn = np.flatnonzero(column)
        if len(drawn) and layout.stacks[column[drawn[-1]]].entry.get("way_in"):
            yield x, int(drawn[-1])


def likely_turns(layout: Layout, *, is_quadrant: bool) -> list[int]:
    """Lists the quarter turns to try, likeliest first. A side with a marked way in rules out the unmarked sides."""
    sides = (pose_of(layout, turns, is_cropped=not is_quadrant).array(layout.cells) for turns in range(4))
    ranks = [layout.is_open(layout.stacks[cells[0, -1]]) if is_quadrant else _rank(layout, cells) for cells in sides]
    least = _MARKED if _MARKED in ranks else 1
    return [turns for turns in sorted(range(4), key=lambda turns: -ranks[turns]) if ranks[turns] >= least] or [0]


def _rank(layout: Layout, cells: Cells) -> int:
    """Ranks the bottom edge as a way in: 3 if it is marked, 2 if it has a door, 1 if it has an open cell, else 0."""
    if any(True for _ in entrances(layout, cells)):
        return _MARKED
    tiles = {stack.entry.get("tile") for place in cells[-1] if layout.is_open(stack := layout.stacks[place])}
    return 2 if any("door" in (tile or "") for tile in tiles) else bool(tiles)


def mark_entrances(layout: Layout, cells: Cells, ruled: set[str]) -> Iterator[str]:
    """Keeps way-in marks only on the bottom row, digging a passage down from one in a recess. Yields warnings."""
    for x, y in list(entrances(layout, cells)):
        if y < len(cells) - 1 and not any(layout.stacks[place].entry.get("way_in") for place in cells[-1]):
            cells[y + 1 :, x] = layout.place_of(Stack({"way_in": True}))
            yield "A passage was drawn from its way in to the edge."
    if unmark(layout, cells[:-1], ruled):
        yield "Not carried over: marks for a way in or a start that are not on its bottom edge."


def unmark(layout: Layout, cells: Cells, ruled: set[str]) -> bool:
    """Takes the marks for a way in off these cells, and says whether there were any."""
    places = [place for place in np.unique(cells).tolist() if layout.stacks[place].entry.get("way_in")]
    places = [place for place in places if layout.stacks[place].glyph not in ruled]
    for place in places:
        stack = layout.stacks[place]
        cells[cells == place] = layout.place_of(Stack(unmarked(stack.entry), apart=stack.apart))
    return bool(places)


def with_path_round(layout: Layout, cells: Cells, floor: Entry) -> tuple[Cells, Mask]:
    """Surrounds a drawing that should stand in the open with a ring of floor. Returns the cells and the ring."""
    padded = np.pad(cells, 1)
    bits = BitGrid(padded.shape[1], padded.shape[0])
    ring = bits.unpack(bits.flood(bits.bit(0, 0), bits.pack(padded == EARTH))) & around(padded != EARTH)
    padded[ring] = layout.place_of(Stack(floor, "."))
    return padded, ring


def filled_out(layout: Layout, cells: Cells, size: tuple[int, int], filler: Entry) -> Cells:
    """Centres the cells in a rectangle of `size`, and fills every blank cell with `filler`."""
    down, across = size[1] - cells.shape[0], size[0] - cells.shape[1]
    padded = np.pad(cells, ((down // 2, down - down // 2), (across // 2, across - across // 2)))
    padded[padded == EARTH] = layout.place_of(Stack(filler))
    return padded
