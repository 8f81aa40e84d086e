"""Inserts one encounter into its room, in four traced steps."""

from collections.abc import Iterator
from typing import Any

from undercroft.core.chance import Chance, key_of
from undercroft.core.geometry import Pose, Rect
from undercroft.core.level import Placement
from undercroft.core.problems import counted
from undercroft.core.trace import Decision, Overlay, Step
from undercroft.generators.build import Build
from undercroft.generators.contents import stamp
from undercroft.generators.encounters.lots import Booking, Lots, Tenant
from undercroft.generators.encounters.sites import Approach, fit
from undercroft.library.fields import slide


def insert(build: Build[Any], lots: Lots, booking: Booking) -> Iterator[Step]:
    encounter, site, canvas = booking.encounter, booking.site, build.canvas
    name, chance = encounter.name, build.chance.about("insert", site.id, encounter.key)
    room = Overlay("room", [site.rect])

    candidates = Overlay("links", [approach.tunnel for approach in site.approaches])
    yield Step("room", f"{name} finds the room {site.id}", booking.decisions, [room, candidates], site.id)

    approach, pose, decisions = _set_against_a_link(build, booking, chance)
    canvas.paint(approach.tunnel, build.palette.floor)
    box, link = Overlay("box", [pose.target]), Overlay("link", [approach.tunnel])
    label = f"The link '{approach.id}' opens, and {name} is set against the {approach.side} side"
    yield Step("link", label, decisions, [room, box, link], site.id)

    spare = site.rect.without(pose.target)
    label = f"The rest of {site.id} stays earth: {counted(sum(r.width * r.height for r in spare), 'cell')}"
    yield Step("earth", label, (), [Overlay("earth", spare), box, link], site.id)

    origin = encounter.box.x, encounter.box.y
    placement = Placement(site.id, encounter.ref, pose.target, pose.turns, pose.mirrored, origin)
    decisions = stamp(build, placement, encounter, booking.roll, pose)
    entrances = [
        (key_of(tile), slide(weight, build.progress), tile) for tile, weight in encounter.entrance.items()
    ]
    entrance = chance.about("entrance").winner(entrances)
    canvas.paint(approach.entrance, ord(build.palette.tiles[entrance].glyph))
    canvas.add_walls(pose.target.union(approach.tunnel).grown(1))
    lots.occupy(site, Tenant(encounter, booking.required, pose.target, entrance, approach))
    if build.tracing:
        weights = ", ".join(f"{tile} {weight:g}" for _, weight, tile in entrances)
        decisions.insert(0, Decision("entrance", entrance, f"by weight: {weights}"))
    yield Step("place", f"{name} goes into {site.id}", decisions, [box, link], site.id)


def _set_against_a_link(
    build: Build[Any], booking: Booking, chance: Chance
) -> tuple[Approach, Pose, list[Decision]]:
    encounter, approaches = booking.encounter, booking.site.approaches
    found = fit(encounter, booking.site)
    usable = [link for link in found.links if booking.link in (None, approaches[link.approach].id)]
    link = chance.about("link").shuffled((approaches[link.approach].key, link) for link in usable)[0]
    approach = approaches[link.approach]
    mirrored = bool(chance.about("mirror").below(2)) if len(link.offsets) > 1 else next(iter(link.offsets))
    offsets = link.offsets[mirrored]
    offset = offsets[chance.about("offset").below(len(offsets))]

    box, frame = encounter.box, approach.frame
    target = frame.rect(Rect(offset, frame.box.height - box.height, box.width, box.height))
    pose = Pose(box, frame.turns, mirrored, (target.x, target.y))
    if not build.tracing:
        return approach, pose, []
    either = "it fits either way" if len(link.offsets) > 1 else "only this way fits"
    decisions = [
        Decision(
            "link", approach.id, f"{len(found.links)} of {len(approaches)} links fit", found.rejected_links
        ),
        Decision(
            "mirror", "yes" if mirrored else "no", either if encounter.spec.mirror else "`mirror` is off"
        ),
        Decision("offset", str(offset), f"every lane meets an open cell at {', '.join(map(str, offsets))}"),
    ]
    return approach, pose, decisions
