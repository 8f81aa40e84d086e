import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { lane } from "../lib/lane.js";
import { failure } from "./failure.js";
import { levelCard } from "./gallery.js";

/** Every depth of one seed, side by side. */
export class RunView {
  #cards = h("div", { class: "level-cards" });
  element = h("section", { class: "gallery run" }, this.#cards);
  #wanted = { request: {}, withRooms: false };

  /** @param {(depth: number) => void} open */
  constructor(open) {
    /** @param {import("../lib/types.js").Level} level */
    const card = (level) => {
      const element = levelCard(level, `Depth ${level.depth}`, () => open(level.depth), this.#wanted.withRooms);
      const handed = level.made_by === level.recipe ? [] : [h("span", { class: "tag" }, level.made_by)];
      element.lastElementChild?.append(
        ...handed,
        ...level.events.map(({ id }) => h("span", { class: "badge warning" }, id)),
      );
      element.append(h("small", {}, (level.quadrants ?? level.machines ?? []).map(({ id }) => id).join(", ")));
      return element;
    };
    this.refresh = lane(
      () => post("run", this.#wanted.request),
      ({ levels }) => fill(this.#cards, levels.map(card)),
      (error) => fill(this.#cards, failure(error)),
      this.element,
    );
  }

  /** For when the library has changed. */
  forget() {
    this.#wanted = { request: {}, withRooms: false };
  }

  /**
   * @param {object} request
   * @param {boolean} withRooms
   */
  show(request, withRooms) {
    if (JSON.stringify({ request, withRooms }) === JSON.stringify(this.#wanted)) return;
    this.#wanted = { request, withRooms };
    this.refresh();
  }
}
