"""The parts of Tiled's records that are read, in the shapes of every version since 0.9."""

from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from undercroft.formats.readers.decoding import Foreign
from undercroft.formats.readers.limits import MAX_NESTING

Pixels = Annotated[float, Field(ge=-1e9, le=1e9)]
Whole = Annotated[int, Field(ge=-(2**31), le=2**32)]


def _value_of(typed: dict[str, Any], nesting: int) -> object:
    """Unwraps a typed property. The items of a list are typed properties themselves."""
    value = typed.get("value")
    if typed.get("type") != "list" or not isinstance(value, list) or nesting > MAX_NESTING:
        return value
    return [_value_of(item, nesting + 1) if isinstance(item, dict) else item for item in value]


def _by_name(properties: object) -> object:
    """Returns properties by name. Tiled stores them as a list since 1.2, and as an object before that."""
    if isinstance(properties, list):
        return {
            each.get("name"): _value_of(each, 0)
            for each in properties
            if isinstance(each, dict) and isinstance(each.get("name"), str)
        }
    return properties or {}


def _as_list(tiles: object) -> object:
    if isinstance(tiles, dict):
        return [{**tile, "id": number} for number, tile in tiles.items() if isinstance(tile, dict)]
    return tiles


class Described(Foreign):
    name: str = ""
    properties: Annotated[dict[str, Any], BeforeValidator(_by_name)] = Field(default_factory=dict)


class Classed(Described):
    sort: str = Field(default="", validation_alias=AliasChoices("class", "type"))
    """Tiled 1.9 calls it `class`, and other versions `type`."""


class Pictured(Foreign):
    image: str = ""
    imagewidth: Pixels = 0
    imageheight: Pixels = 0


class Offset(Foreign):
    x: Pixels = 0
    y: Pixels = 0


class Tile(Classed, Pictured):
    id: Whole
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    """`x`, `y`, `width` and `height` give the part of its own `image` that the tile shows."""
    animation: Any = None
    layers: list[Any] = Field(default_factory=list)
    objectgroup: Any = None
    """The tile's collision shapes. In XML they arrive as `layers` instead."""


class Tileset(Described, Pictured):
    firstgid: Whole = 1
    source: str = ""
    objectalignment: str = "unspecified"
    tilewidth: Pixels = 0
    tileheight: Pixels = 0
    margin: Pixels = 0
    spacing: Pixels = 0
    columns: Whole = 0
    tileoffset: Offset = Field(default_factory=Offset)
    tiles: Annotated[list[Tile], BeforeValidator(_as_list)] = Field(default_factory=list)
    tileproperties: dict[int, dict[str, Any]] = Field(default_factory=dict)


class Object(Classed):
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: Whole = 0
    visible: bool = True
    template: str = ""
    polygon: list[Offset] | None = None
    polyline: list[Offset] | None = None
    point: bool = False
    text: Any = None


class Chunk(Foreign):
    x: Whole = 0
    y: Whole = 0
    width: Whole
    height: Whole
    data: Any


class Layer(Described):
    type: str
    visible: bool = True
    width: Whole | None = None
    height: Whole | None = None
    offsetx: Pixels = 0
    offsety: Pixels = 0
    encoding: str | None = None
    compression: str | None = None
    data: Any = None
    chunks: list[Chunk] | None = None
    objects: list[Any] = Field(default_factory=list)
    layers: list[Any] = Field(default_factory=list)


class Map(Described):
    width: Whole
    height: Whole
    tilewidth: Annotated[int, Field(ge=1, le=2**16)]
    tileheight: Annotated[int, Field(ge=1, le=2**16)]
    orientation: str = "orthogonal"
    staggeraxis: str = "y"
    staggerindex: str = "odd"
    hexsidelength: Pixels = 0
    infinite: bool = False
    tilesets: list[Tileset] = Field(default_factory=list)
    layers: list[Any] = Field(default_factory=list)
