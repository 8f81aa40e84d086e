"""A Tiled object as Tiled resolves it, from its tile, its template and itself, and where Tiled draws it."""

from math import cos, floor, radians, sin
from typing import Any

from undercroft.formats.readers import tiled_records as records
from undercroft.formats.readers.decoding import checked
from undercroft.formats.readers.objects import Box
from undercroft.formats.readers.tiled_tiles import TILE_BITS, TileOfSet, Tilesets, beside

Vector = tuple[float, float]


def box_of_object(data: Any, layer: str, offset: Vector, tiled: records.Map, tilesets: Tilesets) -> Box:
    """Resolves an object and locates it in cells. `offset` is its layer's offset in screen pixels."""
    each, tile = _resolved(checked(records.Object, data, "an object"), tilesets)
    x, y = _on_screen(tiled, (each.x, each.y))
    sine, cosine = sin(radians(each.rotation)), cos(radians(each.rotation))
    corners = [
        (x + offset[0] + dx * cosine - dy * sine, y + offset[1] + dx * sine + dy * cosine)
        for dx, dy in (_tile_corners(each, tile, tiled) if tile else _shape_corners(each, tiled))
    ]
    if tiled.orientation in ("staggered", "hexagonal") or (tile and tiled.orientation == "isometric"):
        # A picture has no meaningful size in such cells, so only its middle counts.
        xs, ys = zip(*corners, strict=True)
        corners = [((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)]
    across, down = zip(*(_in_cells(tiled, corner) for corner in corners), strict=True)
    left, top, right, bottom = (round(edge, 6) for edge in (min(across), min(down), max(across), max(down)))
    return Box(
        each.sort or (tile and tile.tile.sort) or each.name or (tile and tile.key) or layer or "object",
        each.name,
        (left, top, right - left, bottom - top),
        (tile.properties if tile else {}) | each.properties,
        is_shown=each.visible and not each.text,
        is_plain=not (each.polygon or each.polyline or each.rotation % 90),
        is_turned=bool(tile and (each.rotation % 360 or each.gid & ~TILE_BITS)),
        picture=tile and tile.picture,
    )


def _resolved(each: records.Object, tilesets: Tilesets) -> tuple[records.Object, TileOfSet | None]:
    tile = tilesets.tile(each.gid & TILE_BITS) if each.gid & TILE_BITS else None
    path = beside("", each.template)
    if not each.template or not (template := tilesets.other_file(path, "template")):
        return each, tile
    base = checked(records.Object, template.get("object", {}), f"the template {path[:80]}")
    if tile is None and base.gid & TILE_BITS:
        tile = tilesets.tile_of_template(path, template, base.gid & TILE_BITS)
    # Tiled takes an empty name, class or size for one that is not given.
    own = {
        key: getattr(each, key) for key in each.model_fields_set if getattr(each, key) or key in ("visible", "rotation")
    }
    return base.model_copy(
        update=own | {"x": each.x, "y": each.y, "properties": base.properties | each.properties}
    ), tile


def _tile_corners(each: records.Object, tile: TileOfSet, tiled: records.Map) -> list[Vector]:
    """A tile object's corners, relative to its anchor. The tileset's offset is stretched with the picture."""
    own_width, own_height = tile.size[0] or tiled.tilewidth, tile.size[1] or tiled.tileheight
    width, height = each.width or own_width, each.height or own_height
    usual = "bottom" if tiled.orientation == "isometric" else "bottomleft"
    anchor, offset = tile.tileset.objectalignment.replace("unspecified", usual), tile.tileset.tileoffset
    left = offset.x * width / own_width - width * (0 if "left" in anchor else 1 if "right" in anchor else 0.5)
    top = offset.y * height / own_height - height * (0 if "top" in anchor else 1 if "bottom" in anchor else 0.5)
    return [(left + dx, top + dy) for dx in (0, width) for dy in (0, height)]


def _shape_corners(each: records.Object, tiled: records.Map) -> list[Vector]:
    if points := each.polygon or each.polyline:
        return [_on_screen(tiled, (point.x, point.y)) for point in points]
    width, height = (0, 0) if each.point else (each.width, each.height)
    return [_on_screen(tiled, (dx, dy)) for dx in (0, width) for dy in (0, height)]


def _on_screen(tiled: records.Map, at: Vector) -> Vector:
    """Converts an object's position to screen pixels. Isometric maps measure along slanted axes, in tile heights."""
    x, y = at
    return ((x - y) * tiled.tilewidth / tiled.tileheight / 2, (x + y) / 2) if tiled.orientation == "isometric" else at


def _in_cells(tiled: records.Map, at: Vector) -> Vector:
    x, y = at[0] / tiled.tilewidth, at[1] / tiled.tileheight
    if tiled.orientation == "isometric":
        return y + x, y - x
    if tiled.orientation not in ("staggered", "hexagonal"):
        return x, y
    # Rows, or columns, overlap, and every other one is shifted by half a cell.
    is_by_rows = tiled.staggeraxis != "x"
    along, across = (x, y) if is_by_rows else (y, x)
    side = max(tiled.hexsidelength, 0) if tiled.orientation == "hexagonal" else 0
    line = (across - 0.5) / ((1 + side / (tiled.tileheight if is_by_rows else tiled.tilewidth)) / 2) + 0.5
    along -= 0.5 if floor(line) % 2 == (tiled.staggerindex == "odd") else 0
    return (along, line) if is_by_rows else (line, along)
