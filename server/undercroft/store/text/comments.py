"""Works out which item of a TOML file each comment is about, and what becomes of that item in an edit.

A comment is about the item on its line, or else about the next one.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from undercroft.library.models.places import KeyPath
from undercroft.library.references import without_blocked
from undercroft.library.toml.lines import STRING, LineIndex
from undercroft.store.text.pairing import pairing

_STRING_OR_COMMENT = re.compile(rf"{STRING}|(#[^\n]*)", re.DOTALL)


def comments_in(text: str) -> dict[int, str]:
    """Gives each comment by the number of its line. A `#` in a string, such as a wall in a grid, is none."""
    newlines = [match.start() for match in re.finditer("\n", text)]
    found = (match for match in _STRING_OR_COMMENT.finditer(text) if match[1])
    return {bisect_left(newlines, match.start()) + 1: match[1] for match in found}


def renamed_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, str]:
    """Gives the new key of each entry that has another now, and most of its old contents.

    >>> renamed_keys({"x": {"thing": "gem"}, "y": {"thing": "bat"}}, {"w": {"thing": "wolf"}, "1": {"thing": "gem"}})
    {'x': '1'}
    """
    if list(old) == list(new):
        return {}
    befores, afters = (
        [(place, key) for place, key in enumerate(side) if isinstance(side[key], dict) and old.get(key) != new.get(key)]
        for side in (old, new)
    )
    ranked = sorted(
        (-likeness, before != after, abs(old_place - new_place), before, after)
        for old_place, before in befores
        for new_place, after in afters
        if (likeness := _likeness(old[before], new[after])) > 0.5
    )
    pairs: dict[str, str] = {}
    taken = set()
    for *_, before, after in ranked:
        if before not in pairs and after not in taken:
            pairs[before] = after
            taken.add(after)
    return without_blocked({before: after for before, after in pairs.items() if before != after}, old)


def _likeness(old: Mapping[str, Any], new: Mapping[str, Any]) -> float:
    """Gives the share of the old entry's values that the new one has too, or 2 if the entries are equal."""
    return 2 if old == new else sum(new.get(key) == value for key, value in old.items()) / max(len(old), 1)


def fates(old: Any, new: Any, was: KeyPath = (), now: KeyPath | None = ()) -> Iterator[tuple[KeyPath, KeyPath | None]]:
    """Gives the path of each item within `old`, and its path in `new`, which is None if it is gone."""
    steps: dict[Any, Any] = {}
    if isinstance(old, dict) and isinstance(new, dict):
        steps = {key: key for key in old if key in new} | renamed_keys(old, new)
    elif isinstance(old, list) and isinstance(new, list):
        steps = {origin: place for place, origin in enumerate(pairing(old, new))}
    for step in old if isinstance(old, dict) else range(len(old)) if isinstance(old, list) else ():
        path = (*now, steps[step]) if now is not None and step in steps else None
        yield (*was, step), path
        yield from fates(old[step], new[steps[step]] if path else None, (*was, step), path)


def with_comments_carried(text: str, old: Mapping[str, Any], fresh: str, new: Mapping[str, Any]) -> str:
    """Gives `fresh`, which is `new` written out, with each comment of `text` on a line above its item."""
    index, fresh_index, lines = LineIndex(text), LineIndex(fresh), fresh.split("\n")
    items: dict[int, KeyPath | None] = {}
    for was, now in fates(old, new):
        line = index.line(was)
        # A line is about the outermost item that is written on it: `b` in `a.b = { c = 1 }`.
        if line not in items or was[:-1] not in index.values:
            items[line] = now
    item_lines, old_lines = sorted(items), text.split("\n")
    above: dict[int, list[str]] = defaultdict(list)
    for line, comment in comments_in(text).items():
        is_alone = old_lines[line - 1].lstrip() == comment
        place = bisect_left(item_lines, line) if is_alone else bisect_left(item_lines, line + 1) - 1
        if place == len(item_lines):
            above[len(lines)].append(comment)
        elif place == 0 and is_alone:
            above[1].append(comment)
        elif (now := items[item_lines[place]]) is not None:
            above[fresh_index.line(now)].append(comment)
    return "\n".join(each for number, line in enumerate(lines, 1) for each in (*above[number], line))
