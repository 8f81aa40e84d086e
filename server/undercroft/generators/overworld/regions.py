"""Voronoi regions round a chunk's nodes, which of them are joined, and which rise into hills and ridges."""

from itertools import combinations

import numpy as np

from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.trace import Decision, FieldOverlay, GraphOverlay, LazyStep, Step
from undercroft.generators.overworld.cells import BITS, FROM_EDGE, WHOLE, XS, YS, spread
from undercroft.generators.overworld.chunk import Chunk, Node
from undercroft.generators.overworld.scoring import Scorer

_LEAST_NODES = 5
Pair = tuple[int, int]


def add_wilds(chunk: Chunk, scorer: Scorer) -> None:
    """Add nodes with nothing on them, so that an empty chunk still has regions and crossroads."""
    while len(chunk.nodes) < _LEAST_NODES and (rect := scorer.best((1, 1))):
        scorer.take(rect)
        chunk.level_ground(rect)
        chunk.nodes.append(Node(f"{chunk.name}/wilds-{len(chunk.nodes) + 1}", "wilds", (rect.x, rect.y)))


def grow_regions(chunk: Chunk) -> tuple[list[Pair], LazyStep]:
    """Give each node its region, and raise hills and ridges. Return the pairs of nodes to join, and the step."""
    land, nodes = chunk.land, chunk.nodes
    # Each cell looks for its nearest node from a little aside, or every border would be straight.
    xs, ys = XS + land.rough // 150, YS + land.fine // 250 - land.rough // 300
    chunk.labels = np.argmin([(xs - node.at[0]) ** 2 + (ys - node.at[1]) ** 2 for node in nodes], axis=0)
    for number, node in enumerate(nodes):
        chunk.labels[node.at[::-1]] = number
    regions = [BITS.pack(chunk.labels == number) for number in range(len(nodes))]
    borders = {
        (a, b): line for a, b in combinations(range(len(nodes)), 2) if (line := BITS.beside(regions[a]) & regions[b])
    }
    for number, node in enumerate(nodes):
        node.size = regions[number].bit_count()
        node.neighbours = [nodes[sum(pair) - number].id for pair in borders if number in pair]
    tree, loops = _joined(chunk, borders)
    ridges = _raise(chunk, regions, {pair: line for pair, line in borders.items() if pair not in tree + loops})

    def tell() -> Step:
        hills = ", ".join(node.id for node in nodes if node.is_hill)
        percent = chunk.build.params.roads.loops
        decisions = [
            Decision("spanning tree", counted(len(tree), "way"), "the shortest that join every region"),
            Decision("loops", counted(len(loops), "way"), f"each other pair of neighbours had {percent:g}%"),
            Decision("hills", hills or None),
            Decision("ridges", counted(ridges, "border"), "only where no way is to cross"),
        ]
        overlays: list[FieldOverlay | GraphOverlay] = [
            FieldOverlay("regions", WHOLE, chunk.labels),
            GraphOverlay("graph", [node.at for node in nodes], tree + loops),
        ]
        return Step(
            "regions", f"{counted(len(nodes), 'region')} grow from the nodes of chunk {chunk.name}", decisions, overlays
        )

    return tree + loops, tell


def _joined(chunk: Chunk, borders: dict[Pair, int]) -> tuple[list[Pair], list[Pair]]:
    """The pairs of a minimum spanning tree, and some more for loops. Nodes that shun roads become its leaves."""
    nodes, chance = chunk.nodes, chunk.build.chance.about("loops")

    def cost(pair: Pair) -> tuple[int, bool, int]:
        a, b = (nodes[number] for number in pair)
        return a.shuns_roads + b.shuns_roads, pair not in borders, (a.at[0] - b.at[0]) ** 2 + (a.at[1] - b.at[1]) ** 2

    groups, tree, loops = list(range(len(nodes))), [], []
    for a, b in sorted(combinations(range(len(nodes)), 2), key=cost):
        if groups[a] != groups[b]:
            groups = [groups[a] if group == groups[b] else group for group in groups]
            tree.append((a, b))
        elif (a, b) in borders and not cost((a, b))[0] and chance.comes_up(chunk.build.params.roads.loops, (a, b)):
            loops.append((a, b))
    return tree, loops


def _raise(chunk: Chunk, regions: list[CellSet], borders: dict[Pair, CellSet]) -> int:
    """Raise hills and ridges, and count the ridges. Both fade out before the edge, as neighbours do not see them."""
    land, terrain, chance = chunk.land, chunk.build.params.terrain, chunk.build.chance.about("rise")
    inland = BITS.pack(FROM_EDGE * 100 + land.rough + land.fine // 2 > 750) & BITS.pack(FROM_EDGE > 1)
    free = inland & ~chunk.built & ~spread(land.water, 2) & ~chunk.mountains
    hills = ridges = count = 0
    for number, (node, region) in enumerate(zip(chunk.nodes, regions, strict=True)):
        node.is_hill = chance.comes_up(terrain.hills, number)
        hills |= region & ~spread(BITS.everything & ~region, 2) if node.is_hill else 0
    thick = BITS.pack(land.fine > 0)
    for pair, line in borders.items():
        if chance.comes_up(terrain.ridges, pair):
            ridges |= BITS.beside(line & free) | spread(line & free & thick, 2)
            count += 1
    ridges &= free & ~spread(chunk.built | BITS.of(node.at for node in chunk.nodes), 3)
    chunk.lay((hills | spread(ridges, 2)) & free, "hills")
    chunk.lay(ridges, "mountain")
    chunk.mountains |= ridges
    return count
