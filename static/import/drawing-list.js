import { button, fill, h } from "../lib/ui/dom.js";
import { stateOf } from "./outcomes.js";

/** Lists the drawings of an import, each with a tick box and an id of its own. */
export class DrawingList {
  element = h("div", { class: "drawing-list" });
  /** @type {Record<string, string>} */
  ids = {};
  shown = 0;
  /** @type {{row: HTMLElement, tick: HTMLInputElement, id: HTMLInputElement, state: HTMLElement}[]} */
  #rows = [];

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  /** @param {import("./outcomes.js").Outcome[]} drawings */
  show(drawings) {
    // The rows stay, so that an answer never takes the caret out of an id.
    if (drawings.length !== this.#rows.length) {
      this.#rows = drawings.map((each, place) => this.#row(each, place));
      fill(
        this.element,
        this.#rows.map(({ row }) => row),
      );
    }
    drawings.forEach((each, place) => {
      const { row, id, state } = this.#rows[place];
      row.classList.toggle("shown", place === this.shown);
      id.placeholder = each.ref?.split("/")[1] ?? "";
      fill(state, [each.ref?.split("/")[0].slice(0, -1), stateOf(each)].filter(Boolean).join(", "));
    });
  }

  /** Forgets the ticks and ids, which go by places that are about to mean other drawings. */
  reset() {
    [this.ids, this.shown, this.#rows] = [{}, 0, []];
  }

  /** @param {(place: number) => boolean} isWanted */
  tickOnly(isWanted) {
    this.#rows.forEach(({ tick }, place) => {
      tick.checked = isWanted(place);
    });
    this.changed();
  }

  /** The places of the drawings that are not ticked. */
  get skipped() {
    return this.#rows.flatMap(({ tick }, place) => (tick.checked ? [] : [place]));
  }

  /**
   * @param {import("./outcomes.js").Outcome} drawing
   * @param {number} place
   */
  #row({ name, file }, place) {
    const label = `${name}, number ${place + 1}`;
    const look = () => {
      this.shown = place;
      this.changed();
    };
    const oninput = () => {
      if (id.value.trim()) this.ids[place] = id.value.trim();
      else delete this.ids[place];
      look();
    };
    const tick = h("input", {
      type: "checkbox",
      checked: true,
      "aria-label": `Import ${label}`,
      onchange: this.changed,
    });
    const id = h("input", { spellcheck: "false", "aria-label": `Id of ${label}`, oninput });
    const state = h("small");
    const row = h("div", {}, tick, button(name, look, { class: "clipped", title: file }), id, state);
    return { row, tick, id, state };
  }
}
