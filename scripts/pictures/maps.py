"""Pictures of levels."""

import re
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image, ImageDraw, ImageFont

import undercroft
from tests.support.plugins import BSP_RECIPE, EXAMPLE, TOMBS_CODE, TOMBS_RECIPE, plugins_from, write_plugin
from undercroft.core.space.geometry import Rect
from undercroft.formats.export import export
from undercroft.formats.lettering import letter
from undercroft.formats.picture import level_picture
from undercroft.formats.text import BACKDROP, PLAIN_INK

DOCS = Path(__file__).parents[2] / "docs"
GAP, CAPTION = 12, 26
Json = dict[str, Any]


def drawn(level: Json, cell: int, part: Rect | None = None, library: undercroft.Library | None = None) -> Image.Image:
    """In the starter's art, at that many pixels a cell."""
    with Image.open(BytesIO(export(level, "png", (library or undercroft.load())._snapshot).data)) as whole:
        side = whole.width // level["width"]
        x, y, width, height = part or (0, 0, level["width"], level["height"])
        cut = whole.convert("RGB").crop((x * side, y * side, (x + width) * side, (y + height) * side))
    return cut.resize((width * cell, height * cell), Image.Resampling.NEAREST if cell >= side else Image.Resampling.BOX)


def captioned(image: Image.Image, words: str) -> Image.Image:
    sheet = Image.new("RGB", (image.width, image.height + CAPTION), BACKDROP)
    sheet.paste(image, (0, CAPTION))
    ImageDraw.Draw(sheet).text((4, 4), words, PLAIN_INK, ImageFont.load_default(15))
    return sheet


def row_of(images: Sequence[Image.Image], gap: int = GAP) -> Image.Image:
    size = sum(each.width + gap for each in images) - gap, max(each.height for each in images)
    sheet, left = Image.new("RGB", size, BACKDROP), 0
    for image in images:
        sheet.paste(image, (left, 0))
        left += image.width + gap
    return sheet


def column_of(images: Sequence[Image.Image], gap: int = GAP) -> Image.Image:
    turned = [each.transpose(Image.Transpose.TRANSPOSE) for each in images]
    return row_of(turned, gap).transpose(Image.Transpose.TRANSPOSE)


def level_of(recipe: str, seed: int, depth: int = 1, **options: Any) -> Json:
    return undercroft.load().generate(recipe, seed, depth, options).to_dict()


def every_generator() -> Image.Image:
    middle = [
        captioned(drawn(level_of("dungeon", 3, 9), 5), "A dungeon, with lakes and machines"),
        captioned(drawn(level_of("town", 1), 6), "A town, drawn whole"),
    ]
    return row_of([
        captioned(drawn(level_of("garrison", 42, 3), 4), "A garrison of four drawn quadrants"),
        column_of(middle, 4),
        captioned(drawn(level_of("overworld", 42, span=[1, 2]), 4, Rect(0, 0, 64, 100)), "An endless overworld"),
        captioned(column_of([drawn(level_of("dig", 4, depth), 5) for depth in (1, 2)], 0), "A dig site"),
    ])  # fmt: skip


def example_of(page: str) -> str:
    """The first TOML file that a page of the manual shows."""
    found = re.search(r"```toml\n(.*?)```", (DOCS / f"{page}.md").read_text(encoding="utf-8"), re.DOTALL)
    assert found
    return found[1]


def rolls() -> Image.Image:
    ref, images = "encounters/crossroads", []
    library = undercroft.load().with_drafts({ref: example_of("library-format")})
    for seed in range(6):
        level = library.generate("garrison", seed, force={"prefab": ref}).to_dict()
        x, y, _, _ = next(each["rect"] for each in level["placements"] if each["prefab"] == ref)
        images.append(drawn(level, 16, Rect(x - 2, y - 2, 9, 9)))
    return row_of(images)


