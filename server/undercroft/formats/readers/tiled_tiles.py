"""A Tiled map's tile numbers: how they are stored, and what its tilesets say of them."""

import base64
import posixpath
from bisect import bisect_right
from functools import cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from undercroft.core.space.geometry import Rect
from undercroft.formats.readers import tiled_records as records
from undercroft.formats.readers.decoding import checked, decoded, parsed_json
from undercroft.formats.readers.limits import MAX_NEIGHBOURS, FileFault, require_at_most, unpacked
from undercroft.formats.readers.sketch import Neighbours, Picture, Sketch, Symbol
from undercroft.formats.readers.tiled_xml import as_json

TILE_BITS = 0x0FFFFFFF
"""The bits of a gid that number the tile. The four bits above them flip and turn it."""


def gids_in(chunk: records.Chunk, layer: records.Layer) -> NDArray[np.int64]:
    count, data = chunk.width * chunk.height, chunk.data
    try:
        if isinstance(data, str) and layer.encoding == "base64":
            raw = base64.b64decode("".join(data.split()), validate=True)
            raw = unpacked(raw, layer.compression, 4 * count) if layer.compression else raw
            if len(raw) > 4 * count:
                # Pad to whole numbers, so that the data is refused as too long and not as unreadable.
                raw += bytes(-len(raw) % 4)
            gids = np.frombuffer(raw, "<u4").astype(np.int64)
        elif isinstance(data, str):
            gids = np.array(data.rstrip(", \n").split(",", count) if data.strip() else [], dtype=np.int64)
        else:
            gids = np.array(data, dtype=np.int64)
    except (ValueError, TypeError, OverflowError):
        raise FileFault(f"the tiles of its layer {layer.name[:40]!r} are damaged") from None
    if gids.shape != (count,):
        held = "more tiles" if gids.size > count else f"{gids.size:,} tiles"
        raise FileFault(f"its layer {layer.name[:40]!r} is {chunk.width}×{chunk.height}, but holds {held}")
    return gids.reshape(chunk.height, chunk.width)


class _Set(NamedTuple):
    name: str
    record: records.Tileset
    tiles: dict[int, records.Tile]
    folder: str
    """The folder of the tileset's file, relative to the map's."""


class TileOfSet(NamedTuple):
    key: str
    """The tileset's name and the tile's id in it, which are the same in every map."""
    tileset: records.Tileset
    tile: records.Tile
    picture: Picture | None

    @property
    def properties(self) -> dict[str, Any]:
        return self.tileset.tileproperties.get(self.tile.id, self.tile.properties)

    @property
    def size(self) -> tuple[float, float]:
        """The tile's size in pixels, which is 0 if its tileset is missing."""
        tile, tileset = self.tile, self.tileset
        return tile.width or tile.imagewidth or tileset.tilewidth, tile.height or tile.imageheight or tileset.tileheight

    def as_terrain(self) -> Symbol:
        """The tile as a symbol. Collision shapes hint at a wall, but only if the tile has no class."""
        tile = self.tile
        named = [tile.sort, *(key if value is True else value for key, value in self.properties.items())]
        named += ["collision"] if (tile.layers or tile.objectgroup) and not tile.sort else []
        source = tile.sort or (PurePosixPath(self.picture.path).name if self.picture else "")
        words = tuple(word for word in named if word and isinstance(word, str))
        return Symbol(words=words, picture=self.picture, source=source[:60])


