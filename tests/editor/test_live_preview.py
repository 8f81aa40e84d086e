"""The server chooses how the editor previews a draft."""

import json

import pytest
from anyio.from_thread import start_blocking_portal

from tests.support.clients import client_of
from tests.support.libraries import BASE, HOOK, encounter, write_library
from undercroft.engine import runner

NOOK = "encounters/nook"
KEEP = BASE["recipes/keep"]
FILES = {
    "recipes/a-run": KEEP | {"handoff": [{"recipe": "cave", "depth": [1, 2]}]},
    "recipes/a-wide": KEEP | {"size": 30},
    "recipes/cave": {"generator": "dungeon", "depths": 3},
}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with client_of(write_library(tmp_path_factory.mktemp("library"), FILES)) as started:
        yield started


def preview(client, ref, draft, **wishes):
    draft = draft if isinstance(draft, str) else {"format": 1, **draft}
    reply = client.post("drafts/preview", json={"ref": ref, "draft": draft, **wishes})
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_the_recipes_are_those_that_take_the_draft_and_a_wish_holds_while_it_suits(client):
    assert preview(client, NOOK, BASE[NOOK])["recipes"] == ["a-run", "a-wide", "cave", "keep"]
    assert preview(client, NOOK, BASE[NOOK], recipe="keep")["level"]["recipe"] == "keep"
    answer = preview(client, NOOK, BASE[NOOK] | {"use": ["dungeon"]}, recipe="keep", depth=5)
    assert (answer["recipes"], answer["recipe"], answer["depth"], answer["level"]["depth"]) == (["cave"], "cave", 3, 3)


def test_the_first_choice_is_a_recipe_of_the_drafts_size_that_hands_nothing_off(client):
    assert preview(client, "quadrants/hook", HOOK)["recipe"] == "keep"
    assert preview(client, "quadrants/hook", HOOK | {"size": 30})["recipe"] == "a-wide"


def test_the_first_depth_is_the_files_own_and_is_not_handed_off(client):
    assert preview(client, NOOK, BASE[NOOK] | {"depth": [4, 5]}, recipe="keep")["level"]["depth"] == 4
    assert preview(client, NOOK, BASE[NOOK], recipe="a-run")["level"]["depth"] == 3


def test_a_recipes_depths_are_those_of_its_draft(client):
    assert preview(client, "recipes/keep", KEEP | {"depths": 8}, depth=8)["level"]["depth"] == 8
    answer = preview(client, "recipes/keep", KEEP | {"depths": 2}, depth=5)
    assert (answer["depths"], answer["level"]["depth"]) == (["Depth 1", "Depth 2"], 2)


def test_the_request_makes_the_same_level_with_an_encounter_tried_in_a_room(client):
    answer = preview(client, "quadrants/hook", HOOK, room=1, link=1, encounter="nook", seeds=["9"])
    assert answer["request"]["force"] == {"prefab": NOOK, "room": "tall", "link": "north", "quadrant": "quadrants/hook"}
    assert client.post("generate", json=answer["request"] | {"seed": 9}).json()["digest"] == answer["level"]["digest"]
    gone = preview(client, "quadrants/hook", HOOK, room=3, encounter="nook")
    assert gone["request"]["force"] == {"prefab": "quadrants/hook"}


def test_a_floor_that_no_recipe_draws_is_shown_with_a_bare_one(client):
    answer = preview(client, "floors/hall", client.get("templates/floor").json())
    assert (answer["recipes"], answer["level"]["placements"][0]["prefab"]) == ([], "floors/hall")


def choices(client, ref, draft, **wishes):
    answer = client.post("drafts/choices", json={"ref": ref, "draft": draft, **wishes}).json()
    return answer["recipes"], answer["recipe"], answer["depth"]


def test_a_room_is_shown_first_with_a_recipe_that_would_draw_it(tmp_path):
    files = {
        "recipes/a-cave": {"generator": "dungeon", "accretion": {"shapes": {"cave": 1, "drawn": 0}}},
        "recipes/halls": {"generator": "dungeon"},
    }
    with client_of(write_library(tmp_path, files)) as client:
        recipes, chosen, _ = choices(client, "rooms/hall", {"format": 1, "grid": "...\n...\n..."})
    assert ("a-cave" in recipes, chosen) == (True, "halls")


