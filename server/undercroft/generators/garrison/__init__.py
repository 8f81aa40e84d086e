"""Garrisons: four drawn quadrants around a central room, with encounters dug in beside them."""

from collections.abc import Iterator, Sequence
from functools import partial

from undercroft.core.extensions.registry import Offer
from undercroft.core.space.bitgrid import BitGrid as BitGrid
from undercroft.core.trace import Decision, LazyStep, Overlay, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.generator import Generator
from undercroft.engine.placing.encounters.placing import place_encounters
from undercroft.engine.placing.encounters.required import needs_of
from undercroft.generators.garrison.checks import garrison_errors, garrison_warnings
from undercroft.generators.garrison.fits import quadrant_warnings, rooms_for
from undercroft.generators.garrison.fixtures import set_fixtures
from undercroft.generators.garrison.freshness import deal_fresh_quadrants, rooms_dealt
from undercroft.generators.garrison.layout import CORNERS
from undercroft.generators.garrison.params import GarrisonParams
from undercroft.generators.garrison.quadrants import PlacedQuadrant, lay_quadrants
from undercroft.generators.garrison.sections import SECTIONS
from undercroft.library.kinds.quadrants import usual_size
from undercroft.library.models.places import ANY, contents_at


def _steps(build: Build[GarrisonParams]) -> Iterator[LazyStep]:
    needs, need_rolls = needs_of(build)
    laid: list[PlacedQuadrant] = []
    yield from lay_quadrants(build, needs, laid)
    yield _raise_walls(build)
    yield _choose_start(build, laid)
    layouts = [each.layout for each in laid]
    yield from place_encounters(build, [room for layout in layouts for room in layout.rooms], needs, need_rolls)
    yield from set_fixtures(build, layouts)


def _raise_walls(build: Build[GarrisonParams]) -> LazyStep:
    canvas, size = build.canvas, build.params.size
    canvas.wall_whole_map_later(canvas.bounds)
    if any(size - 1 in cell or size in cell for cell in canvas.sealed):
        # A pocket on a seam is sealed only if the neighbour's floor does not meet it.
        bits = canvas.bits
        reached = canvas.explore(bits.bit(size, size), bits.pack(canvas.passable()))
        canvas.sealed = [cell for cell in canvas.sealed if not bits.bit(*cell) & reached]
    return partial(Step, "walls", "Earth that touches an open cell becomes wall")


def _choose_start(build: Build[GarrisonParams], laid: Sequence[PlacedQuadrant]) -> LazyStep:
    exits = [
        layout.pose.point(*layout.quadrant.drawing.bits.cells(roll.verdict.layers.exits)[0]) for layout, roll in laid
    ]
    index = build.chance.below(len(exits), "start")
    build.canvas.start = start = exits.pop(index)
    build.canvas.exits = exits
    decision = Decision("start", CORNERS[index], "one of the four exits", (), start)
    label = f"The level starts at the {CORNERS[index].upper()} exit"
    return partial(Step, "start", label, [decision], [Overlay("spot", [start])])


OFFER = Offer(
    Generator(
        name="garrison",
        help="manual/garrisons",
        folder_help={"quadrants": "manual/garrisons#quadrants"},
        rank=10,
        engine=2,
        params=GarrisonParams,
        folders=("quadrants", "encounters", "events"),
        size=lambda plan: (2 * plan.params.size, 2 * plan.params.size),
        steps=_steps,
        sections=SECTIONS,
        references=contents_at("fixtures", ANY),
        errors=garrison_errors,
        warnings=garrison_warnings,
        prefab_warnings=quadrant_warnings,
        known_rooms=rooms_for,
        deal=deal_fresh_quadrants,
        rooms_dealt=rooms_dealt,
        new_recipe=lambda shelf: {"depths": 10, "size": usual_size(shelf), "usage": 50},
    )
)
