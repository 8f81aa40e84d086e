"""Where one file names another."""

from collections.abc import Iterator
from typing import Any

from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.library.toml_lines import KeyPath

_ANY = object()
_PLACES: dict[str, list[tuple[object, ...]]] = {
    "tables": [
        *((key, _ANY, "table") for key in ("legend", "entries", "changes", "features", "inside")),
        ("giver", "table"),
        ("objective", "table"),
    ],
    "recipes": [("handoff", _ANY, "recipe")],
    "encounters": [("require", _ANY, "encounter")],
}


def referrers(library: Snapshot, ref: str) -> Iterator[tuple[Source, KeyPath]]:
    """Each value that holds the file's id. It reads raw data, so files with errors are found too."""
    folder, _, file_id = ref.partition("/")
    for source in library.sources.values():
        for place in _PLACES.get(folder, ()):
            for key, value in _values_at(source.parsed.data, place, ()):
                if value == file_id:
                    yield source, key


def _values_at(node: Any, place: tuple[object, ...], key: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    if not place:
        yield key, node
    elif isinstance(node, dict | list):
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            if place[0] in (_ANY, step):
                yield from _values_at(child, place[1:], (*key, step))
