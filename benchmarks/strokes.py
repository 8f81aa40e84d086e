"""Pages on which strokes are timed, from an input event to its cell and from the last cell to its level."""

from time import sleep
from typing import Any

STROKES_PER_ROUND = 15
WARM_UP = 4
QUIET_SECONDS = 0.2
"""The driver keeps still for this long after a stroke, so that it does not take a core from what it times."""
Cell = tuple[int, int]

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

_BARE_CANVAS = """async () => {
    const { lane } = await import("/static/lib/lane.js");
    document.body.innerHTML = '<div class="easel"><canvas></canvas></div><p class="live"></p>';
    const [canvas, live] = [document.querySelector("canvas"), document.querySelector(".live")];
    let seed = Date.now();
    const ask = async () => (await fetch(`/api/v1/generate?recipe=garrison&seed=${seed++}`)).json();
    const refresh = lane(ask, (level) => { live.textContent = level.digest; }, reportError, live);
    const paint = (event) => {
        if (!event.buttons) return;
        canvas.getContext("2d").fillRect(event.offsetX, event.offsetY, 10, 10);
        localStorage.setItem("edit", "");
        refresh();
    };
    for (const type of ["pointerdown", "pointerrawupdate"]) canvas.addEventListener(type, paint);
}"""


class TimedPage:
    """Its times are in milliseconds."""

    def __init__(self, bench: Any, positions: list[tuple[float, float]]) -> None:
        self.bench, self._positions = bench, positions
        bench.page.evaluate(_PROBE)
        for _ in range(WARM_UP):
            self._stroke()
        bench.page.evaluate("timings.paint = []")
        self.to_preview: list[float] = []

    def paint(self) -> None:
        self.to_preview += [self._stroke() for _ in range(STROKES_PER_ROUND)]

    @property
    def to_cell(self) -> list[float]:
        return list(self.bench.page.evaluate("timings.paint"))

    def _stroke(self) -> float:
        """Gives the time to the preview."""
        mouse = self.bench.page.mouse
        mouse.move(*self._positions[0])
        mouse.down()
        for position in self._positions[1:]:
            mouse.move(*position)
        mouse.up()
        sleep(QUIET_SECONDS)
        self.bench.settle()
        return float(self.bench.page.evaluate("latest"))


class Editor(TimedPage):
    """One version's editor, open on one drawing."""

    def __init__(self, bench: Any, ref: str, cells: list[Cell]) -> None:
        self._strokes = 0
        self._digests: set[str] = set()
        bench.open(f"edit/{ref}")
        super().__init__(bench, [bench.position(cell) for cell in cells])

    def paint(self) -> None:
        super().paint()
        if len(self._digests) != 2:
            raise SystemExit("the preview did not follow the strokes")

    def _stroke(self) -> float:
        bench = self.bench
        self._strokes += 1
        bench.pick(("grating", "rubble")[self._strokes % 2])
        delay = super()._stroke()
        self._digests.add(bench.digest())
        # A name of its own makes the next drafts new to the server, so that no cache answers for it.
        bench.tab("Properties")
        bench.field("Name").fill(f"stroke {self._strokes}")
        bench.settle()
        return delay


class BareCanvas(TimedPage):
    """What the machine takes with no editor: each cell is one rectangle, and asks for a garrison that is not drawn."""

    def __init__(self, bench: Any) -> None:
        bench.open("api/v1/state")
        bench.page.evaluate(_BARE_CANVAS)
        super().__init__(bench, [(x, 60) for x in (40, 60, 80, 100)])
