"""Levels and prefabs as PNG pictures."""

import json
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from io import BytesIO
from math import ceil, isqrt
from textwrap import fill
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from undercroft.analysis.checks.piece_samples import sample_of, things_shown
from undercroft.analysis.explaining.difference import changed_cells, clusters, level_after
from undercroft.core.space.geometry import Pose, Rect
from undercroft.core.space.grid import Grid, around, grid_of
from undercroft.core.stairs import levels_of
from undercroft.formats.art import Art, art_for
from undercroft.formats.format import Exported, Json, Style
from undercroft.formats.lettering import letter
from undercroft.formats.scene import provenance
from undercroft.formats.text import BACKDROP, PLAIN_INK, START_COLOR, START_GLYPH, caption, rgb
from undercroft.formats.tiling import choices
from undercroft.library.drawings.host import Host
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.pieces.piece import Piece
from undercroft.library.kinds.quadrants import Quadrant
from undercroft.library.snapshot import Snapshot

CARD_SIZE = (1200, 630)
_ROOM = "#58a6ff"
_FAULT = "#ff5c57"
_CHANGED = "#ffd33d"
_SMALLEST_LETTERED_CELL = 8
_LONGEST_SIDE = 4096
_MOST_RINGED = 400
_CODES = 1 << 16


def _ground(grid: Grid, tiles: Mapping[str, tuple[str, str]], cell: int, art: Art | None, seed: str) -> Image.Image:
    """Paints the tiles. Each distinct look is drawn once, and copied to all of its cells together."""
    ids = {ord(glyph): tile_id for glyph, (tile_id, _) in tiles.items()}
    chosen = choices(grid, ids, art.tiles, seed) if art else 0
    looks, places = np.unique(chosen * _CODES + grid.astype(np.intp), return_inverse=True)
    squares = []
    for look in looks.tolist():
        choice, code = divmod(look, _CODES)
        tile_id, color = tiles.get(chr(code), ("", "#000000"))
        square = Image.new("RGB", (cell, cell), rgb(color))
        if art and tile_id in art.tiles:
            sprite = art.sprite(art.tiles[tile_id].sprites.numbers[choice], (cell, cell))
            square.paste(sprite, (0, 0), sprite)
        squares.append(np.asarray(square))
    height, width = grid.shape
    pixels = np.array(squares)[places.reshape(height, width)].swapaxes(1, 2)
    return Image.fromarray(pixels.reshape(height * cell, width * cell, 3))


