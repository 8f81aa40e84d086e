"""Every change to the folder. Each looks at the disk and writes under the lock."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from undercroft.analysis.editing.renames import EntrySort, entry_renames, followers
from undercroft.core.problems import ContentError, RequestError
from undercroft.engine.planning import read_params
from undercroft.library.ids import MANIFEST, checked_ref
from undercroft.library.models.places import names_at
from undercroft.library.references import Renames, places_of, referrers
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.library.tagged_names import references_follow
from undercroft.library.toml.writer import write_toml
from undercroft.store.sql.history import Batch, Change, History, is_keepable, renaming
from undercroft.store.text.rewriting import brought_up_to_date, in_style_of, key_of, with_data, with_free_key, with_key
from undercroft.store.workspace import Workspace

_COPY_MARK = " (copy)"
_LONGEST_NAME = 200


def save(
    workspace: Workspace, ref: str, content: Mapping[str, Any] | bytes, version: str | None
) -> tuple[Source, bool]:
    """Saves a file from its data or its text, and changes no other. Returns it as saved, and whether it is new."""
    with workspace.editing() as library:
        current = changeable(library, checked_ref(ref), version)
        if isinstance(content, bytes):
            source = Source(f"{ref}.toml", content)
            if current and source.raw == source.text.encode():
                source = in_style_of(current, source.text)
        elif current:
            source = with_data(current, content)
        else:
            source = Source(f"{ref}.toml", write_toml(content).encode())
        if current and source.raw == current.raw:
            return current, False
        _require_well_formed(source)
        if current is None:
            source = with_free_key(library, source)
        workspace.commit(library, Batch.of([Change(ref, source, "saved")]))
    return source, current is None


def create(workspace: Workspace, ref: str, document: Mapping[str, Any]) -> Source:
    """Saves a new file, and refuses if the ref is taken."""
    with workspace.editing() as library:
        if checked_ref(ref) in library.sources:
            raise RequestError("exists", f"{ref} exists already. Give another id.")
        return save(workspace, ref, document, None)[0]


def delete(workspace: Workspace, ref: str, version: str | None) -> None:
    with workspace.editing() as library:
        library.source(checked_ref(ref))
        changeable(library, ref, version)
        workspace.commit(library, Batch.of([Change(ref, None, "deleted")]))


def duplicate(workspace: Workspace, ref: str, new_id: str) -> Source:
    with workspace.editing() as library:
        original = library.source(ref)
        copy = Source(f"{_free_ref(library, original, new_id)}.toml", original.raw)
        copy = with_free_key(library, with_key(_named_as_copy(copy), None))
        workspace.commit(library, Batch.of([Change(copy.ref, copy, "saved")]))
    return copy


def _named_as_copy(source: Source) -> Source:
    """Traces call a file by its `name`, so a copy must not go by its original's."""
    data = source.parsed.data or {}
    if not (isinstance(name := data.get("name"), str) and name):
        return source
    return with_data(source, {**data, "name": name[: _LONGEST_NAME - len(_COPY_MARK)] + _COPY_MARK})


def rename(workspace: Workspace, ref: str, new_id: str, version: str | None) -> tuple[Source, list[str]]:
    """Renames a file. Returns it under its new id, and the refs of the files that named it. `version` is optional."""
    with workspace.editing() as library:
        changeable(library, ref, version or library.source(ref).revision)
        workspace.commit(library, batch := planned_rename(library, ref, new_id))
    return _first_written(batch), followed_in(batch)


def _room_names(flow: Source) -> Iterator[str]:
    return (name for _, name in names_at(flow.parsed.data, places_of(flow)["rooms"]))


def planned_rename(library: Snapshot, ref: str, new_id: str) -> Batch:
    old = library.source(ref)
    new_ref, renames = _free_ref(library, old, new_id), {old.folder: {old.id: new_id}}
    if old.folder == "pieces" and not references_follow(old, new_id, library.folder("pieces").values()):
        renames = {}
    updated = _updated(library, renames)
    names = {name for flow in library.folder("flows").values() for name in _room_names(flow)}
    is_in_a_flow = old.folder == "rooms" and not names.isdisjoint((old.id, new_id))
    if is_in_a_flow and not references_follow(old, new_id, library.folder("rooms").values()):
        # A requirement names the room's id and must follow, while a flow's name goes on meaning the tag.
        updated = {each: source for each, source in updated.items() if source.folder != "flows"}
    moved = with_key(Source(f"{new_ref}.toml", updated.pop(ref, old).raw), key_of(old))
    arrival, departure = renaming(ref, moved)
    # In this order, a program that reads the files meanwhile finds no reference to a missing one.
    return Batch.of([arrival, *(Change(each.ref, each, "saved") for each in updated.values()), departure], renames)


