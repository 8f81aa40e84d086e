"""Puts the library's encounters on a chunk's best cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from undercroft.core.chance import Chance, key_of
from undercroft.core.noise import Field
from undercroft.core.space.bitgrid import union
from undercroft.core.space.geometry import Point, Pose, Rect
from undercroft.core.trace import Decision, LazyStep, Rejection, Step
from undercroft.engine.placing.encounters.occupancy import Booking, PlacedEncounter, RoomRecord
from undercroft.engine.placing.encounters.to_measure import MadeToMeasure
from undercroft.engine.placing.stamping import stamp
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.generators.overworld.cells import BITS, WHOLE
from undercroft.generators.overworld.chunk import Chunk, Node
from undercroft.generators.overworld.scoring import Scorer, may_be_hostile, score_overlays
from undercroft.library.drawings.prefab import redraw_decisions
from undercroft.library.drawings.rooms import Link, Room
from undercroft.library.kinds.encounters import Encounter


class Settled(NamedTuple):
    name: str
    encounter: Encounter
    required: bool
    rect: Rect
    link: Link
    entrance: str

    def record(self, dx: int, dy: int) -> RoomRecord:
        """The site as the level lists it, with its chunk's corner at (dx, dy)."""
        doorstep = self.link.tunnel.moved(dx, dy)
        link = self.link._replace(tunnel=doorstep, entrance=doorstep)
        site = Placeholder(self.name, Room(self.name, self.rect.moved(dx, dy), (), (link,)))
        return RoomRecord(
            site, PlacedEncounter(self.encounter, self.required, site.rect, self.entrance, site.approaches[0])
        )


class SitePlacer(MadeToMeasure):
    def __init__(self, chunk: Chunk, scorer: Scorer) -> None:
        super().__init__(chunk.build, f"Chunk {chunk.name}", "site")
        self._chunk, self._scorer = chunk, scorer
        self._offers: dict[Placeholder, tuple[Pose, Field]] = {}
        self._last_sizes: dict[Encounter, Point] = {}
        """The size of each encounter as it was turned when it last asked for land."""
        self.settled: list[Settled] = []

    def holding(self, encounter: Encounter, chance: Chance) -> list[Placeholder]:
        chunk, spec = self._chunk, encounter.spec
        chance = chance.about("pose", encounter.key)
        pose = Pose(encounter.box, chance.below(4, "turns"), spec.mirror and chance.comes_up(50, "mirror"), (0, 0))
        rect = self._scorer.best(pose.target[2:], spec.near, spec.far, self._shunned(encounter))
        if rect is None:
            self._last_offers[encounter], self._last_sizes[encounter] = None, pose.target[2:]
            return []
        name = f"{chunk.name}/site-{len(self.settled) + 1}"
        site = self._last_offers[encounter] = Placeholder(name, Room(name, rect, (), ()))
        self._offers[site] = Pose(encounter.box, pose.turns, pose.mirrored, rect[:2]), self._scorer.last
        return [site]

    def _placeless(self, encounter: Encounter) -> Rejection:
        size = f"{encounter.box.width}×{encounter.box.height}"
        if not (self._shunned(encounter) and self._scorer.best(self._last_sizes[encounter])):
            return Rejection(encounter.id, "no-room", f"is {size}, and no free land is that large")
        ((_, distance),) = self._shunned(encounter)
        rule = "its `min_from_start`" if distance == encounter.spec.min_from_start else "the recipe's `safe_distance`"
        detail = f"must be over {distance} cells from the start by {rule}, and no free land of {size} is"
        return Rejection(encounter.id, "near-start", detail)

    def room_decisions(self, encounter: Encounter, site: Placeholder, also: Sequence[Rejection] = ()) -> list[Decision]:
        wishes = [f"near a {what}" for what in encounter.spec.near]
        wishes += [f"far from any {what}" for what in encounter.spec.far]
        detail = f"the best of the scored cells{', for a site that asks to be ' * bool(wishes)}{', '.join(wishes)}"
        return [Decision("room", site.id, detail), *redraw_decisions(self._rolls[encounter, site][1])]

    def _shunned(self, encounter: Encounter) -> list[tuple[Point, int]]:
        build, start = self._chunk.build, self._chunk.start
        if start is None:
            return []
        entries = (meaning.entry for meaning in encounter.drawing.meanings.values())
        # Any slot counts as hostile, so that no piece moves its parent.
        is_risky = encounter.drawing.slot_cells or may_be_hostile(build.plan, entries, build.difficulty)
        safe = build.params.safe_distance if is_risky else 0
        return [(start, distance)] if (distance := max(safe, encounter.spec.min_from_start)) else []

    def _settle(self, booking: Booking) -> LazyStep:
        """Stamp a booked site. What it does not draw stays open country, and only locked or secret parts get walls."""
        chunk, build, (encounter, site, roll, required, decisions, _) = self._chunk, self._build, booking
        (pose, scores), box, palette = self._offers[site], encounter.box, self._build.palette
        chunk.level_ground(site.rect)
        rolls, tiles, verdict = stamp(build, site.id, encounter, roll, pose, over=True)
        if required:
            build.protection.placements.add(site.id)
        drawn = np.zeros((WHOLE.height, WHOLE.width), dtype=np.bool_)
        drawn[site.rect.slices] = tiles != palette.earth
        chunk.lay(BITS.pack(drawn & (chunk.canvas.tiles() == palette.floor)), "dirt")

        column = box.x + build.chance.about(site.id).shuffled((key_of(x), x) for x in sorted(encounter.ways_in))[0]
        at = pose.point(column, box.bottom)
        layers, own = verdict.layers, encounter.drawing.bits
        public = own.flood(
            own.bit(column, box.bottom - 1), layers.passable & ~layers.hidden & ~union(layers.locks.values())
        )
        private = BITS.of(pose.point(*cell) for cell in own.cells(layers.passable & ~public))
        walls = BITS.around(private) & ~BITS.pack(drawn) & ~BITS.bit(*at)
        chunk.lay(walls, palette.tiles[palette.roles.wall])
        chunk.built |= BITS.rect(site.rect) | walls
        self._scorer.take(site.rect.grown(bool(walls)))

        shuns_roads = "road" in encounter.spec.far
        chunk.nodes.append(Node(site.id, "site", at, shuns_roads))
        link = Link(pose.side("south"), pose.side("south"), Rect(*at, 1, 1), Rect(*at, 1, 1))
        self.settled.append(
            Settled(site.id, encounter, required, site.rect, link, chunk.tile("grass" if shuns_roads else "road").id)
        )
        label = f"{encounter.name} takes the best cell of chunk {chunk.name}"
        return lambda: Step("place", label, [*decisions, *rolls], score_overlays(scores, site.rect), site.id)
