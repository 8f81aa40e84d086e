"""The forms in which the command line and REST hand out a level."""

import json
from collections.abc import Mapping
from typing import Any, Literal, get_args

from undercroft.formats.text import caption, level_text

Format = Literal["json", "txt", "png"]
FORMATS: tuple[Format, ...] = get_args(Format)
MEDIA_TYPES: dict[Format, str] = {
    "json": "application/json",
    "txt": "text/plain; charset=utf-8",
    "png": "image/png",
}


def json_bytes(document: Any) -> bytes:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode("utf-8", errors="replace")


def export(result: Mapping[str, Any], form: Format, *, colored: bool = False) -> bytes:
    """A level, or a run of them."""
    if form == "json":
        return json_bytes(result) + b"\n"
    run = result.get("levels")
    if form == "txt":
        parts = [f"{caption(level)}\n{level_text(level, colored=colored)}" for level in run or ()]
        return ("".join(parts) if run else level_text(result, colored=colored)).encode("utf-8")
    # Pillow takes longer to import than a level takes to make.
    from undercroft.formats.picture import level_picture, png, run_picture

    return png(run_picture(run) if run else level_picture(result).image)
