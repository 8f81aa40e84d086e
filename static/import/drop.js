import { attempt, isDialogOpen } from "../lib/ui/dialogs.js";
import { h } from "../lib/ui/dom.js";

/** @type {(files: File[], changeArt?: import("./art-dialog.js").ArtChanger) => unknown} */
const open = (files, changeArt) =>
  attempt(async () => {
    const { showImport } = await import("./import-dialog.js");
    if (files.length && !isDialogOpen()) await showImport(files, changeArt);
  });

export function chooseFiles() {
  const input = h("input", { type: "file", multiple: true, onchange: () => open([...(input.files ?? [])]) });
  input.click();
}

/**
 * Files that are dropped anywhere on the page are imported.
 * @param {import("./art-dialog.js").ArtChanger} [changeArt]
 */
export function acceptDrops(changeArt) {
  const veil = h("div", { class: "drop-veil", hidden: true }, "Drop to import");
  document.body.append(veil);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = isDialogOpen();
  });
  veil.addEventListener("dragleave", () => {
    veil.hidden = true;
  });
  addEventListener("drop", (event) => {
    veil.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    open([...event.dataTransfer.files], changeArt);
  });
}
