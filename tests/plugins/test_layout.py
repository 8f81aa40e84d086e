"""A plug-in's generator lays drawn rooms, offers placeholder rooms, cuts doorways and adds locks."""

import re
import runpy
from collections import Counter
from math import dist
from textwrap import indent

import pytest

import undercroft
from tests.support.explanations import why_not
from tests.support.libraries import MANIFEST, encounter, make_library, placed, placements_of, with_moves
from tests.support.plays import events, played
from tests.support.plugins import TOMBS, TOMBS_CODE, TOMBS_RECIPE, plugins_from, write_plugin
from tests.support.rules import broken_rules, cells_where, flood, replay
from undercroft.analysis.explaining.explain import explain_cell

GATE = {"glyph": "-", "color": "#ffcc00", "passable": True, "transparent": True}
THINGS = {
    "iron-key": {"kind": "key", "glyph": "k", "color": "#ffffff", "props": {"reward": 1}},
    "cart": {"kind": "prop", "glyph": "c", "color": "#ffffff", "size": [2, 2]},
}
FILES = {
    "library": MANIFEST | {"tiles": MANIFEST["tiles"] | {"gate": GATE}, "things": MANIFEST["things"] | THINGS},
    "recipes/keep": {"generator": "tombs", "depths": 3, "usage": 100},
    "quadrants/hook": None,
    "rooms/plain": {"grid": "...\n...", "max_per_map": 0, "tags": ["quiet"]},
    "rooms/vault": {
        "grid": "*..\n#L#\n...\nk..",
        "legend": {"L": {"tile": "gate", "lock": "cage"}, "k": {"thing": "lever", "opens": "cage"}},
        "max_per_map": 2,
    },
    "rooms/secret": {"grid": "*..\n#=#"},
    "rooms/barracks": {"grid": "g.?\n...", "vary": [{"op": "subst", "glyphs": "?", "into": {"*": 1, "#": 1}}]},
    "rooms/yard": {"grid": "c..PP\n...PP\n.....", "legend": {"c": {"table": "carts"}, "P": {"piece": "heap"}}},
    "rooms/deep": {"grid": "....", "depth": [3, 3]},
    "pieces/heap": {"grid": "*.\n.."},
    "tables/carts": {"entries": [{"thing": "cart"}]},
}
HALL = """
from undercroft.plugin import Keys, Plugin

plugin = Plugin(engine=1)


@plugin.generator("hall", Keys, size=lambda keys: (40, 24), {declared})
def make(level):
    level.paint((1, 10, 38, 2), "floor")
    level.set_start((1, 10))
    level.add_exit((38, 10))
{body}


@plugin.step("late")
def late(level):
    level.add_lock(level.exits[0], level.start)
"""
OFFERING = 'rooms=True, encounters=["dungeon"], placeholders="offered"'


@pytest.fixture(scope="module")
def tombs_site(tmp_path_factory):
    return write_plugin(tmp_path_factory.mktemp("tombs"), "tombs", TOMBS_CODE)


@pytest.fixture
def library(tombs_site):
    with plugins_from(tombs_site):
        yield make_library(FILES)


@pytest.fixture
def hall(tmp_path):
    """Makes a level with a generator that digs a hall, and then runs the given lines."""

    def generate(body, declared=OFFERING, files=None, moves=4, **recipe):
        text = HALL.format(declared=declared, body=indent(body, "    "))
        with plugins_from(write_plugin(tmp_path / "site", "hall", text)):
            library = make_library(FILES | {"recipes/keep": {"generator": "hall", **recipe}} | (files or {}))
            return with_moves(library, moves).generate("keep", 1).to_dict()

    return generate


def gates(level):
    return [lock for lock in level["locks"] if lock["id"].startswith("tombs/")]


def rooms_in(level):
    return Counter(each["prefab"] for each in level["placements"] if each["prefab"].startswith("rooms/"))


def keys_in(level):
    return {each["props"]["opens"]: each["at"] for each in level["things"] if each["id"] == "iron-key"}


@pytest.mark.parametrize("moves", [4, 8])
def test_the_example_keeps_the_rules_and_its_gates_hold(library, moves):
    library, seen = with_moves(library, moves), set()
    for seed in range(30):
        options = {"gates": 1 + seed % 5, "length": 16 + seed}
        level = library.generate("keep", seed, 1 + seed % 3, options, trace=True).to_dict()
        assert (broken_rules(level), replay(level)) == ([], (level["rows"], level["things"]))
        assert keys_in(level) == {lock["id"]: lock["key"] for lock in gates(level)}
        assert len(gates(level)) == options["gates"]
        (x, y), passable = level["exits"][0], cells_where(level, lambda tile: tile["passable"])
        assert not any(flood(level, passable, [lock])[y, x] for lock in gates(level))
        counts = rooms_in(level)
        assert (counts["rooms/vault"] <= 2, counts["rooms/yard"] <= 1) == (True, True)
        assert level["depth"] == 3 or not counts["rooms/deep"]
        assert sum(lock["id"].endswith("/cage") for lock in level["locks"]) == counts["rooms/vault"]
        carts = [each for each in level["things"] if each["id"] == "cart"]
        assert len(carts) == len(placements_of(level, "pieces/heap")) == counts["rooms/yard"]
        assert all(room["id"].startswith("offered-") for room in level["rooms"])
        seen |= {each["prefab"] for each in level["placements"]}
    assert seen == {"encounters/nook", *(ref for ref in FILES if ref.startswith(("rooms/", "pieces/")))}


