"""One file of a library: its bytes, and what they parse to."""

import codecs
import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from undercroft.core.extensions.blame import MEND_THE_PLUGIN, blaming, why_missing
from undercroft.core.extensions.registry import Extension
from undercroft.core.memo import Keeper
from undercroft.core.problems import ContentError, Problem, Severity
from undercroft.core.space.geometry import Point
from undercroft.library.folders import Folder, folders
from undercroft.library.ids import MANIFEST, bad_id_message, is_id, nearest_id
from undercroft.library.models.fields import FORMAT
from undercroft.library.models.places import KeyPath
from undercroft.library.models.schema import File, LibraryFile
from undercroft.library.models.validation import shape_faults
from undercroft.library.toml.lines import LineIndex
from undercroft.library.toml.slips import format_fault, syntax_fault

Shaped = TypeVar("Shaped", bound=BaseModel)
MAX_FILE_BYTES = 1 << 20
_MAX_CELLS_LISTED = 400
_CONFLICT_MARKER = re.compile(r"^(<{7}|>{7}) \S", re.MULTILINE)


class Parsed(NamedTuple):
    data: dict[str, Any] | None
    """This is None if the file is not TOML."""
    model: File | None
    """This is None if the file has problems."""
    problems: tuple[Problem, ...]


def encoding_of(raw: bytes) -> str:
    """Names a file's Unicode encoding, from its byte order mark or else from the zero bytes of its first line end."""
    has_mark = raw.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    line_end = re.search(b"[\r\n]", raw)
    start = line_end.start() // 2 * 2 if line_end and not has_mark else 0
    return json.detect_encoding(raw[start : start + 4])


