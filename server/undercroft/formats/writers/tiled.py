"""Tiled's .tmj, and the same as .tmx."""

import json
import re
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from undercroft.formats.scene import Scene
from undercroft.formats.writers.atlas import Atlas

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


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


def tmj(scene: Scene, atlas: Atlas) -> dict[str, Any]:
    (width, height), size = scene.size, atlas.size
    things = [
        # A tile object hangs from its bottom left corner.
        {"name": scene.looks[look].name, "type": scene.looks[look].name, "gid": atlas.numbers[look] + 1}
        | {"x": x * size, "y": (y + 1) * size, "width": size, "height": size, **_properties(props)}
        for look, (x, y), props in scene.marks
    ]
    areas = [
        {"name": name, "type": sort, **_properties(props)}
        | dict(zip(("x", "y", "width", "height"), (side * size for side in rect), strict=True))
        for sort, name, rect, props in scene.areas
    ]
    for number, each in enumerate(things + areas, 1):
        each |= {"id": number, "rotation": 0, "visible": True}
    gids = [0 if look is None else atlas.numbers[look] + 1 for row in scene.cells for look in row]
    layers: list[dict[str, Any]] = [
        {"name": "tiles", "type": "tilelayer", "width": width, "height": height, "data": gids},
        {"name": "things", "type": "objectgroup", "draworder": "index", "objects": things},
        {"name": "rooms", "type": "objectgroup", "draworder": "index", "color": "#58a6ff", "objects": areas},
    ]
    tiles = [
        {"id": number, "type": look.name, **_properties(look.props)}
        for number, look in sorted(zip(atlas.numbers, scene.looks, strict=True), key=lambda pair: pair[0])
    ]
    tileset = {"firstgid": 1, "name": "undercroft", "tilewidth": size, "tileheight": size, "margin": 0, "spacing": 0}
    tileset |= {"columns": atlas.columns, "tilecount": atlas.columns * atlas.rows, "image": atlas.file_name}
    return {
        "type": "map",
        "version": "1.8",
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


def tmx(scene: Scene, atlas: Atlas) -> bytes:
    document = tmj(scene, atlas)
    root = _element(None, "map", document, "type")
    (tileset,) = document["tilesets"]
    holder = _element(root, "tileset", tileset, "image", "imagewidth", "imageheight")
    _element(holder, "image", {"source": atlas.file_name, "width": atlas.width, "height": atlas.height})
    for tile in tileset["tiles"]:
        _element(holder, "tile", tile)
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
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode").encode() + b"\n"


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
