"""A flow's level is its graph: the tiles join what the file joins and no more, and no lock strands the player."""

from collections import defaultdict
from itertools import pairwise

from tests.support.flows import can_be_stranded, joined_areas
from tests.support.proof.judging.reading import is_within
from tests.support.rules import cells_where, flood


def broken_graph(level, files):
    flow = files[f"flows/{level['flow']['id']}"]
    try:
        joined = joined_areas(level)
    except AssertionError as error:
        return [f"the tiles are not the level's areas and passages: {error}"]
    chains = defaultdict(list)
    for area in sorted(level["areas"], key=lambda each: (len(each["id"]), each["id"])):
        chains[area["node"]].append(area["id"])
    chains = {node["id"]: chains[node["id"]] for node in flow.get("nodes", ()) if chains[node["id"]]}
    broken = [*_wrong_nodes(flow, chains), *_wrong_edges(level, flow, chains, joined), *_wrong_locks(level, flow)]
    return broken + [
        f"a player can be stranded before {name}" for name, cells in _goals(level) if _may_miss(level, cells)
    ]


def _goals(level):
    """What a player must be able to reach, each with its cells: a way down, and the stairs and the keys of branches."""
    yield "the way down", level["exits"]
    yield from ((f"the stairs at {each['at']}", [each["at"]]) for each in level["stairs"][1 + len(level["exits"]) :])
    yield from ((each["uid"], [each["at"]]) for each in level["things"] if each["uid"].startswith("branch/"))


def _may_miss(level, cells):
    return cells and can_be_stranded(level | {"exits": cells})


def _wrong_nodes(flow, chains):
    """A node may be left out only for its `chance`, or for that of a node on its way or with its key."""
    nodes, edges = flow.get("nodes", []), flow.get("edges", [])
    start = [node["id"] for node in nodes if node.get("start")] or [node["id"] for node in nodes[:1]]
    due = {node["id"] for node in nodes if node.get("chance", 100) == 100 or node["id"] in chains}
    reached = set(start)
    for _ in nodes:
        usable = (each for each in edges if "lock" not in each or each["lock"]["at"] in reached)
        reached |= {end for each in usable if reached & (ends := {each["from"], each["to"]}) for end in ends & due}
    for node in nodes:
        if node["id"] in reached and node["id"] not in chains:
            yield f"the node {node['id']} is missing"
        elif node["id"] in chains and not is_within(node.get("count", 1), len(chains[node["id"]])):
            yield f"the chain {node['id']} has the wrong length"


def _wrong_edges(level, flow, chains, joined):
    """Growth may add loops, and put its path into one of the passages."""
    wanted = {frozenset(pair) for chain in chains.values() for pair in pairwise(chain)}
    for edge in flow.get("edges", ()):
        if {edge["from"], edge["to"], edge.get("lock", {}).get("at", edge["to"])} <= chains.keys():
            wanted.add(frozenset((chains[edge["from"]][-1], chains[edge["to"]][0])))
    drawn, grow = {area for chain in chains.values() for area in chain}, flow.get("grow")
    on_path = {end for pair in joined if any(each.startswith("path.") for each in pair) for end in pair}
    missing = wanted - joined
    if len(missing) > 1 or any(not pair <= on_path for pair in missing):
        yield f"no passage joins {sorted(map(sorted, missing))}"
    if grow is None or grow.get("loops") == 0:
        yield from (f"no edge joins {sorted(pair)}" for pair in joined - wanted if pair <= drawn)
    if grow is None:
        yield from (f"no node is {each['id']}" for each in level["areas"] if each["id"] not in drawn | _extras(level))


def _extras(level):
    return {area["id"] for area in level["areas"] if area["id"].startswith("extra.")}


def _wrong_locks(level, flow):
    locks, things = ({each[key]: each for each in level[part]} for part, key in (("locks", "id"), ("things", "uid")))
    areas = {area["id"]: area for area in level["areas"]}
    passable = cells_where(level, lambda tile: tile["passable"])
    for number, edge in enumerate(flow.get("edges", ())):
        passages = [each for each in level["passages"] if each["edge"] == number]
        if "lock" not in edge or not passages:
            continue
        own = [locks[each["lock"]] for each in passages if each["lock"]]
        holders = [cell for area in areas.values() if area["node"] == edge["lock"]["at"] for cell in area["cells"]]
        if not any(things[lock["uid"]]["id"] == edge["lock"]["key"] and lock["key"] in holders for lock in own):
            yield f"edge {number} has no lock with its key in {edge['lock']['at']}"
    for passage in (each for each in level["passages"] if each["lock"]):
        near, far = (areas[passage[end]]["cells"] for end in ("from", "to"))
        alone = passable & False
        for x, y in (*near, *passage["cells"], *far):
            alone[y, x] = passable[y, x]
        door = next(cell for cell in near if any(_touch(cell, each) for each in passage["cells"]))
        reached = flood(level | {"start": door}, alone, [locks[passage["lock"]]])
        if any(reached[y, x] for x, y in far):
            yield f"the lock {passage['lock']} does not close its passage"


def _touch(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1
