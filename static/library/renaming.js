// Renames a file, a tile, a thing, a glyph or a branch, after saying what that does.
import { filePath, post } from "../lib/api.js";
import { dialog, toast } from "../lib/ui/dialogs.js";
import { counted, fill, h, hint, prose } from "../lib/ui/dom.js";
import { explained } from "../lib/ui/help.js";
import { breakage } from "./breakage.js";

/** @typedef {{updated: string[], changes_levels: boolean, levels: string, breaks: Problem[]}} Preview */
/** @typedef {"tiles" | "things" | "legend" | "glyphs" | "branches"} EntrySort */

const NOUNS = { tiles: "tile", things: "thing", legend: "shared glyph", glyphs: "tile's glyph", branches: "branch" };

/**
 * @param {string} ref
 * @param {() => void} renamed
 */
export function renameFile(ref, renamed) {
  return ask(`Rename ${ref}`, "Id", ref.split("/")[1], `${filePath(ref)}/rename`, (id) => ({ id }), renamed);
}

/**
 * @param {EntrySort} sort
 * @param {string} name
 * @param {() => void} renamed
 */
export function renameEntry(sort, name, renamed) {
  const label = sort === "legend" || sort === "glyphs" ? "New glyph" : "New name";
  return ask(
    `Rename the ${NOUNS[sort]} '${name}'`,
    label,
    name,
    "library/rename",
    (to) => ({ sort, name, to }),
    renamed,
  );
}

/**
 * Asks for a new name, and shows what the rename would do. Changed levels and breakage are always shown first.
 * @param {string} title
 * @param {string} label
 * @param {string} old
 * @param {string} route
 * @param {(name?: string) => unknown} bodyFor
 * @param {() => void} renamed
 */
function ask(title, label, old, route, bodyFor, renamed) {
  const input = h("input", { value: old, required: true, spellcheck: "false", autocomplete: "off", autofocus: true });
  const effects = h("div", { role: "status" }, hint("Looking through the library…"));
  /** @param {string} [name] */
  const show = async (name) => {
    /** @type {Preview} */
    const preview = await post(`${route}/preview`, bodyFor(name));
    const followers = preview.updated.length
      ? `It is also renamed in ${counted(preview.updated.length, "other file")}.`
      : "No other file needs to change.";
    fill(effects, h("p", {}, prose(`${followers} ${preview.levels}`)), breakage(preview.breaks));
    return preview;
  };
  const opening = show().catch((error) => fill(effects, h("p", {}, explained(error))));
  const run = async () => {
    const [name, seen] = [input.value.trim(), effects.textContent];
    if (name === old) return;
    if (!name) throw new Error("Type the new name.");
    await opening;
    const { changes_levels, breaks } = await show(name);
    if ((changes_levels || breaks.length) && effects.textContent !== seen)
      throw new Error("Nothing is renamed yet. Read this first, and press Rename again to go ahead.");
    const { updated } = await post(route, bodyFor(name));
    toast(`Renamed to ${name}.${updated.length ? ` ${counted(updated.length, "file")} followed.` : ""}`);
    renamed();
  };
  dialog(title, [h("label", {}, label, input), effects], [{ label: "Rename", run }], {
    help: "manual/workbench#renaming-and-deleting",
  });
  input.select();
}
