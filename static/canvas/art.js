// The game's own tileset, which every canvas of a page draws with unless it is switched off.
import { filePath, get, searchOf } from "../lib/api.js";
import { checkbox, fill, h } from "../lib/ui/dom.js";
import { chooser } from "./tiling.js";

/**
 * @typedef {object} Tileset
 * @property {number} size
 * @property {number} margin
 * @property {number} spacing
 * @property {number} columns
 * @property {number} count
 * @property {string} [revision]
 * @property {Record<string, Point>} tiles the corner of each one's first sprite
 * @property {Record<string, Point>} things
 * @property {Record<string, import("./tiling.js").SpriteSet>} sets
 */
/** @typedef {{image: HTMLImageElement, corner: Point, size: number}} Sprite */

const KEY = "undercroft:glyphs";
const control = h("span", { class: "art-switch" });
/** @type {(Tileset & {image: HTMLImageElement}) | null} */
let tileset = null;
let glyphs = false;
let isPinned = false;
try {
  glyphs = localStorage.getItem(KEY) === "true";
} catch {
  // Storage can be turned off, and the switch then lasts as long as the page.
}

export const currentTileset = () => tileset;
export const showsGlyphs = () => glyphs || !tileset;
/** A key for cached pictures from the server. It changes when the tileset or the Art switch does. */
export const artVersion = () => (showsGlyphs() ? "" : (tileset?.revision ?? ""));

/** @type {(ref: string, cell: number, edition?: string) => string} A picture is fetched again for another `edition`. */
export const pictureUrl = (ref, cell, edition = "") =>
  `api/v1/${filePath(ref)}/picture?${searchOf({ cell, _: edition + artVersion(), glyphs: showsGlyphs() })}`;

/**
 * @param {"tiles" | "things"} sort
 * @param {string | undefined} id
 * @returns {Sprite | null}
 */
export function spriteOf(sort, id) {
  if (glyphs || !tileset || id === undefined || !Object.hasOwn(tileset[sort], id)) return null;
  return { image: tileset.image, corner: tileset[sort][id], size: tileset.size };
}

/**
 * @param {Tileset & {image: HTMLImageElement}} from
 * @param {number} number
 * @returns {Sprite}
 */
export function spriteNumbered({ image, size, margin, spacing, columns }, number) {
  const step = size + spacing;
  return { image, size, corner: [margin + (number % columns) * step, margin + Math.floor(number / columns) * step] };
}

/**
 * Shows a sprite as a CSS background. A canvas for each would add layers that slow every frame.
 * @param {Sprite} sprite
 */
export function thumbnailOf({ image, corner, size }) {
  const sheet = [image.naturalWidth, image.naturalHeight];
  const style = {
    backgroundImage: `url("${image.src}")`,
    backgroundRepeat: "no-repeat",
    backgroundSize: sheet.map((side) => `${(100 * side) / size}%`).join(" "),
    backgroundPosition: sheet.map((side, axis) => `${(100 * corner[axis]) / (side - size || 1)}%`).join(" "),
  };
  return h("span", { class: "sprite", style });
}

/**
 * Makes a function that gives the sprite of each cell of one map, with variants and autotiles resolved.
 * @param {import("./tiling.js").TileAt} tileAt
 * @param {string} seed
 * @returns {(x: number, y: number) => Sprite | null}
 */
export function tileSprites(tileAt, seed) {
  const art = glyphs ? null : tileset;
  const choosers = new Map(Object.entries(art?.sets ?? {}).map(([id, set]) => [id, chooser(id, set, tileAt, seed)]));
  return (x, y) => {
    const choose = art && choosers.get(tileAt(x, y) ?? "");
    return choose ? spriteNumbered(art, choose(x, y)) : null;
  };
}

function announce() {
  for (const canvas of document.querySelectorAll("canvas")) canvas.dispatchEvent(new Event("repaint"));
  dispatchEvent(new Event("artchange"));
}

/** @param {boolean} on */
function switchArt(on) {
  glyphs = !on;
  announce();
  try {
    localStorage.setItem(KEY, String(glyphs));
  } catch {
    // Storage can be turned off.
  }
}

/** Fetches the tileset again after the library has changed. */
export async function reloadArt() {
  /** @type {Tileset | null} */
  const found = isPinned ? null : await get("tileset").catch(() => null);
  if (!isPinned) await take(found, `api/v1/tileset/picture?_=${found?.revision}`);
}

/**
 * Fixes the page's art to that of a share, or to glyphs if the share has none.
 * @param {(Tileset & {picture: string}) | undefined} art
 */
export function pinArt(art) {
  isPinned = true;
  return take(art ?? null, art?.picture);
}

/**
 * @param {Tileset | null} found
 * @param {string | undefined} src
 */
async function take(found, src) {
  const before = JSON.stringify(tileset);
  try {
    const image = found && h("img", { src });
    await image?.decode();
    tileset = found && image && { ...found, image };
  } catch {
    tileset = null;
  }
  if (JSON.stringify(tileset) === before) return;
  fill(control, tileset && checkbox("Art", !glyphs, switchArt));
  document.querySelector(".topbar :is(nav, .share-title)")?.after(control);
  announce();
}
