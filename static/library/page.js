// The library browser.
import { artVersion } from "../canvas/art.js";
import { stillOf } from "../canvas/level.js";
import { acceptDrops, chooseFiles } from "../import/drop.js";
import { Address } from "../lib/address.js";
import { editorUrl, get, messageOf, post } from "../lib/api.js";
import { attempt, menu } from "../lib/dialogs.js";
import { button, byId, emptyState, fill, h, isTyping, prose, select } from "../lib/dom.js";
import { lane } from "../lib/lane.js";
import { randomSeed } from "../lib/seeds.js";
import { watchLibrary } from "../lib/watch.js";
import { createFile, restoreFile } from "./actions.js";
import { fileCard, problemBadges } from "./cards.js";
import { FOLDERS } from "./folders.js";
import { showShares } from "./shares.js";

/** @typedef {import("./cards.js").FileSummary} FileSummary */

/** @type {Record<string, [string, (file: FileSummary) => boolean]>} */
const STATES = {
  "": ["Any state", () => true],
  problems: ["With problems", (file) => file.errors + file.warnings > 0],
  enabled: ["Enabled", (file) => file.enabled],
  disabled: ["Disabled", (file) => !file.enabled],
};

const address = new Address(render);
const seed = randomSeed();
const navigation = h("nav", { class: "folders", "aria-label": "Folders" });
const sample = h("div", { class: "sample" });
const filters = h("div", { class: "row" });
const results = h("div", { class: "results" });
const search = h("input", {
  type: "search",
  placeholder: "Search names, notes and tags",
  "aria-label": "Search",
  oninput: () => address.set({ q: search.value || null }, "replace"),
});

/** @type {{files: FileSummary[], manifest: FileSummary | null, deleted: {ref: string, at: string}[], vocabulary: import("../lib/types.js").Vocabulary} | null} */
let library = null;
/** @type {Map<string, HTMLElement>} Cards by what they show, so that typing in the search reloads no picture. */
const cards = new Map();

const reload = lane(
  async () => {
    const [listing, vocabulary, deleted] = await Promise.all([
      get("prefabs?limit=5000"),
      get("vocabulary"),
      get("deleted").catch(() => ({ items: [] })),
    ]);
    return { files: listing.items, manifest: listing.manifest, deleted: deleted.items, vocabulary };
  },
  (loaded) => {
    library = loaded;
    render();
    showSample();
  },
  (error) => fill(results, emptyState("The library cannot be read", h("p", {}, prose(messageOf(error))))),
  results,
);

const showSample = lane(
  async () => {
    const recipes = library?.vocabulary.files.recipes ?? [];
    return post("generate", { recipe: recipes.includes("garrison") ? "garrison" : (recipes[0] ?? ""), seed });
  },
  (level) => {
    const href = `preview?${new URLSearchParams({ recipe: level.recipe, seed })}`;
    fill(sample, h("a", { href }, stillOf(level), "See how this level was made"));
  },
  () => fill(sample, h("p", { class: "hint" }, "No level can be made yet. ", h("a", { href: "preview" }, "See why"))),
);

