"""Which flow a level is, and which rooms each of its nodes may take."""

from collections import Counter
from collections.abc import Iterator

from undercroft.core.chance import key_of, odds_text
from undercroft.core.memo import kept
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.plan import Plan, Pool
from undercroft.engine.run.dealing_traits import NamedRooms
from undercroft.engine.run.run_map import RunLevel, RunMap
from undercroft.generators.flow.params import FlowParams
from undercroft.library.kinds.flows.graph import graph_of
from undercroft.library.kinds.flows.schema import GROWN_ROOMS, FlowFile, Node
from undercroft.library.kinds.rooms import JoinableRoom
from undercroft.library.models.fields import slide
from undercroft.library.source import Source

_WEIGHT_IF_NAMED = 10
"""The weight that a file of weight 0 gets where its id is named."""
_WEIGHT_IF_TAGGED = 1e-9
"""The weight that a room of weight 0 gets where its tag is named, so that it comes when no other is left."""


def spec_of(flow: Source) -> FlowFile:
    assert isinstance(flow.parsed.model, FlowFile)
    return flow.parsed.model


def nodes_of(flow: FlowFile) -> Iterator[Node]:
    """A flow's nodes, and one for each sort of room that it grows."""
    yield from flow.nodes
    if grow := flow.grow:
        lists = (getattr(grow, key) or grow.rooms for key in GROWN_ROOMS)
        yield from (Node.model_construct(id="", rooms=rooms, shape=grow.shape) for rooms in lists)


@kept(4096)
def flows_at(plan: Plan[FlowParams], depth: int, flags: frozenset[str]) -> Pool[Source]:
    named, pool = plan.params.flows, Pool[Source]([], [])
    for source in plan.library.folder("flows").values():
        if named and source.id not in named:
            pool.excluded.append(Rejection(source.id, "flows", "is not among the recipe's `flows`"))
        elif rejection := plan.exclusion(source, depth, flags, any_tags=bool(named)):
            pool.excluded.append(rejection)
        elif weight := slide(spec_of(source).weight, plan.progress(depth)) or (_WEIGHT_IF_NAMED if named else 0):
            pool.entrants.append((key_of(plan.library.key_of(source.ref)), weight, source))
        else:
            pool.excluded.append(Rejection(source.id, "weight", "has weight 0 here"))
    return pool


def choose_flow(build: Build[FlowParams]) -> tuple[Source, Decision]:
    pool, inquiry = flows_at(build.plan, build.difficulty, build.flags), build.inquiry("flows")
    forced = build.forced("flows")
    if not forced and not pool.entrants:
        obstacles = sorted(pool.excluded, key=lambda each: each.reason == "flows")
        reasons = "; ".join(f"'{each.id}': {each.detail.rstrip('.')}" for each in obstacles[:3])
        fix = "Write one, or correct those." if obstacles else "Write one."
        raise build.failure("no-flow", f"No flow can be used ({reasons or 'the library has none'}).", fix, ("flows",))
    flow = forced or build.chance.about("flow").winner(pool.entrants)
    why = "forced" if forced else odds_text(pool.entrants, flow)
    inquiry.enter(pool)
    inquiry.try_as_leader(lambda: None)
    inquiry.chosen(flow, why)
    inquiry.conclude([flow.id], lambda: ("outrun", "Another was drawn."))
    return flow, Decision("flow", flow.id, why, pool.excluded)


def is_named(room: Source, names: tuple[str, ...]) -> bool:
    return room.id in names or any(tag in names for tag in getattr(room.parsed.model, "tags", ()))


def rooms_for(plan: Plan[FlowParams], node: Node, depth: int, flags: frozenset[str]) -> Pool[JoinableRoom]:
    return Pool([], []) if node.shape and not node.rooms else _rooms_named(plan, tuple(node.rooms), depth, flags)


@kept(4096)
def _rooms_named(
    plan: Plan[FlowParams], names: tuple[str, ...], depth: int, flags: frozenset[str]
) -> Pool[JoinableRoom]:
    """The rooms with these ids or tags, whatever the recipe's `tags`. With no names, all that the recipe draws."""
    pool = Pool[JoinableRoom]([], [])
    for source in plan.library.folder("rooms").values():
        if names and not is_named(source, names):
            continue
        if rejection := plan.exclusion(source, depth, flags, any_tags=bool(names)):
            pool.excluded.append(rejection)
        elif isinstance(room := plan.compiled(source), JoinableRoom):
            otherwise = _WEIGHT_IF_NAMED if room.id in names else _WEIGHT_IF_TAGGED if names else 0
            if weight := slide(room.spec.weight, plan.progress(depth)) or otherwise:
                pool.entrants.append((room.race_key, weight, room))
            else:
                pool.excluded.append(Rejection(room.id, "weight", "has weight 0 here"))
    return pool


def rooms_named(run: RunMap, level: RunLevel, plan: Plan[FlowParams]) -> NamedRooms:
    """The rooms that the nodes of a level's flow name, where no flag is passed."""
    if not (entrants := flows_at(plan, level.difficulty, frozenset()).entrants):
        return NamedRooms({}, ())
    return _rooms_of_flow(plan, run.level_chance(level).about("flow").winner(entrants), level.difficulty)


@kept(4096)
def _rooms_of_flow(plan: Plan[FlowParams], source: Source, depth: int) -> NamedRooms:
    def choices(node: Node) -> list[Source]:
        entrants = rooms_for(plan, node, depth, frozenset()).entrants
        weighted = [room.source for _, weight, room in entrants if weight > _WEIGHT_IF_TAGGED]
        return weighted or [room.source for _, _, room in entrants]

    flow, sure = spec_of(source), Counter[Source]()
    if flow.nodes:
        optional = [node.id for node in flow.nodes if node.chance < 100]
        smallest = graph_of(flow, {node.id: node.count[0] for node in flow.nodes}, optional).within_reach()
        for node in smallest.nodes.values():
            if len(rooms := choices(node)) == 1:
                # A node with a shape takes that once the room has come.
                sure[rooms[0]] += not (node.shape and sure[rooms[0]])
    return NamedRooms(sure, list(dict.fromkeys(room for node in nodes_of(flow) for room in choices(node))))
