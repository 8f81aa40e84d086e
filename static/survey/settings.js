import { checkbox, h, select } from "../lib/ui/dom.js";
import { depthCountOf } from "./derived.js";
import { Part } from "./part.js";
import { chooseBranch, chooseDepth, chooseRecipe, tick, typeOptions, typeSeeds } from "./state.js";

const EXTRAS = [
  ["metrics", "Metrics", "Openness, loops, dead ends and the like"],
  ["reasons", "Exact reasons", "Why no room held an encounter"],
  ["routes", "Long routes (slow)", "The turns and alert of the required route and of a full clear"],
];
const PLAYS = [
  ["targets", "Those with targets", "The personas that the recipe's targets name"],
  ["fresh", "Fresh on each level", "Else a survey of every depth plays whole runs"],
];

/** The form that says which levels to study. All the edits before a job are one step for Back. */
export class Settings {
  #recipe = new Part();
  #branch = new Part();
  #depth = new Part();
  #ticks = new Part({ class: "controls" });

  /** @param {import("./types.js").Action} action */
  constructor(action) {
    this.action = action;
    this.seeds = h("input", {
      placeholder: "200, or 1..500",
      title: "A count such as 200, or a range such as 1..500 or 1-500",
      oninput: () => action(typeSeeds, "glide")(this.seeds.value),
    });
    this.options = h("textarea", {
      rows: 2,
      placeholder: "usage=75",
      spellcheck: "false",
      oninput: () => action(typeOptions, "glide")(this.options.value),
    });
    this.element = h(
      "div",
      { class: "controls", hidden: true },
      this.#recipe.element,
      h("label", {}, "Seeds", this.seeds),
      this.#branch.element,
      this.#depth.element,
      h("label", {}, "Options, one a line", this.options),
      this.#ticks.element,
    );
  }

  /**
   * @param {import("./state.js").State} state
   * @param {import("./types.js").Library} library
   */
  show(state, { recipes, heroes }) {
    const { action } = this;
    const { recipe, seeds, branch, depth, set } = state;
    this.element.hidden = false;
    // Setting a field's value moves its caret, so a field that agrees with the state is left alone.
    if (this.seeds.value !== seeds) this.seeds.value = seeds ?? "";
    if (typeOptions(state, this.options.value).set.join("\n") !== set.join("\n")) this.options.value = set.join("\n");

    const named = recipes.map(({ id, name }) => [id, name]);
    this.#recipe.show([JSON.stringify(named), recipe], () =>
      h("label", {}, "Recipe", select(named, recipe ?? "", action(chooseRecipe, "glide"))),
    );
    const branches = new Set(recipes.find(({ id }) => id === recipe)?.branches.map(({ id }) => id));
    if (branch) branches.add(branch);
    this.#branch.element.hidden = !branches.size;
    this.#branch.show([String([...branches]), branch], () => {
      const choose = action(chooseBranch, "glide");
      const menu = select([["", "The whole run"], ...branches], branch ?? "", choose, { "aria-label": "Branch" });
      return branches.size > 0 && h("label", {}, "Branch", menu);
    });
    const count = depthCountOf(recipes, state) ?? 1;
    this.#depth.show([count, depth], () => {
      const depths = new Set([...Array.from({ length: count }, (_, index) => `${index + 1}`), depth ?? "1"]);
      const choose = action(chooseDepth, "glide");
      return h("label", {}, "Depth", select([["", "All"], ...depths], depth ?? "", choose, { "aria-label": "Depth" }));
    });
    /** @type {(list: "extra" | "persona" | "play", id: string, label: string) => HTMLElement} */
    const box = (list, id, label) =>
      checkbox(label, state[list].includes(id), (isOn) => action(tick, "glide")(list, id, isOn));
    this.#ticks.show([JSON.stringify([heroes, state.extra, state.persona, state.play])], () => [
      h("h2", {}, "Also work out"),
      ...EXTRAS.map(([id, label, title]) => Object.assign(box("extra", id, label), { title })),
      h("h2", {}, "Played by (slow)"),
      ...Object.entries(heroes).map(([id, name]) => box("persona", id, name)),
      ...PLAYS.map(([id, label, title]) => Object.assign(box("play", id, label), { title })),
    ]);
  }
}
