"""Pictures of what a newcomer reads first: the README, the tutorial, the worked answers and the monastery."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

import undercroft
from scripts.pictures.maps import captioned, column_of, drawn, row_of
from scripts.pictures.screens import browsing, shot
from tests.support.answers import ANSWERS, library_with
from tests.support.branching import levels_by_place
from tests.support.monastery import MONASTERY
from tests.support.server import UNDERCROFT, launch_chromium, serving
from tests.support.tutorial import Reader
from undercroft.formats.text import BACKDROP
from undercroft.store.disk.creation import create_library

FLOW, RECIPE, SEED, DEPTH = "cloister", "monastery", 1, 4


def graph_beside_its_level() -> Image.Image:
    with TemporaryDirectory() as scratch:
        create_library(folder := Path(scratch), RECIPE)
        library = undercroft.load(folder)
        level = library.generate(RECIPE, SEED, DEPTH).to_dict()
        assert level["flow"]["id"] == FLOW
        whole = drawn(level, 10, library=library)
        with serving(folder, command=UNDERCROFT) as url, browsing(url, folder) as bench:
            bench.page.set_viewport_size({"width": 1280, "height": whole.height + 106})
            bench.open(f"edit/flows/{FLOW}")
            graph = shot(bench, ".graph")
    return row_of([captioned(graph, "The graph that you draw"), captioned(whole, "One seed's level")])


def first_flow() -> Image.Image:
    with (
        TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        Reader(launch_chromium(playwright), Path(scratch)) as reader,
    ):
        reader.follow(1, 2, 3)
        return shot(reader.bench)


def run_of_every_answer() -> Image.Image:
    with TemporaryDirectory() as scratch:
        library = library_with(ANSWERS, Path(scratch))
        notes = {1: "safe", 3: "a shop", 4: "a lock", 5: "fixed", 7: "a shop", 8: "the boss"}
        images = [
            captioned(
                ImageOps.pad(drawn(level, 4, library=library), (240, 120), color=BACKDROP),
                f"Depth {depth}: {notes[depth]}" if depth in notes else f"Depth {depth}",
            )
            for depth, level in enumerate(library.run("delve", 1).to_dict()["levels"], 1)
        ]
    return column_of([row_of(images[:4]), row_of(images[4:])], 4)


def monastery() -> Image.Image:
    library = undercroft.load(MONASTERY)
    levels = levels_by_place(library.run("monastery", 1).to_dict())

    def level(words: str, depth: int, branch: str | None = None) -> Image.Image:
        return captioned(drawn(levels[branch, depth], 8, library=library), words)

    upper = [level("1: the garth", 1), level("4: a cloister, with its library and its flooded wing", 4)]
    lower = [level("7: caves", 7), level("The ossuary", 1, "ossuary")]
    floors = column_of([level("5: the chapterhouse", 5), level("10: the sanctum", 10)], 4)
    return column_of([row_of(upper), row_of([*lower, floors])], 4)
