"""Takes a flow as far as a layout. A draft is one graph with one cast of rooms; a few are tried if the first fails."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from undercroft.core.chance import Chance
from undercroft.core.problems import ContentError
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.requirements import RequiredFiles
from undercroft.generators.flow.design.casting import Casting, Pinned, pool_of, shape_of
from undercroft.generators.flow.design.choice import choose_flow, spec_of
from undercroft.generators.flow.design.drawing import draw_graph
from undercroft.generators.flow.design.growth import Grower
from undercroft.generators.flow.design.parts import Part
from undercroft.generators.flow.design.pins import pin_rooms
from undercroft.generators.flow.layout.free import lay_freely
from undercroft.generators.flow.layout.grid import Choice, lay_on_grid
from undercroft.generators.flow.layout.result import Allowance, Layout, Task
from undercroft.generators.flow.layout.stances import ANY_SOCKET, Want
from undercroft.generators.flow.obstacle import Obstacle
from undercroft.generators.flow.params import FlowParams
from undercroft.library.kinds.flows.checks import grown_keys
from undercroft.library.kinds.flows.graph import Graph
from undercroft.library.kinds.flows.locks import stranding
from undercroft.library.kinds.flows.schema import Node, ShapeName
from undercroft.library.kinds.rooms import JoinableRoom
from undercroft.library.source import Source

_DRAFTS = 2
_LAYOUTS = 3
"""The most drafts that get as far as a layout, which is the slow part."""
_TRIES = 6000
"""How often a level's free layouts may try to place a room. That takes a few seconds."""
_MOST_DOORS_IN_GROWN_DRAFTS = (4, 4, 3, 3, 3, 2)
"""Each later draft asks less of the rooms, since their caps may leave too few with many doors."""


class Design(NamedTuple):
    flow: Source
    casting: Casting
    layout: Layout
    decisions: list[Decision]

    @property
    def graph(self) -> Graph:
        return self.casting.graph


def design_level(build: Build[FlowParams]) -> Design:
    flow, chosen = choose_flow(build)
    spec, chance = spec_of(flow), build.chance.about("flow", build.plan.library.key_of(flow.ref))
    required, failed, allowance = RequiredFiles(build, "rooms"), list[Obstacle](), Allowance(_TRIES)
    musts, is_grid = [each.room.source for each in _musts(build, required)], build.params.layout == "grid"
    drawn, decisions = draw_graph(spec, chance, musts, needs_even_loops=is_grid) if spec.nodes else (None, [])
    for number, most_doors in enumerate(_MOST_DOORS_IN_GROWN_DRAFTS[: None if spec.grow else _DRAFTS]):
        outcome = _draft(build, flow, drawn, required, most_doors, allowance, chance.about("draft", number))
        if isinstance(outcome, Obstacle):
            failed.append(outcome)
            if sum(each.is_of_layout for each in failed) >= _LAYOUTS or allowance.left <= 0:
                break
            continue
        given_up = [
            Rejection(f"draft {n}", each.code, f"'{each.area}' {each.reason}") for n, each in enumerate(failed, 1)
        ]
        redrafts = [Decision("draft", str(number + 1), "the first that could be laid out", given_up)] if failed else []
        return outcome._replace(decisions=[chosen, *decisions, *outcome.decisions, *required.decisions, *redrafts])
    raise node_failure(build, flow, failed[0])


def node_failure(build: Build[FlowParams], flow: Source, obstacle: Obstacle) -> ContentError:
    """The error for a level that cannot be made. Its first problem points at the node."""
    message = f"In the flow '{flow.id}', the node '{obstacle.area}' {obstacle.reason}."
    ids = [node.id for node in spec_of(flow).nodes]
    node = obstacle.area.partition("#")[0]
    problem = flow.error(
        obstacle.code, message, obstacle.fix, key=("nodes", ids.index(node)) if node in ids else ("grow",)
    )
    return ContentError(obstacle.code, build.failure(obstacle.code, message, obstacle.fix).message, [problem])


