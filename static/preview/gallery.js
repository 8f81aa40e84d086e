import { stillOf } from "../canvas/level.js";
import { messageOf, post } from "../lib/api.js";
import { lane } from "../lib/lane.js";
import { seedAfter } from "../lib/seeds.js";
import { button, fill, h, prose } from "../lib/ui/dom.js";
import { drawRooms } from "./map/overlays.js";
import { planetDisc } from "./map/planet.js";

/** @typedef {import("../lib/types.js").Outcome} Outcome */

const SEEDS_SHOWN = 24;

/**
 * A level as a button with a picture, or why it could not be made.
 * @param {Outcome} outcome
 * @param {string} caption
 * @param {() => void} open
 * @param {boolean} withRooms
 * @param {boolean} [withPlanet]
 */
export function levelCard(outcome, caption, open, withRooms, withPlanet = false) {
  const picture =
    "error" in outcome
      ? h("p", { class: "complaint" }, prose(outcome.error))
      : stillOf(outcome, undefined, (painter) => withRooms && drawRooms(painter, outcome));
  if (!("error" in outcome)) picture.style.aspectRatio = `${Math.max(outcome.width / outcome.height, 1)}`;
  const disc = withPlanet && !("error" in outcome) && planetDisc(outcome);
  if (disc && !("error" in outcome)) picture.style.aspectRatio = `${outcome.width / outcome.height}`;
  const shown = disc ? h("div", { class: "beside-planet" }, disc, picture) : picture;
  return h("button", { type: "button", class: "level-card", onclick: open }, shown, h("span", {}, caption));
}

/** Many seeds at once. */
export class Gallery {
  #cards = h("div", { class: "level-cards" });
  /** @type {{request: {seed: string}, withRooms: boolean} | null} */
  #wanted = null;

  /** @param {(seed: string, stay: boolean) => void} go to a seed; `stay` in the gallery */
  constructor(go) {
    /** @param {number} pages */
    const turn = (pages) => () => go(seedAfter(this.#wanted?.request.seed ?? "1", pages * SEEDS_SHOWN), true);
    const pager = h("div", { class: "pager" }, button("Earlier seeds", turn(-1)), button("Later seeds", turn(1)));
    this.element = h("section", { class: "gallery" }, this.#cards, pager);
    this.refresh = lane(
      async () => {
        const request = this.#wanted?.request ?? { seed: "1" };
        const seeds = Array.from({ length: SEEDS_SHOWN }, (_, index) => seedAfter(request.seed, index));
        return /** @type {Outcome[]} */ ((await post("levels", { ...request, seeds })).items);
      },
      (outcomes) => {
        const withRooms = Boolean(this.#wanted?.withRooms);
        fill(
          this.#cards,
          outcomes.map((each) => levelCard(each, `Seed ${each.seed}`, () => go(each.seed, false), withRooms, true)),
        );
      },
      (error) => fill(this.#cards, h("p", { class: "complaint" }, prose(messageOf(error)))),
      this.element,
    );
  }

  /** For when the library has changed. */
  forget() {
    this.#wanted = null;
  }

  /**
   * @param {{seed: string}} request
   * @param {boolean} withRooms
   */
  show(request, withRooms) {
    if (JSON.stringify({ request, withRooms }) === JSON.stringify(this.#wanted)) return;
    this.#wanted = { request, withRooms };
    this.refresh();
  }
}
