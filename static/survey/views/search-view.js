import { button, fill, h, prose } from "../../lib/ui/dom.js";
import { previewUrl } from "../examples.js";
import { downloadLinks, JobWatcher } from "../job.js";
import { table } from "../table.js";
import { levelsText, many, number } from "../words.js";

/** @typedef {import("../types.js").Match} Match */
/** @typedef {import("../types.js").Origin} Origin */

export const MOST_MATCHES = 10_000;
const MOST_HINTS = 12;
const HELP =
  "Compare figures with `<` `<=` `==` `!=` `>=` `>`, reckon with `+ - * /`, and join with `and`, `or` and `not`. Type a few letters to see the names.";

/** Seed search. */
export class SearchView {
  /** @type {string[]} What a query can name. */
  names = [];
  input = h("input", {
    class: "query",
    "aria-label": "Query",
    placeholder: "encounter.prison >= 1 and kind.hostile < 10",
    spellcheck: "false",
    autocomplete: "off",
    oninput: () => this.#hint(),
  });
  #limit = h("input", { type: "number", class: "number", min: 1, max: MOST_MATCHES, required: true });
  #pointer = h("pre", { class: "pointer" });
  #hints = h("div", { class: "hints" });
  #results = h("div", { class: "sections" });
  #listed = "";
  /** @type {string | undefined} */
  #asked;

  /**
   * @param {() => object} levels gives which levels to search
   * @param {(id: string, question: {where: string, limit: number}) => void} started
   * @param {(caption: string, match: Match, origin: Origin) => void} show
   */
  constructor(levels, started, show) {
    this.show = show;
    this.watcher = new JobWatcher((job) => this.#list(job));
    /** @param {SubmitEvent} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      fill(this.#pointer);
      const question = { where: this.input.value, limit: this.#limit.valueAsNumber };
      const body = { ...levels(), kind: "find", ...question };
      const id = await this.watcher.start(body, { refused: ({ span }) => span && this.#point(span) });
      if (id) started(id, question);
    };
    const limit = h("label", { class: "check" }, "First", this.#limit);
    const form = h("form", { class: "row", onsubmit }, this.input, limit, h("button", { class: "primary" }, "Search"));
    this.element = h(
      "div",
      { class: "sections" },
      form,
      this.#hints,
      this.#pointer,
      this.watcher.element,
      this.#results,
    );
    this.#hint();
  }

  /**
   * Shows the question and the answer that the address holds.
   * @param {URLSearchParams} query
   */
  follow(query) {
    this.watcher.follow(query.get("find"));
    const asked = JSON.stringify(["find", "where", "limit"].map((key) => query.get(key)));
    if (asked === this.#asked) return;
    this.#asked = asked;
    this.input.value = query.get("where") ?? "";
    this.#limit.value = query.get("limit") ?? "50";
    fill(this.#pointer);
  }

  /** @param {[number, number]} span in characters, which are not JavaScript's code units */
  #point([start, end]) {
    const letters = [...`${this.input.value} `];
    const [before, fault] = [letters.slice(0, start).join(""), letters.slice(start, end).join("")];
    fill(this.#pointer, before, h("mark", {}, fault), letters.slice(end).join(""));
    this.input.focus();
    this.input.setSelectionRange(before.length, before.length + fault.length);
  }

  #hint() {
    const { input } = this;
    const caret = input.selectionStart ?? 0;
    const word = /[A-Za-z][\w.-]*$/.exec(input.value.slice(0, caret))?.[0] ?? "";
    const fitting = ["", "and", "or", "not"].includes(word)
      ? []
      : this.names.filter((name) => name.includes(word) && name !== word);
    /** @param {string} name */
    const complete = (name) => {
      input.setRangeText(`${name} `, caret - word.length, caret, "end");
      input.focus();
      this.#hint();
    };
    const offers = fitting.slice(0, MOST_HINTS).map((name) => button(name, () => complete(name), { class: "adder" }));
    fill(this.#hints, offers.length ? offers : h("small", {}, prose(HELP)));
  }

  /** @param {import("../types.js").Job | null} job */
  #list(job) {
    /** @type {{matches: Match[], library: string, failed?: number} | undefined} */
    const found = job?.result ?? job?.so_far;
    const state = `${job?.id} ${job?.state} ${found?.matches.length}`;
    if (state === this.#listed) return;
    this.#listed = state;
    if (!job || !found) return fill(this.#results);
    const persona = new URLSearchParams(found.matches.find(({ replay }) => replay)?.replay).get("persona") ?? undefined;
    const origin = { recipe: job.recipe, options: job.options, library: found.library, persona };
    const names = Object.keys(found.matches[0]?.figures ?? {}).filter((name) => name !== "depth");
    /** @type {import("../table.js").Column<Match>[]} */
    const columns = [
      { title: "Seed", show: (match) => h("a", { href: previewUrl(origin, match) }, match.seed) },
      { title: "Depth", show: ({ depth }) => depth },
      ...names.map((name) => ({
        title: name,
        show: (/** @type {Match} */ { figures }) => number(figures[name]),
        order: (/** @type {Match} */ { figures }) => figures[name],
      })),
      { title: "", show: (match) => button("Show", () => this.show("A match", match, origin), { class: "link" }) },
    ];
    const failed = found.failed ? ` ${many(found.failed, "level")} failed; the query \`failed\` lists them.` : "";
    const words = h(
      "p",
      { class: "spacer", role: "status" },
      prose(`${many(found.matches.length, "level")} found.${failed}`),
    );
    fill(
      this.#results,
      h(
        "h2",
        { class: "asked" },
        "Where ",
        h("code", {}, job.where),
        h("small", {}, `${levelsText(job)}, library ${found.library.slice(0, 8)}`),
      ),
      h("div", { class: "row" }, words, job.result && downloadLinks(job, ["csv"])),
      found.matches.length > 0 && table(columns, found.matches),
    );
  }
}
