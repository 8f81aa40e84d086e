"""The parts of Tiled's records that are read, in the shapes of every version since 0.9."""

from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from undercroft.formats.readers.decoding import Foreign

Pixels = Annotated[float, Field(ge=-1e9, le=1e9)]
Whole = Annotated[int, Field(ge=-(2**31), le=2**32)]


def _by_name(properties: object) -> object:
    """A list since Tiled 1.2, and an object before."""
    if isinstance(properties, list):
        return {
            each.get("name"): each.get("value")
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


class Tile(Classed):
    id: Whole
    layers: list[Any] = Field(default_factory=list)
    objectgroup: Any = None
    """Collision shapes. In XML they come as `layers`."""


class Tileset(Described):
    firstgid: Whole = 1
    source: str = ""
    objectalignment: str = "unspecified"
    tiles: Annotated[list[Tile], BeforeValidator(_as_list)] = Field(default_factory=list)
    tileproperties: dict[int, dict[str, Any]] = Field(default_factory=dict)


class Object(Classed):
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: float = 0
    gid: Whole = 0
    visible: bool = True
    template: str = ""
    polygon: Any = None
    polyline: Any = None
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
    infinite: bool = False
    tilesets: list[Tileset] = Field(default_factory=list)
    layers: list[Any] = Field(default_factory=list)
