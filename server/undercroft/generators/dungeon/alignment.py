"""Stairs that line up with the depths above and below: their cells are dealt first, and joined up after accretion."""

from collections.abc import Iterator, Sequence
from functools import partial

from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import BitGrid, CellSet, OneCell, lowest
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.trace import Decision, LazyStep, Overlay, Step
from undercroft.engine.build.level_build import Build
from undercroft.generators.dungeon.ground import Ground
from undercroft.generators.dungeon.params import DungeonParams

_CLEARANCE = 2


def ways_to(bits: BitGrid, origin: Point, cells: Sequence[Point]) -> CellSet:
    """The cells of a bent way from `origin` to each cell, wide enough that a tunnel cuts no drawn room's wall."""
    ways = 0
    for cell in cells:
        bend = Rect(cell[0], origin[1], 1, 1)
        for end in (origin, cell):
            ways |= bits.rect(bend.union(Rect(*end, 1, 1)).grown(_CLEARANCE))
    return ways


def dig_to_stairs(build: Build[DungeonParams], ground: Ground) -> Iterator[LazyStep]:
    """Dig from the dealt stairs to the dungeon. This precedes the lakes, which then keep clear of the stairs."""
    bits, decisions = ground.bits, []
    cells = [cell for cell in (build.level.start, build.level.exit) if cell]
    for cell in cells:
        stair = bits.bit(*cell)
        tunnel = 0 if stair & ground.open else _tunnel(ground, stair)
        landing = bits.around(stair)
        has_space = not bits.around(landing) & ground.carved
        ground.lay(tunnel | (landing if has_space else 0) | stair, ground.floor_tile)
        ground.doorways &= ~stair
        how = f"{counted(tunnel.bit_count(), 'cell')} are dug to join it" if tunnel else "it is open already"
        decisions.append(Decision("stairs", f"{cell[0]},{cell[1]}", f"stairs were dealt to this cell; {how}", (), cell))
    if cells:
        ground.claimed |= bits.of(cells)
        yield partial(
            Step, "align", "The stairs that line up are joined to the rest", decisions, [Overlay("spot", cells)]
        )


def _tunnel(ground: Ground, stair: OneCell) -> CellSet:
    """The shortest way through earth to an open cell. `ways_to` has kept one free."""
    bits = ground.bits
    through = ground.inner & ~ground.carved & ~bits.around(ground.claimed)
    goals = bits.beside(ground.plain & ~ground.claimed)
    rings = []
    for ring in bits.rings(stair, through | stair):
        rings.append(ring)
        if ring & goals:
            break
    tunnel = cell = lowest(rings.pop() & goals)
    for ring in reversed(rings):
        cell = lowest(bits.beside(cell) & ring)
        tunnel |= cell
    return tunnel
