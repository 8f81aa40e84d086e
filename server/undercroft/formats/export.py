"""The forms in which the command line and REST hand out a level."""

import json
from collections.abc import Mapping
from typing import Any, Literal, get_args

from undercroft.formats.text import level_text

Format = Literal["json", "txt", "png"]
FORMATS: tuple[Format, ...] = get_args(Format)
MEDIA_TYPES: dict[Format, str] = {
    "json": "application/json",
    "txt": "text/plain; charset=utf-8",
    "png": "image/png",
}


def json_bytes(document: Any) -> bytes:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode("utf-8", errors="replace")


def export_level(level: Mapping[str, Any], form: Format, *, colored: bool = False) -> bytes:
    if form == "json":
        return json_bytes(level) + b"\n"
    if form == "txt":
        return level_text(level, colored=colored).encode("utf-8")
    # Pillow takes longer to import than a level takes to make.
    from undercroft.formats.picture import level_picture, png

    return png(level_picture(level).image)
