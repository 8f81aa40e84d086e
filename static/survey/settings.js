import { checkbox, fill, h, select } from "../lib/ui/dom.js";

const EXTRAS = [
  ["metrics", "Metrics", "Openness, loops, dead ends and the like"],
  ["reasons", "Exact reasons", "Why no room held an encounter"],
  ["routes", "Long routes (slow)", "The turns and alert of the required route and of a full clear"],
];

/**
 * Which levels to study. It reads and writes nothing but the address.
 * The edits before a job are one step for Back, so that an earlier job is still beside its own settings.
 */
export class Settings {
  element = h("div", { class: "controls" });
  #built = "";

  /** @param {import("../lib/address.js").Address} address */
  constructor(address) {
    this.address = address;
  }

  get extras() {
    return this.address.query.getAll("extra");
  }

  get personas() {
    return this.address.query.getAll("persona");
  }

  /** What to ask the server for. A lone number is a count of seeds. */
  get request() {
    const { levels } = this;
    return { ...levels, seeds: levels.seeds?.replace(/^\s*(\d+)\s*$/, "1..$1") };
  }

  /** As they were typed. */
  get levels() {
    const { query } = this.address;
    return {
      recipe: query.get("recipe"),
      seeds: query.get("seeds"),
      depth: query.get("depth"),
      set: query.getAll("set"),
    };
  }

  /**
   * @param {import("../lib/types.js").Recipe[]} recipes
   * @param {string[]} heroes
   */
  show(recipes, heroes) {
    const { levels } = this;
    /** @param {object} changes */
    const stateWith = (changes) =>
      JSON.stringify([recipes, heroes, { ...this.levels, extra: this.extras, persona: this.personas, ...changes }]);
    if (this.#built === stateWith({})) return;
    this.#built = stateWith({});
    /** @param {Record<string, string | string[] | null>} changes */
    const set = (changes) => {
      // What was typed is on screen already, and building it again would take the focus away.
      this.#built = "recipe" in changes ? "" : stateWith(changes);
      this.address.set(changes, "glide");
    };
    /** @type {(key: string, id: string, label: string) => HTMLElement} */
    const tick = (key, id, label) => {
      const others = () => this.address.query.getAll(key).filter((each) => each !== id);
      return checkbox(label, this.address.query.has(key, id), (on) =>
        set({ [key]: on ? [...others(), id] : others() }),
      );
    };
    const count = recipes.find(({ id }) => id === levels.recipe)?.depths ?? 1;
    const depths = new Set([...Array.from({ length: count }, (_, index) => `${index + 1}`), levels.depth ?? "1"]);
    const seeds = h("input", {
      value: levels.seeds,
      placeholder: "200, or 1..500",
      title: "A count such as 200, or a range such as 1..500 or 1-500",
      oninput: () => set({ seeds: seeds.value }),
    });
    const options = h("textarea", {
      rows: 2,
      placeholder: "usage=75",
      spellcheck: "false",
      value: levels.set.join("\n"),
      oninput: () => set({ set: options.value.split("\n").filter((line) => line.trim()) }),
    });
    /** @type {[string, string][]} */
    const named = recipes.map(({ id, name }) => [id, name]);
    fill(
      this.element,
      h(
        "label",
        {},
        "Recipe",
        select(named, levels.recipe ?? "", (recipe) => set({ recipe, depth: null, set: [] })),
      ),
      h("label", {}, "Seeds", seeds),
      h(
        "label",
        {},
        "Depth",
        select([["", "All"], ...depths], levels.depth ?? "", (depth) => set({ depth: depth || null }), {
          "aria-label": "Depth",
        }),
      ),
      h("label", {}, "Options, one a line", options),
      h("h2", {}, "Also work out"),
      EXTRAS.map(([id, label, title]) => Object.assign(tick("extra", id, label), { title })),
      h("h2", {}, "Played by (slow)"),
      heroes.map((id) => tick("persona", id, id)),
    );
  }
}