class Tilesets:
    def __init__(self, listed: list[records.Tileset], neighbours: Neighbours, sketch: Sketch) -> None:
        require_at_most(len(listed), MAX_NEIGHBOURS, "tilesets")
        self._neighbours, self._sketch = neighbours, sketch
        self.other_file, self._loaded = cache(self._other_file), cache(self._load)
        ordered = sorted(listed, key=lambda each: each.firstgid)
        self._firsts = [each.firstgid for each in ordered]
        self._sets: list[_Set] = []
        owners: dict[str, object] = {}
        for each in ordered:
            own = self._loaded(beside("", each.source)) if each.source else self._indexed(each, each.name, "")
            is_clash = owners.setdefault(own.name, own) is not own
            self._sets.append(own._replace(name=f"{own.name}-{each.firstgid}") if is_clash else own)

    def tile(self, gid: int) -> TileOfSet:
        index = bisect_right(self._firsts, gid) - 1
        if index < 0:
            return _tile_of(_Set("tile", records.Tileset(), {}, ""), gid)
        return _tile_of(self._sets[index], gid - self._firsts[index])

    def tile_of_template(self, path: str, template: dict[str, Any], gid: int) -> TileOfSet:
        """Looks up a template's tile, which is numbered in the template's own tileset and not in the map's."""
        listed = template.get("tileset") or next(iter(template.get("tilesets") or [{}]))
        reference = checked(records.Tileset, listed, f"the template {path[:80]}")
        loaded = self._loaded(beside(posixpath.dirname(path), reference.source))
        own = next((each for each in self._sets if each.record is loaded.record), loaded)
        return _tile_of(own, gid - reference.firstgid)

    def _other_file(self, source: str, what: str) -> dict[str, Any] | None:
        require_at_most(self.other_file.cache_info().currsize, MAX_NEIGHBOURS, "references to other files")
        reason = "is missing"
        if (raw := self._neighbours(source)) is not None:
            try:
                text = decoded(raw)[0]
                return as_json(text) if text.lstrip().startswith("<") else parsed_json(text)
            except FileFault as fault:
                reason = f"cannot be read ({fault})"
        self._sketch.warn(f"The {what} {source[:120]} {reason}, so its names and properties are not known.")
        return None

    def _load(self, path: str) -> _Set:
        tileset = checked(records.Tileset, self.other_file(path, "tileset") or {}, f"its tileset {path[:80]}")
        return self._indexed(tileset, PurePosixPath(path).stem, posixpath.dirname(path))

    def _indexed(self, tileset: records.Tileset, name: str, folder: str) -> _Set:
        for image in filter(None, (tileset.image, *(tile.image for tile in tileset.tiles[:MAX_NEIGHBOURS]))):
            # Asking for the image marks it as used, so that it is not imported as a drawing of its own.
            self._neighbours(beside(folder, image))
        self._sketch.leave_out("properties of tilesets", tileset.properties)
        tiles = {tile.id: tile for tile in tileset.tiles}
        return _Set(name[:40] or f"tiles-{tileset.firstgid}", tileset, tiles, folder)


def beside(folder: str, path: str) -> str:
    """
    >>> beside("kit", "..\\\\art/a.png"), beside("", "a.tsx")
    ('art/a.png', 'a.tsx')
    """
    return posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))


def _tile_of(own: _Set, number: int) -> TileOfSet:
    tileset, tile = own.record, own.tiles.get(number) or records.Tile(id=number)
    picture = None
    if tile.image:
        part = Rect(int(tile.x), int(tile.y), int(tile.width), int(tile.height))
        picture = Picture(beside(own.folder, tile.image), part if tile.width and tile.height else None)
    elif tileset.image and tileset.tilewidth >= 1 and tileset.tileheight >= 1 and tileset.spacing >= 0:
        across, down = tileset.tilewidth + tileset.spacing, tileset.tileheight + tileset.spacing
        columns = tileset.columns or (tileset.imagewidth - tileset.margin + tileset.spacing) // across
        row, column = divmod(number, max(int(columns), 1))
        corner = int(tileset.margin + column * across), int(tileset.margin + row * down)
        picture = Picture(
            beside(own.folder, tileset.image), Rect(*corner, int(tileset.tilewidth), int(tileset.tileheight))
        )
    return TileOfSet(f"{own.name}:{number}", tileset, tile, picture)
