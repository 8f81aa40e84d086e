"""The files that a command reads, and where its results go: stdout, one file, or a file for each seed."""

import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

from undercroft.cli.console import emit, note, wants_color
from undercroft.cli.level_files import DEPTH, SEED, filled_in, name_in_folder, names_folder
from undercroft.core.problems import RequestError, quoted
from undercroft.formats.format import format_named, formats
from undercroft.store.disk.atomic import is_stream, output_file, write_errors


def chosen_format(asked: str | None, path: Path | str | None, *, traced: bool) -> str:
    """The format asked for, or that of the file's suffix, or else text for a terminal and JSON for a program."""
    suffix = Path(path).suffix.lower().removeprefix(".") if path else ""
    if asked:
        return format_named(asked).name
    by_suffix = next((name for name, each in formats().items() if each.suffix == suffix), None)
    return by_suffix or ("txt" if path is None and sys.stdout.isatty() and not traced else "json")


def read_input(path: Path, most_bytes: int, *, cut: bool = False) -> bytes:
    """Reads a file of at most `most_bytes`. With `cut`, a larger one is returned one byte too long, not refused."""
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
    """Where a command's results go. A file is replaced only once the new one is whole, so a failure loses nothing."""

    def __init__(
        self, output: Path | str | None, form: str | None = None, *, many: bool = False, by_depth: bool = False
    ) -> None:
        """Opens `output`, or stdout if it is None or `-`. With a `form`, it may be a folder.

        `many` says that it gets several seeds, and `by_depth` that it gets each one's depths one by one.
        """
        self._path = None if output is None or str(output) == "-" else Path(output)
        self._file: BinaryIO | None = None
        self._open_file = ExitStack()
        self._written: set[Path] = set()
        self.colored = self._path is None and wants_color()
        self.on_terminal = self._path is None and sys.stdout.isatty()
        needs_file = form not in (None, "json", "txt")
        is_bare = needs_file and (many or by_depth) and self._path and not self._path.suffix
        self._form_in_folder = form if self._path and (names_folder(str(output)) or is_bare) else None
        self.file_per_seed = self._form_in_folder is not None or SEED in str(self._path)
        self._file_per_result = self.file_per_seed or (by_depth and DEPTH in str(self._path))
        must_part = many and (needs_file or by_depth)
        if (form and format_named(form).is_binary and self.on_terminal) or (must_part and not self.file_per_seed):
            wanted = "a folder, or a name with {seed} in it" if many else "a file"
            raise RequestError("bad-output", f"{str(form).upper()} needs -o with {wanted}.")

    def write(self, seed: str, data: bytes, beside: Mapping[str, bytes] = {}, depth: str | None = None) -> None:
        """Writes one result, and next to it the files in `beside`, which it refers to by name."""
        if self._path is None:
            emit(data)
            for name in beside:
                note(f"warning: it needs {name} beside it. -o writes both, and --format tileset that picture.")
            return
        path = filled_in(self._path, seed, depth)
        if self._form_in_folder:
            path /= name_in_folder(seed, depth, self._form_in_folder)
        with _writing(path):
            if self._file is None:
                self._require_unused(path)
                self._file = self._open_file.enter_context(output_file(path))
            self._file.write(data)
            self._file.flush()
            for name, content in beside.items():
                self._write_beside(path, name, content)
            if self._file_per_result:
                self._file = None
                self._open_file.close()

    def _require_unused(self, path: Path) -> None:
        if path in self._written:
            message = f"Two results would both be {quoted(str(path))}. Put a - between {SEED} and {DEPTH}."
            raise RequestError("bad-output", message)
        self._written.add(path)

    def _write_beside(self, path: Path, name: str, content: bytes) -> None:
        if is_stream(path):
            note(f"warning: it needs {name} beside it. --format tileset gives that picture.")
            return
        with output_file(path.with_name(name)) as file:
            file.write(content)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with _writing(self._path):
            self._open_file.__exit__(kind, error, trace)


def _writing(path: Path | None) -> AbstractContextManager[None]:
    return write_errors(f"Cannot write {quoted(str(path))}", RequestError)
