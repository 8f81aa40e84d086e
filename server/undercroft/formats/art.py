"""The game's own tileset, cut into sprites."""

from io import BytesIO
from typing import Any

from PIL import Image

from undercroft.core.memo import kept
from undercroft.core.problems import ContentError
from undercroft.library.snapshot import Snapshot
from undercroft.library.tileset import Sheet, sheet_of


class Art:
    def __init__(self, library: Snapshot, sheet: Sheet) -> None:
        manifest = library.require_manifest()
        self.sheet, self.size = sheet, sheet.spec.size
        self.tiles, self.things = (
            {
                name: spec.sprite
                for name, spec in specs.items()
                if spec.sprite is not None and spec.sprite < sheet.sprites
            }
            for specs in (manifest.tiles, manifest.things)
        )
        try:
            self._image = Image.open(BytesIO(sheet.raw), formats=["PNG"]).convert("RGBA")
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            message = f"The tileset {sheet.spec.image} is damaged: {error}. Mend it, or ask for glyphs."
            raise ContentError("bad-tileset", message) from None

    @staticmethod
    def of(library: Snapshot) -> "Art | None":
        return _art_of(library)

    def sprite(self, index: int, side: int | None = None) -> Image.Image:
        x, y = self.sheet.corner(index)
        image = self._image.crop((x, y, x + self.size, y + self.size))
        if side in (None, self.size):
            return image
        return image.resize((side, side), Image.Resampling.NEAREST if side > self.size else Image.Resampling.BOX)

    def to_dict(self) -> dict[str, Any]:
        """The sprites' size and places, for a page to draw with."""
        return {
            "size": self.size,
            "tiles": {name: self.sheet.corner(index) for name, index in self.tiles.items()},
            "things": {name: self.sheet.corner(index) for name, index in self.things.items()},
        }


@kept()
def _art_of(library: Snapshot) -> Art | None:
    sheet = sheet_of(library)
    return Art(library, sheet) if isinstance(sheet, Sheet) else None
