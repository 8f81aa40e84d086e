"""The starter library's tileset. `python -m scripts.tileset` draws it and numbers its sprites in `library.toml`."""

from scripts.tileset.sheet import tileset_image

__all__ = ["tileset_image"]
