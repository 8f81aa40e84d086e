"""Draws whole columns side by side, for the manual. Run with `python -m scripts.dig_picture`."""

from pathlib import Path

from PIL import Image, ImageColor

import undercroft

PICTURE = Path(__file__).parents[1] / "docs/dig-sites.png"
SEEDS, CHAOS, DEPTHS = (2, 3, 4, 7, 14), (0, 35, 100), 3
ZOOM = 3


def main() -> None:
    library = undercroft.load()
    columns = [(seed, chaos) for seed in SEEDS for chaos in CHAOS]
    picture = Image.new("RGB", (25 * len(columns) + 2 * len(SEEDS) - 3, 40 * DEPTHS), "#0b0e14")
    for number, (seed, chaos) in enumerate(columns):
        left = 25 * number + 2 * (number // len(CHAOS))
        for depth in range(DEPTHS):
            level = library.generate("dig", seed, depth + 1, {"chaos": chaos}).to_dict()
            for y, row in enumerate(level["rows"]):
                for x, glyph in enumerate(row):
                    picture.putpixel((left + x, 40 * depth + y), ImageColor.getrgb(level["tiles"][glyph]["color"]))
    picture.resize((picture.width * ZOOM, picture.height * ZOOM), Image.Resampling.NEAREST).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
