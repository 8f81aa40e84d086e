import pytest

from tests.support.libraries import codes
from tests.support.plays import SLUGGARD, arena, entries, events, played, uid_of
from tests.support.referee import assert_legal
from undercroft import ContentError, RequestError

HALL = """
    |####################
    |#@.................#
    |#...........O.....0#
    |#..................#
    |####################
"""
APART = """
    |#####################
    |#@.0#########.......#
    |#############.O...O.#
    |#############.......#
    |#####################
"""
SEALED_OGRE = {"O": {"thing": "ogre", "sealed": True}}
STAY = [{"action": "rest", "power": 1000, "until": 600}]


def legal(library, *arguments, **keys):
    play = played(library, *arguments, **keys)
    assert_legal(play["level"], play)
    return play


def test_the_best_action_is_kept_until_another_beats_it_by_the_resistance():
    for resistance, turn in ((0, 143), (40, 183)):
        hero = {"hunger": 200, "sleep": 0, "resistance": resistance, "desires": SLUGGARD["desires"]}
        play = legal(
            arena(APART, SEALED_OGRE, {"personas/me": hero}),
            "me",
            [{"action": "go-to", "at": [1, 1], "power": 30, "until": 300}],
        )
        thoughts = play["minds"]["hero"]["thoughts"]
        for thought in thoughts:
            chosen = next(each for each in thought["actions"] if each["chosen"])
            assert thought["actions"][0]["score"] - chosen["score"] <= resistance + 0.1
            assert chosen["score"] == pytest.approx(
                chosen["relief"] + chosen["push"] - chosen["effort"] - chosen["walk"], abs=0.2
            )
        assert turn <= entries(play, action="eat")[0]["turn"] <= turn + 20


def test_a_hero_takes_frees_escorts_and_leaves():
    play = legal(arena("|#########\n|#a..@..$#\n|####0####", files={"personas/me": {"desires": {"greed": 3}}}), "me")
    assert (play["outcome"], play["belongings"], play["rescued"]) == ("exit", ["coin"], [uid_of(play, "friend")])
    assert entries(play)[-1]["goal"] == "escort"
    assert entries(play, uid_of(play, "friend"), goal="follow", action="move")


@pytest.mark.parametrize(("detection", "damage", "alert"), [(0, 7, 10), (100, 0, 0)])
def test_a_trap_hurts_unless_a_hunch_finds_it(detection, damage, alert):
    play = legal(arena("|#########\n|#@..^..0#\n|#########", files={"personas/me": {"detection": detection}}), "me")
    assert (play["damage"], play["alert"], len(events(play, "disarm"))) == (damage, alert, int(not damage))


@pytest.mark.parametrize("recovery", [0, 4])
def test_a_hurt_hero_rests_if_it_can_recover(recovery):
    hero = {"detection": 0, "health": 10, "recovery": recovery, "desires": {"caution": 3}}
    play = legal(arena("|##############\n|#@..^.......0#\n|##############", files={"personas/me": hero}), "me")
    assert (play["outcome"], play["damage"]) == ("exit", 7)
    assert bool(entries(play, goal="rest")) == bool(events(play, "heal")) == bool(recovery)


@pytest.mark.parametrize(("detection", "loot"), [(0, []), (100, ["coin"])])
def test_a_hero_knows_nothing_of_what_lies_behind_a_secret(detection, loot):
    files = {"personas/me": {"detection": detection, "desires": {"curiosity": 3, "greed": 3}}}
    library = arena("|#########\n|#$.=.@.0#\n|#########", files=files)
    assert legal(library, "me")["belongings"] == loot


def test_a_lock_whose_key_is_a_hostile_opens_on_its_defeat():
    play = legal(arena(HALL, stairs={"locked_by": "ogre"}), "diver")
    assert play["outcome"] == "exit"
    assert events(play, "unlock")[0]["turn"] == events(play, "defeat")[0]["turn"]


def test_a_hero_flees_from_what_would_kill_it_and_a_reckless_one_dies():
    giant = {"O": {"thing": "ogre", "props": {"health": 500, "damage": 12}}}
    wary, reckless = ({"personas/me": {"desires": {"caution": caution, "chaos": 5}}} for caution in (3, 0))
    drawing = "|" + "#" * 40 + "\n|#0" + "." * 22 + "@......O.......#\n|" + "#" * 40
    fled, fought = legal(arena(drawing, giant, wary), "me"), legal(arena(drawing, giant, reckless), "me")
    assert (fled["outcome"], bool(entries(fled, goal="flee"))) == ("exit", True)
    assert (fought["outcome"], fought["killer"]["id"], entries(fought, goal="flee")) == ("dead", "ogre", [])


