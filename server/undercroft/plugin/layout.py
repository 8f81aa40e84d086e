"""Places the drawn rooms, placeholder rooms, doorways and locks of a plug-in's generator, and refuses its mistakes."""

from collections.abc import Collection
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from undercroft.core.chance import Chance
from undercroft.core.extensions.blame import MEND_THE_PLUGIN, PLUGIN_FAILED, culprit
from undercroft.core.level import Lock
from undercroft.core.problems import did_you_mean, quoted
from undercroft.core.space.geometry import OUTWARD, SIDES, Point, Pose, Rect, Side
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.safety import may_hold_danger, safe_radius
from undercroft.engine.placing.doors import add_lock, doorway_cells
from undercroft.engine.placing.drawn_rooms import RoomChoice, RoomChooser, poses_within, room_cells
from undercroft.engine.placing.encounters.earth_rooms import LONGEST_LINK, earth_finder, rooms_in_earth
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.library.drawings.drawn_room import DrawnRoom
from undercroft.library.drawings.rooms import Room

Placeholders = Literal["found", "offered", "both"]
"""A generator's placeholder rooms are found in the earth that it leaves, or offered by it, or both."""


class PlacedRoom(NamedTuple):
    """A drawn room as it lies in the level. `doorways` are the cells just outside its way in.

    `floor` are its bare cells that are behind no lock or secret. It `is_secret` if its whole way in is hidden.
    """

    id: str
    rect: tuple[int, int, int, int]
    doorways: list[tuple[int, int]]
    floor: list[tuple[int, int]]
    is_secret: bool


class RoomRequest(NamedTuple):
    """The arguments of `Builder.add_room`, and the start if it has been set."""

    area: Rect
    facing: Side
    among: Collection[str] | None
    tag: str | None
    start: Point | None

    def refusal(self, room: DrawnRoom) -> Rejection | None:
        if (self.among is None or room.id in self.among) and self.tag in (None, *room.spec.tags):
            return None
        return Rejection(room.id, "among", "is not among those asked for")


