"""Writes that leave a file either as it was or whole."""

import os
import shutil
import stat
import time
from contextlib import suppress
from pathlib import Path

_REPLACE_ATTEMPTS = 20


def write_atomically(path: Path, data: bytes) -> None:
    # Beside the file, since a rename cannot cross devices. Writers hold a lock, so one name will do.
    draft = path.with_name(".undercroft-saving")
    try:
        path.parent.mkdir(exist_ok=True)
        _discard(draft)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        _replace(draft, path)
    except OSError:
        with suppress(OSError):
            _discard(draft)
        raise
    _sync_folder(path.parent)


def remove_durably(path: Path) -> None:
    path.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _discard(draft: Path) -> None:
    try:
        draft.unlink(missing_ok=True)
    except PermissionError:
        # It took the mode of a read-only file, and Windows deletes none of those.
        draft.chmod(stat.S_IRUSR | stat.S_IWUSR)
        draft.unlink()


def _replace(draft: Path, path: Path) -> None:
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
    """So that the rename outlives a power cut. Windows cannot open a folder, and does not need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
