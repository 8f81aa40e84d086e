"""File ids, and the refs (`encounters/armory`, `library`) that name files everywhere."""

import re
import unicodedata

from undercroft.core.extensions.blame import why_missing
from undercroft.core.problems import RequestError, quoted
from undercroft.library.folders import Folder, folders

MANIFEST = "library"
MAX_ID_LENGTH = 64
ID_PATTERN = "^[a-z0-9][a-z0-9_-]*$"

_RESERVED_ON_WINDOWS = re.compile("con|prn|aux|nul|com[0-9]|lpt[0-9]")


def is_id(text: str) -> bool:
    return (
        len(text) <= MAX_ID_LENGTH
        and re.fullmatch(ID_PATTERN, text) is not None
        and not _RESERVED_ON_WINDOWS.fullmatch(text)
    )


def nearest_id(text: str) -> str:
    """The valid id that is most like the text.

    >>> nearest_id("../Café Royal.toml"), nearest_id("CON"), nearest_id("???")
    ('cafe-royal', 'con-1', 'untitled')
    """
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    plain = re.sub(r"(\.toml|\.txt)+$", "", plain)
    slug = re.sub("[^a-z0-9_-]+", "-", plain).strip("-_")[:MAX_ID_LENGTH] or "untitled"
    return slug if is_id(slug) else f"{slug}-1"


def checked_ref(ref: str) -> str:
    """Return `ref` if it can only name a file inside a library, and raise `RequestError` otherwise."""
    if ref == MANIFEST:
        return ref
    folder, _, file_id = ref.partition("/")
    if folder not in folders():
        raise RequestError("unknown-folder", f"A library has no folder {quoted(folder)}. {why_missing(Folder, folder)}")
    if not is_id(file_id):
        raise RequestError("bad-id", f"{bad_id_message(file_id)} Try '{nearest_id(file_id)}'.")
    return ref


def bad_id_message(text: str) -> str:
    return (
        f"{quoted(text)} is not an id: that takes up to {MAX_ID_LENGTH} lower-case letters, digits, "
        "- and _, and no name that Windows reserves."
    )
