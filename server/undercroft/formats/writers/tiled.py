"""Tiled's .tmj, and the same as .tmx."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from undercroft.formats.format import Exported, Style, json_bytes
from undercroft.formats.readers.objects import PROP_PREFIX
from undercroft.formats.scene import Look, Mark, Scene
from undercroft.formats.writers.atlas import Atlas
from undercroft.library.models.sprites import MASKS, Sprites

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_RESERVED = {
    *("id", "name", "type", "class", "x", "y", "width", "height", "rotation", "gid", "visible", "template"),
    *("closed", "image", "parent", "points", "properties", "custom_types", "as_points", "apply_transformations"),
    *("allow_duplicate_names", "from_xml_string", "parse_xml"),
}
"""pytmx refuses a map in which an object has a property of one of these names."""
_AS_AREA = {"godot_node_type": "area", "unity:IsTrigger": True}
"""Without these, the importers YATI (Godot) and SuperTiled2Unity make a rectangle a solid block."""


def typed(value: object) -> tuple[str, Any]:
    """A property's type and value. Tiled and LDtk have no nesting, and no integer past 32 bits."""
    if isinstance(value, bool):
        return "bool", value
    if isinstance(value, int) and abs(value) < 2**31:
        return "int", value
    if isinstance(value, float):
        return "float", value
    return "string", value if isinstance(value, str) else json.dumps(value)


def _properties(values: Mapping[str, Any]) -> dict[str, Any]:
    listed = [
        dict(zip(("name", "type", "value"), (name, *typed(value)), strict=True)) for name, value in values.items()
    ]
    return {"properties": listed} if listed else {}


def _thing(mark: Mark, sort: str, atlas: Atlas) -> dict[str, Any]:
    """Makes a thing's object, named by its `name` prop. A prop that clashes with an object's keys gets a prefix."""
    (x, y), (width, height), size, props = mark.at, mark.size, atlas.size, dict(mark.props)
    name = props.get("name")
    is_named = isinstance(name, str) and name not in ("", sort) and name.isprintable()
    named = {"name": props.pop("name") if is_named else sort, "type": sort, "gid": atlas.first(mark.look) + 1}
    props = {
        PROP_PREFIX + key if key in _RESERVED or key.startswith(("_", PROP_PREFIX)) else key: value
        for key, value in props.items()
    }
    # A tile object hangs from its bottom left corner.
    place = {"x": x * size, "y": (y + height) * size, "width": width * size, "height": height * size}
    return named | place | _properties(props)


def _wang_set(look: Look, sprites: Sprites) -> dict[str, Any]:
    """Makes a Wang set. Tiled lists a tile's neighbours clockwise from the top, as our masks do."""
    tiles = [
        {"tileid": number, "wangid": [(mask >> bit) & 1 for bit in range(8)]}
        for number, mask in zip(sprites.numbers, MASKS[sprites.by], strict=True)
    ]
    color = {"name": look.name, "color": look.color, "tile": -1, "probability": 1}
    sort = "edge" if sprites.by == "edges" else "mixed"
    return {"name": look.name, "type": sort, "tile": sprites.numbers[-1], "colors": [color], "wangtiles": tiles}


def tmj(scenes: Sequence[Scene], style: Style) -> Exported:
    atlas = Atlas(scenes[0].looks, style)
    return atlas.beside(json_bytes(_document(scenes[0], atlas)) + b"\n")


