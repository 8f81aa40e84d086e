"""Drawn rooms, and plots for required encounters, as shapes for accretion to join."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from undercroft.core.bitgrid import BitGrid
from undercroft.core.chance import Chance, key_of
from undercroft.core.geometry import Pose
from undercroft.core.level import Placement
from undercroft.core.trace import Decision, Rejection
from undercroft.generators.build import Build
from undercroft.generators.contents import stamp
from undercroft.generators.dungeon.fitting import Doorstep, Joint, tightest
from undercroft.generators.dungeon.ground import Ground
from undercroft.generators.encounters.required import Need
from undercroft.generators.encounters.sites import Site
from undercroft.library.chamber import Chamber
from undercroft.library.encounter import Encounter
from undercroft.library.prefab import bad_roll_rejection, redraw_decisions
from undercroft.library.rooms import Link, Room


class _Posed(NamedTuple):
    cells: int
    public: int
    """What is reached from its way in with no lock or secret, in every roll. Other rooms may join it there."""
    doorsteps: list[Doorstep]


def _posed(room: Chamber, bits: BitGrid, pose: Pose) -> _Posed:
    drawing, own = room.drawing, room.drawing.bits
    ways_in = own.of((room.box.x + x, room.box.bottom - 1) for x in room.ways_in)
    plain = drawing.always(lambda each: each.passable and not each.hidden and not each.entry.lock)
    public = own.flood(ways_in & plain & -(ways_in & plain), plain)
    cells, turned, steps = (
        [pose.point(*cell) for cell in own.cells(each)]
        for each in (drawing.maybe(lambda meaning: not meaning.blank), public, ways_in & public)
    )
    return _Posed(bits.of(cells), bits.of(turned), [Doorstep(bits.bit(*at), pose.side("south")) for at in steps])


def _poses(chamber: Chamber, ground: Ground, chance: Chance) -> Iterator[Pose]:
    mirrored = chamber.spec.mirror and chance.comes_up(50, "mirror")
    for turns in chance.shuffled((key_of(turns), turns) for turns in range(4)):
        pose = Pose(chamber.box, turns, mirrored, (0, 0))
        if pose.target.width <= ground.bits.width - 2 and pose.target.height <= ground.bits.height - 2:
            yield pose


class DrawnRooms:
    def __init__(self, build: Build[Any], ground: Ground) -> None:
        self._build, self._ground = build, ground
        self._given_up: set[Chamber] = set()
        self.rejected: list[Rejection] = []

    def join_one(self, name: str, chance: Chance) -> tuple[Chamber, Joint, list[Decision]] | None:
        """The first in the race that fits. One that does not leaves nothing behind."""
        build = self._build
        for room in chance.about("drawn").race(build.plan.rooms(build.depth, build.flags).entrants):
            if build.caps.left(room) > 0 and room not in self._given_up:
                if joined := self.join(room, name, chance):
                    return room, *joined
                self._given_up.add(room)
        return None

    def join(self, room: Chamber, name: str, chance: Chance) -> tuple[Joint, list[Decision]] | None:
        build, ground, bits = self._build, self._ground, self._ground.bits
        chance = chance.about("room", room.key)
        for pose in _poses(room, ground, chance):
            posed: _Posed = build.plan.derived.get(
                ("posed", room, pose.turns, pose.mirrored), partial(_posed, room, bits, pose)
            )
            # Its whole box, since its parts need not touch and a shape must not wrap round the map's edge.
            if joint := tightest(ground, bits.rect(pose.target), posed.doorsteps, chance):
                break
        else:
            self.rejected.append(Rejection(room.id, "no-room", f"needs {room.box.width}×{room.box.height} of earth"))
            return None
        roll, redrawn = room.sound_roll(chance, build.progress)
        if roll is None:
            self.rejected.append(bad_roll_rejection(room.id, redrawn))
            return None
        pose = Pose(room.box, pose.turns, pose.mirrored, bits.point(1 << joint.shift))
        placement = Placement(name, room.ref, pose.target, pose.turns, pose.mirrored, room.box[:2])
        ground.paint(build.canvas)
        rolls = stamp(build, placement, room, roll, pose, over=True)
        cells = posed.cells << joint.shift
        ground.carved |= cells
        ground.claimed |= cells
        ground.open |= posed.public << joint.shift
        ground.wall_in(cells)
        ground.paint(build.canvas)
        # A roll may leave earth inside it. Walls are put off until tiles are read, and lakes will close open cells.
        build.canvas.add_walls(pose.target.grown(1))
        build.canvas.tiles()
        return joint, [*redraw_decisions(redrawn), *rolls]


class Plots:
    """Earth that is set aside while there is plenty, so that what the recipe requires is sure of a room."""

    def __init__(self, build: Build[Any], ground: Ground, needs: Sequence[Need]) -> None:
        self._build, self._ground = build, ground
        self._waiting = list(needs)
        self.sites: dict[Site, Encounter] = {}

    def set_aside(self, chance: Chance, *, all_at_once: bool) -> Iterator[Site]:
        for need in self._waiting.copy():
            options = (self._plot(each, chance) for each in need.candidates if self._has_copy_left(each))
            if site := next(filter(None, options), None):
                self._waiting.remove(need)
                yield site
                if not all_at_once:
                    return

    def _has_copy_left(self, encounter: Encounter) -> bool:
        group, build = encounter.spec.group, self._build
        rivals = sum(
            each is encounter or (group is not None and each.spec.group == group) for each in self.sites.values()
        )
        return rivals < max(build.caps.left(encounter), bool(build.force and build.force.prefab == encounter.ref))

    def _plot(self, encounter: Encounter, chance: Chance) -> Site | None:
        ground, bits, box = self._ground, self._ground.bits, encounter.box
        chance = chance.about("plot", len(self.sites), encounter.key)
        lanes = min(encounter.berths, default=0)
        for pose in _poses(encounter, ground, chance) if lanes else ():
            columns = [x for x in range(box.width) if encounter.berths[lanes][0] >> x & 1]
            ends = ([pose.point(box.x + x + lane, box.bottom - 1) for lane in (0, lanes - 1)] for x in columns)
            doorsteps = [Doorstep(bits.bit(*min(pair)), pose.side("south"), lanes) for pair in ends]
            if joint := tightest(ground, bits.rect(pose.target), doorsteps, chance):
                rect, doorway = pose.target.moved(*bits.point(1 << joint.shift)), bits.box(joint.doorway)
                landing = bits.moved(joint.doorway, joint.side)
                ground.carved |= bits.rect(rect) | joint.doorway
                ground.claimed |= bits.rect(rect) | joint.doorway | landing
                ground.kept |= landing
                links = (Link(joint.side, joint.side, doorway, doorway),)
                name = f"plot-{len(self.sites) + 1}"
                site = Site(name, Room(name, rect, tuple(encounter.spec.room_tags), links))
                self.sites[site] = encounter
                return site
        return None
