"""Drawn rooms, and plots for required encounters, as shapes for accretion to join."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from undercroft.core.chance import Chance, key_of
from undercroft.core.level import Placement
from undercroft.core.memo import kept
from undercroft.core.space.bitgrid import BitGrid, CellSet, lowest, union
from undercroft.core.space.geometry import Point, Pose
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.caps import CAPS
from undercroft.engine.build.cells import marked
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.safety import may_hold_danger, unsafe_around
from undercroft.engine.placing.encounters.required import Need
from undercroft.engine.placing.stamping import stamp
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.generators.dungeon.fitting import Doorstep, Joint, tightest
from undercroft.generators.dungeon.ground import Ground
from undercroft.generators.dungeon.params import DungeonParams
from undercroft.library.drawings.drawn_room import DrawnRoom
from undercroft.library.drawings.prefab import Roll, bad_roll_rejection, redraw_decisions
from undercroft.library.drawings.rooms import Link, Room
from undercroft.library.kinds.encounters import Encounter


class _Posed(NamedTuple):
    cells: CellSet
    public: CellSet
    """What is reached from its way in with no lock or secret, in every roll. Other rooms may join it there."""
    bare: CellSet
    """The public floor that has nothing on it."""
    doorsteps: list[Doorstep]


class _Fitted(NamedTuple):
    """A room that is sure of its place."""

    room: DrawnRoom
    pose: Pose
    posed: _Posed
    shift: int
    joint: Joint | None
    """None for the dungeon's first room."""
    roll: Roll
    redrawn: list[Rejection]


class Laid(NamedTuple):
    room: DrawnRoom
    joint: Joint | None
    is_secret: bool
    rolls: list[Decision]
    cells: CellSet


@kept(32, key=lambda bits, pose: (bits.width, bits.height, pose.turns, pose.mirrored))
def _posed(room: DrawnRoom, bits: BitGrid, pose: Pose) -> _Posed:
    drawing, own = room.drawing, room.drawing.bits
    ways_in = own.of((room.box.x + x, room.box.bottom - 1) for x in room.ways_in)
    plain = drawing.always(lambda each: each.passable and not each.hidden and not each.entry.lock)
    # By straight moves, as all that the dungeon counts as open is joined.
    public = BitGrid(own.width, own.height).flood(lowest(ways_in & plain), plain)
    bare = public & drawing.always(lambda each: each.floor and not each.places and not each.entry.opens)
    bare &= ~union(map(own.rect, drawing.layers(next(room.trial_rolls())).footprints))

    def turned(cells: CellSet) -> list[Point]:
        return [pose.point(*cell) for cell in own.cells(cells)]

    # A room whose every way in is hidden is a secret as a whole.
    doorsteps = [Doorstep(bits.bit(*at), pose.side("south")) for at in turned(ways_in & public or ways_in)]
    drawn = drawing.maybe(lambda meaning: not meaning.blank)
    return _Posed(bits.of(turned(drawn)), bits.of(turned(public)), bits.of(turned(bare)), doorsteps)


def _poses(room: DrawnRoom, ground: Ground, chance: Chance) -> Iterator[Pose]:
    mirrored = room.spec.mirror and chance.comes_up(50, "mirror")
    for turns in chance.shuffled((key_of(turns), turns) for turns in range(4)):
        pose = Pose(room.box, turns, mirrored, (0, 0))
        if pose.target.width <= ground.bits.width - 2 and pose.target.height <= ground.bits.height - 2:
            yield pose


