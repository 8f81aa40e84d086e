"""Gives a file other data, and keeps its comments, its byte order mark and its line ends."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from undercroft.analysis.editing.renames import following
from undercroft.library.folders import folders
from undercroft.library.references import Renames
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source, encoding_of
from undercroft.store.text.merging import merged_text


def with_data(source: Source, data: Mapping[str, Any]) -> Source:
    return in_style_of(source, merged_text(source, data))


def in_style_of(like: Source, text: str) -> Source:
    """Gives the text as a UTF-8 file with the line ends of `like`, and with a byte order mark if that has one."""
    if text == like.text and like.undecodable_at is None:
        return like
    encoding = encoding_of(like.raw)
    if "\r\n" in like.raw.decode(encoding, errors="replace"):
        text = text.replace("\n", "\r\n")
    return Source(like.path, text.encode("utf-8" if encoding == "utf-8" else "utf-8-sig"))


def key_of(source: Source) -> str:
    return str((source.parsed.data or {}).get("key", source.id))


def with_key(source: Source, key: str | None) -> Source:
    data = source.parsed.data
    folder = folders().get(source.folder)
    if data is None or not (folder and folder.is_keyed):
        return source
    return with_data(source, {**data, "key": None if key == source.id else key})


def with_free_key(library: Snapshot, source: Source) -> Source:
    """Gives the file a key that no other has, so that taking a renamed file's id does not take its draws too."""
    taken = {key_of(other) for other in library.folder(source.folder).values() if other.ref != source.ref}
    if key_of(source) not in taken:
        return source
    keys = (source.id if number == 1 else f"{source.id[:56]}-{number}" for number in count(1))
    return with_key(source, next(key for key in keys if key not in taken))


def brought_up_to_date(source: Source, ref: str, later: Iterable[Renames]) -> Source:
    """Gives an old version or a draft as the file `ref`, and with the names that have changed since."""
    for renames in later:
        if (data := following(source, renames)) is not None:
            source = with_data(source, data)
    return source if ref == source.ref else with_key(Source(f"{ref}.toml", source.raw), key_of(source))
