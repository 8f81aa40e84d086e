"""Draws a glyph as a square mask. Pillow's own font has little beyond ASCII."""

import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

Font = ImageFont.ImageFont | ImageFont.FreeTypeFont
_SHAPE_SIDE = 8
_SYSTEM_FONTS = ("DejaVuSans.ttf", "seguisym.ttf", "Apple Symbols.ttf", "Arial Unicode.ttf", "NotoSansCJK-Regular.ttc")
_IN_NO_FONT = "\uffff"


@lru_cache(maxsize=512)
def letter(glyph: str, side: int) -> Image.Image:
    """Draws a glyph with Pillow's font, our CP437 shapes or a system font. Failing those, draws its code point."""
    if glyph.isascii():
        return _centred(glyph, ImageFont.load_default(side), side)
    if shape := _shapes().get(glyph):
        return shape.resize((side, side), Image.Resampling.BOX if side % _SHAPE_SIDE else Image.Resampling.NEAREST)
    for name in _SYSTEM_FONTS:
        with suppress(OSError):
            font = ImageFont.truetype(name, side)
            if (mask := _centred(glyph, font, side)) != _centred(_IN_NO_FONT, font, side):
                return mask
    if (plain := unicodedata.normalize("NFKD", glyph)[0]).isascii():
        return letter(plain, side)
    return _centred(f"{ord(glyph):04X}", ImageFont.load_default(max(side * 2 // 5, 1)), side)


def _centred(text: str, font: Font, side: int) -> Image.Image:
    """Draws text centred on its ink, so that `*` and `_` sit in the middle too."""
    mask = Image.new("L", (side, side))
    left, top, right, bottom = font.getbbox(text)
    ImageDraw.Draw(mask).text(((side - left - right) // 2, (side - top - bottom) // 2), text, fill=255, font=font)
    return mask.point(lambda value: min(255, value * 3 // 2))


@cache
def _shapes() -> dict[str, Image.Image]:
    """Reads `lettering.txt`, in which each block is a line of glyphs with their shapes side by side below it."""
    shapes = {}
    for block in Path(__file__).with_name("lettering.txt").read_text(encoding="utf-8").strip("\n").split("\n\n"):
        glyphs, *rows = (line.split(" ") for line in block.split("\n"))
        for glyph, shape in zip(filter(None, glyphs), zip(*rows, strict=True), strict=True):
            shapes[glyph] = Image.fromarray(np.array([[255 * (dot == "#") for dot in row] for row in shape], np.uint8))
    return shapes
