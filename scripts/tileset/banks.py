"""Pools, pits and ways: tiles that draw their own bank, verge or rail where they end."""

from PIL import Image

from scripts.tileset.bitmaps import centred
from scripts.tileset.paint import SIDE, Color, grain, mix, painted, rgb, roll, shade
from scripts.tileset.shapes import Shape

_SHORE = rgb("#4c5847")
"""Between the cave floor and the grass, since water lies beside both."""
_FOAM = rgb("#8cc3e6")
_CRUST = rgb("#3d2b31")
_EMBER = rgb("#ffc94a")
_BRINK = rgb("#37324a")
_KERB = rgb("#566176")
_VERGE = rgb("#4d7a3a")


def water(color: Color, shape: Shape) -> Image.Image:
    ripples = centred("ripples", color)

    def color_at(x: int, y: int) -> Color:
        depth = shape.ragged_depth(x, y)
        if depth < 1.2:
            return shade(_SHORE, grain(0.1, x, y) if depth < 0.2 else 0.8)
        if depth < 3.4:
            return mix(color, _FOAM, 0.5 if depth < 2.2 else 0.15)
        pixel = ripples.getpixel((x, y))
        return mix(color, pixel[:3], 0.6) if isinstance(pixel, tuple) and pixel[3] else color

    return painted(color_at)


def lava(color: Color, shape: Shape) -> Image.Image:
    rafts = [(2, 2), (10, 4), (5, 9), (13, 12), (7, 15)]

    def color_at(x: int, y: int) -> Color:
        depth = shape.ragged_depth(x, y)
        if depth < 2:
            return shade(_CRUST, grain(0.15, x, y)) if depth < 1 else shade(color, 0.55)
        if depth < 3:
            return mix(color, _EMBER, 0.75)
        # It glows in the seams, where two rafts of crust are equally near.
        nearest, second, *_ = sorted(_wrapped(x - rx) ** 2 + _wrapped(y - ry) ** 2 for rx, ry in rafts)
        if second - nearest < 6:
            return mix(color, _EMBER, 0.3 if nearest > 16 else 0.13)
        return shade(color, 0.9 if nearest < 5 else 0.98)

    return painted(color_at)


def _wrapped(offset: int) -> int:
    return min(offset % SIDE, -offset % SIDE)


def chasm(color: Color, shape: Shape) -> Image.Image:
    def color_at(x: int, y: int) -> Color:
        depth = shape.ragged_depth(x, y)
        if depth < 1.4:
            return shade(_BRINK, grain(0.1, x, y) if depth < 0.4 else 1.45)
        # The far side shows as a cliff that fades into the dark.
        drop = next((up for up in range(1, y + 1) if shape.ragged_depth(x, y - up) < 1.4), SIDE)
        height = 6 + roll(5, x // 2)
        if drop < height:
            return mix(shade(_BRINK, 0.75 + 0.15 * roll(3, x // 2, 1)), color, drop / height)
        return color

    return painted(color_at)


def coolant(color: Color, shape: Shape) -> Image.Image:
    def color_at(x: int, y: int) -> Color:
        depth = shape.depth(x, y)
        if depth < 2:
            return shade(_KERB, 1 if depth < 1 else 0.55)
        if not shape.covers(x, y - 4):
            return shade(color, 0.7)
        is_crest = (y + (x + y // 8 * 3) // 4 % 2) % 8 == 6
        return shade(color, 1.5 if depth < 3 else 1.3 if is_crest else 1)

    return painted(color_at)


def road(color: Color, shape: Shape) -> Image.Image:
    def color_at(x: int, y: int) -> Color:
        depth = shape.ragged_depth(x, y)
        if depth < 0.7:
            return _VERGE
        return shade(color, 0.76 if depth < 1.9 else grain(0.06, x // 2, y, shape.mask))

    return painted(color_at)


def bridge(color: Color, shape: Shape) -> Image.Image:
    def light(x: int, y: int) -> float:
        along, across = (y, x) if shape.runs_south else (x, y)
        depth = shape.depth(x, y)
        if depth < 3:
            is_post = along % 8 in (3, 4)
            return ((0.7, 1.4, 0.9) if is_post else (0.3, 1.1, 0.5))[int(depth)]
        return 0.6 if along % 4 == 3 else (0.92 + 0.06 * roll(3, along // 4)) * grain(0.05, along, across // 4)

    return painted(lambda x, y: shade(color, light(x, y)))
