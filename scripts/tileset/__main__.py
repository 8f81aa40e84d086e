"""Writes each picture, and the keys of the starter's `library.toml` that point into its own."""

from scripts.tileset.manifest import MANIFEST, with_sprites
from scripts.tileset.monastery import monastery_sheet
from scripts.tileset.starter import starter_sheet


def main() -> None:
    starter = starter_sheet()
    for sheet in (starter, monastery_sheet()):
        if not sheet.is_saved():
            sheet.path.parent.mkdir(parents=True, exist_ok=True)
            sheet.image().save(sheet.path, optimize=True)
    text = MANIFEST.read_text(encoding="utf-8")
    if (numbered := with_sprites(text, starter.keys)) != text:
        MANIFEST.write_text(numbered, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
