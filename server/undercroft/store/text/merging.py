"""Lays new data over a file's text, keeping its comments, order and layout wherever nothing changed."""

import re
import tomllib
from collections.abc import Iterable, Mapping, MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable, Table

from undercroft.library.source import Source
from undercroft.library.toml.lines import LineIndex
from undercroft.library.toml.writer import write_toml, write_value
from undercroft.store.text.comments import (
    comment_lines,
    comments_in,
    renamed_keys,
    with_comments_carried,
    without_comments_of_removed,
)
from undercroft.store.text.pairing import pairing
from undercroft.store.text.spread_arrays import rearranged

_FOLDED = re.compile(r"(?:^\n)*^(.*) #@lead(\d+)@$", re.MULTILINE)


def merged_text(source: Source, data: Mapping[str, Any]) -> str:
    """The text of `source` itself if the data is the same."""
    fresh = write_toml(data)
    new, old = tomllib.loads(fresh), source.parsed.data
    if old is None:
        return fresh
    if _same(old, new):
        return source.text
    with suppress(TOMLKitError, ValueError, LookupError, AttributeError):
        text = without_comments_of_removed(source.text, old, new)
        text, arrays = _with_arrays_set_aside(text, old, new)
        text, leads = _with_leads_folded(text)
        document = tomlkit.parse(text)
        _merge_table(document, old, new | {key: old[key] for key in arrays})
        text = _FOLDED.sub(lambda match: leads[int(match[2])] + match[1], tomlkit.dumps(document)).rstrip("\n") + "\n"
        for key, array in arrays.items():
            text = text.replace(_stand_in(key), array)
        text += "".join(write_toml({key: new[key]}) for key in new if key not in document)
        if _same(_read(source, text), new):
            return text
    # The layout is too unusual to edit in place, so the file is written anew, with each comment above its item.
    return with_comments_carried(source.text, old, fresh, new)


def _read(like: Source, text: str) -> dict[str, Any]:
    data = Source(like.path, text.encode()).parsed.data
    if data is None:
        raise ValueError("the edit is not TOML")
    return data


def _same(old: Any, new: Any, key: str = "") -> bool:
    """As the engine sees it: 1.0 is 1 but not `true`, a grid's last blank rows are none, `into` has an order."""
    if isinstance(old, dict) and isinstance(new, dict):
        keys_agree = list(old) == list(new) if key == "into" else old.keys() == new.keys()
        return keys_agree and all(_same(old[name], new[name], name) for name in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    if key == "grid" and isinstance(old, str) and isinstance(new, str):
        return write_value(key, old) == write_value(key, new)
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)


def _stand_in(key: str) -> str:
    return f'"@array {key.encode().hex()}@"'


