import { stillOf } from "../canvas/level.js";
import { post } from "../lib/api.js";
import { Question } from "../lib/question.js";
import { seedAfter } from "../lib/seeds.js";
import { button, fill, h, prose } from "../lib/ui/dom.js";
import { explained } from "../lib/ui/help.js";
import { meansAbsence } from "./absence.js";
import { drawRooms } from "./map/overlays.js";
import { planetDisc } from "./map/planet.js";
import { levelRequest } from "./state/requests.js";
import { anotherSeed, openSeed } from "./state/transitions.js";

/** @import { Outcome } from "../lib/types.js" */

const SEEDS_SHOWN = 24;

/**
 * Makes a button with a picture of a level, or with the reason why it could not be made.
 * @param {Outcome} outcome
 * @param {string} caption
 * @param {() => void} open
 * @param {boolean} withRooms
 * @param {boolean} [withPlanet]
 */
export function levelCard(outcome, caption, open, withRooms, withPlanet = false) {
  const picture =
    "error" in outcome
      ? h("p", { class: meansAbsence(outcome.code) ? "hint" : "complaint" }, prose(outcome.error))
      : stillOf(outcome, (painter) => withRooms && drawRooms(painter, outcome));
  if (!("error" in outcome)) picture.style.aspectRatio = `${Math.max(outcome.width / outcome.height, 1)}`;
  const disc = withPlanet && !("error" in outcome) && planetDisc(outcome);
  if (disc && !("error" in outcome)) picture.style.aspectRatio = `${outcome.width / outcome.height}`;
  const shown = disc ? h("div", { class: "beside-planet" }, disc, picture) : picture;
  return button([shown, h("span", { class: "flow" }, caption)], open, { class: "level-card" });
}

/** The preview's Gallery tab, which shows many seeds at once. */
export class Gallery {
  #cards = h("div", { class: "level-cards" });
  /** @type {Question<{request: {seed: string}, withRooms: boolean}, {items: Outcome[]}>} */
  #levels;

  /** @param {import("./state/store.js").Store} store */
  constructor(store) {
    /** @param {number} pages */
    const turn = (pages) => () => store.apply(anotherSeed, seedAfter(store.state.seed ?? "1", pages * SEEDS_SHOWN));
    const pager = h("div", { class: "pager" }, button("Earlier seeds", turn(-1)), button("Later seeds", turn(1)));
    this.element = h("section", { class: "gallery" }, this.#cards, pager);
    this.#levels = new Question(
      ({ request }) => {
        const seeds = Array.from({ length: SEEDS_SHOWN }, (_, index) => seedAfter(request.seed, index));
        return post("levels", { ...request, seeds });
      },
      ({ request: { withRooms }, value, error }) => {
        /** @param {Outcome} each */
        const card = (each) =>
          levelCard(each, `Seed ${each.seed}`, () => store.apply(openSeed, each.seed), withRooms, true);
        fill(this.#cards, value?.items.map(card) ?? h("p", { class: "complaint" }, explained(error)));
      },
      this.element,
    );
  }

  /**
   * @param {import("./state/state.js").State} state
   * @param {number} edition
   */
  show(state, edition) {
    const request = levelRequest(anotherSeed(state, state.seed ?? ""));
    this.#levels.ask({ request, withRooms: state.overlays.includes("rooms") }, edition);
  }
}
