from itertools import pairwise

import numpy as np
import pytest
from scipy import ndimage

from tests.support.libraries import encounter, make_library, recipe
from tests.support.rules import cells_where
from undercroft.analysis.measures.routes import route_figures


def assert_walkable(level, path, through_hidden=True):
    """Four-way steps over passable cells, and through no lock before its key."""
    closed = list(level["locks"])
    for before, cell in pairwise([None, *path]):
        tile = level["tiles"][level["rows"][cell[1]][cell[0]]]
        assert tile["passable"] and (through_hidden or not tile["hidden"])
        assert before is None or np.abs(np.subtract(before, cell)).sum() == 1
        assert not any(cell in lock["cells"] for lock in closed)
        closed = [lock for lock in closed if np.abs(np.subtract(lock["key"], cell)).sum() > 1]


def steps_to_an_exit(level):
    plain = cells_where(level, lambda tile: tile["passable"] and not tile["hidden"])
    for x, y in (cell for lock in level["locks"] for cell in lock["cells"]):
        plain[y, x] = False
    reached, steps = np.zeros_like(plain), 0
    reached[level["start"][1], level["start"][0]] = True
    while not any(reached[y, x] for x, y in level["exits"]):
        reached, steps = ndimage.binary_dilation(reached, mask=plain), steps + 1
    return steps


@pytest.mark.parametrize("seed", range(12))
def test_the_three_routes_can_be_walked_and_do_what_they_say(starter, seed):
    level = starter.generate("garrison", seed, seed % 10 + 1).to_dict()
    figures = route_figures(level)
    dash, required, clear = figures["routes"]
    for route in figures["routes"]:
        assert route["path"][0] == level["start"]
        assert route["turns"] == len(route["path"]) - 1 + len(route["deeds"])
        assert route["path"][-1] in level["exits"]
        assert_walkable(level, route["path"], route is not dash)
    assert dash["turns"] == steps_to_an_exit(level)
    tenants = [room["encounter"] for room in level["rooms"] if room["encounter"]]
    assert sorted(stop["encounter"] for stop in required["stops"]) == sorted(t["id"] for t in tenants if t["required"])
    assert len(clear["stops"]) == len(tenants)

    walked = np.zeros((100, 100), dtype=bool)
    walked[tuple(np.array(clear["path"]).T[::-1])] = True
    near, open_cells = ndimage.binary_dilation(walked), cells_where(level, lambda tile: tile["passable"])
    for x, y in level["sealed"]:
        open_cells[y, x] = False
    within_reach = ndimage.binary_dilation(open_cells)
    assert all(
        near[y, x] or not within_reach[y, x] for x, y in (t["at"] for t in level["things"] if "route" not in t["props"])
    )

    assert len(figures["patrols"]) >= 4
    for patrol in figures["patrols"]:
        assert patrol["path"][0] == patrol["path"][-1]
        assert all(stop in patrol["path"] for stop in patrol["stops"])
        assert_walkable({**level, "locks": []}, patrol["path"])


def test_alert_is_carried_in_rises_with_time_and_with_things_used():
    siren = encounter("|x", weight=0, legend={"x": {"thing": "sign", "props": {"alert": 30}}})
    clock = {"grace": 20, "ramp": 10, "gentle": 0.5, "steady": 2}
    library = make_library({"encounters/siren": siren, **recipe(require=[{"encounter": "siren"}], clock=clock)})
    figures = route_figures(library.generate("keep", 1, options={"clock.carried": 7}).to_dict())
    assert figures["curve"][0] == [0, 7]
    assert figures["curve"][-1][0] > figures["routes"][2]["turns"]
    for route, used in zip(figures["routes"], (0, 30, 30), strict=True):
        by_time = 7 + 20 * 0.5 + 10 * 1.25 + (route["turns"] - 30) * 2
        assert (route["alert_from_time"], route["alert"]) == (by_time, by_time + used)


def test_without_a_clock_time_costs_nothing():
    figures = route_figures(make_library().generate("keep", 1).to_dict())
    assert (figures["clock"], [route["alert"] for route in figures["routes"]]) == (None, [0, 0, 0])
