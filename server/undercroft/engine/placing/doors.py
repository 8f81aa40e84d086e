"""Finds the cells that can be doorways, and adds locks to a level."""

from collections.abc import Sequence

from undercroft.core.canvas import Canvas
from undercroft.core.level import Lock, numbered
from undercroft.core.space.bitgrid import BitGrid, CellSet
from undercroft.core.space.geometry import Point
from undercroft.core.space.moves import slips_past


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


def lock_fault(canvas: Canvas) -> str | None:
    """Says what is wrong if a lock shuts its own key away, or if a diagonal step gets round one."""
    bits = canvas.bits
    ways, start = bits.pack(canvas.passable()) | canvas.diggable_cells(), bits.bit(*canvas.start)
    within_reach = bits.near(canvas.explore(start, ways) | start)
    for lock in canvas.locks:
        if bits.of(lock.cells) & within_reach and not bits.bit(*lock.key) & within_reach:
            return f"the key at {list(lock.key)} cannot be reached while its lock at {list(lock.cells[0])} is shut"
    if gap := slips_past(bits, ways, bits.of(cell for lock in canvas.locks for cell in lock.cells)):
        return f"a diagonal step at {list(bits.point(gap))} gets round a lock"
    return None
