"""Which cells of a level lead down, and what a player reaches while those are closed."""

from undercroft.core.level import Species, Thing
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Point
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.params import Params


def leads_down(species: Species) -> bool:
    return species.props.get("leads") not in (None, False, "", "loop")


def things_leading_down(build: Build[Params]) -> list[Thing]:
    """The things that lead to the depth below. A branch's stairs do not."""
    return [thing for thing in build.canvas.things if leads_down(thing.species) and thing.at not in build.branch_stairs]


def ways_down(build: Build[Params]) -> list[Point]:
    cells = dict.fromkeys([*build.canvas.exits, *(thing.at for thing in things_leading_down(build))])
    return [cell for cell in cells if cell != build.canvas.start]


def reach_of_keyholder(build: Build[Params]) -> CellSet:
    """The cells reached without passing a secret or a way down, however keys are spent.

    The `locked_by` thing must be on or beside one.
    """
    canvas, bits = build.canvas, build.canvas.bits
    ways = canvas.plain_cells() | canvas.diggable_cells()
    start, at_risk = bits.bit(*canvas.start), build.protection.at_risk
    reached = canvas.explore(start, ways & ~bits.of(ways_down(build)))
    return bits.flood(start, reached & ~at_risk) if at_risk else reached


def keyholder(build: Build[Params]) -> Thing | None:
    """The farthest of the `locked_by` things that is reached with no secret, while the ways down are closed."""
    canvas, bits = build.canvas, build.canvas.bits
    candidates = [thing for thing in canvas.things if thing.species.id == build.protection.locked_by]
    waiting, farthest = bits.of(thing.at for thing in candidates), 0
    if len(candidates) == 1:
        return candidates[0] if bits.near(waiting) & reach_of_keyholder(build) else None
    beside_one = bits.near(waiting)
    for ring in bits.rings(bits.bit(*canvas.start), reach_of_keyholder(build)) if waiting else ():
        if ring & beside_one and (met := bits.near(ring) & waiting):
            farthest, waiting = met, waiting & ~met
    cells = set(bits.cells(farthest))
    return next((thing for thing in candidates if thing.at in cells), None)


def protect_keyholder(build: Build[Params]) -> None:
    """Adds the thing that would now be the key to what the level needs. Call it before anything that could harm it."""
    if build.protection.locked_by and (thing := keyholder(build)):
        build.protection.things_with_ground.add(thing.uid)
