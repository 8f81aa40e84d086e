"""No cache changes an answer: a level is the same whatever its process has made before."""

import json
import random
import subprocess
import sys

import numpy as np
import pytest

import undercroft
from tests.support.libraries import make_library, write_library
from tests.support.mixed_libraries import DEPTHS, RECIPES, mixed_files, mixed_library
from tests.support.studies import finish
from undercroft.core import chance, memo
from undercroft.core.chance import key_of
from undercroft.library.kind import kinds
from undercroft.survey.scope import Scope
from undercroft.survey.tally import Survey

LIBRARIES = range(3)
REQUESTS = [
    (recipe, seed, depth)
    for recipe in RECIPES
    for seed in (1, 2)
    for depth in range(1, 2 if recipe == "wilds" else DEPTHS + 1)
]
ALONE = """
import json, os, sys, undercroft
from undercroft.engine.generator import generators

# This builds the models of the files, which takes far longer than a level, and draws nothing.
for source in undercroft.load(sys.argv[1])._snapshot.sources.values():
    source.parsed
for generator in generators().values():
    generator.recipe_model.model_rebuild()

# Each level is made by a fork of a process that has made none.
for request in json.loads(sys.argv[2]):
    if os.fork() == 0:
        print(json.dumps(undercroft.load(sys.argv[1]).generate(*request).to_dict()), flush=True)
        os._exit(0)
    os.wait()
"""


def made(library, requests):
    return {request: json.dumps(library.generate(*request).to_dict()) for request in requests}


@pytest.fixture(scope="module", params=LIBRARIES)
def case(request):
    chance._KEYS.clear()
    return request.param, made(mixed_library(request.param), REQUESTS)


def test_the_libraries_use_every_kind_of_file(case):
    number, levels = case
    library = mixed_library(number)
    assert {source.folder for source in library._snapshot.sources.values()} >= kinds().keys()
    assert [problem for problem in library.check(sample=False) if problem.severity == "error"] == []
    placed = {each["prefab"].partition("/")[0] for level in levels.values() for each in json.loads(level)["placements"]}
    assert placed >= {"quadrants", "encounters", "rooms", "floors", "pieces", "machines", "quests"}


def test_any_order_gives_the_same_levels(case):
    number, levels = case
    for shuffle in range(2):
        chance._KEYS.clear()
        assert made(mixed_library(number), random.Random(shuffle).sample(REQUESTS, len(REQUESTS))) == levels


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It forks.")
def test_a_level_made_alone_in_a_new_process_is_the_same(case, tmp_path):
    number, levels = case
    requests = random.Random(number).sample(REQUESTS, 8)
    command = [sys.executable, "-c", ALONE, write_library(tmp_path, mixed_files(number)), json.dumps(requests)]
    lines = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout.splitlines()
    assert list(map(json.loads, lines)) == [json.loads(levels[request]) for request in requests]


def test_a_run_and_a_survey_see_the_same_levels(case):
    number, levels = case
    library = mixed_library(number)
    for recipe in RECIPES:
        own = {request: json.loads(level) for request, level in levels.items() if request[0] == recipe}
        runs = {
            (recipe, seed, each.depth): each.to_dict() for seed in (2, 1) for each in library.run(recipe, seed).levels
        }
        assert runs == own
        snapshot = mixed_library(number)._snapshot
        counted = finish(Survey(snapshot, Scope.of(snapshot, recipe, range(1, 3), None)))["things"]
        for name, summary in counted.items():
            expected = sum(thing["id"] == name for level in own.values() for thing in level["things"])
            assert summary["mean"] == pytest.approx(expected / len(own), abs=0.001), (recipe, name)


def test_the_levels_are_the_same_with_every_cache_off(case, monkeypatch):
    number, levels = case
    monkeypatch.setattr(memo.Memo, "store", lambda self, key, value: value)
    monkeypatch.setattr(chance._Keys, "__missing__", lambda self, topic: chance._hashed(topic))
    chance._KEYS.clear()
    for name, module in list(sys.modules.items()):
        if name.startswith("undercroft.") and name != "undercroft.core.extensions.registry":
            for attribute, value in vars(module).items():
                if hasattr(value, "cache_clear") and value.__module__ != "undercroft.core.extensions.registry":
                    monkeypatch.setattr(module, attribute, value.__wrapped__)
    requests = [request for request in REQUESTS if request[1] == 1 and request[2] in (1, DEPTHS)]
    assert made(mixed_library(number), requests) == {request: levels[request] for request in requests}


@pytest.mark.parametrize(
    ("plain", "other"), [(1, True), (1, 1.0), (1, np.int64(1)), ((1, 1), (1, True)), ((0, 0), (np.int64(0), False))]
)
def test_topics_that_are_equal_have_one_key_whichever_comes_first(plain, other):
    keys = set()
    for first in (plain, other):
        chance._KEYS.clear()
        keys.add(key_of(first))
    chance._KEYS.clear()
    assert len(keys) == 1


def test_options_that_python_calls_equal_are_told_apart():
    library = make_library()
    for value in (1, True, 1.0, 1):
        change = {"op": "add", "thing": "coin", "count": 1, "props": {"mark": value}}
        level = library.generate("keep", 1, options={"changes": [change]}).to_dict()
        assert [json.dumps(each["props"]["mark"]) for each in level["things"] if "mark" in each["props"]] == [
            json.dumps(value)
        ]


def test_a_seed_is_trimmed_and_composed_but_keeps_its_case():
    library = make_library()
    for typed, pasted in [("dragon", " dragon \n"), ("Caf\u00e9", "Cafe\u0301"), ("7", "7\u00a0")]:
        assert library.generate("keep", pasted).to_dict() == library.generate("keep", typed).to_dict()
        assert library.run("keep", pasted).to_dict() == library.run("keep", typed).to_dict()
    assert library.generate("keep", "Dragon").digest != library.generate("keep", "dragon").digest
    with pytest.raises(undercroft.RequestError, match="1 to 200"):
        library.generate("keep", "  ")
