"""Flows with the rest of a recipe, their explanations, and what an edit changes."""

from math import dist

import pytest

from tests.support.explanations import why_not
from tests.support.flows import drawn_room, edges_of, flow_library, flow_of, joined_areas, plain_room, rectangles
from tests.support.libraries import codes, encounter
from tests.support.rules import broken_rules
from undercroft.analysis.explaining.explain import explain_cell
from undercroft.engine.recipe.request import Options
from undercroft.engine.runner import make
from undercroft.store.editing import planned_rename
from undercroft.survey.counting.figures import figures_of

LOCK = {"lock": {"key": "iron-key", "at": "c"}}
WING = {"id": "wing", "roles": {"floor": "boards", "wall": "timber"}}
NODES = {"b": {"zone": "wing"}, "c": {"zone": "wing"}, "z": {"exit": True}}
ABBEY = flow_of(["a-b", "b-c", "c-d", "d-a", ("a-y", LOCK), "y-z"], NODES, zones=[WING])


def levels(library, count=4, **arguments):
    return [library.generate("maze", seed, **arguments).to_dict() for seed in range(count)]


def cells_of(level, test):
    return [cell for each in (*level["areas"], *level["passages"]) if test(each) for cell in each["cells"]]


def rooms_of(level):
    return {area["id"]: area["room"] for area in level["areas"]}


def test_a_zone_has_its_own_tiles_and_population_passages_included():
    changes = [
        {"op": "remove", "which": "coin"},
        {"op": "add", "thing": "guard", "count": 6, "min_from_start": 0},
        {"op": "retile", "tiles": "boards", "into": "moss", "count": 2},
    ]
    rooms = {"rooms/purse": drawn_room("|.....\n|.....\n|$....\n|.....", legend={"$": {"thing": "coin"}})}
    for level in levels(flow_library(ABBEY | {"zones": [WING | {"changes": changes}]}, rooms, usage=0)):
        inside, outside = (cells_of(level, lambda each, zone=zone: each["zone"] == zone) for zone in ("wing", None))
        assert [each["from"] for each in level["passages"] if each["zone"]] == ["b"]
        assert {"_", ","} <= {level["rows"][y][x] for x, y in inside} <= {"_", ",", "+"}
        assert {level["rows"][y][x] for x, y in outside} <= {".", "+", "0"}
        assert "H" in "".join(level["rows"])
        assert [thing["at"] in inside for thing in level["things"] if thing["id"] == "guard"] == [True] * 6
        assert [thing["at"] in inside for thing in level["things"] if thing["id"] == "coin"] == [False] * 4


def test_a_nodes_room_is_a_room_to_a_change_however_narrow_it_is():
    ring = {"rooms/ring": {"grid": ".....\n.###.\n.###.\n.....", "max_per_map": 0}}
    for place, is_in_room in (("room", True), ("corridor", False)):
        changes = [{"op": "add", "thing": "gem", "count": 1, "place": [place]}]
        for level in levels(flow_library(flow_of("a-b b-c"), ring, usage=0, corridor=[4, 6], changes=changes)):
            [gem] = level["things"]
            assert any(gem["at"] in area["cells"] for area in level["areas"]) == is_in_room


def test_a_required_room_brings_in_the_optional_node_that_names_it():
    flow = flow_of("a-b b-z b-stall", {"z": {"exit": True}, "stall": {"rooms": "shop", "chance": 1}})
    flow["nodes"] = [{"shape": "rectangles"} | node if "rooms" not in node else node for node in flow["nodes"]]
    library = flow_library(flow, {"rooms/shop": plain_room(5, 5)}, require=[{"room": "shop", "depth": 2}])
    for depth, nodes in ((1, []), (2, ["stall"])):
        for level in levels(library, depth=depth):
            assert [area["node"] for area in level["areas"] if area["room"] == "shop"] == nodes


def test_check_names_the_change_of_a_zone_that_never_finds_a_cell():
    changes = [{"op": "add", "thing": "gem", "count": 1, "place": place} for place in (["room"], ["secret"])]
    library = flow_library(ABBEY | {"zones": [WING | {"changes": changes}]}, usage=0)
    idle = [(each.file, each.key) for each in library.check() if each.code == "never-placed"]
    assert idle == [("flows/plan.toml", ("zones", 0, "changes", 1))]