def test_a_plot_is_shown_with_a_run_that_is_deep_enough_and_first_with_one_that_has_plots(tmp_path):
    files = {"recipes/a-short": KEEP | {"depths": 2}, "recipes/plotted": KEEP | {"plots": 1}}
    with client_of(write_library(tmp_path, files)) as client:
        for draft in (client.get("templates/plot").json(), "not TOML"):
            assert choices(client, "plots/coup", draft, recipe="a-short")[:2] == (["keep", "plotted"], "plotted")
            assert choices(client, "plots/coup", draft, recipe="keep")[1] == "keep"


def test_a_persona_plays_the_second_depth_of_the_first_recipe_unless_others_are_wished(client):
    draft, first = client.get("templates/persona").json(), client.get("vocabulary").json()["first_recipe"]
    assert choices(client, "personas/me", draft) == (["a-run", "a-wide", "cave", "keep"], first, 2)
    assert choices(client, "personas/me", draft, recipe="cave", depth=9)[1:] == ("cave", 3)


def test_the_librarys_tiles_and_things_are_shown_with_its_first_recipe(tmp_path):
    manifest = BASE["library"] | {"first_recipe": "a-run"}
    with client_of(write_library(tmp_path, FILES | {"library": manifest})) as client:
        assert preview(client, "library", manifest)["level"]["recipe"] == "a-run"
        assert preview(client, "library", manifest, recipe="cave")["level"]["recipe"] == "cave"


def test_a_failure_keeps_the_choices_and_names_no_seed(client):
    answer = preview(client, NOOK, "not TOML", recipe="keep", depth=2)
    assert (answer["recipe"], answer["depth"], answer["failure"]["problems"][0]["file"]) == ("keep", 2, f"{NOOK}.toml")
    failure = preview(client, NOOK, encounter("|" + "." * 19), recipe="keep")["failure"]
    assert (failure["code"], failure["detail"].startswith(failure["problems"][0]["message"])) == ("does-not-fit", True)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("levels", {"recipe": "keep", "seeds": [1, 2, 3]}),
        ("drafts/trial", {"recipe": "keep", "ref": NOOK, "draft": {"format": 1, **BASE[NOOK]}}),
    ],
)
def test_no_more_levels_are_made_for_a_caller_who_has_gone(client, monkeypatch, path, body):
    made, make = [], runner.make
    monkeypatch.setattr(runner, "make", lambda *given, **named: made.append(given) or make(*given, **named))
    messages = [{"type": "http.request", "body": json.dumps(body).encode()}]

    async def receive():
        return messages.pop() if messages else {"type": "http.disconnect"}

    async def send(_):
        pass

    headers = [(b"host", b"localhost"), (b"content-type", b"application/json")]
    scope = {"type": "http", "method": "POST", "path": f"/api/v1/{path}", "query_string": b"", "headers": headers}
    # In a thread of its own, since Playwright keeps an event loop running in this one.
    with start_blocking_portal() as portal:
        portal.call(client.app, scope, receive, send)
    assert len([each for each in made if each[1] == "keep"]) == 1


def test_a_room_is_shown_in_a_flow_if_that_is_wished_or_no_recipe_can_join_it(client):
    plain, sideways = {"grid": "...\n...\n..."}, {"grid": "...\n..D\n...", "legend": {"D": {"way_in": True}}}
    assert preview(client, "rooms/new", plain)["recipe"] == "cave"
    for answer in (preview(client, "rooms/new", plain, recipe="any flow"), preview(client, "rooms/new", sideways)):
        assert (answer["recipe"], answer["recipes"][-1]) == ("any flow", "any flow")
        assert [area["id"] for area in answer["level"]["areas"] if area["room"] == "new"] == ["shown"]


def test_a_rooms_doors_are_reported_on_every_side_just_outside_its_walls(client):
    legend = {"D": {"way_in": True}, "S": {"socket": "sewer"}}
    draft = {"format": 1, "grid": "\n\n  ..S..\n  .....\n  ....D\n  .....", "legend": legend}
    doors = client.post("drafts/inspect", json={"ref": "rooms/new", "draft": draft}).json()["doors"]
    top = draft["grid"].split("\n").index("  ..S..")
    assert sorted(doors, key=lambda door: door["side"]) == [
        {"at": [8, top + 2], "side": "east", "socket": None},
        {"at": [4, top - 2], "side": "north", "socket": "sewer"},
    ]
