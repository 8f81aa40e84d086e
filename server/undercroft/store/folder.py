"""Reads a library's folder into a snapshot."""

import os
from collections.abc import Iterator
from pathlib import Path

from undercroft.core.problems import RequestError, quoted
from undercroft.library.ids import FOLDERS, MANIFEST
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import MAX_FILE_BYTES, Source

# The last is what Notepad makes of a new file; it is read so that `check` can say so.
_SUFFIXES = (".toml", ".toml.txt")


def is_library(root: Path) -> bool:
    return os.path.isfile(root / f"{MANIFEST}.toml")  # noqa: PTH113 (Path.is_file raises on some bad names)


def require_library(root: Path) -> None:
    if not is_library(root):
        reason = "it has no library.toml" if os.path.isdir(root) else "there is no such folder"  # noqa: PTH112
        raise RequestError(
            "not-a-library", f"{quoted(str(root))} is not a library: {reason}. `undercroft init` makes one."
        )


def library_paths(root: Path) -> Iterator[str]:
    """The files that make up the library, relative to it. Editors' hidden and lock files do not."""
    if is_library(root):
        yield f"{MANIFEST}.toml"
    for folder in FOLDERS:
        try:
            names = [entry.name for entry in os.scandir(root / folder)]
        except (FileNotFoundError, NotADirectoryError):
            continue
        for name in names:
            if name.lower().endswith(_SUFFIXES) and not name.startswith((".", "~", "#")):
                yield f"{folder}/{name}"


def read_source(root: Path, path: str) -> Source:
    shown = path.encode("utf-8", errors="replace").decode()
    try:
        if not (root / path).is_file():
            return Source(shown, b"", unreadable="it is not a plain file")
        with (root / path).open("rb") as file:
            return Source(shown, file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        return Source(shown, b"", unreadable=error.strerror or "the system refused")


def read_library(root: Path) -> Snapshot:
    require_library(root)
    return Snapshot(read_source(root, path) for path in library_paths(root))
