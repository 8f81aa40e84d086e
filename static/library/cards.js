import { pictureUrl } from "../canvas/art.js";
import { miniatureOf } from "../editor/graph/miniature.js";
import { editorUrl } from "../lib/api.js";
import { installed } from "../lib/installed.js";
import { menu } from "../lib/ui/dialogs.js";
import { counted, h } from "../lib/ui/dom.js";
import { iconButton } from "../lib/ui/icons.js";
import { categoryColor } from "../preview/map/overlays.js";
import { deleteFile, duplicateFile, setEnabled } from "./actions.js";
import { renameFile } from "./renaming.js";

/**
 * @typedef {object} FileSummary
 * @property {string} ref
 * @property {string} folder
 * @property {string} id
 * @property {string} etag
 * @property {string} name
 * @property {string} notes
 * @property {string[]} tags
 * @property {boolean} enabled
 * @property {number} errors
 * @property {number} warnings
 * @property {string} [category]
 * @property {string} [set]
 * @property {number[]} [size]
 * @property {Data} [graph] a flow's nodes, edges and zones
 * @property {string[]} facts
 */

const THUMBNAIL_PIXELS = 150;

/** @param {{errors: number, warnings: number}} counts */
export function problemBadges({ errors, warnings }) {
  return [
    errors > 0 && h("span", { class: "badge error" }, counted(errors, "error")),
    warnings > 0 && h("span", { class: "badge warning" }, counted(warnings, "warning")),
  ];
}

/**
 * @param {FileSummary} file
 * @param {string} palette changes when library.toml does, and with it every picture
 * @param {boolean} hasDraft
 */
export function fileCard(file, palette, hasDraft) {
  const kind = installed.kinds[file.folder];
  const facts = [kind.is_local && file.size?.join("×"), ...file.facts].filter(Boolean);
  const actions = [
    { label: "Duplicate…", run: () => duplicateFile(file.ref) },
    { label: "Rename…", run: () => renameFile(file.ref, () => {}) },
    ...(kind.is_candidate
      ? [{ label: file.enabled ? "Disable" : "Enable", run: () => setEnabled(file.ref, !file.enabled) }]
      : []),
    { label: "Delete…", run: () => deleteFile(file.ref, file.etag, () => {}), kind: /** @type {const} */ ("danger") },
  ];
  return h(
    "article",
    { class: file.enabled ? "card" : "card disabled", "data-ref": file.ref },
    h(
      "a",
      { href: editorUrl(file.ref), title: file.notes || undefined },
      kind.is_drawn && h("div", { class: "thumbnail" }, file.size ? thumbnail(file, file.size, palette) : "No picture"),
      file.graph &&
        h("div", { class: "thumbnail" }, file.graph.nodes ? miniatureOf(file.graph) : "Grown from the seed"),
      h("h3", { class: "clipped" }, file.name || file.id),
      Boolean(file.name) && h("small", { class: "id clipped" }, file.id),
      h(
        "small",
        { class: "clipped" },
        file.category && h("span", { style: { color: categoryColor(file.category) } }, `${file.category} · `),
        facts.join(" · ") || kind.noun,
      ),
    ),
    h(
      "div",
      { class: "badges flow" },
      problemBadges(file),
      !file.enabled && h("span", { class: "badge" }, "disabled"),
      hasDraft && h("span", { class: "badge draft" }, "unsaved"),
    ),
    iconButton("more", `Actions for ${file.id}`, (event) => menu(event, actions)),
  );
}

/**
 * @param {FileSummary} file
 * @param {number[]} size
 * @param {string} palette
 */
function thumbnail(file, size, palette) {
  const side = Math.max(...size) + (installed.kinds[file.folder].is_local ? 2 : 0);
  const cell = Math.max(1, Math.min(16, Math.floor(THUMBNAIL_PIXELS / side)));
  const density = Math.min(2, Math.ceil(devicePixelRatio));
  const url = pictureUrl(file.ref, cell * density, file.etag.slice(1, 9) + palette.slice(1, 9));
  return h("img", { class: "pixels", loading: "lazy", alt: "", srcset: `${url} ${density}x` });
}
