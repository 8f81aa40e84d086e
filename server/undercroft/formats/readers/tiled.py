"""Tiled's maps: .tmx, .tmj and .json."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from undercroft.core.space.geometry import Rect
from undercroft.core.space.grid import box_of
from undercroft.formats.readers import tiled_records as records
from undercroft.formats.readers.decoding import checked
from undercroft.formats.readers.limits import MAX_LAYERS, MAX_NESTING, Budget, FileFault, require_at_most
from undercroft.formats.readers.objects import AREA_SORTS, Box, Objects, adopt_export
from undercroft.formats.readers.sketch import Layer, Neighbours, Sketch, Symbol
from undercroft.formats.readers.tiled_objects import box_of_object
from undercroft.formats.readers.tiled_tiles import TILE_BITS, TileOfSet, Tilesets, gids_in

_OWN_TILESET = "undercroft:"
_Piece = tuple[Rect, NDArray[np.int64]]


class _Leaf(NamedTuple):
    """A layer other than a group, with the visibility and offset that it inherits from its groups."""

    layer: records.Layer
    groups: tuple[str, ...]
    visible: bool
    offset: tuple[float, float]


def read(name: str, document: dict[str, Any], neighbours: Neighbours, budget: Budget) -> Sketch:
    sort = document.get("type", "map" if "layers" in document else "tileset" if "tilecount" in document else None)
    if sort in ("tileset", "template"):
        raise FileFault(f"it is a Tiled {sort}, not a map. Import it together with a map that uses it")
    if sort != "map":
        raise FileFault("it is JSON, but neither a Tiled map nor an LDtk project")
    tiled = checked(records.Map, document, "its map")
    sketch = Sketch(name)
    tilesets = Tilesets(tiled.tilesets, neighbours, sketch)
    leaves = []
    for leaf in _leaves(tiled.layers, _Leaf(records.Layer(type="group"), (), True, (0, 0))):
        leaves.append(leaf)
        require_at_most(len(leaves), MAX_LAYERS, "layers")
    budget.take_objects(sum(len(leaf.layer.objects) for leaf in leaves))
    boxes = [box for leaf in leaves for box in _boxes(leaf, tiled, tilesets)]
    stored = Budget()
    tile_layers = [
        (leaf, list(_pieces(leaf.layer, tiled, stored))) for leaf in leaves if leaf.layer.type == "tilelayer"
    ]
    bounds = _bounds(tiled, [piece for _, pieces in tile_layers for piece in pieces], boxes)
    Budget().take_cells(bounds.width, bounds.height)
    sketch.width, sketch.height = bounds.width, bounds.height
    for leaf, pieces in tile_layers:
        budget.take_layer(bounds.width, bounds.height)
        _add_layer(sketch, leaf, pieces, bounds, tilesets)
    Objects(sketch, tiled.properties).add(boxes, bounds[:2])
    sketch.facts["origin"] = list(bounds[:2])
    if tiled.orientation != "orthogonal":
        sketch.warn(f"The map is {tiled.orientation[:20]}, and was read as a square grid.")
    drawn = [leaf for leaf in leaves if leaf.layer.type in ("tilelayer", "objectgroup")]
    sketch.leave_out(
        "image layers", (leaf.layer.name for leaf in leaves if leaf.layer.type not in ("tilelayer", "objectgroup"))
    )
    sketch.leave_out("hidden layers", (leaf.layer.name for leaf in drawn if not leaf.visible))
    sketch.leave_out("offsets of tile layers", (leaf.layer.name for leaf, _ in tile_layers if any(leaf.offset)))
    sketch.leave_out("properties of layers", (key for leaf in drawn for key in leaf.layer.properties))
    adopt_export(sketch, tiled.properties)
    return sketch


def _leaves(layers: list[Any], parent: _Leaf) -> Iterator[_Leaf]:
    require_at_most(len(parent.groups), MAX_NESTING, "levels of nesting")
    for data in layers:
        layer = checked(records.Layer, data, "a layer")
        offset = parent.offset[0] + layer.offsetx, parent.offset[1] + layer.offsety
        leaf = _Leaf(layer, parent.groups, parent.visible and layer.visible, offset)
        if layer.type == "group":
            yield from _leaves(layer.layers, leaf._replace(groups=(*parent.groups, layer.name)))
        else:
            yield leaf


def _pieces(layer: records.Layer, tiled: records.Map, stored: Budget) -> Iterator[_Piece]:
    """Yields each chunk of a layer, cropped to the part that holds tiles."""
    chunks = layer.chunks
    if chunks is None:
        if layer.data is None and not tiled.infinite:
            raise FileFault(f"its layer {layer.name[:40]!r} has no tiles")
        whole = records.Chunk(width=layer.width or tiled.width, height=layer.height or tiled.height, data=layer.data)
        chunks = [] if tiled.infinite and not str(layer.data or "").strip() else [whole]
    for chunk in chunks:
        stored.take_cells(chunk.width, chunk.height)
        gids = gids_in(chunk, layer)
        if (gids & TILE_BITS).any():
            held = box_of(gids & TILE_BITS)
            yield held.moved(chunk.x, chunk.y), gids[held.slices]


def _bounds(tiled: records.Map, pieces: list[_Piece], boxes: list[Box]) -> Rect:
    """The rectangle that a map covers. An infinite map's declared size means nothing, so its contents decide."""
    rects = [rect for rect, _ in pieces]
    if not tiled.infinite:
        return reduce(Rect.union, rects, Rect(0, 0, tiled.width, tiled.height))
    rects += [box.cells.grown(1) for box in boxes if box.sort.lower() in AREA_SORTS]
    return reduce(Rect.union, rects) if rects else Rect(0, 0, 0, 0)


def _add_layer(sketch: Sketch, leaf: _Leaf, pieces: list[_Piece], bounds: Rect, tilesets: Tilesets) -> None:
    gids = np.zeros((bounds.height, bounds.width), dtype=np.int64)
    for rect, piece in pieces:
        gids[rect.moved(-bounds.x, -bounds.y).slices] = piece
    is_bottom = not any(layer.visible for layer in sketch.layers)

    tiles: list[TileOfSet] = []

    def named(gid: int) -> tuple[str, Symbol] | None:
        if not gid:
            return None
        tile = tilesets.tile(gid)
        symbol = tile.as_terrain()
        tiles.append(tile)
        return tile.key, symbol._replace(words=(*symbol.words, f"layer {leaf.layer.name}"), is_ground=is_bottom)

    sketch.layers.append(Layer(leaf.layer.name, sketch.cells_of(gids & TILE_BITS, named), leaf.visible, leaf.groups))
    said = (key for tile in tiles for key in tile.properties if not tile.key.startswith(_OWN_TILESET))
    sketch.leave_out("properties of tiles in tile layers", said)
    sketch.leave_out("animations of tiles", (tile.key for tile in tiles if tile.tile.animation))
    if flipped := np.count_nonzero(gids & ~TILE_BITS):
        sketch.leave_out("flips and turns of tiles", [f"{flipped} in {leaf.layer.name}"])


def _boxes(leaf: _Leaf, tiled: records.Map, tilesets: Tilesets) -> Iterator[Box]:
    for data in leaf.layer.objects:
        box = box_of_object(data, leaf.layer.name, leaf.offset, tiled, tilesets)
        yield box._replace(is_shown=box.is_shown and leaf.visible)
