import { dialog } from "../lib/dialogs.js";
import { h, select } from "../lib/dom.js";
import { ImpactReport } from "../survey/impact-report.js";

/**
 * The draft against the saved library. Closing the dialog stops the work.
 * @param {import("./draft.js").Draft} draft
 * @param {{recipe: string, depth: number}} setting
 */
export function showImpact({ ref, content }, { recipe, depth }) {
  const report = new ImpactReport();
  const start = async () => {
    const levels = { recipe, seeds: `1..${seeds.value}`, depth: depths.value || null };
    await report.watcher.start({ kind: "impact", ...levels, drafts: { [ref]: content } });
    if (!element.open) stop();
  };
  const stop = () => report.watcher.cancel();
  /** @type {[string, string][]} */
  const counts = [100, 1000, 10000].map((count) => [`${count}`, `${count.toLocaleString("en")} seeds`]);
  const seeds = select(counts, "1000", start, { "aria-label": "Seeds" });
  const depths = select(
    [
      [`${depth}`, `at depth ${depth}`],
      ["", "at every depth"],
    ],
    `${depth}`,
    start,
    { "aria-label": "Depths" },
  );
  const controls = h("div", { class: "row" }, `The draft against the saved file, in ${recipe}:`, seeds, depths);
  const element = dialog("Impact", [controls, report.element], [], { wide: true });
  addEventListener("pagehide", stop);
  element.addEventListener("close", () => {
    removeEventListener("pagehide", stop);
    stop();
  });
  start();
}
