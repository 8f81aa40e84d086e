"""Dungeons: rooms joined one by one, then loops, lakes, machines and encounters. The method is Brogue's."""

from collections.abc import Iterator

from undercroft.core.chokepoints import FinalChokepoints, chokepoint_overlay, chokepoints
from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import BitGrid
from undercroft.core.trace import Step, Telling
from undercroft.engine.build.level_build import Build
from undercroft.engine.generator import Generator
from undercroft.engine.placing.encounters.placing import place_encounters
from undercroft.engine.placing.encounters.required import needs_of
from undercroft.generators.dungeon.accretion import Accreter
from undercroft.generators.dungeon.alignment import dig_to_stairs
from undercroft.generators.dungeon.areas import Areas
from undercroft.generators.dungeon.checks import dungeon_misfit, dungeon_warnings, makes_room
from undercroft.generators.dungeon.drawn import Plots
from undercroft.generators.dungeon.ground import Ground
from undercroft.generators.dungeon.lakes import flood_lakes
from undercroft.generators.dungeon.loops import hide_doors, open_loops, set_stairs
from undercroft.generators.dungeon.machines import Workshop
from undercroft.generators.dungeon.params import DungeonParams
from undercroft.generators.dungeon.sections import SECTIONS, key_holders, reasons_at
from undercroft.generators.dungeon.vacancies import find_sites


def _carve(build: Build[DungeonParams], ground: Ground, accreter: Accreter, plots: Plots) -> Iterator[Telling]:
    yield from accreter.steps()
    yield open_loops(build, ground)
    yield from dig_to_stairs(build, ground)
    yield from flood_lakes(build, ground)
    yield set_stairs(build, ground, plots)
    yield hide_doors(build, ground)


def _steps(build: Build[DungeonParams]) -> Iterator[Telling]:
    bits, canvas = BitGrid(build.params.width, build.params.height), build.canvas
    ground = Ground(bits, build.palette)
    needs, need_rolls = needs_of(build)
    plots = Plots(build, ground, needs)
    accreter = Accreter(build, ground, plots)
    for telling in _carve(build, ground, accreter, plots):
        # Only a trace looks at the canvas between these steps.
        if build.tracing:
            ground.paint(canvas)
        yield telling
    ground.paint(canvas)

    sizes = chokepoints(canvas.bits, ground.open, bits.bit(*canvas.start))
    label = f"{counted(len(sizes), 'chokepoint')} close off parts of the level"
    yield lambda: Step("chokepoints", label, (), [chokepoint_overlay(bits, sizes)])

    workshop = Workshop(build, ground, sizes)
    yield from workshop.steps()
    yield from place_encounters(build, [*plots.sites, *find_sites(workshop.ground, accreter.rooms)], needs, need_rolls)
    replaced = {each.id for each in canvas.placements if each.prefab.startswith("encounters/")}
    canvas.sections["areas"] = Areas(canvas, accreter.areas, workshop.ground.doorways, replaced)
    canvas.overlays.append(FinalChokepoints(canvas))


OFFER = Offer(
    Generator(
        name="dungeon",
        rank=20,
        engine=3,
        params=DungeonParams,
        folders=("rooms", "machines", "encounters", "events"),
        is_usual=True,
        size=lambda plan: (plan.params.width, plan.params.height),
        steps=_steps,
        digs_exits=True,
        aligns_stairs=True,
        makes_room=makes_room,
        sections=SECTIONS,
        warnings=dungeon_warnings,
        misfit=dungeon_misfit,
        reasons_at=reasons_at,
        placed_along=key_holders,
        new_recipe=lambda shelf: {"depths": 10},
    )
)
