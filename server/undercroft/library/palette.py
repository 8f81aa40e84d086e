"""What glyphs mean: the tiles, things and shared legend of `library.toml`, under a recipe's roles."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from undercroft.core.level import Species, Tile, size_of
from undercroft.core.problems import Problem, did_you_mean
from undercroft.core.space.geometry import Point
from undercroft.library.models.schema import LegendEntry, LibraryFile, ThingSpec
from undercroft.library.source import Source

_UNDECLARED_THING = ThingSpec(kind="unknown")


class Roles(NamedTuple):
    """The id of the tile that plays each part."""

    earth: str = "earth"
    wall: str = "wall"
    floor: str = "floor"
    exit: str = "exit"

    @classmethod
    def of(cls, overrides: Mapping[str, str]) -> "Roles":
        return cls(*(overrides.get(role, role) for role in cls._fields))


class Meaning(NamedTuple):
    """What one glyph of a drawing stands for."""

    code: int
    """The tile that is painted, as a grid value."""
    passable: bool
    hidden: bool
    floor: bool
    exit: bool
    blank: bool
    """Whether it is earth with nothing on it."""
    diggable: bool
    """Whether it is earth or wall with nothing on it."""
    places: bool
    """Whether it may put a thing on the cell."""
    is_rolled: bool
    """Whether a table or a chance decides what it puts there."""
    entry: LegendEntry
    things: tuple[Species, ...]
    """What the entry places, unless it draws from a table."""
    size: Point
    """The size that covers all of its `things`."""

    @property
    def structure(self) -> tuple[object, ...]:
        """All of the meaning that the rules for levels depend on. Glyphs with equal structures are judged alike."""
        entry = self.entry
        embedded = self.places and not self.passable
        marks = entry.sealed, entry.lock, entry.opens, entry.start, entry.piece, self.size, *entry.marks
        return self.passable, self.hidden, self.exit, embedded, *marks


_BARE = LegendEntry()


def role_faults(manifest: LibraryFile, roles: Roles) -> Iterator[tuple[str, str, str]]:
    """Each role whose tile is missing or unsuitable, with a message and a fix."""
    for role, tile_id in roles._asdict().items():
        tile = manifest.tiles.get(tile_id)
        walkable = role in ("floor", "exit")
        if tile is None:
            fix = f"Add a tile '{tile_id}' to library.toml, or name another in the recipe's `roles`."
            yield role, f"There is no tile '{tile_id}' for the role {role}.", fix
        elif tile.passable != walkable or tile.hidden:
            wanted = "passable and not hidden" if walkable else "impassable"
            yield role, f"The {role} tile, '{tile_id}', must be {wanted}.", "Change the tile or the role."
        elif roles.count(tile_id) > 1:
            yield role, f"The tile '{tile_id}' plays two roles.", "Give each role its own tile."


def legend_faults(
    source: Source, legend: Mapping[str, LegendEntry], manifest: LibraryFile
) -> Iterator[tuple[str, Problem]]:
    """Each glyph whose entry cannot be used, and why."""
    for glyph, entry in legend.items():
        if entry.tile is None:
            continue
        key = ("legend", glyph, "tile")
        if entry.tile not in manifest.tiles:
            message = f"The legend's '{glyph}' names an unknown tile, '{entry.tile}'."
            yield (
                glyph,
                source.error("unknown-tile", message, did_you_mean(entry.tile, manifest.tiles), key=key),
            )
        elif entry.lock and not manifest.tiles[entry.tile].passable:
            message = f"The lock '{entry.lock}' is on '{entry.tile}', which stays impassable when unlocked."
            yield glyph, source.error("solid-lock", message, "Use a passable tile, such as a door.", key=key)


def shared_glyphs(source: Source, manifest: LibraryFile) -> Iterator[Problem]:
    owners: dict[str, str] = {}
    for tile_id, tile in manifest.tiles.items():
        if owners.setdefault(tile.glyph, tile_id) != tile_id:
            message = f"The tiles '{owners[tile.glyph]}' and '{tile_id}' both have the glyph '{tile.glyph}'."
            fix = "Give one of them another glyph."
            yield source.error("duplicate-glyph", message, fix, key=("tiles", tile_id, "glyph"))


class Palette:
    """The tiles, things and shared glyphs of a library under one set of roles, which must have no `role_faults`."""

    def __init__(self, source: Source, manifest: LibraryFile, roles: Roles) -> None:
        self.manifest, self.roles, self.moves = manifest, roles, manifest.moves
        self.has_big_things = any(map(manifest.is_big, manifest.things))
        self._species: dict[str, Species] = {}
        self.fingerprint = (source.revision, roles)
        self.tiles = {
            tile_id: Tile(tile_id, t.glyph, t.color, t.passable, t.transparent, t.hidden, t.props, t.diggable)
            for tile_id, t in sorted(manifest.tiles.items())
        }
        self.earth, self.wall, self.floor, self.exit = (ord(self.tiles[tile].glyph) for tile in roles)
        self.role_glyphs = {role: self.tiles[tile].glyph for role, tile in roles._asdict().items()}
        self.passable = np.zeros(1 << 16, dtype=np.bool_)
        self.passable[[ord(tile.glyph) for tile in self.tiles.values() if tile.passable]] = True
        self.plain = self.passable.copy()
        self.plain[[ord(tile.glyph) for tile in self.tiles.values() if tile.hidden]] = False
        self.diggable = np.zeros_like(self.passable)
        self.diggable[[ord(tile.glyph) for tile in self.tiles.values() if tile.diggable]] = True
        broken = dict(legend_faults(source, manifest.legend, manifest))
        self.shared: dict[str, Meaning] = {
            tile.glyph: self._meaning(tile, _BARE) for tile in self.tiles.values() if tile.glyph not in broken
        }
        self.shared |= {
            glyph: self.meaning_of(entry) for glyph, entry in manifest.legend.items() if glyph not in broken
        }
        self.shared[" "] = self._meaning(self.tiles[roles.earth], _BARE)
        floor, wall = (self._meaning(self.tiles[tile], _BARE) for tile in (roles.floor, roles.wall))
        self.unforeseen = floor._replace(hidden=True, floor=False, places=True), wall._replace(diggable=False)
        """The meanings that a cell may have once a piece lies on it: the worst floor and the worst wall."""

    def meaning_of(self, entry: LegendEntry) -> Meaning:
        return self._meaning(self.tiles[entry.tile or self.roles.floor], entry)

    def species(self, thing_id: str) -> Species:
        if thing_id not in self._species:
            spec = self.manifest.with_doubles.get(thing_id, _UNDECLARED_THING)
            size = spec.size[0], spec.size[1]
            self._species[thing_id] = Species(thing_id, spec.kind, spec.glyph, spec.color, spec.props, size)
        return self._species[thing_id]

    def _meaning(self, tile: Tile, entry: LegendEntry) -> Meaning:
        # A drawing made with the usual tiles still works under a recipe that gives their roles to others.
        roles = self.roles
        role = roles._fields[roles.index(tile.id)] if tile.id in roles else tile.id
        earth = role == "earth" and not tile.passable
        is_exit = role == "exit" and tile.passable
        places = bool(entry.thing or entry.table)
        empty = not (places or entry.opens or entry.marks or entry.piece)
        things = [self.species(thing).with_props(entry.props) for thing in entry.thing]
        things = [thing.turned() for thing in things] if entry.turned else things
        return Meaning(
            code=self.earth if earth else self.exit if is_exit else ord(tile.glyph),
            passable=tile.passable,
            hidden=tile.hidden and not is_exit,
            floor=role == "floor" and tile.passable and not tile.hidden,
            exit=is_exit or (entry.exit and tile.passable),
            blank=earth and empty,
            diggable=(earth or (role == "wall" and not tile.passable)) and empty,
            places=places,
            is_rolled=bool(entry.table) or entry.chance < 100,
            entry=entry,
            things=tuple(things),
            size=size_of(things),
        )
