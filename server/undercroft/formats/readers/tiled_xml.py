"""Tiled's XML in the shape of its JSON, so that one reader serves both."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import errors

from defusedxml import DefusedXmlException, ElementTree

from undercroft.formats.readers.limits import MAX_NESTING, MAX_NODES, FileFault, require_at_most

_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_ENDS_EARLY = (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN)


def as_json(text: str) -> dict[str, Any]:
    require_at_most(text.count("<"), MAX_NODES, "XML elements")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException:
        raise FileFault("it declares XML entities, which Tiled never does, and they are not expanded") from None
    except ParseError as error:
        if str(error).startswith(_ENDS_EARLY):
            raise FileFault("its XML is cut short") from None
        raise FileFault(f"it is not valid XML: {error}") from None
    if root.tag not in ("map", "tileset", "template"):
        raise FileFault(f"it is XML about <{root.tag[:40]}>, and no Tiled map")
    return _record(root, 0) | {"type": root.tag}


def _record(element: Element, nesting: int) -> dict[str, Any]:
    require_at_most(nesting, MAX_NESTING + 4, "levels of nesting")
    record: dict[str, Any] = dict(element.attrib)
    for child in element:
        if child.tag in _LAYER_TYPES:
            record.setdefault("layers", []).append(_record(child, nesting + 1) | {"type": _LAYER_TYPES[child.tag]})
        elif child.tag == "object" and element.tag == "template":
            record["object"] = _record(child, nesting + 1)
        elif child.tag in ("tileset", "tile", "object"):
            record.setdefault(f"{child.tag}s", []).append(_record(child, nesting + 1))
        elif child.tag == "properties":
            record["properties"] = _properties(child, nesting + 1)
        elif child.tag == "data":
            chunks = [{**chunk.attrib, "data": _data(chunk, child)} for chunk in child.iterfind("chunk")]
            record |= {**child.attrib, **({"chunks": chunks} if chunks else {"data": _data(child, child)})}
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            record[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif child.tag == "image":
            record |= {"image": child.get("source", "")}
            record |= {f"image{side}": child.get(side, "0") for side in ("width", "height")}
        elif child.tag == "tileoffset":
            record[child.tag] = dict(child.attrib)
        elif child.tag in ("point", "ellipse", "text", "animation"):
            record[child.tag] = True
    return record


def _data(holder: Element, data: Element) -> str:
    """Returns a layer's or chunk's tile data. The oldest encoding, with one element for each tile, becomes CSV."""
    return (holder.text or "") if data.get("encoding") else ",".join(tile.get("gid", "0") for tile in holder)


def _properties(element: Element, nesting: int) -> dict[str, Any]:
    return {each.get("name", ""): _value(each, nesting) for each in element}


def _value(element: Element, nesting: int) -> Any:
    """Parses the value of a property, or of one item of a list property."""
    require_at_most(nesting, MAX_NESTING + 4, "levels of nesting")
    sort, text = element.get("type"), element.get("value", element.text or "")
    if sort == "list":
        return [_value(item, nesting + 1) for item in element]
    if sort == "class":
        return _properties(element[0], nesting + 1) if len(element) else {}
    if sort == "bool":
        return text == "true"
    try:
        return int(text or 0) if sort in ("int", "object") else float(text or 0) if sort == "float" else text
    except ValueError:
        return text
