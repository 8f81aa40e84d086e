"""The tileset picture that goes with a Tiled or LDtk export."""

from collections.abc import Sequence
from hashlib import sha256

from PIL import Image

from undercroft.formats.art import Art
from undercroft.formats.picture import glyph_tile, png
from undercroft.formats.scene import Look

_SIZE = _COLUMNS = 16


class Atlas:
    """With the game's art, its sprites keep their numbers, and whatever has none of its own comes after them."""

    def __init__(self, looks: Sequence[Look], art: Art | None) -> None:
        self.size, self.columns = (art.size, art.sheet.columns) if art else (_SIZE, _COLUMNS)
        tiles = [art.sprite(index) for index in range(art.sheet.sprites)] if art else []
        self.numbers: list[int] = []
        for look in looks:
            index = (art.tiles if look.is_ground else art.things).get(look.shows or "") if art else None
            if index is None or index in self.numbers:
                # A hidden door may look like wall, but it must still be another tile.
                tiles.append(
                    glyph_tile(look.glyph, look.color, self.size, is_ground=look.is_ground)
                    if index is None
                    else tiles[index]
                )
                index = len(tiles) - 1
            self.numbers.append(index)
        self.rows = -(-len(tiles) // self.columns)
        self.width, self.height = self.columns * self.size, self.rows * self.size
        image = Image.new("RGBA", (self.width, self.height))
        for index, tile in enumerate(tiles):
            image.paste(tile, self.corner(index))
        self.png = png(image)
        # By content, so that exports into one folder share it and none overwrites another's.
        self.file_name = f"undercroft-{sha256(image.tobytes()).hexdigest()[:10]}.png"

    def corner(self, index: int) -> tuple[int, int]:
        return index % self.columns * self.size, index // self.columns * self.size