def test_a_zone_s_tiles_cover_thick_drawn_walls_and_the_encounters_that_open_onto_it():
    rooms = {"rooms/thick": drawn_room("|###D###\n|##...##\n|D.....D\n|##...##\n|###D###")}
    whole = flow_of("a-b", {name: {"zone": "wing"} for name in "ab"}, zones=[WING])
    for level in levels(flow_library(whole, rooms, usage=0, require=[{"encounter": "nook"}])):
        assert {*"".join(level["rows"])} & {*"._#H"} == {*"_H"}
    half, floors = flow_of("a-b", {"b": {"zone": "wing"}}, zones=[WING]), set()
    for level in levels(flow_library(half, rooms, usage=0, require=[{"encounter": "nook"}]), 8):
        ((x, y, width, height),) = [each["rect"] for each in level["placements"] if each["prefab"] == "encounters/nook"]
        floors.add(frozenset("".join(row[x : x + width] for row in level["rows"][y : y + height])) & {*"._"})
    assert floors == {frozenset("."), frozenset("_")}


def test_stairs_lie_in_the_middle_of_a_room_unless_a_danger_is_too_near_to_start_there():
    for level in levels(flow_library(flow_of("a-b"), {"rooms/plain": plain_room(7, 5)}, usage=0)):
        middles = [sorted(area["cells"])[17] for area in level["areas"]]
        assert [level["start"], *level["exits"]] == middles
    rows = ["." * 15, "....g" + "." * 10, "." * 15]
    rooms = {"rooms/post": drawn_room("\n".join(f"|{row}" for row in rows), legend={"g": {"thing": "guard"}})}
    for level in levels(flow_library(flow_of("a-b"), rooms, usage=0)):
        assert min(dist(thing["at"], level["start"]) for thing in level["things"]) >= 5


def test_a_room_says_where_its_stairs_and_keys_go():
    legend = {"@": {"start": True}, "<": {"exit": True}, "k": {"marks": "key"}, "g": {"thing": "guard"}}
    rooms = {"rooms/hall": drawn_room("|g@...<.\n|.......\n|.......\n|k......", legend=legend)}
    for level in levels(flow_library(ABBEY, rooms, usage=0)):
        guards = {thing["source"]["placement"]: thing["at"] for thing in level["things"] if thing["id"] == "guard"}
        spots = {"a": level["start"], "z": level["exits"][0], "c": level["locks"][0]["key"]}
        assert [dist(guards[f"node/{area}"], cell) for area, cell in spots.items()] == [1, 5, 3]
        assert "".join(level["rows"]).count("0") == 1 and broken_rules(level) == []


@pytest.mark.parametrize(
    ("entry", "code"), [({"start": True, "thing": "coin"}, "bad-spot"), ({"marks": "keys"}, "floor-only")]
)
def test_a_room_s_spot_that_could_never_be_used_is_an_error(entry, code):
    rooms = rectangles() | {"rooms/hall": drawn_room("|...\n|.@.\n|...", legend={"@": entry})}
    assert codes(flow_library(ABBEY, rooms)) == [code]


@pytest.mark.parametrize("layout", [{}, {"layout": "grid", "cell": [7, 7]}], ids=["free", "grid"])
def test_rooms_that_set_no_cap_repeat_evenly_once_a_node_has_no_other(layout):
    rooms = {f"rooms/{name}": {"grid": "\n".join(["....."] * 5), "tags": ["hall"]} for name in ("one", "two", "rare")}
    rooms["rooms/rare"]["max_per_map"] = 1
    for count, taken in ((3, "one rare two"), (5, "one one rare two two")):
        library = flow_library({"nodes": [{"id": "a", "rooms": "hall", "count": count}]}, rooms, **layout)
        assert library.check(sample=False) == []
        assert all(sorted(rooms_of(level).values()) == taken.split() for level in levels(library))


def test_a_recipe_s_changes_and_more_ways_down_take_a_zone_s_floor_as_floor():
    flow = ABBEY | {"nodes": [node | {"zone": "wing"} for node in ABBEY["nodes"]]}
    changes = [{"op": "add", "thing": "guard", "count": 5}, {"op": "add", "thing": "lever", "at_least": 1}]
    for level in levels(flow_library(flow, usage=0, changes=changes, stairs={"down": 3, "locked_by": "lever"})):
        assert [thing["id"] for thing in level["things"]].count("guard") == 5
        behind_the_lock = cells_of(level, lambda each: each.get("id") in ("y", "z"))
        assert [cell in behind_the_lock for cell in level["exits"]] == [True] * 3
        assert "stairs" in [lock["id"] for lock in level["locks"]] and broken_rules(level, exits=3) == []
    last = flow_library(flow, usage=0, stairs={"last": False}).generate("maze", 1, 3)
    assert last.exits == () and "." not in "".join(last.rows)


@pytest.mark.parametrize("layout", [{}, {"layout": "grid", "cell": [11, 9]}], ids=["free", "grid"])
def test_required_encounters_get_earth_of_their_own(layout):
    hall = encounter("\n".join(["." * 18] * 6), link_width=2, min_from_start=12, weight=0)
    files, require = {"encounters/hall": hall}, [{"encounter": "hall"}, {"encounter": "nook"}]
    for level in levels(flow_library(ABBEY, files=files, margin=0, usage=100, require=require, **layout)):
        assert {"hall", "nook"} <= {room["encounter"]["id"] for room in level["rooms"] if room["encounter"]}
        assert joined_areas(level) == edges_of(ABBEY) and broken_rules(level) == []