def _draft(
    build: Build[FlowParams],
    flow: Source,
    drawn: Graph | None,
    required: RequiredFiles,
    most_doors: int,
    allowance: Allowance,
    chance: Chance,
) -> Design | Obstacle:
    spec, decisions = spec_of(flow), list[Decision]()
    counted_doors = cache(partial(_most_doors, build, most_doors))

    def doors_of(node: Node) -> int:
        return counted_doors(tuple(node.rooms), node.shape)

    if spec.grow:
        keys = grown_keys(spec, build.plan.library.require_manifest())
        grower = Grower(spec.grow, keys, doors_of, chance.about("grow"), build.progress)
        graph, decisions = grower.grown(drawn), grower.decisions
        if len(graph.reached(with_secrets=True)) < len(graph.nodes) or stranding(graph):
            reason = "could be cut off from the exit, since a grown lock can take the key of a drawn one"
            return Obstacle("stranding-lock", graph.start, reason, "Give `[grow]` its own `keys`.")
    else:
        assert drawn is not None
        graph = drawn.with_an_exit()
    graph, pins = pin_rooms(graph, list(_musts(build, required)), doors_of, chance)
    casting = Casting(build, graph, pins, required.rationed, chance)
    layout = casting.cast() or _lay_out(build.params, casting, allowance, chance.about("layout"))
    if isinstance(layout, Obstacle) and (pin := pins.get(layout.area)):
        reason = f"is for the {'required' if pin.required else 'forced'} room '{pin.room.id}', and {layout.reason}"
        return layout._replace(code="unmet-requirement" if pin.required else "does-not-fit", reason=reason)
    return layout if isinstance(layout, Obstacle) else Design(flow, casting, layout, decisions)


def _most_doors(build: Build[FlowParams], limit: int, names: tuple[str, ...], shape: ShapeName | None) -> int:
    """The most passages, up to `limit`, that some room of a node has doors for."""
    node = Node.model_construct(id="", rooms=list(names), shape=shape)
    if shape_of(node):
        return limit
    parts = [Part.of(room) for _, _, room in pool_of(build, node).entrants]
    counts = (n for n in range(limit, 0, -1) if any(part.stances((Want(None, 1, ANY_SOCKET),) * n) for part in parts))
    return next(counts, 1)


def _musts(build: Build[FlowParams], required: RequiredFiles) -> Iterator[Pinned]:
    """The rooms that the level must have."""
    forced = [(source, None)] if (source := build.forced("rooms")) else []
    for source, requirement in (*forced, *((each.source, each) for each in required.files)):
        room = build.plan.compiled(source)
        assert isinstance(room, JoinableRoom)
        yield Pinned(room, requirement)


def _lay_out(params: FlowParams, casting: Casting, allowance: Allowance, chance: Chance) -> Layout | Obstacle:
    wants = {area: tuple(each.values()) for area, each in casting.wants.items()}
    stances = {area: part.stances(wants[area]) for area, part in casting.parts.items()}
    task = Task(casting.graph, stances, casting.wants, (params.width, params.height), allowance)
    if params.layout == "free" or params.cell is None:
        return lay_freely(task, (max(params.corridor[0] - 2, 0), max(params.corridor[1] - 2, 0)), chance)

    parts = {part.hull: part for part in casting.parts.values()}

    def choices(area: str) -> Iterator[Choice]:
        """The area's own room, and then the others of its race, which stand in where its doors face the wrong way."""
        own = casting.parts[area]
        yield Choice(stances[area], *(casting.slot_of(own.room) if own.room else (area, 1)))
        for room in (room for room in casting.races[area] if room is not own.room and not casting.misfit(area, room)):
            parts[room.hull] = Part.of(room)
            yield Choice(parts[room.hull].stances(wants[area]), *casting.slot_of(room))

    layout = lay_on_grid(task, (params.cell[0], params.cell[1]), choices, chance)
    if not isinstance(layout, Obstacle):
        casting.parts = {area: parts[laid.stance.hull] for area, laid in layout.rooms.items()}
    return layout
