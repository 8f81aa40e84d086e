"""What counts as the same level."""

import json
from copy import deepcopy

import pytest

from tests.support.clients import client_of
from tests.support.dungeons import dungeon_files, machine
from tests.support.libraries import MANIFEST, documents, make_library, write_library
from tests.support.studies import finish
from undercroft.analysis.explaining.difference import differences
from undercroft.core.fingerprint import fingerprint_of
from undercroft.survey.impact import Impact

TRIGGER = {"on": "take", "source": "bait", "effect": "wake", "target": "guards"}
TRAP = machine({"id": "bait", "thing": "gem"}, {"id": "guards", "thing": "guard"}, site="area", triggers=[TRIGGER])
FILES = dungeon_files({"machines/trap": TRAP}, clock={})
CHANGES = {
    "start": lambda level: level.update(start=level["exits"][0]),
    "exits": lambda level: level["exits"].clear(),
    "sealed": lambda level: level["sealed"].append([1, 1]),
    "locks": lambda level: level["locks"].append({"id": "a", "cells": [[1, 1]], "key": [2, 2]}),
    "triggers": lambda level: level["triggers"][0].update(effect="flood"),
    "quests": lambda level: level.update(quests=[dict.fromkeys(("giver", "gate", "objective", "enclosure"), (1, 1))]),
    "tiles": lambda level: level["tiles"]["."].update(transparent=False),
    "kinds": lambda level: [thing.update(kind="pet") for thing in level["things"] if thing["id"] == "guard"],
    "clock": lambda level: level["clock"].update(grace=1),
}


@pytest.fixture(scope="module")
def level():
    return make_library(FILES).generate("cave", 1).to_dict()


@pytest.mark.parametrize("part", CHANGES)
def test_whatever_a_game_acts_on_changes_it_and_is_listed(level, part):
    CHANGES[part](other := deepcopy(level))
    assert fingerprint_of(other) != level["fingerprint"]
    assert {each.what for each in differences(level, other)} == {part}


def test_it_follows_from_the_json_and_not_from_looks_names_or_later_keys(level):
    assert fingerprint_of(json.loads(json.dumps(level)) | {"quests": [], "novelty": 1}) == level["fingerprint"]
    tiles = FILES["library"]["tiles"] | {"wall": {"glyph": "#", "color": "#123"}, "unused": {"glyph": "u"}}
    renamed = {"library": MANIFEST | {"tiles": tiles}, "machines/trap": None, "machines/snare": TRAP | {"key": "trap"}}
    other = make_library(FILES | renamed).generate("cave", 1, trace=True)
    assert (other.fingerprint, differences(level, other.to_dict())) == (level["fingerprint"], [])


def test_impact_and_shares_see_a_trigger_go(tmp_path):
    disarmed = FILES | {"machines/trap": TRAP | {"triggers": []}}
    impact = finish(Impact(make_library(FILES)._snapshot, make_library(disarmed)._snapshot, "cave", range(4), 1))
    assert [(each["old"] == each["new"], each["differs"]) for each in impact["changed"]] == [(True, ["triggers"])] * 4
    with client_of(write_library(tmp_path, FILES)) as client:
        share = client.post("shares", json={"recipe": "cave", "seed": 1}).json()
        client.put("prefabs/machines/trap", json=documents(disarmed)["machines/trap"], headers={"If-Match": "*"})
        today = client.get(f"shares/{share['id']}/today?difference=true").json()
        on_screen = {"recipe": "cave", "seed": 1, "fingerprint": share["level"]["fingerprint"]}
        assert client.post("shares", json=on_screen).status_code == 409
    assert (today["same"], [each["text"] for each in today["differences"]]) == (
        False,
        ["A trigger (on take, wake) is gone."],
    )
    assert len(today["cells"]) == 2
