"""Random recipes: one for each generator, and two whose runs hand depths off and branch."""

from tests.support.proof.making.changes import random_change
from tests.support.proof.making.manifest import a_range, some
from tests.support.random_libraries import SIZE

LEAD = "game"
GENERATORS = {
    "keep": lambda rng: {"generator": "garrison", "size": SIZE}
    | some(rng, 0.3, fresh_quadrants=True, fixtures=[{"thing": "sign"}]),
    "crypt": lambda rng: {"generator": "dungeon", "width": rng.randint(36, 48), "height": rng.randint(22, 28)}
    | {"machines": rng.randint(0, 3)},
    "lair": lambda rng: {"generator": "drawn"} | some(rng, 0.3, find_rooms=True),
    "maze": lambda rng: {"generator": "flow"} | some(rng, 0.3, corridor=a_range(rng, 2, 7), doors=100, margin=6),
    "grid": lambda rng: {"generator": "flow", "layout": "grid", "cell": rng.choice([[9, 8], [11, 9], [7, 7]])},
    "mine": lambda rng: {"generator": "dig", "elements": ["clay", "sand", "slate"], "chaos": rng.randint(0, 100)},
    "wilds": lambda rng: {"generator": "overworld", "span": [1, 1], "quests": 100, "safe_distance": 8},
}  # fmt: skip
_UNDERGROUND = ["keep", "keep", "crypt", "crypt", "lair", "lair", "maze", "grid"]
_CLOCK = {"grace": 40, "ramp": 60, "gentle": 0.02, "steady": 0.2}


def _level_keys(rng, maker):
    keys = GENERATORS[maker](rng) | {"usage": rng.choice([30, 60, 100, [0, 100]])}
    if maker == "wilds":
        return keys | {"require": [{"encounter": "descent"}]}
    budget = {"prop": "threat", "least": rng.choice([0, 8, [4, 20]]), "most": rng.choice([20, 30]), "table": "foes"}
    keys["changes"] = [random_change(rng) for _ in range(rng.randint(0, 3))]
    keys["stairs"] = some(rng, 0.4, down=rng.randint(1, 3), aligned=True, last=False)
    if rng.random() < 0.3:
        keys["changes"].insert(rng.randint(0, 1), {"op": "add", "thing": "warden", "at_least": 1})
        keys["stairs"]["locked_by"] = "warden"
    wanted = [{"encounter": "shrine"}]
    wanted += [{"room": "chapel"}] * (maker in ("crypt", "maze", "grid")) + [{"machine": "treasury"}] * (
        maker == "crypt"
    )
    keys["require"] = [each | some(rng, 0.2, depth=a_range(rng, 1, 6)) for each in wanted if rng.random() < 0.3]
    mix = {"reward": 2, "risk": [1, 5]}
    return keys | some(rng, 0.4, budgets=[budget], roles={"start": "up"}, mix=mix, clock=_CLOCK)


def _branch(rng, name, recipes, depths):
    keys = {"id": name, "recipe": rng.choice(recipes), "depths": a_range(rng, 1, 2), "from": a_range(rng, 1, depths)}
    keys |= some(rng, 0.5, rejoins=rng.choice([0, 1, 1, 2]), key=rng.choice(["bone-key", "iron-key"]))
    return keys | some(rng, 0.2, chance=60, group="rivals", entrance="gate", unless="calm")


def _handoffs(rng, depths):
    handoffs = []
    for depth in rng.sample(range(1, depths + 1), rng.randint(1, depths - 1)):
        recipes = [*_UNDERGROUND, "mine", *(["wilds"] if depth == 1 else [])]
        options = [{"recipe": each} for each in rng.sample(recipes, 2)] + [{"floor": rng.choice(["f1", "frozen"])}]
        rivals = rng.sample(options, rng.choice([1, 1, 2]))
        handoffs += [{"depth": depth, **each} | ({"weight": 10} if len(rivals) > 1 else {}) for each in rivals]
    return handoffs


def _once(rng, depths, makers):
    def where():
        return some(rng, 0.25, branch="main", depth=[rng.randint(1, 2), rng.randint(depths - 1, depths + 2)])

    story = [{"encounter": "meeting"}, {"encounter": "betrayal", "after": "meeting"}]
    wanted = story[: rng.choice([0, 1, 2, 2, 2])]
    wanted += [each for each in ({"machine": "reliquary"}, {"room": "r1"}) if "crypt" in makers and rng.random() < 0.3]
    return [each | {"once": True} | where() for each in wanted]


def _lead(rng):
    depths, maker = rng.randint(4, 6), rng.choice(_UNDERGROUND)
    keys, handoffs = _level_keys(rng, maker), _handoffs(rng, depths)
    relic = {"op": "add", "thing": "relic", "count": 1, "once": True} | some(rng, 0.3, depth=[2, 4], branch="main")
    keys["changes"].insert(rng.randint(0, len(keys["changes"])), relic)
    keys["require"] += _once(rng, depths, [maker, *(each.get("recipe") for each in handoffs)])
    recipes = [*_UNDERGROUND, "mine"]
    branches = [_branch(rng, f"side{n}", recipes, depths) for n in range(rng.randint(1, 3))]
    branches[0] |= some(rng, 0.5, recipe="nest")
    keys |= {"depths": depths, "handoff": handoffs, "branches": branches}
    targets = [{"persona": "hero", "value": [100, 50]}]
    return keys | some(rng, 0.6, plots=1, events_per_run=[0, 50, 50], targets=targets)


def _nest(rng):
    """The recipe of a branch, with a branch, a handoff and a `once` requirement of its own."""
    keys = _level_keys(rng, rng.choice(_UNDERGROUND)) | {"depths": 2}
    keys["require"] += [{"encounter": "omen", "once": True}] * rng.randint(0, 1)
    inner = _branch(rng, "inner", _UNDERGROUND, 1)
    return keys | {"branches": [inner]} | some(rng, 0.4, handoff=[{"depth": 2, "recipe": rng.choice(_UNDERGROUND)}])


def recipe(rng, name):
    if name in GENERATORS:
        return _level_keys(rng, name) | {"depths": 1 if name == "wilds" else 6}
    return _lead(rng) if name == LEAD else _nest(rng)
