import { messageOf, post } from "../lib/api.js";
import { button, fill, h, prose } from "../lib/dom.js";
import { table } from "./table.js";
import { many, number, percent } from "./words.js";

/** @typedef {import("./types.js").Survey} Survey */
/** @typedef {{mean: number, none: number}} Side */
/** @typedef {{figure: string, before: Side, after: Side, difference: number, notable: boolean}} Move */

const BULK = ["histogram", "by_depth", "cells", "unused"];

/**
 * Without the parts that a comparison does not read, which are most of its size.
 * @param {string} text
 */
const slimmed = (text) =>
  JSON.parse(text, (key, value) => (BULK.includes(key) && !("mean" in Object(value)) ? undefined : value));

/** The survey on screen beside an earlier one, from this page or from a file. */
export class CompareView {
  /** @type {{label: string, survey: object} | null} */
  #earlier = null;
  /** @type {Survey | null} */
  #survey = null;
  #results = h("div", { class: "sections" });

  /** @param {(name: string) => void} select */
  constructor(select) {
    this.select = select;
    const onchange = () => this.#open(input);
    const input = h("input", { type: "file", accept: ".json,application/json", hidden: true, onchange });
    this.element = h(
      "div",
      { class: "sections" },
      h(
        "div",
        { class: "row" },
        h(
          "p",
          { class: "hint spacer" },
          "A survey is compared with the one before it on this page, or with one that was saved as JSON.",
        ),
        button("Open a saved survey…", () => input.click()),
        input,
      ),
      this.#results,
    );
  }

  /** @param {Survey} survey */
  show(survey) {
    if (this.#survey && (this.#earlier?.label ?? "") === "") this.#earlier = { label: "", survey: this.#survey };
    this.#survey = survey;
    this.#compare();
  }

  /** @param {HTMLInputElement} input */
  async #open(input) {
    const [file] = input.files ?? [];
    if (!file) return;
    const bytes = new Uint8Array(await file.arrayBuffer());
    input.value = "";
    try {
      // PowerShell saves what a command prints as UTF-16.
      const text = new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
      this.#earlier = { label: file.name, survey: JSON.parse(text) };
    } catch {
      return this.#fail(`${file.name} is not JSON, or is cut short.`);
    }
    this.#compare();
  }

  async #compare() {
    const [earlier, survey] = [this.#earlier, this.#survey];
    if (!earlier || !survey) return;
    try {
      const [before, after] = [earlier.survey, survey].map((each) => slimmed(JSON.stringify(each)));
      const comparison = await post("surveys/compare", { before, after });
      if (earlier === this.#earlier && survey === this.#survey) this.#list(earlier.label, comparison);
    } catch (error) {
      this.#fail(messageOf(error));
    }
  }

  /** @param {string} message */
  #fail(message) {
    this.#earlier = null;
    fill(this.#results, h("p", { class: "complaint", role: "alert" }, prose(message)));
  }

  /**
   * @param {string} label
   * @param {{changes: Move[], unchanged: number, settings_differ: string[], before: any, after: any}} comparison
   */
  #list(label, { changes, unchanged, settings_differ, before, after }) {
    /** @param {unknown} value */
    const shown = (value) => JSON.stringify(value).replace(/^\{\}$/, "none");
    const notable = changes.filter((move) => move.notable).length;
    const counts = `${many(notable, "figure")} moved by more than luck explains, ${changes.length - notable} by less, and ${unchanged} not at all.`;
    const notes = settings_differ.map((key) => `Its ${key}: ${shown(before[key])} then, ${shown(after[key])} now. `);
    if (before.failed || after.failed)
      notes.push(`Failed levels: ${number(before.failed)} then, ${number(after.failed)} now.`);
    /** @type {import("./table.js").Column<Move>[]} */
    const columns = [
      {
        title: "Figure",
        words: true,
        show: ({ figure, notable: beyondLuck }) => [
          button(figure, () => this.select(figure), { class: "link" }),
          beyondLuck && h("span", { class: "badge warning" }, "moved"),
        ],
        order: ({ figure }) => figure,
      },
      { title: "Before", show: (move) => number(move.before.mean, 2) },
      { title: "After", show: (move) => number(move.after.mean, 2) },
      {
        title: "Change",
        show: ({ difference }) => `${difference > 0 ? "+" : ""}${number(difference, 2)}`,
        order: ({ difference }) => Math.abs(difference),
      },
      { title: "None", show: (move) => `${percent(move.before.none)} → ${percent(move.after.none)}` },
    ];
    fill(
      this.#results,
      h("h2", {}, `Against ${label || "the survey before"}, of ${many(before.levels, "level")}`),
      h("p", { role: "status" }, counts),
      notes.length > 0 && h("p", { class: "hint" }, notes),
      changes.length > 0 && table(columns, changes),
    );
  }
}
