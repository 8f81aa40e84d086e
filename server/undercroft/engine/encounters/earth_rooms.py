"""Placeholder rooms for a generator that has none of its own: they are found in the earth that it leaves."""

from collections.abc import Iterator, Sequence

from undercroft.core.bitgrid import BitGrid
from undercroft.core.trace import Telling
from undercroft.engine.build import Build
from undercroft.engine.encounters.params import EncounterParams
from undercroft.engine.encounters.placing import place_encounters
from undercroft.engine.encounters.prospecting import Prospector
from undercroft.engine.encounters.required import needs_of
from undercroft.engine.sites import Site
from undercroft.library.drawings.rooms import Room
from undercroft.library.kinds.encounters import Encounter

SMALLEST_SIDE, LARGEST_SIDE = 4, 15
TAG = "rock"
_LONGEST_LINK = 7


def rooms_in_earth(prospector: Prospector) -> list[Site]:
    found = enumerate(prospector.rooms(SMALLEST_SIDE, LARGEST_SIDE, _LONGEST_LINK), 1)
    return [Site(f"{TAG}-{n}", Room(f"{TAG}-{n}", rect, (TAG,), tuple(links))) for n, (rect, links) in found]


def place_encounters_in_earth(build: Build[EncounterParams]) -> Iterator[Telling]:
    """Links open onto bare floor, and rooms keep clear of all but earth and bare wall."""
    canvas, palette = build.canvas, build.palette
    bits, tiles = BitGrid(canvas.bounds.width, canvas.bounds.height), canvas.tiles()
    occupied = bits.of(thing.at for thing in canvas.things)
    earth = bits.pack((tiles == palette.earth) | (tiles == palette.wall)) & ~occupied
    landings = bits.pack(tiles == palette.floor) & ~occupied
    sites = rooms_in_earth(Prospector(bits, earth, earth, bits.everything & ~earth, landings))
    yield from place_encounters(build, sites, *needs_of(build))


def earth_misfit(encounter: Encounter, generator: str, tags: Sequence[str] = (TAG,)) -> str | None:
    """Why no such room could hold it. `tags` are those that the generator's rooms may have."""
    if max(encounter.box[2:]) > LARGEST_SIDE:
        size = f"{encounter.box.width}×{encounter.box.height}"
        return f"it is {size}, and the rooms that a {generator} finds are at most {LARGEST_SIDE} a side"
    if 1 not in encounter.berths:
        return f"it takes no link 1 wide, and a {generator}'s links all are"
    if encounter.spec.room_tags and {*encounter.spec.room_tags}.isdisjoint(tags):
        return f"a {generator}'s rooms are tagged only {' or '.join(tags)}"
    return None
