import { h } from "../lib/dom.js";

/**
 * Saves the level on screen as a file.
 * @param {object} request the one that made it
 * @param {import("../lib/types.js").Level} level
 * @param {string} format
 */
export async function saveAs(request, { recipe, seed, depth, library }, format) {
  const body = JSON.stringify({ ...request, library, format });
  const response = await fetch("api/v1/generate", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
  });
  if (!response.ok) throw new Error((await response.json()).detail);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `${recipe}-${seed}-${depth}.${format}` }).click();
  URL.revokeObjectURL(href);
}
