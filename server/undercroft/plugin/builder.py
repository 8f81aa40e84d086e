"""A `Builder` is the level in the making, as a plug-in's generator or step sees it."""

import operator
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any, Generic, SupportsIndex, TypeVar

import numpy as np

from undercroft.core.chance import Chance
from undercroft.core.level import numbered
from undercroft.core.problems import did_you_mean, quoted
from undercroft.core.space.geometry import Point, Rect, Side
from undercroft.core.space.grid import around
from undercroft.core.trace import Decision, Overlay, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.params import Params
from undercroft.library.kind import kinds
from undercroft.plugin.contents import checked_contents, draw_file
from undercroft.plugin.keys import Keys
from undercroft.plugin.layout import Layout, PlacedRoom, RoomRequest

K_co = TypeVar("K_co", bound=Keys, covariant=True)
File = TypeVar("File", bound=Keys)
Item = TypeVar("Item")
Topic = str | int | Sequence[int]
_MOST_IN_LAYER = 10**9


class Builder(Generic[K_co]):
    """It reads and changes a level, and traces each change. An area is `(x, y)` or `(x, y, width, height)`.

    Chance is keyed: the same `topics` give the same answer within one level, whatever was asked before.
    """

    def __init__(
        self,
        build: Build[Params],
        keys: K_co,
        name: str,
        folders: Mapping[type[Keys], str],
        layout: Layout | None = None,
    ) -> None:
        """Undercroft makes the builder, and hands it to the plug-in's function."""
        self._build, self._canvas, self._keys, self._name, self._folders = build, build.canvas, keys, name, folders
        self._files: dict[type[Keys], dict[str, Any]] = {}
        self._chance = build.chance.about("plug-in")
        self._tile_ids = {ord(tile.glyph): tile.id for tile in build.palette.tiles.values()}
        self._placed: Counter[Point] = Counter()
        self._decisions: list[Decision] = []
        self._highlights: list[Point | Rect] = []
        self._layout = layout
        """Only a generator has one. A step begins with a level that has its start."""
        self._has_start, self._has_news = layout is None, True

    @cached_property
    def keys(self) -> K_co:
        """These are the generator's or the step's own keys of the recipe, with the caller's options."""
        # A copy, so that changing one of its lists cannot reach the next level.
        return deepcopy(self._keys)

    @property
    def depth(self) -> int:
        """The depth counts from 1. In an endless world it is the chunk's tier."""
        return self._build.difficulty

    @property
    def flags(self) -> frozenset[str]:
        """These are the flags that the game passed."""
        return self._build.flags

    @property
    def size(self) -> tuple[int, int]:
        """The size is the map's width and height, in cells."""
        return self._canvas.bounds.width, self._canvas.bounds.height

    @property
    def start(self) -> tuple[int, int]:
        """The start is the cell where the player arrives."""
        if not self._has_start:
            raise ValueError("there is no start until `set_start` is called")
        return self._canvas.start

    @property
    def exits(self) -> list[tuple[int, int]]:
        """The exits are the ways out that have been laid so far."""
        return list(self._canvas.exits)

    def roll(self, least: int, most: int, *topics: Topic) -> int:
        """Return a whole number from `least` to `most`, both included."""
        least, most = operator.index(least), operator.index(most)
        if least > most:
            raise ValueError(f"there is no number from {least} to {most}")
        return least + int(self._about("roll", topics).unit() * (most - least + 1))

    def happens(self, percent: float, *topics: Topic) -> bool:
        """Return true with that chance in a hundred."""
        return bool(self._about("happens", topics).unit() * 100 < percent)

    def pick(self, items: Sequence[Item], *topics: Topic) -> Item:
        """Return one of the items, each as likely as the next."""
        if not len(items):
            raise ValueError("there is nothing to pick from")
        return items[int(self._about("pick", topics).unit() * len(items))]

    def draw(self, model: type[Keys], *topics: Topic, among: Collection[str] | None = None) -> str | None:
        """Draw one of the files of a declared kind by weight, and return its id, or None if none may appear here."""
        source, decision = draw_file(self._build, self._folder_of(model), self._about("draw", topics), among)
        self._decide(decision)
        return source.id if source else None

    def files(self, model: type[File]) -> dict[str, File]:
        """Return the library's files of a declared kind that have no errors, by id."""
        if model not in self._files:
            library = self._build.plan.library
            sound = (each for each in library.folder(self._folder_of(model)).values() if each.ref not in library.errors)
            self._files[model] = {source.id: deepcopy(source.parsed.model) for source in sound}
        return self._files[model]

    def tile_at(self, cell: tuple[int, int]) -> str:
        """Return the id of a cell's tile."""
        x, y = self._cell(cell)
        return self._tile_ids[int(self._canvas.tiles()[y, x])]

    def cells_of(self, tile: str) -> list[tuple[int, int]]:
        """Return each cell of a tile or a role, in reading order."""
        return [(x, y) for y, x in np.argwhere(self._canvas.tiles() == self._code(tile)).tolist()]

    def is_open(self, cell: tuple[int, int]) -> bool:
        """Say whether the cell is on the map and passable."""
        return self._canvas.bounds.holds(cell) and self._canvas.is_passable(cell)

    def is_free(self, cell: tuple[int, int]) -> bool:
        """Say whether the cell is open, bare of things, and no start, exit, lock or part of a placed prefab."""
        return self.is_open(cell) and (cell[0], cell[1]) not in self._taken

    def reached(self) -> set[tuple[int, int]]:
        """Return the cells that can be walked or dug to from the start, using secrets and the keys on the way."""
        canvas, bits = self._canvas, self._canvas.bits
        ways = bits.pack(canvas.passable()) | canvas.diggable_cells()
        return set(bits.cells(canvas.explore(bits.bit(*self.start), ways)))

    def set_layer(self, name: str, rows: Sequence[Sequence[int]]) -> None:
        """Give the level a whole number for each cell, as `layers[name][y][x]`. Digging takes `hardness` in turns."""
        _, _, width, height = self._canvas.bounds
        if self._build.part_name:
            raise ValueError("a chunk cannot have layers")
        is_whole = len(rows) == height and all(len(row) == width for row in rows)
        if not is_whole or not all(type(each) is int and abs(each) <= _MOST_IN_LAYER for row in rows for each in row):
            raise ValueError(f"a layer must be {height} rows of {width} whole numbers, none past {_MOST_IN_LAYER:,}")
        self._canvas.layers[str(name)] = np.array(rows, dtype=np.int64)

    def things(self) -> list[dict[str, Any]]:
        """Return the things so far, as a level's JSON lists them."""
        return [thing.to_dict() for thing in self._canvas.things]

    def paint(self, area: tuple[int, int] | tuple[int, int, int, int], tile: str) -> None:
        """Lay a tile or a role on a cell or a rectangle, but not on the start or an exit."""
        code = self._code(tile)
        if code == self._build.palette.exit:
            raise ValueError("exits are laid by `add_exit`")
        rect, canvas = self._rect(area), self._canvas
        ways = [*canvas.exits, *([canvas.start] if self._has_start else [])]
        stairs = {cell: int(canvas.tiles()[cell[1], cell[0]]) for cell in ways if rect.holds(cell)}
        self._paint(rect, code)
        if code == self._build.palette.earth and self._build.plan.generator.is_enclosed:
            self._drop_idle_walls(rect)
        for cell, own in stairs.items():
            self._paint(Rect(*cell, 1, 1), own)

    def set_start(self, cell: tuple[int, int]) -> None:
        """Lay the start, on the exit tile as the built-in generators do. A generator calls it once."""
        if self._has_start:
            raise ValueError("the level has its start already")
        self._canvas.start, self._has_start = self._lay_stairs(cell), True

    def add_exit(self, cell: tuple[int, int]) -> None:
        """Lay a way out."""
        if self._build.part_name:
            raise ValueError("an endless world has no exits")
        self._canvas.exits.append(self._lay_stairs(cell))

    def add_room(
        self,
        area: tuple[int, int, int, int],
        facing: Side,
        *,
        among: Collection[str] | None = None,
        tag: str | None = None,
    ) -> PlacedRoom | None:
        """Stamp one of the library's rooms in solid ground, with its way in at the side of `area` that it is `facing`.

        The room is drawn by weight from those that fit. If none does, nothing changes and None is returned.
        """
        start, ids = self._canvas.start if self._has_start else None, [among] if isinstance(among, str) else among
        room, decisions = self._own_layout().add_room(RoomRequest(self._rect(area), facing, ids, tag, start))
        self._decide(*decisions)
        vars(self).pop("_taken", None)
        return room

    def offer_room(self, area: tuple[int, int, int, int], facing: Side, *tags: str) -> None:
        """Make solid ground a placeholder room. If it gets an encounter, a link is dug from the side it is `facing`."""
        self._own_layout().offer_room(self._rect(area), facing, tags)
        self.highlight(area)

    def cut_doorway(self, cell: tuple[int, int], tile: str = "floor") -> None:
        """Lay a passable tile in the wall between two open cells."""
        self._own_layout().require_doorway(self._cell(cell))
        if not self._build.palette.passable[self._code(tile)]:
            raise ValueError(f"a doorway must be passable, and {quoted(tile)} is not")
        self.paint(cell, tile)

    def add_lock(
        self, area: tuple[int, int] | tuple[int, int, int, int], key: tuple[int, int], thing: str | None = None
    ) -> None:
        """Shut open cells until the cell `key` is reached. A `thing` is put there, and nothing takes it away."""
        cells, at = self._rect(area).cells(), self._cell(key)
        lock = self._own_layout().add_lock(cells, at)
        if thing is not None:
            self.place(at, thing, props={"opens": lock.id})
        self._taken.update([at, *cells])
        self._decide(Decision("lock", lock.id, f"the generator locked it, with the key at {list(at)}", (), cells[0]))

    def place(
        self,
        cell: tuple[int, int],
        thing: str | None = None,
        *,
        table: str | None = None,
        props: Mapping[str, Any] | None = None,
    ) -> None:
        """Put one of the library's things on a cell, or whatever one of its tables gives at this depth."""
        build, at = self._build, self._cell(cell)
        contents = checked_contents(build.plan.library, thing, table, props or {})
        chance, canvas = self._chance.about("place", at, self._placed[at]), self._canvas
        drawn = build.loot.draw_fitting(contents, chance, lambda size: canvas.room_for(size, at) == at, build.author)
        if drawn is None and thing:
            raise ValueError(f"the {thing} is too big for {list(at)}: it needs free open cells to the right and below")
        species = build.loot.keep(drawn, build.author, build.plan.source.ref, at) if drawn else ()
        for each in species:
            self._placed[at] += 1
            uid = numbered(f"{build.author}/{at[0]},{at[1]}", self._placed[at])
            self._canvas.place(uid, each, at, build.author, at)
            for covered in canvas.things[-1].cells:
                self._take(covered)
        self._decide(*build.loot.shape_decisions())
        if table:
            chosen = " + ".join(each.id for each in species) or None
            self._decide(Decision("thing", chosen, f"drawn from {table}", (), at))

    def remove(self, uid: str) -> bool:
        """Take a thing away, and say whether it went: a key, or whatever else is protected from events, stays."""
        thing = next((each for each in self._canvas.things if each.uid == uid), None)
        if thing is None:
            raise ValueError(f"no thing has the uid {quoted(uid)}")
        if self._build.protection.is_safe_from_changes(self._canvas)(thing):
            return False
        self._canvas.remove_things([thing])
        vars(self).pop("_taken", None)
        self._has_news = True
        return True

    def note(self, question: str, answer: object, why: str = "", *, at: tuple[int, int] | None = None) -> None:
        """List a decision in the step that is under way. With `at`, "Why here?" tells it for that cell."""
        if at is None:
            self._decide(Decision(str(question), str(answer), str(why)))
        else:
            detail = str(why).rstrip(".") or f"{question}: {answer}"
            self._decide(Decision(str(question), str(answer), detail, (), self._cell(at)))

    def highlight(self, area: tuple[int, int] | tuple[int, int, int, int]) -> None:
        """Outline a cell or a rectangle in the step that is under way."""
        self._highlights.append(self._rect(area))
        self._has_news = True

    def _finish_step(self, label: str) -> Step:
        overlays = [Overlay("box", self._highlights)] if self._highlights else []
        step = Step(self._name, label, self._decisions, overlays)
        self._decisions, self._highlights, self._has_news = [], [], False
        return step

    def _own_layout(self) -> Layout:
        if self._layout is None:
            raise ValueError("only a generator can add rooms, doorways and locks, and this is a step")
        return self._layout

    def _folder_of(self, model: type[Keys]) -> str:
        if model not in self._folders:
            raise ValueError(f"{model.__name__} is not among the `files` that it declares")
        return self._folders[model]

    def _decide(self, *decisions: Decision) -> None:
        self._decisions += decisions
        self._has_news = True

    @cached_property
    def _taken(self) -> set[Point]:
        canvas = self._canvas
        cells = {*canvas.exits, *canvas.sealed, *canvas.covered()}
        cells.update([canvas.start] if self._has_start else [])
        cells.update(cell for lock in canvas.locks for cell in (lock.key, *lock.cells))
        for placement in canvas.placements:
            if kinds()[placement.prefab.partition("/")[0]].is_local:
                cells.update(placement.rect.cells())
        return cells

    def _take(self, cell: Point) -> None:
        self._taken.add(cell)
        self._has_news = True

    def _lay_stairs(self, cell: Point) -> Point:
        at = self._cell(cell)
        if at in self._canvas.exits or (self._has_start and at == self._canvas.start):
            raise ValueError(f"{list(at)} is the start or an exit already")
        self._paint(Rect(*at, 1, 1), self._build.palette.exit)
        self._take(at)
        return at

    def _paint(self, rect: Rect, code: int) -> None:
        # An open cell has its walls already, and most of a step's painting is on such cells.
        is_walled = rect[2:] == (1, 1) and self._canvas.is_passable(rect[:2]) and code != self._build.palette.earth
        self._canvas.paint(rect, code)
        if self._build.plan.generator.is_enclosed and not is_walled:
            self._canvas.add_walls(rect.grown(1).clipped(*self.size))
        self._has_news = True

    def _drop_idle_walls(self, filled: Rect) -> None:
        """Turn the walls round a filled area back into earth, where no open cell touches them any more."""
        canvas, palette, ring = self._canvas, self._build.palette, filled.grown(1).clipped(*self.size)
        is_idle = (canvas.tiles() == palette.wall) & ~around(canvas.passable())
        canvas.paint_where(ring, is_idle[ring.slices], palette.earth)

    def _code(self, tile: str) -> int:
        tiles = self._build.palette.tiles
        tile_id = self._build.params.roles.get(tile, tile)
        if tile_id not in tiles:
            raise ValueError(f"there is no tile {quoted(tile)}. {did_you_mean(str(tile), tiles)}")
        return ord(tiles[tile_id].glyph)

    def _cell(self, cell: Sequence[int]) -> Point:
        if len(cell) != 2:
            raise ValueError(f"a cell is (x, y), not {quoted(cell)}")
        return self._rect(cell)[:2]

    def _rect(self, area: Sequence[int]) -> Rect:
        if len(area) not in (2, 4):
            raise ValueError(f"an area is (x, y) or (x, y, width, height), not {quoted(area)}")
        numbers = [operator.index(number) for number in area]
        rect = Rect(*numbers) if len(numbers) == 4 else Rect(numbers[0], numbers[1], 1, 1)
        if min(rect[2:]) < 1 or rect.clipped(*self.size) != rect:
            raise ValueError("{} is empty or not within the map, which is {}×{}".format(numbers, *self.size))
        return rect

    def _about(self, question: str, topics: Sequence[Topic]) -> Chance:
        """Key a draw by the topics' plain values, so that a NumPy integer or a named tuple draws as a plain one."""
        chance = self._chance.about(question)
        for topic in topics:
            if isinstance(topic, str):
                chance = chance.about(str(topic))
            elif isinstance(topic, SupportsIndex):
                chance = chance.about(int(operator.index(topic)))
            else:
                chance = chance.about("(", *(int(operator.index(number)) for number in topic), ")")
        return chance
