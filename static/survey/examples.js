import { stillOf } from "../canvas/level.js";
import { messageOf, post } from "../lib/api.js";
import { lane } from "../lib/lane.js";
import { fill, h, prose } from "../lib/ui/dom.js";

/** @typedef {import("./types.js").Example} Example */
/** @typedef {import("./types.js").Origin} Origin */

/**
 * @param {unknown} value
 * @returns {string}
 */
function asToml(value) {
  if (Array.isArray(value)) return `[${value.map(asToml)}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, each]) => `${JSON.stringify(key)}=${asToml(each)}`);
  return `{${pairs}}`;
}

/**
 * Options as the lines that an address holds.
 * @param {Record<string, unknown>} options
 */
export const asSettings = (options) => Object.entries(options).map(([key, value]) => `${key}=${asToml(value)}`);

/**
 * It is pinned to the job's library, so that it opens the level that was counted, whatever is edited.
 * @param {Origin} origin
 * @param {Example} example
 */
export function previewUrl({ recipe, options, library, persona, fromTop }, { seed, depth }) {
  const query = new URLSearchParams({
    recipe,
    seed,
    depth: String(depth),
    ...(library && { library }),
    ...(persona && { view: "playtest", persona }),
  });
  if (fromTop) query.set("carry", "1");
  for (const setting of asSettings(options)) query.append("set", setting);
  return `preview?${query}`;
}

/** The levels behind a bar or a cell, as pictures that open in the preview. */
export class Examples {
  element = h("section", { class: "examples", "aria-label": "Example seeds" });
  /** @type {{caption: string, examples: Example[], origin: Origin, mark?: import("../lib/types.js").Rect, more?: HTMLElement} | null} */
  #wanted = null;

  constructor() {
    this.refresh = lane(
      async () => {
        const wanted = this.#wanted;
        if (!wanted) return [];
        const { recipe, options, library } = wanted.origin;
        const cards = wanted.examples.map(async ({ seed, depth }) => {
          const [level] = (await post("levels", { recipe, options, library, depth, seeds: [seed] })).items;
          const picture =
            "error" in level
              ? h("p", { class: "complaint" }, prose(level.error))
              : stillOf(
                  level,
                  undefined,
                  (painter) => wanted.mark && painter.outline(wanted.mark, "#ffd33d", { weight: 2 }),
                );
          const href = previewUrl(wanted.origin, { seed, depth });
          return h("a", { class: "level-card button", href }, picture, h("span", {}, `Seed ${seed}, depth ${depth}`));
        });
        return [h("h3", {}, wanted.caption), h("div", { class: "level-cards" }, await Promise.all(cards)), wanted.more];
      },
      (content) => {
        fill(
          this.element,
          content.length ? content : h("p", { class: "hint" }, "Click a bar or a cell to see its seeds."),
        );
        if (content.length) this.element.scrollIntoView({ block: "nearest" });
      },
      (error) => fill(this.element, h("p", { class: "complaint" }, prose(messageOf(error)))),
      this.element,
    );
    this.clear();
  }

  /**
   * @param {string} caption
   * @param {Example[]} examples
   * @param {Origin} origin
   * @param {import("../lib/types.js").Rect} [mark] an area to point out on each
   * @param {HTMLElement} [more] the way to the levels that are not shown
   */
  show(caption, examples, origin, mark, more) {
    this.#wanted = { caption, examples, origin, mark, more };
    this.refresh();
  }

  clear() {
    document.querySelector(".chart .picked")?.classList.remove("picked");
    this.#wanted = null;
    this.refresh();
  }
}
