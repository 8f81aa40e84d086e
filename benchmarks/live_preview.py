"""Times the editor's live preview in Chromium: from a stroke's last cell to the frame that shows its level.

Run `python -m benchmarks.live_preview` after `scripts/test`. The exit status is 1 if a target is missed.
"""

import shutil
import tempfile
from pathlib import Path
from statistics import median, quantiles
from time import sleep
from typing import Any

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.report import Report
from tests.support.bench import Bench
from tests.support.server import launch_chromium, serving
from undercroft.store.creation import create_library

STROKES = 60
WARM_UP = 6
LARGE_LIBRARY = 400
TARGET_MS = 100
QUIET_SECONDS = 0.25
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
    for (const type of ["pointerdown", "pointermove"]) {
        addEventListener(type, (event) => { pointerAt = event.timeStamp; }, true);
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


def time_strokes(bench: Any, ref: str, cells: list[Cell]) -> tuple[list[float], list[float]]:
    """Milliseconds to the preview for each stroke, and to the painted cell for each edit."""
    page = bench.page
    bench.open(f"edit/{ref}")
    page.evaluate(_PROBE)
    positions = [bench.position(cell) for cell in cells]
    digests, delays = set(), []
    for stroke in range(WARM_UP + STROKES):
        bench.pick(("grating", "rubble")[stroke % 2])
        page.mouse.move(*positions[0])
        page.mouse.down()
        for position in positions[1:]:
            page.mouse.move(*position)
        page.mouse.up()
        sleep(QUIET_SECONDS)
        digests.add(bench.digest())
        delays.append(page.evaluate("latest"))
        # A name of its own makes the next drafts new to the server, so that no cache answers for it.
        bench.tab("Properties")
        bench.field("Name").fill(f"stroke {stroke}")
        bench.settle()
    if len(digests) != 2:
        raise SystemExit("the preview did not follow the strokes")
    return delays[WARM_UP:], page.evaluate("timings.paint")


def enlarge(folder: Path) -> None:
    originals = sorted([*folder.glob("quadrants/*.toml"), *folder.glob("encounters/*.toml")])
    for number in range(LARGE_LIBRARY - len(originals)):
        original = originals[number % len(originals)]
        shutil.copy(original, original.with_stem(f"{original.stem}-{number}"))


def time_cases(bench: Any, setting: str, report: Report, medians: dict[str, float]) -> None:
    for name, (ref, cells) in CASES.items():
        delays, paints = time_strokes(bench, ref, cells)
        report.target(f"{setting}, {name}: preview p95 (ms)", quantiles(delays, n=20)[-1], TARGET_MS)
        report.figure("  preview median (ms)", median(delays))
        report.figure("  median / the starter's", median(delays) / medians.setdefault(name, median(delays)))
        report.figure("  painted cell p95 (ms)", quantiles(paints, n=20)[-1])


def main() -> None:
    report = Report()
    medians: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder, browser = Path(scratch), launch_chromium(playwright)
        create_library(folder)
        with serving(folder) as url, Bench(browser, url, folder) as bench:
            time_cases(bench, "starter", report, medians)
            job = httpx.post(f"{url}api/v1/jobs", json={"recipe": "garrison", "seeds": "1..100000"}, trust_env=False)
            time_cases(bench, "in a survey", report, medians)
            progress = httpx.get(job.headers["location"], trust_env=False).json()["progress"]
            report.figure("  seeds surveyed meanwhile", progress["done"])
        enlarge(folder)
        sleep(2.5)  # Files this fresh are read again on every look, as no designer's 400 would be.
        with serving(folder) as url, Bench(browser, url, folder) as bench:
            time_cases(bench, f"{LARGE_LIBRARY} prefabs", report, medians)
    report.finish()


if __name__ == "__main__":
    main()
