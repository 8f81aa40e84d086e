"""The game's own tileset, cut into sprites."""

from base64 import b64decode, b64encode
from collections.abc import Collection, Mapping
from io import BytesIO
from math import ceil
from typing import Any

from PIL import Image

from undercroft.core.memo import kept
from undercroft.core.problems import ContentError
from undercroft.formats.format import Style
from undercroft.formats.tiling import TileArt
from undercroft.library.art.tileset import Sheet, Unusable, sheets_of, square_side
from undercroft.library.models.schema import SheetSpec
from undercroft.library.models.sprites import Sprites
from undercroft.library.snapshot import Snapshot

_DATA_URL = "data:image/png;base64,"
_PACKED_COLUMNS = 16


class Art:
    def __init__(self, sheet: Sheet, tiles: Mapping[str, TileArt], things: Mapping[str, int]) -> None:
        self.sheet, self.size, self.tiles, self.things = sheet, sheet.spec.size, tiles, things
        self._image = _decoded(sheet)

    @staticmethod
    @kept()
    def of(library: Snapshot) -> "Art | None":
        sheets = sheets_of(library)
        if not sheets or isinstance(sheets, Unusable):
            return None
        sheet, manifest = _as_one(sheets), library.require_manifest()
        tiles = {
            name: TileArt(tile.sprite, tuple(tile.joins))
            for name, tile in manifest.tiles.items()
            if tile.sprite and max(tile.sprite.numbers) < sheet.sprites
        }
        things = {
            name: thing.sprite
            for name, thing in manifest.with_doubles.items()
            if thing.sprite is not None and thing.sprite < sheet.sprites
        }
        return Art(sheet, tiles, things)

    def sprite(self, index: int, size: tuple[int, int] | None = None) -> Image.Image:
        x, y = self.sheet.corner(index)
        image = self._image.crop((x, y, x + self.size, y + self.size))
        if size is None or size == image.size:
            return image
        return image.resize(size, Image.Resampling.NEAREST if min(size) >= self.size else Image.Resampling.BOX)

    def with_retired(self, earlier: "Art", tile_ids: Collection[str], thing_ids: Collection[str]) -> "Art":
        """Adds the sprites that earlier art gave these tiles and things, cut from its own picture to this size."""
        tiles = {name: art for name, art in earlier.tiles.items() if name in tile_ids}
        things = {name: index for name, index in earlier.things.items() if name in thing_ids}
        used = sorted({*things.values(), *(number for art in tiles.values() for number in art.sprites.numbers)})
        places, buffer = {number: place for place, number in enumerate(used, self.sheet.sprites)}, BytesIO()
        sheet = self.sheet._replace(sprites=self.sheet.sprites + len(used))
        image = self._image.crop((0, 0, self._image.width, sheet.corner(sheet.sprites - 1)[1] + self.size))
        for number, place in places.items():
            image.paste(earlier.sprite(number, (self.size, self.size)), sheet.corner(place))
        image.save(buffer, "PNG", compress_level=1)
        all_tiles = {
            name: TileArt(sprites._replace(numbers=tuple(places[number] for number in sprites.numbers)), joins)
            for name, (sprites, joins) in tiles.items()
        }
        for name, (sprites, joins) in self.tiles.items():
            # A tile that has stayed goes on joining the retired ones that it joined.
            joined = earlier.tiles[name].joins if name in earlier.tiles else ()
            all_tiles[name] = TileArt(sprites, (*joins, *(other for other in joined if other in tile_ids)))
        all_things = {**self.things, **{name: places[number] for name, number in things.items()}}
        return Art(sheet._replace(raw=buffer.getvalue()), all_tiles, all_things)

    def to_dict(self) -> dict[str, Any]:
        """Describes the art for a page. `tiles` and `things` give the corner of each one's first sprite."""
        sheet = self.sheet
        return {
            "size": self.size,
            "margin": sheet.spec.margin,
            "spacing": sheet.spec.spacing,
            "columns": sheet.columns,
            "count": sheet.sprites,
            "tiles": {name: sheet.corner(art.sprites.numbers[0]) for name, art in self.tiles.items()},
            "things": {name: sheet.corner(index) for name, index in self.things.items()},
            "sets": {name: art.sprites._asdict() | {"joins": art.joins} for name, art in self.tiles.items()},
        }

    def packed(self, tile_ids: Collection[str], thing_ids: Collection[str]) -> dict[str, Any] | None:
        """Returns `to_dict` plus a `picture` of only these tiles' and things' sprites, or None if there are none."""
        tiles = {name: art for name, art in self.tiles.items() if name in tile_ids}
        things = {name: index for name, index in self.things.items() if name in thing_ids}
        used = sorted({*things.values(), *(number for art in tiles.values() for number in art.sprites.numbers)})
        if not used:
            return None
        places, buffer = {number: place for place, number in enumerate(used)}, BytesIO()
        sheet = _packed_sheet(self.size, b"", len(used))
        image = Image.new("RGBA", (sheet.columns * self.size, ceil(len(used) / sheet.columns) * self.size))
        for number, place in places.items():
            image.paste(self.sprite(number), sheet.corner(place))
        image.save(buffer, "PNG")
        renumbered = {
            name: TileArt(
                sprites._replace(numbers=tuple(places[number] for number in sprites.numbers)),
                tuple(other for other in joins if other in tile_ids),
            )
            for name, (sprites, joins) in tiles.items()
        }
        art = Art(sheet._replace(raw=buffer.getvalue()), renumbered, {name: places[n] for name, n in things.items()})
        return art.to_dict() | {"picture": _DATA_URL + b64encode(art.sheet.raw).decode()}

    @staticmethod
    def unpacked(data: Mapping[str, Any]) -> "Art":
        size = data["size"]
        sheet = _packed_sheet(size, b64decode(data["picture"].removeprefix(_DATA_URL)), data["count"])
        tiles = {
            name: TileArt(Sprites(each["by"], tuple(each["numbers"])), tuple(each["joins"]))
            for name, each in data["sets"].items()
        }
        return Art(
            sheet, tiles, {name: y // size * sheet.columns + x // size for name, (x, y) in data["things"].items()}
        )


def art_for(style: Style) -> Art | None:
    return None if style.glyphs else Art.of(style.library)


def _decoded(sheet: Sheet) -> Image.Image:
    try:
        return Image.open(BytesIO(sheet.raw), formats=["PNG"]).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        message = f"The tileset {sheet.spec.image} is damaged: {error}. Mend it, or ask for glyphs."
        raise ContentError("bad-tileset", message) from None


def _as_one(sheets: list[Sheet]) -> Sheet:
    """One picture of square sprites that has all of these, with as many columns as the first."""
    first, side, count = sheets[0], square_side(sheets), sum(sheet.sprites for sheet in sheets)
    if len(sheets) == 1 and first.spec.sprite_size == (side, side):
        return first
    whole = Sheet(SheetSpec(image=first.spec.image, size=side), b"", first.columns, count)
    image, buffer = Image.new("RGBA", (whole.columns * side, ceil(count / whole.columns) * side)), BytesIO()
    corners = map(whole.corner, range(count))
    for sheet in sheets:
        picture, (width, height) = _decoded(sheet), sheet.spec.sprite_size
        for x, y in map(sheet.corner, range(sheet.sprites)):
            sprite = picture.crop((x, y, x + width, y + height))
            image.paste(sprite.resize((side, side), Image.Resampling.NEAREST), next(corners))
    image.save(buffer, "PNG", compress_level=1)
    return whole._replace(raw=buffer.getvalue())


def _packed_sheet(size: int, raw: bytes, count: int) -> Sheet:
    return Sheet(SheetSpec(image="shared.png", size=size), raw, _PACKED_COLUMNS, count)
