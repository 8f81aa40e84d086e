"""The tileset picture that goes with a Tiled or LDtk export, and which of its tiles each cell shows."""

from collections.abc import Sequence
from hashlib import sha256
from math import ceil

import numpy as np
from PIL import Image

from undercroft.formats.art import art_for
from undercroft.formats.format import Exported, Style
from undercroft.formats.picture import glyph_tile, png
from undercroft.formats.scene import Look, Scene
from undercroft.formats.tiling import choices
from undercroft.library.models.sprites import Sprites

_SIZE = _COLUMNS = 16


class Atlas:
    """An export's tileset. The game's sprites keep their numbers, and looks without a sprite are added after them."""

    def __init__(self, looks: Sequence[Look], style: Style) -> None:
        art = art_for(style)
        self._art, self._looks = art, looks
        self.size, self.columns = (art.size, art.sheet.columns) if art else (_SIZE, _COLUMNS)
        self._tiles = [art.sprite(index) for index in range(art.sheet.sprites)] if art else []
        self.owners: dict[int, Look] = {}
        """The look that each numbered tile stands for."""
        # A secret door that looks like wall must not take the wall's number, or painting with it would lay doors.
        is_disguised = [look.is_hidden and self._own_sprites(look) is not None for look in looks]
        plain_first = sorted(range(len(looks)), key=is_disguised.__getitem__)
        claimed = {place: self._claim(looks[place]) for place in plain_first}
        self.sprites = [claimed[place] for place in range(len(looks))]
        """Each look's sprites, as numbered in this atlas."""
        self.rows = ceil(len(self._tiles) / self.columns)
        self.width, self.height = self.columns * self.size, self.rows * self.size
        image = Image.new("RGBA", (self.width, self.height))
        for index, tile in enumerate(self._tiles):
            image.paste(tile, self.corner(index))
        self.png = png(image)
        # The name comes from the content, so exports into one folder share a tileset and never overwrite another.
        self.file_name = f"undercroft-{sha256(image.tobytes()).hexdigest()[:10]}.png"

    def beside(self, data: bytes) -> Exported:
        """A file that refers to this tileset, together with its picture."""
        return Exported(data, {self.file_name: self.png})

    def corner(self, index: int) -> tuple[int, int]:
        return index % self.columns * self.size, index // self.columns * self.size

    def first(self, look: int) -> int:
        return self.sprites[look].numbers[0]

    def resolved(self, scene: Scene) -> list[int | None]:
        """The sprite number of each cell, in reading order. An empty cell counts as earth for its neighbours."""
        codes = np.array([[-1 if look is None else look for look in row] for row in scene.cells])
        shown = {place: look.shows for place, look in enumerate(self._looks) if look.is_ground and look.shows}
        seed = str(scene.properties.get("seed", ""))
        chosen = choices(codes, {-1: "earth"} | shown, self._art.tiles if self._art else {}, seed)
        pairs = zip(codes.ravel().tolist(), chosen.ravel().tolist(), strict=True)
        return [None if look < 0 else self.sprites[look].numbers[place] for look, place in pairs]

    def _own_sprites(self, look: Look) -> Sprites | None:
        art, name = self._art, look.shows or ""
        if art and look.is_ground and name in art.tiles:
            return art.tiles[name].sprites
        return Sprites("variants", (art.things[name],)) if art and not look.is_ground and name in art.things else None

    def _claim(self, look: Look) -> Sprites:
        sprites = self._own_sprites(look)
        if sprites is None:
            self._tiles.append(glyph_tile(look.glyph, look.color, self.size, is_ground=look.is_ground))
            sprites = Sprites("variants", (len(self._tiles) - 1,))
        if sprites.by == "variants":
            own = {number: self._owned(number, look) for number in dict.fromkeys(sprites.numbers)}
            return sprites._replace(numbers=tuple(own[number] for number in sprites.numbers))
        # A Wang set gives each tile one set of neighbours, so a sprite that is used twice needs a copy.
        return sprites._replace(numbers=tuple(self._owned(number, look) for number in sprites.numbers))

    def _owned(self, number: int, look: Look) -> int:
        """Assigns a tile number to a look and returns it. If the number is taken, the tile is copied to a new one."""
        if number in self.owners:
            self._tiles.append(self._tiles[number])
            number = len(self._tiles) - 1
        self.owners[number] = look
        return number


def tileset(scenes: Sequence[Scene], style: Style) -> Exported:
    return Exported(Atlas(scenes[0].looks, style).png)
