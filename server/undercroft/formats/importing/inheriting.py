"""What a redrawn prefab takes over from the file that it replaces: whatever the foreign file cannot say."""

import re
from dataclasses import replace
from typing import Any

from undercroft.formats.importing.legend import glyphs_in_rules
from undercroft.formats.readers.sketch import Sketch, Symbol
from undercroft.library.source import Source

DISABLED_ON_IMPORT = "Disabled on import."
_ALWAYS_CARRIED = ("format", "grid", "size")


def inheriting(sketch: Sketch, replaced: Source) -> tuple[Sketch, list[str]]:
    """Adds the replaced file's settings to a sketch, and lists their keys. Our own exports inherit nothing."""
    if sketch.folder or replaced.parsed.model is None or replaced.parsed.data is None:
        return sketch, []
    carried = {*_ALWAYS_CARRIED, *(key for key, value in sketch.document.items() if value is not None)}
    carried |= {"rooms"} if sketch.areas else set()
    # A vault says what each of its glyphs is, and has its own rules.
    carried |= {"legend", "vary"} if sketch.stands_for else set()
    kept = {key: value for key, value in _as_designed(replaced.parsed.data).items() if key not in carried}
    symbols = {key: _as_before(symbol, kept) for key, symbol in sketch.symbols.items()}
    given = {key: value for key, value in sketch.document.items() if key not in kept}
    return replace(sketch, symbols=symbols, document=kept | given), list(kept)


def _as_designed(data: dict[str, Any]) -> dict[str, Any]:
    """Undoes an earlier import's disabling of a prefab, since the new drawing may not have the same fault."""
    notes, marks = re.subn(f"(?m)^{re.escape(DISABLED_ON_IMPORT)}.*$", "", data.get("notes", ""))
    if not marks:
        return data
    rest = {key: value for key, value in data.items() if key not in ("notes", "enabled")}
    return rest | {"notes": notes.strip()} if notes.strip() else rest


def _as_before(symbol: Symbol, kept: dict[str, Any]) -> Symbol:
    """Gives a glyph the meaning that it had in the replaced file, if that file defined it."""
    if symbol.is_ground or symbol.words or symbol.glyph in ("", " "):
        return symbol
    if symbol.glyph in glyphs_in_rules(kept.get("vary")):
        return symbol._replace(is_verbatim=True)
    entry = kept.get("legend", {}).get(symbol.glyph)
    return symbol if entry is None else symbol._replace(stated=entry or {"tile": "floor"})
