"""Where one file names another file, a tile, a thing or a shared glyph, and how it reads once those are renamed.

All of it works on raw data, so files with errors are found too.
"""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.library.toml.lines import KeyPath

Renames = Mapping[str, Mapping[str, str]]
"""New names by old ones, for each sort of name: a folder, `tiles`, `things`, `selectors` or `glyphs`.

`selectors` are the names of things where a kind could stand instead.
"""
_Place = tuple[object, ...]

_ANY = object()
_WITH_CONTENTS: list[_Place] = [
    *((key, _ANY) for key in ("legend", "entries", "changes", "features", "inside", "fixtures")),
    ("giver",),
    ("objective",),
]
_PLACES: dict[str, list[_Place]] = {
    "tables": [(*place, "table") for place in _WITH_CONTENTS],
    "recipes": [("handoff", _ANY, "recipe")],
    "encounters": [("require", _ANY, "encounter")],
    "things": [(*place, "thing") for place in (*_WITH_CONTENTS, ("lock",))],
    "selectors": [("changes", _ANY, "which"), ("changes", _ANY, "near")],
    "tiles": [
        *((*place, "props", "dissolves") for place in (*_WITH_CONTENTS, ("things", _ANY))),
        *(("changes", _ANY, key) for key in ("on", "tiles", "into")),
        *(("features", _ANY, key) for key in ("tile", "on")),
        ("legend", _ANY, "tile"),
        ("lock", "tile"),
        ("triggers", _ANY, "into"),
        ("roles", _ANY),
        ("ground",),
    ],
}


def referrers(library: Snapshot, ref: str) -> Iterator[tuple[Source, KeyPath]]:
    """Each value that holds a name, given as a file's ref or as in `things/coin`."""
    sort, _, name = ref.partition("/")
    for source in library.sources.values():
        yield from ((source, key) for key, value in _names_in(source.parsed.data, sort) if value == name)


def renamed(data: Mapping[str, Any], renames: Renames) -> dict[str, Any]:
    """
    >>> renamed({"grid": "g.", "legend": {"x": {"thing": ["a", "b"]}}}, {"things": {"b": "c"}, "glyphs": {"g": "x"}})
    {'grid': 'x.', 'legend': {'g': {'thing': ['a', 'c']}}}
    """
    result = deepcopy(dict(data))
    for sort, names in renames.items():
        for key, value in _names_in(data, sort):
            if value in names:
                node: Any = result
                for step in key[:-1]:
                    node = node[step]
                node[key[-1]] = names[value]
    if isinstance(result.get("entrance"), dict):
        result["entrance"] = _with_keys(result["entrance"], renames.get("tiles", {}))
    if isinstance(result.get("grid"), str) and renames.get("glyphs"):
        _change_glyphs(result, renames["glyphs"])
    return result


def _names_in(data: Any, sort: str) -> Iterator[tuple[KeyPath, str]]:
    for place in _PLACES.get(sort, ()):
        for key, value in _values_at(data, place, ()):
            if isinstance(value, str):
                yield key, value
            elif isinstance(value, list):
                yield from (((*key, index), name) for index, name in enumerate(value) if isinstance(name, str))


def _values_at(node: Any, place: _Place, key: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    if not place:
        yield key, node
    elif isinstance(node, dict | list):
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            if place[0] in (_ANY, step):
                yield from _values_at(child, place[1:], (*key, step))


def _with_keys(table: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {names.get(key, key): value for key, value in table.items()}


def _change_glyphs(prefab: dict[str, Any], shared: Mapping[str, str]) -> None:
    """Where the prefab has a use of its own for a new glyph, that use moves to the glyph that has come free."""
    legend = prefab["legend"] if isinstance(prefab.get("legend"), dict) else {}
    texts = [*_values_at(prefab, ("vary", _ANY, "glyphs"), ()), *_values_at(prefab, ("vary", _ANY, "blocks", _ANY), ())]
    choices = [
        *_values_at(prefab, ("vary", _ANY, "into"), ()),
        *_values_at(prefab, ("vary", _ANY, "parts", _ANY, "into"), ()),
    ]
    read = {glyph for _, text in texts if isinstance(text, str) for glyph in text}
    written = {glyph for _, into in choices if isinstance(into, dict) for glyph in into}
    used = {*prefab["grid"], *read, *written}
    glyphs = {old: new for old, new in shared.items() if old in used and old not in legend}
    freed = [old for old in glyphs if old not in glyphs.values()]
    displaced = [new for new in glyphs.values() if new not in glyphs and (new in legend or new in read)]
    glyphs |= dict(zip(displaced, freed, strict=False))
    if legend:
        prefab["legend"] = _with_keys(legend, glyphs)
    for key, value in [(("grid",), prefab["grid"]), *texts, *choices]:
        node: Any = prefab
        for step in key[:-1]:
            node = node[step]
        if isinstance(value, str):
            node[key[-1]] = "".join(glyphs.get(glyph, glyph) for glyph in value)
        elif isinstance(value, dict):
            node[key[-1]] = _with_keys(value, glyphs)
