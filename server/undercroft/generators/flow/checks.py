"""What cannot work between a flow, the rooms that it names and a recipe that uses it. No seed is tried."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from undercroft.core.graphs.paths import neighbours_of, routes_from
from undercroft.core.memo import kept
from undercroft.core.problems import Problem, counted
from undercroft.engine.checks.encounters import requirement_warnings, role_warnings
from undercroft.engine.checks.uses import content_depths_in_use
from undercroft.engine.placing.encounters.earth_rooms import earth_misfit
from undercroft.engine.planning import sound_plans
from undercroft.engine.recipe.encounter_params import is_named_by_a_requirement, requirements_of
from undercroft.engine.recipe.plan import Plan, Pool
from undercroft.generators.flow.design.casting import shape_of
from undercroft.generators.flow.design.choice import flows_at, is_named, nodes_of, rooms_for, spec_of
from undercroft.generators.flow.design.drawing import Colouring, even_loops
from undercroft.generators.flow.design.parts import (
    Part,
    free_cells_needed,
    free_cells_of,
    sockets_of,
    wants_of,
    wants_text,
)
from undercroft.generators.flow.layout.grid.ports import ports_of, span_of
from undercroft.generators.flow.layout.stances import ANY_SOCKET, Stance, Want
from undercroft.generators.flow.params import FlowParams
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.kinds.flows.graph import Graph, Join, graph_of, longest_chains
from undercroft.library.kinds.flows.schema import FlowFile, Node
from undercroft.library.kinds.rooms import JoinableRoom
from undercroft.library.models.amounts import most_of
from undercroft.library.models.fields import within
from undercroft.library.models.places import KeyPath
from undercroft.library.models.schema import PrefabFile
from undercroft.library.source import Source

_MOST_LISTED = 8


@kept()
def _flows_in_use(plan: Plan[FlowParams]) -> list[Source]:
    return [source for source in plan.library.folder("flows").values() if _depths_of(plan, source)]


def _depths_of(plan: Plan[FlowParams], flow: Source) -> list[int]:
    """The depths at which a recipe may draw a flow, given the flags that the flow needs."""
    if not isinstance(spec := flow.parsed.model, FlowFile):
        return []
    pools = ((depth, flows_at(plan, depth, frozenset(spec.when))) for depth in content_depths_in_use(plan))
    return [depth for depth, pool in pools if any(source is flow for _, _, source in pool.entrants)]


@kept()
def _has_a_broken_flow(plan: Plan[FlowParams]) -> bool:
    named, flows = plan.params.flows, plan.library.folder("flows").values()
    return any(flow.ref in plan.errors and (not named or flow.id in named) for flow in flows)


def asks_for(plan: Plan[FlowParams], room: Source) -> bool:
    """Whether a node of the recipe's flows names a room, and may come to take it. A flow with errors may name any."""
    if room.folder != "rooms":
        return False
    nodes = ((spec, node) for spec in map(spec_of, _flows_in_use(plan)) for node in nodes_of(spec))
    naming = ((flow, node) for flow, node in nodes if is_named(room, tuple(node.rooms)))
    return _has_a_broken_flow(plan) or any(not _is_only_a_spare(plan, *each, room) for each in naming)


def _is_only_a_spare(plan: Plan[FlowParams], flow: FlowFile, node: Node, room: Source) -> bool:
    """Whether a room of weight 0 is named only by a tag, and other rooms with that tag are never all used up."""
    if flow.grow or room.id in node.rooms or any(getattr(room.parsed.model, "weight", ())):
        return False
    specs = (each.parsed.model for each in plan.library.folder("rooms").values() if is_named(each, tuple(node.rooms)))
    rivals = [spec for spec in specs if isinstance(spec, PrefabFile) and spec.enabled and all(spec.weight)]
    sure = [spec for spec in rivals if not (spec.depth or spec.when or spec.unless or spec.group or spec.max_per_run)]
    sharing = (each for each in flow.nodes if not each.rooms or not set(each.rooms).isdisjoint(node.rooms))
    return len(sure) >= sum(each.count[1] for each in sharing)


