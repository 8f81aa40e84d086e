import { reloadArt } from "../canvas/art.js";
import { get } from "./api.js";

const INTERVAL_MS = 300;
let ownChanges = 0;

/** Has the next poll call back. Else this page's change and its opposite outside, between two polls, would go unseen. */
export function noteOwnChange() {
  ownChanges++;
}

/**
 * Calls back at once, whenever a file of the library changes or `check` finds more, and when a lost server is back.
 * It polls: a stream would hold one of the six connections that a browser allows all tabs together.
 * @param {(library: string) => unknown} changed is given the library's hash
 */
export async function watchLibrary(changed) {
  /** @type {string | undefined} */
  let seen;
  for (let first = true; ; first = false) {
    if (first || !document.hidden) {
      const state = await get("state").catch(() => ({ version: "offline", library: "" }));
      document.body.classList.toggle("offline", state.version === "offline");
      document.body.classList.toggle("away", Boolean(state.away));
      const mark = `${state.version} ${state.checked} ${state.away} ${ownChanges}`;
      if (mark !== seen && (first || state.version !== "offline")) {
        changed(state.library);
        await reloadArt();
      }
      seen = mark;
    }
    await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
  }
}
