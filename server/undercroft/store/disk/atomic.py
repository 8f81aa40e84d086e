"""The one way in which a file is written. It is left either as it was or whole."""

import errno
import os
import re
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from undercroft.core.problems import UndercroftError

_REPLACE_ATTEMPTS = 20
_OPEN_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")


@contextmanager
def whole_file(path: Path, *, draft_name: str | None = None, is_scratch: bool = False) -> Iterator[BinaryIO]:
    """Gives a draft to write to, which replaces `path` when the block ends. After any exception, `path` is as it was.

    A writer that holds a lock may give a fixed `draft_name`, so that the draft of a killed process is cleared away by
    the next write. A scratch file need not outlive a power cut, so the disk is not waited for.
    """
    # Beside the file, since a rename cannot cross devices.
    draft = path.with_name(draft_name or f".undercroft-saving-{os.urandom(6).hex()}")
    try:
        _discard(draft)
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            yield file
            file.flush()
            if not is_scratch:
                os.fsync(file.fileno())
        replace_file(draft, path)
    except BaseException:
        with suppress(OSError):
            _discard(draft)
        raise
    if not is_scratch:
        _sync_folder(path.parent)


def write_atomically(path: Path, data: bytes, *, draft_name: str | None = None) -> None:
    path.parent.mkdir(exist_ok=True)
    with whole_file(path, draft_name=draft_name) as file:
        file.write(data)


def write_scratch(path: Path, data: bytes) -> None:
    """Writes a file that nobody needs after a power cut, into a folder that exists."""
    with whole_file(path, is_scratch=True) as file:
        file.write(data)


def is_stream(path: Path) -> bool:
    """Whether the path names a pipe, a device or an open descriptor, none of which can be replaced."""
    return bool(_OPEN_DESCRIPTOR.fullmatch(str(path))) or (path.exists() and not path.is_file())


def output_file(path: Path) -> AbstractContextManager[BinaryIO]:
    """Opens a user's path as `whole_file` does, but follows a link, and writes straight to a pipe or a device."""
    if is_stream(path):
        # Appending keeps what a shell's `>>` has put there.
        return path.open("ab")
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    return whole_file(target)


def remove_durably(path: Path) -> None:
    path.unlink(missing_ok=True)
    _sync_folder(path.parent)


@contextmanager
def write_errors(what: str, sort: type[UndercroftError] = UndercroftError) -> Iterator[None]:
    """Turns the system's refusal into the error `cannot-write`, which says `what` failed and why."""
    try:
        yield
    except OSError as error:
        raise sort("cannot-write", f"{what}: {error.strerror}.") from error


def _discard(draft: Path) -> None:
    try:
        draft.unlink(missing_ok=True)
    except PermissionError:
        # It took the mode of a read-only file, and Windows deletes none of those.
        draft.chmod(stat.S_IRUSR | stat.S_IWUSR)
        draft.unlink()


def replace_file(draft: Path, path: Path) -> None:
    """Moves a finished file into place."""
    for attempt in range(1, _REPLACE_ATTEMPTS + 1):
        try:
            draft.replace(path)
            return
        except PermissionError:
            # On Windows a virus scanner or an indexer may have the file open for a moment.
            if os.name != "nt" or attempt == _REPLACE_ATTEMPTS:
                raise
            time.sleep(0.01 * attempt)


def _sync_folder(folder: Path) -> None:
    """Flushes a folder, so that a rename outlives a power cut. Windows cannot, and does not need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
