import { stillOf } from "../canvas/level.js";
import { post, searchOf } from "../lib/api.js";
import { lane } from "../lib/lane.js";
import { placeName } from "../lib/places.js";
import { button, fill, h, hint, prose } from "../lib/ui/dom.js";
import { explained } from "../lib/ui/help.js";
import { asSettings } from "./state.js";
import { MOST_MATCHES, number } from "./words.js";

/** @import { Example, Origin } from "./types.js" */

/**
 * Returns a link that is pinned to the job's library, so it opens the level that was counted, whatever is edited.
 * @param {Origin} origin
 * @param {Example} example
 */
export function previewUrl({ recipe, options, library, persona, fromTop }, { seed, depth, branch }) {
  const play = persona && { view: "playtest", persona };
  const level = { recipe, seed, branch, depth, library };
  return `preview?${searchOf({ ...level, ...play, carry: fromTop ? 1 : null, set: asSettings(options) })}`;
}

const listingLabel = (/** @type {number} */ levels) =>
  levels > MOST_MATCHES ? `List the first ${number(MOST_MATCHES)}` : `List all ${number(levels)}`;

/** Shows the levels behind a bar or a cell, as pictures that open in the preview. */
export class Examples {
  element = h("section", { class: "examples", "aria-label": "Example seeds" });
  /** @type {{sample?: import("./types.js").Sample, origin?: Origin | null}} */
  #wanted = {};

  /** @param {(all: import("./types.js").Selection) => void} listAll */
  constructor(listAll) {
    this.refresh = lane(
      async () => {
        const { sample, origin } = this.#wanted;
        if (!sample || !origin) return [];
        const { recipe, options, library } = origin;
        const cards = sample.examples.map(async (example) => {
          const { seed, depth, branch } = example;
          const [level] = (await post("levels", { recipe, options, library, depth, branch, seeds: [seed] })).items;
          const picture =
            "error" in level
              ? h("p", { class: "complaint" }, prose(level.error))
              : stillOf(level, (painter) => sample.mark && painter.outline(sample.mark, "#ffd33d", { weight: 2 }));
          const href = previewUrl(origin, example);
          return h(
            "a",
            { class: "level-card button", href },
            picture,
            h("span", { class: "flow" }, `Seed ${seed}, ${placeName(example)}`),
          );
        });
        const { all } = sample;
        const more = all && all.levels > cards.length && button(listingLabel(all.levels), () => listAll(all));
        return [h("h3", {}, sample.caption), h("div", { class: "level-cards" }, await Promise.all(cards)), more];
      },
      (content) => {
        fill(this.element, content.length ? content : hint("Click a bar or a cell to see its seeds."));
        if (content.length) this.element.scrollIntoView({ block: "nearest" });
      },
      (error) => fill(this.element, h("p", { class: "complaint" }, explained(error))),
      this.element,
    );
    this.refresh();
  }

  /**
   * @param {import("./types.js").Sample | undefined} sample
   * @param {Origin | null} origin
   */
  show(sample, origin) {
    if (sample === this.#wanted.sample) return;
    this.#wanted = { sample, origin };
    this.refresh();
  }
}
