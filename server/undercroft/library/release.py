"""A release's name, and its record: the file in `releases/` that lists what the library held."""

import re
import unicodedata
from collections.abc import Mapping
from hashlib import sha256
from typing import Annotated, Literal
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field

from undercroft.core.fingerprint import canonical
from undercroft.core.problems import RequestError, quoted
from undercroft.library.ids import is_id

RELEASES = "releases"
MAX_NAME_LENGTH = 64
_LONGEST_STEM = 120
_HASH = "[0-9a-f]{32}"
Hash = Annotated[str, Field(pattern=f"^{_HASH}$")]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class RecordedLevel(_Table):
    """A level as the release gave it when it was named."""

    recipe: str
    seed: str
    depth: int
    branch: str | None = None
    engine: int
    plugins: dict[str, int] = {}
    fingerprint: Hash


class ReleaseRecord(_Table):
    """What `undercroft release` writes."""

    format: Literal[1]
    name: str
    made: str = Field(description="When it was named, in UTC.")
    library: Hash = Field(description="The library's hash, which its levels carry.")
    checksum: Hash = Field(description="The hash of `library` and `files`.")
    levels: list[RecordedLevel] = Field(description="The levels that `check` and `bundle` make again.")
    files: dict[str, Hash] = Field(description="Each path of the library, and its copy's name in `releases/files/`.")


def checksum_of(library_hash: str, files: Mapping[str, str]) -> str:
    return sha256(canonical([library_hash, files]).encode()).hexdigest()[:32]


def stem_of(name: str) -> str:
    """The name of a release's file, in lower-case ASCII. Two names with the same stem are one name.

    >>> stem_of(" Early  Access 1.0 "), stem_of("ÉTÉ")
    ('early-access-1.0', '%c3%a9t%c3%a9')
    """
    words = unicodedata.normalize("NFKC", name).casefold().split()
    return quote("-".join(words), safe="+", errors="replace").lower()


def checked_name(given: str) -> str:
    """The name as it is shown: trimmed, in NFC, and with single spaces."""
    name = " ".join(unicodedata.normalize("NFC", given).split())
    stem = stem_of(name)
    if not name[:1].isalnum() or not all(unicodedata.category(each)[0] in "LMN" or each in " ._+-" for each in name):
        why = "it must start with a letter or digit, and hold only those, spaces and . _ + -"
    elif len(name) > MAX_NAME_LENGTH:
        why = f"it is too long, at over {MAX_NAME_LENGTH} characters"
    elif len(stem) > _LONGEST_STEM:
        why = "it is too long for a file's name, in which each letter outside ASCII takes six or more characters"
    elif re.fullmatch(_HASH, stem):
        why = "it would be taken for a library's hash"
    elif (first := stem.partition(".")[0]).isalnum() and not is_id(first):
        why = "Windows reserves it"
    else:
        return name
    raise RequestError("bad-name", f"{quoted(given)} cannot name a release: {why}.")
