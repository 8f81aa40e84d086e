"""Where one file names another file, a tile, a thing or a shared glyph, and how it reads once those are renamed.

All of it works on raw data, so files with errors are found too.
"""

from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from typing import Any

from undercroft.library.manifest import kind_of
from undercroft.library.models.places import ANY, KeyPath, Places, joined, names_at, values_at
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.library.traits import generator_traits, key_traits, step_traits

Renames = Mapping[str, Mapping[str, str]]
"""New names by old ones, for each sort of name: a folder, `tiles`, `things`, `selectors` or `glyphs`.

`selectors` are the names of things where a kind could stand instead.
"""


def places_of(source: Source) -> Places:
    """A recipe has those of its generator's keys too."""
    kind = kind_of(source)
    places = kind.references if kind else {}
    if source.folder == "recipes":
        # Of every generator if its own is unknown, so that a typo in its name leaves no other name behind.
        own = generator_traits().get(str((source.parsed.data or {}).get("generator")))
        makers = [*([own] if own else generator_traits().values()), *step_traits().values()]
        places = joined(places, *(key.references for key in key_traits().values()))
        return joined(places, *(each.references for each in makers))
    return places


def referrers(library: Snapshot, ref: str) -> Iterator[tuple[Source, KeyPath]]:
    """Each value that holds a name, given as a file's ref or as in `things/coin`."""
    sort, _, name = ref.partition("/")
    for source in library.sources.values():
        found = names_at(source.parsed.data, places_of(source).get(sort, ()))
        yield from ((source, key) for key, value in found if value == name)


def renamed(data: Mapping[str, Any], places: Places, renames: Renames) -> dict[str, Any]:
    """
    >>> data = {"grid": "g.", "legend": {"x": {"thing": ["a", "b"]}}}
    >>> renamed(data, {"things": [("legend", ANY, "thing")]}, {"things": {"b": "c"}, "glyphs": {"g": "x"}})
    {'grid': 'x.', 'legend': {'g': {'thing': ['a', 'c']}}}
    """
    result = deepcopy(dict(data))
    for sort, names in renames.items():
        for key, value in names_at(data, places.get(sort, ())):
            if value in names:
                node: Any = result
                for step in key[:-1]:
                    node = node[step]
                node[key[-1]] = names[value]
    if isinstance(result.get("entrance"), dict):
        result["entrance"] = with_keys(result["entrance"], renames.get("tiles", {}))
    if isinstance(result.get("grid"), str) and renames.get("glyphs"):
        _change_glyphs(result, renames["glyphs"])
    return result


def with_keys(table: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {names.get(key, key): value for key, value in table.items()}


def _change_glyphs(prefab: dict[str, Any], shared: Mapping[str, str]) -> None:
    """Where the prefab has a use of its own for a new glyph, that use moves to the glyph that has come free."""
    legend = prefab["legend"] if isinstance(prefab.get("legend"), dict) else {}
    texts = [*values_at(prefab, ("vary", ANY, "glyphs")), *values_at(prefab, ("vary", ANY, "blocks", ANY))]
    choices = [
        *values_at(prefab, ("vary", ANY, "into")),
        *values_at(prefab, ("vary", ANY, "parts", ANY, "into")),
    ]
    read = {glyph for _, text in texts if isinstance(text, str) for glyph in text}
    written = {glyph for _, into in choices if isinstance(into, dict) for glyph in into}
    used = {*prefab["grid"], *read, *written}
    glyphs = {old: new for old, new in shared.items() if old in used and old not in legend}
    freed = [old for old in glyphs if old not in glyphs.values()]
    displaced = [new for new in glyphs.values() if new not in glyphs and (new in legend or new in read)]
    glyphs |= dict(zip(displaced, freed, strict=False))
    if legend:
        prefab["legend"] = with_keys(legend, glyphs)
    for key, value in [(("grid",), prefab["grid"]), *texts, *choices]:
        node: Any = prefab
        for step in key[:-1]:
            node = node[step]
        if isinstance(value, str):
            node[key[-1]] = "".join(glyphs.get(glyph, glyph) for glyph in value)
        elif isinstance(value, dict):
            node[key[-1]] = with_keys(value, glyphs)


def without_blocked(renames: Mapping[str, str], present: Collection[str]) -> dict[str, str]:
    """Only the renames whose new name is free: not among those `present`, or going on to another itself.

    >>> without_blocked({"a": "b", "b": "a", "c": "d", "e": "c"}, "abcde")
    {'a': 'b', 'b': 'a'}
    """
    free = dict(renames)
    while blocked := [old for old, new in free.items() if new in present and new not in free]:
        del free[blocked[0]]
    return free
