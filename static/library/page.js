// The library browser.
import { artVersion } from "../canvas/art.js";
import { stillOf } from "../canvas/level.js";
import { onDraftsChange, openDraftIds, refileDrafts, stashedDrafts } from "../editor/saving/stash.js";
import { acceptDrops, chooseFiles } from "../import/drop.js";
import { Address } from "../lib/address.js";
import { editorUrl, get, post } from "../lib/api.js";
import { installed } from "../lib/installed.js";
import { lane } from "../lib/lane.js";
import { randomSeed } from "../lib/seeds.js";
import { attempt, menu } from "../lib/ui/dialogs.js";
import { button, byId, emptyState, fill, h, hint, isTyping, select } from "../lib/ui/dom.js";
import { explained, helpLink, readMore } from "../lib/ui/help.js";
import { watchLibrary } from "../lib/watch.js";
import { createFile } from "./actions.js";
import { fileCard, problemBadges } from "./cards.js";
import { deletedList, draftList, importList } from "./recovery.js";
import { showReleases } from "./releases.js";
import { showShares } from "./shares.js";
import { welcome } from "./welcome.js";

/** @import { FileSummary } from "./cards.js" */

/** @type {Record<string, [string, (file: FileSummary) => boolean]>} */
const STATES = {
  problems: ["With problems", (file) => file.errors + file.warnings > 0],
  enabled: ["Enabled", (file) => file.enabled],
  disabled: ["Disabled", (file) => !file.enabled],
};

const address = new Address(render);
const seed = randomSeed();
const navigation = h("nav", { class: "folders", "aria-label": "Folders" });
const sample = h("div", { class: "sample" });
const filters = h("div", { class: "row" });
const results = h("div", { class: "results stack" });
const search = h("input", {
  type: "search",
  placeholder: "Search names, notes and tags",
  "aria-label": "Search",
  oninput: () => address.set({ q: search.value || null }, "replace"),
});

/** @type {{files: FileSummary[], manifest: FileSummary | null, deleted: import("./recovery.js").Deleted[], imports: import("./recovery.js").Import[], vocabulary: Vocabulary, offers: import("./welcome.js").ReadyMade[]} | null} */
let library = null;
/** @type {Map<string, HTMLElement>} Cards by what they show, so that typing in the search reloads no picture. */
const cards = new Map();
let drafts = stashedDrafts();
/** @type {Set<string | undefined>} */
let openDrafts = new Set();

async function readDrafts() {
  const before = JSON.stringify([drafts.map(({ id, ref, why }) => [id, ref, why]), [...openDrafts]]);
  openDrafts = await openDraftIds();
  drafts = stashedDrafts();
  if (JSON.stringify([drafts.map(({ id, ref, why }) => [id, ref, why]), [...openDrafts]]) !== before) render();
}

const reload = lane(
  async () => {
    const [listing, vocabulary, deleted, imports, readyMade] = await Promise.all([
      get("prefabs?limit=5000"),
      get("vocabulary"),
      get("deleted").catch(() => ({ items: [] })),
      get("imports").catch(() => ({ items: [] })),
      get("ready-made"),
      refileDrafts(),
    ]);
    const { items: files, manifest } = listing;
    const offers = readyMade.can_fill ? readyMade.items : [];
    return { files, manifest, deleted: deleted.items, imports: imports.items, vocabulary, offers };
  },
  (loaded) => {
    library = loaded;
    render();
    showSample();
  },
  (error) =>
    fill(
      results,
      emptyState(
        "The library cannot be read",
        h("p", {}, explained(error)),
        readMore("manual/deployment#when-things-fail"),
      ),
    ),
  results,
);

const showSample = lane(
  () => post("generate", { recipe: library?.vocabulary.first_recipe ?? "", seed }),
  (level) => {
    const href = `preview?${new URLSearchParams({ recipe: level.recipe, seed })}`;
    fill(sample, h("a", { href }, stillOf(level), "See how this level was made"));
  },
  () => fill(sample, hint("No level can be made yet. ", h("a", { href: "preview" }, "See why"))),
);

