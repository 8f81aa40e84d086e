"""The files that a command reads, and where its results go: stdout, one file, or a file for each seed."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO, Self

from undercroft.cli.console import emit, note, wants_color
from undercroft.core.problems import RequestError, quoted
from undercroft.formats.export import BINARY, FORMATS, Format, file_name

_PLACEHOLDER = "{seed}"


def chosen_format(asked: Format | None, path: Path | None, *, traced: bool) -> Format:
    """The one asked for, or that of the file's suffix; else text for a terminal and JSON for a program."""
    suffix = path.suffix.lower().removeprefix(".") if path else ""
    by_suffix = next((form for form in FORMATS if form == suffix), None)
    return asked or by_suffix or ("txt" if path is None and sys.stdout.isatty() and not traced else "json")


def read_input(path: Path, most_bytes: int, *, cut: bool = False) -> bytes:
    """With `cut`, a file that is too large comes a byte too long, for its reader to refuse."""
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise RequestError("cannot-read", f"Cannot read {quoted(str(path))}: {reason}.") from error
    if len(raw) > most_bytes and not cut:
        raise RequestError("too-large", f"{quoted(str(path))} is larger than {most_bytes >> 20} MiB.")
    return raw


class Output:
    """Opens nothing until there is a result, so a failed call leaves an existing file alone."""

    def __init__(self, path: Path | None, form: Format = "json", *, many: bool = False) -> None:
        self._path = None if path is None or str(path) == "-" else path
        self._file: BinaryIO | None = None
        self.colored = self._path is None and wants_color()
        self.on_terminal = self._path is None and sys.stdout.isatty()
        needs_file = form not in ("json", "txt")
        if self._path and many and (self._path.is_dir() or (needs_file and not self._path.suffix)):
            self._path /= f"{_PLACEHOLDER}{Path(file_name('level', form)).suffix}"
        self.file_per_seed = _PLACEHOLDER in str(self._path)
        if (form in BINARY and self.on_terminal) or (needs_file and many and not self.file_per_seed):
            wanted = "a folder, or a name with {seed} in it" if many else "a file"
            raise RequestError("bad-output", f"{form.upper()} needs -o with {wanted}.")

    def write(self, seed: str, data: bytes, beside: Mapping[str, bytes] = {}) -> None:
        """`beside` are files that it refers to, by name."""
        if self._path is None:
            emit(data)
            for name in beside:
                note(f"warning: it needs {name} beside it. -o writes both, and --format tileset that picture.")
            return
        safe_seed = "".join(letter if letter.isalnum() or letter in "-_" else "_" for letter in seed)
        path = Path(str(self._path).replace(_PLACEHOLDER, safe_seed))
        try:
            if self._file is None:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._file = path.open("wb", buffering=0)
            self._file.write(data)
            for name, content in beside.items():
                path.with_name(name).write_bytes(content)
        except OSError as error:
            raise RequestError("cannot-write", f"Cannot write {quoted(str(path))}: {error.strerror}.") from error
        if self.file_per_seed:
            self.close()

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
