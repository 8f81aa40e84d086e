import { emptyState, h, hint } from "../../lib/ui/dom.js";
import { readMore } from "../../lib/ui/help.js";
import { barChart } from "../charts.js";
import { meter, table } from "../table.js";
import { many, number, percent } from "../words.js";

const MEASURES = [
  [
    "without_encounters",
    "Without encounters",
    "Open cells of quadrants, floors and drawn rooms that an earlier depth had",
  ],
  [
    "with_encounters",
    "With encounters",
    "The same, where an encounter is known only in the same room of the same quadrant",
  ],
  ["encounters_alone", "Encounters alone", "Encounters that an earlier depth had, in any room"],
];

/**
 * @param {import("../types.js").Survey} survey
 * @param {import("../types.js").Offer} offer
 */
export function familiarityView({ familiarity }, offer) {
  if (!familiarity)
    return emptyState(
      "Familiarity grows over a run",
      h("p", {}, "Survey more than one depth."),
      readMore("manual/surveys#familiarity"),
    );
  const bars = familiarity.first_repeat.map(({ depth, runs, examples }) => {
    const label = `${depth ? `First repeat at depth ${depth}` : "No repeat"}: ${many(runs, "run")}`;
    return { label, count: runs, tick: String(depth ?? "never"), pick: offer(label, examples) };
  });
  const mean = familiarity.mean_first_repeat;
  const depths = Object.entries(familiarity.seen).map(([depth, shares]) => ({ depth, shares }));
  /** @type {import("../table.js").Column<typeof depths[0]>[]} */
  const columns = MEASURES.map(([key, title, hint]) => ({
    title,
    hint,
    show: ({ shares }) => h("span", { class: "measured" }, percent(shares[key]), meter(shares[key])),
  }));
  return h(
    "div",
    { class: "sections" },
    h("h2", {}, "The depth at which a player first meets a quadrant, a floor or a drawn room again"),
    hint(mean ? `In the runs that repeat one, depth ${number(mean, 1)} on average.` : "No run repeats one."),
    barChart("Runs by first repeat", bars, 560, 160),
    h("h2", {}, "How much of each level they have seen before"),
    table([{ title: "Depth", show: ({ depth }) => depth }, ...columns], depths),
    hint(MEASURES.map(([, title, hint]) => `${title}: ${hint.toLowerCase()}. `)),
  );
}
