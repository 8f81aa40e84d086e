"""Pages on which strokes are timed, from the input event of the last cell to the frame that shows its level."""

from time import sleep
from typing import Any

WARM_UP = 4
QUIET_SECONDS = 0.1
"""The driver keeps still for this long after a stroke, so that it does not take a core from what it times."""
Cell = tuple[int, int]

# The probe watches from inside the page, so that no round trip of the driver is counted.
_PROBE = """() => {
    const live = document.querySelector(".live");
    let [pointerAt, editedAt] = [0, 0];
    const canvas = document.querySelector(".easel canvas");
    for (const type of ["pointerdown", "pointerrawupdate", "pointermove"]) {
        canvas.addEventListener(type, (event) => { pointerAt = event.timeStamp; }, true);
    }
    // Every edit stashes the draft, which tells an edit from a move within one cell.
    const setItem = Storage.prototype.setItem;
    Storage.prototype.setItem = function (...pair) {
        editedAt = pointerAt;
        return setItem.apply(this, pair);
    };
    const afterFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const delays = [];
    [live.querySelector("figure") ?? live, live].forEach((element, index) => {
        new MutationObserver(() => {
            if (element.ariaBusy === "false") delays[index] = afterFrame().then(() => performance.now() - editedAt);
        }).observe(element, { attributeFilter: ["aria-busy"] });
    });
    window.settled = async () => {
        while (document.querySelector('[aria-busy="true"]')) await new Promise((done) => setTimeout(done, 10));
        return [...(await Promise.all(delays)), live.querySelector("canvas")?.dataset.digest];
    };
}"""

# A name of its own makes each stroke's drafts new to the server, so that no cache answers for it.
_PREPARE = """([tile, name]) => {
    [...document.querySelectorAll(".swatch *")].find((label) => label.textContent === tile).closest(".swatch").click();
    const input = document.querySelector('.inspector input[aria-label="Name"]');
    input.value = name;
    input.dispatchEvent(new Event("input"));
    return settled();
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
    """The times are in milliseconds: to the first level of the preview, and to all that it shows."""

    def __init__(self, bench: Any, positions: list[tuple[float, float]]) -> None:
        self.bench, self._positions = bench, positions
        self.to_first: list[float] = []
        self.to_all: list[float] = []
        self._digests: list[str | None] = []
        bench.page.evaluate(_PROBE)
        self.paint(WARM_UP)
        self.to_first, self.to_all = [], []

    def paint(self, strokes: int) -> None:
        for _ in range(strokes):
            self._stroke()

    def _stroke(self) -> None:
        mouse = self.bench.page.mouse
        mouse.move(*self._positions[0])
        mouse.down()
        for position in self._positions[1:]:
            mouse.move(*position)
        mouse.up()
        sleep(QUIET_SECONDS)
        to_first, to_all, digest = self.bench.page.evaluate("settled()")
        self.to_first.append(to_first)
        self.to_all.append(to_all)
        self._digests.append(digest)


class Editor(TimedPage):
    """The editor, open on one drawing. Its strokes paint the same cells with two tiles in turn."""

    def __init__(self, bench: Any, ref: str, cells: list[Cell]) -> None:
        bench.open(f"edit/{ref}")
        bench.tab("Properties")
        super().__init__(bench, [bench.position(cell) for cell in cells])

    def _stroke(self) -> None:
        number = len(self._digests)
        self.bench.page.evaluate(_PREPARE, [("grating", "rubble")[number % 2], f"stroke {number}"])
        super()._stroke()
        if self._digests[-1] in self._digests[-2:-1] or len(set(self._digests)) > 2:
            raise SystemExit("the preview did not follow the strokes")


class BareCanvas(TimedPage):
    """What the machine takes with no editor: each cell is one rectangle, and asks for a garrison that is not drawn."""

    def __init__(self, bench: Any) -> None:
        bench.open("api/v1/state")
        bench.page.evaluate(_BARE_CANVAS)
        super().__init__(bench, [(x, 60) for x in (40, 60, 80, 100)])
