"""The text bitmaps of `drawings/`.

A block is a line of names and then rows of pixels. A row that ends in `|` is the left half of a symmetric one.
A dot is clear, a letter is a colour of `_PALETTE`, and 1 to 5 are shades of the tile's or thing's own colour,
with 3 the colour itself. Blocks are centred, and those that share a name lie over each other in the file's order.
"""

from functools import cache
from pathlib import Path

from PIL import Image

from scripts.tileset.paint import SIDE, Color, rgb, shade

_PALETTE = {
    "k": "#0c0e15",  # outline
    "d": "#414a5e",  # steel, from dark to white
    "m": "#75829a",
    "l": "#b0bbcc",
    "w": "#f2f5f9",
    "r": "#e5484d",  # from here on, a capital is the darker of a pair
    "R": "#8f2733",
    "o": "#ff9b3d",
    "O": "#c4561d",
    "y": "#ffe066",
    "Y": "#bd8a2c",
    "b": "#a3713f",
    "B": "#603e25",
    "s": "#f2c49b",
    "S": "#c58f66",
    "g": "#62d66f",
    "G": "#2c7f46",
    "c": "#7df3f5",
    "C": "#1d8491",
    "u": "#58a6ff",
    "U": "#2a55a8",
    "p": "#b583f7",
    "P": "#5b3596",
    "e": "#e3dcc6",
    "E": "#9d9580",
}
_SHADES = {"1": 0.45, "2": 0.72, "3": 1.0, "4": 1.22, "5": 1.55}
_SHADOW = (0, 0, 0, 80)


def bitmap(name: str, color: Color) -> Image.Image:
    """Cut to its own size."""
    inks = {letter: rgb(text) for letter, text in _PALETTE.items()}
    inks |= {digit: shade(color, light) for digit, light in _SHADES.items()}
    layers = _layers()[name]
    image = Image.new("RGBA", (max(len(rows[0]) for rows in layers), max(map(len, layers))))
    for rows in layers:
        left, top = (image.width - len(rows[0])) // 2, (image.height - len(rows)) // 2
        for y, row in enumerate(rows):
            for x, letter in enumerate(row):
                if letter != ".":
                    image.putpixel((left + x, top + y), inks[letter])
    return image


def centred(name: str, color: Color) -> Image.Image:
    image, sprite = bitmap(name, color), Image.new("RGBA", (SIDE, SIDE))
    sprite.paste(image, ((SIDE - image.width) // 2, (SIDE - image.height) // 2))
    return sprite


def figure(name: str, color: Color) -> Image.Image:
    """With an outline and a shadow, so that it stands out on any ground."""
    body, sprite = centred(name, color), Image.new("RGBA", (SIDE, SIDE))
    for corner in ((0, 2), (1, 2)):
        sprite.paste(_SHADOW, corner, body)
    for corner in ((0, -1), (1, 0), (0, 1), (-1, 0)):
        sprite.paste(_PALETTE["k"], corner, body)
    return Image.alpha_composite(sprite, body)


@cache
def _layers() -> dict[str, list[list[str]]]:
    layers: dict[str, list[list[str]]] = {}
    for path in sorted(Path(__file__).with_name("drawings").glob("*.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            names, *lines = block.split("\n")
            rows = [line[:-1] + line[-2::-1] if line.endswith("|") else line for line in lines]
            if len(set(map(len, rows))) != 1:
                raise ValueError(f"{path.name}: the rows of '{names}' differ in length")
            for name in names.split():
                layers.setdefault(name, []).append(rows)
    return layers
