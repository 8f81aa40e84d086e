"""Gives each zone its own tiles and its own population."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import union
from undercroft.core.space.grid import Mask, around
from undercroft.core.trace import Decision, LazyStep, Overlay, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.changes import Origin, make_change
from undercroft.generators.flow.design.choice import spec_of
from undercroft.generators.flow.design.drafting import Design
from undercroft.generators.flow.params import FlowParams
from undercroft.library.kinds.flows.schema import Zone
from undercroft.library.source import Source


def tile_in(build: Build[FlowParams], flow: Source, zone: str | None, role: str) -> int:
    """The code of the tile that plays a door's role in a zone. A lock falls back on a door, and a door on floor."""
    palette = build.palette
    own = next((each.roles.get(role) for each in spec_of(flow).zones if each.id == zone), None)
    tile = palette.tiles[own] if own else build.plan.tile_for(role)
    if tile is None and role == "hidden_door":
        tile = next((each for each in palette.tiles.values() if each.hidden), None)
    if tile is None and role == "locked_door":
        return tile_in(build, flow, zone, "door")
    return ord(tile.glyph) if tile else palette.floor


def dress_zones(build: Build[FlowParams], design: Design) -> Iterator[LazyStep]:
    zones = [(zone, cells) for zone in spec_of(design.flow).zones if (cells := _cells_of(build, design, zone)).any()]
    for zone, cells in zones:
        if zone.roles.keys() & {"floor", "wall"}:
            yield _retile(build, design, zone, cells)
    for zone, cells in zones:
        within = build.confined_to(cells | (around(cells) & ~build.canvas.passable()))
        key = ("zones", spec_of(design.flow).zones.index(zone), "changes")
        for number, change in enumerate(zone.changes, 1):
            chance, who = build.chance.about("zone", zone.id, number), f"Change {number} of the zone {zone.id}"
            origin = Origin(design.flow, (*key, number - 1), f"zone/{zone.id}/{number}", who)
            yield make_change(within, change, chance, build.progress, origin)


def _cells_of(build: Build[FlowParams], design: Design, zone: Zone) -> Mask:
    cells = np.zeros(build.canvas.bounds[:1:-1], dtype=np.bool_)
    for area, laid in design.layout.rooms.items():
        if design.graph.nodes[area].zone == zone.id:
            cells[laid.rect.slices] |= laid.stance.floor
    for join, passage in design.layout.passages.items():
        for rect in passage.rects if design.graph.zone_of(join) == zone.id else ():
            cells[rect.slices] = True
    return cells


def _with_encounters(build: Build[FlowParams], design: Design, cells: Mask) -> Mask:
    """A zone's cells, with the encounters that open onto them and their links."""
    canvas, bits = build.canvas, build.canvas.bits
    others = canvas.passable().copy()
    for laid in design.layout.rooms.values():
        others[laid.rect.slices] &= ~laid.stance.floor
    for rect in (rect for passage in design.layout.passages.values() for rect in passage.rects):
        others[rect.slices] = False
    opened = bits.pack(others)
    joined = bits.flood(bits.beside(bits.pack(cells)) & opened, opened)
    # A sealed pocket is joined to nothing, and goes with its encounter.
    boxes = (bits.rect(each.rect) for each in canvas.placements if each.prefab.startswith("encounters/"))
    return cells | bits.unpack(joined | (union(box for box in boxes if box & joined) & opened))


def _retile(build: Build[FlowParams], design: Design, zone: Zone, cells: Mask) -> LazyStep:
    canvas, palette, decisions = build.canvas, build.palette, []
    rooms = [laid for area, laid in design.layout.rooms.items() if design.graph.nodes[area].zone == zone.id]
    floors = _with_encounters(build, design, cells)
    walls = around(floors).copy()
    for laid in rooms:
        walls[laid.rect.slices] |= laid.stance.pose.array(laid.stance.hull.drawn)
    for role, usual, where in (("floor", palette.floor, floors), ("wall", palette.wall, walls)):
        # A tile that plays the earth or the exit in this recipe would change what the cell is.
        if (name := zone.roles.get(role)) and name not in (palette.roles.earth, palette.roles.exit):
            changed = where & (canvas.tiles() == usual)
            canvas.paint_where(canvas.bounds, changed, ord(palette.tiles[name].glyph))
            decisions.append(Decision(role, name, f"on {counted(int(changed.sum()), 'cell')}"))
            if role == "floor":
                build.floors.append(name)
    overlay = Overlay("room", [laid.rect for laid in rooms])
    return partial(Step, "zone", f"The zone {zone.id} gets its own tiles", decisions, [overlay])
