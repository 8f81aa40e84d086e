// Brings back an old version or a deleted file. What is written is always what was shown.
import { difference } from "../editor/saving/difference.js";
import { filePath, post } from "../lib/api.js";
import { dialog } from "../lib/ui/dialogs.js";
import { h, hint } from "../lib/ui/dom.js";
import { noteOwnChange } from "../lib/watch.js";
import { breakage } from "./breakage.js";

/** @typedef {{text: string, key: string, breaks: Problem[]}} Preview */

/**
 * Restores a revision. It asks first if that would break something, or if names have changed since.
 * @param {string} ref
 * @param {number} revision
 * @param {string | null} etag that of the file that it replaces
 * @param {() => unknown} restored
 */
export async function restoreRevision(ref, revision, etag, restored) {
  const route = `${filePath(ref)}/restore`;
  /** @type {Preview[]} */
  const [exact, followed] = await Promise.all(
    [false, true].map((follow_renames) => post(`${route}/preview`, { revision, follow_renames })),
  );
  const restore = async (follow_renames = false) => {
    await post(route, { revision, follow_renames }, etag);
    noteOwnChange();
    await restored();
  };
  const title = `Restore ${ref}?`;
  if (exact.text === followed.text) {
    if (!exact.breaks.length) return restore();
    dialog(title, breakage(exact.breaks), [{ label: "Restore", run: () => restore(), kind: "danger" }], {
      help: "manual/workbench#history",
    });
    return;
  }
  const comparison = await difference(ref, exact.text, followed.text, ["As it was", "With today's names"]);
  const about =
    "Since this version, the file or something in it has got another name. Today's names would change it like this:";
  dialog(
    title,
    [
      h("p", {}, about),
      comparison,
      exact.key !== followed.key && hint("Its key decides its draws, so the two give different levels."),
      breakage(exact.breaks, { lead: "As it was" }),
      breakage(followed.breaks, { lead: "With today's names" }),
    ],
    [
      { label: "Restore as it was", run: () => restore() },
      { label: "Restore with today's names", run: () => restore(true) },
    ],
    { wide: true, help: "manual/workbench#history" },
  );
}
