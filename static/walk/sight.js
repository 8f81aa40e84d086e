/** @typedef {import("../lib/types.js").Point} Point */

/**
 * The cells in sight, by shadowcasting: each quarter is scanned row by row, between slopes that walls narrow.
 * @param {Point} from
 * @param {number} radius
 * @param {(x: number, y: number) => boolean} isClear false outside the level too
 */
export function fieldOfView(from, radius, isClear) {
  /** @type {Point[]} */
  const seen = [from];
  for (const [outX, outY] of [
    [0, -1],
    [1, 0],
    [0, 1],
    [-1, 0],
  ]) {
    const beams = [{ row: 1, low: -1, high: 1 }];
    for (const { row, low, high } of beams) {
      if (row > radius) continue;
      /** @type {number | null} Where the stretch of clear cells that is being crossed began. */
      let opened = null;
      for (let column = Math.floor(row * low + 0.5); column <= Math.ceil(row * high - 0.5); column++) {
        const [x, y] = [from[0] + outX * row + outY * column, from[1] + outY * row + outX * column];
        const clear = isClear(x, y);
        // A wall shows if any of it is lit, and floor if its middle is, so that sight is mutual.
        const lit = !clear || (column >= row * low && column <= row * high);
        if (lit && Math.hypot(row, column) <= radius + 0.5) seen.push([x, y]);
        const edge = Math.max(low, (column - 0.5) / row);
        if (clear) opened ??= edge;
        else if (opened !== null) {
          beams.push({ row: row + 1, low: opened, high: edge });
          opened = null;
        }
      }
      if (opened !== null) beams.push({ row: row + 1, low: opened, high });
    }
  }
  return seen;
}
