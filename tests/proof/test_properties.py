"""Seeded properties of flows, rooms with doors and sockets, branches, targets and releases."""

import random

import pytest

import undercroft
from scripts.proof.subjects import prove
from tests.support.flows import flow_library, flow_of, joined_areas
from tests.support.libraries import codes, make_library, recipe, write_library
from tests.support.random_libraries import random_encounter
from tests.support.runs import tile_at

DOORS = {"D": {"tile": "moss", "way_in": True}, "U": {"tile": "boards", "socket": "drain"}}


@pytest.mark.slow
@pytest.mark.parametrize(("subject", "exercised"), [("graphs", "passages of flows"), ("branching", "branches")])
def test_generated_flows_and_branches_keep_every_promise(subject, exercised):
    tally = prove(subject, range(1, 3))
    assert tally.faults == []
    assert tally.counts[f"judged/{exercised}"] >= 20


def room_with_doors(rng):
    """Each of its sides has a door, somewhere off the corners, and two of those have a socket."""
    width, height = rng.randint(4, 8), rng.randint(4, 7)
    rows = [["."] * width for _ in range(height)]
    across, down = ([rng.randint(1, side - 2) for _ in range(2)] for side in (width, height))
    doors = [(across[0], 0), (across[1], height - 1), (0, down[0]), (width - 1, down[1])]
    for (x, y), glyph in zip(doors, rng.sample("DDUU", 4), strict=True):
        rows[y][x] = glyph
    return {"grid": "\n".join(map("".join, rows)), "legend": DOORS, "max_per_map": 0, "turn": rng.random() < 0.8}


@pytest.mark.parametrize("layout", [{}, {"layout": "grid", "cell": [10, 10]}], ids=["free", "grid"])
def test_a_passage_meets_two_marked_doors_of_one_socket(layout):
    rng, met = random.Random(1), set()
    for seed in range(8):
        flow = flow_of([f"n{rng.randint(max(0, number - 2), number - 1)}-n{number}" for number in range(1, 6)])
        rooms = {f"rooms/r{number}": room_with_doors(rng) for number in range(3)}
        level = flow_library(flow, rooms, usage=0, **layout).generate("maze", seed, strict=True).to_dict()
        assert len(joined_areas(level)) == 5
        in_rooms = [cell for area in level["areas"] for cell in area["cells"]]
        for passage in level["passages"]:
            ends = [(x, y) for x, y in in_rooms if any(abs(x - a) + abs(y - b) == 1 for a, b in passage["cells"])]
            met.add(tuple(tile_at(level, cell) for cell in ends))
    assert met == {("moss", "moss"), ("boards", "boards")}


def test_targets_are_refused_or_change_no_level():
    rng, verdicts, plain = random.Random(1), set(), make_library().run("keep", 1).fingerprint
    for _ in range(20):
        values = [rng.choice([0, 40, 100, 250]) for _ in range(3)]
        forms = [values[0], values[:2], {"by_depth": values}]
        figures = rng.choices(["alive", "turns", "damage", "alert"], k=rng.randint(1, 2))
        targets = [{"persona": "hero", "figure": each, "value": rng.choice(forms)} for each in figures]
        library = make_library(recipe(targets=targets) | {"personas/hero": {}})
        is_over = any(each["figure"] == "alive" and "250" in str(each["value"]) for each in targets)
        is_wrong = is_over or len({*figures}) < len(figures)
        assert bool(codes(library)) == is_wrong
        assert is_wrong or library.run("keep", 1).fingerprint == plain
        verdicts.add(is_wrong)
    assert verdicts == {False, True}


def test_each_release_gives_its_own_run_whatever_is_edited_later(cli, folder):
    rng, saved = random.Random(1), {}
    for number in range(5):
        write_library(folder, {f"encounters/e{rng.randrange(3)}": random_encounter(rng) | {"weight": 100}})
        saved[f"v{number}"] = undercroft.load(folder).run("keep", 1).to_dict()
        assert cli("release", f"v{number}", "--library", folder)[0] == 0
        if rng.random() < 0.5:
            rng.choice(sorted(folder.glob("encounters/e*"))).unlink()
    library = undercroft.load(folder)
    assert {name: library.run("keep", 1, library=name).to_dict() for name in library.releases} == saved
    assert len({run["fingerprint"] for run in saved.values()}) >= 3
