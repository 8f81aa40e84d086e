"""Each answer is put to the test: take away what it names, and count again what it counts."""

import random
from collections import Counter
from math import hypot

import pytest

from tests.support.dungeons import dungeon_files, machine
from tests.support.explanations import why_not
from tests.support.libraries import make_library, placements_of
from tests.support.random_libraries import random_encounter, random_files
from undercroft import ContentError

pytestmark = pytest.mark.slow

HUGE = 10**7
TINY = {"grid": ".", "vary": [], "min_from_start": 0}
RECIPES = {"garrison": "keep", "dungeon": "cave", "overworld": "wilds"}
EXPECTED = {
    "garrison": {"outrun", "category", "usage", "no-room", "max-per-run", "group", "depth", "flags", "weight", "mix"}
    | {"requirement-chance", "requirement-depth", "requirement-flags", "requirement-met"},
    "dungeon": {"outrun", "no-room", "max-per-run", "no-site", "minimum", "no-key", "machines", "shape", "weight"},
    "overworld": {"outrun", "category", "usage", "near-start", "no-room", "quests", "depth", "weight"},
}


def conditions(rng):
    optional = {"depth": [rng.randint(1, 3), 5], "unless": "calm", "weight": 0, "enabled": False}
    return {"weight": rng.choice([1, 10, 40])} | {key: value for key, value in optional.items() if rng.random() < 0.12}


def random_machines(rng):
    def feature():
        return {"thing": "guard", "count": rng.choice([1, 3, 30]), "place": rng.choice([[], ["wall"], ["open"]])}

    sizes = [[4, 90], [10, 30], [70, 72], [900, 901]]
    made = [machine(feature(), site=rng.choice(["room", "area"]), size=rng.choice(sizes)) for _ in range(4)]
    made += [machine({"thing": "gem"}, size=[4, 90], lock={"thing": "lever"})]
    made += [machine({"holds_key": True}, site="area", size=rng.choice(sizes)) for _ in range(3)]
    return {f"machines/m{number}": each | conditions(rng) for number, each in enumerate(made)}


def random_library(generator, rng):
    files = random_files(rng)
    keep = files["recipes/keep"]
    keep["require"] += [{"tag": "key", "depth": [2, 3], "unless": "calm"}] * rng.randint(0, 1)
    keep["require"] += [{"tag": "spare", "chance": 50}] * rng.randint(0, 1)
    files |= {f"encounters/spare{n}": {"category": "reward", "grid": "*", "tags": ["spare"]} for n in range(2)}
    keep["usage"] = rng.choice([5, 20, 50, 100, [0, 100]])
    keep["mix"] |= {"risk": rng.choice([[1, 5], [0, 1]])}
    shared = {key: keep[key] for key in ("usage", "mix", "require")}
    for number in range(3):
        files[f"encounters/big{number}"] = random_encounter(rng) | {"grid": "\n".join(["g" * (3 + 13 * number)] * 4)}
        files[f"encounters/big{number}"] |= {"vary": [], "tags": []} | conditions(rng)
    if generator == "dungeon":
        files |= dungeon_files(**shared, machines=[0, 3], accretion={"shapes": {"drawn": rng.choice([0.1, 30])}})
        files |= {"recipes/keep": None} | random_machines(rng)
        for number in range(4):
            room = random_encounter(rng) | rng.choice([{}, {"grid": "\n".join(["." * 40] * 20), "vary": []}])
            files[f"rooms/r{number}"] = {
                key: room[key] for key in room if key not in ("category", "entrance", "min_from_start")
            }
    if generator == "overworld":
        files = {
            ref: each | {"use": "overworld"} if each and "category" in each else each for ref, each in files.items()
        }
        wilds = {"generator": "overworld", "tiers": 5, "span": [1, 1], "safe_distance": rng.choice([0, 100])}
        files |= {"recipes/wilds": wilds | shared | {"quests": 60}, "recipes/keep": None}
        for number in range(3):
            quest = {"gate": "pass", "giver": {"thing": "sign"}, "objective": {"thing": rng.choice(["gem", "guard"])}}
            files[f"quests/q{number}"] = quest | {"radius": rng.choice([2, 12])} | conditions(rng)
    return files


