"""What can be wrong with a flow, whatever its rooms and its recipe."""

from collections.abc import Iterator
from itertools import combinations

from undercroft.core.graphs.paths import routes_from
from undercroft.core.graphs.planarity import crossing_edges
from undercroft.core.memo import kept
from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.changes import change_errors, change_warnings
from undercroft.library.kind import Shelf
from undercroft.library.kinds.flows.graph import Graph, Join, graph_of, longest_chains, start_of
from undercroft.library.kinds.flows.locks import MOST_ORDERS, bypasses, stranding
from undercroft.library.kinds.flows.schema import MAX_LOCKS, MAX_ROOMS, ZONE_ROLES, FlowFile
from undercroft.library.models.amounts import most_of
from undercroft.library.models.places import KeyPath
from undercroft.library.models.schema import LibraryFile
from undercroft.library.names import undeclared_thing, unknown_tiles
from undercroft.library.source import Source

_MOST_BLAMED = 8
_OPTIONAL_NODES_COMBINED = 6


def flow_errors(source: Source, flow: FlowFile, shelf: Shelf) -> Iterator[Problem]:
    manifest = shelf.require_manifest()
    yield from _graph_errors(source)
    for index, zone in enumerate(flow.zones):
        yield from change_errors(source, zone.changes, shelf, ("zones", index))
        for role, name in zone.roles.items():
            key, tile = ("zones", index, "roles", role), manifest.tiles.get(name)
            is_hidden = role == "hidden_door"
            if tile is None:
                yield from unknown_tiles(source, manifest, [name], key)
            elif (tile.passable, tile.hidden) != (ZONE_ROLES[role], is_hidden) or name in ("earth", "exit"):
                wanted = "hidden" if is_hidden else "passable and not hidden" if ZONE_ROLES[role] else "impassable"
                message = f"A zone's {role}, '{name}', must be {wanted}, and neither earth nor the exit."
                yield source.error("bad-role", message, "Name another tile.", key=key)
    if flow.grow and flow.grow.locks and not grown_keys(flow, manifest):
        message = "It grows locks, and the library has no thing of the kind 'key'."
        yield source.error("no-key", message, "Name the things that open them in `keys`.", key=("grow", "locks"))


def grown_keys(flow: FlowFile, manifest: LibraryFile) -> list[str]:
    """The things that open a flow's grown locks, in turn."""
    named = flow.grow.keys if flow.grow else []
    return named or sorted(name for name, thing in manifest.things.items() if thing.kind == "key")[:1]


@kept()
def _graph_errors(source: Source) -> list[Problem]:
    """The errors of the first sort that a flow has, since each sort of check relies on those before it."""
    flow = source.parsed.model
    assert isinstance(flow, FlowFile)
    checks = [_name_errors, _size_errors]
    if flow.nodes:
        checks += [_double_edges, _reach_errors, _crossings, _opposed_sides, _stranding_errors]
    return next(filter(None, (list(check(source, flow)) for check in checks)), [])


def _name_errors(source: Source, flow: FlowFile) -> Iterator[Problem]:
    nodes, zones = [node.id for node in flow.nodes], [zone.id for zone in flow.zones]
    for section, ids in (("nodes", nodes), ("zones", zones)):
        for index, name in enumerate(ids):
            if ids.index(name) < index:
                message = f"Two {section} have the id '{name}'."
                yield source.error("duplicate-id", message, "Rename one.", key=(section, index, "id"))
    named: list[tuple[str, str | None, KeyPath]] = [("zone", flow.grow.zone if flow.grow else None, ("grow", "zone"))]
    named += [("zone", node.zone, ("nodes", index, "zone")) for index, node in enumerate(flow.nodes)]
    for index, edge in enumerate(flow.edges):
        named += [("node", edge.source, ("edges", index, "from")), ("node", edge.target, ("edges", index, "to"))]
        named += [("node", edge.lock.at if edge.lock else None, ("edges", index, "lock", "at"))]
        named += [("zone", edge.zone, ("edges", index, "zone"))]
    for sort, wanted, key in named:
        if wanted and wanted not in (known := nodes if sort == "node" else zones):
            yield source.error(
                f"unknown-{sort}", f"There is no {sort} '{wanted}'.", did_you_mean(wanted, known), key=key
            )
    starts = [index for index, node in enumerate(flow.nodes) if node.start]
    for index in starts[1:]:
        message = f"Both '{nodes[starts[0]]}' and '{nodes[index]}' are the start."
        yield source.error("several-starts", message, "Keep one.", key=("nodes", index, "start"))
    for index, node in enumerate(flow.nodes):
        if node.chance < 100 and (node.exit or node is start_of(flow)):
            message = f"'{node.id}' is the {'exit' if node.exit else 'start'}, so it must always be there."
            yield source.error("needed-node", message, "Drop its `chance`.", key=("nodes", index, "chance"))


