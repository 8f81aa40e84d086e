// Chooses which of its tile's sprites a cell shows. A test checks that `formats/tiling.py` agrees.

/** @typedef {{by: "variants" | "edges" | "blob", numbers: number[], joins: string[]}} SpriteSet */
/** @typedef {(x: number, y: number) => string | undefined} TileAt The id of a cell's tile, also beyond the edge. */

const PERIOD = 32;
const SIDES = 0b01010101;
/** A cell's neighbours, clockwise from north. A mask has one bit for each, lowest first. */
export const NEIGHBOURS = [
  [0, -1],
  [1, -1],
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
];

/**
 * Clears each corner of a mask unless both sides next to it are joined, since only then does it show.
 * @param {number} mask
 */
function withoutLooseCorners(mask) {
  const sides = mask & SIDES;
  return sides | (mask & (sides << 1) & ((sides >> 1) | (sides << 7)));
}

const EVERY_MASK = Array.from({ length: 256 }, (_, mask) => mask);
/** For each kind of autotile, the neighbours that each of its sprites is joined to. */
export const MASKS = {
  edges: EVERY_MASK.filter((mask) => mask === (mask & SIDES)),
  blob: EVERY_MASK.filter((mask) => mask === withoutLooseCorners(mask)),
};
const PLACE_OF_MASK = {
  edges: EVERY_MASK.map((mask) => MASKS.edges.indexOf(mask & SIDES)),
  blob: EVERY_MASK.map((mask) => MASKS.blob.indexOf(withoutLooseCorners(mask))),
};

/**
 * @param {string} id the tile's
 * @param {SpriteSet} set
 * @param {TileAt} tileAt
 * @param {string} seed
 * @returns {(x: number, y: number) => number} the number of the sprite on a cell of that tile
 */
export function chooser(id, { by, numbers, joins }, tileAt, seed) {
  if (by === "variants") {
    let salt = 0;
    for (const letter of `${seed}/${id}`) salt = Math.imul(salt ^ Number(letter.codePointAt(0)), 0x01000193);
    return (x, y) => numbers[mixed(((y & (PERIOD - 1)) * PERIOD + (x & (PERIOD - 1))) ^ salt) % numbers.length];
  }
  /** @type {Set<string | undefined>} */
  const joined = new Set([id, ...joins]);
  return (x, y) => {
    let mask = 0;
    for (let bit = 0; bit < NEIGHBOURS.length; bit++) {
      if (joined.has(tileAt(x + NEIGHBOURS[bit][0], y + NEIGHBOURS[bit][1]))) mask |= 1 << bit;
    }
    return numbers[PLACE_OF_MASK[by][mask]];
  };
}

/** @param {number} value */
function mixed(value) {
  let hash = value;
  for (let round = 0; round < 2; round++) {
    hash = Math.imul(hash, 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash >>> 0;
}
