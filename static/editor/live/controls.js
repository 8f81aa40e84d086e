// Every kind of live preview has the same row of controls, and words its failures in the same way.

import { ApiError, post } from "../../lib/api.js";
import { h, select } from "../../lib/ui/dom.js";
import { explained } from "../../lib/ui/help.js";
import { iconButton } from "../../lib/ui/icons.js";
import { depthChosen, recipeChosen, rolledAgain } from "../state.js";

/** @typedef {{recipes: string[], recipe: string | null, depths: string[], depth: number}} Choices */

export class Controls {
  /** @type {Choices} */
  choices = { recipes: [], recipe: null, depths: [], depth: 1 };

  /**
   * @param {string} title
   * @param {import("../address.js").EditorAddress} address
   * @param {number} [seedsShown]
   * @param {HTMLElement} [extra]
   */
  constructor(title, address, seedsShown = 1, extra = undefined) {
    this.recipe = select([], "", (id) => address.step((state) => recipeChosen(state, id)), {
      "aria-label": "Recipe",
      hidden: true,
    });
    this.depth = select([], "", (depth) => address.step((state) => depthChosen(state, Number(depth))), {
      "aria-label": "Preview depth",
      hidden: true,
    });
    const dice = iconButton("dice", "Roll again", () => address.step((state) => rolledAgain(state, seedsShown)));
    const spacer = h("span", { class: "spacer" });
    this.element = h(
      "div",
      { class: "row" },
      h("h2", { class: "caps" }, title),
      spacer,
      this.recipe,
      this.depth,
      dice,
      extra,
    );
  }

  /** @param {Choices} choices */
  show(choices) {
    const { recipes, recipe, depths, depth } = choices;
    // A menu that is open would close if its options were made again.
    if (String([recipes, depths]) !== String([this.choices.recipes, this.choices.depths])) {
      this.recipe.replaceChildren(...recipes.map((id) => new Option(id)));
      this.depth.replaceChildren(...depths.map((label, index) => new Option(label, `${index + 1}`)));
    }
    Object.assign(this.recipe, { value: recipe, hidden: recipes.length < 2 });
    Object.assign(this.depth, { value: depth, hidden: !depths.length });
    this.choices = choices;
  }
}

/**
 * Asks the server which recipes and depths suit a draft, and which of them to show.
 * @param {Draft} draft
 * @param {{recipe: string | null, depth: number | null}} wishes
 * @returns {Promise<Choices & {recipe: string}>}
 */
export async function choicesFor({ ref, content }, { recipe, depth }) {
  const choices = await post("drafts/choices", { ref, draft: content, recipe, depth });
  if (!choices.recipe) throw new Error("There is no recipe to generate with. Add one in the library, under Recipes.");
  return choices;
}

/**
 * Whether the error lies in the file that is being edited. The list of problems shows it then.
 * @param {unknown} error
 * @param {string} ref
 */
export const isOwnError = (error, ref) =>
  error instanceof ApiError && error.code.startsWith("broken-") && error.problems[0]?.file === `${ref}.toml`;

/**
 * @param {unknown} error
 * @param {string} ref the file that is being edited
 */
export function complaintOf(error, ref) {
  const isOwn = isOwnError(error, ref);
  return h("span", {}, isOwn ? "The preview goes on as soon as the errors below are mended." : explained(error));
}
