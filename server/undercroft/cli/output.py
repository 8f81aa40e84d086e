"""The files that a command reads, and where its results go: stdout, one file, or a file for each seed."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Self

from undercroft.cli.console import emit, note, wants_color
from undercroft.cli.level_files import DEPTH, SEED, LevelFolder, filled_in, names_folder
from undercroft.core.problems import RequestError, quoted
from undercroft.formats.format import format_named, formats


def chosen_format(asked: str | None, path: Path | str | None, *, traced: bool) -> str:
    """The one asked for, or that of the file's suffix; else text for a terminal and JSON for a program."""
    suffix = Path(path).suffix.lower().removeprefix(".") if path else ""
    if asked:
        return format_named(asked).name
    by_suffix = next((name for name, each in formats().items() if each.suffix == suffix), None)
    return by_suffix or ("txt" if path is None and sys.stdout.isatty() and not traced else "json")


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

    def __init__(
        self, output: Path | str | None, form: str | None = None, *, many: bool = False, by_depth: bool = False
    ) -> None:
        """With a `form`, `output` may be a folder.

        `many` says that it gets several seeds, and `by_depth` that it gets each one's depths one by one.
        """
        self._path = None if output is None or str(output) == "-" else Path(output)
        self._file: BinaryIO | None = None
        self._folder: LevelFolder | None = None
        self.colored = self._path is None and wants_color()
        self.on_terminal = self._path is None and sys.stdout.isatty()
        needs_file = form not in (None, "json", "txt")
        is_pattern = SEED in str(output) or DEPTH in str(output)
        is_bare = needs_file and (many or by_depth) and self._path and not self._path.suffix
        if form and self._path and (names_folder(str(output)) or is_bare):
            folder = LevelFolder(self._path, form)
            if by_depth:
                self._path = folder.pattern_with_depth
            elif is_pattern:
                self._path = self._path / f"{SEED}{folder.pattern_with_depth.suffix}"
            else:
                self._folder = folder
        self.file_per_seed = self._folder is not None or SEED in str(self._path)
        self._file_per_result = self.file_per_seed or (by_depth and DEPTH in str(self._path))
        must_part = many and (needs_file or by_depth)
        if (form and format_named(form).is_binary and self.on_terminal) or (must_part and not self.file_per_seed):
            wanted = "a folder, or a name with {seed} in it" if many else "a file"
            raise RequestError("bad-output", f"{str(form).upper()} needs -o with {wanted}.")

    def write(self, seed: str, data: bytes, beside: Mapping[str, bytes] = {}, depth: int | None = None) -> None:
        """`beside` are files that it refers to, by name."""
        if self._path is None:
            emit(data)
            for name in beside:
                note(f"warning: it needs {name} beside it. -o writes both, and --format tileset that picture.")
            return
        path = self._folder.path_for(seed, depth, data) if self._folder else filled_in(self._path, seed, depth)
        with _writing(path):
            if self._file is None:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._file = path.open("wb", buffering=0)
            self._file.write(data)
            for name, content in beside.items():
                path.with_name(name).write_bytes(content)
        if self._file_per_result:
            self._close_file()

    def _close_file(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_file()
        if self._folder and self._path:
            with _writing(self._path):
                self._folder.close()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RequestError("cannot-write", f"Cannot write {quoted(str(path))}: {error.strerror}.") from error