def test_a_required_or_forced_room_takes_a_node_that_names_it_or_else_a_dead_end():
    flow = flow_of("a-b", {"a": {"shape": "cross"}, "b": {"rooms": "hall"}})
    rooms = {f"rooms/{name}": plain_room(5, 5, tags=tags, weight=0) for name, tags in (("rare", ["hall"]), ("odd", []))}
    rooms["rooms/usual"] = plain_room(5, 5, tags=["hall"])
    library = flow_library(flow, rooms, require=[{"room": "rare"}, {"room": "odd"}])
    assert rooms_of(library.generate("maze", 1).to_dict()) == {"a": None, "b": "rare", "extra.1": "odd"}
    assert (
        rooms_of(flow_library(flow, rooms).generate("maze", 1, force={"prefab": "rooms/rare"}).to_dict())["b"] == "rare"
    )
    run = flow_library(
        flow, rooms | {"rooms/rare": rooms["rooms/usual"]}, require=[{"room": "rare", "once": True}]
    ).run("maze", 1)
    assert sorted(rooms_of(level.to_dict())["b"] for level in run.levels) == ["rare", "usual", "usual"]


def test_a_forced_flow_is_used_even_if_it_is_disabled():
    library = flow_library(ABBEY, files={"flows/other": flow_of("p-q", enabled=False)})
    assert library.generate("maze", 1, force={"prefab": "flows/other"}).to_dict()["flow"]["id"] == "other"


def test_caps_and_groups_hold_and_a_scarce_room_goes_to_the_node_that_needs_it():
    rooms = {
        "rooms/lair": plain_room(5, 5, max_per_map=1, weight=1000),
        "rooms/well": plain_room(5, 5, group="water", weight=1000),
        "rooms/pool": plain_room(5, 5, group="water", weight=1000),
        "rooms/relic": plain_room(5, 5, max_per_run=1, weight=1000),
        "rooms/hall": plain_room(5, 5, weight=1),
    }
    names = [name.removeprefix("rooms/") for name in rooms]
    library = flow_library(flow_of("a-z", {"a": {"count": 5, "rooms": names}, "z": {"rooms": "lair"}}), rooms)
    taken = [[*rooms_of(level.to_dict()).values()] for level in library.run("maze", 1).levels]
    assert all(each.count("lair") == 1 and each.count("well") + each.count("pool") == 1 for each in taken)
    assert sum(each.count("relic") for each in taken) == 1


def test_a_dungeon_leaves_out_a_room_with_no_door_at_the_bottom_and_never_turns_one_that_may_not():
    recipe = {"generator": "dungeon", "accretion": {"shapes": {"drawn": 1000}}}
    rooms = {"rooms/upright": plain_room(4, 3, turn=False), "rooms/sideways": drawn_room("|...\n|D..\n|...")}
    level = flow_library(ABBEY, rooms, {"recipes/cave": recipe}).generate("cave", 1).to_dict()
    assert {(each["prefab"], each["turns"]) for each in level["placements"] if "rooms/" in each["prefab"]} == {
        ("rooms/upright", 0)
    }


@pytest.mark.parametrize("layout", [{}, {"layout": "grid", "cell": [11, 11]}], ids=["free", "grid"])
def test_adding_a_room_changes_only_the_levels_that_take_it(layout):
    flow = ABBEY | {"grow": {"branches": 2}}
    before = levels(flow_library(flow, **layout), 12)
    after = levels(flow_library(flow, rectangles() | {"rooms/new": plain_room(6, 8, weight=5)}, **layout), 12)
    changed = [old["digest"] != new["digest"] for old, new in zip(before, after, strict=True)]
    assert changed == ["new" in rooms_of(level).values() for level in after]
    assert {*changed} == {False, True}


def edited(**nodes):
    return ABBEY | {"nodes": [node | nodes.get(node["id"], {}) for node in ABBEY["nodes"]]}


def test_what_each_edit_of_a_flow_changes():
    def made(flow, files=None):
        return levels(flow_library(flow, files=files, usage=0), 4)

    def same(key, others):
        return [key(old) == key(new) for old, new in zip(before, others, strict=True)]

    def digest(level):
        return level["digest"]

    def places(level):
        return sorted((area["id"], area["rect"]) for area in level["areas"])

    before = made(ABBEY)
    noted = edited(a={"position": [3.5, -9], "notes": "The gate.", "start": True})
    assert all(same(digest, made(noted | {"nodes": noted["nodes"][::-1], "edges": ABBEY["edges"][::-1]})))

    hidden = [edge | {"hidden": True} if edge["from"] == "c" else edge for edge in ABBEY["edges"]]
    assert all(same(places, made(edited(d={"zone": "wing"}) | {"edges": hidden})))

    more = {
        "nodes": [*ABBEY["nodes"], {"id": "new", "chance": 50}],
        "edges": [*ABBEY["edges"], {"from": "d", "to": "new"}],
    }
    after = made(ABBEY | more)
    assert same(digest, after) == ["new" not in rooms_of(level) for level in after]
    assert all(rooms_of(old).items() <= rooms_of(new).items() for old, new in zip(before, after, strict=True))

    after = made(ABBEY, {"flows/other": flow_of("p-q")})
    assert same(digest, after) == [level["flow"]["id"] == "plan" for level in after]


