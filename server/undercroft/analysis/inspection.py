"""What the generator would make of one file: all that an editor shows beside the drawing itself."""

from collections.abc import Iterator, Sequence
from typing import Any

from undercroft.analysis.check import check_file
from undercroft.analysis.pieces import holders_of, pieces_in_place
from undercroft.analysis.placeholders import encounters_for, rooms_holding
from undercroft.analysis.renames import followers, manifest_renames
from undercroft.core.geometry import Rect
from undercroft.core.problems import Problem, counted
from undercroft.engine.recipes import all_errors
from undercroft.library.drawings.boxed import Boxed
from undercroft.library.drawings.chamber import Chamber
from undercroft.library.drawings.host import Host
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.drawings.rooms import Link
from undercroft.library.drawings.soundness import Fault
from undercroft.library.ids import MANIFEST
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.kinds.pieces.piece import Piece
from undercroft.library.references import referrers
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


def inspect_file(
    library: Snapshot, saved: Snapshot, ref: str, room: int | None, link: int | None, sampled: Sequence[Problem]
) -> dict[str, Any]:
    """`library` is `saved` with the draft in it. `room` and `link` are indexes into its placeholder rooms.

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
        report["walls"] = [] if prefab.is_outdoors or isinstance(prefab, Piece) else _walls(prefab)
    if isinstance(prefab, Host):
        report["rooms"] = [
            {"fault": _worded(each.fault), "links": [_link(link) for link in each.links]} for each in prefab.rooms
        ]
        if room is not None and 0 <= room < len(prefab.rooms):
            report["fits"] = encounters_for(library, source.folder, prefab.rooms[room], link)
    if prefab and prefab.drawing.slot_cells:
        report["slots"] = pieces_in_place(library, prefab)
    if isinstance(prefab, Piece):
        report["holders"] = holders_of(library, prefab)
    if isinstance(prefab, Boxed):
        report["box"] = list(prefab.box)
    if isinstance(prefab, Chamber):
        report["is_buried"] = prefab.is_buried
        report["ways_in"] = [[prefab.box.x + x, prefab.box.bottom - 1] for x in sorted(prefab.ways_in)]
    if isinstance(prefab, Encounter) and (holding := rooms_holding(library, prefab)):
        report["rooms_holding"] = holding
    return report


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


def _walls(prefab: Prefab) -> list[list[int]]:
    """The earth that will become wall. An encounter's or a floor's may lie just outside its grid."""
    drawing, bits = prefab.drawing, prefab.drawing.bits
    earth = drawing.always(lambda meaning: meaning.code == drawing.palette.earth)
    walls = set(bits.cells(bits.around(drawing.maybe_open) & earth))
    if isinstance(prefab, Chamber) or prefab.IS_WHOLE_LEVEL:
        grid = Rect(0, 0, bits.width, bits.height)
        edge = bits.cells(drawing.maybe_open & ~bits.rect(grid.grown(-1)))
        near = ((x + dx, y + dy) for x, y in edge for dx in (-1, 0, 1) for dy in (-1, 0, 1))
        walls.update(cell for cell in near if not grid.holds(cell))
    return [list(cell) for cell in sorted(walls)]


def _worded(fault: Fault | None) -> str | None:
    return fault.message.rstrip(".") if fault else None


def _link(link: Link) -> dict[str, Any]:
    return {"tunnel": list(link.tunnel), "fault": _worded(link.fault)}
