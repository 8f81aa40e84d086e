// Unsaved drafts in the browser's storage. Each belongs to one tab, and only its user ever throws one away.
import { editorUrl, get } from "../../lib/api.js";

/** @import { Saved, Version } from "./draft.js" */
/**
 * @typedef {object} Stashed
 * @property {string} id
 * @property {string} ref
 * @property {Saved} saved the file that it started from
 * @property {Version} now
 * @property {number} [since] the newest revision whose renames it has followed
 * @property {number} [at] when it was last changed
 * @property {string} [why] what took its place, if it was set aside
 */

const PREFIX = `undercroft:${document.body.dataset.workspace}:`;
/** A tab's pointer to its draft starts with this while the tab follows its file to a new ref. */
const FOLLOWING = "following:";
const newId = () => `draft-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;

/**
 * Reads a stored draft. One that names no file is stored under its file's ref.
 * @param {string} id
 * @param {string | null} text
 * @returns {Stashed[]} it, or nothing
 */
function parsed(id, text) {
  try {
    const draft = JSON.parse(text ?? "null");
    return typeof draft.now.text === "string" && typeof draft.saved.text === "string"
      ? [{ ref: id, ...draft, id }]
      : [];
  } catch {
    return [];
  }
}

/** Lists the drafts of every tab, the newest first. Storage can be turned off, and then there are none. */
export function stashedDrafts() {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX))
      .flatMap((key) => parsed(key.slice(PREFIX.length), localStorage.getItem(key)))
      .sort((a, b) => (b.at ?? 0) - (a.at ?? 0));
  } catch {
    return [];
  }
}

/** Lists each draft under the id that its file has now. */
export async function refileDrafts() {
  const identities = new Set(stashedDrafts().flatMap(({ saved }) => saved.file ?? []));
  for (const identity of identities) {
    const latest = await get(`files/${identity}`).catch(() => null);
    const strays = stashedDrafts().filter(({ ref, saved }) => latest && saved.file === identity && ref !== latest.ref);
    for (const { id, ...draft } of strays)
      localStorage.setItem(PREFIX + id, JSON.stringify({ ...draft, ref: latest.ref }));
    if (strays.length) dispatchEvent(new Event("draftschange"));
  }
}

/** @param {string} id */
export function forgetDraft(id) {
  localStorage.removeItem(PREFIX + id);
  dispatchEvent(new Event("draftschange"));
}

/**
 * Keeps a draft that is about to be replaced. If there is no room for it, this throws, and it must stay.
 * @param {Omit<Stashed, "id">} draft
 * @param {string} why
 */
export function setAside(draft, why) {
  const text = JSON.stringify(draft.now);
  if (stashedDrafts().some((each) => each.why && each.ref === draft.ref && JSON.stringify(each.now) === text)) return;
  try {
    localStorage.setItem(PREFIX + newId(), JSON.stringify({ ...draft, at: Date.now(), why }));
  } catch {
    throw new Error("The browser has no room to keep your unsaved changes. Save them, or forget some kept drafts.");
  }
  dispatchEvent(new Event("draftschange"));
}

/** @param {() => void} listener called when any tab keeps, changes or forgets a draft */
export function onDraftsChange(listener) {
  addEventListener("storage", listener);
  addEventListener("draftschange", listener);
}

/** The ids of the drafts that tabs have open. A browser tells only on HTTPS and on this machine. */
export async function openDraftIds() {
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  return new Set(held.map(({ name }) => name));
}

/**
 * Records this tab's draft for a file, so that the tab finds it again when it opens that file.
 * @param {string} ref
 * @param {string} pointer
 */
function point(ref, pointer) {
  try {
    sessionStorage.setItem(PREFIX + ref, pointer);
  } catch {
    // With storage turned off, `keep` says that it failed.
  }
}

/** @param {string} ref */
function pointerAt(ref) {
  try {
    return sessionStorage.getItem(PREFIX + ref);
  } catch {
    return null;
  }
}

/**
 * Opens a renamed file under its new ref, with the draft that this tab has of it.
 * @param {string} ref
 * @param {string} newRef
 * @param {string | null} [id] that draft's
 */
export function followFile(ref, newRef, id = pointerAt(ref)) {
  if (id) point(newRef, FOLLOWING + id.replace(FOLLOWING, ""));
  location.replace(new URL(editorUrl(newRef) + location.search, document.baseURI));
}

/** This tab's place in the storage. */
export class Stash {
  id = newId();

  /** @param {string} ref */
  constructor(ref) {
    point(ref, this.id);
    navigator.locks?.request(this.id, () => new Promise(() => {}));
  }

  /**
   * Stores or removes this tab's draft, and says whether that worked: storage can be full or turned off.
   * @param {Omit<Stashed, "id"> | null} draft
   */
  keep(draft) {
    try {
      if (draft) localStorage.setItem(PREFIX + this.id, JSON.stringify({ ...draft, at: Date.now() }));
      else localStorage.removeItem(PREFIX + this.id);
      return true;
    } catch {
      return false;
    }
  }

  /** @param {() => void} listener called when this tab's draft may have been taken out of the storage */
  onTaken(listener) {
    addEventListener(
      "storage",
      ({ key, newValue }) => [null, PREFIX + this.id].includes(key) && !newValue && listener(),
    );
    addEventListener("pageshow", listener);
  }
}

/**
 * The draft that a tab goes on with when it opens a file: its own, or else one whose tab has closed.
 * After a rename it is only its own. All of the file's tabs load again then, and one that is loading looks closed.
 * @param {string} ref
 * @param {Saved} file
 */
export async function draftToResume(ref, file) {
  const [drafts, open] = [stashedDrafts(), await openDraftIds()];
  const pointer = pointerAt(ref);
  const ours = drafts.filter((each) => isDraftOf(each, ref, file.file) && !each.why);
  if (pointer?.startsWith(FOLLOWING)) return ours.find(({ id }) => FOLLOWING + id === pointer);
  return ours.find(({ id }) => id === pointer) ?? ours.find(({ id }) => !open.has(id));
}

/**
 * Whether a draft is of this file. Identities are compared if both are known, since a ref can pass to another file.
 * @param {Stashed} draft
 * @param {string} ref
 * @param {string | null | undefined} identity
 */
export function isDraftOf(draft, ref, identity) {
  return draft.saved.file && identity ? draft.saved.file === identity : draft.ref === ref;
}
