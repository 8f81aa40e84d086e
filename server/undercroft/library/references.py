"""Where one file names another file, a tile, a thing or a shared glyph, and how it reads once those are renamed.

All of it works on raw data, so files with errors are found too.
"""

from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

from undercroft.core.memo import kept
from undercroft.library.manifest import kind_of
from undercroft.library.models.places import ANY, KeyPath, Places, joined, names_at, values_at
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.library.traits import generator_traits, key_traits, step_traits

Renames = Mapping[str, Mapping[str, str]]
"""New names by old ones, for each sort of name: a folder, `tiles`, `things`, `selectors`, `branches` or `glyphs`.

`selectors` are the names of things where a kind could stand instead.
"""


def places_of(source: Source) -> Places:
    """The places where a file may name something. A recipe also has those of its generator, steps and shared keys."""
    kind = kind_of(source)
    places = kind.references if kind else {}
    if source.folder == "recipes":
        # If its generator is unknown, use every generator's places, so that a typo there does not stop a rename.
        own = generator_traits().get(str((source.parsed.data or {}).get("generator")))
        makers = [*([own] if own else generator_traits().values()), *step_traits().values()]
        places = joined(places, *(key.references for key in key_traits().values()))
        return joined(places, *(each.references for each in makers))
    return places


@kept()
def branch_ids(library: Snapshot) -> list[str]:
    """The ids that recipes give to branches. Those with errors count too, so that one slip is reported only once."""
    recipes = (source.parsed.data for source in library.folder("recipes").values())
    return sorted({name for data in recipes for _, name in names_at(data, [("branches", ANY, "id")])})


def referrers(library: Snapshot, ref: str) -> Iterator[tuple[Source, KeyPath]]:
    """The file and key of each value that names `ref`, which is a file's ref or a name such as `things/coin`."""
    sort, _, name = ref.partition("/")
    for source in library.sources.values():
        found = names_at(source.parsed.data, places_of(source).get(sort, ()))
        yield from ((source, key) for key, value in found if value == name)


def renamed(data: Mapping[str, Any], places: Places, renames: Renames) -> dict[str, Any]:
    """A copy of a file's data with the renames applied.

    >>> data = {"grid": "g.", "legend": {"x": {"thing": ["a", "b"]}}}
    >>> renamed(data, {"things": [("legend", ANY, "thing")]}, {"things": {"b": "c"}, "glyphs": {"g": "x"}})
    {'grid': 'x.', 'legend': {'g': {'thing': ['a', 'c']}}}
    """
    result = deepcopy(dict(data))
    for sort, names in renames.items():
        for key, value in names_at(data, places.get(sort, ())):
            if value in names:
                _set_at(result, key, names[value])
    if isinstance(result.get("entrance"), dict):
        result["entrance"] = with_keys(result["entrance"], renames.get("tiles", {}))
    if isinstance(result.get("grid"), str) and renames.get("glyphs"):
        _change_glyphs(result, renames["glyphs"])
    return result


def with_keys(table: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {names.get(key, key): value for key, value in table.items()}


def _change_glyphs(prefab: dict[str, Any], shared: Mapping[str, str]) -> None:
    """Rename shared glyphs in a prefab. If it uses a new glyph for something else, that moves to the old glyph."""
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
        if isinstance(value, str):
            _set_at(prefab, key, "".join(glyphs.get(glyph, glyph) for glyph in value))
        elif isinstance(value, dict):
            _set_at(prefab, key, with_keys(value, glyphs))


def _set_at(data: Any, key: KeyPath, value: object) -> None:
    reduce(getitem, key[:-1], data)[key[-1]] = value


def without_blocked(renames: Mapping[str, str], present: Collection[str]) -> dict[str, str]:
    """The renames whose new name is free: it is not `present`, or is itself being renamed.

    >>> without_blocked({"a": "b", "b": "a", "c": "d", "e": "c"}, "abcde")
    {'a': 'b', 'b': 'a'}
    """
    free = dict(renames)
    while blocked := [old for old, new in free.items() if new in present and new not in free]:
        del free[blocked[0]]
    return free
