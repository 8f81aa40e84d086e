"""Every sprite, numbered and laid out in one picture."""

from PIL import Image

from scripts.tileset.bitmaps import figure
from scripts.tileset.manifest import MANIFEST, Keys, colors
from scripts.tileset.paint import SIDE, Color
from scripts.tileset.shapes import shapes
from scripts.tileset.tiles import AUTOTILES, VARIED

COLUMNS = 16


class Sheet:
    def __init__(self, manifest: str) -> None:
        self.keys: dict[tuple[str, str], Keys] = {}
        self._numbers: dict[bytes, int] = {}
        for name, color in colors(manifest, "things").items():
            self.keys["things", name] = {"sprite": self._number(figure(name, color))}
        for name, color in colors(manifest, "tiles").items():
            # Earth is most of a garrison, and looks best flat.
            if name != "earth":
                self.keys["tiles", name] = self._tile_keys(name, color)

    def image(self) -> Image.Image:
        image = Image.new("RGBA", (COLUMNS * SIDE, -(-len(self._numbers) // COLUMNS) * SIDE))
        for pixels, number in self._numbers.items():
            row, column = divmod(number, COLUMNS)
            image.paste(Image.frombytes("RGBA", (SIDE, SIDE), pixels), (column * SIDE, row * SIDE))
        return image

    def _tile_keys(self, name: str, color: Color) -> Keys:
        if name in AUTOTILES:
            draw, by, joins = AUTOTILES[name]
            numbers = [self._number(draw(color, shape)) for shape in shapes(by)]
            return {"sprite": {by: numbers}, "joins": [other for other in joins if other != name]}
        draw_variant, variants = VARIED[name]
        numbers = [self._number(draw_variant(color, variant)) for variant in variants]
        return {"sprite": numbers if len(numbers) > 1 else numbers[0]}

    def _number(self, sprite: Image.Image) -> int:
        """Sprites that come out alike share one."""
        return self._numbers.setdefault(sprite.tobytes(), len(self._numbers))


def tileset_image() -> Image.Image:
    """What `prefabs/art/tiles.png` should hold."""
    return Sheet(MANIFEST.read_text(encoding="utf-8")).image()
