"""Walks written down command by command, with all that the rules say after each."""

import random
from itertools import pairwise

from undercroft.core.space.bitgrid import places_in
from undercroft.play.rules.walk import Walk


def commands_of(route):
    """A route as `["move", [dx, dy]]`, `["search"]` and `["use", uid]`, one for each turn but those of digging."""
    deeds = {deed["turn"]: deed for deed in route["deeds"] if deed["action"] != "dig"}
    digging = {deed["turn"] - turn for deed in route["deeds"] for turn in range(1, deed.get("turns", 1))}
    steps = iter([b[0] - a[0], b[1] - a[1]] for a, b in pairwise(route["path"]))
    for turn in sorted(set(range(1, route["turns"] + 1)) - digging):
        if turn not in deeds:
            yield ["move", next(steps)]
        else:
            yield ["use", deeds[turn]["uid"]] if "uid" in deeds[turn] else ["search"]


def obey(walk, command):
    if command[0] == "move":
        walk.move(tuple(command[1]))
    elif command[0] == "search":
        walk.search()
    elif command[1] in walk.things:
        walk.use(walk.things[command[1]])


def state_of(walk):
    bits = walk.board.bits
    in_sight = [place - place // bits.stride for place in places_in(walk.visible)]
    events, walk.events = walk.events, []
    return {
        "at": list(walk.at),
        "turn": walk.turn,
        "alert": walk.alert,
        "events": events,
        "visible": [len(in_sight), sum(index * index % 1009 for index in in_sight)],
        "remembered": walk.remembered.bit_count(),
        "things": len(walk.things),
        "reach": [[walk.verb_for(thing), thing["uid"]] for thing in walk.within_reach()],
        "haul": {sort: dict(counts) for sort, counts in walk.haul.items()},
        "wayOut": walk.way_out,
    }


def transcript(level, commands, blunders):
    """Between the commands the walker also bumps into walls and locks, and steps aside and back, with that chance."""
    chance, walk = random.Random(level["digest"]), Walk(level).come_in()
    done, states = [], [state_of(walk)]

    def do(command):
        obey(walk, command)
        done.append(command)
        states.append(state_of(walk))

    for command in commands:
        do(command)
        for dx, dy in walk.board.steps if blunders else ():
            if any([walk.at[0] + dx, walk.at[1] + dy] in lock["cells"] for lock in walk.board.locks):
                do(["move", [dx, dy]])
        if chance.random() < blunders:
            before, (dx, dy) = walk.at, (chance.randint(-1, 1), chance.randint(-1, 1))
            do(["move", [dx, dy]])
            if walk.at != before:
                do(["move", [-dx, -dy]])
    return {"level": level, "commands": done, "states": states}
