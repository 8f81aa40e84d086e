import json
from random import Random
from typing import get_args

import pytest

from tests.support.libraries import write_library
from tests.support.plays import SLUGGARD, arena, arena_files, entries, events, played, uid_of
from tests.support.referee import assert_legal
from undercroft import RequestError
from undercroft.play.control.orders import Habit, Task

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


def test_an_order_from_before_the_stone_pays_like_the_rest():
    guard = to_ogre("guard", at=[28, 4], power=50, until=20)
    stone, link = {"action": "home-stone", "at": [13, 1], "power": 70, "turn": 5}, to_ogre("link", turn=5)
    linked, _ = ordered(guard, stone, link, to_ogre("rest", power=20, turn=6))
    assert 0 < linked["orders"][0]["force"] < 50
    assert linked["orders"][3]["why"] == "It takes 20 power, and the stone has 15 left."
    for orders, words in (([stone], "no linked gem"), ([stone | {"power": 30}, link], "the stone has 25 left")):
        earlier = ordered(guard, *orders)[0]["orders"][0]
        assert (earlier["status"], earlier["ended"], words in earlier["why"]) == ("lost", 5, True)


PRISON = """
    |###############
    |#@..O..a#...###
    |#....O..?...###
    |###############
    |###############
    |###############
"""


def ordered_in_prison(*orders):
    """`OGRE`, `MATE` and `FRIEND` in an order stand for the uids of the two ogres and the captive."""
    library = arena(PRISON, {"?": {"tile": "secret"}}, {"personas/me": SLUGGARD | {"detection": 0, "health": 500}})
    uids = {tuple(actor["at"]): actor["uid"] for actor in played(library, "me")["actors"]}
    text = json.dumps(orders).replace("OGRE", uids[4, 1]).replace("MATE", uids[5, 2]).replace("FRIEND", uids[7, 1])
    return played(library, "me", json.loads(text))["orders"]


def test_an_order_that_cannot_be_carried_out_is_refused_with_its_reason():
    reasons = [
        (to_ogre("guard", at=[10, 1]), "no way to 10,1: a secret"),
        (to_ogre("patrol", stops=[[2, 1], [10, 2]]), "no way to 10,2: a secret"),
        (to_ogre("go-to", at=[13, 4]), "no open ground leads there"),
        ({"action": "go-to", "at": [13, 4]}, "no open ground leads there"),
        (to_ogre("attack", target="MATE"), "is not its foe"),
        ({"action": "attack", "target": "FRIEND"}, "is not its foe"),
        ({"actor": "FRIEND", "action": "go-to", "at": [2, 2]}, "a captive"),
        (to_ogre("dig", at=[2, 2]), "nothing to dig"),
        (to_ogre("dig", at=[0, 2]), "edge of the level"),
        (to_ogre("build-wall", at=[7, 1]), "does not move"),
        (to_ogre("explore"), "never explore"),
        ({"action": "patrol", "power": -50}, "never patrol"),
    ]
    for (_, words), order in zip(reasons, ordered_in_prison(*(order for order, _ in reasons)), strict=True):
        assert (order["status"], words in order["why"]) == ("refused", True), order


def test_an_order_that_comes_to_nothing_says_why():
    behind_secret, idle = ordered_in_prison({"action": "go-to", "at": [10, 1], "power": 30}, {"action": "disarm"})
    assert (behind_secret["status"], behind_secret["why"]) == ("unheeded", "It found no way there.")
    assert (idle["status"], idle["why"]) == ("unheeded", "It had no occasion to disarm.")
    faint = ordered(WAIT, to_ogre("go-to", at=[13, 1], power=1, until=20))[0]["orders"][1]
    assert (faint["status"], faint["why"]) == ("unheeded", "Something else always scored higher.")
    walled, _ = ordered(WAIT, to_ogre("go-to", at=[5, 2], power=30), to_ogre("build-wall", at=[12, 2], power=200))
    assert (statuses(walled)[1], "no way to 5,2" in walled["orders"][1]["why"]) == ("lost", True)


def test_a_place_in_rock_can_be_ordered_while_it_is_being_dug():
    play, ogre = ordered(WAIT, to_ogre("dig", at=[9, 5], power=200), to_ogre("guard", at=[9, 5], power=100, until=200))
    assert statuses(play)[1:] == ["done", "expired"]
    assert entries(play, ogre, goal="guard", at=[9, 5])


def random_order(chance, actor, actors, cells):
    action = chance.choice(get_args(Task) * 3 + get_args(Habit))
    order = {"actor": actor, "action": action, "power": chance.choice([20, 300]), "turn": chance.randint(1, 9)}
    if action == "patrol":
        order["stops"] = chance.sample(cells, 2)
    elif action == "attack":
        order["target"] = chance.choice([each for each in actors if each != actor])
    elif action in get_args(Task):
        order["at"] = chance.choice(cells)
    return order | {"until": 60}


def test_no_random_order_on_a_starter_level_holds_while_nothing_happens(starter):
    chance, seen = Random(1), set()
    for seed, depth in ((3, 6), (1, 2), (5, 9)):
        asked = {"recipe": "campaign", "seed": seed, "depth": depth}
        free = played(starter, "diver", **asked)
        level, actors = free["level"], [actor["uid"] for actor in free["actors"]]
        tiles = {(x, y): level["tiles"][glyph] for y, row in enumerate(level["rows"]) for x, glyph in enumerate(row)}
        cells = [[*cell] for cell, tile in tiles.items() if tile["passable"] or chance.random() < 0.2]
        orders = [random_order(chance, actor, actors, cells) for actor in actors]
        play = played(starter, "diver", orders, is_watched=False, **asked)
        for order in play["orders"]:
            seen.add(order["status"])
            if order["status"] in ("active", "expired"):
                assert entries(play, order["actor"], goal=order["action"]), order
            else:
                assert order["why"] or order["status"] == "done", order
    assert {"refused", "expired", "done", "unheeded"} <= seen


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
        ({"action": "rest", "turn": 1.5}, "`orders.0.turn` must be"),
    ],
)
def test_a_wrong_order_is_refused_by_name(order, words):
    with pytest.raises(RequestError, match=words):
        ordered(order)


@pytest.mark.parametrize(
    "raw",
    [
        b'[{"action": "rest", "power": 500, "until": 9}]',
        b'[{"action": "rest", "power": 500.0, "turn": 1.0, "depth": 1.0, "until": 9.0, "at": [1.0, 1.0]}]',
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


def test_the_command_tells_of_a_refusal_on_any_depth_and_in_any_format(cli, tmp_path):
    write_library(tmp_path / "prefabs", arena_files(KEEP.replace("O", "."), depths=2))
    (tmp_path / "orders.json").write_text('[{"action": "go-to", "at": [3, 6], "depth": 1}]', encoding="utf-8")
    asked = "play", "keep", "--persona", "diver", "--depth", 2, "--from-top", "--orders", "orders.json", "--format"
    refusal = "go-to: refused. It has no way to 3,6: no open ground leads there."
    assert refusal in cli(*asked, "txt")[1]
    assert refusal in cli(*asked, "json")[2]


def test_a_file_called_json_is_refused_as_json(cli, tmp_path):
    (tmp_path / "orders.json").write_text("// mine\n[]", encoding="utf-8")
    status, _, errors = cli("play", "garrison", "--persona", "diver", "--orders", "orders.json")
    assert (bool(status), "is not JSON" in errors) == (True, True)
