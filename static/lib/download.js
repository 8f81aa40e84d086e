import { showsGlyphs } from "../canvas/art.js";
import { h } from "./dom.js";
import { writeJson } from "./json.js";

const LABELS = {
  json: "JSON",
  png: "Picture",
  txt: "Text",
  csv: "CSV",
  tmx: "Tiled (.tmx, zipped)",
  tmj: "Tiled (.tmj, zipped)",
  ldtk: "LDtk (zipped)",
  xp: "REXPaint",
  gif: "Its steps as a GIF",
};
const WITH_TILESET = ["tmx", "tmj", "ldtk"];

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function saveBlob(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * A menu's entries, one for each format.
 * @param {string} path below /api/v1/
 * @param {object} body
 * @param {string[]} [except]
 * @returns {import("./dialogs.js").Action[]}
 */
export function downloadActions(path, body, except = []) {
  /** @param {string} format */
  const save = async (format) => {
    const response = await fetch(`api/v1/${path}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: writeJson({ ...body, format, glyphs: showsGlyphs(), zip: WITH_TILESET.includes(format) }),
    });
    if (!response.ok) throw new Error((await response.json()).detail);
    saveBlob(await response.blob(), response.headers.get("Content-Disposition")?.split('"')[1] ?? `map.${format}`);
  };
  const offered = Object.entries(LABELS).filter(([format]) => !except.includes(format));
  return offered.map(([format, label]) => ({ label, run: () => save(format) }));
}
