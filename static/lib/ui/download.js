import { showsGlyphs } from "../../canvas/art.js";
import { installed } from "../installed.js";
import { writeJson } from "../json.js";
import { h } from "./dom.js";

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
 * Makes a download menu's entries, one for each format that can hold the subject.
 * @param {string} path below /api/v1/
 * @param {object} body
 * @param {{isPrefab?: boolean, isRun?: boolean}} [subject]
 * @returns {import("./dialogs.js").Action[]}
 */
export function downloadActions(path, body, { isPrefab = false, isRun = false } = {}) {
  /** @type {(format: string, zip: boolean) => Promise<void>} */
  const save = async (format, zip) => {
    const response = await fetch(`api/v1/${path}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: writeJson({ ...body, format, glyphs: showsGlyphs(), zip }),
    });
    if (!response.ok) throw new Error((await response.json()).detail);
    saveBlob(await response.blob(), response.headers.get("Content-Disposition")?.split('"')[1] ?? `map.${format}`);
  };
  return installed.formats.flatMap(({ name, label, takes_prefabs, takes_runs, has_tileset }) =>
    label && (takes_prefabs || !isPrefab) && (takes_runs || !isRun)
      ? [{ label, run: () => save(name, has_tileset) }]
      : [],
  );
}
