"""Times the editor in Chromium beside the first release's: from a stroke to its cell, and to its level in the preview.

Run `python -m benchmarks.live_preview` in a clone, after `scripts/test`. The exit status is 1 if a target is missed.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles
from time import sleep
from typing import Any, NamedTuple

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.report import Report
from benchmarks.strokes import BareCanvas, Cell, Editor
from tests.support.bench import Bench
from tests.support.server import environment, launch_chromium, server_process
from undercroft.store.disk.creation import create_library

BASELINE = "bcbcaef"
PROJECT = Path(__file__).parents[1]
ROUNDS = 4
LARGE_LIBRARY = 400
CASES: dict[str, tuple[str, list[Cell]]] = {
    "quadrant": ("quadrants/ring-cistern", [(24, 29), (25, 29), (26, 29), (27, 29)]),
    "encounter": ("encounters/prison", [(3, 4), (4, 4), (5, 4), (6, 4)]),
}


class Setting(NamedTuple):
    name: str
    is_surveying: bool = False
    is_large: bool = False
    has_art: bool = False
    """Today's version then gets today's starter. Otherwise both have the baseline's."""


SETTINGS = [
    Setting("starter"),
    Setting("survey", is_surveying=True),
    Setting("large", is_large=True),
    Setting("art", has_art=True),
]


def enlarge(folder: Path) -> None:
    originals = sorted([*folder.glob("quadrants/*.toml"), *folder.glob("encounters/*.toml")])
    for number in range(LARGE_LIBRARY - len(originals)):
        original = originals[number % len(originals)]
        shutil.copy(original, original.with_stem(f"{original.stem}-{number}"))


@contextmanager
def served(code: Path, folder: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "undercroft", "serve", str(folder), "--port", "0"]
    with server_process(command, environment() | {"PYTHONPATH": str(code / "server")}) as (_, url):
        yield url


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


def report_times(report: Report, what: str, before: list[float], now: list[float], bare: list[float]) -> None:
    report.target(f"{what} p95 / {BASELINE}'s", p95(now) / p95(before), 0.5)
    print(f"  p95 {p95(now):.0f} ms against {p95(before):.0f}, median {median(now):.0f} against {median(before):.0f}")
    print(f"  a bare canvas: p95 {p95(bare):.0f} ms, or {p95(bare) / p95(before):.2f} of {BASELINE}'s")


def compare(browser: Any, baseline: Path, scratch: Path, setting: Setting, report: Report) -> None:
    """They take turns, so that all meet the same machine."""
    folders = [shutil.copytree(baseline / "prefabs", scratch / f"{setting.name}-{side}") for side in ("old", "new")]
    if setting.has_art:
        create_library(scratch / "today")
        folders[1] = scratch / "today"
    for folder in folders if setting.is_large else ():
        enlarge(folder)
    sleep(2.5)  # Files this fresh are read again on every look, as no designer's would be.
    with served(baseline, folders[0]) as old_url, served(PROJECT, folders[1]) as new_url:
        for name, (ref, cells) in CASES.items():
            with (
                Bench(browser, old_url, folders[0]) as old_bench,
                Bench(browser, new_url, folders[1]) as new_bench,
                Bench(browser, new_url, folders[1]) as bare_bench,
            ):
                old, new = Editor(old_bench, ref, cells), Editor(new_bench, ref, cells)
                bare = BareCanvas(bare_bench)
                for page in [old, new, bare] * ROUNDS:
                    with ExitStack() as meanwhile:
                        if setting.is_surveying:
                            meanwhile.enter_context(surveying(page.bench.url))
                        page.paint()
                report_times(
                    report, f"{setting.name}, {name}: preview", old.to_preview, new.to_preview, bare.to_preview
                )
                report_times(report, f"{setting.name}, {name}: cell", old.to_cell, new.to_cell, bare.to_cell)


def main() -> None:
    """The arguments name the settings to time; without any, all."""
    report = Report()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        archive, baseline, browser = Path(scratch, "old.zip"), Path(scratch, "baseline"), launch_chromium(playwright)
        subprocess.run(["git", "archive", "--output", archive, BASELINE], cwd=PROJECT, check=True)
        shutil.unpack_archive(archive, baseline)
        for setting in SETTINGS:
            if setting.name in sys.argv[1:] or not sys.argv[1:]:
                compare(browser, baseline, Path(scratch), setting, report)
    report.finish()


if __name__ == "__main__":
    main()
