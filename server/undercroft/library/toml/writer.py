"""Writes data as TOML in the layout that people write these files in: a grid as a picture, an entry a line."""

import json
import re
from collections.abc import Mapping
from datetime import date, time
from typing import Any

from undercroft.core.problems import RequestError, quoted
from undercroft.library.traits import key_traits

_SECTIONS = ("tileset", "tiles", "things", "legend", "lock", "accretion", "loops", "lakes", "terrain", "roads")
_SECTION_LISTS = ("vary", "rooms", "require", "fixtures", "features", "things", "locks", "triggers")
_LINE_WIDTH = 90
_MAX_NESTING = 24
_UNFIT_FOR_LITERAL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]|'''|[ \t]$", re.MULTILINE)


def write_toml(document: Mapping[str, Any]) -> str:
    """
    >>> print(write_toml({"format": 1, "grid": "*.\\n..", "legend": {"*": {"table": "loot"}}}), end="")
    format = 1
    grid = '''
    *.
    ..
    '''
    <BLANKLINE>
    [legend]
    "*" = { table = "loot" }
    """
    head, sections = [], []
    for key, value in document.items():
        if not is_section(key, value):
            head.append(write_pairs({key: value}))
        elif isinstance(value, dict):
            sections.append(f"\n[{key}]\n{write_pairs(value)}")
        else:
            sections += [f"\n[[{key}]]\n{write_pairs(item)}" for item in value]
    return "".join(head + sections)


def is_section(key: str, value: Any) -> bool:
    """Whether a file's top-level key is written under a heading, as `[legend]` or `[[vary]]`."""
    if isinstance(value, dict) and value:
        usual: tuple[str, ...] = _SECTIONS
    elif _is_table_list(value):
        usual = _SECTION_LISTS
    else:
        return False
    return key in usual or (key in key_traits() and key_traits()[key].is_section)


def write_value(key: str, value: Any) -> str:
    """Gives the text after `key =`, on several lines where that reads better."""
    if isinstance(value, str) and (key == "grid" or "\n" in value):
        if key == "grid":
            value = "".join(row.rstrip(" \t\r") + "\n" for row in value.rstrip().split("\n"))
        if not _UNFIT_FOR_LITERAL.search(value) and not value.endswith("'"):
            return f"'''\n{value}'''"
    inline = _inline(value, 0)
    if _is_table_list(value) and len(value) > 1 and (key != "parts" or len(inline) > _LINE_WIDTH):
        return "[\n" + "".join(f"  {_inline(item, 1)},\n" for item in value) + "]"
    return inline


def _is_table_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def write_pairs(table: Mapping[str, Any]) -> str:
    return "".join(
        f"{write_key(key)} = {write_value(key, value)}\n" for key, value in table.items() if value is not None
    )


def write_key(key: object) -> str:
    return str(key) if re.fullmatch("[A-Za-z0-9_-]+", str(key)) else _inline(str(key), 0)


def _inline(value: Any, nesting: int) -> str:
    if nesting > _MAX_NESTING:
        raise RequestError("bad-document", f"The document nests more than {_MAX_NESTING} deep.")
    match value:
        case bool():
            return "true" if value else "false"
        case int() | float():
            return repr(value)
        case date() | time():
            return value.isoformat()
        case str() if not re.search("[\ud800-\udfff]", value):
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case list() | tuple():
            return f"[{', '.join(_inline(item, nesting + 1) for item in value)}]"
        case dict():
            pairs = [f"{write_key(k)} = {_inline(v, nesting + 1)}" for k, v in value.items() if v is not None]
            return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    raise RequestError("bad-document", f"TOML cannot hold {quoted(value)}.")
