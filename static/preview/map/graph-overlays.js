// These overlays show a level that was laid out from a graph: its nodes, its zones and its passages.

import { categoryColor, HIGHLIGHT } from "./overlays.js";

const NODE = "#79b8ff";
const GROWN = "#56d364";
const WAYS = { open: "#39e5ef", hidden: "#d2a8ff", locked: HIGHLIGHT };

/** @type {(rect: Rect) => Point} */
const middleOf = ([x, y, width, height]) => [x + (width - 1) / 2, y + (height - 1) / 2];

/**
 * Names each room's area, and joins the rooms as the graph does. Those that the seed added are green.
 * @type {(painter: Painter, level: Level) => void}
 */
export function drawNodes(painter, { areas = [], passages = [] }) {
  const middles = new Map(areas.map(({ id, rect }) => [id, middleOf(rect)]));
  for (const { from, to, hidden } of passages) {
    const ends = [middles.get(from), middles.get(to)].filter((end) => end !== undefined);
    painter.path(ends, "#ffffffb0", { dashed: hidden });
  }
  for (const { id, node, rect } of areas) {
    const color = node?.includes(".") ? GROWN : NODE;
    painter.outline(rect, color);
    painter.circle(middleOf(rect), 0.6, color, { alpha: 1 });
    painter.label(rect, id, color);
  }
}

/** @type {(painter: Painter, level: Level) => void} A zone's name stands in the first of its rooms. */
export function drawZones(painter, { areas = [], passages = [] }) {
  for (const zone of new Set([...areas, ...passages].flatMap(({ zone }) => zone ?? []))) {
    const color = categoryColor(zone);
    for (const part of [...areas, ...passages].filter((each) => each.zone === zone))
      for (const cell of part.cells) painter.fill(cell, color, 0.45);
    const first = areas.find((area) => area.zone === zone);
    if (first) painter.label([first.rect[0], first.rect[1] + first.rect[3] - 2, 12, 2], zone, color);
  }
}

/**
 * Colours each passage by whether it is open, hidden or locked, and draws a line from a lock to its key.
 * @type {(painter: Painter, level: Level) => void}
 */
export function drawPassages(painter, { passages = [], locks }) {
  for (const { cells, hidden, lock } of passages) {
    for (const cell of cells) painter.fill(cell, hidden ? WAYS.hidden : lock ? WAYS.locked : WAYS.open, 0.6);
    const found = locks.find(({ id }) => id === lock);
    if (!found) continue;
    painter.path([found.cells[0], found.key], WAYS.locked, { dashed: true });
    painter.circle(found.key, 0.9, WAYS.locked);
  }
}
