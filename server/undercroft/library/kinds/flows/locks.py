"""Whether a player can be stranded by the order in which doors are opened, and which locks can be walked round."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from undercroft.core.graphs.paths import routes_from
from undercroft.library.kinds.flows.graph import Graph, Join

MOST_ORDERS = 5_000


class Stranding(NamedTuple):
    opened: list[Join]
    """The locks and secrets that the player opens, after which no key is left for the way out."""
    is_certain: bool
    """False if there were too many orders to try them all."""


def stranding(graph: Graph) -> Stranding | None:
    """A way to get stuck if any key opens any lock that takes that thing, and is used up. None if there is no way.

    The player may have found any secrets so far, and finds no more.
    """
    if not has_like_keys(graph):
        return None
    search = _Search(graph)
    for opened, _ in search.dead_ends(until=graph.exits):
        return Stranding(list(opened or ()), is_certain=opened is not None)
    return None


def areas_at_risk(graph: Graph) -> set[str]:
    """The areas that need no secret, but that a player can be shut out of by spending a like key on another lock."""
    if not has_like_keys(graph):
        return set()
    search = _Search(graph)
    sure = set.intersection(*(wings for _, wings in search.dead_ends()))
    return {area for area in graph.reached(with_secrets=False) if search.wing_of[area] not in sure}


def has_like_keys(graph: Graph) -> bool:
    return max(Counter(join.key.thing for join in graph.joins if join.key).values(), default=0) > 1


class _Search:
    """The graph as wings, within which all is open, and the locks and secrets between them."""

    def __init__(self, graph: Graph) -> None:
        self._start = graph.start
        self.wing_of = wings_of(graph)
        self._gates = [join for join in graph.joins if not join.is_plain]
        self._keys = [join.key for join in self._gates if join.key]

    def dead_ends(self, until: Collection[str] = ()) -> Iterator[tuple[tuple[Join, ...] | None, set[str]]]:
        """Each order of opening gates that leaves no lock to open, with the wings that it reaches.

        An order is followed only `until` it reaches one of those areas. If there are too many to try, the last is
        None, with the wing of the start.
        """
        waiting: list[tuple[Join, ...]] = [()]
        seen: set[frozenset[Join]] = set()
        while waiting:
            opened = waiting.pop()
            if len(seen) > MOST_ORDERS:
                yield None, {self.wing_of[self._start]}
                return
            wings, doors, secrets = self.choices(opened)
            if any(self.wing_of[area] in wings for area in until):
                continue
            if not doors:
                yield opened, wings
                continue
            for gate in (*secrets, *doors):
                if (state := frozenset((*opened, gate))) not in seen:
                    seen.add(state)
                    waiting.append((*opened, gate))

    def choices(self, opened: tuple[Join, ...]) -> tuple[set[str], list[Join], list[Join]]:
        """The wings that are reached, the locks that could be opened next, and the secrets that lead somewhere new."""
        wing_of = self.wing_of
        wings = {wing_of[area] for area in (self._start, *(end for gate in opened for end in gate[:2]))}
        found = Counter(key.thing for key in self._keys if wing_of[key.area] in wings)
        spent = Counter(gate.key.thing for gate in opened if gate.key)
        doors, secrets = [], []
        for gate in self._gates:
            ends = (wing_of[gate.source] in wings) + (wing_of[gate.target] in wings)
            if gate.hidden and ends == 1:
                secrets.append(gate)
            elif gate.key and ends and found[gate.key.thing] > spent[gate.key.thing] and gate not in opened:
                # With every key of its sort in hand, opening a lock cannot be a mistake, so no other order is tried.
                if found[gate.key.thing] == sum(key.thing == gate.key.thing for key in self._keys):
                    return wings, [gate], []
                doors.append(gate)
        return wings, doors, secrets


def wings_of(graph: Graph) -> dict[str, str]:
    """For each area, the first of the areas that are joined to it with no lock or secret between."""
    wing_of: dict[str, str] = {}
    for area in (area for area in graph.nodes if area not in wing_of):
        wing_of |= dict.fromkeys(routes_from(graph.around, area, lambda a, b: graph.around[a][b].is_plain), area)
    return wing_of


def bypasses(graph: Graph) -> Iterator[tuple[Join, Join]]:
    """Each lock that can be walked round with no key, with the join to blame: a hidden one, or the last in the file."""
    for lock in (join for join in graph.joins if join.key):
        route = routes_from(graph.around, lock.source, lambda a, b: not graph.around[a][b].key).get(lock.target)
        if route:
            joins = [graph.around[a][b] for a, b in pairwise(route)]
            yield lock, max(joins, key=lambda join: (join.hidden, join.file_order()))
