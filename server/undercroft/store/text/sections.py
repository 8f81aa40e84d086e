"""A TOML file as the flat list of its sections, each with its text as it was written.

To tomlkit, the comments above a `[header]` are the end of the section before. Here they belong to the header.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import tomlkit
from tomlkit.container import Container
from tomlkit.items import AoT, Comment, Item, Table, Whitespace

from undercroft.library.models.places import KeyPath


class Pair(NamedTuple):
    """A `key = value` outside any other value."""

    keys: KeyPath
    """The key within its section. A dotted key has several parts."""
    above: str
    """The comments and blank lines before it."""
    start: str
    """The text from its indent to its value."""
    value: Item
    after: str
    """The rest of its last line."""


@dataclass
class Section:
    path: KeyPath
    position: int
    """How many sections stood before it in the file."""
    above: str = ""
    header: str = ""
    after: str = ""
    pairs: list[Pair] = field(default_factory=list)
    below: str = ""
    """The comments that touch its last line, and that a blank line parts from the next header."""


def sections_of(text: str) -> tuple[list[Section], str]:
    """Gives the sections, of which the first has no header, and the comments and blank lines that end the file."""
    sections, gap = [Section((), 0)], ""
    for path, written, item in _items_in(tomlkit.parse(text.rstrip("\n") + "\n"), ()):
        if isinstance(item, Comment | Whitespace):
            gap += item.as_string()
            continue
        last, trivia = sections[-1], item.trivia
        start, after = trivia.indent + written, trivia.comment_ws + trivia.comment + trivia.trail
        if isinstance(item, Table):
            last.below, above = _cut_at_blank_line(gap)
            sections.append(Section(path, len(sections), above, start, after))
        else:
            last.pairs.append(Pair(path[len(last.path) :], gap, start, item, after))
        gap = ""
    sections[-1].below, end = _cut_at_blank_line(gap + "\n")
    return sections, end[:-1]


def _items_in(table: Container, path: KeyPath, dotted: str = "") -> Iterator[tuple[KeyPath, str, Item]]:
    """Yields each comment, header and value in the file's order, with its path and the text of its header or key."""
    for key, item in table.body:
        if key is None:
            yield path, "", item
        elif isinstance(item, AoT):
            for place, each in enumerate(item.body):
                yield (*path, key.key, place), f"[[{each.display_name}]]", each
                yield from _items_in(each.value, (*path, key.key, place))
        elif isinstance(item, Table):
            if not item.is_super_table():
                yield (*path, key.key), f"[{item.display_name}]", item
            yield from _items_in(item.value, (*path, key.key), f"{dotted}{key.as_string()}." if key.is_dotted() else "")
        else:
            yield (*path, key.key), dotted + key.as_string() + key.sep, item


def _cut_at_blank_line(gap: str) -> tuple[str, str]:
    """Gives the lines before the first blank one, and the rest. With no blank line, all of it is the rest."""
    lines = gap.splitlines(keepends=True)
    blank = next((number for number, line in enumerate(lines) if line.isspace()), 0)
    return "".join(lines[:blank]), "".join(lines[blank:])


def in_order(sections: list[Section]) -> list[Section]:
    """Sorts sections by their positions, except that those of a `[[list]]` stand together, in the list's order."""
    list_starts: dict[KeyPath, int] = {}

    def rank(section: Section) -> list[int]:
        steps = []
        for length, step in enumerate(section.path):
            if isinstance(step, int):
                steps += [list_starts.setdefault(section.path[:length], section.position), step]
        return [*steps, section.position]

    return sorted(sections, key=rank)