class Source(Keeper):
    """One file, which never changes. It keeps what is worked out from it, so snapshots that share it share that."""

    def __init__(self, path: str, raw: bytes, unreadable: str = "") -> None:
        """`path` is relative to the library; `unreadable` is why there are no bytes, if there are none."""
        super().__init__()
        self.path, self.raw, self.unreadable = path, raw, unreadable
        self.ref = path.removesuffix(".toml")
        self.folder, _, name = self.ref.partition("/")
        self.id = name or MANIFEST

    def __reduce__(self) -> tuple[type["Source"], tuple[str, bytes, str]]:
        return Source, (self.path, self.raw, self.unreadable)

    @cached_property
    def text(self) -> str:
        """The file's text has `\\n` line ends. A file that is not Unicode is read as Windows-1252, to be shown."""
        encoding = encoding_of(self.raw) if self.undecodable_at is None else "cp1252"
        return re.sub("\r\n?", "\n", self.raw.decode(encoding, errors="replace"))

    @cached_property
    def undecodable_at(self) -> int | None:
        try:
            self.raw.decode(encoding_of(self.raw))
        except UnicodeDecodeError as error:
            return error.start
        return None

    @property
    def utf8(self) -> bytes:
        """Gives the file in UTF-8: its own bytes if they are UTF-8 already, and else its text encoded anew."""
        is_utf8 = encoding_of(self.raw).startswith("utf-8") and self.undecodable_at is None
        return self.raw if is_utf8 else self.text.encode("utf-8")

    @cached_property
    def json_data(self) -> dict[str, Any] | None:
        """Gives the parsed data, if there is some and JSON can carry it: TOML also has dates and `nan`."""
        try:
            json.dumps(self.parsed.data, allow_nan=False)
        except (TypeError, ValueError, RecursionError):
            return None
        return self.parsed.data

    @cached_property
    def revision(self) -> str:
        """A file's revision is the hash of its bytes."""
        return sha256(self.raw).hexdigest()[:32]

    @cached_property
    def meaning(self) -> str:
        """A file's meaning is the hash of its parsed data: comments, layout and line ends do not count."""
        model = self.parsed.model
        data = self._trimmed if model is None else _ordered(model.model_dump(exclude_defaults=True))
        return sha256(json.dumps(data, sort_keys=True, default=str).encode()).hexdigest()

    @cached_property
    def parsed(self) -> Parsed:
        if problem := self._unparsable():
            return Parsed(None, None, (problem,))
        try:
            data = tomllib.loads(self._trimmed)
        except (ValueError, RecursionError) as error:
            return Parsed(None, None, (self._syntax_problem(error),))
        if problem := self._wrong_format(data):
            return Parsed(data, None, (problem,))
        if self.folder == MANIFEST:
            return self.read_as(LibraryFile, data)
        if folder := folders().get(self.folder):
            return self.read_as(folder.model, data, folder)
        message = f"Nothing that is installed reads the files of {self.folder}/."
        return Parsed(data, None, (self.error("unknown-folder", message, why_missing(Folder, self.folder)),))

    def read_as(self, model: type[File], data: dict[str, Any], owner: Extension | None = None) -> Parsed:
        found = self.validated(model, data, owner)
        return Parsed(data, None, tuple(found)) if isinstance(found, list) else Parsed(data, found, ())

    def validated(
        self, model: type[Shaped], data: dict[str, Any], owner: Extension | None, within: KeyPath = ()
    ) -> Shaped | list[Problem]:
        """Checks the file's data, or its table at `within`, by the model. If a validator raises, `owner` is blamed."""
        try:
            with blaming(owner):
                try:
                    return model.model_validate(data)
                except ValidationError as error:
                    faults = shape_faults(model, data, error)
        except ContentError as error:
            return [self.error(error.code, error.message, MEND_THE_PLUGIN, key=within)]
        return [self.error(fault.code, fault.message, fault.fix, key=(*within, *fault.key)) for fault in faults]

    def error(
        self,
        code: str,
        message: str,
        fix: str,
        *,
        key: KeyPath = (),
        cells: Iterable[Point] = (),
        roll: Iterable[str] = (),
        severity: Severity = "error",
    ) -> Problem:
        """Makes a problem at the line of `key`, or else at the grid row of the first cell."""
        listed = tuple(cells)[:_MAX_CELLS_LISTED]
        try:
            if listed and not key:
                rows = self.parsed.data["grid"].rstrip("\n").count("\n") if self.parsed.data else 0
                line = self._lines.row_line(("grid",), min(max(listed[0][1], 0), rows))
            else:
                line = self._lines.line(key)
        except RecursionError:
            line = 1
        return Problem(severity, code, self.path, line, message, fix, listed, key, tuple(roll))

    def warning(self, code: str, message: str, fix: str, *, key: KeyPath = (), cells: Iterable[Point] = ()) -> Problem:
        return self.error(code, message, fix, key=key, cells=cells, severity="warning")

    @cached_property
    def _trimmed(self) -> str:
        # Before parsing, because spaces after an opening ''' would otherwise make a first row.
        return "\n".join(line.rstrip(" \t") for line in self.text.split("\n"))

    @cached_property
    def _lines(self) -> LineIndex:
        return LineIndex(self._trimmed)

    def _at_line(self, line: int, code: str, message: str, fix: str) -> Problem:
        return Problem("error", code, self.path, line, message, fix)

    def _unparsable(self) -> Problem | None:
        if not is_id(self.id):
            fix = f"Rename the file to {nearest_id(self.id)}.toml."
            return self._at_line(1, "bad-id", bad_id_message(self.id), fix)
        if self.unreadable:
            message = f"The file cannot be read: {self.unreadable}."
            return self._at_line(1, "unreadable", message, "Make it a plain file that you may read.")
        if len(self.raw) > MAX_FILE_BYTES:
            return self._at_line(1, "too-large", "The file is larger than 1 MiB.", "Split it or shorten it.")
        if self.undecodable_at is not None:
            line = self.raw.count(b"\n", 0, self.undecodable_at) + 1
            return self._at_line(line, "bad-encoding", "The file is not UTF-8 text.", "Save it as UTF-8.")
        if marker := _CONFLICT_MARKER.search(self.text):
            line = self.text.count("\n", 0, marker.start()) + 1
            fix = "Keep one side, and delete the <<<<<<<, ======= and >>>>>>> lines."
            return self._at_line(line, "merge-conflict", "The file holds git conflict markers.", fix)
        return None

    def _syntax_problem(self, error: Exception) -> Problem:
        line, cause, fix = syntax_fault(self.text, error)
        return self._at_line(line, "bad-toml", f"The file is not valid TOML: {cause}.", fix)

    def _wrong_format(self, data: Mapping[str, Any]) -> Problem | None:
        version = data.get("format")
        if type(version) is int and version > FORMAT:
            message = f"The file has format {version}, and this version of Undercroft reads format {FORMAT}."
            return self.error("newer-format", message, "Upgrade Undercroft.", key=("format",))
        if type(version) is not int or version != FORMAT:
            cause, fix = format_fault(version)
            return self.error("bad-format", f"The file {cause}.", fix, key=("format",))
        return None


def _ordered(data: Any) -> Any:
    """Turns each `into` table into a list of pairs. Its order matters to a shared roll, and sorting would lose it."""
    if isinstance(data, list):
        return [_ordered(item) for item in data]
    if not isinstance(data, dict):
        return data
    return {
        key: list(value.items()) if key == "into" and isinstance(value, dict) else _ordered(value)
        for key, value in data.items()
    }
