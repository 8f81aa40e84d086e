import { editorUrl, get, messageOf, post } from "../lib/api.js";
import { attempt, dialog } from "../lib/dialogs.js";
import { button, checkbox, counted, fill, h, prose, select } from "../lib/dom.js";
import { saveBlob } from "../lib/download.js";
import { lane } from "../lib/lane.js";
import { MappingTable } from "./mapping-table.js";
import { undoImport } from "./undo.js";

/**
 * @typedef {object} Outcome
 * @property {string} name
 * @property {string | null} ref
 * @property {"new" | "replaces" | "exists" | "same" | "failed"} status
 * @property {boolean} enabled
 * @property {string | null} reason
 * @property {string[]} warnings
 */
/**
 * @typedef {object} Report
 * @property {Outcome[]} drawings
 * @property {import("./mapping-table.js").Row[]} symbols
 * @property {string[]} warnings
 * @property {{detail: string}[]} errors
 * @property {string} map_file
 * @property {string | null} [import] its id, once it is carried out
 * @property {{read: {lines?: number[], layers: {name: string, rows: string[]}[]}, picture?: string}} [shown]
 */

const MOST_BYTES = 16 << 20;
const STATES = {
  replaces: "replaces a file",
  exists: "its id is taken",
  same: "already here",
  failed: "failed",
  new: "",
};