def test_why_here_names_the_node_the_edge_and_the_step():
    library = flow_library(ABBEY)
    data = library.generate("maze", 1, trace=True).to_dict()

    def said(cell):
        return " ".join(reason["text"] for reason in explain_cell(library._snapshot, data, tuple(cell))["reasons"])

    assert "the node 'b' of the flow plan" in (text := said(cells_of(data, lambda each: each.get("id") == "b")[0]))
    assert "zone 'wing'" in text
    assert "locked passage from 'a' to 'y', edge 5 of" in said(data["locks"][0]["cells"][0])
    assert "The key to the passage from 'a' to 'y'" in said(data["locks"][0]["key"])
    assert [step["step"] for step in data["trace"]].count("node") == 6


def test_why_not_tells_of_rooms_nodes_and_passages():
    rooms = {
        "rooms/usual": plain_room(5, 5, tags=["hall"], weight=10**6),
        "rooms/rare": plain_room(5, 5, tags=["hall"], weight=0.001),
        "rooms/late": plain_room(5, 5, tags=["hall"], depth=[2, 3]),
        "rooms/closet": drawn_room("|...\n|.D.", tags=["hall"], weight=10**9),
        "rooms/stray": plain_room(5, 5),
    }
    nodes = {
        "a": {"shape": "cave"},
        "b": {"rooms": "hall"},
        "c": {"shape": "cave"},
        "d": {"chance": 0, "shape": "cave"},
    }
    library = flow_library(flow_of("a-b b-c c-d", nodes), rooms)
    codes = {ref: why_not(library, ref, "maze", 1)["reasons"][0]["code"] for ref in rooms}
    assert [*codes.values()] == ["chosen", "outrun", "depth", "too-few-doors", "no-node"]
    said = " ".join(reason["text"] for reason in why_not(library, "flows/plan", "maze", 1)["reasons"])
    assert "'d' is left out: it has a chance of 0%" in said and "no passage from 'c' to 'd'" in said


def test_a_survey_keeps_a_graph_s_figures_apart_from_the_flows_of_the_same_names():
    library = flow_library(None, files={"flows/loops": ABBEY}, usage=0)._snapshot
    level, build = make(library, "maze", "1", 1, Options.of(None))
    figures = figures_of(level, build, frozenset())
    assert [figures[name] for name in ("flow.loops", "graph.loops", "graph.rooms", "graph.rooms_to_exit")] == [
        1,
        1,
        6,
        3,
    ]


def test_a_rename_follows_a_room_s_id_and_leaves_its_tag():
    rooms = {"rooms/hall": plain_room(5, 5, tags=["hall"]), "rooms/nave": plain_room(7, 5, tags=["hall"])}
    library = flow_library(flow_of("a-b", {"a": {"rooms": "hall"}, "b": {"rooms": "nave"}}), rooms)._snapshot

    def flows_after(ref):
        return [
            each.source.parsed.data for each in planned_rename(library, ref, "new").changes if each.ref == "flows/plan"
        ]

    assert flows_after("rooms/hall") == []
    assert [node["rooms"] for node in flows_after("rooms/nave")[0]["nodes"]] == ["hall", "new"]


@pytest.mark.parametrize(
    "broken",
    [
        {"flows/plan": flow_of("a-b c-d", {"a": {"rooms": "cell"}})},
        {"flows/plan": {"nodes": "many"}},
        {"recipes/maze": {"generator": "flow", "flows": "plan", "width": "wide"}},
    ],
)
def test_a_broken_flow_or_recipe_brings_no_warnings_for_its_rooms(broken):
    rooms = {"rooms/cell": plain_room(5, 5, weight=0), "rooms/nave": plain_room(7, 7)}
    caves = {
        "flows/caves": {"grow": {"path": 3, "shape": "cave"}},
        "recipes/caves": {"generator": "flow", "flows": "caves"},
    }
    library = flow_library(flow_of("a-b", {"a": {"rooms": "cell"}}), rooms, caves | broken, flows="plan")
    files = {each.file.removesuffix(".toml") for each in library.check(sample=False)}
    assert files >= broken.keys() and files.isdisjoint(rooms)