function render() {
  if (!library) return;
  const { query } = address;
  const { files, manifest, deleted, imports, vocabulary, offers } = library;
  const folder = query.get("folder") ?? "";
  /** @type {(id: string, title: string, count: number) => HTMLElement} */
  const entry = (id, title, count) =>
    button([title, h("small", {}, count)], () => address.set({ folder: id || null }), {
      "aria-current": id === folder && "true",
    });
  fill(
    navigation,
    h("h1", {}, vocabulary.name || "Library"),
    entry("", "Everything", files.length),
    Object.entries(installed.kinds).map(([id, { title }]) =>
      entry(id, title, files.filter((file) => file.folder === id).length),
    ),
    h(
      "a",
      { href: editorUrl("library") },
      "Tiles and things",
      manifest ? problemBadges(manifest) : h("span", { class: "badge error" }, "missing"),
    ),
    entry("deleted", "Deleted", deleted.length),
    entry("drafts", "Drafts", drafts.length),
    entry("imports", "Imports", imports.length),
    button("Releases…", () => attempt(showReleases)),
    button("Shared links…", () => attempt(showShares)),
  );

  /** @type {(key: string, any: string, names: (string | string[])[]) => HTMLElement | false} */
  const filter = (key, any, names) =>
    names.length > 0 &&
    select([["", any], ...names], query.get(key) ?? "", (value) => address.set({ [key]: value || null }), {
      "aria-label": key,
    });
  const states = Object.entries(STATES).map(([id, [label]]) => [id, label]);
  fill(
    filters,
    filter("set", "Any set", vocabulary.sets),
    filter("category", "Any category", vocabulary.categories),
    filter("tag", "Any tag", vocabulary.tags),
    filter("state", "Any state", states),
  );
  if (document.activeElement !== search) search.value = query.get("q") ?? "";
  if (folder === "deleted") fill(results, deletedList(deleted, new Set(files.map(({ ref }) => ref))));
  else if (folder === "drafts") fill(results, draftList(drafts, openDrafts));
  else if (folder === "imports") fill(results, importList(imports));
  else
    fill(results, offers.length > 0 && !query.size && welcome(offers), sections(files, folder, manifest?.etag ?? ""));
}

/** @param {FileSummary} file */
function matches(file) {
  const { query } = address;
  const text = [file.id, file.name, file.notes, file.set, file.category, ...file.tags].join(" ").toLowerCase();
  return (
    (query.get("q") ?? "")
      .toLowerCase()
      .split(/\s+/)
      .every((word) => text.includes(word)) &&
    [null, file.set].includes(query.get("set")) &&
    [null, file.category].includes(query.get("category")) &&
    [null, ...file.tags].includes(query.get("tag")) &&
    (STATES[query.get("state") ?? ""]?.[1](file) ?? true)
  );
}

/**
 * @param {FileSummary[]} files
 * @param {string} chosen a folder, or nothing for all
 * @param {string} palette
 */
function sections(files, chosen, palette) {
  const filtering = ["q", "set", "category", "tag", "state"].some((key) => address.query.has(key));
  /** @type {Set<string | undefined>} */
  const gone = new Set(library?.deleted.map(({ file }) => file));
  /** @param {FileSummary} file */
  const card = (file) => {
    const hasDraft = drafts.some(({ ref, why, saved }) => ref === file.ref && !why && !gone.has(saved.file));
    const key = JSON.stringify([file, palette, artVersion(), hasDraft]);
    if (!cards.has(key)) cards.set(key, fileCard(file, palette, hasDraft));
    return cards.get(key);
  };
  // The folders that hold files come before the invitations to start the others.
  const isEmpty = (/** @type {string} */ id) => Number(!files.some((file) => file.folder === id));
  const kinds = Object.entries(installed.kinds).sort(([one], [other]) => isEmpty(one) - isEmpty(other));
  const shown = kinds.flatMap(([id, { title, noun, about, help }]) => {
    const found = files.filter((file) => file.folder === id && matches(file));
    if ((chosen && chosen !== id) || (filtering && !found.length)) return [];
    const heading = h(
      "div",
      { class: "heading row" },
      h("h2", {}, title, h("small", {}, found.length)),
      helpLink(help, title),
    );
    const invitation = h(
      "div",
      { class: "invitation row" },
      h("p", {}, about),
      button(`New ${noun}`, () => createFile(id), { class: "primary" }),
    );
    return [h("section", {}, heading, found.length ? h("div", { class: "cards" }, found.map(card)) : invitation)];
  });
  const clear = () => address.set({ q: null, set: null, category: null, tag: null, state: null, folder: null });
  return shown.length
    ? shown
    : emptyState("Nothing matches", button("Clear the search and filters", clear), readMore("manual/workbench#pages"));
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || isTyping(event)) return;
  event.preventDefault();
  search.focus();
});
// Back from an editor, or in another tab, a file may have gained or lost its draft.
addEventListener("pageshow", readDrafts);
onDraftsChange(readDrafts);

const newFiles = installed.templates.map((template) => ({
  label: `New ${template.noun}…`,
  run: () => createFile(template.folder, template),
}));
fill(
  byId("app"),
  h("aside", { class: "rail stack" }, navigation, sample),
  h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "filters flow" },
      search,
      filters,
      h("span", { class: "spacer" }),
      button("Import…", chooseFiles, {
        title: "From REXPaint, Crawl, Tiled, LDtk or text. Files can be dropped here too.",
      }),
      button("New…", (event) => menu(event, newFiles), { class: "primary" }),
    ),
    results,
  ),
);
const wanted = address.query.get("new");
if (wanted && Object.hasOwn(installed.kinds, wanted)) {
  address.set({ new: null }, "replace");
  createFile(wanted);
}
addEventListener("artchange", render);
acceptDrops();
watchLibrary(reload);
