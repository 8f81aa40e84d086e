"""The encounters in which a plot's agents sit. One that finds no room is done without."""

from collections.abc import Iterator

from undercroft.core.trace import Decision
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.encounters.inquiry import note_booking
from undercroft.engine.placing.encounters.occupancy import Booking, Occupancy
from undercroft.engine.placing.encounters.required import by_weight
from undercroft.engine.recipe.candidates import candidates_for
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.requirement import Requirement
from undercroft.engine.run.network import Agent


def book_seats(build: Build[EncounterParams], occupancy: Occupancy) -> Iterator[Booking]:
    for agent in build.level.agents:
        if agent.kind != "hunter" and not agent.floor and (booking := _seat_for(build, occupancy, agent)):
            build.seats[agent.id] = booking.room.id
            yield booking


def _seat_for(build: Build[EncounterParams], occupancy: Occupancy, agent: Agent) -> Booking | None:
    chance = build.chance.about("seat", agent.id)
    tagged = (
        candidates_for(build.plan, Requirement(tag=tag), build.difficulty, build.flags)[0] for tag in agent.role.seats
    )
    candidates = list(dict.fromkeys(encounter for each in tagged for encounter in each))
    for encounter in by_weight(build, candidates, chance):
        for room in occupancy.holding(encounter, chance) if build.caps.left(encounter) > 0 else ():
            if roll := occupancy.roll(encounter, room):
                why = Decision("encounter", encounter.id, f"the seat of {agent.name}, {agent.role.title}")
                decisions = [why, *occupancy.room_decisions(encounter, room)] if build.tracing else []
                booking = Booking(encounter, room, roll, True, decisions)
                note_booking(build, booking, candidates)
                return booking
    return None
