"""Makes changes to the folder and its history together: all of them, or none. The caller holds the lock."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from undercroft.analysis.editing.renames import followers
from undercroft.core.problems import RequestError, UndercroftError
from undercroft.library.references import Renames
from undercroft.library.snapshot import Snapshot
from undercroft.store.disk.atomic import write_errors
from undercroft.store.disk.folder import FolderReader, is_inside, library_paths, read_source
from undercroft.store.disk.journal import Journal, Write
from undercroft.store.disk.recovery import recovery_of
from undercroft.store.sql.history import Batch, Change, History
from undercroft.store.text.rewriting import with_data

_MOST_LISTED = 8
_log = logging.getLogger(__name__)


def commit(root: Path, history: History, library: Snapshot, batch: Batch) -> None:
    """Writes a batch and records it. If one of its files no longer is as in `library`, nothing is changed."""
    writes = []
    for change in batch.changes:
        folder = change.ref.rpartition("/")[0]
        if not is_inside(root, folder):
            raise RequestError("outside-library", f"{folder}/ is a link that leads out of the library.")
        before = library.sources.get(change.ref)
        writes.append(Write(change.ref, before.raw if before else None, change.source.raw if change.source else None))
    # One file is replaced in one step, so it needs no journal.
    journal = Journal(writes, batch.to_entry()) if len(writes) > 1 else None
    if journal:
        with write_errors("Nothing was changed"):
            journal.open(root)
    try:
        history.record(batch)
    except UndercroftError:
        if journal:
            journal.close(root)
        raise
    _write_all(root, history, batch, writes, journal)


def finish_interrupted(root: Path, history: History) -> None:
    """Finishes or undoes the change that a crash cut short, and logs which. A file that was edited keeps its edit."""
    if not (journal := Journal.read(root)):
        return
    batch = Batch.from_entry(journal.entry, {write.ref: write.after for write in journal.writes})
    recovery = recovery_of(root, journal, {path: read_source(root, path) for path in library_paths(root)})
    what = f"A change to {_listed([write.ref for write in journal.writes])} was cut short."
    kept = f" The later edits of {_listed(recovery.edited)} are kept." if recovery.edited else ""
    if not recovery.finishes:
        _undo(root, journal, recovery.writes, history, batch)
        _log.warning("%s It is undone, so make it again if you want it.%s", what, kept)
        return
    history.record(batch)
    try:
        _write_all(root, history, batch, recovery.writes, journal)
    except UndercroftError as error:
        if Journal.read(root):
            raise
        _log.warning("%s It is undone: %s", what, error)
        return
    _log.warning("%s It is finished now.%s", what, kept)
    if batch.renames:
        _follow_in_broken_files(root, history, batch.renames)


def _follow_in_broken_files(root: Path, history: History, renames: Renames) -> None:
    """Carries a finished rename into the files that were edited before it reached them, and that it has broken."""
    library = FolderReader(root).read()
    broken = [(source, data) for source, data in followers(library, renames) if source.ref in library.errors]
    if broken:
        history.catch_up(library)
        changes = [Change(source.ref, with_data(source, data), "saved") for source, data in broken]
        commit(root, history, library, Batch.of(changes))
        _log.warning("The new name is now used in %s too.", _listed([change.ref for change in changes]))


def _listed(refs: Sequence[str]) -> str:
    more = len(refs) - _MOST_LISTED
    return ", ".join(refs[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _write_all(root: Path, history: History, batch: Batch, writes: Sequence[Write], journal: Journal | None) -> None:
    for write in writes:
        try:
            if write.make(root):
                continue
            failure: UndercroftError = RequestError("stale", f"{write.ref} changed on disk just now. Try again.")
        except OSError as error:
            failure = UndercroftError("cannot-write", _refusal(root, write, error, len(batch.changes)))
        if journal:
            made = [each.reversed() for each in reversed(journal.writes) if each is not write]
            _undo(root, journal, made, history, batch)
        else:
            history.take_back(batch)
        raise failure
    if journal:
        journal.close(root)


def _undo(root: Path, journal: Journal, writes: Sequence[Write], history: History, batch: Batch) -> None:
    """Takes a change back. The journal is closed last, so that a crash in here can be recovered from too."""
    try:
        for write in writes:
            write.make(root)
        history.take_back(batch)
        journal.close(root)
    except OSError as error:
        message = f"A change to {len(journal.writes)} files is half made: {error.strerror}."
        raise UndercroftError("cannot-write", f"{message} It is put right as soon as they can be written.") from error


def _refusal(root: Path, write: Write, error: OSError, files: int) -> str:
    path = root / write.path
    cause = "it is read-only" if os.path.lexists(path) and not os.access(path, os.W_OK) else error.strerror
    others = f" So are the other {files - 1} files of this change." if files > 1 else ""
    return f"{write.ref} could not be written, and is as it was: {cause}.{others}"
