"""Drawn levels: one file of floors/, with encounters dug in beside it."""

from collections.abc import Iterator

from undercroft.core.extensions.registry import Offer
from undercroft.core.trace import LazyStep
from undercroft.engine.build.level_build import Build
from undercroft.engine.generator import Generator
from undercroft.engine.placing.encounters.earth_rooms import find_rooms
from undercroft.engine.placing.encounters.placing import place_encounters
from undercroft.engine.placing.encounters.required import needs_of
from undercroft.generators.drawn.checks import drawn_warnings, makes_room, rooms_for
from undercroft.generators.drawn.choice import (
    AS_DRAWN,
    choose_floor,
    floor_dealt,
    is_always_as_drawn,
    placeholders_of,
    rooms_dealt,
)
from undercroft.generators.drawn.laying import Laying
from undercroft.generators.drawn.params import DrawnParams


def _steps(build: Build[DrawnParams]) -> Iterator[LazyStep]:
    chosen = choose_floor(build)
    yield Laying(build, chosen).lay()
    if chosen.floor.spec.as_drawn and not build.forced("encounters"):
        build.is_as_drawn, build.events = True, ()
        build.inquiry("encounters").note("as-drawn", f"It cannot be drawn: {AS_DRAWN}.", of_recipe=True)
        return
    needs, need_rolls = needs_of(build)
    rooms = placeholders_of(chosen.floor, chosen.mirrored)
    found = find_rooms(build, rooms) if build.params.find_rooms else []
    yield from place_encounters(build, [*rooms, *found], needs, need_rolls)


OFFER = Offer(
    Generator(
        name="drawn",
        help="manual/floors#keys",
        rank=40,
        engine=2,
        params=DrawnParams,
        folders=("floors", "encounters", "events"),
        also_takes=("garrison", "dungeon"),
        references={"floors": [("floors",)]},
        size=None,
        steps=_steps,
        rooms_dealt=rooms_dealt,
        floor_dealt=floor_dealt,
        is_always_as_drawn=is_always_as_drawn,
        makes_room=makes_room,
        warnings=drawn_warnings,
        known_rooms=rooms_for,
        new_recipe=lambda shelf: {"depths": 10},
    )
)