def rename_entry(
    workspace: Workspace, sort: EntrySort, old: str, new: str, version: str | None
) -> tuple[Source, list[str]]:
    """Renames a tile, thing, glyph or branch. Returns `library.toml`, and the refs of the files that followed."""
    with workspace.editing() as library:
        changeable(library, MANIFEST, version or library.source(MANIFEST).revision)
        workspace.commit(library, batch := planned_entry_rename(library, sort, old, new))
    return (library.source(MANIFEST) if sort == "branches" else _first_written(batch)), followed_in(batch)


def planned_entry_rename(library: Snapshot, sort: EntrySort, old: str, new: str) -> Batch:
    renames = entry_renames(library, sort, old, new)
    updated = _updated(library, renames)
    # The file that gives the name goes first, and is the one that tells whether the new name is a valid one.
    giver = updated.pop(_giver_of_branch(library, old).ref if sort == "branches" else MANIFEST)
    _require_well_formed(giver)
    return Batch.of([Change(each.ref, each, "saved") for each in (giver, *updated.values())], renames)


def _giver_of_branch(library: Snapshot, branch_id: str) -> Source:
    return next(source for source, key in referrers(library, f"branches/{branch_id}") if key[0] == "branches")


def followed_in(rename: Batch) -> list[str]:
    """Lists the refs of the other files that a rename rewrites."""
    return [change.ref for change in rename.changes[1:] if change.source]


def _first_written(batch: Batch) -> Source:
    source = batch.changes[0].source
    assert source is not None
    return source


def restore(
    workspace: Workspace, ref: str, revision_id: int, version: str | None, *, follow_renames: bool = False
) -> Source:
    """Writes a revision back, unless it is there already. Under a free id, a deleted file returns with its history."""
    with workspace.editing() as library:
        source = restored(workspace.history, library, ref, revision_id, follow_renames=follow_renames)
        identity = workspace.history.revision(revision_id)[0].file
        latest, current = workspace.history.latest()[identity], library.sources.get(ref)
        if current and current.raw == source.raw and latest.content and latest.ref == ref:
            return current
        changeable(library, ref, version)
        if current and current.raw == source.raw:
            return current
        revived = identity if current is None and latest.content is None else None
        workspace.commit(library, Batch.of([Change(ref, source, "restored", file=revived)]))
    return source


def restored(history: History, library: Snapshot, ref: str, revision_id: int, *, follow_renames: bool) -> Source:
    """Gives the file that a restore writes. With `follow_renames` it has today's names, and a `key` for its draws."""
    stored = history.revision(revision_id)[1]
    if stored is None or stored.folder != checked_ref(ref).partition("/")[0]:
        raise RequestError("unknown-revision", f"Revision {revision_id} holds no version of {ref}.")
    if follow_renames:
        return with_free_key(library, brought_up_to_date(stored, ref, history.renames_since(revision_id)))
    return Source(f"{ref}.toml", stored.raw)


def as_if_made(library: Snapshot, changes: Iterable[Change]) -> Snapshot:
    """Gives the library as it would be after those changes."""
    sources = {**library.sources, **{change.ref: change.source for change in changes}}
    return Snapshot(filter(None, sources.values()), library.pictures)


def changeable(library: Snapshot, ref: str, version: str | None) -> Source | None:
    """Gives the file, or None if there is none. It raises if `version` is out of date or the file must not change."""
    current = library.sources.get(ref)
    if current and version is None:
        raise RequestError("version-required", f"{ref} exists. Changing it needs its ETag in If-Match.")
    if version is not None and (current is None or version not in (current.revision, "*")):
        raise RequestError("stale", f"{ref} has {'changed' if current else 'been deleted'} since you opened it.")
    if current and any(problem.code == "newer-format" for problem in current.parsed.problems):
        problems = current.parsed.problems
        raise ContentError("newer-format", f"{problems[0]} It is left as it is. {problems[0].fix}", problems)
    if current and not is_keepable(current):
        raise ContentError("broken-file", f"{current.parsed.problems[0]} No copy could be kept, so it is left alone.")
    return current


def _updated(library: Snapshot, renames: Renames) -> dict[str, Source]:
    return {source.ref: with_data(source, data) for source, data in followers(library, renames)}


def _free_ref(library: Snapshot, like: Source, new_id: str) -> str:
    ref = checked_ref(f"{like.folder}/{new_id}")
    if ref in library.sources:
        raise RequestError("exists", f"{ref} exists already.")
    return ref


def _require_well_formed(source: Source) -> None:
    problems = list(source.parsed.problems)
    if not problems and source.folder == "recipes" and source.parsed.data:
        params = read_params(source, source.parsed.data)
        problems = params if isinstance(params, list) else []
    if problems:
        raise ContentError("malformed", f"Not saved. {problems[0]} {problems[0].fix}", problems)
