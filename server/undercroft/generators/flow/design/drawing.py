"""Draws what a flow's nodes leave to the seed: which optional ones are there, and how long each chain is."""

from collections.abc import Sequence

from undercroft.core.chance import Chance
from undercroft.core.trace import Decision
from undercroft.generators.flow.design.choice import is_named
from undercroft.library.kinds.flows.graph import Graph, graph_of
from undercroft.library.kinds.flows.locks import stranding
from undercroft.library.kinds.flows.schema import FlowFile
from undercroft.library.source import Source

_DRAWS = 8


def draw_graph(
    flow: FlowFile, chance: Chance, musts: Sequence[Source], *, needs_even_loops: bool
) -> tuple[Graph, list[Decision]]:
    """The graph of a flow that has nodes. If the optional nodes that came up could waste a key, they are redrawn.

    `musts` are the rooms that the level must have.
    """
    counts = {node.id: chance.about("count").between(node.count, node.id) for node in flow.nodes}
    optional = sorted((node for node in flow.nodes if node.chance < 100), key=lambda node: node.id)
    for draw in range(_DRAWS + 1):
        # The last draw has no optional node, which `check` has shown to be safe.
        rolls = chance.about("chance", draw)
        absent = {node.id for node in optional if draw == _DRAWS or not rolls.comes_up(node.chance, node.id)}
        absent -= _nodes_to_bring_back(flow, absent, musts) if draw < _DRAWS else set()
        lengths = even_loops(flow, counts, absent) if needs_even_loops else counts
        graph = graph_of(flow, lengths, absent).within_reach()
        if not optional or not stranding(graph.with_an_exit()):
            break
    decisions = []
    for node in flow.nodes:
        if node.id in absent:
            decisions.append(Decision("node", None, f"'{node.id}' is left out: it has a chance of {node.chance:g}%"))
        elif node.id not in graph.nodes:
            decisions.append(Decision("node", None, f"'{node.id}' is left out, since a node before it or its key is"))
        elif node.count[0] < node.count[1]:
            detail = f"the chain '{node.id}' has {node.count[0]} to {node.count[1]} rooms"
            decisions.append(Decision("count", str(lengths[node.id]), detail))
    return graph, decisions


def _nodes_to_bring_back(flow: FlowFile, absent: set[str], musts: Sequence[Source]) -> set[str]:
    """For each room that only absent nodes name, the first of those by id."""
    namers = ({node.id for node in flow.nodes if is_named(room, tuple(node.rooms))} for room in musts)
    return {min(ids) for ids in namers if ids and ids <= absent}


class Colouring:
    """Gives rooms the two colours of a chessboard, one constraint at a time."""

    def __init__(self) -> None:
        self._led_by: dict[object, tuple[object, int]] = {}

    def _leader(self, room: object) -> tuple[object, int]:
        steps = 0
        while room in self._led_by:
            room, more = self._led_by[room]
            steps += more
        return room, steps

    def part(self, one: object, other: object, steps: int) -> bool:
        """Notes that two rooms are so many steps apart. Returns False, and notes nothing, if that makes an odd loop."""
        (first, first_steps), (second, second_steps) = self._leader(one), self._leader(other)
        if first != second:
            self._led_by[second] = first, first_steps + second_steps + steps
        return first != second or (first_steps + second_steps + steps) % 2 == 0


def even_loops(flow: FlowFile, counts: dict[str, int], absent: set[str]) -> dict[str, int]:
    """The lengths of the chains, each changed by one where that keeps a loop even, as a grid needs."""
    colours, counts = Colouring(), dict(counts)
    for edge in (edge for edge in flow.edges if absent.isdisjoint((edge.source, edge.target))):
        colours.part((edge.source, "last"), (edge.target, "first"), 1)
    for node in sorted(flow.nodes, key=lambda node: (node.count[0] < node.count[1], node.id)):
        if not colours.part((node.id, "first"), (node.id, "last"), counts[node.id] - 1):
            counts[node.id] += 1 if counts[node.id] < node.count[1] else -(counts[node.id] > node.count[0])
    return counts
