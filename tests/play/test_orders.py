import json

import pytest

from tests.support.libraries import write_library
from tests.support.plays import SLUGGARD, arena, arena_files, entries, events, played, uid_of
from tests.support.referee import assert_legal
from undercroft import RequestError

KEEP = """
    |###############################
    |#@.........#.................0#
    |#..........+..................#
    |#..........#.......####.......#
    |############.......####...O...#
    |############..................#
    |###############################
"""
DOOR = [11, 2]
WAIT = {"action": "rest", "power": 1000, "until": 300}


def ordered(*orders, persona="me", files=None):
    """`OGRE` in an order stands for the ogre's uid."""
    library = arena(KEEP, files={"personas/me": SLUGGARD} | (files or {}))
    ogre = uid_of(played(library, persona), "ogre")
    play = played(library, persona, json.loads(json.dumps(orders).replace("OGRE", ogre)))
    assert_legal(play["level"], play)
    return play, ogre


def to_ogre(action, **keys):
    return {"actor": "OGRE", "action": action, **keys}


def statuses(play):
    return [order["status"] for order in play["orders"]]


def test_a_guard_holds_the_door_if_the_order_outweighs_its_own_post():
    held, ogre = ordered(WAIT, to_ogre("guard", at=DOOR, power=90))
    assert {tuple(entry["at"]) for entry in entries(held, ogre, action="attack")} == {tuple(DOOR)}
    faint, _ = ordered(WAIT, to_ogre("guard", at=DOOR, power=2))
    assert DOOR not in [entry["at"] for entry in entries(faint, ogre)]


def test_an_order_once_ends_when_done_and_the_agent_goes_home():
    play, ogre = ordered(WAIT, to_ogre("go-to", at=[14, 5], once=True, turn=10))
    places = [entry["at"] for entry in entries(play, ogre) if entry["turn"] < 100]
    assert (statuses(play), play["orders"][1]["ended"]) == (["expired", "done"], 23)
    assert [14, 5] in places and places[-1] == [26, 4]


def test_a_patrol_goes_on_until_it_is_released():
    play, ogre = ordered(WAIT, to_ogre("patrol", stops=[[24, 5], [28, 5]]), to_ogre("release", turn=60))
    turns = [entry["turn"] for entry in entries(play, ogre, goal="patrol", action="move", at=[24, 5])]
    assert len(turns) > 4 and turns[-1] < 60
    assert statuses(play)[1:] == ["released", "done"]


def test_an_agent_can_be_sent_after_the_hero_or_held_back():
    hunted, ogre = ordered(WAIT, to_ogre("attack", target="hero", power=100))
    assert entries(hunted, ogre, action="attack")[0]["turn"] < 40
    files = {"personas/me": {"desires": {"chaos": 0, "caution": 0, "haste": 5}}}
    free, _ = ordered(files=files)
    held, _ = ordered(to_ogre("attack", power=-500), files=files)
    assert entries(free, ogre, goal="defend") and not entries(held, ogre, goal="defend")


def test_a_hero_goes_where_it_is_told_through_what_it_has_not_seen_and_flees_to_a_place():
    play, _ = ordered(
        {"action": "go-to", "at": [13, 5], "once": True}, {"action": "search", "at": [13, 1], "power": 30, "once": True}
    )
    assert statuses(play) == ["done", "done"]
    assert entries(play, action="search")[0]["at"] == [13, 1]
    play, _ = ordered(to_ogre("attack", target="hero"), {"action": "flee-to", "at": [1, 3], "power": 400, "once": True})
    assert entries(play, goal="flee-to")[-1]["at"] == [1, 3]


def test_digging_and_building_change_the_level():
    play, _ = ordered(WAIT, to_ogre("dig", at=[9, 5]), to_ogre("build-trap", at=DOOR, power=50))
    assert [event["cells"] for event in events(play, "dig")] in ([[[11, 5]], [[10, 5]], [[9, 5]]], [[[9, 4]], [[9, 5]]])
    assert statuses(play)[1:] == ["done", "done"]
    assert [event["id"] for event in events(play, "trap")] == ["built-trap"]
    walled, _ = ordered(WAIT, to_ogre("build-wall", at=[12, 2], power=200))
    assert walled["outcome"] == "stuck"


