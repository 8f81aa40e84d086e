"""Inserts one encounter into its room, in four traced steps."""

from collections.abc import Iterator

from undercroft.core.chance import Entrant, key_of
from undercroft.core.memo import kept
from undercroft.core.problems import counted
from undercroft.core.space.geometry import Pose, Rect
from undercroft.core.trace import Decision, LazyStep, Overlay, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.encounters.occupancy import Booking, Occupancy, PlacedEncounter
from undercroft.engine.placing.stamping import stamp
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.placeholders import fit
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.models.fields import Progress, slide


def insert(build: Build[EncounterParams], occupancy: Occupancy, booking: Booking) -> Iterator[LazyStep]:
    insertion = _Insertion(build, booking)
    canvas, approach, box = build.canvas, insertion.approach, insertion.pose.target
    yield insertion.tell_room

    if booking.room.clears is not None:
        canvas.paint_where(canvas.bounds, booking.room.clears, build.palette.earth)
        canvas.wall_whole_map_later(canvas.bounds)
    canvas.paint(approach.tunnel, build.palette.floor)
    yield insertion.tell_link
    yield insertion.tell_earth

    encounter, room, pose = booking.encounter, booking.room, insertion.pose
    rolls = stamp(build, room.id, encounter, booking.roll, pose).decisions
    canvas.paint(approach.entrance, ord(build.palette.tiles[insertion.entrance].glyph))
    canvas.wall_whole_map_later(box.union(approach.tunnel).grown(1))
    if booking.required:
        build.protection.placements.add(room.id)
    occupancy.occupy(room, PlacedEncounter(encounter, booking.required, box, insertion.entrance, approach))
    yield lambda: insertion.tell_place(rolls)


@kept(64)
def _entrances(encounter: Encounter, progress: Progress) -> list[Entrant[str]]:
    """The tiles that an encounter's entrance may be, with their weights."""
    return [(key_of(f"entrance {tile}"), slide(weight, progress), tile) for tile, weight in encounter.entrance.items()]


class _Insertion:
    """Chooses an encounter's link, position and entrance in its room, and words those choices for the trace."""

    def __init__(self, build: Build[EncounterParams], booking: Booking) -> None:
        self._booking = booking
        encounter, approaches = booking.encounter, booking.room.approaches
        chance = build.chance.about("insert", booking.room.id, encounter.key)

        self._fit = fit(encounter, booking.room)
        links = [each for each in self._fit.links if booking.link in (None, approaches[each.approach].id)]
        if len(links) > 1:
            links = chance.shuffled([(approaches[each.approach].key, each) for each in links])
        link = self._link = links[0]
        self.approach = approaches[link.approach]
        mirrored = bool(chance.below(2, "mirror")) if len(link.offsets) > 1 else next(iter(link.offsets))
        offsets = link.offsets[mirrored]
        self._offset = offsets[chance.below(len(offsets), "offset")]

        _, _, width, height = encounter.box
        frame = self.approach.frame
        target = frame.rect(Rect(self._offset, self.approach.deep - height, width, height))
        self.pose = Pose(encounter.box, frame.turns, mirrored, (target.x, target.y))
        self._entrances = _entrances(encounter, build.progress)
        self.entrance = chance.winner(self._entrances)

    def tell_room(self) -> Step:
        encounter, room = self._booking.encounter, self._booking.room
        overlays = [Overlay("room", [room.rect]), Overlay("links", [each.tunnel for each in room.approaches])]
        return Step("room", f"{encounter.name} finds the room {room.id}", self._booking.decisions, overlays, room.id)

    def tell_link(self) -> Step:
        encounter, room, approach = self._booking.encounter, self._booking.room, self.approach
        offsets = self._link.offsets
        mirroring = "it fits either way" if len(offsets) > 1 else "only this way fits"
        places = ", ".join(map(str, offsets[self.pose.mirrored]))
        decisions = [
            Decision(
                "link",
                approach.id,
                f"{len(self._fit.links)} of {len(room.approaches)} links fit",
                self._fit.rejected_links,
            ),
            Decision(
                "mirror",
                "yes" if self.pose.mirrored else "no",
                mirroring if encounter.spec.mirror else "`mirror` is off",
            ),
            Decision("offset", str(self._offset), f"every lane meets an open cell at {places}"),
        ]
        label = f"The link '{approach.id}' opens, and {encounter.name} is set against the {approach.side} side"
        return Step("link", label, decisions, [Overlay("room", [room.rect]), *self._overlays()], room.id)

    def tell_earth(self) -> Step:
        room = self._booking.room
        spare = room.rect.without(self.pose.target)
        label = f"The rest of {room.id} stays earth: {counted(sum(r.width * r.height for r in spare), 'cell')}"
        return Step("earth", label, (), [Overlay("earth", spare), *self._overlays()], room.id)

    def tell_place(self, rolls: list[Decision]) -> Step:
        encounter, room = self._booking.encounter, self._booking.room
        weights = ", ".join(f"{tile} {weight:.4g}" for _, weight, tile in self._entrances)
        decisions = [Decision("entrance", self.entrance, f"by weight: {weights}"), *rolls]
        return Step("place", f"{encounter.name} goes into {room.id}", decisions, self._overlays(), room.id)

    def _overlays(self) -> list[Overlay]:
        return [Overlay("box", [self.pose.target]), Overlay("link", [self.approach.tunnel])]
