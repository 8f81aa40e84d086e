import { dialog } from "../lib/ui/dialogs.js";
import { h, hint, select } from "../lib/ui/dom.js";
import { ImpactReport } from "../survey/views/impact-report.js";

/**
 * Compares the levels of the draft with those of the saved library. Closing the dialog stops the work.
 * @param {Draft} draft
 * @param {Recipe[]} recipes those that may use the file
 * @param {string} first the id of the one to start with
 */
export function showImpact({ ref, content }, recipes, first) {
  const report = new ImpactReport();
  const recipe = () => recipes.find(({ id }) => id === which.value) ?? recipes[0];
  const start = async () => {
    const { depth = null, options } = recipe().stages[Number(stages.value) - 1] ?? recipe().all_stages;
    const levels = { recipe: which.value, seeds: `1..${seeds.value}`, depth, options };
    await report.watcher.start({ kind: "impact", ...levels, drafts: { [ref]: content } }, { clears: true });
    if (!element.open) stop();
  };
  const stop = () => report.watcher.cancel();
  const changeRecipe = () => {
    const labels = [recipe().all_stages, ...recipe().stages].map(({ label }) => `at ${label.toLowerCase()}`);
    stages.replaceChildren(...labels.map((label, number) => h("option", { value: number ? `${number}` : "" }, label)));
    start();
  };
  const ids = recipes.map(({ id }) => id);
  const which = select(ids, first, changeRecipe, { "aria-label": "Impact on" });
  const counts = [100, 1000, 10000].map((count) => [`${count}`, `${count.toLocaleString("en")} seeds`]);
  const seeds = select(counts, "100", start, { "aria-label": "Seeds" });
  const stages = select([], "", start, { "aria-label": "Depths" });
  const controls = h("div", { class: "row" }, "The draft against the saved file, in", which, seeds, stages);
  const others = ids.length > 1 && hint(`It may bear on each of: ${ids.join(", ")}.`);
  const element = dialog("Impact", [controls, others, report.element], [], {
    wide: true,
    help: "manual/surveys#which-levels-an-edit-changes",
  });
  addEventListener("pagehide", stop);
  element.addEventListener("close", () => {
    removeEventListener("pagehide", stop);
    stop();
  });
  changeRecipe();
}
