"""A first guess at what each symbol of a drawing is, from its names, its glyph, its colour and where it lies."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from undercroft.formats.importing.mapping import tidy
from undercroft.formats.readers.sketch import EMPTY, Entry, Sketch, Symbol
from undercroft.library.ids import nearest_id
from undercroft.library.snapshot import Snapshot

_TILE_WORDS = {
    "earth": "void",
    "secret": "secret hidden",
    "door": "door doors gate",
    "shallows": "shallow shallows",
    "water": "water sea river pool coolant",
    "lava": "lava magma",
    "window": "glass window clear grate",
    "tree": "tree trees",
    "exit": "exit stairs stair staircase downstair downstairs hatch",
    "bridge": "bridge ladder ladders platform platforms rope",
    "wall": "wall walls solid collision collisions collides collide blocked obstacle rock brick "
    "block blocks granite vein outside",
    "floor": "floor floors ground path walkable",
}
_LOOSE_WORDS = {
    "trap": "trap traps",
    "item": "item items loot treasure treasures object objects gold supplies",
    "monster": "monster monsters enemy enemies guards mob",
    "statue": "statue effigy",
}
_SOLID_GROUNDS = {
    "water": "water sea coolant",
    "lava": "lava magma",
    "window": "window glass grate",
    "tree": "tree",
    "statue": "statue plinth pedestal pillar window glass",
}
_OPEN_GROUNDS = {"door": "door gate", "shallows": "shallow"}
_GENERIC = {"monster": "monster", "item": "item", "gold": "item", "trap": "trap"}
"""A format's words for any monster, item or trap, with the concept that may stand in for each."""
_FINE_ITEMS = ("gear", "equipment", "treasure")
_TERRAIN = {"ground", "dirt", "earth", "soil", "stone", "grass", "sand", "mud", "snow", "ice", "terrain", "land"}
"""The names of what is walked on from above, and is solid where the empty cells are the open ones."""
_OPEN_CONCEPTS = ("secret", "door", "shallows", "bridge")
_ENTRANCE_WORDS = {"entrance", "entry", "start", "player"}
_WORD_OF_GLYPH = {
    "#█▓▒■": "wall",
    ".·∙░": "floor",
    "+": "door",
    "~≈": "water",
    "<>": "exit",
    "@": "entrance",
    "^": "trap",
    "$": "gold",
    "♣♠": "tree",
}
_OFTEN_WALLS = "-|xX=+%"
_OUTLINE_SHARE = 0.2


class Guess(NamedTuple):
    entry: Entry
    is_known: bool = True
    """Whether the symbol was recognised. If not, it gets a legend entry of its own for the designer to fill in."""


