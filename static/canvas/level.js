import { showsGlyphs, spriteOf, tileSprites } from "./art.js";
import { BACKDROP } from "./painter.js";
import { Viewport } from "./viewport.js";

/** @typedef {{rows: string[], things: Thing[]}} Scene */

const LETTERED_ZOOM = 8;
const LEAST_SPRITE = 3;
export const TEXTURED_ZOOM = 14;

/**
 * @param {Painter} painter
 * @param {Level} level
 * @param {Scene} scene the level itself, or the level at some step
 */
export function drawLevel(painter, level, { rows, things } = level) {
  const [x0, y0, x1, y1] = painter.due(level.width, level.height);
  painter.cells(rows, (glyph) => level.tiles[glyph].color);
  const clamped = (/** @type {number} */ along, /** @type {number} */ side) => Math.max(0, Math.min(along, side - 1));
  const spriteAt = tileSprites(
    (x, y) => level.tiles[rows[clamped(y, level.height)][clamped(x, level.width)]].id,
    level.seed,
  );
  const textured = painter.zoom >= TEXTURED_ZOOM;
  for (let y = y0; y < y1 && (textured || (!showsGlyphs() && painter.cell >= LEAST_SPRITE)); y++) {
    for (let x = x0; x < x1; x++) {
      const glyph = rows[y][x];
      const sprite = spriteAt(x, y);
      if (sprite) painter.sprite([x, y], sprite);
      else if (textured && glyph !== level.roles.earth) painter.glyph([x, y], glyph, inkOn(level.tiles[glyph].color));
    }
  }
  for (const { id, at, glyph, color, size = [1, 1] } of things.toReversed()) {
    const isInView = at[0] + size[0] > x0 && at[0] < x1 && at[1] + size[1] > y0 && at[1] < y1;
    if (isInView) drawMark(painter, at, glyph, color, id, size);
  }
}

/**
 * Describes all that `drawLevel` and `drawStart` show of a level, so that two pictures can be compared.
 * @param {Level} level
 * @param {unknown} more whatever else is drawn over it
 * @returns {import("./changes.js").Sketch}
 */
export function sketchOf({ rows, things, tiles, roles, seed, start }, more) {
  /** @type {Map<string, Rect>} */
  const marks = new Map();
  /** @type {Map<string, number>} */
  const piled = new Map();
  for (const { id, at, glyph, color, size = [1, 1] } of things) {
    const place = (piled.get(`${at}`) ?? 0) + 1;
    piled.set(`${at}`, place);
    marks.set(`${at} ${place} ${size} ${id} ${glyph} ${color}`, [at[0], at[1], size[0], size[1]]);
  }
  return { setting: JSON.stringify([tiles, roles, seed, start, more]), rows, marks };
}

/**
 * Draws a thing as its sprite, or else as a glyph on a dark badge, or as a dot where cells are too small for letters.
 * @param {Painter} painter
 * @param {Point} at
 * @param {string} glyph
 * @param {string} color
 * @param {string} [thingId]
 * @param {number[]} [size]
 */
export function drawMark(painter, [x, y], glyph, color, thingId, [width, height] = [1, 1]) {
  const sprite = spriteOf("things", thingId);
  if (sprite) return painter.sprite([x, y, width, height], sprite);
  if (painter.cell < LETTERED_ZOOM) return painter.fill([x + 0.1, y + 0.1, width - 0.2, height - 0.2], color);
  const inset = painter.zoom >= TEXTURED_ZOOM ? 0.1 : 0;
  /** @type {Rect} */
  const badge = [x + inset, y + inset, width - 2 * inset, height - 2 * inset];
  painter.fill(badge, BACKDROP, 0.92);
  if (width * height > 1) painter.outline(badge, color);
  painter.glyph([x + (width - 1) / 2, y + (height - 1) / 2], glyph, color, Math.min(width, height) - 2 * inset);
}

/**
 * Draws the player. Over art it gets no badge, so that what is underfoot shows.
 * @param {Painter} painter
 * @param {Point} at
 */
export function drawPlayer(painter, at) {
  if (showsGlyphs() || painter.cell < LETTERED_ZOOM) return drawMark(painter, at, "@", "#ffffff");
  painter.glyph([at[0] + 0.06, at[1] + 0.06], "@", BACKDROP, 1);
  painter.glyph(at, "@", "#ffffff", 1);
}

/**
 * A faint ink that shows on a tile of that colour.
 * @param {string} color
 */
export function inkOn(color) {
  const brightness = [1, 3, 5].reduce((sum, at) => sum + Number.parseInt(color.slice(at, at + 2), 16), 0);
  return brightness > 290 ? "#00000059" : "#ffffff30";
}

/**
 * @param {Painter} painter
 * @param {Point} start
 */
export function drawStart(painter, start) {
  drawPlayer(painter, start);
  painter.circle(start, 1.2, "#ffffff");
}

/**
 * A picture of a level that fits its box and does not move.
 * @param {Level} level
 * @param {(painter: Painter) => void} [decorate]
 */
export function stillOf(level, decorate = () => {}) {
  /** @param {Painter} painter */
  const paint = (painter) => {
    drawLevel(painter, level);
    drawStart(painter, level.start);
    decorate(painter);
  };
  const viewport = new Viewport(`Seed ${level.seed}, depth ${level.depth}`, paint, { margin: 0 });
  viewport.setSubject([0, 0, level.width, level.height]);
  viewport.canvas.dataset.digest = level.digest;
  return viewport.canvas;
}
