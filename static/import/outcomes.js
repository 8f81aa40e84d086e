// These functions say in words what an import makes of each drawing.
import { editorUrl } from "../lib/api.js";
import { attempt, dialog } from "../lib/ui/dialogs.js";
import { button, counted, h, prose } from "../lib/ui/dom.js";
import { problemLink } from "../lib/ui/help.js";
import { undoImport } from "./undo.js";

/**
 * @typedef {object} Outcome
 * @property {string} name
 * @property {string} file
 * @property {string | null} ref
 * @property {"new" | "replaces" | "exists" | "same" | "failed" | "skipped"} status
 * @property {boolean} enabled
 * @property {string | null} reason
 * @property {string[]} warnings
 * @property {boolean} usable some level could hold it
 * @property {{code: string, message: string}[]} problems what `check` will say
 */
/**
 * @typedef {object} Flow
 * @property {string} id
 * @property {{ref: string, status: Outcome["status"]}[]} files
 * @property {number | null} seed one that makes a level
 * @property {string | null} reason why some seed makes none
 * @property {string[]} warnings
 * @property {string} [picture] that seed's level
 */
/**
 * @typedef {object} Report
 * @property {Outcome[]} drawings
 * @property {import("./mapping-table.js").Row[]} symbols
 * @property {string[]} warnings
 * @property {{detail: string}[]} errors
 * @property {string} map_file
 * @property {Flow | null} flow
 * @property {string | null} suggested_flow an id that is free for a flow
 * @property {boolean} suggests_flow some drawing would be in no level without one
 * @property {string | null} [import] its id, once it is carried out
 * @property {{read: {lines?: number[], layers: {name: string, rows: string[]}[]}, picture?: string}} [shown]
 */

export const STATES = {
  replaces: "replaces a file",
  exists: "its id is taken",
  same: "already here",
  failed: "failed",
  skipped: "left out",
  new: "",
};

/** @param {Pick<Outcome, "status">} outcome */
export const isSaved = ({ status }) => status === "new" || status === "replaces";

/** @param {Outcome} outcome */
export const stateOf = ({ status, enabled, usable }) =>
  [STATES[status], !enabled && status !== "failed" && "disabled", enabled && !usable && "no level would hold it"]
    .filter(Boolean)
    .join(", ");

/**
 * @param {Report} report
 * @param {Outcome | undefined} outcome
 */
export function findings({ errors, warnings, flow }, outcome) {
  const reason =
    outcome?.reason && `${outcome.status === "failed" ? "" : "It will be saved disabled. "}${outcome.reason}`;
  const taken = outcome?.status === "exists" && `${outcome.ref} exists. Give it another id, or tick Overwrite.`;
  const grave = [...errors.map(({ detail }) => detail), flow?.reason, taken, reason?.replace("--slice", "Slice")];
  return [
    ...grave.map((text) => text && h("li", { class: "complaint" }, prose(text))),
    ...(outcome?.problems ?? []).map(({ code, message }) =>
      h("li", { class: "check" }, prose(`\`check\` will say: ${message}`), problemLink(code)),
    ),
    ...[...(outcome?.warnings ?? []), ...warnings, ...(flow?.warnings ?? [])].map((text) =>
      h("li", {}, prose(text.replace("--lines", "Lines"))),
    ),
  ];
}

/** @param {Report} report */
export function showResult({ drawings, errors, flow, import: importId }) {
  const saved = drawings.filter(isSaved);
  if (drawings.filter(({ status }) => status !== "skipped").length === 1 && saved[0]?.ref && !errors.length && !flow)
    return location.assign(editorUrl(saved[0].ref));
  const rows = drawings.map((each) =>
    h(
      "li",
      {},
      isSaved(each) && each.ref ? h("a", { href: editorUrl(each.ref) }, each.ref) : each.name,
      " ",
      h("small", {}, prose([stateOf(each), each.status !== "skipped" && each.reason].filter(Boolean).join(". "))),
    ),
  );
  const query = flow?.seed && new URLSearchParams({ recipe: flow.id, seed: String(flow.seed) });
  const level =
    flow?.picture && h("img", { class: "imported-level", src: flow.picture, alt: "A level of these rooms" });
  const links = flow?.files.map(({ ref }) => h("li", {}, h("a", { href: editorUrl(ref) }, ref)));
  const undo = () => attempt(() => undoImport(String(importId), () => element.close()));
  const element = dialog(
    `Imported ${saved.length} of ${counted(drawings.length, "drawing")}`,
    [
      level,
      ...[...errors.map(({ detail }) => detail), flow?.reason].map(
        (text) => text && h("p", { class: "complaint" }, prose(text)),
      ),
      h("ul", { class: flow ? "referrers imported-list" : "referrers" }, links, rows),
      h(
        "div",
        { class: "row" },
        button("Undo this import", undo),
        h("small", {}, "Later, it is under Imports in the library."),
      ),
    ],
    query ? [{ label: "Open this level", run: () => location.assign(`preview?${query}`) }] : [],
    { wide: Boolean(level), dismiss: "Close", help: "manual/import-export#import" },
  );
}