class Guesser:
    def __init__(self, library: Snapshot, sketch: Sketch) -> None:
        palette = library.usual_palette()
        self._manifest, self._roles, self._sketch = palette.manifest, palette.roles, sketch
        self._tables = library.folder("tables")
        self._ids: dict[str, Entry] = {
            _plain(name): {sort: name}
            for sort, names in (("table", self._tables), ("thing", self._manifest.things), ("tile", palette.tiles))
            for name in names
        }
        self._walls = _outline_keys(sketch)

    def guesses(self) -> dict[str, Guess]:
        symbols = self._sketch.symbols
        found = {key: self._guess(key, symbol) for key, symbol in symbols.items() if not symbol.is_verbatim}
        # If no glyph stands for floor, the blank cells must be the floor.
        blank = " " if " " in symbols else EMPTY
        drawn = [guess.entry for key, guess in found.items() if key not in (" ", EMPTY)]
        floors = [key for key, guess in found.items() if guess.entry == {"tile": self._roles.floor}]
        is_known = any(found[key].is_known for key in floors)
        has_floor = (
            is_known
            or (floors and _outnumber_the_inside(self._sketch, floors))
            or any(each.is_verbatim for each in symbols.values())
        )
        if self._sketch.folder or self._sketch.stands_for or (has_floor and not self._sketch.is_blank_walked):
            return found
        if commonest := self._commonest_inside(found):
            found[commonest] = Guess({"tile": self._roles.floor}, is_known=False)
        elif blank in found and drawn:
            # What fills some cells of a layer while the rest is walked on is there to be in the way.
            unnamed = [key for key in floors if not found[key].is_known and self._is_mostly_absent(key)]
            found |= dict.fromkeys(unnamed, Guess({"tile": self._roles.wall}, is_known=False))
            found[blank] = Guess({"tile": self._roles.floor})
        return found

    def _is_mostly_absent(self, key: str) -> bool:
        """Whether no object stands on a symbol, and it is all that lies on its cells, with empty ones beside."""
        place, layers = self._sketch.keys.index(key), [each.cells for each in self._sketch.layers if each.visible]
        stood_on = any(cells[item.at[::-1]] == place for cells in layers for item in self._sketch.items)
        return not stood_on and not np.any(layers, axis=0).all()

    def _commonest_inside(self, found: dict[str, Guess]) -> str | None:
        """In a text with no floor, the glyph that was taken for a thing though it fills most of the inside."""
        sketch = self._sketch
        if not sketch.is_text:
            return None
        counts = dict(zip(sketch.keys, np.bincount(sketch.layers[0].cells.ravel()).tolist(), strict=False))
        inside = {key: count for key, count in counts.items() if key not in self._walls}
        key = max(inside, key=inside.__getitem__, default=None)
        if key is None or not self._walls or "tile" in found[key].entry or sketch.symbols[key].words:
            return None
        # Between walls that the library knows, a glyph that it knows is what it seems, as in a room full of gold.
        is_foreign = not all(found[each].is_known for each in (key, *self._walls) if each in found)
        return key if is_foreign and 2 * inside[key] > sum(inside.values()) else None

    def _guess(self, key: str, symbol: Symbol) -> Guess:
        if key == EMPTY or (symbol.glyph == " " and not symbol.is_ground):
            return Guess({"tile": self._roles.earth})
        if symbol.stated is not None and not symbol.words:
            return Guess(tidy(symbol.stated))
        if symbol.ground or symbol.stated:
            return Guess(self.ground(symbol.ground) | self._contents(symbol))
        if self._is_solid_terrain(symbol):
            return Guess({"tile": self._roles.wall})
        for word in symbol.words:
            if entry := self._by_name(word, symbol):
                return Guess(entry)
        is_explained = symbol.words and symbol.glyph not in ("", "#", ".")
        if not is_explained and (entry := self._by_look(key, symbol)):
            return Guess(entry)
        if key in self._walls:
            return Guess({"tile": self._roles.wall}, is_known=False)
        if symbol.is_ground:
            return Guess({"tile": self._roles.floor}, is_known=False)
        own_name = next((word for word in symbol.words if not word.startswith("layer ")), None)
        name = f"glyph-{symbol.glyph}" if symbol.glyph and not own_name else nearest_id(own_name or key)
        return Guess({"thing": name}, is_known=False)

    def _is_solid_terrain(self, symbol: Symbol) -> bool:
        """Whether a name such as `dirt` stands for what blocks the way, as in a side view or a layer of collisions."""
        if not symbol.is_ground or not symbol.words or not _words_in(symbol.words[0]) - {"layer"} <= _TERRAIN:
            return False
        blocks = symbol.words[-1].startswith("layer ") and self._by_name(symbol.words[-1], symbol)
        is_plain_ground = _plain(symbol.words[0]) == "ground"
        return self._sketch.is_blank_walked or self._sketch.is_side_view or (bool(blocks) and not is_plain_ground)

    def ground(self, ground: str) -> Entry:
        """Picks the likeliest tile for a kind of ground, among those that are as passable as the format says."""
        tiles, roles = self._manifest.tiles, self._roles
        if ground in ("", "entrance"):
            return {"way_in": True} if ground else {}
        if ground in roles._fields:
            return {"tile": getattr(roles, ground)}
        is_open = ground in _OPEN_GROUNDS
        able = [
            name for name, tile in tiles.items() if tile.passable == is_open and not tile.hidden and name not in roles
        ]
        words = (_OPEN_GROUNDS | _SOLID_GROUNDS)[ground].split()
        named = [name for word in words for name in sorted(able, key=len) if word in name.lower()]
        clear = [name for name in able if tiles[name].transparent and not is_open and ground != "tree"]
        return {"tile": [*named, *clear, roles.floor if is_open else roles.wall][0]}

    def _contents(self, symbol: Symbol) -> Entry:
        """What stands on a symbol: the library's entry of its name, or else what the format states."""
        if not symbol.stated:
            return {}
        word, stated = symbol.words[0], dict(symbol.stated)
        own = self._ids.get(_plain(word), {})
        if tile := self._manifest.tiles.get(own.get("tile", "")):
            is_feature = symbol.is_ground and not symbol.ground and tile.passable and not tile.hidden
            if is_feature and own["tile"] not in self._roles and "props" not in stated:
                return own
            own = {}
        if not own and word == "item" and "depth_bonus" in stated:
            own = next(({"table": name} for name in _FINE_ITEMS if name in self._tables), {})
        if not own and word in _GENERIC:
            own = self._loose(_GENERIC[word], otherwise=word)
        entry = {key: value for key, value in stated.items() if not own or key != "thing"} | own
        if "table" not in entry and (bonus := entry.pop("depth_bonus", None)):
            entry["props"] = {"depth_bonus": bonus, **entry.get("props", {})}
        return entry

    def _by_name(self, name: str, symbol: Symbol) -> Entry | None:
        is_layer = name.startswith("layer ")
        if not is_layer and (exact := self._ids.get(_plain(name))):
            return exact
        words = _words_in(name)
        concepts = {"wall": _TILE_WORDS["wall"]} if is_layer else _TILE_WORDS | _LOOSE_WORDS
        if not symbol.is_ground and not symbol.glyph:
            # An object called `MovingPlatform` or `PushBlock` is no part of the ground.
            words -= {*_TILE_WORDS["bridge"].split(), "block", "blocks", "object", "objects"}
        for concept, synonyms in concepts.items():
            if words & {*synonyms.split()}:
                return self._tile(concept) if concept in _TILE_WORDS else self._loose(concept)
        return {"way_in": True} if words & _ENTRANCE_WORDS and not is_layer else None

    def _by_look(self, key: str, symbol: Symbol) -> Entry | None:
        manifest, glyph = self._manifest, symbol.glyph
        if symbol.is_ground or not glyph:
            tint = (symbol.color or "").lower()
            return next(({"tile": name} for name, tile in manifest.tiles.items() if tile.color.lower() == tint), None)
        things = [(name, thing.color.lower()) for name, thing in manifest.things.items() if thing.glyph == glyph]
        if exact := next((name for name, color in things if color == symbol.color), None):
            return {"thing": exact}
        tile = next((name for name, each in manifest.tiles.items() if each.glyph == glyph), None)
        is_solid = tile and glyph not in manifest.legend and not manifest.tiles[tile].passable
        if (key in self._walls and glyph in _OFTEN_WALLS and not is_solid) or (not tile and "─" <= glyph <= "╿"):
            return {"tile": self._roles.wall}
        if glyph in manifest.legend:
            return tidy(manifest.legend[glyph].model_dump(exclude_defaults=True)) or {"tile": self._roles.floor}
        if tile:
            return {"tile": tile}
        if word := next((word for glyphs, word in _WORD_OF_GLYPH.items() if glyph in glyphs), None):
            return self._by_name(word, symbol)
        return {"thing": things[0][0]} if things and key not in self._walls else None

    def _tile(self, concept: str) -> Entry:
        tiles, roles = self._manifest.tiles, self._roles
        if concept in roles._fields:
            return {"tile": getattr(roles, concept)}
        named = [name for word in (concept, *_TILE_WORDS[concept].split()) for name in tiles if word in name.lower()]
        alike = {
            "secret": [name for name, tile in tiles.items() if tile.hidden],
            "lava": [name for name, tile in tiles.items() if tile.transparent and not tile.passable],
        }
        named = [name for name in named if tiles[name].hidden == (concept == "secret")]
        similar = alike.get("lava" if concept in ("water", "window") else concept, [])
        return {"tile": [*named, *similar, roles.floor if concept in _OPEN_CONCEPTS else roles.wall][0]}

    def _loose(self, concept: str, otherwise: str = "") -> Entry:
        """What stands for any trap, item or monster: a table, which gives many, before a single thing."""
        known = [self._ids.get(word, {}) for word in _LOOSE_WORDS[concept].split() if word != "gold"]
        fitting = [entry for sort in ("table", "thing") for entry in known if sort in entry]
        return fitting[0] if fitting else {"thing": otherwise or concept}


