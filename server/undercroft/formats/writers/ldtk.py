"""An LDtk 1.5.3 project: a level for each scene, with its tiles as an IntGrid and as art, and two entity layers."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain, count
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from undercroft.core.space.geometry import Rect
from undercroft.formats.format import Exported, Style
from undercroft.formats.readers.objects import PREFAB_PROPERTY, identifier
from undercroft.formats.scene import Scene
from undercroft.formats.writers import ldtk_defaults as usual
from undercroft.formats.writers.atlas import Atlas
from undercroft.formats.writers.tiled import typed

Json = dict[str, Any]
_FIELD_TYPES = {"bool": "Bool", "int": "Int", "float": "Float", "string": "String"}
_AREA_COLOR = "#58a6ff"
_TILESET_UID = 1
_GAP_CELLS = 4
_MOST_KEYS_ON_A_LINE = 6
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def ldtk(scenes: Sequence[Scene], style: Style) -> Exported:
    atlas = Atlas(scenes[0].looks, style)
    return atlas.beside(f"{_spaced(_Project(scenes, atlas).data())}\n".encode(errors="replace"))


class _Project:
    def __init__(self, scenes: Sequence[Scene], atlas: Atlas) -> None:
        """Starts a project. All scenes must have the looks of the first."""
        self._scenes, self._atlas, self._looks = scenes, atlas, scenes[0].looks
        self._uids, self._iids = count(_TILESET_UID + 1), count()
        self._entities: dict[object, Json] = {}
        self._level_fields: list[Json] = []
        names: set[str] = set()
        values = [
            {
                "value": place + 1,
                "identifier": _unique(look.name, names),
                "color": look.color,
                "groupUid": 0,
                "tile": None,
            }
            for place, look in enumerate(self._looks)
            if look.is_ground
        ]
        self._layers = [
            self._layer("Rooms", "Entities"),
            self._layer("Things", "Entities"),
            self._layer("Art", "Tiles") | {"tilesetDefUid": _TILESET_UID},
            self._layer("Tiles", "IntGrid") | {"intGridValues": values},
        ]

    def data(self) -> Json:
        atlas = self._atlas
        levels, left = [], 0
        for scene in self._scenes:
            levels.append(self._level(scene, left))
            left += (scene.size[0] + _GAP_CELLS) * atlas.size
        tileset = usual.TILESET | {"uid": _TILESET_UID, "relPath": atlas.file_name, "tileGridSize": atlas.size}
        tileset |= {"__cWid": atlas.columns, "__cHei": atlas.rows, "pxWid": atlas.width, "pxHei": atlas.height}
        definitions = {"layers": self._layers, "entities": list(self._entities.values()), "tilesets": [tileset]}
        return usual.PROJECT | {
            "iid": self._iid(),
            "dummyWorldIid": self._iid(),
            "nextUid": next(self._uids),
            **dict.fromkeys(("defaultGridSize", "defaultEntityWidth", "defaultEntityHeight"), atlas.size),
            "defs": definitions | {"enums": [], "externalEnums": [], "levelFields": self._level_fields},
            "levels": levels,
        }

    def _iid(self) -> str:
        """The next instance id. It is not random, so that the same level always gives the same file."""
        return str(uuid5(NAMESPACE_OID, f"{self._scenes[0].name!a} {next(self._iids)}"))

    def _layer(self, name: str, sort: str) -> Json:
        own = {"identifier": name, "__type": sort, "type": sort, "uid": next(self._uids), "gridSize": self._atlas.size}
        return usual.LAYER | own

    def _level(self, scene: Scene, left: int) -> Json:
        (width, height), size, uid = scene.size, self._atlas.size, next(self._uids)
        cells = [look for row in scene.cells for look in row]
        areas = [
            self._entity(sort, rect, ({"name": name} if name else {}) | props, left)
            for sort, name, rect, props in scene.areas
        ]
        things = [self._entity(look, Rect(*at, *covers), props, left) for look, at, props, covers in scene.marks]
        art = [
            {"px": [n % width * size, n // width * size], "src": list(self._atlas.corner(tile))}
            | {"f": 0, "t": tile, "d": [n], "a": 1}
            for n, tile in enumerate(self._atlas.resolved(scene))
            if tile is not None
        ]
        contents: list[Json] = [
            {"entityInstances": areas},
            {"entityInstances": things},
            {"gridTiles": art, "__tilesetDefUid": _TILESET_UID, "__tilesetRelPath": self._atlas.file_name},
            {"intGridCsv": [0 if look is None else look + 1 for look in cells]},
        ]
        shared = usual.LAYER_INSTANCE | {"levelId": uid, "__cWid": width, "__cHei": height, "__gridSize": size}
        layers = [
            shared
            | {"__identifier": layer["identifier"], "__type": layer["type"], "layerDefUid": layer["uid"]}
            | {"iid": self._iid(), **content}
            for layer, content in zip(self._layers, contents, strict=True)
        ]
        return usual.LEVEL | {
            "identifier": identifier(scene.name),
            "iid": self._iid(),
            "uid": uid,
            "worldX": left,
            "pxWid": width * size,
            "pxHei": height * size,
            "fieldInstances": self._fields(_without_backslashes(scene.properties), self._level_fields),
            "layerInstances": layers,
        }

    def _entity(self, sort: int | str, rect: Rect, props: Mapping[str, Any], left: int) -> Json:
        """Makes an entity instance. `sort` is the index of a look, or the class of an area."""
        if sort not in self._entities:
            self._entities[sort] = self._entity_definition(sort)
        definition = self._entities[sort]
        if rect[2:] != (1, 1):
            definition |= {"resizableX": True, "resizableY": True}
        x, y, width, height = (side * self._atlas.size for side in rect)
        return {
            "__identifier": definition["identifier"],
            "__grid": [rect.x, rect.y],
            "__pivot": [0, 0],
            "__tags": [],
            "__tile": definition["tileRect"],
            "__smartColor": definition["color"],
            "iid": self._iid(),
            "width": width,
            "height": height,
            "defUid": definition["uid"],
            "px": [x, y],
            "fieldInstances": self._fields(props, definition["fieldDefs"]),
            "__worldX": left + x,
            "__worldY": y,
        }

    def _entity_definition(self, sort: int | str) -> Json:
        size, names = self._atlas.size, {each["identifier"] for each in self._entities.values()}
        definition = usual.ENTITY | {"uid": next(self._uids), "width": size, "height": size, "fieldDefs": []}
        if isinstance(sort, str):
            shape = dict.fromkeys(("hollow", "resizableX", "resizableY"), True)
            return definition | shape | {"identifier": _unique(sort, names), "color": _AREA_COLOR}
        look, (x, y) = self._looks[sort], self._atlas.corner(self._atlas.first(sort))
        tile = {"tilesetUid": _TILESET_UID, "x": x, "y": y, "w": size, "h": size}
        art = {"renderMode": "Tile", "tilesetId": _TILESET_UID, "tileRect": tile}
        return definition | art | {"identifier": _unique(look.name, names), "color": look.color}

    def _fields(self, values: Mapping[str, Any], definitions: list[Json]) -> list[Json]:
        fields = []
        for name, given in values.items():
            sort, value = typed(given)
            sort = _FIELD_TYPES[sort]
            definition = next((each for each in definitions if (each["doc"], each["__type"]) == (name, sort)), None)
            if definition is None:
                own = {"identifier": _unique(name, {each["identifier"] for each in definitions}), "doc": name}
                definition = usual.FIELD | own | {"uid": next(self._uids), "__type": sort, "type": f"F_{sort}"}
                definitions.append(definition)
            # The editor reads its own copy of the value, in which backslashes and line ends are escaped.
            kept = value.replace("\\", "\\\\").replace("\n", "\\n") if sort == "String" else value
            shown = {"__identifier": definition["identifier"], "__type": sort, "__value": value, "__tile": None}
            edited = [{"id": f"V_{sort}", "params": [kept]}]
            fields.append(shown | {"defUid": definition["uid"], "realEditorValues": edited})
        return fields


def _spaced(value: Any, indent: str = "\n") -> str:
    """Writes JSON as LDtk does, with a key on each line of a large record, since LDtkToUnity edits the text."""
    inner = f"{indent}\t"
    if isinstance(value, dict) and len(value) > _MOST_KEYS_ON_A_LINE:
        pairs = (f'{inner}"{key}": {_spaced(each, inner)}' for key, each in value.items())
        return f"{{{','.join(pairs)}{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"[{','.join(inner + _spaced(each, inner) for each in value)}{indent}]"
    if isinstance(value, dict):
        pairs = (f'"{key}": {_spaced(each, indent)}' for key, each in value.items())
        return f"{{ {', '.join(pairs)} }}"
    return _compact(value)


def _without_backslashes(properties: Mapping[str, Any]) -> dict[str, Any]:
    """Percent-encodes the backslashes in a prefab's JSON, since LDtk 1.5.3 corrupts them when it saves."""
    if PREFAB_PROPERTY not in properties:
        return dict(properties)
    text = properties[PREFAB_PROPERTY].replace("%", "%25").replace("\\", "%5C").replace("{", "%7B", 1)
    return {**properties, PREFAB_PROPERTY: text}


def _unique(name: str, taken: set[str]) -> str:
    candidates = chain([identifier(name)], (f"{identifier(name)}_{number}" for number in count(2)))
    free = next(each for each in candidates if each not in taken)
    taken.add(free)
    return free
