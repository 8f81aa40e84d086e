"""Finds the cells that can be doorways, and adds locks to a level."""

from collections.abc import Sequence

from undercroft.core.canvas import Canvas
from undercroft.core.level import Lock, numbered
from undercroft.core.space.bitgrid import BitGrid, CellSet
from undercroft.core.space.geometry import Point


def doorway_cells(bits: BitGrid, opened: CellSet, solid: CellSet) -> CellSet:
    """Returns the cells that have open cells on two opposite sides, and solid cells on the other two."""

    def between(cells: CellSet, step: int) -> CellSet:
        return (cells << step) & (cells >> step)

    east, south = 1, bits.stride
    return (between(opened, east) & between(solid, south)) | (between(opened, south) & between(solid, east))


def add_lock(canvas: Canvas, name: str, cells: Sequence[Point], key: Point, holder: str | None = None) -> Lock:
    """Locks the cells until `key` is reached. `holder` is the uid of the thing there, if a game may move it.

    The lock's id is `name`, with a number if another lock has that name. From now on the level needs the key.
    """
    namesakes = sum(lock.id.partition("#")[0] == name for lock in canvas.locks)
    canvas.locks.append(Lock(numbered(name, namesakes + 1), cells, key, holder))
    return canvas.locks[-1]
