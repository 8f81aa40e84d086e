"""Writes the picture, and the keys of `library.toml` that point into it."""

from PIL import Image

from scripts.tileset.manifest import MANIFEST, PICTURE, with_sprites
from scripts.tileset.sheet import Sheet


def is_saved(image: Image.Image) -> bool:
    """By its pixels, since another zlib may pack the same ones into other bytes."""
    try:
        with Image.open(PICTURE) as saved:
            return (saved.size, saved.tobytes()) == (image.size, image.tobytes())
    except OSError:
        return False


def main() -> None:
    text = MANIFEST.read_text(encoding="utf-8")
    sheet = Sheet(text)
    if not is_saved(image := sheet.image()):
        PICTURE.parent.mkdir(exist_ok=True)
        image.save(PICTURE, optimize=True)
    if (numbered := with_sprites(text, sheet.keys)) != text:
        MANIFEST.write_text(numbered, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
