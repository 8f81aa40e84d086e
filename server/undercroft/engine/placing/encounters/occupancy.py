"""The placeholder rooms of one level, and what each has been given."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from undercroft.core.chance import Chance
from undercroft.core.level import Level, contents_of
from undercroft.core.problems import counted
from undercroft.core.space.geometry import Rect
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.placeholders import Approach, Placeholder, fit, misfits_text, needs_text, rooms_holding
from undercroft.library.drawings.prefab import Roll, bad_roll_rejection, redraw_decisions
from undercroft.library.kinds.encounters import Encounter


class PlacedEncounter(NamedTuple):
    encounter: Encounter
    required: bool
    rect: Rect
    entrance: str
    approach: Approach

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.encounter.id,
            "category": self.encounter.spec.category,
            "required": self.required,
            "rect": [*self.rect],
            "entrance": self.entrance,
            "link": {"id": self.approach.id, "rect": [*self.approach.tunnel]},
        }


class RoomRecord(NamedTuple):
    room: Placeholder
    placed: PlacedEncounter | None

    def to_dict(self) -> dict[str, Any]:
        room, placed = self
        return {
            "id": room.id,
            "rect": [*room.rect],
            "links": [{"id": approach.id, "rect": [*approach.tunnel]} for approach in room.approaches],
            "encounter": placed.to_dict() if placed else None,
        }


def rooms_of(level: Level) -> list[RoomRecord]:
    return cast("list[RoomRecord]", contents_of(level).sections.get("rooms", []))


class Booking(NamedTuple):
    """An encounter that is sure to go into a room."""

    encounter: Encounter
    room: Placeholder
    roll: Roll
    required: bool
    decisions: list[Decision]
    link: str | None = None
    """The link to open, if it is forced."""


class Occupancy:
    def __init__(self, build: Build[EncounterParams], rooms: Sequence[Placeholder]) -> None:
        self._build, self.rooms = build, rooms
        self.free = list(rooms)
        self._placed: dict[Placeholder, PlacedEncounter] = {}
        self._rolls: dict[tuple[Encounter, Placeholder], tuple[Roll | None, list[Rejection]]] = {}

    def occupy(self, room: Placeholder, placed: PlacedEncounter) -> None:
        self.free.remove(room)
        self._placed[room] = placed

    def records(self) -> list[RoomRecord]:
        return [RoomRecord(room, self._placed.get(room)) for room in self.rooms]

    def holding(self, encounter: Encounter, chance: Chance) -> list[Placeholder]:
        """The free rooms that the encounter fits, in the order in which to try them."""
        rooms = rooms_holding(encounter, self.free)
        if distance := encounter.spec.min_from_start:
            rooms = [room for room in rooms if not room.is_within(distance, self._build.canvas.start)]
        return chance.about("room", encounter.key).shuffled([(room.key, room) for room in rooms])

    def roll(self, encounter: Encounter, room: Placeholder) -> Roll | None:
        """The encounter's roll in that room, or None if every attempt would break a rule."""
        if (encounter, room) not in self._rolls:
            chance = self._build.chance.about("roll", room.id)
            self._rolls[encounter, room] = encounter.sound_roll(chance, self._build.progress)
        return self._rolls[encounter, room][0]

    def refusals(self, encounter: Encounter) -> list[Rejection]:
        """A rejection for each free room that cannot hold the encounter."""
        rejections = []
        distance = encounter.spec.min_from_start
        start, fitting = self._build.canvas.start, set(rooms_holding(encounter, self.free))
        for room in self.free:
            if room not in fitting:
                found = fit(encounter, room)
                rejections.append(Rejection(room.id, found.reason, found.detail))
            elif distance and room.is_within(distance, start):
                detail = f"needs {distance} cells from the start, has {int(room.distance_to(start))}"
                rejections.append(Rejection(room.id, "near-start", detail))
            elif (tried := self._rolls.get((encounter, room))) and tried[0] is None:
                rejections.append(bad_roll_rejection(room.id, tried[1]))
        return rejections

    def rejection(self, encounter: Encounter) -> Rejection:
        """One rejection that sums up why no free room takes the encounter."""
        refusals = self.refusals(encounter)
        reason = "bad-roll" if any(each.reason == "bad-roll" for each in refusals) else "no-room"
        rooms = f"of the {counted(len(self.free), 'room')} still free, {misfits_text(refusals)}"
        return Rejection(encounter.id, reason, f"needs {needs_text(encounter)}; {rooms}")

    def room_decisions(self, encounter: Encounter, room: Placeholder, also: Sequence[Rejection] = ()) -> list[Decision]:
        rejected = [*self.refusals(encounter), *also]
        detail = f"{len(self.free) - len(rejected)} of {len(self.free)} free rooms hold it"
        return [Decision("room", room.id, detail, rejected), *redraw_decisions(self._rolls[encounter, room][1])]
