"""How each tile of the starter is drawn. Its colours and its things are those of its `library.toml`."""

from scripts.tileset import banks, walls
from scripts.tileset.bitmaps import figure
from scripts.tileset.ground import (
    boards,
    crops,
    drawn,
    flagstones,
    floor,
    grating,
    rock,
    sparse,
    standing,
    starry,
    strewn,
)
from scripts.tileset.manifest import MANIFEST, PICTURE, colors
from scripts.tileset.paint import rgb
from scripts.tileset.sheet import Autotile, Sheet, Varied

_FITTINGS = ("window", "torch", "hidden_door", "phase_wall")
_WALLS = ("earth", "wall", "reinforced_wall", "sandstone", *_FITTINGS)
# A bridge has a rail wherever it does not meet one of these.
_LANDINGS = (
    *("floor", "grating", "rubble", "door", "gate", "shallows", "obsidian", "chasm_edge", "moss", "mud"),
    *("grass", "woods", "hills", "sand", "road", "dirt", "boards", "flagstones"),
)
_ELEMENTS = ("cinnabar", "ochre", "chalk", "malachite", "cobalt", "amethyst", "basalt")

AUTOTILES = {
    "wall": Autotile(walls.wall, "blob", _WALLS),
    "reinforced_wall": Autotile(walls.reinforced_wall, "blob", _WALLS),
    "sandstone": Autotile(walls.wall, "blob", _WALLS),
    "timber": Autotile(walls.timber, "edges", ("wall", *_FITTINGS)),
    "window": Autotile(walls.window, "edges", (*_WALLS, "timber")),
    "torch": Autotile(walls.torch, "edges", (*_WALLS, "timber")),
    "hidden_door": Autotile(walls.hidden_door, "edges", (*_WALLS, "timber")),
    "phase_wall": Autotile(walls.phase_wall, "edges", _WALLS),
    "water": Autotile(banks.water, "blob", ("shallows", "bridge")),
    "lava": Autotile(banks.lava, "blob", ("bridge",)),
    "chasm": Autotile(banks.chasm, "blob", ("bridge",)),
    "coolant": Autotile(banks.coolant, "blob", ("bridge",)),
    "road": Autotile(banks.road, "blob", ("bridge", "dirt", "door", "gate", "shallows")),
    "bridge": Autotile(banks.bridge, "edges", _LANDINGS),
}

VARIED = {
    "floor": Varied(floor, (0, 1, 2) * 5 + (3, 4)),
    "grating": Varied(grating),
    "boards": Varied(boards, range(3)),
    "flagstones": Varied(flagstones, range(4)),
    "bookshelf": Varied(drawn("bookshelf", "bare-bookshelf"), (0, 0, 1)),
    "machine": Varied(drawn("vents", "pipes", "dials", "fan"), (0, 0, 1, 1, 2, 3)),
    "door": Varied(drawn("door")),
    "locked_door": Varied(drawn("locked_door")),
    "gate": Varied(drawn("gate")),
    "exit": Varied(drawn("exit")),
    "stairs_up": Varied(drawn("stairs_up")),
    "crystal": Varied(standing("crystal", "crystal-pair"), range(2)),
    "plinth": Varied(standing("plinth")),
    "altar": Varied(standing("altar")),
    "rubble": Varied(strewn("rock", "pebble", "chips", count=4, under=rgb("#37332f")), range(6)),
    "shallows": Varied(strewn("wavelet", "glint", count=2, roughness=0.03), range(5)),
    "obsidian": Varied(strewn("crack", "shard", count=2, roughness=0.1), range(4)),
    "chasm_edge": Varied(sparse("crack", "chips", "pebble", roughness=0.08), range(5)),
    "moss": Varied(strewn("cushion", "sprig", count=3, roughness=0.1), range(6)),
    "dry_moss": Varied(strewn("sprig", "tuft", count=3, roughness=0.09), range(5)),
    "ferns": Varied(strewn("fern", count=3, under=rgb("#27502f")), range(5)),
    "glowcaps": Varied(strewn("glowcap", "spore", "small-glowcap", count=3, under=rgb("#224d44")), range(5)),
    "mud": Varied(strewn("puddle", "glint", count=2, roughness=0.1), range(4)),
    "grass": Varied(sparse("tuft", "sprig", "tuft", "flowers"), (0, 1, 2, 4, 5, 6) * 3 + (3,)),
    "woods": Varied(strewn("sapling", "young-pine", "sapling"), range(6)),
    "tree": Varied(strewn("oak", "pine", "oak", under=rgb("#2a502b")), range(6)),
    "hills": Varied(strewn("hill", "knoll", roughness=0.04), range(6)),
    "mountain": Varied(strewn("peak", "twin-peak", "crag"), (0, 1, 2, 3, 4)),
    "sand": Varied(sparse("chips", "glint", roughness=0.04), (0, 1, 0, 1, 2, 3)),
    "dirt": Varied(sparse("pebble", "chips"), (0, 1, 0, 1, 2, 3, 4)),
    "crops": Varied(crops, range(3)),
    "sky": Varied(starry, (0,) * 9 + (1, 2, 3)),
    **{element: Varied(rock, range(4)) for element in _ELEMENTS},
}


def starter_sheet() -> Sheet:
    manifest = MANIFEST.read_text(encoding="utf-8")
    sheet = Sheet(MANIFEST.parent / PICTURE, packs_autotiles=True)
    for name, color in colors(manifest, "things").items():
        sheet.add_thing(name, figure(name, color))
    for name, color in colors(manifest, "tiles").items():
        # Earth is most of a garrison, and looks best flat.
        if name != "earth":
            sheet.add_tile(name, AUTOTILES.get(name) or VARIED[name], color)
    return sheet
