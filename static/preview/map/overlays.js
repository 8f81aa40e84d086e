import { onOrBeside } from "../../lib/moves.js";
import { h } from "../../lib/ui/dom.js";
import { drawField, drawGraph } from "./world-overlays.js";

/** @import { Moment } from "./replay.js" */

export const HIGHLIGHT = "#ffd33d";
/** @type {Record<string, string>} */
export const ROUTE_COLORS = { dash: "#56d364", required: "#39e5ef", clear: "#f778ba" };
const PATROL = "#e3b341";
const MACHINE = "#d2a8ff";
const CHOKEPOINT = "#ff9bce";
const UNUSED = "#7d8590";
/** @type {Map<string, string>} */
const USUAL_CATEGORIES = new Map([
  ["fluff", "#79c0ff"],
  ["reward", "#56d364"],
  ["risk-reward", "#f0a040"],
  ["danger", "#ff5c57"],
  ["town", "#ffe066"],
  ["camp", "#ff7b72"],
  ["mine", "#d2a8ff"],
  ["landmark", "#79e0ff"],
]);
/** @type {Record<string, string>} */
const STEP_COLORS = { room: "#58a6ff", links: "#58a6ff", earth: "#b08968", machine: MACHINE };

/**
 * A category has the same colour on every level and page.
 * @param {string} category
 */
export function categoryColor(category) {
  const hue = [...category].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7);
  return USUAL_CATEGORIES.get(category) ?? `hsl(${hue} 75% 68%)`;
}

/**
 * @param {Painter} painter
 * @param {Level} level
 * @param {Set<string | null>} [placed] the rooms that are filled by now; all if left out
 */
export function drawRooms(painter, level, placed) {
  const labels = [];
  for (const room of level.rooms) {
    const encounter = !placed || placed.has(room.id) ? room.encounter : null;
    const color = encounter ? categoryColor(encounter.category) : UNUSED;
    painter.fill(room.rect, color, encounter ? 0.2 : 0.14);
    painter.outline(room.rect, color, { dashed: !encounter });
    for (const link of room.links) painter.fill(link.rect, color, link.id === encounter?.link.id ? 0.8 : 0.3);
    if (encounter) labels.push(() => painter.label(room.rect, encounter.id, color));
  }
  // These are drawn after all the rooms, since one room may overhang its neighbour.
  for (const label of labels) label();
}

/**
 * Outlines the rooms that a generator joined, and their doorways.
 * @param {Painter} painter
 * @param {Level} level
 */
export function drawAreas(painter, { areas = [] }) {
  for (const { id, shape, rect, cells, doors } of areas) {
    const color = categoryColor(id.repeat(3));
    for (const cell of cells) painter.fill(cell, color, 0.3);
    for (const door of doors) painter.outline(door, HIGHLIGHT);
    painter.label(rect, shape, color);
  }
}

/** @param {Level} level */
export function roomKey(level) {
  const categories = level.rooms.map((room) => room.encounter?.category);
  return [...new Set(categories)].sort().map((category) => {
    const swatch = h("i", { style: { background: category ? categoryColor(category) : UNUSED } });
    return h("span", {}, swatch, `${category ?? "unused"} ${categories.filter((each) => each === category).length}`);
  });
}

/**
 * Highlights what one step changed, and what it was looking at.
 * @param {Painter} painter
 * @param {import("../../lib/types.js").Step} step
 * @param {Moment} moment
 */
export function drawStep(painter, step, moment) {
  for (const cell of moment.changed) painter.fill(cell, HIGHLIGHT, moment.changed.length > 300 ? 0.16 : 0.3);
  drawChokepoints(painter, step.overlays);
  for (const overlay of /** @type {{id: string, kind: string, data: any}[]} */ (step.overlays)) {
    if (overlay.kind === "field") drawField(painter, overlay);
    if (overlay.kind === "graph") drawGraph(painter, overlay.data);
  }
  for (const { id, data } of step.overlays.filter(({ kind, values }) => kind === "cells" && !values)) {
    const color = STEP_COLORS[id] ?? HIGHLIGHT;
    for (const area of data) {
      if (id === "spot") painter.circle([area[0], area[1]], 2.2, color, { weight: 2 });
      else if (["earth", "links", "machine"].includes(id)) painter.fill(area, color, 0.45);
      else painter.outline(area, color, { weight: 1.5, dashed: id === "room" });
    }
  }
}

/**
 * A chokepoint is brighter the more cells it closes off. In a row of them, only the one that closes off most is numbered.
 * @param {Painter} painter
 * @param {import("../../lib/types.js").Overlay[]} overlays
 */
export function drawChokepoints(painter, overlays) {
  const { data = [], values = [] } = overlays.find(({ id }) => id === "chokepoints") ?? {};
  const sizes = new Map(data.map((cell, index) => [String(cell), values[index]]));
  for (const [index, cell] of data.entries()) painter.fill(cell, CHOKEPOINT, Math.min(0.8, 0.25 + values[index] / 150));
  data.forEach(([x, y], index) => {
    if (values[index] > 3 && !onOrBeside([x, y]).some((cell) => (sizes.get(String(cell)) ?? 0) > values[index]))
      painter.label([x + 1, y - 0.5, 8, 4], String(values[index]), CHOKEPOINT);
  });
}

/**
 * Draws each machine's name, a line from each lock to its key, and one from each trigger to what it sets off.
 * @param {Painter} painter
 * @param {Level} level
 */
export function drawMachines(painter, { machines = [], triggers = [], locks }) {
  for (const { source, target } of triggers) {
    for (const cell of target.cells.slice(0, 6)) painter.path([source.cells[0], cell], MACHINE, { weight: 1 });
  }
  for (const { cells, key } of locks) {
    painter.path([cells[0], key], HIGHLIGHT, { dashed: true });
    painter.circle(key, 0.9, HIGHLIGHT);
  }
  for (const { id, rect } of machines) {
    painter.outline(rect, MACHINE);
    painter.label([rect[0], rect[1] - 1.5, Math.max(rect[2], 14), 4], id, MACHINE);
  }
}

/**
 * Draws a circle round each thing with a `radius`, within which it can be sensed.
 * @param {Painter} painter
 * @param {Thing[]} things
 */
export function drawRadii(painter, things) {
  for (const { at, color, props } of things) {
    if (props.radius > 0) painter.circle(at, props.radius, color, { alpha: 0.1, dashed: true });
  }
}

/**
 * @param {Painter} painter
 * @param {import("../../lib/types.js").Figures} figures
 * @param {string[]} shown the ids of overlays
 */
export function drawFigures(painter, { patrols, routes }, shown) {
  for (const { path, stops } of shown.includes("patrols") ? patrols : []) {
    painter.path(path, PATROL, { dashed: true });
    for (const stop of stops) painter.circle(stop, 0.8, PATROL, { weight: 1.5 });
  }
  // The longest route is drawn first and thinnest, so that all show where they share a corridor.
  routes.toReversed().forEach(({ id, path }, index) => {
    if (!shown.includes(id)) return;
    const aside = (index - 1) * 0.3;
    painter.path(
      path.map(([x, y]) => [x + aside, y + aside]),
      ROUTE_COLORS[id],
      { weight: index ? 2 : 1 },
    );
    painter.circle(path[path.length - 1], 1.6 + index * 0.6, ROUTE_COLORS[id], { weight: 2 });
  });
}
