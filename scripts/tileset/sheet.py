"""A library's sprites, numbered and laid out in one picture."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from PIL import Image

from scripts.tileset.ground import Draw
from scripts.tileset.manifest import Keys
from scripts.tileset.paint import SIDE, Color
from scripts.tileset.shapes import Shape, shapes

COLUMNS = 16


class Autotile(NamedTuple):
    draw: Callable[[Color, Shape], Image.Image]
    by: Literal["edges", "blob"]
    joins: Sequence[str] = ()


class Varied(NamedTuple):
    draw: Draw
    variants: Sequence[int] = (0,)
    """One that is listed twice is twice as common."""


class Sheet:
    def __init__(self, path: Path, *, packs_autotiles: bool) -> None:
        """An autotile that is not packed has its sprites in order, so one Shift-click in the picker takes them all."""
        self.path = path
        self.keys: dict[tuple[str, str], Keys] = {}
        self._packs_autotiles = packs_autotiles
        self._sprites: list[Image.Image] = []

    def add_thing(self, name: str, sprite: Image.Image) -> None:
        self.keys["things", name] = {"sprite": self._number(sprite)}

    def add_tile(self, name: str, painter: Autotile | Varied, color: Color) -> None:
        if isinstance(painter, Autotile):
            number = self._number if self._packs_autotiles else self._append
            numbers = [number(painter.draw(color, shape)) for shape in shapes(painter.by)]
            joins = [other for other in painter.joins if other != name]
            self.keys["tiles", name] = {"sprite": {painter.by: numbers}, "joins": joins}
        else:
            numbers = [self._number(painter.draw(color, variant)) for variant in painter.variants]
            self.keys["tiles", name] = {"sprite": numbers if len(numbers) > 1 else numbers[0]}

    def image(self) -> Image.Image:
        image = Image.new("RGBA", (COLUMNS * SIDE, -(-len(self._sprites) // COLUMNS) * SIDE))
        for number, sprite in enumerate(self._sprites):
            row, column = divmod(number, COLUMNS)
            image.paste(sprite, (column * SIDE, row * SIDE))
        return image

    def is_saved(self) -> bool:
        """It compares pixels, since another zlib may pack the same ones into other bytes."""
        image = self.image()
        try:
            with Image.open(self.path) as saved:
                return (saved.size, saved.tobytes()) == (image.size, image.tobytes())
        except OSError:
            return False

    def _number(self, sprite: Image.Image) -> int:
        """Sprites that come out alike share one."""
        return self._sprites.index(sprite) if sprite in self._sprites else self._append(sprite)

    def _append(self, sprite: Image.Image) -> int:
        self._sprites.append(sprite)
        return len(self._sprites) - 1
