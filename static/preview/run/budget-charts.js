// Charts each budget's band over a run, with the total that each level came to. A branch's levels stand at their difficulty.

import { placeName, placeTitle } from "../../lib/places.js";
import { ticks } from "../../lib/ticks.js";
import { h } from "../../lib/ui/dom.js";
import { chartFrame, pressable, svg } from "../../lib/ui/icons.js";

/** @typedef {import("../../lib/types.js").Budget & Pick<Level, "depth" | "branch" | "difficulty">} Reading */
/** @typedef {(place: import("../../lib/places.js").Place) => void} Open */
/** @typedef {(branch: string) => string} ColorOf */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [420, 150, 36, 12, 10, 22];

/** @param {import("../../lib/types.js").Budget} budget */
export const isMet = ({ least, most, total }) => total >= least && total <= (most ?? total);

/** @param {import("../../lib/types.js").Budget} budget */
const bandText = ({ least, most }) => (most === null ? `${least} or more` : `${least} to ${most}`);

/**
 * @param {Level[]} levels
 * @param {Open} open
 * @param {ColorOf} colorOf
 */
export function budgetCharts(levels, open, colorOf) {
  /** @type {Map<string, Reading[]>} */
  const byProp = new Map();
  for (const { depth, branch, difficulty, budgets = [] } of levels) {
    // Where two recipes budget one prop, the budget of the run's own recipe comes later.
    const latest = new Map(budgets.map((budget) => [budget.prop, budget]));
    for (const [prop, budget] of latest)
      byProp.set(prop, [...(byProp.get(prop) ?? []), { ...budget, depth, branch, difficulty }]);
  }
  return [...byProp].map(([prop, readings]) => {
    const missed = readings.filter((each) => !isMet(each)).map((each) => placeName(each).replace("depth ", ""));
    const verdict = missed.length > 0 && h("span", { class: "badge error" }, `missed at depth ${missed.join(", ")}`);
    return h(
      "figure",
      { class: "budget" },
      h("figcaption", {}, `Budget: ${prop} `, verdict),
      plot(readings, Math.max(...levels.map(({ difficulty }) => difficulty)), open, colorOf),
    );
  });
}

/**
 * @param {Reading[]} readings
 * @param {number} depths
 * @param {Open} open
 * @param {ColorOf} colorOf
 */
function plot(readings, depths, open, colorOf) {
  const marks = ticks(Math.max(1, ...readings.flatMap(({ least, most, total }) => [least, most ?? 0, total])));
  const [top, column] = [marks[marks.length - 1], (WIDTH - LEFT - RIGHT) / depths];
  const x = (/** @type {number} */ depth) => LEFT + (depth - 0.5) * column;
  const y = (/** @type {number} */ total) => HEIGHT - BOTTOM - ((HEIGHT - BOTTOM - TOP) * Math.max(total, 0)) / top;
  const labelled = Array.from({ length: depths }, (_, above) => above + 1).filter(
    (depth) => (depth - 1) % Math.ceil(depths / 14) === 0,
  );
  const branches = [...new Set(readings.flatMap(({ branch }) => branch ?? []))];
  /** @type {(reading: Reading) => number} Each branch stands a little aside, so that no dot hides another. */
  const xOf = ({ branch, difficulty }) =>
    x(difficulty) + (branch ? ((branches.indexOf(branch) + 1) * column) / (2 * branches.length + 1) : 0);
  /** @type {(line: Reading[]) => SVGElement} */
  const joined = (line) => svg("polyline", { points: line.map((each) => `${xOf(each)},${y(each.total)}`).join(" ") });
  const main = readings.filter(({ branch }) => !branch);
  const sideLines = branches.map((id) => {
    const line = readings.filter(({ branch }) => branch === id);
    const bands = line.map((each) => svg("path", { d: `M${xOf(each)} ${y(each.least)}V${y(each.most ?? top)}` }));
    return svg("g", { class: "side-line", color: colorOf(id) }, ...bands, joined(line));
  });
  const dots = readings.map((each) => {
    const label = `${placeTitle(each)}: ${each.total}, for ${bandText(each)}`;
    const dot = svg("circle", {
      class: isMet(each) ? "met" : "missed",
      cx: xOf(each),
      cy: y(each.total),
      r: each.branch ? 3 : 4,
    });
    return pressable(dot, label, () => open(each));
  });
  return svg(
    "svg",
    chartFrame(`The ${readings[0].prop} of each depth, and its band`, WIDTH, HEIGHT),
    ...marks.flatMap((total) => [
      svg("path", { class: "rule", d: `M${LEFT} ${y(total)}H${WIDTH - RIGHT}` }),
      svg("text", { class: "end", x: LEFT - 5, y: y(total) + 3 }, String(total)),
    ]),
    ...main.map(({ depth, least, most }) =>
      svg("rect", {
        class: "band",
        x: x(depth) - column / 2,
        y: y(most ?? top),
        width: column,
        height: y(least) - y(most ?? top),
      }),
    ),
    ...labelled.map((depth) => svg("text", { x: x(depth), y: HEIGHT - 6 }, String(depth))),
    joined(main),
    ...sideLines,
    ...dots,
  );
}
