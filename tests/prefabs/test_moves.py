"""Eight-way moves."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import ndimage

from tests.support.dungeons import BARE, caves, dungeon_library
from tests.support.libraries import codes, encounter, hook, levels, make_library, manifest, recipe, with_moves
from tests.support.rules import EIGHT_WAYS, broken_rules, cells_where, flood, leaks
from undercroft.analysis.measures.metrics import measured
from undercroft.analysis.measures.routes import route_figures
from undercroft.analysis.measures.terrain import Terrain

LOCK = {"D": {"tile": "door", "lock": "cell"}, "K": {"thing": "lever", "opens": "cell"}}


@pytest.fixture(scope="module")
def diagonal(starter):
    return with_moves(starter, 8)


def nook_with(moves, drawing, **keys):
    return make_library(manifest(moves=moves) | recipe(usage=100) | {"encounters/nook": encounter(drawing, **keys)})


def passable(level):
    return cells_where(level, lambda tile: tile["passable"])


@pytest.mark.parametrize("drawing", [".##\n#.#\n#.#", "*##\n#.#\n#.#", "T##\n#.#\n#.#"])
def test_a_drawing_that_needs_diagonals_is_admitted_only_with_them(drawing):
    legend = {"T": {"tile": "wall", "thing": "sign"}}
    assert codes(nook_with(4, drawing, legend=legend)) != []
    library = nook_with(8, drawing, legend=legend)
    assert codes(library) == []
    for level in levels(library, 5):
        assert (level["moves"], broken_rules(level, ["nook"])) == (8, [])
        assert broken_rules(level | {"moves": 4}) != []


@pytest.mark.parametrize(
    ("drawing", "severity", "code"),
    [("..#\nD#.\n.K.", "error", "diagonal-leak"), ("S##\n#.#\n#.#", "warning", "open-pocket")],
)
def test_check_finds_what_only_straight_moves_are_kept_from(drawing, severity, code):
    legend = LOCK | {"S": {"sealed": True}}
    found = [codes(nook_with(moves, drawing, legend=legend), severity).count(code) for moves in (4, 8)]
    assert found == [0, 1]


def test_a_sealed_cell_where_quadrants_meet_could_leak_into_the_neighbour():
    pocket = {"quadrants/hook": hook({(19, 17): "S"}, legend={"S": {"sealed": True}})}
    assert codes(make_library(pocket)) == []
    assert codes(make_library(pocket | manifest(moves=8))) == ["diagonal-leak"]


@pytest.mark.parametrize("is_by_mark", [False, True])
def test_a_link_that_meets_a_lock_from_the_side_is_never_opened(is_by_mark):
    marked = {"D": {"tile": "door", "marks": "gate"}, "K": {"thing": "lever", "marks": "key"}}
    floor = {
        "grid": "\n" * 6 + " @K.D.* \n 0",
        "legend": {"@": {"start": True}} | (marked if is_by_mark else LOCK),
        "locks": [{"id": "gate", "cells": "gate", "key": "key"}] * is_by_mark,
        "rooms": [{"id": "side", "rect": [2, 1, 4, 3], "links": [{"id": "down", "side": "south", "at": 2}]}],
    }
    files = {"floors/hall": floor, "recipes/hall": {"generator": "drawn", "usage": 100}}
    for moves, warnings in ((4, []), (8, [("warning", "diagonal-leak")])):
        library = make_library(files | manifest(moves=moves))
        level = library.generate("hall", 1, strict=True).to_dict()
        assert [(each.severity, each.code) for each in library.check() if each.code == "diagonal-leak"] == warnings
        assert (bool(level["rooms"][0]["encounter"]), leaks(level)) == (moves == 4, [])


@pytest.mark.parametrize("moves", [6, "8", 8.5, True])
def test_other_moves_are_refused(moves):
    assert any("moves" in str(problem.key) for problem in make_library(manifest(moves=moves)).check())


def test_the_starter_is_sound_with_diagonals(diagonal):
    assert codes(diagonal) == []


@pytest.mark.slow
@pytest.mark.parametrize(("name", "count"), [("dungeon", 250), ("garrison", 40), ("campaign", 40)])
def test_no_diagonal_reaches_anything_locked_or_sealed(diagonal, name, count):
    made = [diagonal.generate(name, seed, seed % 9 + 1).to_dict() for seed in range(count)]
    assert sum(bool(level["locks"] or level["sealed"]) for level in made) >= count // 5
    for level in made:
        assert broken_rules(level, exits=len(level["exits"])) == [], level["seed"]


@pytest.mark.slow
def test_the_same_dungeons_would_leak_if_they_were_made_for_straight_moves(starter):
    made = (starter.generate("dungeon", seed, seed % 9 + 1).to_dict() for seed in range(400))
    assert any(leaks(level | {"moves": 8}) for level in made)


@pytest.mark.slow
def test_an_overworld_keeps_the_rules(diagonal):
    for seed in range(8):
        assert broken_rules(diagonal.generate("overworld", seed).to_dict()) == []


def test_what_is_dug_stays_joined_four_way():
    library = with_moves(dungeon_library(), 8)
    for level in caves(library, 25, 3, BARE | {"lakes.count": 3}):
        assert (flood(level | {"moves": 4}, passable(level)) == flood(level, passable(level))).all()


@pytest.mark.parametrize("seed", range(4))
def test_routes_and_metrics_take_diagonal_steps(diagonal, seed):
    made = diagonal.generate("garrison", seed, 3)
    level = made.to_dict()
    plain = cells_where(level, lambda tile: tile["passable"] and not tile["hidden"])
    plain &= flood(level, plain, level["locks"])
    reached, steps = np.zeros_like(plain), np.zeros(plain.shape, int)
    reached[level["start"][1], level["start"][0]] = True
    while (reached != plain).any():
        steps += ~reached
        reached = ndimage.binary_dilation(reached, EIGHT_WAYS, mask=plain)
    to_exits = [steps[y, x] for x, y in level["exits"]]
    dash = route_figures(level)["routes"][0]
    assert (dash["turns"], measured(Terrain(made))["path_length"]) == (min(to_exits), max(to_exits))
    assert {np.abs(np.subtract(*step)).max() for step in pairwise(dash["path"])} == {1}
