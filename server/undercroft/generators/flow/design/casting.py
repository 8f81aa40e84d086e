"""Gives each area a room: the first in its race that suits it, with as few displaced as the caps allow."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import NamedTuple

from undercroft.core.chance import Chance, key_of
from undercroft.core.problems import counted
from undercroft.core.trace import Rejection
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.safety import may_hold_danger
from undercroft.engine.placing.requirements import RequiredFile
from undercroft.engine.recipe.plan import Pool
from undercroft.generators.flow.design.choice import rooms_for
from undercroft.generators.flow.design.parts import (
    Part,
    free_cells_needed,
    free_cells_of,
    generated,
    sockets_of,
    wants_of,
    wants_text,
)
from undercroft.generators.flow.layout.stances import ANY_SOCKET, Want
from undercroft.generators.flow.obstacle import Obstacle
from undercroft.generators.flow.params import FlowParams
from undercroft.library.drawings.prefab import Roll, bad_roll_rejection
from undercroft.library.kinds.flows.graph import Graph, Join
from undercroft.library.kinds.flows.schema import Node
from undercroft.library.kinds.rooms import JoinableRoom
from undercroft.library.source import Source

Sockets = dict[Join, str | None]
_SOCKET_TRIES_FOR_EACH = 60
_SOCKET_CHOICES = 32


class Pinned(NamedTuple):
    """The room that an area must take."""

    room: JoinableRoom
    required: RequiredFile | None
    """The requirement for it, or None if it is forced."""


def shape_of(node: Node) -> str | None:
    """The shape that a node takes if no room is left for it."""
    return node.shape or (None if node.rooms else "rectangles")


def pool_of(build: Build[FlowParams], node: Node) -> Pool[JoinableRoom]:
    return rooms_for(build.plan, node, build.difficulty, build.flags)


class Casting:
    def __init__(
        self,
        build: Build[FlowParams],
        graph: Graph,
        pins: Mapping[str, Pinned],
        rationed: Mapping[Source, Rejection],
        chance: Chance,
    ) -> None:
        self._build, self.graph, self.pins, self._chance = build, graph, pins, chance
        self._rationed = rationed
        self._forced = build.forced("rooms")
        self.races = {area: self._race(area) for area in graph.nodes}
        """The rooms that each area may take, in the order in which they are tried."""
        self._cells = {area: free_cells_needed(graph, area) for area in graph.nodes}
        self._rolls: dict[tuple[str, JoinableRoom], tuple[Roll | None, list[Rejection]]] = {}
        self._holders: dict[object, list[str]] = {}
        self._repeats: Counter[JoinableRoom] = Counter()
        self.repeaters: set[str] = set()
        """The areas that take a room which another has, since they have no other."""
        self.wants: dict[str, dict[str, Want]] = {}
        self.parts: dict[str, Part] = {}

    def _race(self, area: str) -> list[JoinableRoom]:
        if area in self.pins:
            return [self.pins[area].room]
        rooms = self._chance.about("room", area).race(pool_of(self._build, self.graph.nodes[area]).entrants)
        if area == self.graph.start:
            rooms.sort(key=lambda room: may_hold_danger(self._build, room))
        return rooms

    def cast(self) -> Obstacle | None:
        """Fills in `wants` and `parts`, or says why it cannot."""
        sockets = self._choose_sockets()
        if isinstance(sockets, Obstacle):
            return sockets
        graph = self.graph
        self.wants = {area: wants_of(graph, area, sockets) for area in graph.nodes}
        # Areas that can fall back on a generated shape come last, so that they take no room that another needs.
        for area in sorted(graph.nodes, key=lambda area: (area not in self.pins, bool(self._shape(area)))):
            if not self._seat(area, set()) and not self._generate(area) and not self._repeat(area):
                return self._obstacle(area)
        return None

    def roll(self, area: str, room: JoinableRoom) -> tuple[Roll | None, list[Rejection]]:
        if (area, room) not in self._rolls:
            self._rolls[area, room] = room.sound_roll(self._chance.about("roll", area), self._build.progress)
        return self._rolls[area, room]

    def slot_of(self, room: JoinableRoom) -> tuple[object, int]:
        """What a room's copies are counted under, and how many of those a level may have."""
        left = max(self._build.caps.left(room), room.source is self._forced)
        return room.spec.group or room, left + self._repeats[room]

    def misfit(self, area: str, room: JoinableRoom) -> Rejection | None:
        """Why a room cannot be an area's, whatever the other areas take."""
        wants = tuple(self.wants[area].values())
        if room.source in self._rationed and area not in self.pins:
            return self._rationed[room.source]
        if self.slot_of(room)[1] <= 0:
            return self._build.caps.refusal(room)
        if not Part.of(room).stances(wants):
            return Rejection(room.id, "too-few-doors", f"has no pose with {wants_text(wants)}")
        if free_cells_of(room.hull) < (cells := self._cells[area]):
            return Rejection(room.id, "no-stairs", f"needs {counted(cells, 'cell')} of bare floor for stairs and keys")
        roll, redrawn = self.roll(area, room)
        return None if roll else bad_roll_rejection(room.id, redrawn)

    def rejection(self, area: str, room: JoinableRoom) -> Rejection:
        """Why an area did not take a room that was ahead in its race."""
        if misfit := self.misfit(area, room):
            return misfit
        slot, most = self.slot_of(room)
        holders = [each for each, part in self.parts.items() if part.room and self.slot_of(part.room)[0] == slot]
        if len(holders) < most:
            return Rejection(room.id, "no-place", "has no doors towards the cells of its neighbours")
        is_for_the_map = room.may_repeat or most == room.spec.max_per_map
        cap = "group" if room.spec.group else "max-per-map" if is_for_the_map else "max-per-run"
        return Rejection(room.id, cap, f"is at its cap, with {', '.join(repr(each) for each in holders[:4])}")

    def _seat(self, area: str, asked: set[object]) -> bool:
        """Gives an area its first free room. Failing that, another area gives one up, if it can take another."""
        full = []
        for room in (room for room in self.races[area] if not self.misfit(area, room)):
            slot, most = self.slot_of(room)
            if len(holders := self._holders.setdefault(slot, [])) < most:
                holders.append(area)
                self.parts[area] = Part.of(room)
                return True
            full.append((slot, room))
        for slot, room in full:
            if slot not in asked:
                asked.add(slot)
                if leaving := next((each for each in self._holders[slot].copy() if self._seat(each, asked)), None):
                    self._holders[slot].remove(leaving)
                    self._holders[slot].append(area)
                    self.parts[area] = Part.of(room)
                    return True
        return False

    def _repeat(self, area: str) -> bool:
        """Gives an area one more copy of a room that sets no cap: the first in its race of those least repeated."""
        rooms = [room for room in self.races[area] if room.may_repeat and not self.misfit(area, room)]
        if not rooms:
            return False
        room = min(rooms, key=self._repeats.__getitem__)
        self._repeats[room] += 1
        self._holders[room].append(area)
        self.repeaters.add(area)
        self.parts[area] = Part.of(room)
        return True

    def _shape(self, area: str) -> str | None:
        return None if area in self.pins else shape_of(self.graph.nodes[area])

    def _generate(self, area: str) -> bool:
        shape, wants = self._shape(area), tuple(self.wants[area].values())
        part = shape and generated(
            self._build.params, shape, wants, self._cells[area], self._chance.about("shape", area)
        )
        if part:
            self.parts[area] = part
        return bool(part)

    def _obstacle(self, area: str) -> Obstacle:
        node, wants = self.graph.nodes[area], tuple(self.wants[area].values())
        rejections = [self.rejection(area, room) for room in self.races[area]] or pool_of(self._build, node).excluded
        reasons = [each.named_clause for each in rejections[:3]]
        if shape := self._shape(area):
            reasons.append(f"no {shape} that was generated has {wants_text(wants)}")
        why = "; ".join(reasons) or f"no room has the id or tag {' or '.join(map(repr, node.rooms))}"
        is_capped = any(each.reason in ("group", "max-per-map", "max-per-run") for each in rejections)
        fix = (
            "Set `max_per_map = 0` in rooms that may repeat, or draw more." if is_capped else "Draw one that suits it."
        )
        return Obstacle("no-room", area, f"has no room: {why}", fix)

    def _choose_sockets(self) -> Sockets | Obstacle:
        """The kind of door at both ends of each passage: the first choice with which every area has a room."""
        rooms = {room for race in self.races.values() for room in race}
        if not any(any(sockets_of(room.hull)) for room in rooms):
            return {}
        order = self.graph.reached(with_secrets=True)
        deepest = 0
        for heeds_caps in (True, False):
            sockets: Sockets = {}
            taken: Counter[object] = Counter()
            stack = [self._socket_choices(order[0], sockets, taken, heeds_caps)]
            for _ in range(_SOCKET_TRIES_FOR_EACH * len(order)):
                if not next(stack[-1], False):
                    stack.pop()
                elif len(stack) == len(order):
                    return sockets
                else:
                    deepest = max(deepest, len(stack))
                    stack.append(self._socket_choices(order[len(stack)], sockets, taken, heeds_caps))
                if not stack:
                    break
        area = next((each for each in order if not self._may_take(each, {})), None)
        if area:
            self.wants[area] = wants_of(self.graph, area, {}, ANY_SOCKET)
            return self._obstacle(area)
        reason = "has no room whose sockets meet those of its neighbours' rooms"
        return Obstacle("sockets-never-meet", order[deepest], reason, "Draw one with doors of both kinds.")

    def _may_take(self, area: str, sockets: Sockets) -> bool:
        wants = tuple(wants_of(self.graph, area, sockets, ANY_SOCKET).values())
        if self._shape(area) and all(want.socket in (None, ANY_SOCKET) for want in wants):
            return True
        return any(Part.of(room).stances(wants) for room in self.races[area])

    def _socket_choices(self, area: str, sockets: Sockets, taken: Counter[object], heeds_caps: bool) -> Iterator[bool]:
        """Decides an area's undecided sockets in each way that suits a room, and undoes it before the next."""
        around = self.graph.around[area]
        undecided = {other: join for other, join in around.items() if join not in sockets}
        for room in [*self.races[area], *([None] if self._shape(area) else [])]:
            slot, most = self.slot_of(room) if room else (area, 1)
            is_kept_back = room and room.source in self._rationed and area not in self.pins
            if is_kept_back or most <= (taken[slot] if heeds_caps else 0):
                continue
            kinds = [(key_of(kind or ""), kind) for kind in (sockets_of(room.hull) if room else [None])]
            choices = [
                [
                    kind
                    for kind in self._chance.about("socket", *join[:2]).shuffled(kinds)
                    if self._may_take(other, {**sockets, join: kind})
                ]
                for other, join in undecided.items()
            ]
            for choice in islice(product(*choices), _SOCKET_CHOICES):
                sockets.update(zip(undecided.values(), choice, strict=True))
                wants = tuple(wants_of(self.graph, area, sockets).values())
                if Part.of(room).stances(wants) if room else not any(want.socket for want in wants):
                    taken[slot] += 1
                    yield True
                    taken[slot] -= 1
                for join in undecided.values():
                    del sockets[join]
