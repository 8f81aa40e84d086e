"""Where in a file's data the names of other files, tiles and things stand."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

KeyPath = tuple[str | int, ...]
Place = tuple[object, ...]
"""A path of keys, in which `ANY` stands for each entry of a table or a list."""
Places = Mapping[str, Sequence[Place]]
"""The places of each sort of name. A sort is a folder, `tiles`, `things`, `selectors` (things or kinds), `branches`
or tags."""
ANY = object()
TAGS = "tags"
"""The sort of name for a tag that any file may have."""


def tags_in(folder: str) -> str:
    """The sort of name for a tag that only that folder's files have."""
    return f"{folder} {TAGS}"


def contents_at(*place: object) -> Places:
    """The places of the names within something to place, such as a legend's entry."""
    return {"tables": [(*place, "table")], "things": [(*place, "thing")], **props_at(*place)}


def props_at(*place: object) -> Places:
    """The places of the props that name something."""
    return {"tiles": [(*place, "props", "dissolves")], "personas": [(*place, "props", "persona")]}


def joined(*several: Places) -> Places:
    """Merge several `Places` into one.

    >>> joined({"tiles": [("on",)]}, {"tiles": [("into",)]})
    {'tiles': [('on',), ('into',)]}
    """
    places: dict[str, list[Place]] = {}
    for each in several:
        for sort, found in each.items():
            places.setdefault(sort, []).extend(found)
    return places


def names_at(data: Any, places: Sequence[Place]) -> Iterator[tuple[KeyPath, str]]:
    """The key and text of each name found at those places. A place may hold one name or a list."""
    for place in places:
        for key, value in values_at(data, place):
            if isinstance(value, str):
                yield key, value
            elif isinstance(value, list):
                yield from (((*key, index), name) for index, name in enumerate(value) if isinstance(name, str))


def values_at(node: Any, place: Place, key: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    if not place:
        yield key, node
    elif isinstance(node, dict | list):
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            if place[0] in (ANY, step):
                yield from values_at(child, place[1:], (*key, step))


IN_LEGEND = joined(
    contents_at("legend", ANY), {"tiles": [("legend", ANY, "tile")], "pieces": [("legend", ANY, "piece")]}
)
