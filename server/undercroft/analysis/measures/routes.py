"""What it costs to cross a level, in turns and in alert, and where its patrols walk. Each route is a `Walk`."""

from collections.abc import Iterator, Sequence
from typing import Any

from undercroft.core.level import cells_of
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Point, Rect
from undercroft.play.rules.board import Board, Json
from undercroft.play.rules.paths import Spread, ways_from
from undercroft.play.rules.things import is_mark, patrol_routes
from undercroft.play.rules.walk import Walk, clock_of

_CURVE_POINTS = 60


def dash_through(level: Json) -> Json:
    return _Route(level, [], [], knows_secrets=False).walked("dash", "Dash to the nearest exit")


def routes_through(level: Json) -> list[Json]:
    rooms = [room for room in level.get("rooms", ()) if room["encounter"]]
    required = [room for room in rooms if room["encounter"]["required"]]
    ids = {room["id"] for room in required}
    for placement in level["placements"]:
        if placement.get("parent") in ids:
            ids.add(placement["id"])
    things = [thing for thing in level["things"] if not is_mark(thing)]
    prizes = [thing for thing in things if thing["source"]["placement"] in ids]
    return [
        dash_through(level),
        _Route(level, required, prizes).walked("required", "Each required encounter"),
        _Route(level, rooms, things).walked("clear", "Full clear"),
    ]


def route_figures(level: Json) -> dict[str, Any]:
    clock, routes = clock_of(level), routes_through(level)
    last = max(max(route["turns"] for route in routes), clock.grace + clock.ramp, 1) * 1.08
    turns = sorted({round(last * point / _CURVE_POINTS) for point in range(_CURVE_POINTS + 1)})
    return {
        "digest": level["digest"],
        "clock": level.get("clock"),
        "curve": [[turn, round(clock.alert(turn), 2)] for turn in turns],
        "routes": routes,
        "patrols": list(_patrols(level)),
    }


class _Route:
    """A walk that visits each room and thing, always the nearest next, and then leaves by the nearest exit."""

    def __init__(self, level: Json, rooms: Sequence[Json], things: Sequence[Json], knows_secrets: bool = True) -> None:
        self._walk = Walk(level, sees=False).come_in()
        self._knows_secrets = knows_secrets
        self._uids = {thing["uid"] for thing in things}
        self._path = [self._walk.at]
        self._deeds: list[Json] = []
        self._stops: list[Json] = []
        self._used: list[Json] = []
        self._note_alerts()
        board = self._walk.board
        self._errands: dict[Point, dict[int, tuple[Json, list[Point]]]] = {}
        """The rooms and things still to visit, by cell and number. Each has all the cells that count as a visit."""
        for number, target in enumerate((*rooms, *things)):
            if "encounter" in target:
                cells = Rect(*target["encounter"]["rect"]).cells()
            elif target["kind"] == "pip" and board.is_dug:
                cells = cells_of(target)
            else:
                cells = list(dict.fromkeys(each for cell in cells_of(target) for each in board.on_or_beside(cell)))
            cells = list(filter(board.holds, cells))
            for cell in cells:
                self._errands.setdefault(cell, {})[number] = target, cells
        self._errand_cells = board.bits.of(self._errands)

    def walked(self, route_id: str, label: str) -> Json:
        walk = self._walk
        while self._errands and self._go(self._errand_cells):
            self._do_errands()
        if walk.level["exits"]:
            self._go(walk.board.bits.of(walk.level["exits"]))
        return {
            "id": route_id,
            "label": label,
            "turns": walk.turn,
            "alert": round(walk.alert, 2),
            "alert_from_time": round(walk.clock.alert(walk.turn), 2),
            "stops": self._stops,
            "used": self._used,
            "path": [list(cell) for cell in self._path],
            "deeds": self._deeds,
        }

    def _go(self, goal: CellSet) -> bool:
        """Walks to the nearest cell of `goal`, fetching keys while none can be reached. Returns whether it arrived."""
        walk, board = self._walk, self._walk.board
        while not board.has(goal, walk.at):
            passable = board.passable & ~board.locked if self._knows_secrets else board.open
            spread = ways_from(board, walk.at, passable, board.diggable)
            way = spread.way_to(goal) or spread.way_to(board.bits.near(board.bits.of(k["key"] for k in board.locks)))
            if not way:
                return False
            while way and self._step(way.pop()):
                pass
        return True

    def _step(self, to: Point) -> bool:
        """Steps to `to`. Returns False if a trigger has blocked the path since it was planned."""
        walk = self._walk
        if self._knows_secrets and walk.board.has(walk.board.secret, to):
            self._search()
        if walk.board.has(walk.board.diggable, to):
            turns = walk.board.hardness(to)
            self._deeds.append({"turn": walk.turn + turns, "action": "dig", "turns": turns})
        elif not walk.board.has(walk.board.open, to):
            return False
        walk.move((to[0] - walk.at[0], to[1] - walk.at[1]))
        self._path.append(to)
        self._note_alerts()
        return True

    def _search(self) -> None:
        self._walk.search()
        self._deeds.append({"turn": self._walk.turn, "action": "search"})

    def _do_errands(self) -> None:
        walk = self._walk
        for number, (target, cells) in list(self._errands[walk.at].items()):
            if "encounter" in target:
                self._stops.append({"room": target["id"], "encounter": target["encounter"]["id"], "turn": walk.turn})
            elif walk.is_unfound_trap(target):
                self._search()
            for cell in cells:
                del self._errands[cell][number]
            done = [cell for cell in cells if not self._errands[cell]]
            self._errand_cells &= ~walk.board.bits.of(done)
            for cell in done:
                del self._errands[cell]
        while things := [each for each in walk.within_reach() if each["uid"] in self._uids]:
            self._use_in_turn(things)

    def _use_in_turn(self, things: Sequence[Json]) -> None:
        """Uses each thing in order, but stops if one reveals traps, since those may have to be disarmed first."""
        walk, traps_found = self._walk, len(self._walk.found_traps)
        for thing in things:
            if len(walk.found_traps) > traps_found:
                return
            if verb := walk.verb_for(thing):
                walk.use(thing)
                self._deeds.append({"turn": walk.turn, "action": verb, "uid": thing["uid"]})
                self._note_alerts()

    def _note_alerts(self) -> None:
        walk = self._walk
        for event in (event for event in walk.events if "alert" in event):
            self._used.append({"uid": event["uid"], "id": event["id"], "turn": walk.turn, "alert": event["alert"]})
        walk.events.clear()


def _patrols(level: Json) -> Iterator[Json]:
    """Yields each patrol's loop through its stops. It passes locks, and hidden tiles only if it must."""
    board = Board(level)
    for (placement, name), stops in patrol_routes(level["things"]).items():
        path = [stops[0]]
        for stop in [*stops[1:], stops[0]] if len(stops) > 1 else ():
            start, goal = board.bits.bit(*path[-1]), board.bits.bit(*stop)
            ways = (
                Spread(board, start, cells).way_to(goal) for cells in (board.passable & ~board.hidden, board.passable)
            )
            path += reversed(next(filter(None, ways), []))
        yield {"placement": placement, "route": name, "stops": list(map(list, stops)), "path": list(map(list, path))}
