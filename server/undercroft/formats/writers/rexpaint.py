"""REXPaint's .xp: the tiles on one layer, and the things on a second."""

import gzip
import json
import struct
from collections.abc import Sequence

import numpy as np

from undercroft.core.problems import ContentError
from undercroft.core.space.geometry import Rect
from undercroft.formats.cp437 import CODES
from undercroft.formats.format import Exported, Style
from undercroft.formats.picture import ink_on
from undercroft.formats.readers.objects import PREFAB_PROPERTY
from undercroft.formats.readers.rexpaint import CELL, TRANSPARENT
from undercroft.formats.scene import Scene
from undercroft.formats.text import rgb

_HAS_COMMENT = 16
_HEADER_BYTES = 10


def _stand_ins(scene: Scene) -> dict[str, str]:
    """Maps each glyph that CP437 lacks to an unused one that it has, so that no two glyphs become the same."""
    glyphs = {look.glyph for look in scene.looks}
    lacking = sorted(glyphs - CODES.keys())
    spare = [glyph for glyph in reversed(CODES) if glyph not in glyphs and not glyph.isspace()]
    if len(lacking) > len(spare):
        message = f"REXPaint has {len(CODES)} glyphs, which are too few for this library. Export to Tiled or LDtk."
        raise ContentError("too-many-glyphs", message)
    return dict(zip(lacking, spare, strict=False))


def xp(scenes: Sequence[Scene], _: Style) -> Exported:
    (scene,) = scenes
    drawn, stand_ins = [], _stand_ins(scene)
    for look in scene.looks:
        # A tile of the one colour that means transparent must still show.
        color = (254, 0, 255) if rgb(look.color) == TRANSPARENT else rgb(look.color)
        colors = (ink_on(look.color), color) if look.is_ground else (color, (0, 0, 0))
        drawn.append((CODES[stand_ins.get(look.glyph, look.glyph)], *colors))
    looks = np.array([*drawn, (32, (0, 0, 0), TRANSPARENT)], dtype=CELL)
    tiles = np.array([[-1 if look is None else look for look in row] for row in scene.cells])
    things = np.full_like(tiles, -1)
    for mark in scene.marks:
        things[Rect(*mark.at, *mark.size).slices] = mark.look
    layers = b"".join(struct.pack("<ii", *scene.size) + looks[layer.T].tobytes() for layer in (tiles, things))
    packed = bytearray(gzip.compress(struct.pack("<ii", -1, 2) + layers, mtime=0))
    # The format has no field for a seed, so that goes into the comment of the gzip header.
    facts = {key: value for key, value in scene.properties.items() if key != PREFAB_PROPERTY}
    comment = json.dumps(facts | ({"stand_ins": stand_ins} if stand_ins else {}))
    packed[3] |= _HAS_COMMENT
    packed[_HEADER_BYTES:_HEADER_BYTES] = comment.encode("ascii") + b"\0"
    return Exported(bytes(packed))
