"""Makes changes to the folder and its history together: all of them, or none. The caller holds the lock."""

import os
from collections.abc import Sequence
from pathlib import Path

from undercroft.core.problems import RequestError, UndercroftError
from undercroft.library.snapshot import Snapshot
from undercroft.store.folder import is_inside
from undercroft.store.history import Batch, History
from undercroft.store.journal import Journal, Write


def commit(root: Path, history: History, library: Snapshot, batch: Batch) -> None:
    """`library` is the folder as the caller has just seen it. A file that differs by now stops the whole batch."""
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
        try:
            journal.open(root)
        except OSError as error:
            raise UndercroftError("cannot-write", f"Nothing was changed: {error.strerror}.") from error
    try:
        history.record(batch)
    except UndercroftError:
        if journal:
            journal.close(root)
        raise
    _write_all(root, history, batch, writes, journal, is_resumed=False)


def finish_interrupted(root: Path, history: History) -> None:
    """Finishes the change that a crash cut short, or undoes it if one of its files cannot be written."""
    if journal := Journal.read(root):
        batch = Batch.from_entry(journal.entry, {write.ref: write.after for write in journal.writes})
        history.record(batch)
        try:
            _write_all(root, history, batch, journal.writes, journal, is_resumed=True)
        except UndercroftError:
            if Journal.read(root):
                raise


def _write_all(
    root: Path, history: History, batch: Batch, writes: Sequence[Write], journal: Journal | None, *, is_resumed: bool
) -> None:
    """After a crash, a file that was edited meanwhile keeps that edit, and the rest go on."""
    for write in writes:
        try:
            if write.make(root) or is_resumed:
                continue
            failure: UndercroftError = RequestError("stale", f"{write.ref} changed on disk just now. Try again.")
        except OSError as error:
            failure = UndercroftError("cannot-write", _refusal(root, write, error, len(writes)))
        if journal:
            _undo(root, journal, write)
        history.take_back(batch)
        raise failure
    if journal:
        journal.close(root)


def _undo(root: Path, journal: Journal, failed: Write) -> None:
    try:
        for write in reversed(journal.writes):
            if write is not failed:
                write.reversed().make(root)
        journal.close(root)
    except OSError as error:
        message = f"A change to {len(journal.writes)} files is half made: {error.strerror}."
        raise UndercroftError("cannot-write", f"{message} It is finished as soon as they can be written.") from error


def _refusal(root: Path, write: Write, error: OSError, files: int) -> str:
    path = root / write.path
    cause = "it is read-only" if os.path.lexists(path) and not os.access(path, os.W_OK) else error.strerror
    others = f" So are the other {files - 1} files of this change." if files > 1 else ""
    return f"{write.ref} could not be written, and is as it was: {cause}.{others}"
