import { post } from "../lib/api.js";
import { toast } from "../lib/dialogs.js";
import { counted } from "../lib/dom.js";

/** @param {string} id */
export async function undoImport(id) {
  /** @type {Record<string, string[]>} */
  const { deleted, restored, kept } = await post(`imports/${id}/undo`, {});
  const left = kept.length ? ` Left as they are, since they were changed afterwards: ${kept.join(", ")}.` : "";
  toast(`The import is undone: ${counted(deleted.length, "file")} deleted, and ${restored.length} put back.${left}`);
}