def _size_errors(source: Source, flow: FlowFile) -> Iterator[Problem]:
    rooms, locks = sum(longest_chains(flow).values()), sum(bool(edge.lock) for edge in flow.edges)
    if grow := flow.grow:
        path, branches, loops, grown = (
            most_of(each or (0, 0)) for each in (grow.path, grow.branches, grow.loops, grow.locks)
        )
        rooms += max(path, 2) + branches * grow.branch_length[1] + 2 * loops
        locks += grown
    elif not rooms:
        yield source.error("empty-flow", "It has no nodes.", "Add a node, or a `[grow]` table.", key=("nodes",))
    for count, limit, noun in ((rooms, MAX_ROOMS, "rooms"), (locks, MAX_LOCKS, "locks")):
        if count > limit:
            message = f"A level of it may have {count} {noun}, and the limit is {limit}."
            yield source.error("too-large", message, "Split it over two depths.", key=("grow" if grow else "nodes",))


def _double_edges(source: Source, flow: FlowFile) -> Iterator[Problem]:
    """The errors for edges that join a room to itself, or two rooms twice, when every chain is at its shortest."""
    joins = graph_of(flow, {node.id: node.count[0] for node in flow.nodes}).joins
    seen = set()
    for join in sorted(joins, key=Join.file_order):
        if join.source == join.target:
            message, fix = (
                f"An edge joins '{join.source}' to itself.",
                "Drop it, or make the node a chain of 3 or more.",
            )
            yield source.error("double-edge", message, fix, key=_key_of(join))
        elif (ends := frozenset(join[:2])) in seen:
            message, fix = f"There is a second edge from {join.label}.", "Drop it: a passage can be walked both ways."
            yield source.error("double-edge", message, fix, key=_key_of(join))
        else:
            seen.add(ends)


def _key_of(join: Join) -> KeyPath:
    return ("edges",) if join.edge is None else ("edges", join.edge)


def _reach_errors(source: Source, flow: FlowFile) -> Iterator[Problem]:
    graph = graph_of(flow, longest_chains(flow))
    joined = routes_from(graph.around, graph.start)
    if apart := [(index, node) for index, node in enumerate(flow.nodes) if node.id not in joined]:
        for index, node in apart[:_MOST_BLAMED]:
            message = f"No edges lead from the start, '{graph.start}', to '{node.id}'."
            yield source.error("unreachable", message, "Join it to another node, or drop it.", key=("nodes", index))
        return
    reached = set(graph.reached(with_secrets=True))
    shut = [join for join in graph.joins if join.key and join.key.area not in reached and reached & {*join[:2]}]
    for join in shut:
        message = f"The key to the lock from {join.label} cannot be reached while that lock is shut."
        yield source.error("key-out-of-reach", message, "Put the key in an earlier node.", key=(*_key_of(join), "lock"))
    if shut:
        return
    if missed := _missed_exit(graph):
        unaided = set(graph.reached(with_secrets=False))
        secrets = [join for join in graph.joins if join.hidden and len(unaided & {*join[:2]}) == 1]
        needed = (join for join in secrets if not _missed_exit(_revealed(graph, join)))
        secret = next(needed, secrets[0])
        message = f"The exit in '{missed}' cannot be reached without the hidden edge from {secret.label}."
        yield source.error("needed-secret", message, "Unhide it, or add another way.", key=_key_of(secret))
        return
    absent: list[str] = []
    for index, node in ((index, node) for index, node in enumerate(flow.nodes) if node.chance < 100):
        if missed := _missed_exit(graph_of(flow, longest_chains(flow), [*absent, node.id])):
            others = (
                f" and {_listed(absent)}" if not _missed_exit(graph_of(flow, longest_chains(flow), [node.id])) else ""
            )
            message = f"Without '{node.id}'{others}, the exit in '{missed}' cannot be reached."
            yield source.error("needed-node", message, "Drop its `chance`, or add a way round.", key=("nodes", index))
        else:
            absent.append(node.id)


def _listed(names: list[str]) -> str:
    return ", ".join(f"'{name}'" for name in names[:_MOST_BLAMED]) + (", ..." if names[_MOST_BLAMED:] else "")


