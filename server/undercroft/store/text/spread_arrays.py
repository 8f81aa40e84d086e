"""Edits an array that is spread over several lines. Each item keeps the comments above it and after it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from undercroft.library.toml.lines import LineIndex

_KEY = "array = "
_REST_OF_LINE = re.compile(r"(?:[ \t]*,)?(?:([ \t]*#[^\n]*)?[ \t]*\n)?")


class _Item(NamedTuple):
    above: str
    """The lines of comments before it."""
    indent: str
    value: str
    after: str
    """The comment at the end of its line."""


def rearranged(array: str, count: int, items: Sequence[tuple[int | None, str | None]]) -> str:
    """Each of `items` is the place of one of the array's `count` items, or None, and its text if that is new.

    >>> print(rearranged("[\\n  # One.\\n  1,\\n  2  # two\\n]", 2, [(1, None), (None, "3"), (0, "9")]))
    [
      2,  # two
      3,
      # One.
      9,
    ]
    """
    text = _KEY + array
    index = LineIndex(text)
    position, opening = _past_line_end(text, len(_KEY) + 1)
    old = []
    for place in range(count):
        start, end = index.span(("array", place))
        gap = text[position:start]
        indent = gap.rpartition("\n")[2]
        above = re.sub(r"(?m)^[ \t]*,", "", gap.removesuffix(indent))
        position, after = _past_line_end(text, end)
        old.append(_Item(above, indent if indent.isspace() else "", text[start:end], after))
    usual = next((item.indent for item in old if item.indent), "  ")
    lines = []
    for origin, value in items:
        item = _Item("", usual, "", "") if origin is None else old[origin]
        lines.append(f"{item.above}{item.indent or usual}{value or item.value},{item.after}\n")
    return f"[{opening}\n{''.join(lines)}{text[position:].lstrip(',')}"


def _past_line_end(text: str, position: int) -> tuple[int, str]:
    """Where the next line starts, or the next item if that is on this one, and the comment that was passed."""
    match = _REST_OF_LINE.match(text, position)
    assert match is not None
    return match.end(), match[1] or ""
