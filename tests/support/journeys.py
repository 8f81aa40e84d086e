"""A small library with all that a page's state can hold, and a player who walks it in the browser."""

import json
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

from tests.support.bench import KEYS, WALK
from tests.support.plots import plot_files
from tests.support.walker import Walker

_PRESS = (
    "keys => keys.forEach(key => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true })))"
)


def saga_files(**keys):
    """The recipe `saga` has a plot, a clock and a budget, and hands depth 2 to `keep`."""
    saga = {
        "generator": "garrison",
        "size": 20,
        "depths": 6,
        "usage": 50,
        "plots": 1,
        "events_per_run": [0, 0],
        "clock": {"grace": 0, "ramp": 1, "gentle": 0.5, "steady": 0.5},
        "budgets": [{"prop": "threat", "least": 2, "most": 8, "table": "guards"}],
        "handoff": [{"depth": 2, "recipe": "keep"}],
    }
    spill = {"changes": [{"op": "add", "thing": "gem", "count": 2}]}
    return plot_files({"recipes/crypt": None, "recipes/saga": saga | keys, "events/spill": spill})


def request_in(url, *, whole_run=False):
    """The REST request that an address of the preview stands for, worked out without the page's code."""
    query = parse_qs(urlsplit(url).query)
    first = {key: values[0] for key, values in query.items()}
    is_from_top = first.get("view") == "playtest" and "carry" in first
    stays = json.loads(first["walk"])["levels"] if "walk" in first and not is_from_top else []
    options = {key: json.loads(text) for key, text in (each.split("=") for each in query.get("set", []))}
    if defeats := [f"defeated-{agent}" for stay in stays for agent in stay.get("defeated", [])]:
        options["flags"] = [*options.get("flags", []), *defeats]
    request = {"recipe": first["recipe"], "seed": first["seed"], "options": options}
    request |= {"force": {"prefab": f"events/{first['event']}"}} if "event" in first else {}
    if whole_run:
        return request
    stay = next((each for each in stays if each["depth"] == int(first["depth"])), {})
    options |= {path: stay[key] for key, path in (("carried", "clock.carried"), ("visit", "visit")) if key in stay}
    return request | {"depth": int(first["depth"])}


def level_at(bench):
    return bench.api("POST", "generate", **request_in(bench.page.url))


def walker_position(bench):
    bench.settle()
    return [int(float(each)) for each in bench.page.locator(WALK).get_attribute("data-camera").split(",")[:2]]


def walk_to(bench, level, cell, *, beside=False):
    """Walks from wherever the walker stands, and says whether there was a way."""
    walker = Walker(level, through_hidden=False)
    walker.jump(walker_position(bench))
    has_way = walker.go(walker.reach(cell) if beside else {walker.index(cell)})
    bench.page.evaluate(_PRESS, [KEYS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(walker.cells())])
    return has_way


def take_stairs(bench, level, direction):
    """Says whether the level has such stairs to another one."""
    stair = next((each for each in level["stairs"] if each["direction"] == direction and each["to"]), None)
    if not (stair and walk_to(bench, level, stair["at"])):
        return False
    bench.click(f"{'Go on' if direction == 'down' else 'Go back up'} to depth {stair['to']}")
    bench.settle()
    return True


def confront(bench, level, agent):
    """Says whether the agent was still there."""
    thing = next(each for each in level["things"] if each["uid"] == agent["uid"])
    offer = bench.button(f"confront {thing['id']}")
    if is_there := walk_to(bench, level, thing["at"], beside=True) and offer.count() > 0:
        offer.first.click()
        bench.settle()
    return is_there
