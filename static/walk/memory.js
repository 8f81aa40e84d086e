// What a walker carries from one region of an endless world to the next. Cells go by their place in the world.
import { shiftTo } from "../preview/region.js";

/** @typedef {import("./walk.js").Walk} Walk */
/** @typedef {import("../lib/types.js").Point} Point */
/**
 * @typedef {object} Memory
 * @property {Point} at
 * @property {number} turn
 * @property {number} alert
 * @property {string[]} log
 * @property {Set<string>} remembered
 * @property {Set<string>} found
 * @property {Map<string, string>} changed the glyphs of cells that are no longer as they were made
 * @property {Set<string>} opened the ids of locks
 * @property {Set<string>} used the uids of things
 * @property {Set<string>} sensed
 */

/**
 * @param {Walk} walk
 * @returns {Memory}
 */
export function memoryOf(walk) {
  const { level, earlier, turn, alert, log } = walk;
  const [dx, dy] = shiftTo(level, [0, 0]);
  const placeOf = (/** @type {number} */ index) =>
    `${(index % level.width) - dx},${Math.floor(index / level.width) - dy}`;
  const placesOf = (/** @type {Set<number>} */ indexes) => [...indexes].filter((index) => index >= 0).map(placeOf);
  const made = level.rows.join("");
  const changed = new Map(earlier?.changed);
  walk.cells.forEach((glyph, index) => {
    if (glyph !== made[index]) changed.set(placeOf(index), glyph);
  });
  const opened = level.locks.filter((lock) => !walk.locks.includes(lock)).map(({ id }) => id);
  return {
    at: [walk.at[0] - dx, walk.at[1] - dy],
    turn,
    alert,
    log,
    changed,
    remembered: new Set([...(earlier?.remembered ?? []), ...placesOf(walk.remembered)]),
    found: new Set([...(earlier?.found ?? []), ...placesOf(walk.found)]),
    opened: new Set([...(earlier?.opened ?? []), ...opened]),
    used: new Set([...(earlier?.used ?? []), ...[...walk.used].map(({ uid }) => uid)]),
    sensed: new Set([...(earlier?.sensed ?? []), ...[...walk.sensed].map(({ uid }) => uid)]),
  };
}

/**
 * @param {Walk} walk one that has not begun
 * @param {Memory} memory
 */
export function recall(walk, memory) {
  const [dx, dy] = shiftTo(walk.level, [0, 0]);
  /** @param {string} place */
  const indexOf = (place) => {
    const [x, y] = place.split(",").map(Number);
    return walk.index([x + dx, y + dy]);
  };
  const here = (/** @type {Set<string>} */ places) => new Set([...places].map(indexOf).filter((index) => index >= 0));
  for (const [place, glyph] of memory.changed) if (indexOf(place) >= 0) walk.cells[indexOf(place)] = glyph;
  Object.assign(walk, {
    at: [memory.at[0] + dx, memory.at[1] + dy],
    turn: memory.turn,
    alert: memory.alert,
    log: [...memory.log],
    remembered: here(memory.remembered),
    found: here(memory.found),
    locks: walk.locks.filter(({ id }) => !memory.opened.has(id)),
    used: new Set(walk.things.filter(({ uid }) => memory.used.has(uid))),
    sensed: new Set(walk.things.filter(({ uid }) => memory.sensed.has(uid))),
  });
}
