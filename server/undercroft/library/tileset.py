"""The picture that `library.toml` names as its tileset: where its sprites lie, and what is wrong with it."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from undercroft.core.problems import Problem
from undercroft.library.ids import MANIFEST
from undercroft.library.schema import TilesetSpec
from undercroft.library.snapshot import Snapshot

MAX_PICTURE_BYTES = 16 << 20
MAX_PICTURE_SIDE = 4096
MAX_SPRITES = 1 << 16
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


class Sheet(NamedTuple):
    spec: TilesetSpec
    raw: bytes
    columns: int
    sprites: int

    def corner(self, index: int) -> tuple[int, int]:
        margin, step = self.spec.margin, self.spec.size + self.spec.spacing
        return margin + index % self.columns * step, margin + index // self.columns * step


def sheet_of(library: Snapshot) -> Sheet | str | None:
    """Text says why it cannot be used. None if there is none, or a draft names another than the one that was read."""
    spec, picture = library.manifest and library.manifest.tileset, library.picture
    if not spec or not picture or picture.path != spec.image:
        return None
    if picture.unreadable:
        return f"cannot be read: {picture.unreadable}"
    if len(picture.raw) > MAX_PICTURE_BYTES:
        return f"is larger than {MAX_PICTURE_BYTES >> 20} MiB"
    if not picture.raw.startswith(_PNG_START) or b"IEND" not in picture.raw[len(_PNG_START) + 8 :]:
        return "is no PNG, or is cut short"
    width, height = struct.unpack_from(">II", picture.raw, len(_PNG_START))
    if max(width, height) > MAX_PICTURE_SIDE:
        return f"is {width}×{height}, and no side may be over {MAX_PICTURE_SIDE}"
    columns, rows = (
        max(side - spec.margin + spec.spacing, 0) // (spec.size + spec.spacing) for side in (width, height)
    )
    if not 0 < columns * rows <= MAX_SPRITES:
        return f"is {width}×{height}, which makes {columns * rows:,} sprites of size {spec.size}"
    return Sheet(spec, picture.raw, columns, columns * rows)


def tileset_warnings(library: Snapshot) -> Iterator[Problem]:
    manifest, sheet = library.manifest, sheet_of(library)
    if not manifest or not manifest.tileset:
        return
    source = library.sources[MANIFEST]
    if isinstance(sheet, str):
        message = f"The tileset {manifest.tileset.image} {sheet}. Glyphs are shown instead."
        yield source.warning("bad-tileset", message, "Correct the picture, or its path.", key=("tileset", "image"))
    elif sheet:
        for section, specs in (("tiles", manifest.tiles), ("things", manifest.things)):
            for name, spec in specs.items():
                if spec.sprite is not None and spec.sprite >= sheet.sprites:
                    message = f"'{name}' has the sprite {spec.sprite}, and the tileset's last is {sheet.sprites - 1}."
                    yield source.warning("bad-sprite", message, "Sprites count from 0.", key=(section, name, "sprite"))
