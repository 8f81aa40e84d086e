from collections import Counter

import numpy as np
import pytest

import undercroft
from tests.support.libraries import (
    HOOK,
    MANIFEST,
    encounter,
    hook,
    levels,
    link,
    make_library,
    placed,
    placements_of,
    recipe,
    rejections,
    room,
)
from tests.support.rules import broken_rules, cells_where, reachable


def box(width, height, **keys):
    return {"category": "reward", "grid": "\n".join(["." * width] * height), **keys}


def area(level, rect):
    x, y, width, height = rect
    return np.array([list(row[x : x + width]) for row in level["rows"][y : y + height]])


def ids(level):
    return Counter(each["id"] for each in placed(level))


def test_quadrants_are_mirrored_over_their_diagonal_and_turned_into_their_corners():
    drawn = np.array([list(row.ljust(20)) for row in HOOK["grid"].split("\n") + [""] * 8]) != " "
    starts = set()
    for level in levels(make_library(recipe(usage=0)), 30):
        assert [each["corner"] for each in level["quadrants"]] == ["sw", "nw", "ne", "se"]
        for placement in level["placements"]:
            expected = np.rot90(drawn[::-1, ::-1].T if placement["mirrored"] else drawn, -placement["turns"])
            assert np.array_equal(np.isin(area(level, placement["rect"]), [".", "0"]), expected)
        exits = [level["start"], *level["exits"]]
        assert sorted(exits) == sorted([x, y] for y, x in np.argwhere(cells_where(level, lambda t: t["id"] == "exit")))
        starts.add((level["start"][0] // 20, level["start"][1] // 20))
    assert len(starts) == 4


@pytest.mark.parametrize(("count", "most"), [(1, 4), (2, 2), (3, 2), (4, 1), (6, 1)])
def test_quadrants_repeat_only_when_they_run_out(count, most):
    library = make_library({f"quadrants/q{n}": hook(mirror=False) for n in range(1, count)})
    for level in levels(library, 20):
        used = Counter(each["id"] for each in level["quadrants"])
        assert (len(used), max(used.values())) == (min(count, 4), most)
        assert not any(each["mirrored"] for each in level["quadrants"] if each["id"] != "hook")


@pytest.mark.parametrize(
    ("usage", "depth", "filled"),
    [(0, 1, 1), (12.5, 1, 2), (37.5, 1, 5), (50, 1, 6), (100, 1, 12), ([0, 50], 4, 5), ([0, 100], 5, 12)],
)
def test_usage_is_rounded_half_up_and_counts_required_encounters(usage, depth, filled):
    library = make_library(recipe(usage=usage, require=[{"encounter": "nook"}]))
    found = placed(library.generate("keep", 1, depth).to_dict())
    assert (len(found), sum(each["required"] for each in found)) == (filled, 1)


def test_categories_follow_the_mix_and_encounters_their_weights():
    files = {
        "encounters/nook": box(1, 1, max_per_map=0, weight=30),
        "encounters/rare": box(1, 1, max_per_map=0, weight=10),
        "encounters/trap": box(1, 1, max_per_map=0, category="risk", weight=999),
        "encounters/idle": box(1, 1, max_per_map=0, category="unmixed"),
        **recipe(mix={"reward": 80, "risk": 20, "absent": 50}),
    }
    total = sum((ids(level) for level in levels(make_library(files), 500)), Counter())
    shares = {name: count / total.total() for name, count in total.items()}
    assert shares == pytest.approx({"nook": 0.6, "rare": 0.2, "trap": 0.2}, abs=0.03)


def test_an_encounter_that_fits_nowhere_gives_way_to_the_next_and_is_traced():
    library = make_library({"encounters/giant": box(15, 15, weight=10_000), "encounters/mid": box(5, 5)})
    level = library.generate("keep", 1, trace=True).to_dict()
    assert len(placed(level)) == 6
    found = rejections(level)
    assert any(r["id"] == "giant" and r["reason"] == "no-room" and "15×15" in r["detail"] for _, r in found)
    assert ("room", {"id": "sw/small", "reason": "too-small", "detail": "needs 5×5, has 4×4"}) in found


def test_filling_stops_and_says_why_when_the_caps_are_spent():
    library = make_library({"encounters/nook": box(1, 1, max_per_map=2)})
    level = library.generate("keep", 1, trace=True).to_dict()
    assert ids(level) == {"nook": 2}
    assert level["trace"][-1]["label"] == "Nothing more fits: 2 of 6 rooms are filled"
    assert rejections(level)[-1][1]["reason"] == "max-per-map"


def test_a_map_holds_one_prefab_of_a_group():
    files = {
        **{f"encounters/{name}": box(1, 1, group="g", weight=500, max_per_map=3) for name in "ab"},
        **{f"quadrants/{name}": hook(group="g") for name in "cd"},
        **{f"quadrants/plain{n}": hook() for n in range(4)},
    }
    holders = [
        [p["prefab"] for p in level["placements"] if p["prefab"][-2:] in ("/a", "/b", "/c", "/d")]
        for level in levels(make_library(files), 80)
    ]
    assert all(len(each) == 1 for each in holders)
    assert len({each[0] for each in holders}) == 4


@pytest.mark.parametrize(
    ("keys", "arguments", "reason"),
    [
        ({"depth": [2, 3]}, {"depth": 2}, None),
        ({"depth": [2, 3]}, {"depth": 4}, "depth"),
        ({"when": ["a", "b"]}, {"options": {"flags": ["a", "b"]}}, None),
        ({"when": ["a", "b"]}, {"options": {"flags": ["a"]}}, "flags"),
        ({"unless": "a"}, {"options": {"flags": ["a"]}}, "flags"),
        ({"enabled": False}, {}, "disabled"),
        ({"use": ["dungeon"]}, {}, "use"),
        ({"weight": [0, 1000]}, {}, "weight"),
        ({"tags": ["t"]}, {"options": {"tags": ["t", "u"]}}, None),
        ({}, {"options": {"tags": ["t"]}}, "tags"),
        ({"room_tags": ["wet"]}, {}, "no-room"),
    ],
)
def test_what_keeps_an_encounter_out_is_traced(keys, arguments, reason):
    files = {"encounters/x": box(1, 1, **{"weight": 10_000, **keys}), "quadrants/hook": hook(tags=["t"])}
    level = make_library(files).generate("keep", 1, trace=True, **arguments).to_dict()
    assert ("x" in ids(level)) == (reason is None)
    assert reason is None or {r["reason"] for _, r in rejections(level) if r["id"] == "x"} == {reason}


def test_room_tags_link_widths_and_distance_from_the_start_hold():
    rooms = [{**each, "tags": ["wet"] if each["id"] == "tall" else []} for each in HOOK["rooms"]]
    files = {
        "quadrants/hook": hook(rooms=rooms),
        "encounters/nook": box(2, 2, min_from_start=25),
        "encounters/wet": box(2, 2, room_tags=["wet", "damp"]),
        "encounters/wide": box(2, 2, link_width=[2, 3]),
    }
    for level in levels(make_library(files), 40):
        where = {each["encounter"]["id"]: each for each in level["rooms"] if each["encounter"]}
        assert where["wet"]["id"].endswith("/tall")
        assert where["wide"]["encounter"]["link"]["id"] == "south"
        x, y, _, _ = where["nook"]["encounter"]["rect"]
        assert np.hypot(x - level["start"][0], y - level["start"][1]) >= 25


def test_insertion_opens_one_link_and_leaves_no_other_mark():
    scene = encounter("|&..\n|&..\n|&.", max_per_map=0, entrance={"door": 3, "secret": 1})
    # Walls three cells thick lie in the way of both of the big room's links.
    walls = {(x, 4): "#" for x in (8,)} | {(x, y): "#" for x in (3, 4) for y in (8, 9)} | {(11, 8): "#", (12, 8): "#"}
    files = {"encounters/nook": scene, "quadrants/hook": hook(walls)}
    library, entrances, offsets = make_library(files), Counter(), set()
    for seed in range(60):
        level = library.generate("keep", seed).to_dict()
        bare = library.generate("keep", seed, options={"usage": 0}).to_dict()
        opened = cells_where(level, lambda t: t["passable"]) & ~cells_where(bare, lambda t: t["passable"])
        may_change = np.zeros_like(opened)
        for each in level["rooms"]:
            if not (tenant := each["encounter"]):
                continue
            (x, y, width, height), (a, b, across, down) = tenant["rect"], tenant["link"]["rect"]
            assert opened[y : y + height, x : x + width].sum() == 5
            assert opened[b : b + down, a : a + across].all()
            opened[y : y + height, x : x + width] = opened[b : b + down, a : a + across] = False
            may_change[y - 1 : y + height + 1, x - 1 : x + width + 1] = True
            may_change[b - 1 : b + down + 1, a - 1 : a + across + 1] = True
            assert {"door": "+", "secret": "="}[tenant["entrance"]] in area(level, tenant["link"]["rect"])
            entrances[tenant["entrance"]] += 1
            offsets.add((each["id"], tenant["link"]["id"], x, y))
        assert not opened.any()
        assert (may_change | (area(level, (0, 0, 40, 40)) == area(bare, (0, 0, 40, 40)))).all()
        assert broken_rules(level) == []
    assert entrances["door"] / entrances.total() == pytest.approx(0.75, abs=0.07)
    assert len(offsets) > len({(room_id, link_id) for room_id, link_id, _, _ in offsets})


def test_each_insertion_is_four_steps():
    level = make_library(recipe(fixtures=[{"thing": "sign"}])).generate("keep", 1, trace=True).to_dict()
    assert [step["step"] for step in level["trace"]] == [
        *["quadrant"] * 4,
        *["walls", "start", "usage"],
        *["room", "link", "earth", "place"] * 6,
        "fixture",
    ]


def test_a_link_meets_only_marked_ways_in():
    scene = encounter("|....\n|..W.", max_per_map=0, mirror=False, legend={"W": {"way_in": True, "thing": "coin"}})
    for level in levels(make_library({"encounters/nook": scene}), 20):
        assert not any(each["mirrored"] for each in placements_of(level, "encounters/nook"))
        for tenant, coin in zip(placements_of(level, "encounters/nook"), level["things"], strict=True):
            x, y, width, height = next(r for r in level["rooms"] if r["id"] == tenant["id"])["encounter"]["link"][
                "rect"
            ]
            a, b = coin["at"]
            assert max(x - a, a - x - width + 1, 0) + max(y - b, b - y - height + 1, 0) == 1


def test_fixtures_are_set_into_walls_of_main_corridors_and_face_them():
    side_room = {(11, 11): "+", **{(x, y): "." for x in (12, 13, 14) for y in (11, 12)}}
    files = {
        "quadrants/hook": hook(side_room, rooms=HOOK["rooms"][:1]),
        **recipe(fixtures=[{"thing": "sign"}] * 3),
    }
    steps = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
    for level in levels(make_library(files), 60):
        corridor = reachable({**level, "start": [20, 20]}, cells_where(level, lambda t: t["id"] == "floor"))
        signs = [thing for thing in level["things"] if thing["id"] == "sign"]
        assert len({tuple(sign["at"]) for sign in signs}) == len({sign["uid"] for sign in signs}) == 3
        for sign in signs:
            (x, y), (dx, dy) = sign["at"], steps[sign["props"]["facing"]]
            assert level["rows"][y][x] == "#"
            assert corridor[y + dy, x + dx]


def test_five_requirements_that_fit_only_one_way_are_met_on_every_seed():
    rooms = [
        room("r1", (3, 14, 1, 1), link("north", 0)),
        room("r2", (6, 14, 2, 2), link("north", 0)),
        room("r3", (13, 5, 3, 3), link("north", 0)),
        room("r4", (13, 10, 4, 4), link("west", 0)),
        room("r5", (1, 2, 5, 5), link("east", 2)),
    ]
    files = {
        "quadrants/hook": hook(rooms=rooms),
        **{f"quadrants/bare{n}": hook(rooms=[]) for n in range(3)},
        **{f"encounters/e{n}": box(n, n, weight=0) for n in range(1, 6)},
        **recipe(require=[{"encounter": f"e{n}"} for n in range(1, 6)]),
    }
    for level in levels(make_library(files), 300):
        assert [(r["id"][3:], r["encounter"]["id"]) for r in level["rooms"]] == [
            (f"r{n}", f"e{n}") for n in range(1, 6)
        ]


def test_requirements_by_tag_chance_and_depth():
    files = {
        **{f"encounters/{name}": box(1, 1, weight=0, tags=["key"]) for name in "ab"},
        "encounters/c": box(1, 1, weight=0),
        **recipe(require=[{"tag": "key"}, {"encounter": "a", "chance": 30}, {"encounter": "c", "depth": 2}]),
    }
    library = make_library(files)
    found = [ids(level) for level in levels(library, 400)]
    assert all(each["a"] + each["b"] in (1, 2) and each["a"] < 2 and not each["c"] for each in found)
    assert sum(each["a"] + each["b"] == 2 for each in found) / 400 == pytest.approx(0.3, abs=0.06)
    assert all(ids(level)["c"] == 1 for level in levels(library, 10, depth=2))


@pytest.mark.parametrize(
    ("document", "count", "words"),
    [
        (box(12, 11), 1, ["'x' needs 12×11", "7×7", "4×4"]),
        (box(3, 3, link_width=3), 1, ["a link 3 wide", "links 1, 2 wide"]),
        (box(6, 6, max_per_map=0), 5, ["only 4 rooms", "sw/big"]),
        (box(1, 1), 2, ["caps and groups"]),
        (box(1, 1, depth=5), 1, ["is for depth 5"]),
        (encounter("|#"), 1, ["has an error", "encounters/x.toml"]),
    ],
)
def test_a_requirement_that_cannot_be_met_says_what_and_why(document, count, words):
    library = make_library({"encounters/x": document, **recipe(require=[{"encounter": "x"}] * count)})
    with pytest.raises(undercroft.ContentError) as caught:
        library.generate("keep", 1)
    assert caught.value.code == "unmet-requirement"
    assert caught.value.problems[0].file == "recipes/keep.toml"
    assert all(word in str(caught.value) for word in words), caught.value


def test_a_prefab_whose_rolls_keep_failing_is_rejected_and_leaves_nothing_behind():
    rule = {"op": "subst", "glyphs": "?", "into": {"#": [1, 0], ".": [0, 1]}}
    doomed = encounter("|g\n|?\n|.", vary=[rule], weight=10_000, group="g")
    base = {"encounters/mate": box(1, 1, group="g")}
    level = make_library({**base, "encounters/doomed": doomed}).generate("keep", 1, trace=True).to_dict()
    assert level["digest"] == make_library(base).generate("keep", 1).digest
    assert any(r["id"] == "doomed" and r["reason"] == "bad-roll" for _, r in rejections(level))


def test_max_per_run_holds_across_depths_and_visits():
    files = {
        "encounters/x": box(1, 1, weight=10_000, max_per_map=2, max_per_run=3),
        "encounters/boss": box(1, 1, weight=10_000, max_per_run=1),
        **recipe(require=[{"encounter": "boss", "depth": 4}]),
    }
    library, spreads = make_library(files), set()
    for seed in range(30):
        run = [ids(library.generate("keep", seed, depth).to_dict()) for depth in range(1, 6)]
        assert sum(level["x"] for level in run) == 3
        assert [level["boss"] for level in run] == [0, 0, 0, 1, 0]
        assert not ids(library.generate("keep", seed, 2, {"visit": 1}).to_dict())["x"]
        spreads.add(tuple(level["x"] for level in run))
    assert len(spreads) > 10


def test_roles_choose_the_tiles_that_the_generator_adds():
    tiles = {**MANIFEST["tiles"], "rock": {"glyph": "`"}, "brick": {"glyph": "B"}}
    roles = {"earth": "rock", "wall": "brick", "floor": "moss"}
    library = make_library({"library": {**MANIFEST, "tiles": tiles}, **recipe(roles=roles)})
    level = library.generate("keep", 1).to_dict()
    assert set("".join(level["rows"])) == set("`B.,0")
    assert broken_rules(level, earth="rock") == []


def test_forcing_puts_a_prefab_in_whatever_its_odds():
    files = {
        "encounters/x": box(5, 5, weight=0, enabled=False, depth=5),
        "quadrants/spare": hook(weight=0),
        **{f"quadrants/bare{n}": hook(rooms=[], weight=10_000) for n in range(4)},
    }
    library = make_library(files)
    assert all(ids(level)["x"] == 1 for level in levels(library, 10, force={"prefab": "encounters/x"}))
    force = {"prefab": "encounters/x", "quadrant": "spare", "room": "big", "link": "south"}
    for level in levels(library, 10, force=force):
        assert level["quadrants"][0] == {"id": "spare", "corner": "sw", "mirrored": False}
        assert (level["rooms"][0]["encounter"]["id"], level["rooms"][0]["encounter"]["link"]["id"]) == (
            "x",
            "south",
        )
    with pytest.raises(undercroft.ContentError, match="needs 5×5, has 4×4"):
        library.generate("keep", 1, force={**force, "room": "small", "link": None})
    with pytest.raises(undercroft.RequestError, match="no room"):
        library.generate("keep", 1, force={**force, "room": "attic"})