def _with_arrays_set_aside(text: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> tuple[str, dict[str, str]]:
    """Takes the file's own spread arrays out and edits them apart, since tomlkit is slow to read a long one."""
    index, arrays = LineIndex(text), {}
    for key in reversed(list(old)):
        if isinstance(old[key], list) and isinstance(new.get(key), list) and new[key] and index.has_span((key,)):
            start, end = index.span((key,))
            if "\n" in (array := text[start:end]):
                arrays[key] = array if _same(old[key], new[key]) else _merged_array(array, old[key], new[key])
                text = text[:start] + _stand_in(key) + text[end:]
    return text, arrays


def _merged_array(array: str, old: list[Any], new: list[Any]) -> str:
    texts = _texts_within(array, range(len(old)))
    items = [
        (origin, write_value("", value) if origin is None else _merged_value(texts[origin], "", old[origin], value))
        for origin, value in zip(pairing(old, new), new, strict=True)
    ]
    return rearranged(array, len(old), items)


def _merged_value(text: str, key: str, old: Any, new: Any) -> str:
    """Gives the text of a value that is written in one piece. It is written anew unless it holds comments."""
    if _same(old, new, key):
        return text
    if new and type(old) is type(new) and comments_in(text):
        if isinstance(new, list):
            return _merged_array(text, old, new)
        texts = _texts_within(text, old)
        values = {
            name: _merged_value(texts[name], name, old[name], value) if name in old else write_value(name, value)
            for name, value in new.items()
        }
        return f"{{ {', '.join(f'{tomlkit.key(name).as_string()} = {value}' for name, value in values.items())} }}"
    return write_value(key, new)


def _texts_within(value: str, steps: Iterable[str | int]) -> dict[str | int, str]:
    """Gives the text of each of these items of an array or an inline table."""
    text = f"value = {value}"
    index = LineIndex(text)
    return {step: text[slice(*index.span(("value", step)))] for step in steps}


def _with_leads_folded(text: str) -> tuple[str, list[str]]:
    """Folds the comments and blank lines above each `[header]` into a mark on its line.

    To tomlkit they are the end of the section before, so it would part them from the one that they describe.
    """
    lines, leads, alone = text.split("\n"), [], comment_lines(text)
    for header in reversed([line - 1 for line in LineIndex(text).header_lines]):
        first = header
        while first and (first in alone or not lines[first - 1].strip()):
            first -= 1
        # Comments that touch the lines before, and are parted from the header by a blank line, stay where they are.
        first = next((line for line in range(first, header) if not lines[line].strip()), first)
        leads.append("".join(f"{line}\n" for line in lines[first:header]))
        lines[first : header + 1] = [f"{lines[header]} #@lead{len(leads) - 1}@"]
    return "\n".join(lines), leads


def with_exact_integers(old: Any, new: Any) -> Any:
    """Data that has been through JavaScript, with the digits that it rounded off large integers put back."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: with_exact_integers(old.get(key), value) for key, value in new.items()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(with_exact_integers, old, new))
    rounded = type(old) is int and type(new) in (int, float) and 2**53 < abs(old) < 2**1000 > abs(new)
    return old if rounded and float(old) == float(new) else new


def _item(key: str, value: Any) -> Any:
    return tomlkit.value(write_value(key, value))


def _merge_table(table: MutableMapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    if isinstance(table, Table):
        old = _rename_entries(table, dict(old), new)
    elif renamed_keys(old, new):
        raise ValueError("a table that is spread over the file cannot have a key renamed in place")
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if key not in old:
            # A new section is left for the end of the file, where it is written in the usual layout.
            if not (isinstance(table, tomlkit.TOMLDocument) and write_toml({key: value}).startswith("\n[")):
                table[key] = _item(key, value)
        elif not _same(old[key], value, key):
            _merge_value(table, key, old[key], value)


def _rename_entries(table: Table, old: dict[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """A renamed entry keeps its place, even if it takes another's name. Returns `old` with the new names."""
    names = renamed_keys(old, new)
    # In two passes, so that no name is there twice.
    passing = {before: f"{before}--passing" for before in names}
    for renames in (passing, {passing[before]: after for before, after in names.items()}):
        for before, after in renames.items():
            _rename_key(table, before, after)
    return {names.get(name, name): entry for name, entry in old.items()}


def _rename_key(table: Table, before: str, after: str) -> None:
    """tomlkit has no public way to do this, and its private one leaves the table's own dict and a header behind."""
    entry = table[before]
    table.value._replace(before, after, entry)
    dict.__setitem__(table.value, after, entry)
    if isinstance(entry, Table):
        entry.invalidate_display_name()


def _merge_value(table: MutableMapping[str, Any], key: str, old: Any, new: Any) -> None:
    """In place where it may hold comments. A value on one line holds none, so it is rewritten."""
    node, has_items = table[key], isinstance(new, list) and bool(new)
    if isinstance(old, dict) and isinstance(new, dict) and not isinstance(node, InlineTable) and key != "into":
        _merge_table(node, old, new)
    elif has_items and isinstance(node, AoT) and all(isinstance(item, dict) for item in new):
        _merge_sections(node, old, new)
    elif has_items and isinstance(node, Array) and "\n" in node.as_string():
        table[key] = tomlkit.value(_merged_array(node.as_string(), old, new))
    elif isinstance(node, InlineTable):
        table[key] = tomlkit.value(_merged_value(node.as_string(), key, old, new))
    else:
        table[key] = _item(key, new)


def _merge_sections(sections: AoT, old: list[Any], new: list[Any]) -> None:
    paired, earlier = pairing(old, new), list(sections)
    for origin, value in zip(paired, new, strict=True):
        if origin is not None:
            _merge_table(earlier[origin], old[origin], value)
    if paired != list(range(len(old))):
        sections.clear()
        for origin, value in zip(paired, new, strict=True):
            sections.append(_section(value) if origin is None else earlier[origin])


def _section(value: Mapping[str, Any]) -> Any:
    section = tomlkit.table()
    section.trivia.indent = "\n"
    for name, item in value.items():
        section[name] = _item(name, item)
    return section
