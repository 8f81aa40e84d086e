// The game's own tileset, which every canvas of a page draws with unless it is switched off.
import { get } from "../lib/api.js";
import { checkbox, fill, h } from "../lib/dom.js";

/** @typedef {import("../lib/types.js").Point} Point */
/** @typedef {{size: number, revision: string, tiles: Record<string, Point>, things: Record<string, Point>}} Tileset */
/** @typedef {{image: CanvasImageSource, corner: Point, size: number}} Sprite */

const KEY = "undercroft:glyphs";
const control = h("span", { class: "art-switch" });
/** @type {(Tileset & {image: HTMLImageElement}) | null} */
let tileset = null;
let glyphs = false;
try {
  glyphs = localStorage.getItem(KEY) === "true";
} catch {
  // Storage can be turned off, and the switch then lasts as long as the page.
}

export const showsGlyphs = () => glyphs || !tileset;
/** Changes whenever a picture from the server would. */
export const artVersion = () => (showsGlyphs() ? "" : (tileset?.revision ?? ""));

/**
 * @param {"tiles" | "things"} sort
 * @param {string | undefined} id
 * @returns {Sprite | null}
 */
export function spriteOf(sort, id) {
  if (glyphs || !tileset || id === undefined || !Object.hasOwn(tileset[sort], id)) return null;
  return { image: tileset.image, corner: tileset[sort][id], size: tileset.size };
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
    // As above.
  }
}

/** For when the library has changed. */
export async function reloadArt() {
  const before = JSON.stringify(tileset);
  try {
    /** @type {Tileset | null} */
    const found = await get("tileset");
    const image = found && h("img", { src: `api/v1/tileset/picture?v=${found.revision}` });
    await image?.decode();
    tileset = found && image && { ...found, image };
  } catch {
    tileset = null;
  }
  if (JSON.stringify(tileset) === before) return;
  fill(control, tileset && checkbox("Art", !glyphs, switchArt));
  document.querySelector(".topbar nav")?.after(control);
  announce();
}
