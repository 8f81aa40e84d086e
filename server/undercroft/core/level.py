"""A finished level, and its form as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple, Protocol

from undercroft.core.clock import Clock
from undercroft.core.fingerprint import canonical, fingerprint_of, hashes_of
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.space.grid import Layer
from undercroft.core.space.moves import Moves
from undercroft.core.stairs import Destination, Stairs
from undercroft.core.trace import Step

LEVEL_FORMAT = 1
SMALL = (1, 1)
"""The size of most things."""
Props = Mapping[str, Any]

_CONTAINERS = (list, dict)


def copy_props(props: Props) -> dict[str, Any]:
    """A copy of props that shares nothing with the library's cache, for handing out of the engine."""
    for value in props.values():
        if type(value) in _CONTAINERS:
            return deepcopy(dict(props))
    return dict(props)


def numbered(name: str, number: int) -> str:
    """The id of one of several that share a name, counting from 1.

    >>> numbered("hall/3,4", 1), numbered("hall/3,4", 2)
    ('hall/3,4', 'hall/3,4#2')
    """
    return name if number == 1 else f"{name}#{number}"


class Tile(NamedTuple):
    id: str
    glyph: str
    color: str
    passable: bool
    transparent: bool
    hidden: bool
    props: Props
    diggable: bool = False

    def to_dict(self, *, is_dug: bool = False) -> dict[str, Any]:
        tile = {
            "id": self.id,
            "color": self.color,
            "passable": self.passable,
            "transparent": self.transparent,
            "hidden": self.hidden,
            "props": copy_props(self.props) if self.props else {},
        }
        if is_dug:
            tile["diggable"] = self.diggable
        return tile


class Species:
    """A sort of thing, without a position. Levels share it, so what follows from its props is worked out once."""

    __slots__ = (
        "_copy",
        "_facings",
        "area",
        "canonical",
        "color",
        "glyph",
        "id",
        "kind",
        "props",
        "size",
        "turns_with_drawing",
    )

    def __init__(self, thing_id: str, kind: str, glyph: str, color: str, props: Props, size: Point = SMALL) -> None:
        self.id, self.kind, self.glyph, self.color, self.props = thing_id, kind, glyph, color, props
        self.size, self.area = size, size[0] * size[1]
        self.turns_with_drawing = size != SMALL or "facing" in props
        self.canonical = canonical([thing_id, props])
        self._copy = copy_props if any(type(value) in _CONTAINERS for value in props.values()) else dict
        self._facings: dict[str, Species] = {}

    def with_props(self, props: Props) -> "Species":
        if not props:
            return self
        return Species(self.id, self.kind, self.glyph, self.color, {**self.props, **props}, self.size)

    def turned(self) -> "Species":
        """The same species with its width and height swapped."""
        width, height = self.size
        if width == height:
            return self
        return Species(self.id, self.kind, self.glyph, self.color, self.props, (height, width))

    def facing(self, side: str) -> "Species":
        return self._facings.get(side) or self._facings.setdefault(side, self.with_props({"facing": side}))


class Thing(NamedTuple):
    uid: str
    species: Species
    at: Point
    """The thing's top left cell."""
    placement: str
    cell: Point
    """The thing's position in its prefab's `grid`."""

    @property
    def cells(self) -> list[Point]:
        return [self.at] if self.species.size == SMALL else Rect(*self.at, *self.species.size).cells()

    def to_dict(self) -> dict[str, Any]:
        uid, species, (x, y), placement, (column, row) = self
        thing = {
            "uid": uid,
            "id": species.id,
            "kind": species.kind,
            "glyph": species.glyph,
            "color": species.color,
            "at": [x, y],
            "props": species._copy(species.props),
            "source": {"placement": placement, "cell": [column, row]},
        }
        if species.size != SMALL:
            thing["size"] = [*species.size]
        return thing


def size_of(things: Iterable[Species]) -> Point:
    """The smallest size that covers all of several things with the same top left cell."""
    sizes = [SMALL, *(each.size for each in things)]
    return max(width for width, _ in sizes), max(height for _, height in sizes)


class Placement(NamedTuple):
    id: str
    prefab: str
    rect: Rect
    turns: int
    mirrored: bool
    origin: Point
    """The top left cell of the part of the prefab's `grid` that was placed."""
    parent: str | None = None
    """The id of the placement that holds this one, if this is a piece."""

    def to_dict(self) -> dict[str, Any]:
        placement = {
            "id": self.id,
            "prefab": self.prefab,
            "rect": [*self.rect],
            "turns": self.turns,
            "mirrored": self.mirrored,
            "origin": [*self.origin],
        }
        return placement if self.parent is None else placement | {"parent": self.parent}


