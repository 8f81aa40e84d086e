"""Flows: rooms joined as the designer's graph says, with zones, locks and loops."""

from collections.abc import Iterator

from undercroft.core.extensions.registry import Offer
from undercroft.core.trace import LazyStep
from undercroft.engine.build.level_build import Build
from undercroft.engine.generator import Generator
from undercroft.engine.placing.encounters.placing import place_encounters
from undercroft.engine.placing.encounters.required import needs_of
from undercroft.generators.flow.building.earth import frame, placeholders
from undercroft.generators.flow.building.guard import GraphGuard
from undercroft.generators.flow.building.rooms import Builder
from undercroft.generators.flow.building.sections import FIGURES, RECORDS, SECTIONS, reasons_at
from undercroft.generators.flow.building.zones import dress_zones
from undercroft.generators.flow.checks import asks_for, flow_misfit, flow_warnings, recipe_warnings
from undercroft.generators.flow.design.choice import rooms_named
from undercroft.generators.flow.design.drafting import design_level
from undercroft.generators.flow.design.inquiry import note_flow, note_room
from undercroft.generators.flow.params import FlowParams
from undercroft.library.kind import Data, Template
from undercroft.library.kinds.flows.locks import has_like_keys
from undercroft.library.source import Source


def _steps(build: Build[FlowParams]) -> Iterator[LazyStep]:
    needs, need_rolls = needs_of(build)
    design = design_level(build)
    note_flow(build, design)
    note_room(build, design)
    design, reserved = frame(build, design, needs)
    guard = GraphGuard(design.layout, build.canvas.bits, has_like_keys=has_like_keys(design.graph))
    build.protection.layout_fault = guard.fault
    yield from Builder(build, design).lay()
    yield from place_encounters(build, placeholders(build, design, reserved), needs, need_rolls)
    yield from dress_zones(build, design)


def _showcase(source: Source) -> dict[str, Data]:
    """A small flow in which a room's editor can show it, whatever flows and recipes the library has."""
    if source.folder != "rooms":
        return {}
    # A generated shape has only plain doors, so a room with sockets gets any drawn room as its neighbour.
    has_sockets = any(entry.socket for entry in getattr(source.parsed.model, "legend", {}).values())
    entrance = {"id": "entrance"} if has_sockets else {"id": "entrance", "shape": "rectangles"}
    flow = {
        "nodes": [entrance, {"id": "shown", "rooms": source.id}],
        "edges": [{"from": "entrance", "to": "shown"}],
        "grow": {"branches": [2, 4], "shape": "rectangles"},
    }
    return {"flows/bare-preview": flow, "recipes/bare-preview": {"flows": "bare-preview"}}


_GROWN = {"grow": {"path": [5, 7], "branches": [2, 4], "loops": [1, 2]}}

OFFER = Offer(
    Generator(
        name="flow",
        help="manual/flows#the-recipe",
        rank=45,
        engine=1,
        params=FlowParams,
        folders=("flows", "rooms", "encounters", "events"),
        also_takes=("garrison", "dungeon"),
        references={"flows": [("flows",)]},
        meets=("rooms",),
        size=None,
        steps=_steps,
        digs_exits=True,
        sections=SECTIONS,
        records=RECORDS,
        figures=FIGURES,
        figures_under="graph",
        warnings=recipe_warnings,
        file_warnings=flow_warnings,
        misfit=flow_misfit,
        asks_for=asks_for,
        rooms_named=rooms_named,
        reasons_at=reasons_at,
        new_recipe=lambda shelf: {"depths": 10},
        showcase=_showcase,
        templates=(
            Template(
                "flows", "grown flow", "A flow whose rooms, branches and loops come from the seed.", lambda _: _GROWN
            ),
        ),
    )
)
