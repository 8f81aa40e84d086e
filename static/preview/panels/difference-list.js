import { whenChanged } from "../../lib/question.js";
import { button, fill, h } from "../../lib/ui/dom.js";

/** @typedef {{what: string, text: string, cells: Point[]}} Difference */

const MARGIN = 7;
const MOST_ZOOM = 28;

/** Lists how two levels differ. Choosing one difference brings it into view, and a lone one is shown at once. */
export class DifferenceList {
  #list = h("ul");
  element = h("section", { class: "panel differences" }, h("h2", {}, "Differences"), this.#list);

  /** @param {import("../../canvas/viewport.js").Viewport} viewport */
  constructor(viewport) {
    this.viewport = viewport;
  }

  show = whenChanged((/** @type {Difference[]} */ differences) => {
    this.element.hidden = !differences.length;
    const buttons = differences.map(({ text, cells }, index) =>
      button(text, () => {
        for (const [place, each] of buttons.entries()) each.ariaCurrent = String(place === index);
        this.#zoomTo(cells);
      }),
    );
    fill(
      this.#list,
      buttons.map((each) => h("li", {}, each)),
    );
    if (buttons.length === 1) requestAnimationFrame(() => buttons[0].click());
  });

  /** @param {Difference["cells"]} cells */
  #zoomTo(cells) {
    const { viewport } = this;
    if (!cells.length) return viewport.fit();
    const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
      cells.reduce(([low, high], cell) => [Math.min(low, cell[axis]), Math.max(high, cell[axis] + 1)], [Infinity, 0]),
    );
    const { clientWidth, clientHeight } = viewport.canvas;
    const zoom = Math.min(
      clientWidth / (right - left + 2 * MARGIN),
      clientHeight / (bottom - top + 2 * MARGIN),
      MOST_ZOOM,
    );
    viewport.lookAt([(left + right) / 2, (top + bottom) / 2], zoom);
  }
}
