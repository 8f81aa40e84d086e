"""Edits the text of one value. In an array of several lines, each item keeps the comments above it and after it."""

import re
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import Array, InlineTable, Item

from undercroft.library.toml.writer import write_key, write_value
from undercroft.store.text.comments import comments_in
from undercroft.store.text.pairing import pairing

_REST_OF_LINE = re.compile(r"(?:[ \t]*,)?(?:([ \t]*#[^\n]*)?[ \t]*\n)?")
_GAP = re.compile(r"(?:[\s,]|#[^\n]*)*")


class _Row(NamedTuple):
    above: str
    """The lines of comments before the item."""
    indent: str
    after: str
    """The comment at the end of the item's line."""


def is_same(old: Any, new: Any, key: str = "") -> bool:
    """Compares as the engine does: 1.0 is 1 but not `true`, a grid's blank last rows are none, `into` has an order."""
    if isinstance(old, dict) and isinstance(new, dict):
        keys_agree = list(old) == list(new) if key == "into" else old.keys() == new.keys()
        return keys_agree and all(is_same(old[name], new[name], name) for name in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(is_same, old, new))
    if key == "grid" and isinstance(old, str) and isinstance(new, str):
        return write_value(key, old) == write_value(key, new)
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)


def merged_value(item: Item, key: str, old: Any, new: Any) -> str:
    """Gives the text for `new` in the place of `item`. It is written anew unless there are lines to keep."""
    text = item.as_string()
    if is_same(old, new, key):
        return text
    if isinstance(item, Array) and isinstance(new, list) and new and "\n" in text:
        return _merged_array(item, old, new)
    if isinstance(item, InlineTable) and isinstance(new, dict) and new and comments_in(text):
        items = {name: tomlkit.item(item[name]) for name in old}
        values = {
            name: merged_value(items[name], name, old[name], value) if name in old else write_value(name, value)
            for name, value in new.items()
        }
        return f"{{ {', '.join(f'{write_key(name)} = {value}' for name, value in values.items())} }}"
    return write_value(key, new)


def _merged_array(array: Array, old: list[Any], new: list[Any]) -> str:
    """tomlkit gives an array's items but not its comments, so those are taken from the text between the items."""
    text, items = array.as_string(), [tomlkit.item(each) for each in array]
    position, opening = _past(_REST_OF_LINE, text, 1)
    rows = []
    for item in items:
        start, _ = _past(_GAP, text, position)
        gap = text[position:start]
        indent = gap.rpartition("\n")[2]
        above = re.sub(r"(?m)^[ \t]*,", "", gap.removesuffix(indent))
        position, after = _past(_REST_OF_LINE, text, start + len(item.as_string()))
        rows.append(_Row(above, indent if indent.isspace() else "", after))
    usual = next((row.indent for row in rows if row.indent), "  ")
    lines = []
    for origin, value in zip(pairing(old, new), new, strict=True):
        if origin is None:
            lines.append(f"{usual}{write_value('', value)},\n")
        else:
            above, indent, after = rows[origin]
            lines.append(f"{above}{indent or usual}{merged_value(items[origin], '', old[origin], value)},{after}\n")
    return f"[{opening}\n{''.join(lines)}{text[position:].lstrip(',')}"


def _past(pattern: re.Pattern[str], text: str, position: int) -> tuple[int, str]:
    """Gives the offset after what the pattern matches there, and the comment that it captured, if any."""
    match = pattern.match(text, position)
    assert match is not None
    return match.end(), "".join(match.groups(""))
