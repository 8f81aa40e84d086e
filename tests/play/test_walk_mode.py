"""The browser's rules of walking are held to transcripts of Python's."""

import json
import subprocess
from pathlib import Path

from tests.support.libraries import with_moves
from tests.support.transcripts import commands_of, transcript
from undercroft.analysis.measures.routes import routes_through

ALL_EVENTS = {
    *("find", "locked", "unlock", "take", "use", "disarm", "trap", "trigger", "signal"),
    *("giver", "objective", "encounter", "read", "confront", "mine"),
}


def levels_of(starter):
    asked = [("garrison", 1, 4), ("dungeon", 2, 6), ("dungeon", 5, 9), ("caves", 3, 1), ("campaign", 4, 7)]
    yield from (starter.generate(*each) for each in asked)
    yield starter.generate("dig", 2, 4, {"clock": {"grace": 50, "ramp": 200}, "pips.metal": 0.6})
    yield with_moves(starter, 8).generate("dungeon", 7, 8)
    yield starter.generate(
        "overworld", 1, options={"span": [1, 1], "origin": [3, 0]}, force={"prefab": "quests/stolen-relic"}
    )


def test_walk_mode_gives_the_same_transcripts(starter, tmp_path):
    levels = [level.to_dict() for level in levels_of(starter)]
    transcripts = [transcript(level, commands_of(routes_through(level)[2]), blunders=0.3) for level in levels]
    happened = {event["what"] for each in transcripts for state in each["states"] for event in state["events"]}
    assert happened == ALL_EVENTS

    (tmp_path / "walks.json").write_text(json.dumps(transcripts), encoding="utf-8")
    command = ["node", Path(__file__).with_name("replay.mjs"), tmp_path / "walks.json"]
    replayed = json.loads(subprocess.run(command, capture_output=True, check=True, timeout=200).stdout)
    for wanted, states in zip(transcripts, replayed, strict=True):
        for number, pair in enumerate(zip(states, wanted["states"], strict=True)):
            assert pair[0] == pair[1], (wanted["level"]["recipe"], number)


def test_a_route_replayed_takes_its_turns_and_raises_its_alert(starter):
    for seed in range(6):
        level = starter.generate(("garrison", "dungeon")[seed % 2], seed, seed + 3).to_dict()
        route = routes_through(level)[2]
        last = transcript(level, commands_of(route), blunders=0)["states"][-1]
        assert (last["turn"], round(last["alert"], 2), last["at"]) == (
            route["turns"],
            route["alert"],
            route["path"][-1],
        )
        assert any(deed["action"] == "take" for deed in route["deeds"])
