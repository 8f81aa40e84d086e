"""One release, as its record and its copies are on disk."""

import tomllib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pydantic import ValidationError

from undercroft.core.problems import ContentError, Problem, quoted
from undercroft.library.models.validation import shape_faults
from undercroft.library.release import ReleaseRecord, checksum_of, stem_of
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.store.releases.copies import is_text, read_copy

_RESTORE = "Restore releases/ from git or a backup. To give the release up, use `undercroft release --delete`."
_ReadCopy = Callable[[Path, str, str], Source]


class ReleasedSnapshot(Snapshot):
    """A release's files. It keeps the hash that saves hold, even if a later version would work out another."""

    def __init__(self, sources: list[Source], pictures: tuple[Source, ...], library_hash: str) -> None:
        super().__init__(sources, pictures)
        self.hash = library_hash

    def __reduce__(self) -> Any:
        return ReleasedSnapshot, (list(self.sources.values()), self.pictures, self.hash)


class Release:
    def __init__(self, root: Path, source: Source) -> None:
        """`source` is the file of its record. Its copies are read only when they are asked for."""
        self._root, self.source = root, source
        self._file_name = unquote(source.path.rpartition("/")[2].lower().removesuffix(".txt").removesuffix(".toml"))
        self.stem = stem_of(self._file_name)

    @property
    def record(self) -> ReleaseRecord | None:
        """This is None if the record is damaged."""
        return None if isinstance(self._parsed, str) else self._parsed

    @property
    def name(self) -> str:
        """The name as it was typed, or the file's name if that has been changed since."""
        return self.record.name if self.record and stem_of(self.record.name) == self.stem else self._file_name

    def open(self) -> ReleasedSnapshot:
        """Reads its library. No level depends on the tileset's picture, so a damaged one does not stop it."""
        copies = self._copies()
        texts = [each for each in copies if is_text(each.path)]
        if problems := self._problems_of(texts):
            raise ContentError("damaged-release", f"{problems[0].message} {_RESTORE}", problems)
        assert self.record is not None
        pictures = tuple(each for each in copies if not is_text(each.path))
        return ReleasedSnapshot(texts, pictures, self.record.library)

    def damage(self, read: _ReadCopy = read_copy) -> list[Problem]:
        """Reads all of it from disk, and lists what is missing or altered."""
        return self._problems_of(self._copies(read))

    def damaged(self, cause: str) -> Problem:
        message = f"The release {quoted(self.name)} is damaged: {cause}."
        return Problem("error", "damaged-release", self.source.path, 1, message, _RESTORE)

    def _copies(self, read: _ReadCopy = read_copy) -> list[Source]:
        return [read(self._root, *each) for each in self.record.files.items()] if self.record else []

    def _problems_of(self, copies: list[Source]) -> list[Problem]:
        if isinstance(self._parsed, str):
            return [self.damaged(self._parsed)]
        faults = [each.unreadable for each in copies if each.unreadable]
        more = f", and {len(faults) - 1} more of its copies are missing or changed" if faults[1:] else ""
        return [self.damaged(faults[0] + more)] if faults else []

    @cached_property
    def _parsed(self) -> ReleaseRecord | str:
        """The record, or else what is wrong with it."""
        path = self.source.path
        if self.source.unreadable:
            return f"{path} cannot be read: {self.source.unreadable}"
        try:
            data = tomllib.loads(self.source.text)
        except (ValueError, RecursionError) as error:
            return f"{path} is not valid TOML: {error}"
        if type(data.get("format")) is int and data["format"] > 1:
            return f"{path} has format {data['format']}, which takes a newer Undercroft"
        try:
            record = ReleaseRecord.model_validate(data)
        except ValidationError as error:
            return f"{path} has been changed. {shape_faults(ReleaseRecord, data, error)[0].message.rstrip('.')}"
        if record.checksum != checksum_of(record.library, record.files):
            return f"the hashes in {path} have been changed, or it is cut short"
        return record
