import { get, messageOf, post, request } from "../lib/api.js";
import { parseJson } from "../lib/json.js";
import { lane } from "../lib/lane.js";
import { attempt, dialog } from "../lib/ui/dialogs.js";
import { button, checkbox, counted, fill, h, select } from "../lib/ui/dom.js";
import { saveBlob } from "../lib/ui/download.js";
import { explained } from "../lib/ui/help.js";
import { offerAsArt } from "./art-dialog.js";
import { DrawingList } from "./drawing-list.js";
import { FlowChoice } from "./flow-choice.js";
import { MappingTable } from "./mapping-table.js";
import { findings, isSaved, STATES, showResult } from "./outcomes.js";

/** @import { Report } from "./outcomes.js" */

const PNG_START = "iVBORw0KGg";
const TYPING_PAUSE_MS = 400;
const MOST_BYTES = 16 << 20;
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

/**
 * @param {File[]} files
 * @param {import("./art-dialog.js").ArtChanger} [changeArt]
 */
export async function showImport(files, changeArt) {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES)
    throw new Error(`One import takes up to ${MOST_BYTES >> 20} MiB of files.`);
  /** @type {[{name: string, base64: string}[], Vocabulary]} */
  const [uploads, vocabulary] = await Promise.all([Promise.all(files.map(upload)), get("vocabulary")]);
  const pictures = uploads.filter(({ base64 }) => base64.startsWith(PNG_START));
  if (pictures.length === 1 && uploads.length === 1) return offerAsArt(pictures[0], changeArt);
  /** @type {Data} */
  const asked = { files: uploads, map: {} };
  const list = new DrawingList(() => {
    nameTheButton();
    refresh();
  });
  const choices = () => ({
    ...asked,
    ...(asked.flow && { kind: null, category: null }),
    ids: list.ids,
    skip: list.skipped,
  });
  const progress = h("progress", { "aria-label": "Progress" });
  const cancelling = new AbortController();
  /** @type {Report | null} */
  let report = null;

  /** @param {Data} changes */
  const change = (changes) => {
    Object.assign(asked, changes);
    refresh();
  };
  const mapping = new MappingTable(
    vocabulary,
    pictures,
    (key, target) => change({ map: { ...asked.map, [key]: target } }),
    ({ format, id }) => attempt(() => request("POST", "import/forget", { json: { format, id } }).then(refresh)),
  );
  const [picker, before, after, level, notes] = [
    h("div", { class: "row" }),
    h("div"),
    h("div"),
    h("div"),
    h("ul", { class: "notes", tabindex: "0", "aria-label": "Notes" }),
  ];
  /** @type {(label: string, key: string) => [HTMLLabelElement, HTMLInputElement]} */
  const field = (label, key) => {
    const input = h("input", { spellcheck: "false", oninput: () => change({ [key]: input.value.trim() || null }) });
    return [h("label", {}, label, input), input];
  };
  const [[idField, id], [linesField, lines]] = [field("Id", "id"), field("Lines", "lines")];
  linesField.hidden = true;
  let typing = 0;
  const slice = h("input", {
    placeholder: "11x16",
    size: 7,
    title: "Cuts a sheet into drawings of this width and height",
    oninput: () => {
      list.reset();
      Object.assign(asked, { slice: slice.value.trim() || null, id: null });
      id.value = "";
      // On the way to 11x16 lies 11x1, which would cut hundreds of drawings.
      clearTimeout(typing);
      typing = setTimeout(refresh, TYPING_PAUSE_MS);
    },
  });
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
  const kinds = [
    choice("Kind", "kind", ["encounter", "quadrant", "room", "floor", "piece"]),
    choice("Category", "category", vocabulary.categories),
  ];
  const asFlow = new FlowChoice((flow) => {
    for (const each of kinds) each.hidden = flow !== null;
    change({ flow });
  });
  const settings = h(
    "div",
    { class: "flow import-settings" },
    asFlow.fields,
    kinds,
    idField,
    linesField,
    h("label", {}, "Slice", slice),
    checkbox("Overwrite", false, (overwrite) => change({ overwrite })),
    button("Save the mapping", () => report && saveBlob(new Blob([report.map_file]), "mapping.toml"), {
      title: "For --map",
    }),
  );
  /** @type {(title: string, content: HTMLElement) => HTMLElement} */
  const pane = (title, content) => h("section", {}, h("h3", {}, title), content);
  const levelPane = pane("In a level", level);
  const panes = h(
    "div",
    { class: "import-panes" },
    pane("As read", before),
    pane("Mapping", mapping.element),
    pane("As a prefab", after),
    levelPane,
  );

  /** @param {Report} answer */
  const display = (answer) => {
    report = answer;
    const { drawings, shown } = answer;
    const outcome = drawings[list.shown];
    nameTheButton();
    list.show(drawings);
    list.element.hidden = drawings.length < 2;
    const wanted = drawings.filter(({ status }) => status !== "skipped");
    const [usable, enabled] = [
      wanted.filter((each) => each.usable).length,
      wanted.filter((each) => each.enabled).length,
    ];
    const idle = enabled > usable ? ` ${enabled - usable} more would be enabled, but no level would hold them.` : "";
    fill(
      picker,
      drawings.length > 1 && [
        button("All", () => list.tickOnly(() => true)),
        button("Only this one", () => list.tickOnly((place) => place === list.shown)),
        h("small", {}, `${usable} of ${wanted.length} are usable as they are.${idle}`),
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
    fill(
      after,
      shown?.picture && [
        h("img", { class: "pixels", src: shown.picture, alt: "The prefab" }),
        h("small", {}, outcome.ref),
      ],
    );
    asFlow.show(answer);
    levelPane.hidden = !answer.flow;
    panes.classList.toggle("with-level", Boolean(answer.flow));
    fill(level, answer.flow?.picture && h("img", { src: answer.flow.picture, alt: "A level of these rooms" }));
    fill(notes, findings(answer, outcome));
    mapping.show(answer.symbols);
    panes.hidden = false;
    progress.hidden = true;
  };
  const refresh = lane(
    () => post("import/preview", { ...choices(), show: list.shown }),
    display,
    (error) => {
      const message = messageOf(error);
      panes.hidden = !report;
      progress.hidden = true;
      linesField.hidden &&= !message.includes("--lines");
      fill(
        notes,
        h("li", { class: "complaint", role: "alert" }, explained(error, message.replace("--lines", "Lines"))),
      );
    },
    panes,
  );
  const run = async () => {
    /** @param {{done?: number, total?: number}} line */
    const onLine = ({ done, total }) => total && Object.assign(progress, { max: total, value: done });
    progress.hidden = false;
    progress.removeAttribute("value");
    try {
      const json = { ...choices(), progress: true };
      const result = parseJson((await request("POST", "import", { json, onLine, signal: cancelling.signal })).text);
      if (!result.drawings) throw new Error(result.detail ?? "The server stopped before it had saved anything.");
      /** @type {Report["drawings"]} */
      const drawings = result.drawings;
      const first = drawings.find(({ status }) => status !== "skipped") ?? drawings[0];
      if (![...drawings, ...(result.flow?.files ?? [])].some(isSaved))
        throw new Error(`Nothing was saved: ${STATES[first.status]}.`);
      showResult(result);
    } finally {
      progress.hidden = true;
    }
  };
  const title = `Import ${files.length === 1 ? files[0].name : counted(files.length, "file")}`;
  const element = dialog(title, [settings, asFlow.advice, picker, list.element, panes], [{ label: "Import", run }], {
    status: [notes, progress],
    help: "manual/import-export#import",
  });
  element.classList.add("import");
  element.addEventListener("close", () => cancelling.abort());
  function nameTheButton() {
    const skipped = new Set(list.skipped);
    const wanted = report?.drawings.filter((_, place) => !skipped.has(place)) ?? [];
    const count = wanted.filter((each) => isSaved(each) || each.status === "skipped").length;
    element.querySelector("footer .primary")?.replaceChildren(count > 1 ? `Import ${count} drawings` : "Import");
  }
  await refresh();
}
