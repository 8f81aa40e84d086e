"""A small request that asks for a great deal, by every way in."""

import json
from io import BytesIO

import pytest
from PIL import Image

from tests.support.clients import client_of
from tests.support.libraries import manifest, write_library
from tests.support.plays import THINGS, arena, arena_files
from tests.support.studies import surveyed
from undercroft import ContentError, RequestError
from undercroft.analysis.measures.routes import routes_through
from undercroft.core.level import Thing
from undercroft.formats.export import export
from undercroft.game.answers import answer
from undercroft.play.rules.walk import Walk

HALL = "\n".join(["@" + "." * 39, *["." * 40] * 18, "." * 39 + "0"])


def coins(on_a_cell, cells, **keys):
    return {"op": "add", "thing": ["coin"] * on_a_cell, "count": cells, **keys}


TOO_MANY = [coins(101, 500)]


def test_a_level_takes_as_many_things_as_the_limit_and_no_more():
    library = arena(HALL)
    assert library.generate("keep", 1, options={"changes": [coins(100, 500)]}).digest
    with pytest.raises(ContentError, match="Seed '1', depth 1: A level takes at most 50,000 things") as caught:
        library.generate("keep", 1, options={"changes": [coins(100, 500), coins(1, 1)]})
    assert (caught.value.code, caught.value.problems[0].file) == ("too-much", "recipes/keep.toml")


def test_a_game_and_a_survey_are_told_the_same():
    library = arena(HALL, changes=TOO_MANY)
    assert answer(library, json.dumps({"recipe": "keep", "run": True}))["code"] == "too-much"
    assert [each["code"] for each in surveyed(library, 1)["failures"]] == ["too-much"]


def test_props_count_once_for_each_thing_that_has_them():
    long = {"text": "x" * 10_000}
    with pytest.raises(ContentError, match="4,000,000 characters"):
        arena(HALL, changes=[coins(1, 401, props=long)]).generate("keep", 1)
    with pytest.raises(RequestError, match="4,000,000 characters"):
        arena(HALL).generate("keep", 1, options={"changes": [coins(401, 1, props=long)]})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"changes": [coins(100, 400)]}, "250,000 things, and its first 7 levels"),
        ({"changes": [coins(1, 100, props={"text": "x" * 30_000})]}, "20,000,000 characters"),
        ({"notes": "x" * 3_000_000}, "20,000,000 characters"),
    ],
)
def test_the_depths_of_a_run_are_counted_together(options, words):
    library = arena(HALL, depths=1000)
    with pytest.raises(RequestError, match=words):
        library.run("keep", 1, options)


def test_the_seeds_of_a_request_are_counted_together(tmp_path):
    changes = [coins(1, 100, props={"text": "x" * 30_000})]
    with client_of(write_library(tmp_path, arena_files(HALL, changes=changes))) as client:
        reply = client.post("levels", json={"recipe": "keep", "seeds": list(range(64))})
    assert (reply.status_code, reply.json()["code"]) == (400, "too-many")


def test_the_traces_of_a_run_are_counted_together(monkeypatch):
    monkeypatch.setattr("undercroft.core.load.MAX_DECISIONS", 250)
    library = arena(HALL, depths=3, changes=[coins(1, 100)])
    assert library.generate("keep", 1, trace=True).digest == library.run("keep", 1).levels[0].digest
    with pytest.raises(RequestError, match="250 decisions"):
        library.run("keep", 1, trace=True)


def test_a_gif_of_many_things_has_few_frames(monkeypatch):
    monkeypatch.setattr("undercroft.formats.writers.animation._MOST_THINGS", 330)
    library = arena(HALL, changes=[coins(1, 10)] * 11)
    exported = export(library.generate("keep", 1, trace=True).to_dict(), "gif", library._snapshot)
    assert Image.open(BytesIO(exported.data)).n_frames == 3


def test_draws_that_give_nothing_are_counted_too(monkeypatch):
    monkeypatch.setattr("undercroft.core.load.MAX_THINGS", 100)
    blanks = {"op": "add", "table": "none", "count": 60}
    with pytest.raises(ContentError, match="a draw of nothing"):
        arena(HALL, files={"tables/none": {"entries": [{}]}}, changes=[blanks, blanks]).generate("keep", 1)


def test_placing_big_things_does_not_go_through_every_thing_for_each(monkeypatch):
    looks, cells = [], Thing.cells.fget
    monkeypatch.setattr(Thing, "cells", property(lambda thing: looks.append(thing) or cells(thing)))
    files = manifest(THINGS | {"cart": {"size": [2, 2]}})
    level = arena(HALL, files=files, changes=[coins(50, 20), {"op": "add", "thing": "cart", "count": 40}]).generate(
        "keep", 1
    )
    assert len(level.to_dict()["things"]) == 1040
    assert len(looks) < 10 * 1040


def test_a_route_looks_through_a_heap_once_and_not_once_for_each_thing(monkeypatch):
    looks, verb_for = [], Walk.verb_for
    monkeypatch.setattr(Walk, "verb_for", lambda walk, thing: looks.append(thing) or verb_for(walk, thing))
    clear = routes_through(arena(HALL, changes=[coins(200, 1)]).generate("keep", 1).to_dict())[-1]
    assert [deed["action"] for deed in clear["deeds"]] == ["take"] * 200
    assert len(looks) < 10 * 200
