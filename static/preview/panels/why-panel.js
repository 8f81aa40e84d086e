import { editorUrl, messageOf, post } from "../../lib/api.js";
import { Question } from "../../lib/question.js";
import { button, fill, h, prose } from "../../lib/ui/dom.js";

/** @typedef {{text: string, step?: number, ref?: string, cell?: number[]}} Reason */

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
    const item = ({ text, step, ref, cell }) =>
      h(
        "li",
        {},
        h("p", {}, prose(text)),
        step && button(`Show step ${step}`, () => showStep(step), { class: "link" }),
        ref &&
          h(
            "a",
            { href: editorUrl(ref, cell ? { cell: cell.join(",") } : {}) },
            `Open ${ref}${cell ? " at this cell" : ""}`,
          ),
      );
    /** @type {Question<object | null, {title: string, reasons: Reason[]} | null>} The request is null for no question. */
    this.question = new Question(
      async (request) => request && post("explain", request),
      ({ value, error }) => {
        if (value) fill(this.#answer, h("h2", {}, value.title), h("ul", {}, value.reasons.map(item)));
        else fill(this.#answer, h("p", { class: error ? "complaint" : "hint" }, error ? messageOf(error) : hint));
      },
      this.element,
    );
  }
}
