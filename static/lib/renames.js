import { filePath, get } from "./api.js";

/**
 * Follows an id through the history of renames, and gives the last that its recipe had.
 * @param {string} id
 * @returns {Promise<string>}
 */
export async function latestRecipeId(id) {
  const { items } = await get(`${filePath(`recipes/${id}`)}/history?limit=1`);
  return items.length ? (await get(`files/${items[0].file}`)).ref.split("/")[1] : id;
}
