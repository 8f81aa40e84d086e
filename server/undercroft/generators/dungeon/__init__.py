"""Dungeons: rooms joined one by one, then loops, lakes, machines and encounters. The method is Brogue's."""

from collections.abc import Iterator

from undercroft.core.chokepoints import FinalChokepoints, chokepoint_overlay, chokepoints
from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import BitGrid
from undercroft.core.trace import LazyStep, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.generator import Generator
from undercroft.engine.placing.encounters.placing import place_encounters
from undercroft.engine.placing.encounters.required import needs_of
from undercroft.generators.dungeon.accretion import Accreter
from undercroft.generators.dungeon.alignment import dig_to_stairs
from undercroft.generators.dungeon.areas import Areas
from undercroft.generators.dungeon.checks import dungeon_misfit, dungeon_warnings, makes_room, may_hold
from undercroft.generators.dungeon.drawn import ReservedRooms
from undercroft.generators.dungeon.ground import Ground
from undercroft.generators.dungeon.lakes import flood_lakes
from undercroft.generators.dungeon.loops import hide_doors, open_loops, set_stairs
from undercroft.generators.dungeon.machines import MachineBuilder
from undercroft.generators.dungeon.machines.dead_ends import DeadEnds
from undercroft.generators.dungeon.params import DungeonParams
from undercroft.generators.dungeon.placeholders import find_placeholders
from undercroft.generators.dungeon.sections import SECTIONS, key_holders, reasons_at


def _carve(
    build: Build[DungeonParams], ground: Ground, accreter: Accreter, reserved: ReservedRooms, dead_ends: DeadEnds
) -> Iterator[LazyStep]:
    yield from accreter.steps()
    yield open_loops(build, ground)
    yield from dig_to_stairs(build, ground)
    yield from flood_lakes(build, ground)
    yield set_stairs(build, ground, reserved, dead_ends.cells)
    yield hide_doors(build, ground)
    yield from accreter.open_dead_ends()


def _steps(build: Build[DungeonParams]) -> Iterator[LazyStep]:
    bits, canvas = BitGrid(build.params.width, build.params.height), build.canvas
    ground = Ground(bits, build.palette)
    needs, need_rolls = needs_of(build)
    reserved, dead_ends = ReservedRooms(build, ground, needs), DeadEnds(build, ground)
    accreter = Accreter(build, ground, reserved, dead_ends)
    for step in _carve(build, ground, accreter, reserved, dead_ends):
        # Only a trace looks at the canvas between these steps.
        if build.tracing:
            ground.paint(canvas)
        yield step
    ground.paint(canvas)

    sizes = chokepoints(canvas.bits, ground.open, bits.bit(*canvas.start))
    label = f"{counted(len(sizes), 'chokepoint')} close off parts of the level"
    yield lambda: Step("chokepoints", label, (), [chokepoint_overlay(bits, sizes)])

    machines = MachineBuilder(build, ground, sizes, dead_ends)
    yield from machines.steps()
    yield from place_encounters(
        build, [*reserved.rooms, *find_placeholders(machines.ground, accreter.rooms)], needs, need_rolls
    )
    replaced = {each.id for each in canvas.placements if each.prefab.startswith("encounters/")}
    canvas.sections["areas"] = Areas(canvas, accreter.areas, machines.ground.doorways, replaced)
    canvas.overlays.append(FinalChokepoints(canvas))


OFFER = Offer(
    Generator(
        name="dungeon",
        help="manual/dungeons",
        folder_help={"machines": "manual/dungeons#machines"},
        rank=20,
        engine=3,
        params=DungeonParams,
        folders=("rooms", "machines", "encounters", "events"),
        size=lambda plan: (plan.params.width, plan.params.height),
        steps=_steps,
        digs_exits=True,
        aligns_stairs=True,
        makes_room=makes_room,
        meets=("machines", "rooms"),
        may_hold=may_hold,
        sections=SECTIONS,
        warnings=dungeon_warnings,
        misfit=dungeon_misfit,
        reasons_at=reasons_at,
        placed_along=key_holders,
        new_recipe=lambda shelf: {"depths": 10},
    )
)
