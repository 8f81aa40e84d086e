// Going from one depth of a run to another.

/** @typedef {import("./walk.js").Walk} Walk */

/**
 * The depth that the stairs underfoot lead to; null for out of the run.
 * @param {Walk} walk
 * @param {number} depths of the run
 */
export function destinationOf({ level, wayOut }, depths) {
  const depth = level.depth + (wayOut === "up" ? -1 : 1);
  return depth >= 1 && depth <= depths ? depth : null;
}

/**
 * @param {Walk} walk
 * @param {number} depth
 */
export const stairsLabel = ({ wayOut }, depth) => `${wayOut === "up" ? "Go back up" : "Go on"} to depth ${depth}`;
