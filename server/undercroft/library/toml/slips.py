"""Names the cause of a fault in a TOML file, where it is one of the slips that copying and typing bring."""

import re
import unicodedata

from undercroft.core.problems import quoted
from undercroft.library.models.fields import FORMAT

_FENCE = re.compile(r"\s*(```|~~~)")
_CURLY_QUOTE = re.compile("[\u2018\u2019\u201c\u201d]")
_PLACE = re.compile(r" \(at line (\d+), column (\d+)\)")


def syntax_fault(text: str, error: Exception) -> tuple[int, str, str]:
    """Gives the line, the cause and the fix of a TOML syntax error."""
    reason = "It nests too deeply" if isinstance(error, RecursionError) else str(error)
    if not (place := _PLACE.search(reason)):
        last = text.rstrip("\n").count("\n") + 1
        return last, reason, "The file may be cut short: close its last string, list or table."
    number = int(place[1])
    line = text.split("\n")[number - 1]
    if _FENCE.match(line):
        cause = "this line is a Markdown fence, which came with the text from wherever it was copied"
        return number, cause, "Delete that line, and its twin at the other end."
    # The parser stops at the odd character, or just before it.
    if odd := next((each for each in line[max(int(place[2]) - 2, 0) :][:3] if _is_odd_space(each)), None):
        name = unicodedata.name(odd, "hidden character").lower()
        return number, f"the line holds a {name} (U+{ord(odd):04X}), which does not show", "Type a plain space instead."
    if _CURLY_QUOTE.search(line):
        return number, "the line holds curly quotes", "Use straight quotes, not curly ones."
    return number, reason, "Correct that line. Text needs quotes, and so does a key that is not a letter or digit."


def format_fault(found: object) -> tuple[str, str]:
    """Says what is wrong with this value of a file's `format`, and how to fix it."""
    if found is None:
        return f"needs `format = {FORMAT}`", "Start it with that line."
    if isinstance(found, str):
        return f"has its `format` in quotes, as the text {quoted(found)}", f"Write `format = {FORMAT}`, without quotes."
    return f"has the `format` {quoted(found)}, which is not a known one", f"Write `format = {FORMAT}`."


def _is_odd_space(character: str) -> bool:
    return character != " " and unicodedata.category(character) in ("Zs", "Cf")