def flow_misfit(plan: Plan[FlowParams], prefab: Prefab) -> str | None:
    if isinstance(prefab, Encounter):
        return None if is_named_by_a_requirement(plan.params, prefab) else earth_misfit(prefab, "flow")
    if not isinstance(prefab, JoinableRoom):
        return None
    if not prefab.hull.doors:
        return "it has no door that is open in every roll and needs no secret"
    size, space = sorted(prefab.hull.rect[2:]), sorted((plan.params.width, plan.params.height))
    if size[0] > space[0] or size[1] > space[1]:
        return f"with its walls it is larger than the `width` and `height` of '{plan.source.id}'"
    nodes = [node for flow in _flows_in_use(plan) for node in nodes_of(spec_of(flow))]
    names = tuple(dict.fromkeys(name for node in nodes for name in node.rooms))
    is_required = any(each.ref == prefab.ref for each in requirements_of(plan.params))
    if is_required or is_named(prefab.source, names) or any(not node.rooms and not node.shape for node in nodes):
        return None
    # A recipe with errors may be the one whose flows name it.
    if _has_a_broken_flow(plan) or len(sound_plans(plan.library)) < len(plan.library.folder("recipes")):
        return None
    tags = [name for name in names if name not in plan.library.folder("rooms")][:_MOST_LISTED]
    examples = f" (they name the tags {', '.join(tags)})" if tags else ""
    return f"no node in the flows of '{plan.source.id}' names its id or one of its tags{examples}"


