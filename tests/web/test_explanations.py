"""The answers for cases that were met in use."""

import pytest

from tests.support.clients import client_of
from tests.support.libraries import things_of
from tests.support.rules import replay
from undercroft.store.disk.creation import create_library

GARRISON = {"recipe": "garrison", "seed": "42"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    create_library(folder := tmp_path_factory.mktemp("starter"))
    with client_of(folder) as started:
        yield started


def answer(client, **body):
    reply = client.post("explain", json=GARRISON | body).json()
    return reply["title"], [reason["text"] for reason in reply["reasons"]]


def test_tickets_that_went_to_other_depths_are_the_reason(client):
    _, (reason, _) = answer(client, depth=4, encounter="loop-hatch")
    assert reason.endswith("dealt to the first visit of depth 1, 2, 8.")


def test_rooms_too_near_the_start_do_not_count_as_fitting(client):
    assert (
        "fits 14 of this level's 24 rooms; 10 too near the start"
        in answer(client, depth=3, encounter="loop-hatch")[1][-1]
    )


def test_a_requirement_that_missed_its_roll_and_a_used_up_quota_are_named(client):
    assert "rolled 89.7, needs under 85" in answer(client, depth=3, encounter="phase-generator")[1][0]
    assert "required used that up" in answer(client, set=["usage=5"], encounter="kit-room")[1][0]


def test_drawn_rooms_can_be_asked_about(client):
    options = {"accretion.shapes.drawn": 0}
    assert "`accretion.shapes`" in answer(client, recipe="dungeon", depth=9, options=options, room="forge")[1][0]
    assert answer(client, room="forge")[1] == ["The generator of this level places no rooms."]


@pytest.mark.parametrize(
    "asked", [{}, {"recipe": "dungeon", "depth": 9}, {"recipe": "overworld", "set": ["span=[1,1]"]}]
)
def test_why_here_describes_the_step_on_screen(client, asked):
    level = client.post("generate", json=GARRISON | asked | {"trace": True}).json()
    placement = next(each for each in reversed(level["placements"]) if things_of(level, each["id"]))
    own, thing = placement["prefab"], things_of(level, placement["id"])[0]
    x, y = thing["at"]
    made = next(number for number, step in enumerate(level["trace"], 1) if thing in step["things"])
    for step in (0, 5, made - 1, made):
        rows = replay(level | {"trace": level["trace"][:step]})[0]
        reply = client.post("explain", json=GARRISON | asked | {"cell": [x, y], "step": step}).json()
        assert reply["title"].endswith(level["tiles"][rows[y][x]]["id"])
        assert (thing["id"] in reply["title"]) == (step == made)
        assert all(reason.get("step", 0) <= step for reason in reply["reasons"])
        assert (own in [reason.get("ref") for reason in reply["reasons"]][:1]) == (step == made)
