"""Encounters in a level that has no rooms beforehand, and makes one for each that asks."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial

from undercroft.core.trace import Decision, LazyStep, Rejection, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.encounters.filling import Filler
from undercroft.engine.placing.encounters.inquiry import note_booking, note_odds, note_outcome
from undercroft.engine.placing.encounters.occupancy import Booking, Occupancy
from undercroft.engine.placing.encounters.required import Need
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.matching import match
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.library.drawings.prefab import bad_roll_rejection
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.models.fields import slide

_REMEDIES = {"no-room": "Shrink it", "near-start": "Lower that distance", "max-per-map": "Raise its cap"}


class MadeToMeasure(Occupancy, ABC):
    """Places encounters by making a room for each. A subclass's `holding` finds it and notes it in `_last_offers`."""

    def __init__(self, build: Build[EncounterParams], whole: str, noun: str) -> None:
        """Messages call the level or its chunk `whole`, as in "Chunk 0,1", and call an encounter `noun`."""
        super().__init__(build, [])
        self._whole, self._noun = whole, noun
        self._last_offers: dict[Encounter, Placeholder | None] = {}
        self._filler = Filler(build, self)
        self._required = 0

    @abstractmethod
    def _settle(self, booking: Booking) -> LazyStep:
        """Put a booked encounter into the level."""

    @abstractmethod
    def _placeless(self, encounter: Encounter) -> Rejection:
        """Why `holding` has just found no place for the encounter."""

    def required_steps(self, needs: Sequence[Need], rolls: Sequence[Decision], label: str) -> Iterator[LazyStep]:
        """Place the required encounters. `needs_of` gives `needs` and `rolls`."""
        build = self._build
        pool = build.plan.encounters(build.difficulty, build.flags)
        note_odds(build, self._filler.odds)
        suited = Decision("pool", None, f"{len(pool.entrants)} {self._noun}s suit it", pool.excluded)
        yield partial(Step, "usage", label, [suited, *rolls])
        self._required = len(needs)
        build.attempt_log.wanted += len(needs)
        choices = [
            {each: [number] for each in need.candidates if self._booking(each, need)}
            for number, need in enumerate(needs)
        ]
        forced = build.forced("encounters")
        matched = match(choices, lambda each: max(build.caps.left(each), each.source is forced))
        if matched is None:
            raise self._failure(next((need for need, each in zip(needs, choices, strict=True) if not each), needs[-1]))
        # Place the largest first, while most ground is free.
        for encounter, number in sorted(matched, key=lambda pair: -pair[0].box.width * pair[0].box.height):
            if not (booking := self._booking(encounter, needs[number])):
                raise self._failure(needs[number])
            note_booking(build, booking, needs[number].candidates)
            yield self._settle(booking)

    def drawn_steps(self, places: int, exhausted: str) -> Iterator[LazyStep]:
        """Fill each of the `places` with the chance `usage`. `exhausted` labels the step if no more fit."""
        build, filler, required = self._build, self._filler, self._required
        usage = slide(build.params.usage, build.progress)
        wanted = sum(build.chance.about("place", n).unit() * 100 < usage for n in range(places))
        build.attempt_log.wanted += max(wanted - required, 0)
        for slot in range(wanted - required):
            booked = filler.book(slot)
            if not isinstance(booked, Booking):
                yield partial(Step, "exhausted", exhausted, booked)
                break
            yield self._settle(booked)
        note_outcome(build, filler.drawn, wanted, required)
        build.attempt_log.parts.append((build.difficulty, len(filler.drawn)))

    def rejection(self, encounter: Encounter) -> Rejection:
        offer = self._last_offers[encounter]
        return (
            bad_roll_rejection(encounter.id, self._rolls[encounter, offer][1]) if offer else self._placeless(encounter)
        )

    def _booking(self, encounter: Encounter, need: Need) -> Booking | None:
        for room in self.holding(encounter, need.chance):
            if roll := self.roll(encounter, room):
                decisions = [
                    Decision("encounter", encounter.id, need.reason, need.excluded),
                    *self.room_decisions(encounter, room),
                ]
                return Booking(encounter, room, roll, bool(need.key), decisions)
        return None

    def _failure(self, need: Need) -> Exception:
        tried = [self._obstacle(each) for each in need.candidates[:4]] or need.excluded[:3]
        why = "; ".join(each.named_clause for each in tried) or "nothing has that tag"
        message = f"{self._whole} cannot hold {need.label}: {why}."
        remedy = _REMEDIES.get(tried[0].reason if tried else "", "Change the encounter")
        return need.failure(self._build, message, f"{remedy}, or give the requirement a `depth`.")

    def _obstacle(self, encounter: Encounter) -> Rejection:
        """Why a required encounter was not placed. If it found a place and a roll, the caps must be the cause."""
        offer = self._last_offers[encounter]
        if offer and self._rolls[encounter, offer][0]:
            return Rejection(encounter.id, "max-per-map", "is required more often than its caps or its group allow")
        return self.rejection(encounter)
