"""Where a shape can join the dungeon. Every place on the map is tested at once, with a shift for each row of it."""

from collections.abc import Iterable
from typing import NamedTuple

from undercroft.core.chance import Chance
from undercroft.core.space.bitgrid import CellSet, OneCell, shifted, union
from undercroft.core.space.geometry import SIDES, Side
from undercroft.generators.dungeon.ground import Ground

_PLACES_COMPARED = 5


class Doorstep(NamedTuple):
    """A cell on a shape's edge, and the side on which its doorway would lie."""

    cell: OneCell
    side: Side
    lanes: int = 1
    """The doorway's width, going on east or south from the cell."""


class Joint(NamedTuple):
    shift: int
    doorway: CellSet
    side: Side
    places: int
    """How many places there were to choose from."""


def tightest(
    ground: Ground, cells: CellSet, doorsteps: Iterable[Doorstep], chance: Chance, avoid: CellSet = 0
) -> Joint | None:
    """Find where a shape joins, clear of `avoid`. Of a few places, take the one that shares the most wall."""
    bits, carved, plain = ground.bits, ground.carved, ground.plain
    taken = bits.around(carved) | (bits.everything & ~ground.inner)
    origins = _origins(cells, bits.everything & ~taken & ~avoid)
    options = []
    for cell, side, lanes in doorsteps if origins else ():
        across = 1 if side in ("north", "south") else bits.stride
        # The wall must have an open cell before it and nothing else beside it.
        step, on_or_beside_carved = bits.step(side), carved | (carved << across) | (carved >> across)
        walls = shifted(plain, -step) & ~on_or_beside_carved
        first = cell.bit_length() - 1 + step
        found = origins
        for lane in range(lanes):
            found &= shifted(walls, -first - lane * across)
        if found:
            options.append((found, [first + lane * across for lane in range(lanes)], side))
    if not options:
        return None
    turn = chance.below(len(options), "doorstep")
    compared = set()
    for number in range(_PLACES_COMPARED):
        option = (turn + number) % len(options)
        compared.add((chance.one_of(options[option][0], number).bit_length() - 1, option))
    shift, option = max(compared, key=lambda each: ((bits.around(cells << each[0]) & taken).bit_count(), each))
    doorway = union(1 << (shift + place) for place in options[option][1])
    return Joint(shift, doorway, options[option][2], sum(each[0].bit_count() for each in options))


def _origins(cells: CellSet, free: CellSet) -> CellSet:
    """The shifts, each as the bit of that number, that put all of `cells` on `free` cells."""
    runs = [0, free]  # `runs[n]` has the cells at which n free cells in a row begin.
    origins, starts, ends = -1, cells & ~(cells << 1), cells & ~(cells >> 1)
    while starts and origins:
        start, end = starts.bit_length() - 1, ends.bit_length() - 1
        while len(runs) <= end - start + 1:
            runs.append(runs[-1] & (runs[-1] >> 1))
        origins &= runs[end - start + 1] >> start
        starts ^= 1 << start
        ends ^= 1 << end
    return origins


def edges(ground: Ground, cells: CellSet, width: int, height: int) -> dict[Side, CellSet]:
    """The cells in a shape's outermost rows and columns."""
    bits = ground.bits
    row, column = (1 << width) - 1, bits.everything & ~(bits.everything << 1)
    lines = row, column << (width - 1), row << ((height - 1) * bits.stride), column
    return {side: cells & line for side, line in zip(SIDES, lines, strict=True)}