/** @param {File} file */
async function upload(file) {
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, drop its files.`));
    reader.readAsDataURL(file);
  });
  return { name: file.name, base64: String(reader.result).split(",")[1] ?? "" };
}

/** @param {Outcome} outcome */
const isSaved = ({ status }) => status === "new" || status === "replaces";

/** @param {Outcome} outcome */
const stateOf = ({ status, enabled }) =>
  [STATES[status], !enabled && status !== "failed" && "disabled"].filter(Boolean).join(", ");

/**
 * @param {Report} report
 * @param {Outcome | undefined} outcome
 */
function findings({ errors, warnings }, outcome) {
  const reason =
    outcome?.reason && `${outcome.status === "failed" ? "" : "It will be saved disabled. "}${outcome.reason}`;
  const taken = outcome?.status === "exists" && `${outcome.ref} exists. Give it another id, or tick Overwrite.`;
  const grave = [...errors.map(({ detail }) => detail), taken, reason];
  return [
    ...grave.map((text) => text && h("li", { class: "complaint" }, prose(text))),
    ...[...(outcome?.warnings ?? []), ...warnings].map((text) => h("li", {}, prose(text.replace("--lines", "Lines")))),
  ];
}

/** @param {Report} report */
function showResult({ drawings, import: importId }) {
  const saved = drawings.filter(isSaved);
  if (drawings.length === 1 && saved[0]?.ref) return location.assign(editorUrl(saved[0].ref));
  const rows = drawings.map((each) =>
    h(
      "li",
      {},
      isSaved(each) && each.ref ? h("a", { href: editorUrl(each.ref) }, each.ref) : each.name,
      " ",
      h("small", {}, stateOf(each)),
    ),
  );
  const undo = () => attempt(() => undoImport(String(importId)).then(() => element.close()));
  const element = dialog(
    `Imported ${saved.length} of ${counted(drawings.length, "drawing")}`,
    [
      h("ul", { class: "referrers" }, rows),
      h(
        "div",
        { class: "row" },
        button("Undo this import", undo),
        h("small", {}, "Later, it is under Imports in the library."),
      ),
    ],
    [],
  );
}

/** @param {File[]} files */
export async function showImport(files) {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES)
    throw new Error(`One import takes up to ${MOST_BYTES >> 20} MiB of files.`);
  /** @type {[object[], import("../lib/types.js").Vocabulary]} */
  const [uploads, vocabulary] = await Promise.all([Promise.all(files.map(upload)), get("vocabulary")]);
  /** @type {import("../lib/types.js").Data} */
  const asked = { files: uploads, map: {} };
  let [show, alone] = [0, false];
  /** @type {Report | null} */
  let report = null;

  /** @param {import("../lib/types.js").Data} changes */
  const change = (changes) => {
    Object.assign(asked, changes);
    refresh();
  };
  const mapping = new MappingTable(vocabulary, (key, target) => change({ map: { ...asked.map, [key]: target } }));
  const [picker, before, after, notes] = [h("div", { class: "row" }), h("div"), h("div"), h("ul", { class: "notes" })];
  /** @type {(label: string, key: string) => [HTMLLabelElement, HTMLInputElement]} */
  const field = (label, key) => {
    const input = h("input", { spellcheck: "false", oninput: () => change({ [key]: input.value.trim() || null }) });
    return [h("label", {}, label, input), input];
  };
  const [[idField, id], [linesField, lines]] = [field("Id", "id"), field("Lines", "lines")];
  linesField.hidden = true;
  /** @type {(label: string, key: string, choices: string[]) => HTMLElement} */
  const choice = (label, key, choices) =>
    h(
      "label",
      {},
      label,
      select([["", "As it seems"], ...choices], "", (value) => change({ [key]: value || null }), {
        "aria-label": label,
      }),
    );
  const settings = h(
    "div",
    { class: "row import-settings" },
    choice("Kind", "kind", ["encounter", "quadrant", "room", "floor"]),
    choice("Category", "category", vocabulary.categories),
    idField,
    linesField,
    checkbox("Overwrite", false, (overwrite) => change({ overwrite })),
    button("Save the mapping", () => report && saveBlob(new Blob([report.map_file]), "mapping.toml"), {
      title: "For --map",
    }),
  );
  /** @type {(title: string, content: HTMLElement) => HTMLElement} */
  const pane = (title, content) => h("section", {}, h("h3", {}, title), content);
  const panes = h(
    "div",
    { class: "import-panes" },
    pane("As read", before),
    pane("Mapping", mapping.element),
    pane("As a prefab", after),
  );

  /** @param {Report} answer */
  const display = (answer) => {
    report = answer;
    const { drawings, shown } = answer;
    const outcome = drawings[show];
    /** @type {[string, string][]} */
    const names = drawings.map((each, index) => [`${index}`, [each.name, stateOf(each)].filter(Boolean).join(" · ")]);
    const look = (/** @type {string} */ index) => {
      show = Number(index);
      refresh();
    };
    const single = (/** @type {boolean} */ on) => {
      alone = on;
      nameTheButton();
    };
    nameTheButton();
    const usable = drawings.filter(({ enabled }) => enabled).length;
    fill(
      picker,
      drawings.length > 1 && [
        select(names, `${show}`, look, { "aria-label": "Drawing" }),
        checkbox("Only this one", alone, single),
        h("small", {}, `${usable} of ${drawings.length} are usable as they are.`),
      ],
    );
    idField.hidden = drawings.length > 1;
    id.placeholder = outcome?.ref?.split("/")[1] ?? "";
    linesField.hidden = !shown?.read.lines;
    lines.placeholder = shown?.read.lines?.join("..") ?? "";
    const layers = shown?.read.layers ?? [];
    fill(
      before,
      layers.flatMap(({ name, rows }) => [layers.length > 1 && h("small", {}, name), h("pre", {}, rows.join("\n"))]),
    );
    fill(after, shown?.picture && [h("img", { src: shown.picture, alt: "The prefab" }), h("small", {}, outcome.ref)]);
    fill(notes, findings(answer, outcome));
    mapping.show(answer.symbols);
    panes.hidden = false;
  };
  const refresh = lane(
    () => post("import/preview", { ...asked, show }),
    display,
    (error) => {
      const message = messageOf(error);
      panes.hidden = !report;
      linesField.hidden &&= !message.includes("--lines");
      fill(notes, h("li", { class: "complaint", role: "alert" }, prose(message.replace("--lines", "Lines"))));
    },
    panes,
  );
  const run = async () => {
    const only = alone && report ? [report.drawings[show].name] : [];
    /** @type {Report} */
    const result = await post("import", { ...asked, only });
    if (!result.drawings.some(isSaved)) throw new Error(`Nothing was saved: ${STATES[result.drawings[0].status]}.`);
    showResult(result);
  };
  const title = `Import ${files.length === 1 ? files[0].name : counted(files.length, "file")}`;
  const element = dialog(title, [settings, picker, panes, notes], [{ label: "Import", run }]);
  element.classList.add("import");
  function nameTheButton() {
    const count = alone ? 1 : (report?.drawings.length ?? 1);
    element.querySelector("footer .primary")?.replaceChildren(count > 1 ? `Import ${count} drawings` : "Import");
  }
  await refresh();
}
