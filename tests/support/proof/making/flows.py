"""Random flows: drawn graphs with loops, locks, secrets, chains and zones, grown ones, and both at once."""

from tests.support.proof.making.changes import random_change
from tests.support.proof.making.manifest import a_range, some

_KEYS = ["small-key", "small-key", "great-key"]
_SHAPES = ["rectangles", "cross", "circle", "clump", "cave"]
_ZONES = ["wood", "damp"]


def _rooms(rng):
    named, shape = {"rooms": rng.choice(["hall", "cell"])}, {"shape": rng.choice(_SHAPES)}
    return rng.choice([{}, named, named, named | shape, shape]) | some(rng, 0.3, zone=rng.choice(_ZONES))


def _edge(rng, source, target):
    lock = {"key": rng.choice(_KEYS), "at": f"n{rng.randrange(target)}"}
    closed = rng.choice([{}, {}, {}, {}, {"hidden": True}, {"lock": lock}, {"lock": lock}])
    rare = some(rng, 0.06, side=rng.choice(["north", "east", "south", "west"]), width=2, zone=rng.choice(_ZONES))
    return {"from": f"n{source}", "to": f"n{target}", **closed, **rare}


def _graph(rng):
    count = rng.randint(2, 8)
    pairs = {(rng.randrange(max(0, n - 3), n), n): None for n in range(1, count)}
    pairs |= {tuple(sorted(rng.sample(range(count), 2))): None for _ in range(rng.choice([0, 0, 1, 2]))}
    nodes = [{"id": f"n{n}", **_rooms(rng), **some(rng, 0.15, count=a_range(rng, 1, 3))} for n in range(count)]
    for node in nodes[1:-1]:
        node |= some(rng, 0.2, chance=50)
    nodes[-1] |= some(rng, 0.7, exit=True)
    return {"nodes": nodes, "edges": [_edge(rng, *pair) for pair in pairs]}


def _growth(rng):
    counts = {"path": a_range(rng, 2, 5), "branches": a_range(rng, 0, 3), "loops": a_range(rng, 0, 2)}
    locks = {"locks": rng.randint(0, 2), "keys": rng.sample(_KEYS, 2)}
    return counts | locks | _rooms(rng) | some(rng, 0.4, secrets=50, branch_length=[1, 2], end_rooms="cell")


def flow(rng, name):
    zones = [
        {"id": "wood", "roles": {"floor": "boards", "wall": "timber"}, "changes": [random_change(rng)]},
        {"id": "damp", "roles": {"floor": "moss"}, "changes": [random_change(rng)]},
    ]
    form = rng.choice(["drawn", "drawn", "grown", "both"])
    parts = ({} if form == "grown" else _graph(rng)) | ({} if form == "drawn" else {"grow": _growth(rng)})
    return parts | {"zones": zones} | ({} if name == "plain" else some(rng, 0.2, depth=a_range(rng, 1, 6)))
