import numpy as np
import pytest
from scipy import ndimage

from tests.support.libraries import encounter, grid, make_library, recipe
from undercroft.analysis.measures.metrics import measured
from undercroft.analysis.measures.terrain import Terrain
from undercroft.analysis.measures.topology import dead_ends, loops, without_pillars
from undercroft.core.space.bitgrid import BitGrid

RING = """
    |##############################
    |#...........................##
    |#.............#.............##
    |#...........................##
    |#..######..#######..####.#####
    |#..######..#######..##########
    |#..........#######..##########
    |#..........#######..##########
    |##################..##########
    |##################..##########
    |##################..##########
    |##############################
"""


def test_pillars_and_niches_are_no_loops_or_dead_ends():
    cells = np.array([[glyph == "." for glyph in row] for row in grid(RING).split("\n")])
    bits = BitGrid(30, 12)
    assert loops(bits, bits.pack(cells)) == 2
    outline = without_pillars(bits, bits.pack(cells))
    assert loops(bits, outline) == 1
    assert dead_ends(bits, outline, bits.bit(27, 2)) == 1
    assert dead_ends(bits, outline, bits.bit(27, 2) | bits.bit(18, 10)) == 0


def test_metrics_agree_with_counting_cells(starter):
    level = starter.generate("garrison", 5, 4)
    data, found = level.to_dict(), measured(Terrain(level))
    passable, hidden = (
        np.array([[data["tiles"][glyph][key] for glyph in row] for row in data["rows"]])
        for key in ("passable", "hidden")
    )
    start = np.zeros_like(passable)
    start[data["start"][1], data["start"][0]] = True
    reached, plainly = (ndimage.binary_propagation(start, mask=mask) for mask in (passable, passable & ~hidden))
    assert found["openness"] == pytest.approx(100 * passable.mean(), abs=0.01)
    assert found["hidden_share"] == pytest.approx(100 - 100 * plainly.sum() / reached.sum(), abs=0.01)
    assert found["hidden_share"] > 0

    def exits_within(steps):
        near = ndimage.binary_dilation(start, iterations=steps, mask=plainly)
        return sum(near[y, x] for x, y in data["exits"])

    assert exits_within(found["path_length"] - 1) < exits_within(found["path_length"]) == 3


def test_worth_and_bleed_follow_the_encounters():
    nook = encounter("Xg\n..", max_per_map=0, legend={"X": {"thing": "coin", "props": {"reward": 2.5}}})
    empty, full = (
        measured(Terrain(make_library({"encounters/nook": nook, **recipe(usage=usage)}).generate("keep", 1)))
        for usage in (0, 100)
    )
    assert (empty["reward"], empty["threat"], empty["bleed"]) == (0, 0, 0)
    assert (full["reward"], full["threat"]) == (30, 12)
    assert 0 < full["bleed"] < 12 * 11 / 2
