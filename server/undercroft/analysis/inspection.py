"""What the generator would make of one file: all that an editor shows beside the drawing itself."""

from collections.abc import Iterator, Sequence
from typing import Any

from undercroft.analysis.check import check_file
from undercroft.analysis.renames import followers, manifest_renames
from undercroft.core.geometry import SIDES, Rect
from undercroft.core.problems import Problem, RequestError, counted
from undercroft.engine.encounters.prospecting import Prospector
from undercroft.engine.recipes import all_errors
from undercroft.engine.sites import Site, fit, sites_holding
from undercroft.generators.garrison.layout import lay_out
from undercroft.library.drawings.chamber import Chamber
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.drawings.rooms import Link, Room
from undercroft.library.drawings.soundness import Fault
from undercroft.library.encounter import Encounter
from undercroft.library.ids import MANIFEST
from undercroft.library.quadrant import Quadrant
from undercroft.library.references import referrers
from undercroft.library.schema import LinkSpec
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

_SUGGESTED_WIDTHS = (1, 2, 3)
_SUGGESTED_SIDES = (4, 13)
_LONGEST_SUGGESTED_LINK = 6


def inspect_file(
    library: Snapshot, saved: Snapshot, ref: str, room: int | None, link: int | None, sampled: Sequence[Problem]
) -> dict[str, Any]:
    """`library` is `saved` with the draft in it. `room` and `link` are indexes into a quadrant's.

    No level is made here. What was `sampled` for the saved library holds until the draft differs from its file.
    """
    source = library.source(ref)
    problems = [*check_file(library, source), *_side_effects(library, saved, source)]
    if ref in saved.sources:
        problems += [
            each for each in sampled if each.file == source.path and saved.source(ref).meaning == source.meaning
        ]
    report: dict[str, Any] = {"problems": [problem.to_dict() for problem in problems]}
    prefab = library.readable_prefab(source)
    if prefab:
        report["walls"] = [] if prefab.is_outdoors else _walls(prefab)
    if isinstance(prefab, Quadrant):
        report["rooms"] = [
            {"fault": _worded(each.fault), "links": [_link(link) for link in each.links]} for each in prefab.rooms
        ]
        if room is not None and 0 <= room < len(prefab.rooms):
            report["fits"] = _fits(library, prefab.rooms[room], link)
    if isinstance(prefab, Chamber):
        report["box"] = list(prefab.box)
        report["ways_in"] = [[prefab.box.x + x, prefab.box.bottom - 1] for x in sorted(prefab.ways_in)]
    if isinstance(prefab, Encounter) and "garrison" in prefab.spec.use:
        sites = [
            site
            for each in _sound(library, "quadrants")
            if isinstance(each, Quadrant)
            for site in lay_out(each, "sw", False).sites
        ]
        report["rooms_holding"] = [len(sites_holding(prefab, sites)), len(sites)]
    return report


