import { editorUrl, post } from "../../lib/api.js";
import { Question } from "../../lib/question.js";
import { button, fill, h, prose } from "../../lib/ui/dom.js";
import { explained } from "../../lib/ui/help.js";

/** @typedef {{text: string, step?: number, ref?: string, cell?: number[], node?: string, edge?: number}} Reason */

/** @type {(ref: string, place: Omit<Reason, "text">) => HTMLElement} Links to a file's editor, at the place meant. */
function linkTo(ref, { cell, node, edge }) {
  /** @type {(words: string, query: Record<string, string>) => HTMLElement} */
  const link = (words, query) => h("a", { href: editorUrl(ref, query) }, `Open ${ref}${words}`);
  if (cell) return link(" at this cell", { cell: cell.join(",") });
  if (node) return link(" at this node", { node });
  return edge === undefined ? link("", {}) : link(" at this edge", { picked: `edges.${edge}` });
}

/** Asks the server one kind of question about the level, and shows its reasons. */
export class WhyPanel {
  #answer = h("div", { class: "answer" });

  /**
   * @param {string} hint what to do to get an answer
   * @param {(step: number) => void} showStep
   * @param {HTMLElement} [picker]
   */
  constructor(hint, showStep, picker) {
    this.element = h("div", { class: "panel why" }, picker, this.#answer);
    /** @param {Reason} reason */
    const item = ({ text, step, ref, ...place }) =>
      h(
        "li",
        {},
        h("p", {}, prose(text)),
        step && button(`Show step ${step}`, () => showStep(step), { class: "link" }),
        ref && linkTo(ref, place),
      );
    /** @type {Question<object | null, {title: string, reasons: Reason[]} | null>} The request is null for no question. */
    this.question = new Question(
      async (request) => request && post("explain", request),
      ({ value, error }) => {
        if (value) fill(this.#answer, h("h2", {}, value.title), h("ul", {}, value.reasons.map(item)));
        else fill(this.#answer, h("p", { class: error ? "complaint" : "hint" }, error ? explained(error) : hint));
      },
      this.element,
    );
  }
}
