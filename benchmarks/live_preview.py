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
from tests.support.bench import Bench
from tests.support.server import environment, launch_chromium, server_process
from undercroft.store.creation import create_library

BASELINE = "bcbcaef"
PROJECT = Path(__file__).parents[1]
ROUNDS = 4
STROKES_PER_ROUND = 15
WARM_UP = 4
LARGE_LIBRARY = 400
QUIET_SECONDS = 0.2
"""The driver keeps still for this long after a stroke, so that it does not take a core from what it times."""
Cell = tuple[int, int]
CASES: dict[str, tuple[str, list[Cell]]] = {
    "quadrant": ("quadrants/ring-cistern", [(24, 29), (25, 29), (26, 29), (27, 29)]),
    "encounter": ("encounters/prison", [(3, 4), (4, 4), (5, 4), (6, 4)]),
}

# Watches from inside the page, so that no round trip of the driver is counted.
_PROBE = """() => {
    const live = document.querySelector(".live");
    window.timings = { paint: [] };
    let editedAt = 0;
    const setItem = Storage.prototype.setItem;
    let pointerAt = 0;
    const canvas = document.querySelector(".easel canvas");
    for (const type of ["pointerdown", "pointerrawupdate", "pointermove"]) {
        canvas.addEventListener(type, (event) => { pointerAt = event.timeStamp; }, true);
    }
    // Every edit stashes the draft, which tells an edit from a move within one cell.
    Storage.prototype.setItem = function (...pair) {
        if (editedAt !== pointerAt) {
            const at = (editedAt = pointerAt);
            requestAnimationFrame(() => setTimeout(() => timings.paint.push(performance.now() - at)));
        }
        return setItem.apply(this, pair);
    };
    new MutationObserver(() => {
        if (live.ariaBusy !== "false") return;
        requestAnimationFrame(() => setTimeout(() => { window.latest = performance.now() - editedAt; }));
    }).observe(live, { attributeFilter: ["aria-busy"] });
}"""


class Editor:
    """One version's editor, open on one drawing. Its times are in milliseconds."""

    def __init__(self, bench: Any, ref: str, cells: list[Cell]) -> None:
        self.bench, self._strokes = bench, 0
        bench.open(f"edit/{ref}")
        bench.page.evaluate(_PROBE)
        self._positions = [bench.position(cell) for cell in cells]
        self._digests: set[str] = set()
        for _ in range(WARM_UP):
            self._stroke()
        bench.page.evaluate("timings.paint = []")
        self.to_preview: list[float] = []

    def paint(self) -> None:
        self.to_preview += [self._stroke() for _ in range(STROKES_PER_ROUND)]
        if len(self._digests) != 2:
            raise SystemExit("the preview did not follow the strokes")

    @property
    def to_cell(self) -> list[float]:
        return list(self.bench.page.evaluate("timings.paint"))

    def _stroke(self) -> float:
        bench, page = self.bench, self.bench.page
        self._strokes += 1
        bench.pick(("grating", "rubble")[self._strokes % 2])
        page.mouse.move(*self._positions[0])
        page.mouse.down()
        for position in self._positions[1:]:
            page.mouse.move(*position)
        page.mouse.up()
        sleep(QUIET_SECONDS)
        self._digests.add(bench.digest())
        delay = float(page.evaluate("latest"))
        # A name of its own makes the next drafts new to the server, so that no cache answers for it.
        bench.tab("Properties")
        bench.field("Name").fill(f"stroke {self._strokes}")
        bench.settle()
        return delay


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


def report_times(report: Report, what: str, before: list[float], now: list[float]) -> None:
    report.target(f"{what} p95 / {BASELINE}'s", p95(now) / p95(before), 0.5)
    print(f"  p95 {p95(now):.0f} ms against {p95(before):.0f}, median {median(now):.0f} against {median(before):.0f}")


def compare(browser: Any, baseline: Path, scratch: Path, setting: Setting, report: Report) -> None:
    """The two take turns, so that both meet the same machine."""
    folders = [shutil.copytree(baseline / "prefabs", scratch / f"{setting.name}-{side}") for side in ("old", "new")]
    if setting.has_art:
        create_library(scratch / "today")
        folders[1] = scratch / "today"
    for folder in folders if setting.is_large else ():
        enlarge(folder)
    sleep(2.5)  # Files this fresh are read again on every look, as no designer's would be.
    with served(baseline, folders[0]) as old_url, served(PROJECT, folders[1]) as new_url:
        for name, (ref, cells) in CASES.items():
            with Bench(browser, old_url, folders[0]) as old_bench, Bench(browser, new_url, folders[1]) as new_bench:
                old, new = Editor(old_bench, ref, cells), Editor(new_bench, ref, cells)
                for editor in [old, new] * ROUNDS:
                    with ExitStack() as meanwhile:
                        if setting.is_surveying:
                            meanwhile.enter_context(surveying(editor.bench.url))
                        editor.paint()
                report_times(report, f"{setting.name}, {name}: preview", old.to_preview, new.to_preview)
                report_times(report, f"{setting.name}, {name}: cell", old.to_cell, new.to_cell)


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
