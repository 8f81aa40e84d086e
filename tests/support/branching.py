"""Small libraries whose runs branch, and a judge of such runs that reads only their JSON."""

import random

from tests.support.libraries import make_library
from tests.support.mixed_libraries import DEPTHS, MIXED_MANIFEST, UNDERGROUND, mixed_files
from tests.support.rules import cells_where, on_or_beside, reachable
from tests.support.runs import CRYPT, run_files

KEYS = {name: {"kind": "item", "glyph": "k"} for name in ("bone-key", "iron-key")}
GATE = {"category": "reward", "grid": "S.\n..", "legend": {"S": {"thing": "hatch"}}}
SMALL = {"generator": "dungeon", "width": 32, "height": 20}


def branching_files(branches, files=None, **crypt):
    """The recipe `crypt` has the branches. `side` and `pit` are there to make them."""
    own = {
        "library": MIXED_MANIFEST | {"things": MIXED_MANIFEST["things"] | KEYS},
        "recipes/side": SMALL | {"depths": 2},
        "recipes/pit": SMALL | {"depths": 1},
    }
    return run_files(own | (files or {}), **CRYPT | SMALL | {"branches": branches} | crypt)


def branching_library(branches, files=None, **crypt):
    return make_library(branching_files(branches, files, **crypt))


def branch(branch_id="side", **keys):
    """`start` stands for the key `from`."""
    keys |= {"from": keys.pop("start")} if "start" in keys else {}
    return {"id": branch_id, "recipe": "side", **keys}


def mixed_branching_files(seed):
    """A library with every kind of file, whose recipe `game` has random branches of every generator."""
    rng, files = random.Random(seed), mixed_files(seed)
    files["library"] = files["library"] | {"things": files["library"]["things"] | KEYS}
    files["encounters/gate"] = GATE

    def some(prefix, count, recipes):
        return [
            {"id": f"{prefix}{number}", "recipe": rng.choice(recipes), "depths": [1, 2], "from": [1, rng.randint(1, 3)]}
            | rng.choice([{}, {"rejoins": 0}, {"rejoins": 1}, {"rejoins": 2}])
            | rng.choice([{}, {"key": rng.choice(list(KEYS))}])
            | rng.choice([{}, {}, {"chance": 70}, {"group": "rivals"}])
            for number in range(count)
        ]

    inner = files[f"recipes/{rng.choice(UNDERGROUND)}"]
    files["recipes/nest"] = inner | {"branches": some("inner", 2, UNDERGROUND)}
    branches = [*some("outer", 2, [*UNDERGROUND, "mine"]), {"id": "nest", "recipe": "nest", "depths": 3, "rejoins": 1}]
    handoffs = [{"recipe": name, "depth": [2, DEPTHS], "weight": 1} for name in UNDERGROUND]
    files["recipes/game"] = files["recipes/crypt"] | {"branches": branches, "handoff": handoffs}
    branches.append({"id": "gated", "recipe": "keep", "depths": 1, "from": 1, "entrance": "gate", "key": "iron-key"})
    return files


def levels_by_place(run):
    """Every level of a run's JSON, by its branch and its depth."""
    return {(level["branch"], level["depth"]): level for line in (run, *run["branches"]) for level in line["levels"]}


def ways_down(level):
    """The places that a level's stairs and things lead down to."""
    listed = {tuple(stairs["at"]) for stairs in level["stairs"]}
    leading = [each for each in level["things"] if each["props"].get("leads") not in (None, "loop")]
    places = {(each["branch"], each["to"]) for each in level["stairs"] if each["direction"] == "down"}
    if any(tuple(each["at"]) not in listed for each in leading):
        places.add((level["below_branch"], level["below"]))
    return places


def reached_without(run, avoided=None):
    """The places that a player reaches by going only down, without entering the level at `avoided`."""
    levels, reached, waiting = levels_by_place(run), set(), [(None, 1)]
    while waiting:
        if (place := waiting.pop()) in levels and place not in reached and place != avoided:
            reached.add(place)
            waiting += ways_down(levels[place])
    return reached


def is_on_every_way(run, earlier, later):
    return later not in reached_without(run, earlier)


def places_with(run, thing_id):
    """The place of each copy of a thing."""
    levels = levels_by_place(run)
    return [place for place, level in levels.items() for thing in level["things"] if thing["id"] == thing_id]


def _can_be_reached(level, at):
    ways = cells_where(level, lambda tile: tile["passable"] or tile.get("diggable"))
    return on_or_beside(level, reachable(level, ways), at)


def broken_run_promises(run, uniques=()):
    """What is wrong with a run's map. `uniques` are the ids of the things that may come once."""
    levels = levels_by_place(run)
    broken = [f"{place} cannot be reached" for place in levels.keys() - reached_without(run)]
    broken += [f"{name} comes twice" for name in uniques if len(places_with(run, name)) > 1]
    last = (None, len(run["levels"]))
    for place, level in levels.items():
        up = level["stairs"][0]
        if place != (None, 1) and place not in ways_down(levels[up["branch"], up["to"]]):
            broken.append(f"the start of {place} is no way back")
        broken += [f"{place} leads to {to}" for to in ways_down(level) if to not in levels and place != last]
        for stairs in level["stairs"][1 + len(level["exits"]) :]:
            locked = any(stairs["at"] in lock["cells"] for lock in level["locks"])
            if locked or stairs["at"] in level["exits"] or not _can_be_reached(level, stairs["at"]):
                broken.append(f"the stairs of {stairs['branch']} on {place} are no stairs of their own")
            if stairs["key"] and not any(
                is_on_every_way(run, other, place) and _can_be_reached(levels[other], thing["at"])
                for other in set(places_with(run, stairs["key"]))
                for thing in levels[other]["things"]
                if thing["id"] == stairs["key"]
            ):
                broken.append(f"the {stairs['key']} does not come before {place}")
    for each in run["branches"]:
        entrance = levels[each["parent"], each["from"]]
        end = set() if each["rejoins"] is None else {(each["parent"], each["from"] + each["rejoins"])}
        onward = {to for to in ways_down(each["levels"][-1]) if to[1] != 1 or to in end or to[0] is None}
        # A floor with `as_drawn` keeps its exits at a dead end, and they lead back.
        if not end and any(x["prefab"].startswith("floors/") for x in each["levels"][-1]["placements"]):
            onward -= {(each["parent"], each["from"])}
        if (each["id"], 1) not in ways_down(entrance) or onward != end:
            broken.append(f"{each['id']} does not lie where the run says")
        if any(level["difficulty"] != entrance["difficulty"] + level["depth"] for level in each["levels"]):
            broken.append(f"{each['id']} has the wrong difficulty")
    return broken
