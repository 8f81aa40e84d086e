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