@pytest.mark.slow
def test_the_example_passes_its_own_test_and_check_with_the_starter(library):
    runpy.run_path(str(TOMBS / "tests/test_tombs.py"))["test_its_levels_are_sound"]()
    starter = undercroft.load().with_drafts({"recipes/tombs": TOMBS_RECIPE})
    assert starter.check(sample=False) == []
    for seed in range(20):
        assert broken_rules(starter.generate("tombs", seed, 1 + seed % 10).to_dict()) == []


def test_a_hero_fetches_each_key_and_leaves(library):
    library = library.with_drafts({"rooms/barracks": None})
    for seed in range(3):
        play = played(library, seed=seed)
        opened = [(each["id"], each["key"]) for each in events(play, "unlock") if each["id"].startswith("tombs/")]
        assert (play["outcome"], opened) == ("exit", [("tombs/lock", "iron-key"), ("tombs/lock#2", "iron-key")])


def test_no_event_change_or_budget_takes_a_key(library):
    greed = [{"op": "remove", "which": "key"}, {"op": "retile", "tiles": "floor", "into": "wall", "count": 60}]
    library = library.with_drafts({"events/greed": {"format": 1, "changes": greed}})
    options = {"changes": greed, "budgets": [{"prop": "reward", "most": 0}]}
    for seed in range(6):
        level = library.generate("keep", seed, 1, options, force={"prefab": "events/greed"}).to_dict()
        assert (broken_rules(level), len(keys_in(level))) == ([], 2)


def test_a_room_with_a_hostile_keeps_the_safe_distance(library):
    def nearest(safe_distance):
        options = {"safe_distance": safe_distance, "bays": 0}
        levels = [library.generate("keep", seed, 1, options).to_dict() for seed in range(15)]
        return min(dist(it["at"], each["start"]) for each in levels for it in each["things"] if it["id"] == "guard")

    assert nearest(0) < 12 <= nearest(12)


@pytest.mark.parametrize("ref", ["rooms/deep", "rooms/barracks", "pieces/heap", "encounters/nook"])
def test_a_file_can_be_forced(library, ref):
    level = library.generate("keep", 1, force={"prefab": ref}).to_dict()
    assert (bool(placements_of(level, ref)), broken_rules(level)) == (True, [])


def test_a_room_that_fits_nowhere_is_told_by_check_forcing_and_why_not(library):
    library = library.with_drafts({"rooms/huge": {"format": 1, "grid": "\n".join(["." * 40] * 40)}})
    assert [each.code for each in library.check(sample=False) if each.file == "rooms/huge.toml"] == ["fits-no-room"]
    with pytest.raises(undercroft.ContentError, match=r"The forced room, 'huge', found no place .*needs 40×40"):
        library.generate("keep", 1, force={"prefab": "rooms/huge"})
    codes = {name: why_not(library, f"rooms/{name}", "keep", 1)["reasons"][0]["code"] for name in ("huge", "deep")}
    assert codes == {"huge": "no-room", "deep": "depth"}
    assert why_not(library, "rooms/plain", "keep", 1)["title"] == "It is here"
    assert why_not(library, "rooms/plain", "keep", 1, 1, {"bays": 100})["reasons"][0]["code"] == "generator"


def test_why_here_knows_the_step_in_which_each_room_and_lock_came(library):
    level = library.generate("keep", 1, 1, {"bays": 0}, trace=True).to_dict()

    def said(cell, step):
        return " ".join(each["text"] for each in explain_cell(library._snapshot, level, tuple(cell), step)["reasons"])

    for number, step in enumerate(level["trace"], 1):
        for name in (each["chosen"] for each in step["decisions"] if each["question"] == "placement"):
            corner = next(each["rect"][:2] for each in level["placements"] if each["id"] == name)
            assert (f"({name}," in said(corner, number - 1), f"({name}," in said(corner, number)) == (False, True)
    labels = [step["label"] for step in level["trace"]]
    before, gate = labels.index("Gallery 3 is dug behind a locked gate"), gates(level)[1]["cells"][0]
    assert ("It is locked" in said(gate, before), "It is locked" in said(gate, before + 1)) == (False, True)
    (barracks,) = placements_of(level, "rooms/barracks")
    x, y, width, height = barracks["rect"]
    assert any("'?' became" in said((x + a, y + b), None) for a in range(width) for b in range(height))


