import { attempt } from "../lib/ui/dialogs.js";
import { fill, h } from "../lib/ui/dom.js";

const PAUSE_MS = 800;

/** Shows the file as TOML, with the lines that have problems marked. */
export class TextView {
  #gutter = h("div", { class: "gutter", "aria-hidden": "true" });
  /** @type {Problem[]} */
  #problems = [];
  #burst = {};
  #typedAt = 0;

  /** @param {Draft} draft */
  constructor(draft) {
    this.draft = draft;
    const onscroll = () => this.#gutter.scrollTo(0, this.area.scrollTop);
    this.area = h("textarea", {
      spellcheck: "false",
      wrap: "off",
      "aria-label": "TOML text",
      oninput: () => this.#typed(),
      onscroll,
    });
    this.element = h("section", { class: "text" }, this.#gutter, this.area);
    draft.onChange((by) => by !== this && this.refresh());
  }

  async refresh() {
    if (this.element.hidden) return;
    const version = this.draft.now;
    this.area.readOnly = !version.typed;
    this.area.placeholder = "Waiting for the server…";
    await attempt(async () => {
      const text = await this.draft.textOf(version);
      if (version !== this.draft.now) return;
      if (text !== this.area.value) this.#setText(text);
      this.area.readOnly = false;
      this.#number();
    });
  }

  /** @param {Problem[]} problems */
  mark(problems) {
    this.#problems = problems;
    if (!this.element.hidden) this.#number();
  }

  /** @param {number} line */
  goTo(line) {
    const lines = this.area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
    this.area.focus();
    this.area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.area.scrollTop = (this.area.scrollHeight * (line - 6)) / lines.length;
  }

  /**
   * Replaces the text, and puts the caret where the change is, as after an undo.
   * @param {string} text
   */
  #setText(text) {
    const old = this.area.value;
    let same = 0;
    while (same < Math.min(old.length, text.length) && old.at(-1 - same) === text.at(-1 - same)) same++;
    this.area.value = text;
    const caret = old ? text.length - same : 0;
    this.area.setSelectionRange(caret, caret);
  }

  #typed() {
    if (performance.now() - this.#typedAt > PAUSE_MS) this.#burst = {};
    this.#typedAt = performance.now();
    this.draft.type(this.area.value, { group: this.#burst, by: this });
    this.#number();
  }

  #number() {
    const numbers = this.area.value.split("\n").map((_, index) => {
      const problem = this.#problems.find(({ line }) => line === index + 1);
      return h("div", { class: problem?.severity, title: problem?.message }, index + 1);
    });
    fill(this.#gutter, numbers);
    this.#gutter.scrollTo(0, this.area.scrollTop);
  }
}
