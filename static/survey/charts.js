// In these charts, every bar and cell is a button.

import { ticks } from "../lib/ticks.js";
import { chartFrame, pressable, svg } from "../lib/ui/icons.js";
import { number } from "./words.js";

/** @typedef {{label: string, count: number, pick: () => void}} Mark */

const RAMP = [
  [44, 52, 96],
  [112, 62, 140],
  [204, 84, 104],
  [246, 160, 72],
  [253, 244, 178],
];

/**
 * @param {Mark} mark
 * @param {...Element} shapes
 */
function pickable({ label, count, pick }, ...shapes) {
  return pressable(svg("g", {}, ...shapes), label, count ? pick : undefined);
}

/**
 * @param {string} title
 * @param {(Mark & {tick: string})[]} bars
 */
export function barChart(title, bars, width = 320, height = 150) {
  const [left, top, bottom] = [40, 8, 18];
  const levels = ticks(Math.max(4, ...bars.map(({ count }) => count)));
  const y = (/** @type {number} */ count) => height - bottom - ((height - bottom - top) * count) / Math.max(...levels);
  const step = Math.min(48, (width - left - 6) / bars.length);
  const every = Math.ceil((8 + 6.5 * Math.max(...bars.map(({ tick }) => tick.length))) / step);
  return svg(
    "svg",
    { class: "chart bars", ...chartFrame(title, width, height) },
    ...levels.flatMap((count) => [
      svg("path", { class: "rule", d: `M${left} ${y(count)}H${width - 6}` }),
      svg("text", { class: "end", x: left - 5, y: y(count) + 3 }, number(count)),
    ]),
    ...bars.flatMap((bar, index) => {
      const x = left + index * step;
      // A single level among thousands must still be seen, and the whole column can be clicked.
      const tall = bar.count && Math.max(2, y(0) - y(bar.count));
      const column = svg("rect", { class: "column", x, y: top, width: step, height: y(0) - top });
      const shape = svg("rect", { class: "bar", x: x + 0.5, y: y(0) - tall, width: step - 1, height: tall });
      const tick = index % every ? [] : [svg("text", { x: x + step / 2, y: height - 5 }, bar.tick)];
      return [pickable(bar, column, shape), ...tick];
    }),
  );
}

/** @param {number} share from 0 to 1 */
function heatColor(share) {
  const place = share * (RAMP.length - 1);
  const [low, high] = [RAMP[Math.floor(place)], RAMP[Math.ceil(place)]];
  return `rgb(${low.map((channel, index) => Math.round(channel + (high[index] - channel) * (place % 1)))})`;
}

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {number} bins
 * @property {(bin: number) => string} tick the words for a bin's first edge
 */

/**
 * @param {string} title
 * @param {(Mark & {at: [number, number]})[]} cells
 * @param {Axis} across
 * @param {Axis & {rising?: boolean}} down
 */
export function gridChart(title, cells, across, down) {
  const [left, top, side, bottom] = [48, 22, 400, 38];
  const longest = Math.max(across.bins, down.bins);
  const [wide, tall] = down.rising ? [side / across.bins, side / down.bins] : [side / longest, side / longest];
  const [width, height] = [wide * across.bins, tall * down.bins];
  const edge = (/** @type {number} */ bin) => top + (down.rising ? height - bin * tall : bin * tall);
  const most = cells.reduce((largest, { count }) => Math.max(largest, count), 1);
  /** @param {Axis} axis */
  const marked = ({ bins }) =>
    Array.from({ length: bins }, (_, bin) => bin).filter((bin) => bin % Math.ceil(bins / 8) === 0);
  const key = Array.from({ length: 20 }, (_, index) =>
    svg("rect", {
      x: left + side - 150 + index * 5,
      y: 5,
      width: 5.2,
      height: 8,
      fill: heatColor((index / 19) ** 0.5),
    }),
  );
  return svg(
    "svg",
    { class: "chart grid", ...chartFrame(title, left + side + 8, top + height + bottom) },
    svg("rect", { class: "field", x: left, y: top, width, height }),
    ...key,
    svg("text", { class: "end", x: left + side - 155, y: 13 }, "1"),
    svg("text", { class: "start", x: left + side - 45, y: 13 }, number(most)),
    ...cells.map((cell) => {
      const [x, y] = [left + cell.at[0] * wide, edge(cell.at[1] + Number(Boolean(down.rising)))];
      const fill = heatColor(Math.sqrt((cell.count - 1) / (most - 1 || 1)));
      return pickable(cell, svg("rect", { x, y, width: wide, height: tall, fill }));
    }),
    ...marked(across).map((bin) => svg("text", { x: left + bin * wide, y: top + height + 13 }, across.tick(bin))),
    ...marked(down).map((bin) => svg("text", { class: "end", x: left - 5, y: edge(bin) + 3 }, down.tick(bin))),
    svg("text", { x: left + width / 2, y: top + height + 30 }, across.title),
    svg("text", { transform: `translate(10 ${top + height / 2}) rotate(-90)` }, down.title),
  );
}
