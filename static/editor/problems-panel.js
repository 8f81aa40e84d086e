import { button, fill, h, prose } from "../lib/ui/dom.js";
import { explained, problemLink } from "../lib/ui/help.js";

/** Lists what `check` says of the draft. */
export class ProblemsPanel {
  element = h("ul", { class: "problems", "aria-label": "Problems" });
  #shown = "";

  /** @param {(problem: Problem) => void} reveal */
  constructor(reveal) {
    this.reveal = reveal;
  }

  /** @param {unknown} error why there is no list */
  fail(error) {
    this.#shown = "";
    fill(this.element, h("li", { class: "complaint" }, explained(error)));
  }

  /** @param {Problem[]} problems */
  show(problems) {
    if (JSON.stringify(problems) === this.#shown) return;
    this.#shown = JSON.stringify(problems);
    const rows = problems.map((problem) => {
      const words = [h("span", {}, prose(problem.message)), " ", h("span", { class: "hint" }, prose(problem.fix))];
      const roll = problem.roll.length > 0 && h("span", { class: "tag" }, "show that roll");
      const reveal = () => this.reveal(problem);
      return h(
        "li",
        { class: problem.severity },
        button([...words, roll], reveal, { class: "entry" }),
        problemLink(problem.code),
      );
    });
    fill(this.element, rows.length ? rows : h("li", { class: "fine" }, "No problems."));
  }
}
