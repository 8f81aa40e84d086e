import { fill, h } from "../lib/ui/dom.js";

/** @typedef {import("../lib/types.js").Clue} Clue */
/** @typedef {import("./walk.js").Walk} Walk */

/** @param {import("../lib/types.js").Level} level */
const runOf = ({ recipe, seed }) => JSON.stringify([recipe, seed]);

/** What the walks of one run have learnt of its plots, and whom they have stopped. */
export class Journal {
  #summary = h("summary");
  #entries = h("div");
  element = h("details", { class: "journal", hidden: true }, this.#summary, this.#entries);
  /** @type {Map<string, Map<number, Pick<Walk, "learnt" | "defeated">>>} By run, and then by depth. */
  #pages = new Map();
  #shown = "";

  /**
   * The flags of the agents who have been stopped in a walk's run.
   * @param {Walk} walk
   */
  flagsFor({ level }) {
    return this.#pagesOf(level).flatMap(({ defeated }) => defeated.map((id) => `defeated-${id}`));
  }

  /** @param {Walk} walk */
  show({ level, learnt, defeated }) {
    // Another visit to a depth has no plot, and must not wipe the page of the first.
    if (level.clues && !level.options.visit) {
      const pages = this.#pages.get(runOf(level)) ?? new Map();
      this.#pages.set(runOf(level), pages.set(level.depth, { learnt, defeated }));
    }
    const pages = this.#pagesOf(level);
    const [clues, stopped] = [pages.flatMap((page) => page.learnt), pages.flatMap((page) => page.defeated)];
    this.element.hidden = !level.clues;
    const state = JSON.stringify([clues, stopped]);
    if (state === this.#shown) return;
    this.#shown = state;
    fill(this.#summary, `Journal (${clues.length})`);
    const suspects = [...new Set(clues.map(({ reveals }) => reveals))].map((id) => suspect(id, stopped, clues));
    fill(
      this.#entries,
      suspects.length ? suspects : h("p", { class: "hint" }, "Nothing yet. Ask round near the start."),
    );
  }

  /** @param {import("../lib/types.js").Level} level */
  #pagesOf(level) {
    return [...(this.#pages.get(runOf(level)) ?? [])].sort(([a], [b]) => a - b).map(([, page]) => page);
  }
}

/**
 * A false rumour stands until the clue that contradicts it has been found.
 * @param {string} agent
 * @param {string[]} stopped
 * @param {Clue[]} all
 */
function suspect(agent, stopped, all) {
  const own = all.filter(({ reveals }) => reveals === agent);
  const isRefuted = (/** @type {Clue} */ { id }) => all.some(({ contradicts }) => contradicts === id);
  const depths = new Set(own.filter((clue) => !isRefuted(clue)).map(({ lead }) => lead.depth));
  const { name, title } = own[0].lead;
  const lines = own.map((clue) => h("li", {}, isRefuted(clue) ? h("s", {}, clue.text) : clue.text));
  const where = stopped.includes(agent) ? "stopped" : `depth ${[...depths].join(" or ")}`;
  return h("section", {}, h("h3", {}, `${name}, ${title}: ${where}`), h("ul", {}, lines));
}
