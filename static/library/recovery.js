// The lists from which work can be recovered: deleted files, unsaved drafts and imports.
import { draftOrigin } from "../editor/saving/kept-drafts.js";
import { forgetDraft } from "../editor/saving/stash.js";
import { undoImport } from "../import/undo.js";
import { editorUrl } from "../lib/api.js";
import { attempt, dialog } from "../lib/ui/dialogs.js";
import { button, counted, emptyState, h } from "../lib/ui/dom.js";
import { readMore } from "../lib/ui/help.js";
import { restoreAs, restoreFile } from "./actions.js";

/** @typedef {{ref: string, at: string, file: string, revision: number}} Deleted */
/** @typedef {{id: string, at: string, refs: string[], standing: string[]}} Import */

const MOST_NAMED = 3;
const when = (/** @type {string} */ at) => h("small", {}, new Date(at).toLocaleString());

/** @type {(title: string, rows: HTMLElement[], ifNone: string, about: string, help: Topic) => HTMLElement} */
function list(title, rows, ifNone, about, help) {
  if (!rows.length) return emptyState(ifNone, h("p", {}, about), readMore(help));
  return h("section", {}, h("h2", {}, title), h("ul", { class: "deleted" }, rows));
}

/**
 * @param {Deleted[]} deleted
 * @param {Set<string>} present the refs that are in use
 */
export function deletedList(deleted, present) {
  const rows = deleted.map((gone) =>
    h(
      "li",
      {},
      h("b", {}, gone.ref),
      present.has(gone.ref) && h("a", { href: editorUrl(gone.ref, { view: "history" }) }, "Another file has its id"),
      when(gone.at),
      present.has(gone.ref)
        ? button("Restore as…", () => restoreAs(gone))
        : button("Restore", () => attempt(() => restoreFile(gone.ref, gone.revision))),
    ),
  );
  const about = "Files that are deleted, here or outside, can be restored from this list.";
  return list("Deleted", rows, "Nothing is deleted", about, "manual/workbench#history");
}

/**
 * @param {import("../editor/saving/stash.js").Stashed[]} drafts
 * @param {Set<string | undefined>} open the ids of those that a tab has open
 */
export function draftList(drafts, open) {
  const rows = drafts.map((draft) => {
    const forget = () =>
      dialog(
        `Forget this draft of ${draft.ref}?`,
        h("p", {}, "It cannot be had back."),
        [{ label: "Forget it", run: () => forgetDraft(draft.id), kind: "danger" }],
        { help: "manual/workbench#drafts" },
      );
    return h(
      "li",
      {},
      h("b", {}, h("a", { href: editorUrl(draft.ref) }, draft.ref)),
      h("small", {}, draftOrigin(draft, open.has(draft.id))),
      !open.has(draft.id) && button("Forget…", forget),
    );
  });
  const about = "This browser keeps every draft until it is saved or forgotten.";
  return list("Drafts in this browser", rows, "No unsaved drafts", about, "manual/workbench#drafts");
}

/** @param {Import[]} imports */
export function importList(imports) {
  const rows = imports.map(({ id, at, refs, standing }) => {
    const names = refs.slice(0, MOST_NAMED).join(", ") + (refs.length > MOST_NAMED ? ", …" : "");
    return h(
      "li",
      {},
      h("b", {}, `${counted(refs.length, "file")}: `, h("small", {}, names)),
      when(at),
      standing.length ? button("Undo", () => attempt(() => undoImport(id))) : h("small", {}, "undone or changed since"),
    );
  });
  return list(
    "Imports",
    rows,
    "Nothing has been imported",
    "Each import is listed here, and can be undone whole.",
    "manual/import-export#import",
  );
}
