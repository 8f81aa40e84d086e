"""Changes to tiles. One that would break a rule is redrawn, and in the end left out."""

from collections.abc import Sequence

import numpy as np

from undercroft.core.chance import Chance
from undercroft.core.level import SMALL, Tile
from undercroft.core.noise import UNIT, octave, speckle
from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import BitGrid
from undercroft.core.space.geometry import Point
from undercroft.core.space.grid import Mask
from undercroft.core.space.moves import slips_past
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.cells import hidden_cells, marked, near, near_start, of_tiles, some_of
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.reach import Reach
from undercroft.engine.recipe.params import Params
from undercroft.library.changes import Retile
from undercroft.library.models.amounts import range_at
from undercroft.library.models.fields import Progress

CHANGE_ATTEMPTS = 12


def retile(build: Build[Params], change: Retile, chance: Chance, progress: Progress) -> tuple[str, list[Decision]]:
    canvas, palette = build.canvas, build.palette
    into = palette.tiles[change.into]
    if ord(into.glyph) in (palette.earth, palette.exit):
        refusal = Rejection(into.id, "role", "is this recipe's earth or exit")
        return f"no {into.id} can be laid", [Decision("retile", None, "", [refusal])]
    changeable = of_tiles(build, change.tiles) & ~_untouchable(build, into, change.min_from_start)
    # A patch starts where a player could see it, not deep in the earth.
    starts = changeable & near(build, canvas.passable())
    walkable_as_before = all(
        (t.passable, t.hidden) == (into.passable, into.hidden) for t in map(palette.tiles.__getitem__, change.tiles)
    )

    reach = None if walkable_as_before else Reach(build)
    rejected = []
    for attempt in range(1, CHANGE_ATTEMPTS + 1 if change.count else 2):
        cells = changeable
        if change.count:
            seeds = some_of(starts, range_at(change.count, progress), chance.about(attempt))
            if change.organic:
                cells = _crept(build, cells, seeds, change.radius, chance.about(attempt, "creep"))
            else:
                cells = cells & marked(cells, seeds, change.radius * 1.2)
        if reach and (fault := _reseal(build, cells, into, reach)):
            rejected.append(Rejection(f"draw {attempt}", *fault))
            continue
        canvas.paint(canvas.bounds, np.where(cells, np.uint16(ord(into.glyph)), canvas.tiles()))
        if not walkable_as_before:
            canvas.add_walls(canvas.bounds)
        decision = Decision("retile", f"draw {attempt}", f"{', '.join(change.tiles)} into {into.id}", rejected)
        return f"{counted(int(cells.sum()), 'cell')} turned to {into.id}", [decision]
    return f"no {into.id} is laid, since it would break a rule", [Decision("retile", None, "", rejected)]


def _crept(build: Build[Params], ground: Mask, seeds: Sequence[Point], radius: int, chance: Chance) -> Mask:
    """Grow patches from the seeds over `ground`. Noise makes each cell resist, and each step pushes less hard."""
    bounds = build.canvas.bounds
    bits = BitGrid(bounds.width, bounds.height)
    # Smooth noise gives lobes and bays, and speckle a frayed edge. Together they lie mostly within 0 and `UNIT`.
    resistance = octave(chance, bounds, radius + 2) + speckle(chance.about("fray"), bounds) // 2 + UNIT // 4
    patches, steps = bits.of(seeds), 2 * radius
    for step in range(steps):
        vigour = UNIT * (steps - step) // steps
        patches |= bits.beside(patches) & bits.pack(ground & (resistance < vigour))
    return bits.unpack(patches)


def _untouchable(build: Build[Params], into: Tile, distance: int) -> Mask:
    """The cells that no retile may change: the border, stairs, locks, and things that the tile would bury."""
    canvas = build.canvas
    cells = [canvas.start, *canvas.exits, *build.protection.cells]
    cells += [cell for lock in canvas.locks for cell in (lock.key, *lock.cells)]
    buries = into.hidden or not into.passable
    for thing in canvas.things:
        is_big_and_in_wall = thing.species.size != SMALL and not canvas.is_passable(thing.at)
        if buries or thing.uid in build.protection.things_with_ground or is_big_and_in_wall:
            cells += thing.cells
    like = canvas.passable()
    mask = marked(like, cells) | near_start(build, like, distance)
    mask[[0, -1], :] = mask[:, [0, -1]] = True
    return mask if build.region is None else mask | ~build.region


def _reseal(build: Build[Params], cells: Mask, into: Tile, reach: Reach) -> tuple[str, str] | None:
    """The code and text of the rule that a retile would break. If none, unseal the pockets that it opens."""
    canvas = build.canvas
    bits = canvas.bits
    changed = bits.pack(cells)
    passable = (bits.pack(canvas.passable()) & ~changed) | (changed if into.passable else 0)
    hidden = (bits.pack(hidden_cells(build)) & ~changed) | (changed if into.hidden else 0)
    is_way = into.diggable and build.plan.generator.is_dug
    ways = passable | (canvas.diggable_cells() & ~changed) | (changed if is_way else 0)

    if fault := build.protection.layout_fault(passable, hidden, changed):
        return "off-the-graph", fault
    in_plain_sight = canvas.explore(bits.bit(*canvas.start), ways & ~hidden)
    if bits.of(canvas.exits) & ~in_plain_sight:
        return "exit-cut-off", "an exit could no longer be reached without a hidden tile"
    stranded = passable & ~canvas.explore(in_plain_sight, ways)
    if cut := stranded & ~bits.of(canvas.sealed):
        return "unreachable", f"{counted(cut.bit_count(), 'open cell')} would be cut off"
    if buried := bits.of(thing.at for thing in canvas.things) & ~bits.near(ways):
        return "buried-thing", f"{counted(buried.bit_count(), 'thing')} would be buried"
    locked = bits.of(cell for lock in canvas.locks for cell in lock.cells) & ~bits.of(canvas.exits)
    if slips_past(bits, passable, locked):
        return "diagonal-leak", "a diagonal move would get round a lock"
    if lost := reach.lost_with_ways(ways & ~hidden):
        return "need-cut-off", f"what the level needs at {list(bits.point(lost))} would be harder to reach"
    canvas.sealed = [cell for cell in canvas.sealed if bits.bit(*cell) & stranded]
    return None
