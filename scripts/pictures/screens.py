"""Pictures of pages, taken in Chromium."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image
from playwright.sync_api import sync_playwright

import undercroft
from tests.support.bench import PATIENCE, Bench
from tests.support.bundles import EXAMPLES, fight_along, static_host, steps_down
from tests.support.libraries import write_library
from tests.support.monastery import MONASTERY
from tests.support.server import UNDERCROFT, launch_chromium, serving
from tests.support.tuning import ALIVE, GAMES, game_files
from undercroft.store.disk.creation import create_library

VAULT = """NAME: guarded_chest
MONS: wolf
MAP
xxxxxxxxx
x..x$x..x
x1.....1x
x.......x
xxxx+xxxx
ENDMAP
"""


@contextmanager
def browsing(url: str, folder: Path) -> Iterator[Any]:
    with sync_playwright() as playwright, Bench(launch_chromium(playwright), url, folder) as bench:
        yield bench


@contextmanager
def workbench() -> Iterator[Any]:
    with TemporaryDirectory() as scratch:
        create_library(Path(scratch))
        with serving(Path(scratch), command=UNDERCROFT) as url, browsing(url, Path(scratch)) as bench:
            yield bench


def shot(bench: Any, selector: str = "body") -> Image.Image:
    bench.page.mouse.move(0, 0)
    bench.settle()
    return Image.open(BytesIO(bench.page.locator(selector).first.screenshot()))


def editor() -> Image.Image:
    with workbench() as bench:
        bench.open("edit/encounters/prison")
        bench.tab("Legend")
        return shot(bench)


def graph_editor() -> Image.Image:
    with workbench() as bench:
        bench.page.set_viewport_size({"width": 1440, "height": 810})
        bench.open("edit/flows/priory?node=stacks")
        return shot(bench)


def step() -> Image.Image:
    with workbench() as bench:
        bench.open("preview?recipe=garrison&seed=42&step=20&overlays=rooms")
        return shot(bench)


def plot() -> Image.Image:
    with workbench() as bench:
        bench.open("preview?recipe=campaign&seed=42&view=run")
        bench.page.locator(".plot .names input").last.check()
        return shot(bench, ".plot")


def survey() -> Image.Image:
    with workbench() as bench:
        bench.open("survey?recipe=garrison&seeds=1..100&figure=kind.hostile")
        bench.survey()
        bench.page.locator(".detail .bars [role=button]").nth(8).click()
        return shot(bench)


def tuning() -> Image.Image:
    with TemporaryDirectory() as scratch:
        write_library(Path(scratch), game_files(GAMES["far too easy"], targets=[ALIVE | {"within": 15}]))
        with serving(Path(scratch), command=UNDERCROFT) as url, browsing(url, Path(scratch)) as bench:
            bench.open("edit/recipes/keep")
            bench.page.get_by_role("link", name="Tune").click()
            bench.type("Seeds to tune on", "80\n")
            bench.page.get_by_role("button", name="Accept").wait_for(timeout=5 * PATIENCE)
            return shot(bench)


def playtest() -> Image.Image:
    with workbench() as bench:
        bench.page.goto(f"{bench.url}preview?recipe=campaign&seed=3&depth=3&view=playtest&persona=explorer&turn=260")
        bench.page.locator(".ranking").wait_for(timeout=PATIENCE)
        return shot(bench)


def importing() -> Image.Image:
    with workbench() as bench:
        bench.open("")
        bench.drop(("vaults.des", VAULT))
        bench.page.locator(".import-panes img").wait_for()
        return shot(bench, "dialog")


def game() -> Image.Image:
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(EXAMPLES / "browser", Path(scratch, "game"))
        create_library(Path(scratch, "library"), "monastery")
        subprocess.run(
            [*UNDERCROFT, "bundle", "web", "--library", "library", "-o", "game/undercroft"], cwd=scratch, check=True
        )
        with static_host(folder) as url, browsing(url, folder) as bench:
            bench.page.goto(f"{url}?seed=42")
            bench.page.get_by_text("Depth 1").wait_for(timeout=PATIENCE)
            way = steps_down(undercroft.load(MONASTERY).generate("monastery", 42).to_dict())
            fight_along(bench.page, way[: len(way) // 2])
            return shot(bench, "main")
