/**
 * Makes the bar's links to the preview and the survey keep the recipe that a page is about.
 * @param {string | null} recipe
 */
export function carryRecipe(recipe) {
  for (const page of ["preview", "survey"]) {
    const query = recipe ? `?${new URLSearchParams({ recipe })}` : "";
    document.querySelector(`.topbar nav a[href^="${page}"]`)?.setAttribute("href", page + query);
  }
}
