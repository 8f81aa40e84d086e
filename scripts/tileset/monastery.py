"""How each tile and thing of the monastery is drawn.

Its `library.toml` names the sprites by number, as the workbench's picker wrote them. So add a sprite at the end.
"""

from pathlib import Path

from PIL import Image

from scripts.tileset import banks, walls
from scripts.tileset.bitmaps import bitmap, centred, figure
from scripts.tileset.furnishings import carpet, chequer, woodwork
from scripts.tileset.ground import boards, flagstones, sparse, strewn
from scripts.tileset.paint import Color, rgb, shade
from scripts.tileset.shapes import Shape
from scripts.tileset.sheet import Autotile, Sheet, Varied

LIBRARY = Path(__file__).parents[2] / "libraries" / "monastery"

_LIMESTONE, _FLAGS, _LAWN, _OAK = "#b5a585", "#4b453f", "#3d6b38", "#5c3d24"
_FLOOD, _DUST, _MARBLE = "#2c6577", "#39323d", "#8c8578"
_lawn, _flood = sparse("tuft", "sprig"), strewn("wavelet", "glint", count=2, roughness=0.03)
_dust = sparse("chips", "crack")
_ON_FLAGS, _ON_LAWN, _ON_OAK = flagstones(rgb(_FLAGS), 0), _lawn(rgb(_LAWN), 0), boards(rgb(_OAK), 0)
_ON_FLOOD, _ON_DUST, _ON_MARBLE = _flood(rgb(_FLOOD), 0), _dust(rgb(_DUST), 0), chequer(rgb(_MARBLE), 0)
_IN_WALL = walls.wall(rgb(_LIMESTONE), Shape(0b01000100))


def _standing(ground: Image.Image, *names: str) -> Varied:
    """Outlined figures on that ground, one for each variant."""
    return Varied(lambda color, each: Image.alpha_composite(ground, figure(names[each], color)), range(len(names)))


def _set_in(ground: Image.Image, *names: str) -> Varied:
    """The same without an outline, for what fills its cell."""
    return Varied(lambda color, each: Image.alpha_composite(ground, centred(names[each], color)), range(len(names)))


def _skulls(color: Color, variant: int) -> Image.Image:
    sprite = Image.new("RGBA", _ON_DUST.size, (*shade(color, 0.36), 255))
    for x, y in ((1, 1), (9, 1 + variant), (1, 9 + variant), (9, 9)):
        sprite.alpha_composite(bitmap("skull", color), (x, y))
    return sprite


TILES: dict[str, tuple[str, Autotile | Varied]] = {
    "floor": (_FLAGS, Varied(flagstones, range(3))),
    "door": ("#b9772f", _set_in(_ON_FLAGS, "door")),
    "hidden_door": ("#8a7a5c", _set_in(_IN_WALL, "hidden_door")),
    "locked_door": ("#e3c341", _set_in(_ON_FLAGS, "gate")),
    "exit": ("#d9674f", _set_in(_ON_FLAGS, "exit")),
    "stairs_up": ("#7fb8a8", _set_in(_ON_FLAGS, "stairs_up")),
    "window": ("#5b8fe0", _set_in(_IN_WALL, "lancet")),
    "pillar": ("#b9ad94", _standing(_ON_FLAGS, "pillar")),
    "statue": ("#b4b4b0", _standing(_ON_FLAGS, "saint")),
    "altar": ("#c9bfa8", _standing(_ON_MARBLE, "high-altar")),
    "marble": (_MARBLE, Varied(chequer)),
    "bed": ("#7d7f94", _standing(_ON_FLAGS, "bed")),
    "grass": (_LAWN, Varied(_lawn, range(4))),
    "herbs": ("#5c9447", Varied(strewn("flowers", "fern", "flowers", count=3, under=rgb("#43391f")), range(3))),
    "yew": ("#2f7a45", _standing(_ON_LAWN, "oak")),
    "well": ("#a8a294", _standing(_ON_LAWN, "well")),
    "grave": ("#b0b0a8", _standing(_ON_LAWN, "grave")),
    "boards": (_OAK, Varied(boards, range(3))),
    "bookshelf": ("#8a5a32", _set_in(_ON_OAK, "bookshelf")),
    "desk": ("#c08a4a", _standing(_ON_OAK, "desk")),
    "shallows": (_FLOOD, Varied(_flood, range(3))),
    "sunken_pillar": ("#8fa8a0", _standing(_ON_FLOOD, "broken-pillar")),
    "dirt": ("#3a3029", Varied(sparse("pebble", "chips"), range(4))),
    "glowcaps": ("#58d6b0", Varied(strewn("glowcap", "spore", "small-glowcap", count=3, under=rgb("#2f3d30")), (0, 1))),
    "dust": (_DUST, Varied(_dust, range(4))),
    "skulls": ("#cfc6ac", Varied(_skulls, range(2))),
    "tomb": ("#a9a393", _standing(_ON_DUST, "coffin")),
    "wall": (_LIMESTONE, Autotile(walls.wall, "edges")),
    "panelling": ("#7a4a26", Autotile(walls.timber, "edges")),
    "wet_wall": ("#5d8a80", Autotile(walls.wall, "edges")),
    "rock": ("#6f6259", Autotile(walls.cave_wall, "edges")),
    "pew": ("#96622f", Autotile(woodwork(_ON_FLAGS, 4), "edges")),
    "table": ("#a87840", Autotile(woodwork(_ON_FLAGS, 1, "plate"), "edges")),
    "bridge": ("#8a6a3a", Autotile(banks.bridge, "edges")),
    "carpet": ("#8e2433", Autotile(carpet, "blob")),
    "water": ("#17456e", Autotile(banks.coolant, "blob")),
}

THINGS = {
    "rat": "#b89a7a",
    "bat": "#9a86b8",
    "penitent": "#8f8a70",
    "skeleton": "#e3dcc6",
    "ink-wraith": "#8f7bea",
    "drowned": "#7fc7b0",
    "flagellant": "#b8404a",
    "gargoyle": "#9aa0a8",
    "heretic": "#a23fb0",
    "abbot": "#8a2fb8",
    "monk": "#96683c",
    "pilgrim": "#6f9fc8",
    "pedlar": "#e0b84a",
    "bread": "#d9a35a",
    "cordial": "#6fdc6f",
    "coins": "#f0c83c",
    "quarterstaff": "#b9854a",
    "mace": "#aab4c4",
    "habit": "#a88458",
    "bell": "#f2c744",
    "psalter": "#d8485a",
    "shroud": "#d5d0c4",
    "iron-key": "#b8c2d1",
    "bone-key": "#e3dcc6",
    "letter": "#e3dcc6",
    "ossuary-stairs": "#b8ad94",
    "candle": "#d9a93f",
    "bones": "#d8d2c0",
    "ashes": "#66626a",
    "sigil": "#f0487a",
}
_BORROWED = {"pedlar": "trader", "psalter": "last-ledger", "letter": "clue"}
"""These things take a bitmap of the starter's that has another name."""


def monastery_sheet() -> Sheet:
    sheet = Sheet(LIBRARY / "art/monastery.png", packs_autotiles=False)
    for name, color in THINGS.items():
        sheet.add_thing(name, figure(_BORROWED.get(name, name), rgb(color)))
    for name, (color, painter) in TILES.items():
        sheet.add_tile(name, painter, rgb(color))
    return sheet
