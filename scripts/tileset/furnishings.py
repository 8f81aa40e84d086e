"""What lies or stands on a floor and joins up with its like: carpets, benches and tables. Also patterned floors."""

from collections.abc import Callable

from PIL import Image

from scripts.tileset.bitmaps import bitmap
from scripts.tileset.paint import SIDE, Color, grain, mix, painted, rgb, shade
from scripts.tileset.shapes import Shape

_BRAID = rgb("#d9a93f")
_SLATE = rgb("#2f3140")


def carpet(color: Color, shape: Shape) -> Image.Image:
    def color_at(x: int, y: int) -> Color:
        depth = shape.depth(x, y)
        if depth < 3:
            return _BRAID if 1 <= depth < 2 else shade(color, 0.65)
        is_lozenge = abs(x % 8 - 3.5) + abs(y % 8 - 3.5) == 2
        return shade(color, 1.2 if is_lozenge else 1)

    return painted(color_at)


def chequer(color: Color, variant: int) -> Image.Image:
    def color_at(x: int, y: int) -> Color:
        is_light = (x // 8 + y // 8) % 2
        return shade(color if is_light else mix(color, _SLATE, 0.65), grain(0.03, x, y, variant))

    return painted(color_at)


def woodwork(ground: Image.Image, inset: int, laid_with: str = "") -> Callable[[Color, Shape], Image.Image]:
    """A bench or a table, which ends `inset` pixels short of the cell's edge. It may be laid with a bitmap."""

    def draw(color: Color, shape: Shape) -> Image.Image:
        sprite = ground.copy()
        for y in range(SIDE):
            for x in range(SIDE):
                depth = shape.depth(x, y) - inset
                if depth >= 0:
                    across = x if shape.runs_south else y
                    light = 0.35 if depth < 1 else 1.25 if depth < 2 else 0.8 if across % 4 == 0 else 1
                    sprite.putpixel((x, y), (*shade(color, light), 255))
        if laid_with:
            sprite.alpha_composite(bitmap(laid_with, color), (6, 6))
        return sprite

    return draw