def test_a_room_lies_against_the_side_that_it_faces(hall):
    level = hall("""
level.paint((20, 1, 1, 22), "floor")
areas = {"south": (3, 2, 9, 7), "north": (3, 13, 9, 7), "east": (13, 2, 6, 6), "west": (22, 14, 6, 6)}
for facing, area in areas.items():
    room = level.add_room(area, facing, tag="quiet")
    assert len(room.floor) == 6 and not room.is_secret and not level.is_free(room.floor[0])
    level.cut_doorway(room.doorways[0], "door")
assert level.add_room((30, 2, 2, 7), "south", among=["plain"]) is None
""")
    rects = [each["rect"] for each in placements_of(level, "rooms/plain")]
    assert (rects, broken_rules(level)) == ([[3, 7, 3, 2], [3, 13, 3, 2], [17, 2, 2, 3], [22, 14, 2, 3]], [])


def test_offered_rooms_have_their_tags_and_may_go_with_found_ones(hall):
    files = {"encounters/shrine": encounter("|...", room_tags=["holy"])}
    body, declared = 'level.offer_room((5, 2, 6, 5), "south", "holy")', OFFERING.replace("offered", "both")
    level = hall(body, declared, files, require=[{"encounter": "shrine"}], usage=100)
    offered, *found = level["rooms"]
    assert (offered["rect"], offered["encounter"]["id"], offered["links"][0]["id"]) == ([5, 2, 6, 5], "shrine", "south")
    assert (len(placed(level)) - 1, broken_rules(level)) == (len(found), [])
    assert found


VAULT = 'room = level.add_room((9, 1, 9, 8), "south", among="vault")\n'
WALL = 'level.paint((20, 10, 1, 2), "wall")\n'
GATED = f'{WALL}level.cut_doorway((20, 10), "gate")\n'


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('level.add_room((35, 1, 9, 8), "south")', "[35, 1, 9, 8] is empty or not within the map"),
        ('level.add_room((0, 1, 9, 8), "south")', "reaches the map's border"),
        (f'{VAULT}level.add_room((5, 1, 9, 6), "south")', "overlaps the room that takes up [9, 5, 3, 4]"),
        ('level.add_room((5, 1, 9, 9), "south")', "with no open cell beside it"),
        ('level.add_room((5, 1, 9, 8), "down")', "north, east, south or west, not 'down'"),
        ('level.add_room((5, 1, 9, 8), "south", among=["valut"])', "no room 'valut'. Did you mean 'vault'?"),
        ("level.cut_doorway((5, 9))", "a doorway at [5, 9] joins nothing"),
        ("level.cut_doorway((0, 0))", "a doorway at [0, 0] joins nothing"),
        (f'{WALL}level.cut_doorway((20, 10), "engine")', "must be passable, and 'engine' is not"),
        (f'{VAULT}level.paint((9, 3), "floor")\nlevel.cut_doorway((9, 4))', "a part of a drawn room that is locked"),
        ("level.add_lock((5, 9), (3, 10))", "[5, 9] cannot be locked"),
        (f'{GATED}level.add_lock((20, 10), (3, 10), "iron-kee")', "no thing 'iron-kee'"),
        (f"{GATED}level.add_lock((20, 10), (30, 10))", "key at [30, 10] cannot be reached while its lock at [20, 10]"),
        ('level.offer_room((5, 2, 6, 5), "north")', "offered the room [5, 2, 6, 5], and it joins nothing"),
        ('level.offer_room((5, 2, 6, 5), "south")\nlevel.paint((6, 4, 1, 6), "floor")', "then dug in it"),
        ('level.offer_room((5, 2, 6, 5), "south")\nlevel.offer_room((11, 2, 6, 5), "south")', "overlaps the room"),
    ],
)
def test_a_mistake_is_told_and_names_the_plug_in(hall, body, words):
    with pytest.raises(undercroft.ContentError, match="The generator 'hall' of the plug-in 'hall'") as caught:
        hall(body)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("body", "keys", "words"),
    [
        (VAULT, {"declared": ""}, "must be declared with `rooms=True`"),
        ('level.offer_room((5, 2, 6, 5), "south")', {"declared": "encounters=[]"}, "declared with `placeholders="),
        ("pass", {"steps": ["late"]}, "only a generator can add"),
        ('level.paint((20, 11), "wall")\nlevel.paint((21, 10), "wall")\nlevel.paint((20, 9, 3, 1), "floor")\n'
         "level.add_lock((20, 9), (3, 10))", {"moves": 8}, "gets round a lock"),
    ],
)  # fmt: skip
def test_what_is_not_declared_or_not_tight_is_refused(hall, body, keys, words):
    with pytest.raises(undercroft.ContentError, match="of the plug-in 'hall'") as caught:
        hall(body, **keys)
    assert words in str(caught.value)


def test_the_manuals_vault_is_locked(tmp_path):
    manual = (TOMBS.parents[1] / "plugins.md").read_text(encoding="utf-8")
    code = "\n\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    with plugins_from(write_plugin(tmp_path, "pits", code)):
        level = make_library(FILES | {"recipes/keep": {"generator": "vault"}}).generate("keep", 1).to_dict()
    assert (keys_in(level), rooms_in(level).total(), broken_rules(level)) == ({"vault/lock": [36, 18]}, 1, [])
