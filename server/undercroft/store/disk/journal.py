"""The record of a change to several files. Once it is on disk, the change is finished or undone, whatever happens."""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from undercroft.core.problems import RequestError
from undercroft.library.ids import checked_ref
from undercroft.library.source import MAX_FILE_BYTES
from undercroft.store.disk.atomic import remove_durably, write_atomically

PRIVATE_FOLDER = ".undercroft"
JOURNAL = f"{PRIVATE_FOLDER}/journal.json"
_DRAFT = ".undercroft-saving"


class Write(NamedTuple):
    """Holds one file's bytes before and after a change. None means that the file does not exist."""

    ref: str
    before: bytes | None
    after: bytes | None

    @property
    def path(self) -> str:
        return f"{self.ref}.toml"

    def reversed(self) -> "Write":
        return Write(self.ref, self.after, self.before)

    def make(self, root: Path) -> bool:
        """Writes the file, unless someone else has changed it, and says whether it now holds `after`."""
        path = root / self.path
        present = _bytes_of(path)
        if present != self.before:
            return present == self.after
        if self.after is None:
            remove_durably(path)
        else:
            write_atomically(path, self.after, draft_name=_DRAFT)
        return True


class Journal(NamedTuple):
    writes: Sequence[Write]
    entry: dict[str, Any]
    """This is what the history will record of the change."""

    @classmethod
    def read(cls, root: Path) -> "Journal | None":
        """Reads the change that is under way or was cut short. A damaged journal cannot be ours, and is ignored."""
        try:
            data = json.loads((root / JOURNAL).read_bytes())
            writes = [Write(checked_ref(ref), _decoded(old), _decoded(new)) for ref, old, new in data["writes"]]
            return cls(writes, dict(data["entry"]))
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RequestError):
            return None

    def open(self, root: Path) -> None:
        writes = [[write.ref, _encoded(write.before), _encoded(write.after)] for write in self.writes]
        write_atomically(root / JOURNAL, json.dumps({"writes": writes, "entry": self.entry}).encode())

    def close(self, root: Path) -> None:
        remove_durably(root / JOURNAL)


def _bytes_of(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        return None


def _encoded(raw: bytes | None) -> str | None:
    return None if raw is None else b64encode(raw).decode()


def _decoded(text: str | None) -> bytes | None:
    return None if text is None else b64decode(text, validate=True)
