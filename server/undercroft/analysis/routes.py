"""What it costs to cross a level, in turns and in alert, and where its patrols walk. A move is one turn."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from undercroft.analysis.walking import Walker
from undercroft.core.clock import Clock
from undercroft.core.level import cells_of

Json = Mapping[str, Any]
_CURVE_POINTS = 60
_NO_CLOCK = Clock(0, 0, 0, 0, 0)


def _clock_of(level: Json) -> Clock:
    return Clock(**level["clock"]) if level.get("clock") else _NO_CLOCK


def routes_through(level: Json) -> list[Json]:
    clock = _clock_of(level)
    required = [room for room in level.get("rooms", ()) if room["encounter"] and room["encounter"]["required"]]
    rooms = [room for room in level.get("rooms", ()) if room["encounter"]]
    ids = {room["id"] for room in required}
    for placement in level["placements"]:
        if placement.get("parent") in ids:
            ids.add(placement["id"])
    # A patrol's stops are marks for the game, not things that a player would walk up to.
    things = [thing for thing in level["things"] if "route" not in thing["props"]]
    prizes = [thing for thing in things if thing["source"]["placement"] in ids]
    return [
        _route(level, clock, "dash", "Dash to the nearest exit", [], []),
        _route(level, clock, "required", "Each required encounter", required, prizes),
        _route(level, clock, "clear", "Full clear", rooms, things),
    ]


def route_figures(level: Json) -> dict[str, Any]:
    clock, routes = _clock_of(level), routes_through(level)
    last = max(max(route["turns"] for route in routes), clock.grace + clock.ramp, 1) * 1.08
    turns = sorted({round(last * point / _CURVE_POINTS) for point in range(_CURVE_POINTS + 1)})
    return {
        "digest": level["digest"],
        "clock": level.get("clock"),
        "curve": [[turn, round(clock.alert(turn), 2)] for turn in turns],
        "routes": routes,
        "patrols": list(_patrols(level)),
    }


def _number(value: object) -> float:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else 0


def _route(level: Json, clock: Clock, route_id: str, label: str, rooms: Sequence[Json], things: Sequence[Json]) -> Json:
    """Into each room and up to each thing, always the nearest next, and then out by the nearest exit.

    A player who only dashes finds no hidden tile. The others know the map, and use whatever they walk up to.
    """
    walker = Walker(level, through_hidden=route_id != "dash")
    errands: dict[int, list[int]] = {}
    targets = [*rooms, *things]
    for number, target in enumerate(targets):
        if number < len(rooms):
            x, y, width, height = target["encounter"]["rect"]
            cells = {walker.index((x + dx, y + dy)) for dx in range(width) for dy in range(height)}
        else:
            cells = {each for cell in cells_of(target) for each in walker.reach(cell)}
        for cell in cells:
            errands.setdefault(cell, []).append(number)

    done: dict[int, int] = {}
    while errands and walker.go(errands):
        done |= dict.fromkeys(errands[walker.path[-1]], walker.turns)
        errands = {cell: left for cell, numbers in errands.items() if (left := [n for n in numbers if n not in done])}
    if level["exits"]:
        walker.go({walker.index(cell) for cell in level["exits"]})

    stops, used, since = [], [], 0
    alert = clock.alert(0)
    for number, turn in done.items():
        target = targets[number]
        if number < len(rooms):
            stops.append({"room": target["id"], "encounter": target["encounter"]["id"], "turn": turn})
        elif added := _number(target["props"].get("alert")):
            used.append({"uid": target["uid"], "id": target["id"], "turn": turn, "alert": added})
            # In order, since a thing that lowers alert cannot take it below 0.
            alert = max(alert + clock.alert(turn) - clock.alert(since) + added, 0)
            since = turn
    alert += clock.alert(walker.turns) - clock.alert(since)
    return {
        "id": route_id,
        "label": label,
        "turns": walker.turns,
        "alert": round(alert, 2),
        "alert_from_time": round(clock.alert(walker.turns), 2),
        "stops": stops,
        "used": used,
        "path": walker.cells(),
    }


def _patrols(level: Json) -> Iterator[Json]:
    """The things of one placement that share a `route` prop, joined in the order of their `stop`, and back."""
    beats: dict[tuple[str, str], list[Json]] = {}
    for thing in level["things"]:
        if "route" in thing["props"]:
            beats.setdefault((thing["source"]["placement"], str(thing["props"]["route"])), []).append(thing)
    walker = Walker(level, through_hidden=False, locked=False)
    sneaking = Walker(level, through_hidden=True, locked=False)
    for (placement, name), things in beats.items():
        stops = [thing["at"] for thing in sorted(things, key=lambda thing: _number(thing["props"].get("stop")))]
        path: list[list[int]] = [stops[0]]
        for stop in [*stops[1:], stops[0]] if len(stops) > 1 else ():
            for each in (walker, sneaking):
                each.jump((path[-1][0], path[-1][1]))
                if each.go({each.index(stop)}):
                    path += each.cells()[1:]
                    break
        yield {"placement": placement, "route": name, "stops": stops, "path": path}
