"""Times the editor in Chromium beside a bare canvas, from a stroke to its level in the live preview.

Run `python -m benchmarks.live_preview` in a clone, after `scripts/test`. The exit status is 1 if a target is missed.
"""

import shutil
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from statistics import median, quantiles
from time import sleep
from typing import Any

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.report import Report
from benchmarks.strokes import BareCanvas, Cell, Editor
from tests.support.bench import Bench
from tests.support.server import UNDERCROFT, launch_chromium, serving
from undercroft.store.disk.creation import create_library

FROZEN_STARTER = Path(__file__).parents[1] / "tests" / "fixtures" / "starter"
SETTINGS = ("starter", "survey", "large", "art")
MOST_TIMES_BARE = 1.75
ROUNDS = 4
LARGE_LIBRARY = 400
CASES: dict[str, tuple[str, list[Cell]]] = {
    "quadrant": ("quadrants/ring-cistern", [(24, 29), (25, 29), (26, 29), (27, 29)]),
    "encounter": ("encounters/prison", [(3, 4), (4, 4), (5, 4), (6, 4)]),
}


def enlarge(folder: Path) -> None:
    originals = sorted([*folder.glob("quadrants/*.toml"), *folder.glob("encounters/*.toml")])
    for number in range(LARGE_LIBRARY - len(originals)):
        original = originals[number % len(originals)]
        shutil.copy(original, original.with_stem(f"{original.stem}-{number}"))


@contextmanager
def surveying(url: str) -> Iterator[None]:
    job = httpx.post(f"{url}api/v1/jobs", json={"recipe": "garrison", "seeds": "1..100000"}, trust_env=False)
    address = job.headers["location"]
    while not httpx.get(address, trust_env=False).json()["progress"]["done"]:
        sleep(0.2)
    yield
    httpx.delete(address, trust_env=False).raise_for_status()


def p95(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]


def lay_out(setting: str, folder: Path) -> None:
    if setting == "art":
        create_library(folder)
    else:
        shutil.copytree(FROZEN_STARTER, folder)
    if setting == "large":
        enlarge(folder)
    sleep(2.5)  # Files this fresh are read again on every look, as no designer's would be.


def compare(browser: Any, folder: Path, setting: str, strokes: int, report: Report) -> None:
    """The pages take turns, so that all meet the same machine."""
    with serving(folder, command=UNDERCROFT) as url, ExitStack() as benches:
        editors = {name: Editor(benches.enter_context(Bench(browser, url, folder)), *CASES[name]) for name in CASES}
        bare = BareCanvas(benches.enter_context(Bench(browser, url, folder)))
        with surveying(url) if setting == "survey" else nullcontext():
            for page in [*editors.values(), bare] * ROUNDS:
                page.paint(strokes // ROUNDS)
    for name, editor in editors.items():
        ours, least = p95(editor.to_first), p95(bare.to_first)
        report.target(f"{setting}, {name}: p95 / the bare canvas's", ours / least, MOST_TIMES_BARE)
        print(f"  p95 {ours:.0f} ms, bare {least:.0f}, to all levels {p95(editor.to_all):.0f}", end="; ")
        print(f"median {median(editor.to_first):.0f} ms, bare {median(bare.to_first):.0f}", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=SETTINGS)
    parser.add_argument("--strokes", type=int, default=60, help="how many each page paints")
    arguments, report = parser.parse_args(), Report()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for setting in arguments.settings:
            lay_out(setting, Path(scratch, setting))
            compare(browser, Path(scratch, setting), setting, arguments.strokes, report)
    report.finish()


if __name__ == "__main__":
    main()
