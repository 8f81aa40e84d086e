"""A Tiled map's tile numbers: how they are stored, and what its tilesets say of them."""

import base64
from bisect import bisect_right
from functools import cache
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from undercroft.formats.readers import tiled_records as records
from undercroft.formats.readers.decoding import checked, decoded, parsed_json
from undercroft.formats.readers.limits import MAX_NEIGHBOURS, FileFault, require_at_most, unpacked
from undercroft.formats.readers.sketch import Neighbours, Sketch, Symbol
from undercroft.formats.readers.tiled_xml import as_json

TILE_BITS = 0x0FFFFFFF
"""The four above these flip and turn the tile."""


def gids_in(chunk: records.Chunk, layer: records.Layer) -> NDArray[np.int64]:
    count, data = chunk.width * chunk.height, chunk.data
    try:
        if isinstance(data, str) and layer.encoding == "base64":
            raw = base64.b64decode("".join(data.split()), validate=True)
            raw = unpacked(raw, layer.compression, 4 * count) if layer.compression else raw
            if len(raw) > 4 * count:
                # Whole numbers, so that it is refused for its length and not as unreadable.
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


class Tilesets:
    def __init__(self, listed: list[records.Tileset], neighbours: Neighbours, sketch: Sketch) -> None:
        require_at_most(len(listed), MAX_NEIGHBOURS, "tilesets")
        self._neighbours, self._sketch = neighbours, sketch
        self.other_file = cache(self._other_file)
        loaded = cache(self._loaded)
        ordered = sorted(listed, key=lambda each: each.firstgid)
        self._firsts = [each.firstgid for each in ordered]
        self._sets = [loaded(each.source) if each.source else _indexed(each, each.name) for each in ordered]

    def alignment(self, gid: int) -> str:
        index = bisect_right(self._firsts, gid & TILE_BITS) - 1
        return self._sets[index][1].objectalignment if index >= 0 else "unspecified"

    def named(self, gid: int) -> tuple[str, Symbol]:
        """Its key holds the tileset's name and the tile's id in it, which are the same in every map."""
        index = bisect_right(self._firsts, gid) - 1
        if index < 0:
            return f"tile:{gid}", Symbol()
        (name, tileset, tiles), number = self._sets[index], gid - self._firsts[index]
        tile = tiles.get(number) or records.Tile(id=number)
        properties = tileset.tileproperties.get(number, tile.properties)
        words = [tile.sort, *(key if value is True else value for key, value in properties.items())]
        words += ["collision"] if tile.layers or tile.objectgroup else []
        return f"{name}:{number}", Symbol(words=tuple(word for word in words if word and isinstance(word, str)))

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

    def _loaded(self, source: str) -> tuple[str, records.Tileset, dict[int, records.Tile]]:
        tileset = checked(records.Tileset, self.other_file(source, "tileset") or {}, f"its tileset {source[:80]}")
        return _indexed(tileset, PurePosixPath(source.replace("\\", "/")).stem)


def _indexed(tileset: records.Tileset, name: str) -> tuple[str, records.Tileset, dict[int, records.Tile]]:
    return name[:40] or f"tiles-{tileset.firstgid}", tileset, {tile.id: tile for tile in tileset.tiles}