def remedies(ref, document, recipe):
    """For each code, the keys of the file and of the recipe that take that obstacle away."""
    category, folder = document.get("category"), ref.partition("/")[0]
    weight = document.get("weight", 10)
    heavier = [each * HUGE for each in weight] if isinstance(weight, list) else weight * HUGE
    smaller = {"quests": {"radius": 2}, "rooms": {"grid": "..", "vary": []}}.get(folder, TINY)
    freed = [{key: each[key] for key in each.keys() & {"encounter", "tag"}} for each in recipe["require"]]
    return {
        "outrun": ({"weight": heavier}, {}),
        "disabled": ({"enabled": True}, {}),
        "depth": ({"depth": None}, {}),
        "flags": ({"unless": None}, {}),
        "weight": ({"weight": 10}, {}),
        "group": ({"group": None}, {}),
        "max-per-run": ({"max_per_run": 0}, {}),
        "no-room": (smaller, {}),
        "bad-roll": (smaller, {}),
        "near-start": ({} if folder == "quests" else {"min_from_start": 0}, {"safe_distance": 0}),
        "no-giver": ({"distance": 0, "radius": 2}, {"safe_distance": 0}),
        "no-site": ({"site": "area", "size": [1, 9], "lock": None}, {}),
        "minimum": ({"features": [{"thing": "gem"}]}, {}),
        "no-holder": ({"lock": None}, {}),
        "no-key": ({"features": [{"thing": "gem"}]}, {}),
        "mix": ({}, {"mix": {category: 1}}),
        "category": ({}, {"mix": recipe["mix"] | {category: HUGE}}),
        "usage": ({}, {"usage": 100, "require": []}),
        "machines": ({}, {"machines": 3}),
        "quests": ({}, {"quests": 100}),
        "shape": ({}, {"accretion": {"shapes": {"drawn": HUGE}}}),
        "requirement-met": ({}, {"require": [{"encounter": ref.partition("/")[2]}]}),
        **dict.fromkeys(("requirement-chance", "requirement-depth", "requirement-flags"), ({}, {"require": freed})),
    }


def recount(level, encounter):
    """From the level's JSON, by trying every offset."""
    (_, _, width, height), found = encounter.box, Counter()
    openings = [encounter.ways_in, *([{width - 1 - x for x in encounter.ways_in}] * encounter.spec.mirror)]
    for room in level["rooms"]:
        x, y, across, down = room["rect"]
        fits = False
        for a, b, wide, tall in (link["rect"] for link in room["links"]):
            if b >= y + down or b < y:
                side, deep, lanes, at = across, down, wide, a - x if b > y else x + across - a - wide
            else:
                side, deep, lanes, at = down, across, tall, b - y if a < x else y + down - b - tall
            offsets = range(side - width + 1) if height <= deep else ()
            fits |= any({at - left + n for n in range(lanes)} <= ways for left in offsets for ways in openings)
        (sx, sy), rects = level["start"], [room["rect"], *(link["rect"] for link in room["links"])]
        distance = min(hypot(max(a - sx, sx - a - w + 1, 0), max(b - sy, sy - b - h + 1, 0)) for a, b, w, h in rects)
        found["misfit" if not fits else "near" if distance < encounter.spec.min_from_start else "fits"] += 1
    return found


def experiment(files, library, ref, asked):
    """Gives the codes that were put to the test."""
    recipe_ref, snapshot = f"recipes/{asked[0]}", library._snapshot
    answer = why_not(library, ref, *asked)
    level = answer["level"]
    assert level["fingerprint"] == library.generate(*asked).fingerprint
    is_here = bool(placements_of(level, ref))
    assert answer["title"].startswith("It is here") == is_here
    codes = [reason["code"] for reason in answer["reasons"] if "code" in reason]
    assert codes, answer["reasons"]
    assert set(codes) == {"chosen"} if is_here else "chosen" not in codes
    for reason in answer["reasons"]:
        if counts := reason.get("counts"):
            counted = recount(level, snapshot.readable_prefab(snapshot.source(ref)))
            assert (counts["rooms"], counts["fits"]) == (len(level["rooms"]), counted["fits"])
            assert counts["misfits"].get("near-start", 0) == counted["near"]
            assert f"fits {counted['fits']} of this level's {len(level['rooms'])} room" in reason["text"]
        if reason.get("code") in (None, "chosen"):
            continue
        own, recipes = remedies(ref, files[ref], files[recipe_ref])[reason["code"]]
        drafts = {ref: {"format": 1} | files[ref] | own, recipe_ref: {"format": 1} | files[recipe_ref] | recipes}
        try:
            after = why_not(library.with_drafts(drafts), ref, *asked)
        except ContentError as error:
            assert (reason["code"].startswith("requirement"), error.code) == (True, "unmet-requirement")
            continue
        assert reason["text"] not in [each["text"] for each in after["reasons"]], (ref, asked)
        assert reason["code"] != "outrun" or placements_of(after["level"], ref), (ref, asked)
        yield reason["code"]


@pytest.mark.parametrize("generator", RECIPES)
def test_each_reason_is_one_and_each_count_is_right(generator):
    tested = Counter()
    for number in range({"garrison": 30, "dungeon": 7, "overworld": 14}[generator]):
        rng = random.Random(number)
        files = random_library(generator, rng)
        library = make_library(files)
        refs = [ref for ref, each in files.items() if each and ref.startswith(("enc", "rooms", "machines", "quests"))]
        for seed in range(3):
            depth, options = rng.randint(1, 5), {"flags": ["calm"] * rng.randint(0, 1)}
            if generator == "overworld":
                depth, options = 1, options | {"origin": [depth - 1, 0]}
            asked = RECIPES[generator], seed, depth, options
            try:
                library.generate(*asked)
            except ContentError:
                continue
            for ref in refs:
                tested.update(experiment(files, library, ref, asked))
    assert EXPECTED[generator] <= tested.keys()
    assert tested["outrun"] >= 20