def _document(scene: Scene, atlas: Atlas) -> dict[str, Any]:
    (width, height), size = scene.size, atlas.size
    things = [_thing(mark, scene.looks[mark.look].name, atlas) for mark in scene.marks]
    areas = [
        {"name": name, "type": sort, **_properties({**props, **_AS_AREA})}
        | dict(zip(("x", "y", "width", "height"), (side * size for side in rect), strict=True))
        for sort, name, rect, props in scene.areas
    ]
    for number, each in enumerate(things + areas, 1):
        each |= {"id": number, "rotation": 0, "visible": True}
    gids = [0 if number is None else number + 1 for number in atlas.resolved(scene)]
    layers: list[dict[str, Any]] = [
        {"name": "tiles", "type": "tilelayer", "width": width, "height": height, "data": gids},
        {"name": "things", "type": "objectgroup", "draworder": "index", "objects": things},
        {"name": "rooms", "type": "objectgroup", "draworder": "index", "color": "#58a6ff", "objects": areas},
    ]
    tiles = [
        {"id": number, "type": look.name, **_properties(look.props)} for number, look in sorted(atlas.owners.items())
    ]
    wang_sets = [
        _wang_set(look, sprites)
        for look, sprites in zip(scene.looks, atlas.sprites, strict=True)
        if sprites.by != "variants" and look.name == look.shows
    ]
    tileset = {"firstgid": 1, "name": "undercroft", "tilewidth": size, "tileheight": size, "margin": 0, "spacing": 0}
    tileset |= {"columns": atlas.columns, "tilecount": atlas.columns * atlas.rows, "image": atlas.file_name}
    tileset |= {"wangsets": wang_sets} if wang_sets else {}
    return {
        "type": "map",
        "version": "1.8",
        "tiledversion": "1.8.2",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "width": width,
        "height": height,
        "tilewidth": size,
        "tileheight": size,
        "infinite": False,
        "nextlayerid": len(layers) + 1,
        "nextobjectid": len(things) + len(areas) + 1,
        **_properties(scene.properties),
        "tilesets": [tileset | {"imagewidth": atlas.width, "imageheight": atlas.height, "tiles": tiles}],
        "layers": [
            layer | {"id": n, "x": 0, "y": 0, "opacity": 1, "visible": True} for n, layer in enumerate(layers, 1)
        ],
    }


def tmx(scenes: Sequence[Scene], style: Style) -> Exported:
    atlas = Atlas(scenes[0].looks, style)
    document = _document(scenes[0], atlas)
    root = _element(None, "map", document, "type")
    (tileset,) = document["tilesets"]
    holder = _element(root, "tileset", tileset, "image", "imagewidth", "imageheight")
    _element(holder, "image", {"source": atlas.file_name, "width": atlas.width, "height": atlas.height})
    for tile in tileset["tiles"]:
        _element(holder, "tile", tile)
    if wang_sets := tileset.get("wangsets"):
        _add_wang_sets(SubElement(holder, "wangsets"), wang_sets)
    for layer in document["layers"]:
        holder = _element(root, "layer" if "data" in layer else "objectgroup", layer, "type", "x", "y")
        for each in layer.get("objects", ()):
            _element(holder, "object", each)
        if gids := layer.get("data"):
            rows = (gids[start : start + layer["width"]] for start in range(0, len(gids), layer["width"]))
            SubElement(holder, "data", encoding="csv").text = (
                "\n" + ",\n".join(",".join(map(str, row)) for row in rows) + "\n"
            )
    indent(root, " ")
    return atlas.beside(b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode").encode() + b"\n")


def _add_wang_sets(parent: Element, wang_sets: list[dict[str, Any]]) -> None:
    for wang_set in wang_sets:
        holder = _element(parent, "wangset", wang_set)
        _element(holder, "wangcolor", wang_set["colors"][0])
        for tile in wang_set["wangtiles"]:
            _element(holder, "wangtile", tile | {"wangid": ",".join(map(str, tile["wangid"]))})


def _element(parent: Element | None, tag: str, record: Mapping[str, Any], *left_out: str) -> Element:
    attributes = {
        key: _NOT_IN_XML.sub("\ufffd", str(int(value) if isinstance(value, bool) else value))
        for key, value in record.items()
        if key not in left_out and not isinstance(value, list)
    }
    element = Element(tag, attributes) if parent is None else SubElement(parent, tag, attributes)
    if properties := record.get("properties"):
        holder = SubElement(element, "properties")
        for each in properties:
            _element(
                holder, "property", each | ({"value": json.dumps(each["value"])} if each["type"] == "bool" else {})
            )
    return element
