"""Lays new data over a file's text, keeping its comments, order and layout wherever nothing changed."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

from tomlkit.exceptions import TOMLKitError

from undercroft.library.models.places import KeyPath
from undercroft.library.source import Source
from undercroft.library.toml.writer import is_section, write_key, write_pairs, write_toml, write_value
from undercroft.store.text.comments import fates, with_comments_carried
from undercroft.store.text.sections import Section, in_order, sections_of
from undercroft.store.text.values import is_same, merged_value

_UP_TO_LAST_BLANK_LINE = re.compile(r"\A.*^[ \t]*\n", re.DOTALL | re.MULTILINE)
_LARGEST_EXACT_FLOAT, _LARGEST_FLOAT = 2**53, 2**1000
_OPENING: tuple[KeyPath, ...] = (("format",), ("name",), ("notes",))


def merged_text(source: Source, data: Mapping[str, Any]) -> str:
    """Gives the file's text with this data in it. If the data is the same, so is the text."""
    fresh = write_toml(data)
    new, old = tomllib.loads(fresh), source.parsed.data
    if old is None:
        return fresh
    if is_same(old, new):
        return source.text
    with suppress(TOMLKitError, ValueError, LookupError):
        text = _edited(source.text, old, new)
        if is_same(Source(source.path, text.encode()).parsed.data, new):
            return text
    # The layout is too unusual to edit in place, so the file is written anew, with each comment above its item.
    return with_comments_carried(source.text, old, fresh, new)


def _edited(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    sections, end = sections_of(text)
    moves: dict[KeyPath, KeyPath | None] = {(): (), **dict(fates(old, new))}
    kept: dict[KeyPath, Section] = {}
    lines: dict[KeyPath, dict[KeyPath, str]] = {}
    for section in sections:
        path = moves[section.path]
        if path is not None and isinstance(_at(new, path), dict):
            kept[path], lines[path] = section, _edited_pairs(section, moves, old, new)
            if _dotted(path) != _dotted(section.path):
                section.header = _header(path)
            section.path = path
    written = list(lines[()])
    _add_what_is_new(kept, lines, new)
    lines[()] = {keys: lines[()][keys] for keys in _reading_order(written, list(lines[()])[len(written) :])}
    parts = []
    for section in in_order(list(kept.values())):
        pairs = lines.get(section.path, {})
        keys = [(key,) for key in _at(new, section.path)] if section.path[-1:] == ("into",) else list(pairs)
        parts += [section.above, section.header, section.after, *(pairs[key] for key in keys), section.below]
    return "".join(parts) + end


def _edited_pairs(section: Section, moves: Mapping[KeyPath, KeyPath | None], old: Any, new: Any) -> dict[KeyPath, str]:
    """Gives the new text of each pair that stays, by its new keys.

    A pair that goes takes the comments directly above it along, unless they open the file.
    """
    texts, left = {}, ""
    for pair in section.pairs:
        was = (*section.path, *pair.keys)
        if (now := moves[was]) is not None:
            keys = now[len(section.path) :]
            indent = pair.value.trivia.indent
            start = pair.start if keys == pair.keys else f"{indent}{_dotted(keys)} = "
            value = merged_value(pair.value, str(keys[-1]), _at(old, was), _at(new, now))
            texts[keys], left = left + pair.above + start + value + pair.after, ""
        elif detached := _UP_TO_LAST_BLANK_LINE.match(pair.above):
            left += detached[0]
        elif not section.path and pair is section.pairs[0]:
            left += pair.above
    section.below = left + section.below
    return texts


def _add_what_is_new(kept: dict[KeyPath, Section], lines: dict[KeyPath, dict[KeyPath, str]], new: Any) -> None:
    """A new item becomes a section where its neighbours are sections, and else a pair at the end of the nearest one."""
    last_positions = {prefix: section.position for path, section in kept.items() for prefix in _prefixes(path)}
    pairs = {(*path, *keys) for path, texts in lines.items() for keys in texts}
    tables = {*last_positions, *(prefix for path in pairs for prefix in _prefixes(path[:-1]))}
    for path, value in _unwritten(new, (), tables, pairs):
        parent, key = path[:-1], str(path[-1])
        if not parent and is_section(key, value):
            kept[path] = Section(path, last_positions[()] + 1, below=write_toml({key: value}))
        elif parent in last_positions and parent not in kept and isinstance(value, dict):
            kept[path] = Section(path, last_positions[parent], "\n", _header(path), "\n", below=write_pairs(value))
        else:
            home = max((prefix for prefix in _prefixes(parent) if prefix in lines), key=len)
            lines[home][path[len(home) :]] = f"{_dotted(path[len(home) :])} = {write_value(key, value)}\n"


def _reading_order(written: list[KeyPath], added: list[KeyPath]) -> list[KeyPath]:
    """Puts a new name and new notes under `format`, and other new keys at the end, but above a `grid` that ends it."""
    order = list(written)
    for keys in added:
        earlier = _OPENING[: _OPENING.index(keys)] if keys in _OPENING else ()
        if places := [order.index(other) for other in earlier if other in order]:
            order.insert(max(places) + 1, keys)
        else:
            order.insert(-1 if order[1:][-1:] == [("grid",)] else len(order), keys)
    return order


def _unwritten(value: Any, path: KeyPath, tables: set[KeyPath], pairs: set[KeyPath]) -> Iterator[tuple[KeyPath, Any]]:
    """Yields each outermost item that is neither one of the pairs nor a table of which some part is written."""
    for step, item in value.items() if isinstance(value, dict) else enumerate(value):
        if (*path, step) in tables:
            yield from _unwritten(item, (*path, step), tables, pairs)
        elif (*path, step) not in pairs:
            yield (*path, step), item


def _at(data: Any, path: KeyPath) -> Any:
    return reduce(getitem, path, data)


def _prefixes(path: KeyPath) -> list[KeyPath]:
    return [path[:length] for length in range(len(path) + 1)]


def _dotted(path: KeyPath) -> str:
    return ".".join(write_key(step) for step in path if isinstance(step, str))


def _header(path: KeyPath) -> str:
    return f"[[{_dotted(path)}]]" if isinstance(path[-1], int) else f"[{_dotted(path)}]"


def with_exact_integers(old: Any, new: Any) -> Any:
    """Puts back the digits that JavaScript rounded off the large integers of `old` when it made `new` of it."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: with_exact_integers(old.get(key), value) for key, value in new.items()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(with_exact_integers, old, new))
    can_be_rounded = type(old) is int and _LARGEST_EXACT_FLOAT < abs(old) < _LARGEST_FLOAT
    fits_a_float = type(new) in (int, float) and abs(new) < _LARGEST_FLOAT
    return old if can_be_rounded and fits_a_float and float(old) == float(new) else new
