// Draws figures over the depths of a run: measured curves with their intervals, and a target as a band.

import { ticks } from "../lib/ticks.js";
import { chartFrame, pressable, svg } from "../lib/ui/icons.js";
import { number } from "./words.js";

/** @typedef {{depth: number, value: number, low: number, high: number, label?: string, pick?: () => void}} Point */
/** @typedef {{name: string, points: Point[], kind?: "faint"}} Curve A depth without a point leaves a gap. */
/** @typedef {{within: number, depths: {depth: number, wanted: number, met?: boolean}[]}} Band */
/**
 * @typedef {object} Scale It turns depths and values into the chart's coordinates, and back.
 * @property {(depth: number) => number} x
 * @property {(value: number) => number} y
 * @property {(y: number) => number} valueAt
 */

const [WIDTH, HEIGHT] = [480, 230];
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 10, 26, 34];
const MOST_TICKS = 15;

/** @type {(points: Point[]) => Point[][]} Splits a curve where it lacks a depth. */
function stretches(points) {
  /** @type {Point[][]} */
  const found = [];
  for (const [index, point] of points.entries()) {
    if (points[index - 1]?.depth !== point.depth - 1) found.push([]);
    found[found.length - 1].push(point);
  }
  return found;
}

/** @type {(corners: number[][]) => string} */
const pathThrough = (corners) => `M${corners.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

/** @type {(band: Band, scale: Scale) => Element} */
function bandShape({ within, depths }, { x, y }) {
  // The band reaches a little past its ends, so that one of a single depth has a width.
  const [first, last] = [depths[0], depths[depths.length - 1]];
  const steps = [{ ...first, depth: first.depth - 0.3 }, ...depths, { ...last, depth: last.depth + 0.3 }];
  const edge = (/** @type {number} */ offset) => steps.map(({ depth, wanted }) => [x(depth), y(wanted + offset)]);
  const area = svg("path", { class: "area", d: `${pathThrough([...edge(within), ...edge(-within).reverse()])}Z` });
  return svg("g", { class: "band" }, area, svg("path", { class: "line", d: pathThrough(edge(0)) }));
}

/** @type {(curve: Curve, scale: Scale, missed: Set<number>) => Element} */
function curveShape({ name, points, kind }, { x, y }, missed) {
  const lines = stretches(points).map((stretch) =>
    svg("path", { class: "line", d: pathThrough(stretch.map(({ depth, value }) => [x(depth), y(value)])) }),
  );
  const marks = points.map(({ depth, value, low, high, label, pick }) => {
    const whisker = `M${x(depth)} ${y(low)}V${y(high)}m-3 0h6M${x(depth) - 3} ${y(low)}h6`;
    const mark = svg(
      "g",
      { class: !kind && missed.has(depth) ? "point missed" : "point" },
      svg("path", { class: "interval", d: whisker }),
      svg("circle", { cx: x(depth), cy: y(value), r: 3.5 }),
    );
    const words = label ?? `${name} at depth ${depth}: ${number(value)} (${number(low)} to ${number(high)})`;
    return pressable(mark, words, pick);
  });
  return svg("g", { class: `curve ${kind ?? ""}` }, ...lines, ...marks);
}

/** @type {(curves: Curve[], band: Band | undefined) => Element[]} */
function legend(curves, band) {
  const entries = curves.map(({ name, kind }) => [name, `curve ${kind ?? ""}`]);
  if (band) entries.push([`target ± ${number(band.within)}`, "band"]);
  return entries.map(([name, classes], index) => {
    const x = LEFT + (index * (WIDTH - LEFT)) / Math.max(entries.length, 3);
    const words = svg("text", { class: "start", x: x + 20, y: 13 }, name);
    return svg("g", { class: classes }, svg("path", { class: "line", d: `M${x} 10h15` }), words);
  });
}

/**
 * Gives the chart with its scale, by which a caller can add marks of its own, such as handles to drag.
 * @param {object} chart
 * @param {string} chart.title what the values are
 * @param {number} chart.depths how many the run has
 * @param {Curve[]} chart.curves
 * @param {Band} [chart.band]
 * @param {number} [chart.most] the top of the axis; by default enough for all that is drawn
 * @returns {{element: SVGElement, scale: Scale}}
 */
export function curveChart({ title, depths, curves, band, most }) {
  const highs = curves.flatMap(({ points }) => points.map(({ high }) => high));
  const levels = ticks(
    most ?? Math.max(1, ...highs, ...(band?.depths.map(({ wanted }) => wanted + band.within) ?? [])),
  );
  const [top, floor, tall] = [Math.max(...levels), HEIGHT - BOTTOM, HEIGHT - BOTTOM - TOP];
  const bounded = (/** @type {number} */ value) => Math.min(Math.max(value, 0), top);
  /** @type {Scale} */
  const scale = {
    x: (depth) => LEFT + ((WIDTH - LEFT - RIGHT) * (depth - 0.5)) / depths,
    y: (value) => floor - (tall * bounded(value)) / top,
    valueAt: (y) => bounded((top * (floor - y)) / tall),
  };
  const every = Math.ceil(depths / MOST_TICKS);
  const named = Array.from({ length: Math.ceil(depths / every) }, (_, index) => 1 + index * every);
  const missed = new Set(band?.depths.filter(({ met }) => met === false).map(({ depth }) => depth));
  const element = svg(
    "svg",
    { class: "chart curves", ...chartFrame(title, WIDTH, HEIGHT) },
    ...levels.flatMap((level) => [
      svg("path", { class: "rule", d: `M${LEFT} ${scale.y(level)}H${WIDTH - RIGHT}` }),
      svg("text", { class: "end", x: LEFT - 5, y: scale.y(level) + 3 }, number(level)),
    ]),
    ...named.map((depth) => svg("text", { x: scale.x(depth), y: floor + 14 }, String(depth))),
    svg("text", { x: (LEFT + WIDTH) / 2, y: HEIGHT - 4 }, "Depth"),
    svg("text", { transform: `translate(10 ${TOP + tall / 2}) rotate(-90)` }, title),
    ...legend(curves, band),
    ...(band ? [bandShape(band, scale)] : []),
    ...curves.map((curve) => curveShape(curve, scale, missed)),
  );
  return { element, scale };
}
