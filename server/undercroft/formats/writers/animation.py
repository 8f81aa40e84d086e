"""A level's trace as an animated GIF, a frame a step."""

import json
from collections.abc import Mapping
from io import BytesIO
from math import ceil, isqrt
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from undercroft.analysis.explaining.difference import level_after
from undercroft.formats.art import art_for
from undercroft.formats.format import Exported, Style
from undercroft.formats.picture import level_picture
from undercroft.formats.scene import provenance
from undercroft.formats.text import BACKDROP, PLAIN_INK

_STEP_MS, _LAST_MS = 300, 3000
_CELL = 8
_CAPTION_HEIGHT = 26
_NARROWEST = 420
_MOST_PIXELS = 60_000_000
"""The most pixels in all frames together, since Pillow holds them all at once."""
_MOST_FRAMES = 400
_MOST_CELLS = 12_000_000
"""The most cells in all frames together. A large region gets fewer frames, each covering several steps."""
_MOST_THINGS = 400_000
"""The most things in all frames together, since each frame draws its things again."""


def gif(level: Mapping[str, Any], style: Style) -> Exported:
    art, total = art_for(style), len(level["trace"])
    things = max(sum(len(step["things"]) for step in level["trace"]), 1)
    count = max(1, min(_MOST_FRAMES, _MOST_CELLS // (level["width"] * level["height"]), _MOST_THINGS // things))
    steps = sorted({ceil(total * n / count) for n in range(1, count + 1)})
    # A level that would be a sliver beside its captions gets larger cells.
    is_sliver = 2 * _CELL * level["width"] < _NARROWEST
    wanted = min(ceil(_NARROWEST / level["width"]), 3 * _CELL) if is_sliver else _CELL
    cell = max(1, min(wanted, isqrt(_MOST_PIXELS // (len(steps) * level["width"] * level["height"]))))
    font = ImageFont.load_default(14)

    def frame(step: int) -> Image.Image:
        image = level_picture(level_after(level, step), cell, art, with_start=step == total).image
        sheet = Image.new("RGB", (max(image.width, _NARROWEST), image.height + _CAPTION_HEIGHT), BACKDROP)
        sheet.paste(image, (0, 0))
        label = f"{step}/{total}  {level['trace'][step - 1]['label']}".replace("×", "x")
        ImageDraw.Draw(sheet).text((6, image.height + 5), label, PLAIN_INK, font)
        return sheet

    # One palette for all frames, or colours would flicker. Earlier steps may show tiles that the last does not.
    tiles = [tile["color"] for tile in level["tiles"].values()]
    sample = frame(total)
    for x, color in enumerate(tiles):
        sample.paste(color, (4 * x, 0, 4 * x + 4, 64))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE)
    frames = (frame(step).quantize(palette=palette, dither=Image.Dither.NONE) for step in steps)
    buffer = BytesIO()
    durations = [_STEP_MS] * (len(steps) - 1) + [_LAST_MS]
    comment = json.dumps(provenance(level))
    next(frames).save(
        buffer, "GIF", save_all=True, append_images=frames, duration=durations, loop=0, comment=comment, optimize=False
    )
    return Exported(buffer.getvalue())
