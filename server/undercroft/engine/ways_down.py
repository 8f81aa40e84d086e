"""Which cells of a level lead down, and what a player reaches while those are closed."""

from undercroft.core.bitgrid import CellSet
from undercroft.core.geometry import Point
from undercroft.core.level import Thing
from undercroft.engine.build import Build
from undercroft.engine.params import Params


def things_leading_down(build: Build[Params]) -> list[Thing]:
    return [thing for thing in build.canvas.things if thing.species.props.get("leads") not in (None, False, "", "loop")]


def ways_down(build: Build[Params]) -> list[Point]:
    cells = dict.fromkeys([*build.canvas.exits, *(thing.at for thing in things_leading_down(build))])
    return [cell for cell in cells if cell != build.canvas.start]


def reach_of_keyholder(build: Build[Params]) -> CellSet:
    """The cells that need no secret and no way down. The `locked_by` thing must be on or beside one."""
    canvas, bits = build.canvas, build.canvas.bits
    ways = canvas.plain_cells() | canvas.diggable_cells()
    return canvas.explore(bits.bit(*canvas.start), ways & ~bits.of(ways_down(build)))
