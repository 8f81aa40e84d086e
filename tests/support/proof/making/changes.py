"""Random changes, for recipes, events, zones and schemes."""

from tests.support.proof.making.manifest import a_range, some

_PLACES = ["room", "corridor", "dead-end", "secret", "out-of-sight"]
_ADDED = [{"table": "foes"}, {"table": "loot"}, *({"thing": each} for each in ("guard", "ogre", "hatch", "dragon"))]


def random_change(rng):
    what, which = rng.choice(_ADDED), rng.sample(["item", "hostile", "neutral", "switch", "key", "exit", "terminal"], 2)
    amount = rng.choice([{"count": [1, 5], "pack": [1, 2]}, {"count": {"by_depth": [0, 3, 1]}}, {"density": 1}])
    patches = {"count": rng.randint(1, 5), "radius": rng.randint(0, 3), "organic": rng.random() < 0.4}
    change = rng.choice([
        {"op": "add", **what, **amount, **some(rng, 0.25, place=rng.choice(_PLACES), apart=4)},
        {"op": "add", **what, **amount},
        {"op": "swap", "which": which, **what, **some(rng, 0.5, chance=50)},
        {"op": "remove", "which": which},
        {"op": "retile", "tiles": "door", "into": rng.choice(["secret", "wall", "floor"]), **rng.choice([{}, patches])},
        {"op": "retile", "tiles": "floor", "into": rng.choice(["secret", "wall", "water", "moss"]), **patches},
        {"op": "retile", "tiles": "wall", "into": rng.choice(["floor", "secret"]), **patches},
    ])  # fmt: skip
    return change | some(rng, 0.1, depth=a_range(rng, 1, 6), unless="calm", branch="main")
