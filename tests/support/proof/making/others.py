"""Random files of the kinds that are neither drawings, flows nor recipes."""

from tests.support.plots import COUP
from tests.support.proof.making.changes import random_change
from tests.support.proof.making.manifest import a_range, some

_ENTRIES = {
    "foes": (["guard", "snare", "ogre"], "dragon"),
    "loot": (["coin", "gem", "potion"], "crown"),
}
_PLACES = ["near", "far", "in-sight", "out-of-sight", "open", "wall"]


def table(rng, name):
    common, unique = _ENTRIES[name]
    entries = [{"thing": each, "weight": rng.choice([5, 10, [30, 5]])} for each in common]
    entries += [{"thing": unique, "weight": 2}] * rng.randint(0, 1) + [{"weight": 3}] * rng.randint(0, 1)
    return {"entries": entries} | some(rng, 0.25, distinct=True, shape="three-tier")


def _feature(rng, name):
    what = rng.choice([{"table": "foes"}, {"table": "loot"}, {"thing": "ogre"}, {"tile": "water"}, {"thing": "crown"}])
    return {"id": name, **what, "count": [1, 2]} | some(rng, 0.4, place=rng.choice(_PLACES))


def machine(rng, name):
    prize = {"id": "prize", "table": "loot"}
    if name == "holder":
        return {"site": rng.choice(["room", "area"]), "features": [{"id": "key", "holds_key": True}]}
    lever = {"id": "lever", "thing": "lever", "place": "outside", "opens": True}
    if name == "treasury":
        return {"site": "room", "weight": rng.choice([0, 10]), "lock": {"tile": "door"}, "features": [lever, prize]}
    features = [prize, _feature(rng, "extra")]
    form = rng.choice([
        {"site": "room", "lock": {"tile": "door"}, "features": [lever, *features]},
        {"site": "room", "lock": {"tile": "door", "thing": "small-key"}, "features": features},
        {"site": "area", "size": [10, 40], "features": features},
        {"site": "vestibule", "features": features},
    ])  # fmt: skip
    triggers = [{"on": "take", "source": "prize", "effect": "wake", "target": "extra"}]
    return form | some(rng, 0.3, triggers=triggers, depth=a_range(rng, 1, 6), max_per_map=2, weight=40)


def event(rng, _):
    changes = [random_change(rng) for _ in range(rng.randint(1, 3))]
    return {"changes": changes} | some(rng, 0.2, depth=a_range(rng, 1, 6), unless="calm", mix={"risk": 3})


def plot(rng, _):
    villain = some(rng, 0.3, floors=["f1"], thing="crown", seats="den")
    roles = [each | villain if each["id"] == COUP["villain"] else each for each in COUP["roles"]]
    raids, bribes = COUP["schemes"]
    changes = [*raids["changes"], random_change(rng) | some(rng, 0.3, once=True)]
    return COUP | {"roles": roles, "schemes": [raids | {"changes": changes}, bribes]}


def quest(rng, _):
    keys = {"gate": rng.choice(["pass", "bridge"]), "giver": {"thing": "gossip"}, "radius": rng.randint(3, 6)}
    return keys | {"objective": {"table": "loot"}, "inside": [{"table": "foes", "count": [1, 3]}]}


def pattern(rng, _):
    return {"form": rng.choice(["strata", "zigzag", "veins", "storm"]), "ranks": rng.sample([1, 2, 3], 2)}


def persona(rng, _):
    return {"health": rng.randint(10, 40), "desires": {"caution": rng.choice([0.2, 2])}}
