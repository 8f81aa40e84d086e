"""The folder that a bundle goes to. Only what an earlier bundle wrote there is ever replaced."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from undercroft.api import Library
from undercroft.core.problems import RequestError
from undercroft.store.folder import is_inside

LISTING = "undercroft-bundle.json"


@contextmanager
def workshop_for(destination: Path) -> Iterator[Path]:
    """A scratch folder beside it, since a move cannot cross devices."""
    try:
        _earlier_files(destination)
        parent = destination.resolve().parent
        parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".undercroft-", dir=parent, ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        message = f"The bundle cannot be written: {error.strerror} ({error.filename or destination})."
        raise RequestError("bad-output", message) from None


def files_in(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def deliver(built: Path, destination: Path, kind: str, library: Library) -> int:
    """Moves the files there, and gives their size."""
    old, new = _earlier_files(destination), files_in(built)
    for name in new:
        if name not in old and os.path.lexists(destination / name):
            raise RequestError("not-a-bundle", f"{destination / name} is not of the earlier bundle. Move it away.")
    size = sum((built / name).lstat().st_size for name in new)

    def list_files(names: list[str]) -> None:
        (built / LISTING).write_text(
            json.dumps({"bundle": kind, "library": library.hash, "files": names}, indent=1), encoding="utf-8"
        )
        (built / LISTING).replace(destination / LISTING)

    destination.mkdir(exist_ok=True)
    # Both at first, so that a delivery that is cut short can be made again.
    list_files(sorted({*old, *new}))
    for name in old:
        _remove(destination, name)
    for name in new:
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        (built / name).replace(destination / name)
    list_files(new)
    return size


def _earlier_files(destination: Path) -> set[str]:
    if not destination.exists() or (destination.is_dir() and not any(destination.iterdir())):
        return set()
    try:
        names = json.loads((destination / LISTING).read_bytes())["files"]
        if isinstance(names, list) and all(_is_inside(destination, name) for name in names):
            return set(names)
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        pass
    message = f"{destination} is neither empty nor an earlier bundle, so it is left alone. Name a new folder."
    raise RequestError("not-a-bundle", message)


def _is_inside(destination: Path, name: str) -> bool:
    """The file itself may be a link, which is removed and not followed."""
    path = Path(name)
    return bool(path.parts) and ".." not in path.parts and is_inside(destination, str(path.parent))


def _remove(destination: Path, name: str) -> None:
    """With the folders that this leaves empty."""
    (destination / name).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (destination / parent).rmdir()
