import { post } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { fill, h } from "../../lib/ui/dom.js";
import { failure } from "../failure.js";
import { levelCard } from "../gallery.js";
import { budgetCharts, isMet } from "./budget-charts.js";
import { cellOf, plotChart } from "./plot-chart.js";

/** @typedef {import("../../lib/types.js").Level} Level */
/** @typedef {{levels: Level[], plots?: import("../../lib/types.js").Plot[]}} Run */
/**
 * @typedef {object} RunActions
 * @property {(depth: number, cell?: string | null) => void} open
 * @property {(agent: string, isDefeated: boolean) => void} [defeat]
 */

/**
 * Every depth of one seed side by side, under its plots and budgets.
 * @param {Run} run
 * @param {RunActions} actions
 * @param {boolean} withRooms
 */
export function runSheet({ levels, plots = [] }, { open, defeat }, withRooms) {
  /** @type {(depth: number, uid: string) => void} */
  const openThing = (depth, uid) => open(depth, cellOf(levels, depth, uid));
  /** @param {Level} level */
  const card = (level) => {
    const element = levelCard(level, `Depth ${level.depth}`, () => open(level.depth), withRooms);
    const missed = (level.budgets ?? []).filter((budget) => !isMet(budget));
    element.lastElementChild?.append(
      ...(level.made_by === level.recipe ? [] : [h("span", { class: "tag" }, level.made_by)]),
      ...level.events.map(({ id }) => h("span", { class: "badge warning" }, id)),
      ...missed.map(({ prop, total }) => h("span", { class: "badge error" }, `${prop} ${total}`)),
    );
    const required = new Set(level.rooms.flatMap(({ id, encounter }) => (encounter?.required ? [id] : [])));
    const telling = level.placements.filter(
      ({ id, prefab }) => required.has(id) || !/^(encounters|rooms)\//.test(prefab),
    );
    element.append(h("small", {}, telling.map(({ prefab }) => prefab.split("/")[1]).join(", ")));
    return element;
  };
  return [
    ...plots.map((plot) => plotChart(plot, levels.length, { open: openThing, defeat })),
    h("div", { class: "budgets" }, budgetCharts(levels, open)),
    h("div", { class: "level-cards" }, levels.map(card)),
  ];
}

/** The preview's Run tab. */
export class RunView {
  element = h("section", { class: "gallery run" });
  #wanted = { request: {}, withRooms: false };
  /** @type {({request: object} & Run) | null} */
  #answer = null;

  /**
   * @param {RunActions} actions
   * @param {() => void} answered
   */
  constructor(actions, answered) {
    this.refresh = lane(
      async () => {
        const { request } = this.#wanted;
        return { request, .../** @type {Run} */ (await post("run", request)) };
      },
      (answer) => {
        this.#answer = answer;
        fill(this.element, runSheet(answer, actions, this.#wanted.withRooms));
        answered();
      },
      (error) => fill(this.element, failure(error)),
      this.element,
    );
  }

  /** The run on screen, unless another is on its way. */
  get shown() {
    return this.#answer?.request === this.#wanted.request ? this.#answer : null;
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
