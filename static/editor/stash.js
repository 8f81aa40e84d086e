// Unsaved drafts in the browser's storage, so that a reload or a crash loses nothing.
// Each tab has its own copy too, since two tabs can hold different drafts of one file.

/** @typedef {{saved: import("./draft.js").Saved, now: import("./draft.js").Version}} Stashed */

/** @param {string} ref */
const keyOf = (ref) => `undercroft:${document.body.dataset.workspace}:${ref}`;

/**
 * Says whether it worked: storage can be full or turned off.
 * @param {string} ref
 * @param {Stashed | null} draft
 */
export function stashDraft(ref, draft) {
  try {
    for (const storage of [sessionStorage, localStorage]) {
      if (draft) storage.setItem(keyOf(ref), JSON.stringify(draft));
      else storage.removeItem(keyOf(ref));
    }
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} ref
 * @returns {Stashed | null}
 */
export function stashedDraft(ref) {
  try {
    const draft = JSON.parse(sessionStorage.getItem(keyOf(ref)) ?? localStorage.getItem(keyOf(ref)) ?? "null");
    return typeof draft?.now?.text === "string" && typeof draft?.saved?.text === "string" ? draft : null;
  } catch {
    return null;
  }
}

/**
 * @param {string} ref
 * @param {() => void} listener called when another tab clears the file's draft
 */
export function onStashCleared(ref, listener) {
  addEventListener("storage", ({ key, newValue }) => key === keyOf(ref) && newValue === null && listener());
}
