import { post } from "../lib/api.js";
import { dialog, toast } from "../lib/ui/dialogs.js";
import { counted, h } from "../lib/ui/dom.js";
import { breakage } from "../library/breakage.js";

/** @param {Record<string, string[]>} undoing */
const leftAlone = ({ kept }) =>
  kept.length ? ` Left as they are, since they were changed afterwards: ${kept.join(", ")}.` : "";

/**
 * Undoes an import, and asks first if that would break something.
 * @param {string} id
 * @param {() => void} [undone]
 */
export async function undoImport(id, undone) {
  const run = async () => {
    const done = await post(`imports/${id}/undo`, {});
    const files = `${counted(done.deleted.length, "file")} deleted, and ${done.restored.length} put back`;
    toast(`The import is undone: ${files}.${leftAlone(done)}`);
    undone?.();
  };
  const preview = await post(`imports/${id}/undo/preview`, {});
  if (!preview.breaks.length) return run();
  const files = `It deletes ${counted(preview.deleted.length, "file")}, and puts back ${preview.restored.length}.`;
  dialog(
    "Undo this import?",
    [h("p", {}, files + leftAlone(preview)), breakage(preview.breaks)],
    [{ label: "Undo the import", run, kind: "danger" }],
    { help: "manual/import-export#import" },
  );
}