def garrisons() -> Image.Image:
    levels = {usage: level_of("garrison", 42, usage=usage) for usage in (0, 50, 100)}
    return row_of([captioned(drawn(level, 3), f"usage = {usage}") for usage, level in levels.items()])


def floors() -> Image.Image:
    names = ("haven", "throne-of-cables")
    recipes = {f"recipes/{name}": {"format": 1, "generator": "drawn", "floors": [name], "depths": 12} for name in names}
    library = undercroft.load().with_drafts(recipes)
    levels = {name: library.generate(name, 1, force={"prefab": f"floors/{name}"}).to_dict() for name in names}
    return row_of([captioned(drawn(level, 8), name) for name, level in levels.items()])


def population() -> Image.Image:
    library = undercroft.load().with_drafts({"recipes/den": example_of("population")})
    cases: dict[str, Json] = {"Bare": {"changes": [], "budgets": []}, "With the change and the budget": {}}
    levels = {words: library.generate("den", 1, options=options).to_dict() for words, options in cases.items()}
    return row_of([captioned(drawn(level, 12), words) for words, level in levels.items()])


def dungeons() -> Image.Image:
    return row_of([captioned(drawn(level_of("dungeon", 5, depth), 6), f"Depth {depth}") for depth in (2, 14)])


def flows() -> Image.Image:
    captions = {"priory": "Drawn, with zones and a lock", "mine": "Grown", "vault": "On a grid"}
    return row_of([captioned(drawn(level_of(recipe, 1), 5), words) for recipe, words in captions.items()])


def overworld() -> Image.Image:
    return drawn(level_of("overworld", 42, origin=[-1, 0], span=[4, 2]), 4)


def dig_sites() -> Image.Image:
    def site(seed: int, chaos: int) -> Image.Image:
        depths: list[Json] = [level_of("dig", seed, depth, chaos=chaos) | {"things": []} for depth in (1, 2, 3)]
        return column_of([level_picture(level, 3, with_start=False).image for level in depths], 0)

    return row_of([row_of([site(seed, chaos) for chaos in (0, 35, 100)], 3) for seed in (2, 3, 4, 7, 14)])


def campaign() -> Image.Image:
    images = []
    for level in undercroft.load().run("campaign", 42).to_dict()["levels"]:
        image = drawn(level, max(2, 240 // level["width"]))
        frame = Image.new("RGB", (240, image.height), BACKDROP)
        frame.paste(image, (0, 0))
        images.append(captioned(frame, f"{level['depth']}: {level['made_by']}"))
    return column_of([row_of(images[first : first + 4]) for first in (0, 4, 8)], 4)


def rows_and_cells() -> Image.Image:
    level, cell = level_of("garrison", 42, 3), 16
    x, y = (max(0, min(along - reach, 100 - 2 * reach)) for along, reach in zip(level["start"], (14, 8), strict=True))
    part = Rect(x, y, 28, 16)
    text = Image.new("RGB", (part.width * cell, part.height * cell), BACKDROP)
    for column, row in part.cells():
        text.paste(PLAIN_INK, ((column - x) * cell, (row - y) * cell), letter(level["rows"][row][column], cell))
    return row_of([captioned(text, "rows"), captioned(drawn(level, cell, part), "with tiles and things")])


def plug_in() -> Image.Image:
    with TemporaryDirectory() as site:
        code = next(EXAMPLE.glob("undercroft_*.py")).read_text(encoding="utf-8")
        with plugins_from(write_plugin(Path(site), "bsp", code)):
            library = undercroft.load().with_drafts({"recipes/bsp": BSP_RECIPE})
            return drawn(library.generate("bsp", 1).to_dict(), 8, library=library)


def tombs() -> Image.Image:
    with TemporaryDirectory() as site, plugins_from(write_plugin(Path(site), "tombs", TOMBS_CODE)):
        library = undercroft.load().with_drafts({"recipes/tombs": TOMBS_RECIPE})
        return drawn(library.generate("tombs", 0).to_dict(), 8, library=library)