class Picture:
    """A grid of coloured cells, with marks on it."""

    def __init__(
        self, grid: Grid, tiles: Mapping[str, tuple[str, str]], cell: int, art: Art | None = None, seed: str = ""
    ) -> None:
        """Paints a grid. `tiles` gives each glyph's id and colour, and `seed` chooses among a tile's variants."""
        self.cell = cell = max(1, min(cell, _LONGEST_SIDE // max(grid.shape)))
        self._art, self._sprite = art, art and cache(art.sprite)
        self.image = _ground(grid, tiles, cell, art, seed)
        self._draw = ImageDraw.Draw(self.image, "RGBA")

    def mark(self, at: Sequence[int], glyph: str, color: str, thing_id: str = "", size: Sequence[int] = (1, 1)) -> None:
        """Draws a thing as its sprite, or else as a glyph on a dark badge, or as a dot if cells are too small."""
        cell, (width, height) = self.cell, size
        box = self._pixels(Rect(at[0], at[1], width, height))
        if self._art and self._sprite and thing_id in self._art.things:
            sprite = self._sprite(self._art.things[thing_id], (width * cell, height * cell))
            self.image.paste(sprite, box[:2], sprite)
        elif cell < _SMALLEST_LETTERED_CELL:
            self._draw.rectangle(box, fill=color)
        else:
            self._draw.rectangle(box, fill=BACKDROP, outline=color if width * height > 1 else None)
            side = min(size) * cell
            corner = (box[0] + (width * cell - side) // 2, box[1] + (height * cell - side) // 2)
            self.image.paste(color, corner, letter(glyph, side))

    def mark_start(self, at: Sequence[int]) -> None:
        """Draws the start. Over art it gets no badge, so that the stairs show."""
        if not self._art or self.cell < _SMALLEST_LETTERED_CELL:
            self.mark(at, START_GLYPH, START_COLOR)
            return
        for color, offset in ((BACKDROP, 1), (START_COLOR, 0)):
            corner = at[0] * self.cell + offset, at[1] * self.cell + offset
            self.image.paste(color, corner, letter(START_GLYPH, self.cell))

    def tint(self, rects: Iterable[Rect], color: str, alpha: int, *, outline: bool = False) -> None:
        for rect in rects:
            if rect.width > 0 and rect.height > 0:
                edge = color if outline else None
                self._draw.rectangle(self._pixels(rect), fill=(*rgb(color), alpha), outline=edge)

    def ring(self, rect: Rect, color: str) -> None:
        self._draw.rounded_rectangle(self._pixels(rect), radius=self.cell, outline=color, width=3)

    def _pixels(self, rect: Rect) -> tuple[int, int, int, int]:
        cell = self.cell
        return rect.x * cell, rect.y * cell, rect.right * cell - 1, rect.bottom * cell - 1


def ink_on(color: str) -> tuple[int, int, int]:
    """A faint ink that shows on a tile of the given colour."""
    ground = rgb(color)
    red, green, blue = (value * 3 // 5 if sum(ground) > 290 else value + (255 - value) // 4 for value in ground)
    return red, green, blue


def glyph_tile(glyph: str, color: str, side: int, *, is_ground: bool) -> Image.Image:
    tile = Image.new("RGB", (side, side), color if is_ground else BACKDROP)
    tile.paste(ink_on(color) if is_ground else color, (0, 0), letter(glyph, side))
    return tile


def png(image: Image.Image, about: Mapping[str, Any] | None = None) -> bytes:
    """Encodes an image as PNG, with `about` in its text chunks."""
    buffer, info = BytesIO(), PngInfo()
    for key, value in (about or {}).items():
        info.add_text(key, value if isinstance(value, str) else json.dumps(value))
    image.save(buffer, "PNG", pnginfo=info)
    return buffer.getvalue()


def data_url(image: Image.Image) -> str:
    return f"data:image/png;base64,{b64encode(png(image)).decode()}"


def level_png(level: Json, style: Style) -> Exported:
    art = art_for(style)
    return Exported(png(level_picture(level, art.size if art else 12, art).image, provenance(level)))


def run_png(run: Json, style: Style) -> Exported:
    return Exported(png(run_picture(levels_of(run), art_for(style)), provenance(run["levels"][0], whole_run=True)))


def prefab_png(prefab: Prefab, style: Style) -> Exported:
    art = art_for(style)
    image = prefab_picture(prefab, style.library, art.size if art else 16, art).image
    return Exported(png(image, {"prefab": prefab.ref, "library": style.library.hash}))


def level_picture(
    level: Mapping[str, Any], cell: int = 12, art: Art | None = None, *, with_start: bool = True
) -> Picture:
    tiles = {glyph: (tile["id"], tile["color"]) for glyph, tile in level["tiles"].items()}
    picture = Picture(grid_of(level["rows"]), tiles, cell, art, level["seed"])
    for thing in reversed(level["things"]):
        picture.mark(thing["at"], thing["glyph"], thing["color"], thing["id"], thing.get("size", (1, 1)))
    if with_start:
        picture.mark_start(level["start"])
    return picture


def run_picture(levels: Sequence[Mapping[str, Any]], art: Art | None = None) -> Image.Image:
    """Draws every level of a run on one sheet, five or more to a row."""
    columns = min(len(levels), max(5, isqrt(len(levels))))
    width, height = (max(level[side] for level in levels) for side in ("width", "height"))
    cell = max(1, min(8, 2000 // (columns * max(width, height))))
    across, down = width * cell + 8, height * cell + 28
    sheet = Image.new("RGB", (columns * across, ceil(len(levels) / columns) * down), BACKDROP)
    for number, level in enumerate(levels):
        x, y = number % columns * across + 4, number // columns * down
        sheet.paste(level_picture(level, cell, art).image, (x, y + 24))
        ImageDraw.Draw(sheet).text((x + 4, y + 5), caption(level), PLAIN_INK, ImageFont.load_default(14))
    return sheet


def change_picture(old: Mapping[str, Any] | str, new: Mapping[str, Any] | str) -> Image.Image:
    """Draws a level before and after an edit, with the differences marked. A side that failed is an error message."""
    levels = [side for side in (old, new) if not isinstance(side, str)]
    longest = max((max(level["width"], level["height"]) for level in levels), default=1)
    cell = max(1, min(16, 800 // longest))
    width = max([300, *(level["width"] * cell for level in levels)])
    height = max([200, *(level["height"] * cell for level in levels)])
    cells = changed_cells(*levels) if len(levels) == 2 else []
    changed = [Rect(x, y, 1, 1) for x, y in cells]
    rings = clusters(cells) if len(changed) <= _MOST_RINGED else []
    sheet = Image.new("RGB", (2 * width + 16, height + 32), BACKDROP)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(18)
    for left, label, side in ((0, "Before", old), (width + 16, "After", new)):
        draw.text((left + 8, 6), label, PLAIN_INK, font)
        if isinstance(side, str):
            draw.text((left + 8, 48), fill(side, width // 10), _FAULT, font)
            continue
        picture = level_picture(side, cell)
        picture.tint(changed, _CHANGED, 70, outline=cell >= 4)
        # A single tinted cell would be lost in a small picture of a large level, so clusters get rings too.
        for cluster in rings:
            picture.ring(cluster, _CHANGED)
        sheet.paste(picture.image, (left, 32))
    return sheet


def prefab_picture(prefab: Prefab, library: Snapshot, cell: int = 12, art: Art | None = None) -> Picture:
    """Draws one roll of a prefab, with sample pieces, the walls that it would get, and its rooms and links."""
    palette, roll = prefab.drawing.palette, prefab.first_roll()
    margin = 0 if isinstance(prefab, Quadrant) else 1
    assembly = sample_of(library, prefab, roll)
    grid = np.pad(assembly.tiles(), margin, constant_values=palette.earth)
    if not prefab.is_outdoors and not isinstance(prefab, Piece):
        grid[around(palette.passable[grid]) & (grid == palette.earth)] = palette.wall
    picture = Picture(grid, {tile.glyph: (tile.id, tile.color) for tile in palette.tiles.values()}, cell, art)
    as_drawn = Pose(prefab.box, 0, False, prefab.box[:2])
    for each in [(prefab, roll, as_drawn), *((each.piece, each.roll, each.pose) for each in assembly.placed_pieces)]:
        for thing in things_shown(*each):
            at = thing["at"][0] + margin, thing["at"][1] + margin
            picture.mark(at, thing["glyph"], thing["color"] or PLAIN_INK, thing["id"] or "", thing["size"])
    for room in prefab.rooms if isinstance(prefab, Host) else ():
        picture.tint([room.rect], _FAULT if room.fault else _ROOM, 36, outline=True)
        for link in room.links:
            picture.tint([link.tunnel], _FAULT if link.fault else _ROOM, 150)
    return picture


def difference_picture(library: Snapshot, before: Prefab | None, after: Prefab | None) -> Image.Image:
    """Two versions of a prefab side by side, with the cells and rooms that differ marked on both."""
    versions = [prefab for prefab in (before, after) if prefab]
    longest = max(max(prefab.drawing.bits.width, prefab.drawing.bits.height) for prefab in versions)
    marks = [_marks(prefab) for prefab in versions]
    images = []
    for prefab in versions:
        picture = prefab_picture(prefab, library, max(2, min(28, 450 // (longest + 2))))
        margin = 0 if isinstance(prefab, Quadrant) else 1
        changed = {rect for rect, _ in marks[0] ^ marks[-1]}
        picture.tint([rect.moved(margin, margin) for rect in changed], _CHANGED, 70, outline=True)
        images.append(picture.image)
    gap = 16
    size = sum(image.width + gap for image in images) - gap, max(image.height for image in images)
    sheet = Image.new("RGBA", size)
    sheet.paste(images[0], (0, 0))
    sheet.paste(images[-1], (size[0] - images[-1].width, 0))
    return sheet


def _marks(prefab: Prefab) -> set[tuple[Rect, str]]:
    """Every cell, room and link of a prefab, each with its rectangle, for comparing two versions."""
    marks = {
        (Rect(x, y, 1, 1), f"{glyph} {prefab.spec.legend.get(glyph)}")
        for y, row in enumerate(prefab.drawing.rows)
        for x, glyph in enumerate(row)
        if glyph != " "
    }
    for room in prefab.rooms if isinstance(prefab, Host) else ():
        marks |= {(room.rect, "room"), *((link.tunnel, "link") for link in room.links)}
    return marks


def card_picture(level: Mapping[str, Any], step: int | None, art: Art | None) -> Image.Image:
    """The level after `step` steps of its trace, at the size that chat programs show a link's picture."""
    card = Image.new("RGB", CARD_SIZE, BACKDROP)
    cell = min(CARD_SIZE[0] // level["width"], CARD_SIZE[1] // level["height"])
    image = level_picture(level if step is None else level_after(level, step), cell, art).image
    card.paste(image, ((card.width - image.width) // 2, (card.height - image.height) // 2))
    return card