class Lock(NamedTuple):
    id: str
    cells: Sequence[Point]
    key: Point
    uid: str | None = None
    """The uid of the thing that is the key, if a game may move it."""

    def to_dict(self) -> dict[str, Any]:
        lock = {"id": self.id, "cells": [list(cell) for cell in self.cells], "key": list(self.key)}
        return lock if self.uid is None else lock | {"uid": self.uid}


class Reckoning(NamedTuple):
    """One budget's bounds on one level, and the total that the level came to."""

    prop: str
    least: float
    most: float | None
    total: float

    def allows(self, total: float) -> bool:
        return self.least <= round(total, 2) and (self.most is None or round(total, 2) <= self.most)

    @property
    def is_met(self) -> bool:
        return self.allows(self.total)

    @property
    def band(self) -> str:
        return f"{self.least:g} or more" if self.most is None else f"{self.least:g} to {self.most:g}"

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


class Scattering(NamedTuple):
    """One change's search for cells on one level. The change is at `key` in the file `ref`."""

    ref: str
    key: tuple[str | int, ...]
    found_a_cell: bool


class TracedStep(NamedTuple):
    step: Step
    patches: Sequence[tuple[Rect, list[str]]]
    things: Sequence[Thing]
    removed: Sequence[str]

    def to_dict(self) -> dict[str, Any]:
        step = self.step
        return {
            "step": step.name,
            "label": step.label,
            "placement": step.placement,
            "patches": [{"x": rect.x, "y": rect.y, "rows": rows.copy()} for rect, rows in self.patches],
            "things": [thing.to_dict() for thing in self.things],
            "removed": list(self.removed),
            "decisions": [decision.to_dict() for decision in step.decisions],
            "overlays": [overlay.to_dict() for overlay in step.overlays],
        }


