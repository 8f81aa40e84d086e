import { reasonText } from "../../lib/reasons.js";
import { button, counted, fill, h, prose } from "../../lib/ui/dom.js";

/** @import { Decision, Step } from "../../lib/types.js" */

const ROLLS = ["vary", "thing", "shape"];
const MOST_SHOWN_OPEN = 4;

/** Lists every step of a trace, with the decisions of the current one. */
export class StepsPanel {
  element = h("ol", { class: "steps panel", "aria-label": "Steps" });
  /** @type {Step[] | undefined} */
  #trace;
  #details = h("div", { class: "decisions" });

  /** @param {(step: number) => void} chosen */
  constructor(chosen) {
    this.chosen = chosen;
  }

  /**
   * @param {Step[]} trace
   * @param {number} current counted from 1
   * @param {boolean} follow whether to scroll to it
   */
  show(trace, current, follow) {
    if (trace !== this.#trace) {
      this.#trace = trace;
      const rows = trace.map((step, index) => {
        const words = [h("small", {}, index + 1), h("span", {}, step.label)];
        const head = button(words, () => this.chosen(index + 1), { class: "entry" });
        return h("li", { class: `step-${step.step}` }, head);
      });
      fill(this.element, rows);
    }
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#details.remove();
    const row = this.element.children[current - 1];
    if (!(row instanceof HTMLElement)) return;
    const { decisions } = trace[current - 1];
    const rolls = decisions.filter(({ question }) => ROLLS.includes(question));
    fill(
      this.#details,
      decisions.filter((decision) => !rolls.includes(decision)).map(describe),
      rolls.length > 0 && h("details", {}, h("summary", {}, counted(rolls.length, "roll")), rolls.map(describe)),
    );
    row.setAttribute("aria-current", "step");
    row.append(this.#details);
    if (follow) this.element.scrollTop = row.offsetTop - 90;
  }
}

/** @param {Decision} decision */
function describe({ question, chosen, detail, rejected, at }) {
  const refusals = rejected.map((each) =>
    h(
      "li",
      {},
      h("b", {}, each.id),
      h("span", { class: "tag", title: each.reason }, reasonText(each.reason)),
      h("span", {}, prose(each.detail)),
    ),
  );
  const answer = chosen ?? (question === "pool" ? "" : "nothing");
  return h(
    "div",
    { class: "decision" },
    h(
      "div",
      {},
      h("span", { class: "question" }, question),
      h("b", {}, answer),
      at && h("small", {}, ` at ${at.join(", ")}`),
    ),
    detail && h("p", {}, prose(detail)),
    refusals.length > 0 &&
      h(
        "details",
        { open: refusals.length <= MOST_SHOWN_OPEN },
        h("summary", {}, `${refusals.length} turned down`),
        h("ul", {}, refusals),
      ),
  );
}
