"""What a change to a library would break. A delete, an undo, a restore, a rename and a resize all ask here first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from undercroft.analysis.checks.check import check_file, check_library
from undercroft.core.memo import kept
from undercroft.core.problems import Problem, counted
from undercroft.core.space.geometry import Point
from undercroft.library.folders import folders
from undercroft.library.ids import MANIFEST
from undercroft.library.models.lines import MAIN
from undercroft.library.models.places import ANY, TAGS, KeyPath, names_at, tags_in, values_at
from undercroft.library.models.schema import CandidateFile, LinkSpec, RoomSpec
from undercroft.library.references import branch_ids, places_of
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

Moved = Mapping[str, str]
"""Maps the old ref of each renamed file to its new one."""


def breakage(before: Snapshot, after: Snapshot, moved: Moved | None = None) -> list[Problem]:
    """Lists the problems that `after` has and `before` lacks, errors first, without making a level."""
    found = _new_problems(before, after, moved or {})
    messages: dict[str, str] = defaultdict(str)
    for problem in found:
        messages[problem.file] += problem.message
    found += [each for name, each in lost_names(before, after, moved) if f"'{name}'" not in messages[each.file]]
    found += _kinds_without_persona(before, after)
    return sorted(found, key=lambda problem: (problem.severity, problem.file, problem.line))


def _new_problems(before: Snapshot, after: Snapshot, moved: Moved) -> list[Problem]:
    """Finds problems whose code is more frequent in their file than before. Messages vary too much to compare."""
    changed = [ref for ref, source in after.sources.items() if not _has(before, source)]
    old = [
        (moved.get(_ref_of(problem), _ref_of(problem)), problem.code, problem.message)
        for problem in _problems(before, [*changed, *moved])
    ]
    new = _problems(after, changed)
    risen = Counter((_ref_of(each), each.code) for each in new) - Counter((ref, code) for ref, code, _ in old)
    known, earlier_files = set(old), {*before.sources, *moved.values()}
    return [
        problem
        for problem in new
        if (_ref_of(problem), problem.code) in risen
        and (_ref_of(problem), problem.code, problem.message) not in known
        # A restored file's own warnings come back with it, and do not count as breakage.
        and (problem.severity == "error" or _ref_of(problem) in earlier_files)
    ]


def _has(library: Snapshot, source: Source) -> bool:
    return source.ref in library.sources and library.sources[source.ref].raw == source.raw


def _ref_of(problem: Problem) -> str:
    return problem.file.removesuffix(".toml")


def _problems(library: Snapshot, changed: Iterable[str]) -> list[Problem]:
    """Lists a library's problems, including those of changed files that are disabled, which `check` skips."""
    sources = (library.sources[ref] for ref in changed if ref in library.sources)
    disabled = (source for source in sources if not getattr(source.parsed.model, "enabled", True))
    own = (each for source in disabled for each in check_file(library, source) if each.code != "unmet-requirement")
    return list(dict.fromkeys([*check_library(library), *own]))


def lost_names(before: Snapshot, after: Snapshot, moved: Moved | None = None) -> Iterator[tuple[str, Problem]]:
    """Yields each id or tag that would no longer resolve. Unlike `check`, this reads disabled and faulty files."""
    if before.manifest and not after.manifest:
        return
    old = {((moved or {}).get(ref, ref), sort, name) for ref, sort, name in _names_in_vain(before)}
    for (ref, sort, name), key in _names_in_vain(after).items():
        if (ref, sort, name) not in old:
            message = f"It names '{name}', and there would be no {_noun(sort)}."
            yield name, after.sources[ref].warning("lost-name", message, "Name another.", key=key)


def _noun(sort: str) -> str:
    if sort.endswith(TAGS):
        return f"{sort.removesuffix(TAGS).strip() or 'files'} with that tag"
    others = {
        "pieces": "pieces with that id or tag",
        "selectors": "things of that id or kind",
        "branches": "such branch",
    }
    return others.get(sort, f"such {sort.removesuffix('s')}")


@kept()
def _names_in_vain(library: Snapshot) -> dict[tuple[str, str, str], KeyPath]:
    """Maps (file, sort of name, name) to the name's key in that file, for each name that resolves to nothing."""
    known = _known_names(library)
    return {
        (source.ref, sort, name): key
        for source in library.sources.values()
        for sort, name, key in names_in(source)
        if name not in known[sort]
    }


@kept()
def names_in(source: Source) -> list[tuple[str, str, KeyPath]]:
    """Lists every name that a file refers to, as (sort of name, name, key in the file)."""
    data = source.parsed.data
    return [(sort, name, key) for sort, places in places_of(source).items() for key, name in names_at(data, places)]