class Layout:
    def __init__(self, build: Build[Params], placeholders: Placeholders) -> None:
        self._build, self._canvas, self._placeholders = build, build.canvas, placeholders
        self._chooser = RoomChooser(build) if "rooms" in build.plan.generator.folders else None
        self._requests = 0
        self._why_not_forced = "the generator asked for no room"
        self._offered: list[tuple[Room, Side]] = []
        self._taken: list[Rect] = []
        """The boxes of the drawn rooms, and the placeholder rooms with the ring that their walls need."""
        self._private = 0
        """The cells of drawn rooms that no doorway may meet."""

    def add_room(self, request: RoomRequest) -> tuple[PlacedRoom | None, list[Decision]]:
        build, chooser, known = self._build, self._chooser, self._build.plan.library.folder("rooms")
        if chooser is None:
            raise ValueError("a generator that adds rooms must be declared with `rooms=True`")
        if unknown := sorted({*(request.among or ())} - known.keys()):
            raise ValueError(f"there is no room {quoted(unknown[0])}. {did_you_mean(str(unknown[0]), known)}")
        self._require_free(request.area, request.facing)
        self._requests += 1
        chance, find_pose = build.chance.about("room", self._requests), partial(self._find_pose, request)
        if chooser.forced:
            outcome = chooser.force(chooser.forced, chance, find_pose)
            if not isinstance(outcome, Rejection):
                return self._stamp(outcome, "was forced", [])
            self._why_not_forced = f"in {list(request.area)}, the last area tried: {outcome.detail.rstrip('.')}"
        unwanted = {room for _, _, room in chooser.pool.entrants if request.refusal(room)}
        choice, refused = chooser.draw(chance, find_pose, unwanted, may_fit_now=True)
        rejected = [*refused.values(), *(chooser.pool.excluded if self._requests == 1 else ())]
        if choice is None:
            return None, [Decision("drawn room", None, f"none could be used in {list(request.area)}", rejected)]
        return self._stamp(choice, "was drawn by weight", rejected)

    def offer_room(self, area: Rect, facing: Side, tags: tuple[str, ...]) -> None:
        if self._placeholders == "found":
            raise ValueError('a generator that offers rooms must be declared with `placeholders="offered"` or "both"')
        self._require_free(area, facing)
        self._offered.append((Room(f"offered-{len(self._offered) + 1}", area, tags, ()), facing))
        self._taken.append(area.grown(1))

    def require_doorway(self, cell: Point) -> None:
        bits = self._canvas.bits
        opened, bit = bits.pack(self._canvas.passable()), bits.bit(*cell)
        if not bit & doorway_cells(bits, opened, bits.everything & ~opened):
            needs = "it needs open cells on two opposite sides, and solid ones on the other two"
            raise ValueError(f"a doorway at {list(cell)} joins nothing: {needs}")
        if bits.beside(bit) & opened & self._private:
            part = "a part of a drawn room that is locked, hidden or sealed, or that a roll may close"
            raise ValueError(f"a doorway at {list(cell)} would open {part}. Use one of the room's `doorways`")

    def add_lock(self, cells: list[Point], key: Point) -> Lock:
        if cell := next((each for each in cells if not self._canvas.is_passable(each)), None):
            raise ValueError(f"{list(cell)} cannot be locked, since it is not open. Cut a doorway there first")
        return add_lock(self._canvas, f"{self._build.author}/lock", cells, key)

    def finish(self) -> None:
        """Ends "Why not?" for rooms, and fails the level if a forced room has found no place."""
        if self._chooser is None:
            return
        self._chooser.conclude("generator", "The generator asked for no drawn room here.")
        if room := self._chooser.forced:
            message = f"The forced room, '{room.id}', found no place ({self._why_not_forced})."
            raise self._build.failure("does-not-fit", message, "Shrink it, or try another seed or recipe.")

    def placeholders(self) -> list[Placeholder]:
        """Returns the offered rooms with their links, and then those that are found in the earth that is left."""
        build, finder, offered = self._build, earth_finder(self._build), []
        for room, _ in self._offered:
            finder.reserve(room.rect, [])
        for room, side in self._offered:
            link, is_solid = finder.link(room.rect, side, LONGEST_LINK), self._is_solid(room.rect)
            if not (link and is_solid):
                lack = f"no bare ground outside drawn rooms lies within {LONGEST_LINK} solid cells of its {side} side"
                fault = f"it joins nothing: {lack}" if is_solid else "then dug in it or beside it"
                message = f"The {culprit(build.plan.generator)} offered the room {list(room.rect)}, and {fault}."
                raise build.failure(PLUGIN_FAILED, message, MEND_THE_PLUGIN, ("generator",))
            finder.reserve(room.rect, [link])
            offered.append(Placeholder(room.id, room._replace(links=(link,))))
        return offered if self._placeholders == "offered" else offered + rooms_in_earth(finder)

    def _find_pose(self, request: RoomRequest, room: DrawnRoom, chance: Chance) -> Pose | Rejection:
        """Sets the room in the area's top left corner, or against its far side if that is the one it faces."""
        area, facing, _, _, start = request
        if refusal := request.refusal(room):
            return refusal
        pose = next((each for each in poses_within(room, area[2:], chance) if each.side("south") == facing), None)
        if pose is None:
            across, deep = area[2:] if facing in ("north", "south") else (area.height, area.width)
            return Rejection(room.id, "no-room", f"needs {room.box.width}×{room.box.height}, and has {across}×{deep}")
        x = area.right - pose.target.width if facing == "east" else area.x
        y = area.bottom - pose.target.height if facing == "south" else area.y
        pose = room.pose(pose.turns, pose.mirrored, (x, y))
        distance = pose.target.distance_to(start) if start else 0
        if distance < safe_radius(self._build) and may_hold_danger(self._build, room):
            where = "the start" if start else "a start that is not set yet"
            return Rejection(room.id, "near-start", f"would put a possible danger within `safe_distance` of {where}")
        return pose

    def _stamp(
        self, choice: RoomChoice[Pose], why: str, rejected: list[Rejection]
    ) -> tuple[PlacedRoom, list[Decision]]:
        room, pose, bits = choice.room, choice.spot, self._canvas.bits
        name, rect = f"room-{len(self._taken) - len(self._offered) + 1}", pose.target
        rolls = choice.stamp(self._build, name, pose)
        cells = room_cells(room, bits, pose)
        drawn, public, bare = cells.moved(bits, rect[:2])
        ways_in, (dx, dy) = [(rect.x + x, rect.y + y) for x, y in cells.ways_in], OUTWARD[pose.side("south")]
        self._taken.append(rect)
        self._private |= drawn & ~public & ~bits.of(ways_in)
        # A big thing from a table may have taken floor that is bare in the drawing.
        floor = bits.cells(bare & ~bits.of(self._canvas.covered()))
        placed = PlacedRoom(room.id, rect, sorted((x + dx, y + dy) for x, y in ways_in), floor, not public)
        chosen = Decision("drawn room", room.id, f"the room {room.id} {why}", rejected)
        return placed, [chosen, Decision("placement", name, f"it lies at {list(rect)}"), *rolls]

    def _require_free(self, area: Rect, facing: Side) -> None:
        if facing not in SIDES:
            raise ValueError(f"a room faces north, east, south or west, not {quoted(facing)}")
        if other := next(filter(area.overlaps, self._taken), None):
            raise ValueError(f"{list(area)} overlaps the room that takes up {list(other)}")
        if area.grown(1).clipped(*self._canvas.bounds[2:]) != area.grown(1):
            raise ValueError(f"{list(area)} reaches the map's border, where a room's wall must go")
        if not self._is_solid(area):
            raise ValueError(f"{list(area)} must be bare earth or wall, with no open cell beside it")

    def _is_solid(self, area: Rect) -> bool:
        palette, tiles = self._build.palette, self._canvas.tiles()
        return bool(
            np.isin(tiles[area.slices], (palette.earth, palette.wall)).all()
            and not palette.passable.take(tiles[area.grown(1).slices]).any()
            and not any(map(area.holds, self._canvas.covered()))
        )
