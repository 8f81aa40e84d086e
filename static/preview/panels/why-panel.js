import { editorUrl, messageOf, post } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { button, fill, h, prose } from "../../lib/ui/dom.js";

/** @typedef {{text: string, step?: number, ref?: string, cell?: number[]}} Reason */

/** Asks the server one kind of question about the level, and shows its reasons. */
export class WhyPanel {
  #answer = h("div", { class: "answer" });
  #asked = "";
  /** @type {object | null} */
  #question = null;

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
    this.refresh = lane(
      async () => this.#question && post("explain", this.#question),
      (answer) =>
        fill(
          this.#answer,
          answer ? [h("h2", {}, answer.title), h("ul", {}, answer.reasons.map(item))] : h("p", { class: "hint" }, hint),
        ),
      (error) => fill(this.#answer, h("p", { class: "complaint" }, messageOf(error))),
      this.element,
    );
  }

  /** @param {object | null} question the body of the request */
  ask(question) {
    if (JSON.stringify(question) === this.#asked) return;
    this.#asked = JSON.stringify(question);
    this.#question = question;
    this.refresh();
  }
}
