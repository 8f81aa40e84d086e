"""How one level differs from another, or from itself part of the way through its trace."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import Any, NamedTuple

from undercroft.core.fingerprint import canonical, parts_of
from undercroft.core.problems import counted
from undercroft.core.space.geometry import Point, Rect

Json = Mapping[str, Any]
_MOST_CLUSTERED = 3000
_MOST_NAMED = 4


class Difference(NamedTuple):
    what: str
    """What differs: `cells` for tiles and things, or else the name of a part of the fingerprint."""
    text: str
    cells: list[Point]

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"cells": [list(cell) for cell in self.cells]}


def level_after(level: Json, steps: int) -> dict[str, Any]:
    """The traced level with the rows and things that it had after that many steps."""
    rows = [level["roles"]["earth"] * level["width"]] * level["height"]
    things: dict[str, Any] = {}
    for step in level["trace"][:steps]:
        for patch in step["patches"]:
            for y, text in enumerate(patch["rows"], patch["y"]):
                rows[y] = rows[y][: patch["x"]] + text + rows[y][patch["x"] + len(text) :]
        for uid in step["removed"]:
            del things[uid]
        things |= {thing["uid"]: thing for thing in step["things"]}
    return {**level, "rows": rows, "things": list(things.values())}


def differences(old: Json, new: Json) -> list[Difference]:
    """Lists how two levels differ. The list is empty exactly when their fingerprints are equal."""
    before, after = parts_of(old), parts_of(new)
    found = list(_in_cells(old, new)) if before["digest"] != after["digest"] else []
    for what, words in (
        ("start", "The start has moved."),
        ("exits", "The exits differ."),
        ("sealed", "The sealed cells differ."),
    ):
        if before.get(what) != after.get(what):
            cells = {*_points(before.get(what))} ^ {*_points(after.get(what))}
            found.append(Difference(what, words, sorted(cells)))
    for what in ("locks", "triggers", "quests"):
        for ours, theirs, how in ((before, after, "is gone"), (after, before, "is new")):
            for record in (each for each in ours.get(what, ()) if each not in theirs.get(what, ())):
                effect = f" (on {record['on']}, {record['effect']})" if what == "triggers" else ""
                found.append(Difference(what, f"A {what[:-1]}{effect} {how}.", sorted({*_points(record)})))
    found += _in_meanings(new, before, after)
    if before.get("clock") != after.get("clock"):
        found.append(Difference("clock", "The alert clock differs.", []))
    return found


def changed_cells(old: Json, new: Json) -> list[Point]:
    """The cells at which anything that a game acts on differs."""
    return sorted({cell for difference in differences(old, new) for cell in difference.cells})


def clusters(cells: Iterable[Point]) -> list[Rect]:
    """Groups cells that lie close together into boxes, each with a margin."""
    boxes: list[Rect] = []
    for x, y in cells:
        box = Rect(x, y, 1, 1).grown(2)
        while touching := [other for other in boxes if other.overlaps(box)]:
            boxes = [other for other in boxes if other not in touching]
            box = reduce(Rect.union, touching, box)
        boxes.append(box)
    return boxes


def _points(value: Any) -> Iterator[Point]:
    """Every position within a part of the fingerprint."""
    if isinstance(value, list) and len(value) == 2 and all(isinstance(each, int) for each in value):
        yield value[0], value[1]
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _points(each)


def _in_cells(old: Json, new: Json) -> Iterator[Difference]:
    before, after = _contents(old), _contents(new)
    changed = sorted(cell for cell in before.keys() | after.keys() if before.get(cell) != after.get(cell))
    if not changed:
        yield Difference("cells", "The size of the map, or the glyph or id of a tile, differs.", [])
    elif len(changed) > _MOST_CLUSTERED:
        yield Difference("cells", f"{len(changed):,} cells differ, all over the map.", changed)
    else:
        for box in clusters(changed):
            cells = [cell for cell in changed if box.holds(cell)]
            were, are = (Counter(each for cell in cells for each in side.get(cell, ())) for side in (before, after))
            how = [f"{word} {_named(some)}" for word, some in (("loses", were - are), ("gains", are - were)) if some]
            text = f"{counted(len(cells), 'cell')} at {list(cells[0])}: {'; '.join(how) or 'rearranged'}."
            yield Difference("cells", text, cells)


def _named(contents: Counter[tuple[str, str]]) -> str:
    names = Counter(name for name, _ in contents.elements()).most_common()
    listed = ", ".join(name if count == 1 else f"{count} {name}" for name, count in names[:_MOST_NAMED])
    return listed + (" and more" if names[_MOST_NAMED:] else "")


def _contents(level: Json) -> dict[Point, list[tuple[str, str]]]:
    """Maps each cell that is not bare earth to the id and props of its tile and of its things."""
    contents = {
        (x, y): [(level["tiles"][glyph]["id"], "")]
        for y, row in enumerate(level["rows"])
        for x, glyph in enumerate(row)
        if glyph != level["roles"]["earth"]
    }
    for at, name, props in sorted((each["at"], each["id"], canonical(each["props"])) for each in level["things"]):
        contents.setdefault((at[0], at[1]), []).append((name, props))
    return contents


def _in_meanings(new: Json, before: Json, after: Json) -> Iterator[Difference]:
    """Yields the tiles and things that have the same id in both levels, but other properties or another kind."""
    for name in sorted(before["tiles"].keys() & after["tiles"].keys()):
        if before["tiles"][name] != after["tiles"][name]:
            glyph = next(glyph for glyph, tile in new["tiles"].items() if tile["id"] == name)
            cells = [(x, y) for y, row in enumerate(new["rows"]) for x, each in enumerate(row) if each == glyph]
            yield Difference("tiles", f"The tile {name} has other properties.", cells)
    kinds = before.get("kinds", {})
    for name, kind in after.get("kinds", {}).items():
        if kinds.get(name, kind) != kind:
            cells = [(each["at"][0], each["at"][1]) for each in new["things"] if each["id"] == name]
            yield Difference("kinds", f"The thing {name} is of the kind {kind}, and was {kinds[name]}.", cells)
