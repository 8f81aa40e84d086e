"""Holds a page, and each of its tabs, to what every screen and every keyboard needs."""

from pathlib import Path

SIZES = {390: 844, 960: 640, 1920: 1080}
AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
_FAULTS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8").rstrip().removesuffix(";")
_RUN_AXE = """async () => {
    const runOnly = ["wcag2a", "wcag21a", "wcag2aa", "wcag21aa"];
    const options = { runOnly, resultTypes: ["violations"], selectors: false };
    const { violations } = await axe.run(document.querySelector("dialog[open]") ?? document, options);
    return violations.map(({ id, nodes }) => `${id}: ${nodes.length} such as ${nodes[0].html.slice(0, 120)}`);
}"""
_UNREADABLE = """(elements) => elements.flatMap((element) => {
    const box = element.getBoundingClientRect();
    const pen = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: getComputedStyle(element).font });
    const chosen = element.selectedOptions?.[0].text;
    const text = chosen ?? element.innerText;
    const arrowAndPadding = 30;
    const needed = chosen ? pen.measureText(chosen).width + arrowAndPadding : element.scrollWidth - 1;
    const overlaps = (other) => Math.min(box.right, other.right) - Math.max(box.left, other.left) > 1
        && Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 1;
    const faults = {
        "is cut off": needed > element.clientWidth || box.right > innerWidth,
        "is squeezed": text.length > 40 && box.width < 160,
        "overlaps another": elements.some((other) => other !== element && overlaps(other.getBoundingClientRect())),
    };
    return Object.keys(faults).filter((fault) => faults[fault]).map((fault) => `${text.slice(0, 40)} ${fault}`);
})"""


def faults_on_screen(bench):
    """At each width, and then by axe-core. It leaves the page wide."""
    page, faults = bench.page, []
    for width, height in SIZES.items():
        page.set_viewport_size({"width": width, "height": height})
        bench.settle()
        faults += [f"at {width} px, {fault}" for fault in page.evaluate(_FAULTS)[:6]]
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    return faults + page.evaluate(_RUN_AXE)


def faults_of_tabs(bench, look=faults_on_screen):
    """By the label of each tab that can be got to, the tabs within tabs first."""
    faults, seen = {}, set()
    while True:
        bench.settle()
        tabs = bench.page.locator("[role=tab]:visible")
        states = tabs.evaluate_all("all => all.map((tab) => [tab.textContent, tab.ariaSelected === 'true'])")
        chosen = [label for label, is_chosen in states if is_chosen]
        faults[" / ".join(chosen)] = look(bench)
        seen.update(chosen)
        waiting = [index for index, (label, _) in enumerate(states) if label not in seen]
        if not waiting:
            return faults
        tabs.nth(waiting[-1]).click()


def assert_readable(bench, selector, *widths):
    """At each width, no element that matches is cut off, squeezed into a thin column or covered by another."""
    for width in widths:
        bench.page.set_viewport_size({"width": width, "height": 800})
        bench.settle()
        elements = bench.page.locator(selector).locator("visible=true")
        assert elements.count()
        faults = elements.evaluate_all(_UNREADABLE)
        assert not faults, f"at {width} px: {faults}"