class DrawnRooms:
    def __init__(self, build: Build[DungeonParams], ground: Ground) -> None:
        self._build, self._ground = build, ground
        self.pool = build.plan.rooms(build.difficulty, build.flags)
        start = build.level.start
        self._near_start = unsafe_around(build, [start] if start else [])
        """The cells within the safe distance of a start that was dealt. Any other start is chosen after the rooms."""
        self._given_up: set[DrawnRoom] = set()
        self._drawn: list[str] = []
        self._was_first = False
        self.rejected: list[Rejection] = []
        self._inquiry = inquiry = build.inquiry("rooms")
        self._subject = None
        if inquiry.enter(self.pool):
            self._subject = next(room for _, _, room in self.pool.entrants if room.source is inquiry.subject)
            if build.caps.left(self._subject) <= 0:
                inquiry.bar(build.caps.refusal(self._subject))

    def lay_one(self, name: str, chance: Chance) -> Laid | None:
        """The first in the race that fits. One that does not leaves nothing behind."""
        is_first = not self._ground.carved
        if self._subject:
            self._inquiry.try_as_leader(partial(self._attempt, self._subject, chance), again=self._was_first)
        self._was_first = is_first
        for room in chance.about("drawn").race(self.pool.entrants):
            if room in self._given_up:
                continue
            fitted = self._attempt(room, chance)
            if isinstance(fitted, _Fitted):
                self._drawn.append(room.id)
                return self._lay(fitted, name, "by weight")
            self._inquiry.turned_down(room.source, fitted)
            if fitted.reason not in CAPS:
                self.rejected.append(fitted)
            # One that cannot be the first may still be joined.
            if not is_first:
                self._given_up.add(room)
        return None

    def force(self, room: DrawnRoom, chance: Chance) -> Laid | Rejection:
        fitted = self._fit(room, chance)
        return self._lay(fitted, "forced", "forced") if isinstance(fitted, _Fitted) else fitted

    def conclude(self) -> None:
        no_race = "shape", "No room of this level was to be a drawn one: `accretion.shapes` gave other shapes."
        self._inquiry.conclude(self._drawn, lambda: no_race)

    def _attempt(self, room: DrawnRoom, chance: Chance) -> _Fitted | Rejection:
        caps = self._build.caps
        return self._fit(room, chance) if caps.left(room) > 0 else caps.refusal(room)

    def _fit(self, room: DrawnRoom, chance: Chance) -> _Fitted | Rejection:
        build, ground, bits = self._build, self._ground, self._ground.bits
        chance, joint = chance.about("room", room.key), None
        for pose in _poses(room, ground, chance):
            posed = _posed(room, bits, pose)
            if not ground.carved:
                if posed.bare.bit_count() < 2:
                    return Rejection(room.id, "no-stairs", "has no two cells of bare floor for a first room's stairs")
                shift = (bits.height - pose.target.height) // 2 * bits.stride + (bits.width - pose.target.width) // 2
                break
            # Its whole box, since its parts need not touch and a shape must not wrap round the map's edge.
            box = bits.rect(pose.target)
            joint = tightest(ground, box, posed.doorsteps, chance, ground.for_stairs)
            if joint and (box << joint.shift) & self._near_start and may_hold_danger(build, room):
                joint = tightest(ground, box, posed.doorsteps, chance, ground.for_stairs | self._near_start)
            if joint:
                shift = joint.shift
                break
        else:
            return Rejection(room.id, "no-room", f"needs {room.box.width}×{room.box.height} of earth")
        roll, redrawn = room.sound_roll(chance, build.progress)
        if roll is None:
            return bad_roll_rejection(room.id, redrawn)
        return _Fitted(room, pose, posed, shift, joint, roll, redrawn)

    def _lay(self, fitted: _Fitted, name: str, why: str) -> Laid:
        build, ground = self._build, self._ground
        room, pose, posed, shift, joint, roll, redrawn = fitted
        self._inquiry.chosen(room.source, why)
        pose = Pose(room.box, pose.turns, pose.mirrored, ground.bits.point(1 << shift))
        placement = Placement(name, room.ref, pose.target, pose.turns, pose.mirrored, room.box[:2])
        ground.paint(build.canvas)
        rolls = stamp(build, placement, room, roll, pose, over=True).decisions
        cells = posed.cells << shift
        ground.carved |= cells
        ground.claimed |= cells
        ground.open |= posed.public << shift
        ground.drawn_floor |= posed.bare << shift
        if joint is None:
            ground.first_room_floor = posed.bare << shift
        ground.wall_in(cells)
        ground.paint(build.canvas)
        # A roll may leave earth inside it.
        build.canvas.add_walls(pose.target.grown(1))
        return Laid(room, joint, not posed.public, [*redraw_decisions(redrawn), *rolls], cells)


class ReservedRooms:
    """Earth that is set aside while there is plenty, so that what the recipe requires is sure of a room."""

    def __init__(self, build: Build[DungeonParams], ground: Ground, needs: Sequence[Need]) -> None:
        self._build, self._ground = build, ground
        self._waiting, self._start = list(needs), build.level.start
        self.rooms: dict[Placeholder, Encounter] = {}

    def set_aside(self, chance: Chance, *, all_at_once: bool) -> Iterator[Placeholder]:
        for need in self._waiting.copy():
            options = (self._reserve(each, chance) for each in need.candidates if self._has_copy_left(each))
            if room := next(filter(None, options), None):
                self._waiting.remove(need)
                yield room
                if not all_at_once:
                    return

    def _has_copy_left(self, encounter: Encounter) -> bool:
        group, build = encounter.spec.group, self._build
        rivals = sum(
            each is encounter or (group is not None and each.spec.group == group) for each in self.rooms.values()
        )
        return rivals < max(build.caps.left(encounter), bool(build.force and build.force.prefab == encounter.ref))

    def _reserve(self, encounter: Encounter, chance: Chance) -> Placeholder | None:
        ground, bits, box = self._ground, self._ground.bits, encounter.box
        chance = chance.about("plot", len(self.rooms), encounter.key)
        lanes, avoid = min(encounter.link_columns, default=0), ground.for_stairs
        if self._start and encounter.spec.min_from_start:
            avoid |= bits.pack(marked(self._build.canvas.passable(), [self._start], encounter.spec.min_from_start + 1))
        for pose in _poses(encounter, ground, chance) if lanes else ():
            columns = [x for x in range(box.width) if encounter.link_columns[lanes][0] >> x & 1]
            ends = ([pose.point(box.x + x + lane, box.bottom - 1) for lane in (0, lanes - 1)] for x in columns)
            doorsteps = [Doorstep(bits.bit(*min(pair)), pose.side("south"), lanes) for pair in ends]
            if joint := tightest(ground, bits.rect(pose.target), doorsteps, chance, avoid):
                rect, doorway = pose.target.moved(*bits.point(1 << joint.shift)), bits.box(joint.doorway)
                landing = bits.moved(joint.doorway, joint.side)
                ground.carved |= bits.rect(rect) | joint.doorway
                ground.claimed |= bits.rect(rect) | joint.doorway | landing
                ground.kept |= landing
                links = (Link(joint.side, joint.side, doorway, doorway),)
                name = f"plot-{len(self.rooms) + 1}"
                room = Placeholder(name, Room(name, rect, tuple(encounter.spec.room_tags), links))
                self.rooms[room] = encounter
                return room
        return None
