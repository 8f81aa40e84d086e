"""Dig sites: columns of a planet's ground, seen from the side."""

from collections.abc import Iterator
from functools import partial

from undercroft.core.extensions.registry import Offer
from undercroft.core.trace import LazyStep
from undercroft.engine.build.level_build import Build
from undercroft.engine.generator import Generator
from undercroft.engine.placing.encounters.required import needs_of
from undercroft.generators.dig import sections
from undercroft.generators.dig.checks import dig_errors, dig_warnings, has_room, misfit
from undercroft.generators.dig.column import Column
from undercroft.generators.dig.finds import Finds
from undercroft.generators.dig.laying import Laying
from undercroft.generators.dig.params import PLACES, ROWS, DigParams
from undercroft.generators.dig.pips import scatter_pips
from undercroft.generators.dig.planet import Planet
from undercroft.library.kind import Template


def _steps(build: Build[DigParams]) -> Iterator[LazyStep]:
    params, run = build.params, build.run
    branch = build.level.branch_id
    chance = run.chance if branch is None else run.chance.about("branch", branch)
    planet = build.canvas.records["planet"] = Planet.of(build.plan, chance)
    yield partial(planet.tell, params.site)
    yield from Laying(build, Column(planet, params, run.outline.length_of(branch))).steps()
    # Requirements are rolled before the chance narrows to one site, since a run's caps are dealt by them.
    needs, rolls = needs_of(build)
    build.narrow("site", params.site)
    finds = Finds(build)
    yield from finds.required_steps(
        needs, rolls, f"Depth {build.level.depth} has up to {max(PLACES, len(needs))} finds"
    )
    yield from finds.drawn_steps(PLACES, "No more finds fit this depth")
    if params.pips.metals or params.pips.special:
        yield scatter_pips(build, planet)


_FIND = "A find is a pocket that lies buried in a dig site. It needs no way in, and what is not drawn stays ground."
_DRAWN = "A drawn pattern is painted with ranks, where 1 is a planet's commonest element."
OFFER = Offer(
    Generator(
        name="dig",
        help="manual/dig-sites",
        folder_help={"patterns": "manual/dig-sites#patterns"},
        rank=50,
        engine=2,
        params=DigParams,
        folders=("patterns", "encounters"),
        is_enclosed=False,
        is_dug=True,
        references={"tiles": [("elements",)], "tables": [("pips", "metals")], "things": [("pips", "special")]},
        size=lambda plan: (plan.params.width, ROWS),
        steps=_steps,
        sections={"patterns": sections.Pattern},
        records={"planet": sections.Planet},
        figures=sections.FIGURES,
        errors=dig_errors,
        warnings=dig_warnings,
        misfit=misfit,
        makes_room=has_room,
        reasons_at=sections.reasons_at,
        makes_rooms_to_measure=True,
        templates=(
            Template("encounters", "find", _FIND, lambda shelf: {"category": "reward", "use": ["dig"], "grid": ""}),
            Template("patterns", "drawn-pattern", _DRAWN, lambda shelf: {"form": "drawing", "grid": ""}),
        ),
    )
)
