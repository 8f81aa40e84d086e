"""Stamps the rooms and digs the passages in the order in which they were laid, then sets the stairs and the keys."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from undercroft.core.chance import odds_text
from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.space.grid import Mask, around
from undercroft.core.trace import Decision, GraphOverlay, LazyStep, Overlay, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.safety import is_dangerous, unsafe_around
from undercroft.engine.placing.doors import add_lock
from undercroft.engine.placing.stamping import stamp
from undercroft.generators.flow.building.sections import AreaRecord, FlowRecord, PassageRecord
from undercroft.generators.flow.building.zones import tile_in
from undercroft.generators.flow.design.casting import pool_of
from undercroft.generators.flow.design.drafting import Design, node_failure
from undercroft.generators.flow.obstacle import Obstacle
from undercroft.generators.flow.params import FlowParams
from undercroft.library.drawings.prefab import redraw_decisions
from undercroft.library.kinds.flows.graph import Join
from undercroft.library.kinds.flows.locks import areas_at_risk, wings_of
from undercroft.library.kinds.rooms import KEY_MARK


class Builder:
    def __init__(self, build: Build[FlowParams], design: Design) -> None:
        self._build, self._design, self._graph, self._layout = build, design, design.graph, design.layout
        self._gap_tiles: dict[Point, int] = {}
        """The tile that each walled-up gap was drawn with."""
        self._spots: dict[Point, set[str]] = {}
        """The cells that the rooms draw for a start, an exit or a key, each with which of those it is for."""
        self._locks: dict[Join, str] = {}
        self._order = {area: place for place, area in enumerate(self._graph.reached(with_secrets=True))}

    def lay(self) -> Iterator[LazyStep]:
        yield self._tell_flow
        stamped: set[str] = set()
        for area in self._layout.rooms:
            yield self._stamp(area)
            stamped.add(area)
            yield from (self._dig(join) for other, join in self._graph.around[area].items() if other in stamped)
        yield self._set_stairs()
        yield from (self._lock(join) for join in self._graph.joins if join.key)
        self._build.protection.at_risk = self._cells_at_risk()
        self._record()

    def _tell_flow(self) -> Step:
        graph, rooms = self._graph, self._layout.rooms
        places = {area: place for place, area in enumerate(rooms)}
        edges = [(places[join.source], places[join.target]) for join in graph.joins]
        overlay = GraphOverlay("flow", [laid.middle for laid in rooms.values()], edges)
        label = (
            f"The flow {self._design.flow.id} has {counted(len(rooms), 'room')} and {counted(len(edges), 'passage')}"
        )
        return Step("flow", label, self._design.decisions, [overlay])

    def _stamp(self, area: str) -> LazyStep:
        build, casting, laid = self._build, self._design.casting, self._layout.rooms[area]
        canvas, room, stance = build.canvas, casting.parts[area].room, laid.stance
        rolls: list[Decision] = []
        if room is None:
            canvas.paint_where(laid.rect, stance.floor, build.palette.floor)
        else:
            roll, redrawn = casting.roll(area, room)
            assert roll is not None
            box = stance.pose.rect(stance.hull.box).moved(laid.x, laid.y)
            pose = room.pose(stance.pose.turns, stance.pose.mirrored, box[:2])
            stamped = stamp(build, placement_of(area), room, roll, pose, over=True)
            rolls = [*redraw_decisions(redrawn), *stamped.decisions]
            layers = roll.verdict.layers
            for use, cells in {"start": layers.starts, "exit": layers.exits, **layers.marks}.items():
                for cell in room.drawing.bits.cells(cells):
                    self._spots.setdefault(pose.point(*cell), set()).add(use)
            for x, y in (stance.pose.point(*door.cell) for door in stance.hull.doors if door.is_gap):
                self._gap_tiles[laid.x + x, laid.y + y] = stamped.tiles[laid.y + y - box.y, laid.x + x - box.x]
                canvas.paint(Rect(laid.x + x, laid.y + y, 1, 1), build.palette.wall)
        canvas.wall_whole_map_later(laid.rect)
        return partial(self._tell_room, area, rolls)

    def _tell_room(self, area: str, rolls: list[Decision]) -> Step:
        casting, laid = self._design.casting, self._layout.rooms[area]
        part, race, pool = casting.parts[area], casting.races[area], pool_of(self._build, self._graph.nodes[area])
        ahead = [casting.rejection(area, room) for room in race[: race.index(part.room) if part.room else None]]
        if area in casting.pins:
            why = required.why if (required := casting.pins[area].required) else "forced"
        elif part.room:
            why = f"for the node '{area}', with {odds_text(pool.entrants, part.room)}"
            why += ". It repeats, since it sets no cap and no other room is left" * (area in casting.repeaters)
        else:
            why = f"generated for the node '{area}'" + (", since no drawn room is left for it" if race else "")
        decisions = [Decision("drawn room" if part.room else "shape", part.name, why, ahead + pool.excluded), *rolls]
        label = f"'{area}' is {part.room.name if part.room else f'a generated room ({part.shape})'}"
        placement = placement_of(area) if part.room else None
        return Step("node", label, decisions, [Overlay("room", [laid.rect])], placement)

    def _dig(self, join: Join) -> LazyStep:
        build, passage, zone = self._build, self._layout.passages[join], self._graph.zone_of(join)
        for rect in passage.rects:
            build.canvas.paint(rect, build.palette.floor)
            build.canvas.wall_whole_map_later(rect.grown(1))
        has_doors = build.chance.about("doors", *join[:2]).comes_up(build.params.doors, "door")
        ends = sorted(passage.doorways, key=self._order.__getitem__)
        for area in ends:
            doorway, is_first = passage.doorways[area], area == ends[0]
            if join.hidden:
                tile = tile_in(build, self._design.flow, zone, "hidden_door")
            elif join.key and is_first:
                tile = tile_in(build, self._design.flow, zone, "locked_door")
            elif doorway.is_gap:
                tile = self._gap_tiles[doorway.sill()[:2]]
            else:
                # Two doors that would almost touch are one too many.
                is_wanted = has_doors and (passage.length > 3 or (is_first and not join.key))
                tile = tile_in(build, self._design.flow, zone, "door") if is_wanted else build.palette.floor
            build.canvas.paint(doorway.sill(), tile)
        return partial(self._tell_passage, join)

    def _tell_passage(self, join: Join) -> Step:
        passage = self._layout.passages[join]
        sides = " to ".join(f"the {each.side} door of '{area}'" for area, each in passage.doorways.items())
        course = "straight" if passage.is_straight else "by the shortest free way"
        why = "within a chain, or grown" if join.edge is None else f"edge {join.edge + 1} of the flow"
        decision = Decision("passage", counted(passage.length, "cell"), f"{why}; it runs {course} from {sides}")
        label = f"A {'hidden ' * join.hidden}passage joins {join.label}"
        return Step("passage", label, [decision], [Overlay("link", passage.rects)])

    def _free_cell(self, area: str, use: str, topic: str, size: Point = (1, 1), shunned: CellSet = 0) -> Point:
        """The cell of bare floor nearest to a room's middle.

        If it can be, it is drawn for this `use` or else for none, is not shunned, and has floor all round.
        """
        canvas, laid = self._build.canvas, self._layout.rooms[area]
        bare = laid.stance.pose.array(laid.stance.hull.bare)
        hemmed, (middle_x, middle_y) = around(~bare), laid.middle
        taken = {canvas.start, *canvas.exits, *canvas.covered()}
        flaws = hemmed + 2 * canvas.bits.unpack(shunned)[laid.rect.slices] if shunned else hemmed
        drawn = {cell: -1 if use in uses else 1 for cell, uses in self._spots.items()}
        cells = [
            ((drawn.get((laid.x + x, laid.y + y), 0), flaws[y, x]), laid.x + x, laid.y + y)
            for y, x in np.argwhere(bare).tolist()
        ]
        ranked = sorted(
            (flaw, abs(x - middle_x) + abs(y - middle_y), x, y) for flaw, x, y in cells if (x, y) not in taken
        )
        best = [each for each in ranked if each[:2] == ranked[0][:2]]
        first = self._build.chance.about("cell", area).below(len(best), topic)
        within = canvas.bits.of(each[2:] for each in ranked) if size != (1, 1) else -1
        for _, _, x, y in [*best[first:], *ranked]:
            if at := canvas.room_for(size, (x, y), within):
                return at
        reason, fix = f"has no bare floor left for {topic}", "Give its rooms more bare floor."
        raise node_failure(self._build, self._design.flow, Obstacle(area=area, code="no-room", reason=reason, fix=fix))

    def _set_stairs(self) -> LazyStep:
        build, graph, canvas = self._build, self._graph, self._build.canvas
        dangers = [cell for thing in canvas.things if is_dangerous([thing.species]) for cell in thing.cells]
        canvas.start = self._free_cell(graph.start, "start", "the start", shunned=unsafe_around(build, dangers))
        decisions = [Decision("start", graph.start, "the level starts in this node", (), canvas.start)]
        for area in graph.exits:
            canvas.exits.append(cell := self._free_cell(area, "exit", "the exit"))
            canvas.paint(Rect(*cell, 1, 1), build.palette.exit)
            why = "this node has `exit`" if graph.nodes[area].exit else "the way from the start ends in this node"
            decisions.append(Decision("exit", area, why, (), cell))
        build.exit_ground, build.room_ground = self._exit_ground(), self._room_ground()
        label = f"The start is in '{graph.start}', and the way down in {', '.join(map(repr, graph.exits))}"
        return partial(Step, "stairs", label, decisions, [Overlay("spot", [canvas.start, *canvas.exits])])

    def _room_ground(self) -> Mask:
        cells = np.zeros(self._build.canvas.bounds[:1:-1], dtype=np.bool_)
        for laid in self._layout.rooms.values():
            cells[laid.rect.slices] |= laid.stance.floor
        return cells

    def _exit_ground(self) -> Mask:
        """The floor on which more ways down may go: in rooms behind the same locks as an exit, far from the start."""
        graph, cells = self._graph, np.zeros(self._build.canvas.bounds[:1:-1], dtype=np.bool_)
        wing_of = wings_of(graph)
        areas = [area for area in graph.open_routes() if any(wing_of[area] == wing_of[each] for each in graph.exits)]
        for laid in (self._layout.rooms[area] for area in areas[len(areas) // 2 if graph.start in areas else 0 :]):
            cells[laid.rect.slices] |= laid.stance.pose.array(laid.stance.hull.bare)
        return cells

    def _lock(self, join: Join) -> LazyStep:
        assert join.key is not None
        canvas, (thing, area), name = self._build.canvas, join.key, f"{join.source}>{join.target}"
        species, uid = self._build.uniques.or_double(self._build.palette.species(thing), "flow"), f"flow/key/{name}"
        at = self._free_cell(area, KEY_MARK, f"the key to {join.label}", species.size)
        canvas.place(uid, species, at, "flow", at)
        doorways = self._layout.passages[join].doorways
        cells = doorways[min(doorways, key=self._order.__getitem__)].sill().cells()
        self._locks[join] = add_lock(canvas, f"flow/{name}", cells, at, uid).id
        decision = Decision("thing", thing, f"it opens the passage from {join.label}, and lies in '{area}'", (), at)
        label = f"The passage from {join.label} is locked, and its {thing} lies in '{area}'"
        locked = Decision("lock", self._locks[join], f"it closes the passage from {join.label}", (), cells[0])
        return partial(Step, "lock", label, [locked, decision], [Overlay("spot", [at, *cells])])

    def _cells_at_risk(self) -> CellSet:
        """The passages of the areas that a wasted key can shut off. Without those, no such area is reached."""
        areas, bits = areas_at_risk(self._graph), self._build.canvas.bits
        passages = (passage for join, passage in self._layout.passages.items() if areas.intersection(join[:2]))
        return union(bits.rect(rect) for passage in passages for rect in passage.rects)

    def _record(self) -> None:
        canvas, graph, layout, flow = self._build.canvas, self._graph, self._layout, self._design.flow
        canvas.sections["areas"] = [
            AreaRecord(
                canvas,
                _labels(self._design, area),
                layout.rooms[area],
                [layout.passages[join].doorways[area].sill() for join in graph.around[area].values()],
            )
            for area in self._order
        ]
        canvas.sections["passages"] = [
            PassageRecord(canvas, join, layout.passages[join], self._locks.get(join), graph.zone_of(join))
            for join in graph.joins
        ]
        longest = max((passage.length for passage in layout.passages.values()), default=0)
        canvas.records["flow"] = FlowRecord(flow.id, graph, layout.cell, longest)
        self._build.files.append(flow.ref)


def placement_of(area: str) -> str:
    return f"node/{area}"


def _labels(design: Design, area: str) -> dict[str, str | None]:
    node, part = design.graph.nodes[area], design.casting.parts[area]
    room = part.room.id if part.room else None
    return {"id": area, "node": node.id, "shape": part.shape, "room": room, "zone": node.zone}