def suggest_links(library: Snapshot, source: Source, index: int | None) -> list[dict[str, Any]]:
    """For each side and width, the middle of each stretch where a link would be valid."""
    quadrant = library.readable_prefab(source)
    if not isinstance(quadrant, Quadrant) or index is None or not 0 <= index < len(quadrant.rooms):
        raise RequestError("bad-request", "Links are suggested for a `room` of a well-formed quadrant.")
    room, surveyor = quadrant.rooms[index], quadrant.surveyor
    present = {(spec.side, spec.at, spec.width) for spec in quadrant.spec.rooms[index].links}
    suggestions = []
    for side in SIDES if not room.fault else ():
        length = room.rect.width if side in ("north", "south") else room.rect.height
        for width in _SUGGESTED_WIDTHS:
            stretches: list[list[tuple[int, Link]]] = []
            for at in range(length - width + 1):
                dug = surveyor.dig(index, LinkSpec(id=side, side=side, at=at, width=width))
                if surveyor.clear_of_others(index, dug).fault:
                    continue
                previous = stretches[-1][-1] if stretches else None
                if previous and previous[0] == at - 1 and _area(previous[1].tunnel) == _area(dug.tunnel):
                    stretches[-1].append((at, dug))
                else:
                    stretches.append([(at, dug)])
            for stretch in stretches:
                at, dug = stretch[len(stretch) // 2]
                if not any((side, other, width) in present for other, _ in stretch):
                    suggestions.append({"side": side, "at": at, "width": width, "tunnel": list(dug.tunnel)})
    return suggestions


def suggest_rooms(library: Snapshot, source: Source) -> list[dict[str, Any]]:
    """Rooms, with their links, that a quadrant could have beside those that it has."""
    quadrant = library.readable_prefab(source)
    if not isinstance(quadrant, Quadrant):
        raise RequestError("bad-request", "Rooms are suggested for a well-formed quadrant.")
    drawing, bits = quadrant.drawing, quadrant.drawing.bits
    sure = drawing.always(lambda meaning: meaning.passable and not meaning.entry.sealed)
    reached = bits.flood(bits.bit(quadrant.size - 1, 0), sure)
    landings = reached & drawing.always(lambda meaning: not (meaning.hidden or meaning.exit or meaning.entry.lock))
    earth, diggable = drawing.always(lambda each: each.blank), drawing.always(lambda each: each.diggable)
    prospector = Prospector(bits, earth, diggable, drawing.maybe_open, landings)
    for room in quadrant.rooms:
        prospector.reserve(room.rect, list(room.links))
    return [
        {
            "rect": list(rect),
            "links": [
                {"id": link.id, "side": link.side, "at": link.tunnel[axis] - rect[axis], "width": 1}
                for link in links
                for axis in [int(link.side in ("east", "west"))]
            ],
            "tunnels": [list(link.tunnel) for link in links],
        }
        for rect, links in prospector.rooms(*_SUGGESTED_SIDES, _LONGEST_SUGGESTED_LINK)
    ]


def _side_effects(library: Snapshot, saved: Snapshot, source: Source) -> Iterator[Problem]:
    """What saving it would do to other files."""
    if source.ref == MANIFEST:
        yield from _name_changes(library, saved, source)
    broken = [
        found[0] for ref, found in all_errors(library).items() if ref != source.ref and ref not in all_errors(saved)
    ]
    if broken:
        message = f"Saving this would give errors to {counted(len(broken), 'other file')}. The first: {broken[0]}"
        yield source.warning("breaks-others", message, "Undo it, or change those files too.")


def _name_changes(library: Snapshot, saved: Snapshot, manifest: Source) -> Iterator[Problem]:
    renames = manifest_renames(saved.sources.get(MANIFEST), manifest)
    for sort in ("tiles", "things", "glyphs"):
        for old, new in renames.get(sort, {}).items():
            one = {each: {old: new} for each in (sort, "selectors") if old in renames.get(each, {})}
            if files := sum(source.ref != MANIFEST for source, _ in followers(saved, one)):
                message = f"Saving renames the {sort[:-1]} '{old}' to '{new}' in {counted(files, 'other file')}."
                fix = "If it is another one, delete the old one and save before you add it."
                yield manifest.warning("renames-others", message, fix, key=(sort, new) if sort != "glyphs" else ())
    if saved.manifest and library.manifest:
        for name in sorted(saved.manifest.things.keys() - library.manifest.things.keys()):
            if files := len({source for source, _ in referrers(library, f"things/{name}")} - {manifest}):
                message = f"Saving takes away the thing '{name}', which is named in {counted(files, 'other file')}."
                yield manifest.warning("breaks-others", message, "Undo it, or change those files too.", key=("things",))


def _area(rect: Rect) -> int:
    return rect.width * rect.height


def _walls(prefab: Prefab) -> list[list[int]]:
    """The earth that will become wall. An encounter's may lie just outside its grid."""
    drawing, bits = prefab.drawing, prefab.drawing.bits
    earth = drawing.always(lambda meaning: meaning.code == drawing.palette.earth)
    walls = set(bits.cells(bits.around(drawing.maybe_open) & earth))
    if isinstance(prefab, Chamber):
        grid = Rect(0, 0, bits.width, bits.height)
        edge = bits.cells(drawing.maybe_open & ~bits.rect(grid.grown(-1)))
        near = ((x + dx, y + dy) for x, y in edge for dx in (-1, 0, 1) for dy in (-1, 0, 1))
        walls.update(cell for cell in near if not grid.holds(cell))
    return [list(cell) for cell in sorted(walls)]


def _worded(fault: Fault | None) -> str | None:
    return fault.message.rstrip(".") if fault else None


def _link(link: Link) -> dict[str, Any]:
    return {"tunnel": list(link.tunnel), "fault": _worded(link.fault)}


def _sound(library: Snapshot, folder: str) -> Iterator[Prefab]:
    for source in library.folder(folder).values():
        prefab = library.readable_prefab(source)
        if prefab and prefab.spec.enabled and not prefab.problems:
            yield prefab


def _fits(library: Snapshot, room: Room, link: int | None) -> list[dict[str, Any]]:
    if link is not None:
        room = room._replace(links=room.links[link : link + 1])
    site = Site(room.id, room)
    found = [(each, fit(each, site)) for each in _sound(library, "encounters") if isinstance(each, Encounter)]
    return [
        {
            "id": encounter.id,
            "name": encounter.name,
            "category": encounter.spec.category,
            "size": list(encounter.box[2:]),
            "fits": bool(result.links),
            "reason": result.reason,
            "detail": result.detail,
        }
        for encounter, result in found
        if "garrison" in encounter.spec.use
    ]
