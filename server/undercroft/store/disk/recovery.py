"""Decides whether a change that was cut short is to be finished or undone. It only reads."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.store.disk.journal import JOURNAL, Journal, Write


class Recovery(NamedTuple):
    finishes: bool
    writes: Sequence[Write]
    """These writes are left to do. A file that someone has edited since is not among them."""
    edited: Sequence[str]
    """The refs of the change's files that someone has edited since."""

    def applied_to(self, present: Mapping[str, Source]) -> dict[str, Source]:
        """Gives the files, by path, as they will be."""
        files = dict(present)
        for write in self.writes:
            files.pop(write.path, None)
            if write.after is not None:
                files[write.path] = Source(write.path, write.after)
        return files


def recovery_of(root: Path, journal: Journal, present: Mapping[str, Source]) -> Recovery:
    """Decides whether to finish or undo the journal's change. `present` has the files as they are on disk, by path.

    A change that has begun is finished, if the folder is as the crash left it. If someone has worked in the folder
    since, the change is undone, since it was never acknowledged, unless their work needs it.
    """
    on_disk = {path: source.raw for path, source in present.items()}
    made = [write for write in journal.writes if on_disk.get(write.path) == write.after]
    unmade = [write for write in journal.writes if on_disk.get(write.path) == write.before != write.after]
    edited = [write.ref for write in journal.writes if on_disk.get(write.path) not in (write.before, write.after)]
    finishing = Recovery(True, unmade, edited)
    undoing = Recovery(False, [write.reversed() for write in reversed(made)], edited)
    if len(made) == len(journal.writes):
        return finishing
    is_in_order = made == list(journal.writes[: len(made)])
    others = present.keys() - {write.path for write in made}
    if is_in_order and not edited and not _has_newer_than_journal(root, others):
        return finishing if made else undoing
    if not made and not edited:
        return undoing
    if_finished, if_undone = (
        Snapshot(each.applied_to(present).values()).errors.keys() for each in (finishing, undoing)
    )
    is_needed = not if_undone <= if_finished
    is_as_good_as_done = bool(made) and not unmade and if_finished <= if_undone
    return finishing if is_needed or is_as_good_as_done else undoing


def _has_newer_than_journal(root: Path, paths: Iterable[str]) -> bool:
    """Whether one of the files was written after the journal, even if it was only put back as it was."""
    try:
        begun = (root / JOURNAL).stat().st_mtime_ns
        return any((root / path).stat().st_mtime_ns > begun for path in paths)
    except OSError:
        return False
