"""Lays a chunk's roads and trails, with bridges where they cross water."""

from collections import Counter
from collections.abc import Sequence

from undercroft.core.problems import counted
from undercroft.core.space.geometry import Point
from undercroft.core.trace import Decision, LazyStep, Overlay, Step
from undercroft.generators.overworld.cells import BITS, FROM_EDGE, INSIDE, spread
from undercroft.generators.overworld.chunk import Chunk, Node, Way
from undercroft.generators.overworld.edges import STUB
from undercroft.generators.overworld.pathfinding import cheapest_way, partition
from undercroft.generators.overworld.regions import Pair

_SHUNNED_BY = 9


def lay_roads(chunk: Chunk, pairs: Sequence[Pair]) -> LazyStep:
    nodes, land = chunk.nodes, chunk.land
    wanted: list[tuple[tuple[str, str], Point, Point, bool, list[Point]]] = []
    crossings = []
    for edge in land.edges:
        inner = edge.cell(edge.way, STUB)
        nearest = min(
            nodes, key=lambda node: (node.shuns_roads, abs(node.at[0] - inner[0]) + abs(node.at[1] - inner[1]))
        )
        stub = [edge.cell(edge.way, inwards) for inwards in range(STUB)]
        wanted.append(((edge.id, nearest.id), inner, nearest.at, edge.is_road, stub))
        crossings += [nodes.index(nearest)] if edge.is_road else []
    paved = _worth_paving(nodes, pairs, crossings)
    wanted += [((nodes[a].id, nodes[b].id), nodes[a].at, nodes[b].at, (a, b) in paved, []) for a, b in pairs]

    shunned = spread(BITS.of(node.at for node in nodes if node.shuns_roads), _SHUNNED_BY)
    # Uneven going is what makes a road wind.
    toil = land.fine + land.speckle // 6 + (7 - FROM_EDGE).clip(0) * 70
    ground = [(land.water, 20), (chunk.mountains, 22), (BITS.pack(toil > 230), 9), (BITS.pack(toil > 60), 5), (-1, 3)]
    for ends, first, last, is_road, stub in sorted(wanted, key=lambda each: not each[3]):
        layers = [(chunk.paved if is_road else chunk.trodden, 2), (shunned if is_road else 0, 18), *ground]
        costs = partition(*layers, within=INSIDE[STUB] & ~chunk.built)
        path = stub + cheapest_way(BITS.bit(*last), BITS.bit(*first), costs, land.water)
        chunk.ways.append(Way(ends, is_road, path))
        chunk.trodden |= (cells := BITS.of(path))
        chunk.paved |= cells if is_road else 0

    for kind, crossed in (("bridge", land.water), ("pass", chunk.mountains)):
        for stretch in BITS.regions(chunk.trodden & crossed):
            cells_crossed = BITS.cells(stretch)
            chunk.chokepoints.append((kind, cells_crossed[len(cells_crossed) // 2]))
    chunk.lay(chunk.trodden & chunk.mountains, "hills")
    chunk.lay(chunk.paved, "road")
    chunk.lay(chunk.trodden & land.water, "bridge")
    chunk.mountains &= ~chunk.trodden
    narrows = list(chunk.chokepoints)

    def tell() -> Step:
        decisions = [
            Decision("road" if way.is_road else "trail", " to ".join(way.ends), counted(len(way.path), "cell"))
            for way in chunk.ways
        ]
        bridges = sum(kind == "bridge" for kind, _ in narrows)
        label = f"Roads are laid in chunk {chunk.name}, with {counted(bridges, 'bridge')}"
        overlays = [Overlay("links", BITS.cells(chunk.trodden)), Overlay("spot", [at for _, at in narrows])]
        return Step("roads", label, decisions, overlays)

    return tell


def _worth_paving(nodes: Sequence[Node], pairs: Sequence[Pair], crossings: Sequence[int]) -> list[Pair]:
    """The pairs to pave: all but those to a site that shuns roads, and dead ends in the wilds. Some road is kept."""
    paved = [(a, b) for a, b in pairs if not (nodes[a].shuns_roads or nodes[b].shuns_roads)]
    while True:
        ways = Counter([*crossings, *(end for pair in paved for end in pair)])
        kept = [pair for pair in paved if all(nodes[end].kind != "wilds" or ways[end] > 1 for end in pair)]
        if kept == paved:
            return paved if paved or crossings else list(pairs[:1])
        paved = kept
