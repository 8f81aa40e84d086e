"""Walls: a lit top, and a darker face wherever there is open ground to the south."""

from collections.abc import Callable

from PIL import Image

from scripts.tileset.bitmaps import centred, figure
from scripts.tileset.paint import LAST, SIDE, Color, grain, mix, painted, rgb, roll, shade
from scripts.tileset.shapes import Shape

Texture = Callable[[int, int], float]
"""The light at each pixel."""
_FACE = 7
"""Its height in pixels."""
_STONE = rgb("#6e7889")
_FIRELIGHT = rgb("#ffb454")


def _block(color: Color, shape: Shape, top: Texture, face: Texture) -> Image.Image:
    def is_top(x: int, y: int) -> bool:
        return shape.covers(x, y) and shape.covers(x, y + _FACE)

    def light(x: int, y: int) -> float:
        if not is_top(x, y):
            is_end = not (shape.covers(x - 1, y) and shape.covers(x + 1, y))
            return 0.28 if y == LAST or is_end else face(x, y - (SIDE - _FACE))
        if not all(shape.covers(x + dx, y + dy) for dx, dy in ((-1, 0), (1, 0), (0, -1))):
            return 0.42
        if not all(is_top(x + dx, y + dy) for dx, dy in ((0, 1), (-2, 0), (0, -2), (2, 0))):
            return 1.28
        return top(x, y)

    return painted(lambda x, y: shade(color, light(x, y)))


def _capstones(x: int, y: int) -> float:
    along = (x + y // 4 % 2 * 4 + 2) % SIDE
    if y % 4 == 3 or along % 8 == 0:
        return 0.87
    return (1 + 0.04 * roll(3, along // 8, y // 4)) * grain(0.03, x, y)


def _bricks(x: int, y: int) -> float:
    if y % 3 == 2 or (x + y // 3 * 4) % 8 == 5:
        return 0.44
    return 0.78 if y % 3 == 0 else 0.66


def wall(color: Color, shape: Shape) -> Image.Image:
    return _block(color, shape, _capstones, _bricks)


def reinforced_wall(color: Color, shape: Shape) -> Image.Image:
    def plates(x: int, y: int) -> float:
        if x % 8 in (3, 4) and y % 8 in (3, 4):
            return 1.2 if (x % 8, y % 8) == (3, 3) else 0.68
        return 0.8 if x == LAST or y == LAST else 0.94

    def ribs(x: int, y: int) -> float:
        return 0.42 if y == 0 else (0.56, 0.7, 0.56, 0.44)[x % 4]

    return _block(color, shape, plates, ribs)


def timber(color: Color, shape: Shape) -> Image.Image:
    def beams(x: int, y: int) -> float:
        along, across = (y, x) if shape.runs_south else (x, y)
        return 0.95 if across % 4 == 0 else 1.35 * grain(0.08, along // 4, across)

    def logs(x: int, y: int) -> float:
        return (1.05, 0.85, 0.5)[y % 3] * grain(0.1, x // 3, y)

    return _block(color, shape, beams, logs)


def hidden_door(color: Color, shape: Shape) -> Image.Image:
    return Image.alpha_composite(wall(mix(_STONE, color, 0.45), shape), centred("hidden_door", color))


def phase_wall(color: Color, shape: Shape) -> Image.Image:
    return Image.alpha_composite(wall(mix(_STONE, color, 0.55), shape), centred("phase_wall", color))


def window(color: Color, shape: Shape) -> Image.Image:
    pane = centred("window-end-on" if shape.runs_south else "window", color)
    return Image.alpha_composite(wall(_STONE, shape), pane)


def torch(color: Color, shape: Shape) -> Image.Image:
    glow = Image.new("RGBA", (SIDE, SIDE))
    for y in range(SIDE):
        for x in range(SIDE):
            ring = ((2 * x - LAST) ** 2 + (2 * y - LAST) ** 2) // 90
            glow.putpixel((x, y), (*_FIRELIGHT, max(0, 150 - 45 * ring)))
    return Image.alpha_composite(Image.alpha_composite(wall(_STONE, shape), glow), figure("torch", color))


def cave_wall(color: Color, shape: Shape) -> Image.Image:
    def crags(x: int, y: int) -> float:
        return (0.86 + 0.07 * roll(4, (x + y // 3) % SIDE // 4, y // 3)) * grain(0.05, x, y)

    def clefts(x: int, y: int) -> float:
        return 0.42 + 0.09 * roll(4, x // 2, (y + roll(3, x // 2)) // 4)

    return _block(color, shape, crags, clefts)
