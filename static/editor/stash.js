// Unsaved drafts in the browser's storage, so that a reload or a crash loses nothing.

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
    if (draft) localStorage.setItem(keyOf(ref), JSON.stringify(draft));
    else localStorage.removeItem(keyOf(ref));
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
    const draft = JSON.parse(localStorage.getItem(keyOf(ref)) ?? "null");
    return typeof draft?.now?.text === "string" && typeof draft?.saved?.text === "string" ? draft : null;
  } catch {
    return null;
  }
}

/**
 * @param {string} from
 * @param {string} to
 */
export function moveDraft(from, to) {
  if (stashDraft(to, stashedDraft(from))) stashDraft(from, null);
}
