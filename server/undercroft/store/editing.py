"""Every change to the folder. Each compares and writes under the lock, and records its revision first."""

import codecs
from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import count
from typing import Any

from undercroft.core.problems import ContentError, RequestError, UndercroftError
from undercroft.generators.recipes import read_params
from undercroft.library.ids import KEYED_FOLDERS, checked_ref
from undercroft.library.references import referrers
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source, encoding_of
from undercroft.library.toml_writer import write_toml
from undercroft.store.atomic import write_atomically
from undercroft.store.folder import is_inside
from undercroft.store.history import Change, is_keepable
from undercroft.store.merging import merged_text
from undercroft.store.workspace import Workspace


def save(
    workspace: Workspace, ref: str, content: Mapping[str, Any] | bytes, version: str | None
) -> tuple[Source, bool]:
    """The file as saved, and whether it is new. `content` is its data or its text."""
    with workspace.editing() as library:
        current = _current(library, checked_ref(ref), version)
        if isinstance(content, bytes):
            source = Source(f"{ref}.toml", content)
            if current and source.raw == source.text.encode():
                source = _in_style_of(current, source.text)
        elif current:
            source = _with_data(current, content)
        else:
            source = Source(f"{ref}.toml", write_toml(content).encode())
        if current and source.raw == current.raw:
            return current, False
        _require_well_formed(source)
        if current is None:
            source = _with_free_key(library, source)
        _apply(workspace, Change(ref, source, "saved"))
    return source, current is None


def save_all(workspace: Workspace, sources: Sequence[Source], seen: Snapshot) -> list[Source]:
    """Returns those that were not saved, because their file is no longer as it is in `seen`."""
    refused = []
    with workspace.editing() as library:
        for source in sources:
            before = seen.sources.get(source.ref)
            try:
                _current(library, checked_ref(source.ref), before.revision if before else None)
            except (RequestError, ContentError):
                refused.append(source)
                continue
            saved = _with_free_key(library, source)
            _apply(workspace, Change(source.ref, saved, "saved"))
            library = Snapshot([*library.sources.values(), saved])
    return refused


def delete(workspace: Workspace, ref: str, version: str | None) -> None:
    with workspace.editing() as library:
        library.source(checked_ref(ref))
        _current(library, ref, version)
        _apply(workspace, Change(ref, None, "deleted"))


def duplicate(workspace: Workspace, ref: str, new_id: str) -> Source:
    with workspace.editing() as library:
        original = library.source(ref)
        copy = Source(f"{_free_ref(library, original, new_id)}.toml", original.raw)
        copy = _with_free_key(library, _with_key(copy, None))
        _apply(workspace, Change(copy.ref, copy, "saved"))
    return copy


def rename(workspace: Workspace, ref: str, new_id: str, version: str | None) -> tuple[Source, list[str]]:
    """The file under its new id, and the refs of the files that named it. `version` is optional here."""
    with workspace.editing() as library:
        old = library.source(ref)
        _current(library, ref, version or old.revision)
        new_ref = _free_ref(library, old, new_id)
        edits: dict[Source, Any] = {}
        for source, key in referrers(library, ref):
            node = edits.setdefault(source, deepcopy(source.parsed.data))
            for step in key[:-1]:
                node = node[step]
            node[key[-1]] = new_id
        itself = _with_data(old, edits.pop(old)) if old in edits else old
        moved = _with_key(Source(f"{new_ref}.toml", itself.raw), _key_of(old))
        updated = [Change(source.ref, _with_data(source, data), "saved") for source, data in edits.items()]
        # In this order a crash at any point leaves every reference pointing at a file that exists.
        for change in Change(new_ref, moved, "renamed", ref), *updated, Change(ref, None, "renamed", new_ref):
            _apply(workspace, change)
    return moved, [change.ref for change in updated]


def restore(workspace: Workspace, ref: str, revision_id: int, version: str | None) -> Source:
    with workspace.editing() as library:
        current = _current(library, checked_ref(ref), version)
        revision, stored = workspace.history.revision(revision_id)
        if stored is None or stored.folder != ref.partition("/")[0]:
            raise RequestError("unknown-revision", f"Revision {revision_id} holds no version of {ref}.")
        source = Source(f"{ref}.toml", stored.raw)
        if revision.ref != ref:
            source = _with_key(source, _key_of(stored))
        source = _with_free_key(library, source)
        if current is None or current.raw != source.raw:
            _apply(workspace, Change(ref, source, "restored"))
    return source


def _current(library: Snapshot, ref: str, version: str | None) -> Source | None:
    """The file, if the caller has seen it as it is now."""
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


def _with_data(source: Source, data: Mapping[str, Any]) -> Source:
    return _in_style_of(source, merged_text(source, data))


def _in_style_of(like: Source, text: str) -> Source:
    """With that file's encoding and line ends, so that a diff shows only the edit."""
    if text == like.text and like.undecodable_at is None:
        return like
    encoding = encoding_of(like.raw)
    if "\r\n" in like.raw.decode(encoding, errors="replace"):
        text = text.replace("\n", "\r\n")
    if like.raw.startswith(codecs.BOM_UTF16_BE):
        return Source(like.path, codecs.BOM_UTF16_BE + text.encode("utf-16-be"))
    return Source(like.path, text.encode(encoding))


def _key_of(source: Source) -> str:
    return str((source.parsed.data or {}).get("key", source.id))


def _with_key(source: Source, key: str | None) -> Source:
    data = source.parsed.data
    if data is None or source.folder not in KEYED_FOLDERS:
        return source
    return _with_data(source, {**data, "key": None if key == source.id else key})


def _with_free_key(library: Snapshot, source: Source) -> Source:
    """A file that takes the id of a renamed one must not take its draws too."""
    taken = {_key_of(other) for other in library.folder(source.folder).values() if other.ref != source.ref}
    if _key_of(source) not in taken:
        return source
    keys = (source.id if number == 1 else f"{source.id[:56]}-{number}" for number in count(1))
    return _with_key(source, next(key for key in keys if key not in taken))


def _apply(workspace: Workspace, change: Change) -> None:
    path = workspace.root / f"{change.ref}.toml"
    if not is_inside(workspace.root, change.ref.rpartition("/")[0]):
        raise RequestError("outside-library", f"{path.parent.name}/ is a link that leads out of the library.")
    try:
        with workspace.history.recording(change):
            if change.source is None:
                path.unlink()
            else:
                write_atomically(path, change.source.raw)
    except OSError as error:
        message = f"{change.ref} could not be written, and is as it was: {error.strerror}."
        raise UndercroftError("cannot-write", message) from error
    workspace.mark_changed()