function render() {
  if (!library) return;
  const { query } = address;
  const { files, manifest, deleted, vocabulary } = library;
  const folder = query.get("folder") ?? "";
  /** @type {(id: string, title: string, count: number) => HTMLElement} */
  const entry = (id, title, count) =>
    h(
      "button",
      { type: "button", "aria-current": id === folder && "true", onclick: () => address.set({ folder: id || null }) },
      title,
      h("small", {}, count),
    );
  fill(
    navigation,
    h("h1", {}, vocabulary.name || "Library"),
    entry("", "Everything", files.length),
    Object.entries(FOLDERS).map(([id, { title }]) =>
      entry(id, title, files.filter((file) => file.folder === id).length),
    ),
    h(
      "a",
      { href: editorUrl("library") },
      "Tiles and things",
      manifest ? problemBadges(manifest) : h("span", { class: "badge error" }, "missing"),
    ),
    entry("deleted", "Deleted", deleted.length),
    button("Shared links…", () => attempt(showShares)),
  );

  /** @type {(key: string, any: string, names: string[]) => HTMLElement | false} */
  const filter = (key, any, names) =>
    names.length > 0 &&
    select([["", any], ...names], query.get(key) ?? "", (value) => address.set({ [key]: value || null }), {
      "aria-label": key,
    });
  const states = Object.entries(STATES).map(([id, [label]]) => /** @type {[string, string]} */ ([id, label]));
  fill(
    filters,
    filter("set", "Any set", vocabulary.sets),
    filter("category", "Any category", vocabulary.categories),
    filter("tag", "Any tag", vocabulary.tags),
    select(states, query.get("state") ?? "", (state) => address.set({ state: state || null }), {
      "aria-label": "state",
    }),
  );
  if (document.activeElement !== search) search.value = query.get("q") ?? "";
  fill(results, folder === "deleted" ? deletedList(deleted) : sections(files, folder, manifest?.etag ?? ""));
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
    (STATES[query.get("state") ?? ""] ?? STATES[""])[1](file)
  );
}

/**
 * @param {FileSummary[]} files
 * @param {string} chosen a folder, or nothing for all
 * @param {string} palette
 */
function sections(files, chosen, palette) {
  const filtering = ["q", "set", "category", "tag", "state"].some((key) => address.query.has(key));
  /** @param {FileSummary} file */
  const card = (file) => {
    const key = JSON.stringify([file, palette, artVersion()]);
    if (!cards.has(key)) cards.set(key, fileCard(file, palette));
    return cards.get(key);
  };
  const shown = Object.entries(FOLDERS).flatMap(([id, { title, noun, about }]) => {
    const found = files.filter((file) => file.folder === id && matches(file));
    if ((chosen && chosen !== id) || (filtering && !found.length)) return [];
    const heading = h("h2", {}, title, h("small", {}, found.length));
    const invitation = h(
      "div",
      { class: "invitation" },
      h("p", {}, about),
      button(`New ${noun}`, () => createFile(id), { class: "primary" }),
    );
    return [h("section", {}, heading, found.length ? h("div", { class: "cards" }, found.map(card)) : invitation)];
  });
  const clear = () => address.set({ q: null, set: null, category: null, tag: null, state: null, folder: null });
  return shown.length ? shown : emptyState("Nothing matches", button("Clear the search and filters", clear));
}

/** @param {{ref: string, at: string}[]} deleted */
function deletedList(deleted) {
  if (!deleted.length)
    return emptyState(
      "Nothing is deleted",
      h("p", {}, "Files that are deleted, here or outside, can be restored from this list."),
    );
  const rows = deleted.map(({ ref, at }) =>
    h(
      "li",
      {},
      h("b", {}, ref),
      h("small", {}, new Date(at).toLocaleString()),
      button("Restore", () => attempt(() => restoreFile(ref))),
    ),
  );
  return h("section", {}, h("h2", {}, "Deleted"), h("ul", { class: "deleted" }, rows));
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || isTyping(event)) return;
  event.preventDefault();
  search.focus();
});
// Back from an editor, a file may have gained or lost its draft.
addEventListener("pageshow", () => {
  cards.clear();
  render();
});

const newFiles = Object.entries(FOLDERS).map(([id, { noun }]) => ({
  label: `New ${noun}…`,
  run: () => createFile(id),
}));
fill(
  byId("app"),
  h("aside", {}, navigation, sample),
  h(
    "div",
    { class: "browser" },
    h(
      "div",
      { class: "filters" },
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
if (wanted && Object.hasOwn(FOLDERS, wanted)) {
  address.set({ new: null }, "replace");
  createFile(wanted);
}
addEventListener("artchange", render);
acceptDrops();
watchLibrary(reload);
