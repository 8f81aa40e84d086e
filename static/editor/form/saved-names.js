// Other files use the names that `library.toml` has saved, and the ids of a recipe's saved branches.
// So those are not typed over, but renamed everywhere.

import { unmarkGlyph } from "../../lib/json.js";
import { attempt } from "../../lib/ui/dialogs.js";
import { renameEntry } from "../../library/renaming.js";

/** @typedef {(binding: import("./binding.js").Binding) => (() => void) | undefined} RenamerAt */

/**
 * Gives the way to rename a saved entry, tile's glyph or branch, and nothing for any other part of the form.
 * @param {import("../saving/disk.js").Disk} disk
 * @returns {RenamerAt}
 */
export const renamersOf = (disk) => (binding) => {
  const [section, key, field, ...deeper] = binding.path();
  const entries = disk.draft.saved.data?.[section];
  if (key === undefined || deeper.length || !Object.hasOwn(entries ?? {}, key)) return undefined;
  /** @type {(sort: import("../../library/renaming.js").EntrySort, name: string) => () => void} */
  const renamer = (sort, name) => () => renameEntry(sort, name, () => attempt(() => disk.look()));
  if (field === undefined && (section === "tiles" || section === "things" || section === "legend"))
    return renamer(section, unmarkGlyph(String(key)));
  const isSavedId = field === "id" && binding.get() && entries[key]?.id === binding.get();
  if (section === "branches" && isSavedId) return renamer(section, binding.get());
  // No drawing depends on the glyph of the tile that is a space, since a space is always earth.
  const glyph = section === "tiles" && field === "glyph" && entries[key]?.glyph;
  return glyph && glyph !== " " && glyph === binding.get() ? renamer("glyphs", glyph) : undefined;
};

/**
 * If there is a renamer, a click on the input or an attempt to type in it calls that instead.
 * @param {HTMLElement} element an input, or what holds one
 * @param {(() => void) | undefined} renamer
 */
export function renamedOnly(element, renamer) {
  const input = renamer && (element.querySelector("input") ?? element);
  if (!renamer || !input) return;
  const open = (/** @type {Event} */ event) => {
    event.preventDefault();
    renamer();
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const wouldEdit = event.key.length === 1 || ["Enter", "Backspace", "Delete"].includes(event.key);
    if (wouldEdit && !event.ctrlKey && !event.metaKey) open(event);
  };
  Object.assign(input, { readOnly: true, title: "Rename in every file…", onclick: open, onkeydown });
}
