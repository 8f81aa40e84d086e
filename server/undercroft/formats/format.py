"""What an export format offers, and the finished export."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import Any, NamedTuple

from pydantic_core import to_json

from undercroft.core.extensions.blame import why_missing
from undercroft.core.extensions.registry import Extension, installed
from undercroft.core.problems import RequestError, quoted
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.snapshot import Snapshot

Json = Mapping[str, Any]


class Exported(NamedTuple):
    data: bytes
    beside: Mapping[str, bytes] = {}
    """The other files that the export refers to, by name."""

    def zipped(self, name: str) -> bytes:
        from zipfile import ZIP_DEFLATED, ZipFile

        buffer = BytesIO()
        with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
            for each, data in {name: self.data, **self.beside}.items():
                archive.writestr(each, data)
        return buffer.getvalue()


class Style(NamedTuple):
    library: Snapshot
    colored: bool = False
    glyphs: bool = False
    """Whether to draw glyphs even if the library has art."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Format(Extension):
    SORT = "format"
    HOME = "undercroft.formats.built_in"

    label: str | None
    """The format's name in the workbench's menus. None leaves it out of them."""
    media_type: str
    suffix: str
    level: Callable[[Json, Style], Exported]
    run: Callable[[Json, Style], Exported] | None = None
    """Writes a run into one file; None if the format holds just one level."""
    prefab: Callable[[Prefab, Style], Exported] | None = None
    is_binary: bool = False
    needs_trace: bool = False
    has_tileset: bool = False
    """Whether an exported file refers to a tileset picture beside it."""


def formats() -> Mapping[str, Format]:
    return installed(Format)


def format_named(name: str) -> Format:
    if name not in formats():
        raise RequestError("bad-format", f"There is no format {quoted(name)}. {why_missing(Format, name)}")
    return formats()[name]


def json_bytes(document: Any) -> bytes:
    try:
        return to_json(document)
    except ValueError:
        # pydantic refuses lone surrogates and very deep nesting. The standard encoder takes them, four times slower.
        return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode("utf-8", errors="replace")