def _known_names(library: Snapshot) -> Mapping[str, set[str]]:
    known = defaultdict(set, {folder: set(library.folder(folder)) for folder in folders()})
    for source in library.sources.values():
        if isinstance(spec := source.parsed.model, CandidateFile) and spec.enabled:
            known[TAGS].update(spec.tags)
            known[tags_in(source.folder)].update(spec.tags)
    known["pieces"] |= known[tags_in("pieces")]
    known["branches"] = {MAIN, *branch_ids(library)}
    if manifest := library.manifest:
        known["tiles"], known["things"] = set(manifest.tiles), set(manifest.with_doubles)
        known["selectors"] = known["things"] | {thing.kind for thing in manifest.things.values()}
    return known


def _kinds_without_persona(before: Snapshot, after: Snapshot) -> Iterator[Problem]:
    """Warns of a lost persona that is named after a kind of thing, which uses it without any file saying so."""
    kinds = {thing.kind for thing in after.manifest.things.values()} if after.manifest else set()
    for kind in sorted(kinds.intersection(before.folder("personas")).difference(after.folder("personas"))):
        message = f"In playtests, things of the kind '{kind}' would lose the persona of that name."
        yield after.sources[MANIFEST].warning("lost-name", message, "Give them a `persona` prop.", key=("things",))


def cuts(before: Snapshot, after: Snapshot, ref: str, shift: Point) -> list[str]:
    """Describes what a resize cuts off a drawing. `shift` is how far it moves the cells that stay."""
    old, new = before.source(ref), after.source(ref)
    left = {room.id: room for room in getattr(new.parsed.model, "rooms", ())}
    rooms = (
        cut for room in getattr(old.parsed.model, "rooms", ()) for cut in _cut_room(room, left.get(room.id), shift)
    )
    return [*rooms, *_cut_things(old, shift, new), *_cut_cells(before, old, new)]


def _glyph_counts(source: Source) -> Counter[str]:
    return Counter("".join(str((source.parsed.data or {}).get("grid", "")).split()))


def _cut_cells(library: Snapshot, old: Source, new: Source) -> Iterator[str]:
    lost = _glyph_counts(old) - _glyph_counts(new)
    if lost:
        yield f"It cuts off {counted(lost.total(), 'drawn cell')}."
    prefab = library.readable_prefab(old)
    for glyph, meaning in prefab.drawing.meanings.items() if prefab else ():
        entry = meaning.entry
        held = [
            *entry.thing,
            *filter(None, [entry.table, entry.piece, entry.start and "start", meaning.exit and "exit"]),
        ]
        if held and glyph in lost:
            yield f"It cuts off {counted(lost[glyph], 'cell')} of '{glyph}': {', '.join(map(str, held))}."


def _cut_things(old: Source, shift: Point, new: Source) -> Iterator[str]:
    """Describes each of a floor's `things` whose `at` cell the resize cuts off."""
    left = {repr(at) for _, at in values_at(new.parsed.data, ("things", ANY, "at"))}
    for thing in (thing for thing in getattr(old.parsed.model, "things", ()) if thing.at):
        if repr([thing.at[0] + shift[0], thing.at[1] + shift[1]]) not in left:
            yield f"It cuts off the {thing.table or ' and '.join(thing.thing)} at {thing.at}."


def _cut_room(old: RoomSpec, new: RoomSpec | None, shift: Point) -> Iterator[str]:
    if new is None:
        links = f", with {counted(len(old.links), 'link')}" if old.links else ""
        yield f"It cuts off the room '{old.id}'{links}."
        return
    if old.rect[2:] != new.rect[2:]:
        yield f"It cuts the room '{old.id}' from {old.rect[2]}×{old.rect[3]} to {new.rect[2]}×{new.rect[3]}."
    places = {link.id: _place_of(link, new, (0, 0)) for link in new.links}
    for link in old.links:
        if places.get(link.id) != _place_of(link, old, shift):
            yield f"It {'moves or narrows' if link.id in places else 'cuts off'} the link '{link.id}' of '{old.id}'."


def _place_of(link: LinkSpec, room: RoomSpec, shift: Point) -> tuple[int, int, int]:
    """The link's first cell on its room's edge, and its width."""
    x, y, width, height = room.rect
    across = {"west": 0, "east": width - 1}.get(link.side, link.at)
    down = {"north": 0, "south": height - 1}.get(link.side, link.at)
    return x + across + shift[0], y + down + shift[1], link.width
