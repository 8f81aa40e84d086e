"""Digging in walks, routes, plays and surveys."""

import json

import numpy as np
import pytest
from scipy.sparse import lil_array
from scipy.sparse.csgraph import dijkstra

from tests.support.transcripts import commands_of, transcript
from undercroft.analysis.measures.routes import routes_through
from undercroft.play.playtest import Playtest
from undercroft.play.rules.walk import Walk

CLOCK = {"clock": {"grace": 3, "ramp": 40}}


def fewest_turns(level):
    width, height = level["width"], level["height"]
    graph = lil_array((width * height, width * height))
    for y, x in np.ndindex(height, width):
        tile = level["tiles"][level["rows"][y][x]]
        cost = level["layers"]["hardness"][y][x] if tile["diggable"] else int(tile["passable"])
        for a, b in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if cost and 0 <= a < width and 0 <= b < height:
                graph[b * width + a, y * width + x] = cost
    (x, y), ((a, b),) = level["start"], level["exits"]
    return dijkstra(graph.tocsr(), indices=y * width + x)[b * width + a]


def test_a_cell_takes_its_hardness_at_once_or_turn_by_turn_and_yields_its_pip(starter):
    level = starter.generate("dig", 1, 6, CLOCK | {"pips.metal": 100, "pips.rarity": 0, "density": [1, 1]}).to_dict()
    x, y = level["start"]
    at_once, slowly = Walk(level).come_in(), Walk(level).come_in()
    at_once.move((0, 1))
    while slowly.at == (x, y):
        slowly.dig((x, y + 1), 1)
    (pip,) = (thing for thing in level["things"] if thing["at"] == [x, y + 1])
    for walk in (at_once, slowly):
        assert (walk.at, walk.turn) == ((x, y + 1), level["layers"]["hardness"][y + 1][x])
        assert walk.alert == pytest.approx(walk.clock.alert(walk.turn))
        assert walk.haul == {"tiles": {level["tiles"][level["rows"][y + 1][x]]["id"]: 1}, "pips": {pip["id"]: 1}}
    turn = at_once.turn
    at_once.move((0, -1))
    at_once.move((0, 1))
    assert (at_once.turn, at_once.haul) == (turn + 2, slowly.haul)


def test_the_dash_takes_the_fewest_turns_and_a_clear_hauls_every_pip(starter):
    for seed in range(5):
        level = starter.generate(
            "dig", seed, seed + 1, CLOCK | {"require": [], "mix": {"fluff": 1, "reward": 1}}
        ).to_dict()
        dash, _, clear = routes_through(level)
        assert dash["turns"] == fewest_turns(level)
        last = transcript(level, commands_of(clear), blunders=0)["states"][-1]
        assert (last["turn"], round(last["alert"], 2)) == (clear["turns"], clear["alert"])
        assert sum(last["haul"]["pips"].values()) == sum(thing["kind"] == "pip" for thing in level["things"])


@pytest.mark.parametrize("is_transparent", [True, False])
def test_heroes_dig_their_way_out_and_a_looter_hauls_more_than_a_diver(starter, is_transparent):
    manifest = starter._snapshot.source("library").parsed.data
    tiles = {
        name: t | {"transparent": is_transparent} if t.get("diggable") else t for name, t in manifest["tiles"].items()
    }
    library, pips = starter.with_drafts({"library": manifest | {"tiles": tiles}})._snapshot, {}
    for persona in ("diver", "looter"):
        reports = [Playtest("dig", persona, seed, 3, {"usage": 0}).report(library) for seed in range(3)]
        assert [report["outcome"] for report in reports] == ["exit"] * 3
        for report in reports:
            mined = [event for entry in report["log"] for event in entry.get("events", ()) if event["what"] == "mine"]
            assert sum(report["haul"]["tiles"].values()) == len(mined)
            taken = report["haul"]["pips"]
            reward = sum(manifest["things"][pip]["props"]["reward"] * count for pip, count in taken.items())
            assert report["haul"]["total"] == {"tiles": len(mined), "pips": sum(taken.values()), "reward": reward}
            assert sum(event["turns"] for event in mined) <= report["turns"]
        pips[persona] = sum(sum(report["haul"]["pips"].values()) for report in reports)
    assert pips["looter"] > 2 * pips["diver"]


def test_a_survey_gives_pips_and_effort_by_depth_and_against_density(starter, cli):
    survey = json.loads(cli("survey", "dig", "--seeds", "1..4", "--depth", "1..3", "--jobs", 1, "--format", "json")[1])
    levels = [starter.generate("dig", seed, 3).to_dict() for seed in range(1, 5)]
    metal = [sum(thing["props"].get("variety") == "metal" for thing in level["things"]) for level in levels]
    effort = [sum(map(max, level["layers"]["hardness"])) for level in levels]
    assert survey["dig"]["metal_pips"]["by_depth"]["3"]["mean"] == pytest.approx(np.mean(metal))
    assert survey["dig"]["effort"]["by_depth"]["3"]["mean"] == pytest.approx(np.mean(effort))
    (plot,) = (each for each in survey["density"] if (each["x"], each["y"]) == ("dig.density", "dig.yield"))
    assert sum(cell["levels"] for cell in plot["cells"]) == 12