def _words_in(name: str) -> set[str]:
    return set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())) or {name}


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()) or name


def _outnumber_the_inside(sketch: Sketch, keys: list[str]) -> bool:
    """Whether these symbols cover more cells than are blank inside the outline. If not, they are not the floor."""
    layers = np.array([layer.cells for layer in sketch.layers if layer.visible])
    if not layers.size:
        return True
    places = {key: place for place, key in enumerate(sketch.keys)}
    drawn = np.asarray(np.isin(layers, [0, places.get(" ", 0)], invert=True).any(axis=0))
    inside = ~drawn & np.maximum.accumulate(drawn, axis=1) & np.maximum.accumulate(drawn[:, ::-1], axis=1)[:, ::-1]
    return bool(np.isin(layers, [places[key] for key in keys]).sum() > inside.sum())


def _outline_keys(sketch: Sketch) -> set[str]:
    """The symbols that make up much of the drawing's outer edge, and so are probably walls."""
    keys = sketch.keys
    cells = next((layer.cells for layer in sketch.layers if layer.visible), None)
    if cells is None or min(cells.shape) < 3 or len(keys) < 3:
        return set()
    cells = np.where(cells == keys.index(" "), 0, cells) if " " in keys else cells
    ends: Counter[str] = Counter()
    for line in (*cells, *cells.T):
        if len(drawn := line[line > 0]):
            ends.update([keys[drawn[0]], keys[drawn[-1]]])
    inner = Counter(dict(zip(*np.unique(cells[1:-1, 1:-1], return_counts=True), strict=True)))
    everywhere = {keys[place] for place, count in inner.items() if count > 0.8 * inner.total()}
    walls = {key for key, count in ends.items() if count >= _OUTLINE_SHARE * ends.total()} - everywhere
    if "-" not in walls:
        return walls
    return walls | ({"+", "|"} if keys[cells[0, 0]] == "+" else {"|"})
