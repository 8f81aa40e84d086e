"""What a rename says of the levels is compared with the levels."""

import json
import random

import pytest

from tests.support.libraries import make_library
from undercroft.analysis.editing.renames import why_a_file_changes_levels
from undercroft.api import Library
from undercroft.library.kind import kinds
from undercroft.store.editing import as_if_made, planned_rename

ALWAYS = {"personas": ["emplacement"], "machines": ["strongroom"]}
"""Beside a sample of each folder, these files, whose ids are in the props of things."""


def renamed(library, ref, new_id):
    """The library afterwards, and why its levels are said to change."""
    changes = planned_rename(library, ref, new_id).changes
    after = as_if_made(library, changes)
    return after, why_a_file_changes_levels(library, after, ref, changes[0].ref)


def fingerprint(library, recipe, seed, depth):
    return Library(library).generate(recipe, seed, depth).fingerprint


@pytest.fixture(scope="module")
def levels(starter):
    """Some traced levels of every recipe, by what asks for them."""
    asked = [(recipe, 1, min(3, spec.depths)) for recipe, spec in starter._snapshot.recipes.items()]
    asked += [("campaign", 1, depth) for depth in range(1, 13)] + [("overworld", seed, 1) for seed in (2, 3)]
    asked += [("garrison", 1, level.depth) for level in starter.run("garrison", 1).levels if level.to_dict()["events"]]
    return {each: starter.generate(*each, trace=True).to_dict() for each in asked}


@pytest.mark.parametrize("folder", kinds())
def test_levels_change_exactly_where_a_rename_says_so(starter, levels, folder):
    library, rng = starter._snapshot, random.Random(folder)
    texts = {asked: json.dumps(level) for asked, level in levels.items()}
    users = {
        file_id: [asked for asked, text in texts.items() if f'"{file_id}"' in text or f'"{folder}/{file_id}"' in text]
        for file_id in library.folder(folder)
    }
    used = [file_id for file_id, found in users.items() if found]
    chosen = {*rng.sample(used, min(2, len(used))), *ALWAYS.get(folder, ())}
    assert chosen
    for file_id in sorted(chosen):
        # The new id sorts at the other end of its folder.
        new_id = f"{'z' if file_id < 'm' else 'a'}{rng.randrange(10**6)}"
        after, reason = renamed(library, f"{folder}/{file_id}", new_id)
        changed = [
            (recipe, seed, depth)
            for recipe, seed, depth in users[file_id][:4]
            if fingerprint(after, new_id if (folder, file_id) == ("recipes", recipe) else recipe, seed, depth)
            != levels[recipe, seed, depth]["fingerprint"]
        ]
        assert users[file_id]
        assert bool(changed) == bool(reason), (file_id, reason, changed)


def test_a_villain_keeps_its_floor_when_that_is_renamed():
    def floor(width):
        return {"grid": f"@{'.' * width}0\n" + f"{'.' * (width + 2)}\n" * 5, "legend": {"@": {"start": True}}}

    plot = {
        "villain": "duke",
        "names": ["Ash", "Bryn"],
        "things": {"clue": "coin", "rumour": "sign", "informant": "sign"},
        "goals": [{"id": "rule", "text": "to rule", "schemes": "thefts"}],
        "motives": [{"id": "greed", "text": "was bought"}],
        "schemes": [{"id": "thefts", "text": "the thefts", "roles": "thief"}],
        "roles": [
            {"id": "duke", "title": "the duke", "thing": "guard", "floors": ["hall", "cave"]},
            {"id": "thief", "title": "a thief", "thing": "guard", "motives": "greed"},
        ],
    }
    files = {"floors/hall": floor(20), "floors/cave": floor(24), "plots/coup": plot}
    before = make_library(files | {"recipes/keep": {"generator": "drawn", "depths": 3, "plots": 1}})._snapshot
    after, reason = renamed(before, "floors/hall", "aisle")
    assert reason is None
    for seed in range(20):
        assert fingerprint(after, "keep", seed, 3) == fingerprint(before, "keep", seed, 3)