def _missed_exit(graph: Graph) -> str | None:
    return min({*graph.exits}.difference(graph.reached(with_secrets=False)), default=None)


def _revealed(graph: Graph, secret: Join) -> Graph:
    joins = (join._replace(hidden=False) if join is secret else join for join in graph.joins)
    return Graph(graph.nodes, joins, graph.start, graph.exits)


def _crossings(source: Source, flow: FlowFile) -> Iterator[Problem]:
    graph = graph_of(flow, longest_chains(flow))
    in_file_order = sorted(graph.joins, key=Join.file_order)
    for one, other in crossing_edges([join[:2] for join in in_file_order], _MOST_BLAMED):
        join = graph.around[one][other]
        message = f"The graph is not planar: the edge from {join.label} must cross one of those before it."
        yield source.error("not-planar", message, "Drop it, or another edge of the same loops.", key=_key_of(join))


def _opposed_sides(source: Source, flow: FlowFile) -> Iterator[Problem]:
    """The errors for `side` keys that lead round in a circle, so that a room would lie east or south of itself."""
    graph = graph_of(flow, longest_chains(flow))
    for onwards, back in (("east", "west"), ("south", "north")):
        beyond: dict[str, list[str]] = {area: [] for area in graph.nodes}
        for join in sorted((each for each in graph.joins if each.side in (onwards, back)), key=Join.file_order):
            near, far = join[:2] if join.side == onwards else join[1::-1]
            if near in routes_from(beyond, far):
                message = f"With the edge from {join.label}, '{near}' would lie to the {onwards} of itself."
                yield source.error("opposed-sides", message, "Change or drop a `side`.", key=(*_key_of(join), "side"))
            else:
                beyond[near].append(far)


def _stranding_errors(source: Source, flow: FlowFile) -> Iterator[Problem]:
    """The error for like keys that can be wasted. Each seed tests the optional nodes that it has again."""
    keys = [edge.lock.key for edge in flow.edges if edge.lock]
    optional = [node.id for node in flow.nodes if node.chance < 100]
    sizes = range(len(optional) + 1) if len(optional) <= _OPTIONAL_NODES_COMBINED else (0, len(optional))
    for absent in (each for size in sizes for each in combinations(optional, size)) if len({*keys}) < len(keys) else ():
        stuck = stranding(graph_of(flow, longest_chains(flow), absent).within_reach().with_an_exit())
        if stuck and not stuck.is_certain:
            message = f"Its like keys can be spent in more than the {MOST_ORDERS:,} ways that are tested."
            yield source.error("too-many-orders", message, "Give some locks keys of their own.", key=("edges",))
        elif stuck:
            doors = ", then ".join(join.label for join in stuck.opened[-_MOST_BLAMED:])
            without = f"Without {_listed([*absent])}, a" if absent else "A"
            message = f"{without} player who opens {doors} has no key left for the way to the exit."
            fix = "Give that lock a key of its own, or put another like key before it."
            last = next((join for join in reversed(stuck.opened) if join.key), None)
            yield source.error("stranding-lock", message, fix, key=_key_of(last) if last else ("edges",))
        if stuck:
            return


def flow_warnings(source: Source, flow: FlowFile, shelf: Shelf) -> Iterator[Problem]:
    for index, zone in enumerate(flow.zones):
        yield from change_warnings(source, zone.changes, shelf, ("zones", index))
    rooms = shelf.folder("rooms")
    known = {*rooms, *(tag for room in rooms.values() for tag in getattr(room.parsed.model, "tags", ()))}
    for key, names in flow.room_names.items():
        for name in (name for name in names if name not in known):
            yield source.warning(
                "unknown-room", f"No room has the id or tag '{name}'.", did_you_mean(name, known), key=key
            )
    keys: dict[KeyPath, str] = {
        ("edges", n, "lock", "key"): each.lock.key for n, each in enumerate(flow.edges) if each.lock
    }
    keys |= {("grow", "keys", n): name for n, name in enumerate(flow.grow.keys if flow.grow else ())}
    for key, name in keys.items():
        yield from undeclared_thing(source, shelf.require_manifest(), name, key)
    if flow.nodes and not _graph_errors(source):
        for lock, way in bypasses(graph_of(flow, longest_chains(flow))):
            spec = flow.edges[lock.edge or 0].lock
            if spec and not spec.shortcut:
                message = f"The {'hidden ' * way.hidden}edge from {way.label} bypasses the lock from {lock.label}."
                fix = "Drop that edge or lock it too, or give the lock `shortcut = true`."
                yield source.warning("lock-bypassed", message, fix, key=_key_of(way))