def test_eating_can_be_put_off_but_never_stopped():
    files = {"personas/me": SLUGGARD | {"hunger": 100}}
    rest = WAIT | {"power": 20}
    meals = [ordered(rest, {"action": "eat", "power": -power}, files=files)[0] for power in (0, 100, 1000)]
    first = [entries(play, action="eat")[0]["turn"] for play in meals]
    assert first[0] < first[1] < first[2] < 200


def test_with_a_stone_orders_need_a_gem_and_fit_the_budget():
    stone = {"action": "home-stone", "at": [27, 4], "power": 70}
    guard = to_ogre("guard", at=[28, 4])
    play, _ = ordered(
        to_ogre("link"), stone, guard, to_ogre("link"), guard, guard | {"power": 6}, {"action": "link"}, stone
    )
    assert statuses(play)[:-1] == ["refused", "active", "refused", "active", "active", "refused", "refused"]
    assert [order["why"] for order in play["orders"][5:]] == [
        "It takes 6 power, and the stone has 5 left.",
        "It takes 10 power, and the stone has 5 left.",
        "There is a home stone already.",
    ]
    assert 0 < play["stone"]["seen"] < 100


def test_power_fades_faster_through_rock_and_is_set_when_given():
    forces = []
    for at in ([26, 4], [18, 5], [18, 3]):
        play, ogre = ordered(
            {"action": "home-stone", "at": at, "power": 99}, to_ogre("link"), to_ogre("go-to", at=[13, 1]), WAIT
        )
        forces.append(play["orders"][2]["force"])
        pushes = {each["push"] for thought in play["minds"][ogre]["thoughts"] for each in thought["actions"]}
        assert pushes == {0, forces[-1]}
    assert forces[0] == 60 > forces[1] > forces[2]


def test_a_gem_shatters_under_too_much_and_a_hero_throws_away_what_it_detects():
    stone = {"action": "home-stone", "at": [1, 1], "power": 500}
    play, _ = ordered(stone, to_ogre("link", size=20), to_ogre("guard", at=DOOR, power=40))
    assert statuses(play)[1:] == ["lost", "lost"] and "shattered" in play["orders"][2]["why"]
    assert [statuses(ordered(stone, {"action": "link", "cloak": cloak})[0])[1] for cloak in (29, 31)] == [
        "lost",
        "active",
    ]


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ({"action": "dig"}, "needs `at`"),
        ({"action": "dance"}, "`orders.0.action` must be"),
        ({"action": "rest", "pwoer": 1}, "Did you mean 'power'"),
        ({"action": "rest", "actor": "nobody"}, "who is not on this level"),
        ({"action": "guard", "at": [99, 1]}, "the level is 31×7"),
        ({"action": "rest", "depth": 2}, "depth 2, which is not played"),
        ({"action": "rest", "power": 1001}, "1000"),
    ],
)
def test_a_wrong_order_is_refused_by_name(order, words):
    with pytest.raises(RequestError, match=words):
        ordered(order)


@pytest.mark.parametrize(
    "raw",
    [
        b'[{"action": "rest", "power": 500, "until": 9}]',
        '{\r\n"orders": [{"action": "rest", "power": 500, "until": 9}]}'.encode("utf-16"),
        b'\xef\xbb\xbf[[orders]]\r\naction = "rest"\r\npower = 500\r\nuntil = 9\r\n',
    ],
)
def test_the_command_reads_orders_as_json_or_toml(cli, tmp_path, raw):
    write_library(tmp_path / "prefabs", arena_files(KEEP))
    (tmp_path / "orders").write_bytes(raw)
    asked = "play", "keep", "--persona", "diver", "--seed", 1, "--orders", "orders"
    status, out, _ = cli(*asked, "--format", "json")
    assert (status, len(entries(json.loads(out), action="rest"))) == (0, 9)
    assert "for hero to rest: expired" in cli(*asked, "--format", "txt")[1]
    (tmp_path / "orders").write_bytes(raw[:-8])
    assert cli(*asked)[0] == 2


def test_a_file_called_json_is_refused_as_json(cli, tmp_path):
    (tmp_path / "orders.json").write_text("// mine\n[]", encoding="utf-8")
    status, _, errors = cli("play", "garrison", "--persona", "diver", "--orders", "orders.json")
    assert (bool(status), "is not JSON" in errors) == (True, True)
