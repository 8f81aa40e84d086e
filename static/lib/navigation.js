// The bar's links to the preview and the survey keep what the user is working on.
import { searchOf } from "./api.js";

/** @typedef {{recipe?: string | null, seed?: string | null} & import("./places.js").Placed} Previewed */

const storageKey = () => `undercroft:${document.body.dataset.workspace}:previewed`;

/** @returns {Previewed} the level that this tab last had in the preview */
function lastPreviewed() {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey()) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {Previewed} level is the one that the bar's link will come back to */
export function notePreviewed({ recipe, seed, branch, depth }) {
  try {
    sessionStorage.setItem(storageKey(), JSON.stringify({ recipe, seed, branch, depth }));
  } catch {
    // With storage turned off, the link keeps only the recipe.
  }
}

/**
 * Makes the links keep a recipe. That to the preview leads back to the level last seen, if it is of this recipe.
 * @param {string | null} [recipe] the one that the page is about, or else the one last previewed
 */
export function carryRecipe(recipe = lastPreviewed().recipe) {
  const last = lastPreviewed();
  const queries = { preview: last.recipe === recipe ? last : { recipe }, survey: { recipe } };
  for (const [page, query] of Object.entries(queries)) {
    const link = document.querySelector(`.topbar nav a[href^="${page}"]`);
    link?.setAttribute("href", recipe ? `${page}?${searchOf(query)}` : page);
  }
}
