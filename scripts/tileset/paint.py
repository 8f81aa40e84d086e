"""Colours, repeatable chance, and filling a sprite pixel by pixel."""

from collections.abc import Callable
from colorsys import hsv_to_rgb, rgb_to_hsv

from PIL import Image

SIDE = 16
LAST = SIDE - 1
Color = tuple[int, ...]


def rgb(text: str) -> Color:
    return tuple(bytes.fromhex(text.removeprefix("#")))


def shade(color: Color, light: float) -> Color:
    """Darker below 1 and lighter above. Shadows gain saturation, or they would look muddy."""
    hue, saturation, value = rgb_to_hsv(*(part / 255 for part in color))
    parts = hsv_to_rgb(hue, saturation ** ((1 + light) / 2) / max(1, value * light), min(1, value * light))
    return tuple(round(part * 255) for part in parts)


def mix(color: Color, other: Color, share: float) -> Color:
    return tuple(round(ours + (theirs - ours) * share) for ours, theirs in zip(color, other, strict=True))


def roll(sides: int, *keys: int) -> int:
    """From 0 to `sides` - 1, and always the same for the same keys."""
    mixed = 0x2545F491
    for key in (*keys, sides):
        mixed = (mixed ^ key) * 0x9E3779B1 & 0xFFFFFFFF
        mixed ^= mixed >> 15
    return mixed % sides


def grain(strength: float, *keys: int) -> float:
    """A light for `shade`: mostly 1, and now and then a little off it."""
    return 1 + strength * (-1, 1, 0, 0, 0, 0)[roll(6, *keys)]


def painted(color_at: Callable[[int, int], Color]) -> Image.Image:
    pixels = bytes(part for y in range(SIDE) for x in range(SIDE) for part in color_at(x, y))
    return Image.frombytes("RGB", (SIDE, SIDE), pixels).convert("RGBA")
