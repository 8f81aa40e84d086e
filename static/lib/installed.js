// What the server has installed. No page knows a generator, a format or a metric by name.

/**
 * @typedef {object} Kind A kind of file.
 * @property {string} title
 * @property {string} noun also the name of its schema, and of its family of figures
 * @property {string} about
 * @property {Topic} help
 * @property {boolean} is_drawn
 * @property {Record<string, {label: string, color: string}>} inks by glyph, if its `grid` is not of tiles and things
 * @property {boolean} is_candidate it can be disabled, and forced into a level
 * @property {boolean} has_rooms placeholder rooms can be marked on its drawing
 * @property {boolean} is_local it takes up one spot of a level
 * @property {boolean} is_built from constraints, so that it may be given up
 * @property {boolean} is_explained "Why not?" can ask about it
 */
/** @typedef {{folder: string, noun: string, about: string}} Template A kind of new file. */
/**
 * @typedef {object} Installed
 * @property {string[]} generators
 * @property {Record<string, Kind>} kinds by folder
 * @property {Template[]} templates
 * @property {{name: string, label: string | null, takes_prefabs: boolean, takes_runs: boolean, has_tileset: boolean}[]} formats
 * @property {Record<string, {about: string, is_count: boolean}>} metrics
 * @property {Record<string, {about: string, is_count: boolean}>} figures those of single generators
 * @property {Record<string, string>} sections the key in a survey of each family of figures
 */

/** @type {Installed} The server puts this only into the pages of someone who may edit. */
export const installed = JSON.parse(document.querySelector('meta[name="installed"]')?.getAttribute("content") ?? "{}");