def test_inhabitants_guard_eat_sleep_relax_and_pick_fights():
    idler = {"role": "inhabitant", "hunger": 150, "sleep": 200, "desires": {"chaos": 4, "diligence": 0.4}}
    play = legal(arena(APART, SEALED_OGRE, {"personas/hostile": idler, "personas/me": SLUGGARD}), "me", STAY)
    assert {entry["goal"] for entry in entries(play, uid_of(play, "ogre"))} >= {
        "guard",
        "eat",
        "sleep",
        "relax",
        "brawl",
    }
    assert min(event["health"] for event in events(play, "hit")) >= 6


def test_a_hostile_walks_its_prefabs_patrol_route():
    stops = {str(n): {"thing": "lever", "props": {"route": "r", "stop": n}} for n in (1, 2)}
    library = arena(APART.replace(".O...O.", "1O....2"), SEALED_OGRE | stops, {"personas/me": SLUGGARD})
    play = legal(library, "me", STAY)
    places = [entry["at"] for entry in entries(play, uid_of(play, "ogre"), goal="patrol")]
    assert places.count([13, 2]) > 5 and places.count([19, 2]) > 5


def test_an_ambusher_waits_until_the_hero_is_near_and_a_guard_comes_out():
    first_moves = {}
    for persona in ("hostile", "lurker"):
        files = {"personas/lurker": {"role": "inhabitant", "habit": "ambush", "desires": {"caution": 0}}}
        play = legal(arena(HALL, {"O": {"thing": "ogre", "props": {"persona": persona}}}, files), "diver")
        first = entries(play, uid_of(play, "ogre"), goal="defend")[0]
        first_moves[persona] = entries(play, turn=first["turn"])[0]["at"][0]
    assert first_moves["hostile"] <= 7 < 10 <= first_moves["lurker"]


def test_rising_alert_wakes_the_dormant():
    dormant = {"O": SEALED_OGRE["O"] | {"props": {"dormant": True}}}
    clock = {"grace": 0, "ramp": 0, "gentle": 0.5, "steady": 0.5}
    play = legal(arena(APART, dormant, {"personas/me": SLUGGARD}, clock=clock), "me", STAY)
    assert [entry["turn"] for entry in play["log"] if entry["actor"] != "hero"][:2] == [120, 120]


def test_a_run_carries_health_belongings_and_alert_down():
    armed = {"$": {"thing": "coin", "props": {"damage": 4}}}
    files = {"personas/me": {"detection": 0, "recovery": 0, "desires": {"greed": 3}}}
    library = arena("|##########\n|#@.$.^..0#\n|##########", armed, files, depths=6)
    run = played(library, "me", extent="run", is_watched=False)
    assert [(level["health"], level["alert"]) for level in run["levels"]] == [
        (23, 10),
        (16, 20),
        (9, 30),
        (2, 40),
        (0, 50),
    ]
    assert (run["outcome"], run["depth"], len(run["belongings"]), run["damage"]) == ("dead", 5, 5, 30)
    assert [level["actors"][0]["damage"] for level in run["levels"][:2]] == [5, 9]
    assert [entry["turn"] for entry in run["log"]] == list(range(1, run["turns"] + 1))
    third = played(library, "me", depth=3, extent="from-top")
    assert (third["actors"][0]["health"], third["alerts"][0], third["health"]) == (16, 20, 9)


def test_a_library_without_personas_has_the_starters_and_wrong_ones_are_refused():
    assert played(arena(HALL), "brawler")["persona"] == "brawler"
    library = arena(
        HALL, {"O": {"thing": "ogre", "props": {"persona": "ghots"}}}, {"personas/me": {}, "personas/bad": {"walk": 0}}
    )
    assert "unknown-persona" in codes(library, "warning")
    with pytest.raises(RequestError, match="no persona 'explorer'"):
        played(library)
    with pytest.raises(RequestError, match="is an inhabitant"):
        played(library, "hostile")
    with pytest.raises(ContentError, match=r"bad\.toml:2"):
        played(library, "bad")