class Record(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


class Provenance(NamedTuple):
    """What a level was made from, beside its recipe, seed and depth."""

    made_by: str
    options: Props
    force: Mapping[str, str] | None
    library: str
    engine: int
    plugins: Mapping[str, int]


class LevelContents(NamedTuple):
    """What a level holds, as the engine's own types. `contents_of` gives it; a game takes `to_dict()` instead."""

    moves: Moves
    tiles: Sequence[Tile]
    roles: Mapping[str, str]
    things: Sequence[Thing]
    placements: Sequence[Placement]
    sealed: Sequence[Point]
    locks: Sequence[Lock]
    events: Sequence[str]
    clock: Clock | None
    sections: Mapping[str, Iterable[Record]]
    """The lists that the generator adds to the level's JSON, by key."""
    records: Mapping[str, Record]
    """The single records that the generator adds to the level's JSON, by key."""
    layers: Mapping[str, Layer]
    is_dug: bool
    overlays: Sequence[Record]
    budgets: Sequence[Reckoning]
    shortfalls: Sequence[Reckoning]
    """Each `at_least` that could not be met. It counts as a missed budget."""
    scatterings: Sequence[Scattering]
    files: Sequence[str]
    """The ref of each file that a plug-in drew, once for each draw, and of each plot with a part in it."""
    above: Destination | None
    below: Destination | None
    """Where its start and its exits lead. None leads out of the run."""
    branch_stairs: Sequence[Stairs]


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    """One generated level. `to_dict()` is the whole of it, in the documented level format."""

    recipe: str
    seed: str
    depth: int
    branch: str | None
    """The id of the branch that it is in, or None on the main line. In a branch, `depth` counts from 1."""
    difficulty: int
    """The depth by which its content is drawn."""
    rows: tuple[str, ...]
    start: Point
    exits: tuple[Point, ...]
    skipped: tuple[str, ...]
    _provenance: Provenance
    _contents: LevelContents
    _trace: Sequence[TracedStep] | None

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def digest(self) -> str:
        """A hash of the level's tiles and things. Colours, and the files that things came from, do not count."""
        cells = "\n".join(self.rows)
        tiles = sorted([(tile.glyph, tile.id) for tile in self._contents.tiles if tile.glyph in cells])
        things = sorted([f"{x},{y}{species.canonical}" for _, species, (x, y), _, _ in self._contents.things])
        return sha256("\n".join([cells, canonical(tiles), *things]).encode()).hexdigest()[:32]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that affects play: the digest, start, exits, locks, triggers, quests and clock."""
        return fingerprint_of(self._data())

    @cached_property
    def layout(self) -> str:
        """A hash like the fingerprint, but blind to the props of things and tiles, so a balance patch keeps it."""
        return hashes_of(self._data())["layout"]

    def to_dict(self) -> dict[str, Any]:
        """A fresh copy of the level as plain JSON data."""
        level = self._data()
        # Hash the data at hand, unless both hashes are cached already.
        cached = {key: vars(self).get(key) for key in ("fingerprint", "layout")}
        level |= cached if all(cached.values()) else hashes_of(level)
        if self._trace is not None:
            level["trace"] = [step.to_dict() for step in self._trace]
        return level

    def _data(self) -> dict[str, Any]:
        provenance, contents = self._provenance, self._contents
        level: dict[str, Any] = {
            "format": LEVEL_FORMAT,
            "recipe": self.recipe,
            "made_by": provenance.made_by,
            "seed": self.seed,
            "depth": self.depth,
            "branch": self.branch,
            "difficulty": self.difficulty,
            "options": copy_props(provenance.options),
            "force": dict(provenance.force) if provenance.force else None,
            "library": provenance.library,
            "engine": provenance.engine,
            "plugins": dict(provenance.plugins),
            "skipped": list(self.skipped),
            "digest": self.digest,
            "width": self.width,
            "height": self.height,
            "moves": contents.moves,
            "tiles": {tile.glyph: tile.to_dict(is_dug=contents.is_dug) for tile in contents.tiles},
            "roles": dict(contents.roles),
            "rows": list(self.rows),
            "start": list(self.start),
            "exits": [list(cell) for cell in self.exits],
            "stairs": [stairs.to_dict() for stairs in self._stairs()],
            "above": contents.above and contents.above.depth,
            "below": contents.below and contents.below.depth,
            "below_branch": contents.below and contents.below.branch,
            "placements": [placement.to_dict() for placement in contents.placements],
            "things": [thing.to_dict() for thing in contents.things],
            "sealed": [list(cell) for cell in contents.sealed],
            "locks": [lock.to_dict() for lock in contents.locks],
            "events": [{"id": event} for event in contents.events],
            "clock": contents.clock.to_dict() if contents.clock else None,
            "overlays": [overlay.to_dict() for overlay in contents.overlays],
            "budgets": [budget.to_dict() for budget in (*contents.budgets, *contents.shortfalls)],
        }
        if contents.below and contents.below.visit:
            level["below_visit"] = contents.below.visit
        if contents.files:
            level["files"] = list(contents.files)
        if contents.layers:
            level["layers"] = {name: layer.tolist() for name, layer in contents.layers.items()}
        for name, record in contents.records.items():
            level[name] = record.to_dict()
        for name, records in contents.sections.items():
            level[name] = [record.to_dict() for record in records]
        return level

    def _stairs(self) -> list[Stairs]:
        contents = self._contents
        downs = (Stairs(cell, "down", contents.below) for cell in self.exits)
        return [Stairs(self.start, "up", contents.above), *downs, *contents.branch_stairs]

    def __repr__(self) -> str:
        branch = "" if self.branch is None else f" branch={self.branch!r}"
        return f"<Level {self.recipe} seed={self.seed!r}{branch} depth={self.depth} {self.width}×{self.height}>"


def contents_of(level: Level) -> LevelContents:
    """The level's contents as the engine's types. This is no method, so that `Level` gains no public name."""
    return level._contents


def close_up(level: Level, margin: int) -> Level:
    """The level with only the things near its first encounter, since things are most of its size.

    Its hashes stay those of the whole level.
    """
    contents = level._contents
    first = next((each for each in contents.placements if each.prefab.startswith("encounters/")), None)
    if first is None:
        return level
    window = first.rect.grown(margin)
    near = [thing for thing in contents.things if window.holds(thing.at)]
    part = replace(level, _contents=contents._replace(things=near))
    vars(part).update(digest=level.digest, **hashes_of(level._data()))
    return part


def cells_of(thing: Mapping[str, Any]) -> list[Point]:
    """The cells that a thing covers, given the thing as a level's JSON has it."""
    return Rect(*thing["at"], *thing.get("size", SMALL)).cells()
