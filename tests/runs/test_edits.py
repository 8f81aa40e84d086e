"""The section "What an edit changes" of docs/generation.md, as it is stated."""

import random

import pytest

from tests.support.libraries import documents, link, make_library, room
from tests.support.mixed_libraries import UNDERGROUND, mixed_files
from tests.support.plays import arena_files
from tests.support.plots import COUP, TOKENS
from tests.support.studies import finish
from undercroft.survey.impact import Impact
from undercroft.survey.output.reports import render

START = {"@": {"start": True}}


def impact(files, edit, recipe, seeds):
    old, new = (make_library(each)._snapshot for each in (files, files | edit))
    return Impact(old, new, recipe, range(1, seeds + 1))


def holds(level, ref):
    """A level that fails is a message, which names the file that it fails for."""
    if isinstance(level, str):
        return f"'{ref.partition('/')[2]}'" in level
    listed = [*level.get("files", ()), *(f"events/{each['id']}" for each in level["events"])]
    return ref in listed or any(each["prefab"] == ref for each in level["placements"])


def changed_without_the_file(study, ref):
    changed = finish(study)["changed"]
    return [each for each in changed if not any(holds(x, ref) for x in study.sides(int(each["seed"]), each["depth"]))]


def floor(length, rect=(1, 2, 6, 6), **keys):
    drawing = "\n" * 9 + f" @{'.' * length}0"
    return {"grid": drawing, "legend": START, "rooms": [room("a", rect, link("south", 2))], **keys}


def two_floors(**recipe):
    return arena_files(".", **recipe) | {"floors/arena": None, "floors/hall": floor(12), "floors/cave": floor(16)}


def test_a_once_requirement_leaves_a_floor_that_has_shrunk_and_impact_says_where_to():
    files = two_floors(depths=4, usage=0, require=[{"encounter": "boss", "once": True}])
    files["encounters/boss"] = {"category": "a", "grid": ".....\n" * 5}
    study = impact(files, {"floors/hall": floor(12, (1, 4, 4, 4))}, "keep", 12)
    others = changed_without_the_file(study, "floors/hall")
    assert others
    for change in others:
        (move,) = change["moved"]
        assert change["gained"] == ["encounters/boss"]
        assert move.startswith("The `once` requirement for 'boss' moves from depth ")
        assert move.endswith(f" to depth {change['depth']}")
    for form in ("txt", "csv"):
        assert "for 'boss' moves from depth" in render(study.result(), form).decode()


def test_a_villain_follows_its_floor_to_another_depth_and_impact_says_so():
    roles = [each | {"floors": ["hall"]} if each["id"] == COUP["villain"] else each for each in COUP["roles"]]
    files = two_floors(depths=8, plots=1) | {"plots/coup": COUP | {"roles": roles}}
    files["library"] = files["library"] | {"things": files["library"]["things"] | TOKENS}
    files["floors/hall"] = floor(12, weight=0, depth=8)
    study = impact(files, {"floors/hall": floor(12, weight=0, depth=7)}, "keep", 2)
    others = changed_without_the_file(study, "floors/hall")
    assert others and all(change["moved"] for change in others)
    moves = {move for change in study.result()["changed"] for move in change["moved"]}
    assert f"The {COUP['villain']} of plots/coup moves from depth 8 to depth 7" in moves


def dealing_files(seed):
    """Every recipe deals a `once` requirement and a plot, and floors differ in whether they can hold either."""
    files = mixed_files(seed)
    roles = [each | {"floors": ["cave"]} if each["id"] == COUP["villain"] else each for each in COUP["roles"]]
    files |= {"plots/coup": COUP | {"roles": roles}, "floors/cave": floor(16, depth=[2, 3])}
    files["encounters/boss"] = {"category": "reward", "weight": 0, "grid": "...\n" * 3}
    for name in UNDERGROUND:
        files[f"recipes/{name}"] |= {"require": [{"encounter": "boss", "once": True}]}
    return files


EDITED = {
    "keep": ["encounters/den", "encounters/boss", "pieces/cache", "quadrants/hook"],
    "crypt": ["rooms/study", "machines/vault", "encounters/den"],
    "lair": ["floors/hall", "floors/cave", "encounters/boss", "pieces/bones"],
}


@pytest.mark.parametrize(("recipe", "ref"), [(recipe, ref) for recipe, refs in EDITED.items() for ref in refs])
def test_a_level_changes_only_if_it_has_the_file_or_is_dealt_something_else(recipe, ref):
    rng = random.Random(f"{recipe} {ref}")
    files = documents(dealing_files(rng.randrange(1000)))
    edits = {ref: files[ref] | {"depth": rng.choice([[1, 2], [3, 4]])}, f"{ref}-twin": files[ref] | {"weight": 50}}
    for edited, data in edits.items():
        study = impact(files, {edited: data}, recipe, 1)
        assert [each for each in changed_without_the_file(study, edited) if not each["moved"]] == []


@pytest.mark.parametrize(
    ("ref", "rival"), [("events/e0", {"changes": [{"op": "add", "thing": "gem", "count": 1}]}), ("plots/coup", {})]
)
def test_an_event_or_a_plot_changes_only_the_runs_that_have_it(ref, rival):
    files = dealing_files(1)
    added = f"{ref}-twin"
    study = impact(files, {added: files[ref] | rival}, "lair", 6)
    changed = {int(each["seed"]) for each in finish(study)["changed"]}
    having = {s for s in range(1, 7) for depth in range(1, 5) if holds(study.sides(s, depth)[1], added)}
    assert changed and changed <= having < set(range(1, 7))