def recipe_warnings(plan: Plan[FlowParams]) -> Iterator[Problem]:
    params, flows = plan.params, [spec_of(flow) for flow in _flows_in_use(plan)]
    has_secrets = any(edge.hidden for flow in flows for edge in flow.edges) or any(
        flow.grow and flow.grow.secrets for flow in flows
    )
    lacks_secrets = has_secrets and not any(tile.hidden for tile in plan.palette.tiles.values())
    yield from role_warnings(plan, ["door"] * (params.doors > 0) + ["hidden_door"] * lacks_secrets)
    yield from requirement_warnings(plan, (params.width // 2, params.height // 2))
    if depths := [each for each in content_depths_in_use(plan) if not flows_at(plan, each, frozenset()).entrants]:
        message = f"No flow can be used at depth {_listed(depths)} when no flag is passed, so those levels fail."
        yield plan.source.warning("no-flow", message, "Write one, or widen the `depth` of one.", key=("flows",))


def _most_copies(room: JoinableRoom, wanted: int) -> int:
    spec = room.spec
    if room.may_repeat:
        return wanted
    return 1 if spec.group else min(spec.max_per_map or wanted, spec.max_per_run or wanted)


def _listed(items: Sequence[object]) -> str:
    return ", ".join(map(repr, items[:_MOST_LISTED])) + (", ..." if items[_MOST_LISTED:] else "")


def flow_warnings(plan: Plan[FlowParams], source: Source) -> Iterator[Problem]:
    """The warnings for a flow under one recipe. Each is given once, for the first depth that has it."""
    if source.folder != "flows":
        return
    flow, found, seen = source.parsed.model, dict[tuple[str, KeyPath], Problem](), set[object]()
    for depth in _depths_of(plan, source):
        assert isinstance(flow, FlowFile)
        rooms = plan.library.folder("rooms").values()
        # Depths that offer the same rooms have the same faults.
        offered = tuple(within(getattr(room.parsed.model, "depth", None), depth) for room in rooms)
        if (alike := (offered, depth == 1, depth >= plan.params.depths)) not in seen:
            seen.add(alike)
            for problem in _Fit(plan, source, flow, depth, is_first=len(seen) == 1).warnings():
                found.setdefault((problem.code, problem.key), problem)
    yield from found.values()


class _Fit:
    """How one flow fits the rooms that a recipe has at one depth."""

    def __init__(self, plan: Plan[FlowParams], source: Source, flow: FlowFile, depth: int, *, is_first: bool) -> None:
        self._plan, self._source, self._flow, self._depth = plan, source, flow, depth
        self._when = "" if is_first else f" at depth {depth}"
        cell = plan.params.cell
        self._cell = (cell[0], cell[1]) if cell and plan.params.layout == "grid" else None

    def warnings(self) -> Iterator[Problem]:
        flow = self._flow
        if flow.nodes:
            # A chain of one room has all of its node's edges, and a long chain has the most rooms.
            graphs = [
                graph_of(flow, {node.id: node.count[0] for node in flow.nodes}),
                graph_of(flow, longest_chains(flow)),
            ]
            if faults := [fault for graph in graphs for fault in self._node_warnings(graph)]:
                yield from faults
                return
            yield from (fault for graph in graphs for fault in self._socket_warnings(graph))
            yield from self._grid_warnings()
        yield from self._cap_warnings()

    def _warning(self, code: str, message: str, fix: str, key: KeyPath) -> Problem:
        return self._source.warning(code, f"{message} Such a level of '{self._plan.source.id}' fails.", fix, key=key)

    def _pool(self, node: Node) -> Pool[JoinableRoom]:
        return rooms_for(self._plan, node, self._depth, frozenset(self._flow.when))

    def _parts(self, node: Node) -> list[Part]:
        return [Part.of(room) for _, _, room in self._pool(node).entrants]

    def _key_of(self, node: Node) -> KeyPath:
        return "nodes", self._flow.nodes.index(node)

    def _stances(self, part: Part, wants: tuple[Want, ...]) -> list[Stance]:
        """The poses in which a room serves the wants. On a grid, each side of a cell has one neighbour at most."""
        cell = self._cell
        return [
            stance
            for stance in part.stances(wants)
            if not cell
            or all(
                len({port for want in group for port in ports_of(stance, cell, want, 0)}) >= len(group)
                for group in (wants, *([each for each in wants if each.side == want.side] for want in wants))
            )
        ]

    def _shape_serves(self, node: Node, wants: tuple[Want, ...]) -> bool:
        sides = [want.side for want in wants if want.side]
        fits_a_cell = not self._cell or (len(wants) <= 4 and len({*sides}) == len(sides))
        return bool(shape_of(node)) and fits_a_cell and all(want.socket in (None, ANY_SOCKET) for want in wants)

    def _node_warnings(self, graph: Graph) -> Iterator[Problem]:
        for area, node in graph.nodes.items():
            wants, key = tuple(wants_of(graph, area, {}, ANY_SOCKET).values()), self._key_of(node)
            if self._shape_serves(node, wants):
                continue
            parts, cells = self._parts(node), free_cells_needed(graph, area)
            serving = [part for part in parts if self._stances(part, wants)]
            if not parts and not shape_of(node):
                if barred := self._pool(node).excluded:
                    why = "; ".join(each.named_clause for each in barred[:3])
                    message = f"The node '{node.id}' has no room{self._when}: {why}."
                    yield self._warning("no-room", message, "Change those rooms, or give the node a `shape`.", key)
            elif not serving:
                message = f"The node '{node.id}' needs {wants_text(wants)}, and none of its rooms has that{self._when}"
                message += ", since a side of a cell has one door." if self._cell else "."
                yield self._warning("too-few-doors", message, "Mark more doors, or drop an edge.", key)
            elif all(free_cells_of(part.hull) < cells for part in serving):
                message = f"The node '{node.id}' needs {counted(cells, 'cell')} of bare floor for stairs and keys."
                yield self._warning("no-room", message, "Clear some floor in one of its rooms.", key)

    def _sockets(self, graph: Graph, area: str, join: Join) -> set[str | None]:
        """The sockets with which an area could serve one of its joins."""
        node, parts = graph.nodes[area], self._parts(graph.nodes[area])
        kinds = {kind for part in parts for kind in sockets_of(part.hull)} | {None}
        wants = {kind: tuple(wants_of(graph, area, {join: kind}, ANY_SOCKET).values()) for kind in kinds}
        return {
            kind
            for kind in kinds
            if self._shape_serves(node, wants[kind]) or any(self._stances(part, wants[kind]) for part in parts)
        }

    def _socket_warnings(self, graph: Graph) -> Iterator[Problem]:
        if not any(any(sockets_of(part.hull)) for node in self._flow.nodes for part in self._parts(node)):
            return
        for join in graph.joins:
            ends = [self._sockets(graph, area, join) for area in join[:2]]
            if all(ends) and ends[0].isdisjoint(ends[1]):
                near, far = (" or ".join(sorted(f"'{kind}'" if kind else "plain" for kind in end)) for end in ends)
                message = f"The doors from {join.label} never meet{self._when}: {near} on one side, {far} on the other."
                key = self._key_of(graph.nodes[join.source]) if join.edge is None else ("edges", join.edge)
                yield self._warning("sockets-never-meet", message, "Give a room of each the same `socket`.", key)

    def _grid_warnings(self) -> Iterator[Problem]:
        if not (cell := self._cell):
            return
        flow = self._flow
        graph = graph_of(flow, even_loops(flow, longest_chains(flow), set()))
        small = {
            area
            for area, node in graph.nodes.items()
            if all(span_of(stance, cell) == (1, 1) for part in self._parts(node) for stance in part.stances(()))
        }
        yield from self._crowding_warnings(graph, small)
        colours, even = Colouring(), list[Join]()
        joins = (join for join in graph.joins if join.source in small and join.target in small)
        for join in sorted(joins, key=Join.file_order):
            if colours.part(join.source, join.target, 1):
                even.append(join)
                continue
            loop = routes_from(neighbours_of(each[:2] for each in even), join.source)[join.target]
            message = f"The loop through {_listed(loop)} has {len(loop)} rooms, and on a grid a loop must be even."
            fix = "Add a node to it, or give one of its nodes a room of several cells."
            yield self._warning("odd-loop", message, fix, ("edges",) if join.edge is None else ("edges", join.edge))
        for one, other in combinations(sorted(area for area in small if len(graph.around[area]) > 2), 2):
            if len(shared := sorted(small.intersection(graph.around[one], graph.around[other]))) > 2:
                message = (
                    f"'{one}' and '{other}' both meet {_listed(shared)}, and two cells have two neighbours in common."
                )
                yield self._warning("no-cell", message, "Drop one of those edges.", self._key_of(graph.nodes[one]))

    def _crowding_warnings(self, graph: Graph, small: set[str]) -> Iterator[Problem]:
        """Warns if more one-cell rooms are within so many passages of one than a grid has cells for."""
        for area in (each for each in graph.nodes if each in small):
            routes = routes_from(graph.around, area, lambda _, there: there in small)
            at_distance = Counter(len(route) - 1 for route in routes.values())
            for distance in at_distance:
                # Each step changes the colour of a chessboard, and (n + 1)² cells of one colour are within n steps.
                rooms, cells = sum(at_distance[each] for each in range(distance, -1, -2)), (distance + 1) ** 2
                if rooms > cells:
                    message = (
                        f"The flow branches too fast for a grid: {rooms} rooms within {counted(distance, 'passage')} "
                        f"of '{area}' would have to share {cells} cells."
                    )
                    fix = 'Put chains between its forks, or use `layout = "free"`.'
                    yield self._warning("no-cell", message, fix, self._key_of(graph.nodes[area]))
                    return

    def _cap_warnings(self) -> Iterator[Problem]:
        """Warns where some nodes need more rooms between them than the caps of all their rooms allow."""
        demands = [(node, node.count[1], self._key_of(node)) for node in self._flow.nodes]
        if grow := self._flow.grow:
            path, branches = (most_of(each or (0, 0)) for each in (grow.path, grow.branches))
            ends = 0 if self._flow.nodes else bool(grow.start_rooms) + bool(grow.exit_rooms)
            count = path - ends + branches * (grow.branch_length[1] - bool(grow.end_rooms))
            demands.append((Node.model_construct(id="[grow]", rooms=grow.rooms, shape=grow.shape), count, ("grow",)))
        drawn = [
            (node, count, key, frozenset(room for _, _, room in self._pool(node).entrants))
            for node, count, key in demands
            if not shape_of(node)
        ]
        for rooms, key in {rooms: key for _, _, key, rooms in reversed(drawn) if rooms}.items():
            sharing = [(node.id, count) for node, count, _, own in drawn if own and own <= rooms]
            wanted = sum(count for _, count in sharing)
            caps = {room.spec.group or room: _most_copies(room, wanted) for room in rooms}
            names, fix = _listed([name for name, _ in sharing]), "Set `max_per_map = 0` in rooms that may repeat."
            if sum(caps.values()) < wanted:
                message = (
                    f"{names} may need {wanted} rooms{self._when}, and the caps of theirs allow {sum(caps.values())}."
                )
                yield self._warning("too-few-rooms", message, fix, key)
            elif all(room.spec.max_per_run for room in rooms) and len(content_depths_in_use(self._plan)) > 1:
                message = f"Every room of {names} has a `max_per_run`, so a level may be dealt none."
                yield self._warning("too-few-rooms", message, "Add a room with no such cap, or a `shape`.", key)
