"""The picture that `library.toml` names as its tileset: where its sprites lie, and what is wrong with it."""

from collections.abc import Iterator
from typing import NamedTuple

from undercroft.core.memo import kept
from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.art.png import PictureFault, checked_size
from undercroft.library.ids import MANIFEST
from undercroft.library.models.schema import TilesetSpec
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

MAX_PICTURE_BYTES = 16 * 2**20
MAX_PICTURE_SIDE = 4096
MAX_SPRITES = 2**16


class Sheet(NamedTuple):
    spec: TilesetSpec
    raw: bytes
    columns: int
    sprites: int

    def corner(self, index: int) -> tuple[int, int]:
        margin, step = self.spec.margin, self.spec.size + self.spec.spacing
        return margin + index % self.columns * step, margin + index // self.columns * step


def sheet_of(library: Snapshot) -> Sheet | str | None:
    """The tileset's sprites, or as text why it is unusable. None if there is no tileset, or a draft names another."""
    spec, picture = library.manifest and library.manifest.tileset, library.picture
    if not spec or not picture or picture.path != spec.image:
        return None
    return sheet_in(picture, spec)


@kept(4)
def sheet_in(picture: Source, spec: TilesetSpec) -> Sheet | str:
    if picture.unreadable:
        return f"cannot be read: {picture.unreadable}"
    if len(picture.raw) > MAX_PICTURE_BYTES:
        return f"is larger than {MAX_PICTURE_BYTES // 2**20} MiB"
    try:
        width, height = checked_size(picture.raw, MAX_PICTURE_SIDE)
    except PictureFault as fault:
        return str(fault)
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
        highest = {("tiles", name): max(tile.sprite.numbers) for name, tile in manifest.tiles.items() if tile.sprite}
        highest |= {("things", name): thing.sprite or 0 for name, thing in manifest.things.items()}
        for key, number in highest.items():
            if number >= sheet.sprites:
                message = f"'{key[1]}' has the sprite {number}, and the tileset's last is {sheet.sprites - 1}."
                yield source.warning("bad-sprite", message, "Sprites count from 0.", key=(*key, "sprite"))
    for name, tile in manifest.tiles.items():
        for other in (other for other in tile.joins if other not in manifest.tiles):
            message, fix = f"'{name}' joins an unknown tile, '{other}'.", did_you_mean(other, manifest.tiles)
            yield source.warning("unknown-tile", message, fix, key=("tiles", name, "joins"))
