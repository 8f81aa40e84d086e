import { post, searchOf } from "../../lib/api.js";
import { levelsOf } from "../../lib/places.js";
import { dialog, toast } from "../../lib/ui/dialogs.js";
import { h, hint } from "../../lib/ui/dom.js";
import { offerToRevoke } from "../../library/shares.js";

/**
 * Pins the level on screen behind a link, and puts that on the clipboard. The same view always gets the same link.
 * @param {object} asked the request that made the level
 * @param {Level} level
 * @param {number | null} step
 * @param {string[]} [overlays]
 */
export function share(asked, { fingerprint }, step, overlays = []) {
  return offerLink({ ...asked, fingerprint, step }, withOverlays(overlays), "this map, at this step");
}

/**
 * Shares every level of a run.
 * @param {object} asked
 * @param {import("../../lib/types.js").Run} run
 * @param {string[]} overlays
 */
export function shareRun(asked, run, overlays) {
  const fingerprints = levelsOf(run).map(({ fingerprint }) => fingerprint);
  return offerLink(
    { ...asked, library: run.library, run: true, fingerprints },
    withOverlays(overlays),
    "this whole run",
  );
}

/**
 * Shares a play, which opens on the turn and the agent that are on screen.
 * @param {{level: object, player: object}} asked the request that made the play
 * @param {import("../../play/types.js").Play} play
 * @param {import("../state/state.js").State} state
 */
export function sharePlay({ level, player }, { level: { library, fingerprint } }, { turn, agent }) {
  return offerLink({ ...level, library, fingerprint, play: player }, searchOf({ turn, agent }), "this play");
}

/** @param {string[]} overlays */
const withOverlays = (overlays) => (overlays.length ? `overlays=${overlays.map(encodeURIComponent).join(",")}` : "");

/**
 * @param {object} body
 * @param {string} query
 * @param {string} what
 */
async function offerLink(body, query, what) {
  const { id, url: bare, created, reused } = await post("shares", body);
  const url = query ? `${bare}?${query}` : bare;
  const copied = await Promise.resolve(navigator.clipboard?.writeText(url).then(() => true)).catch(() => false);
  const input = h("input", { class: "share-url", readonly: true, value: url, "aria-label": "Link" });
  const age = reused ? `This is an old link: the same view was shared on ${new Date(created).toLocaleString()}.` : "";
  const revoke = () => offerToRevoke(id, () => toast("The link is revoked."), age);
  dialog(
    copied ? "Link copied" : "Your link",
    [input, reused && h("p", {}, age), hint(`It will show ${what}, whatever happens to the library.`)],
    [
      { label: "Revoke", run: revoke, kind: "danger" },
      { label: "Open", run: () => open(url, "_blank") },
    ],
    { dismiss: "Done", help: "manual/workbench#shares" },
  );
  input.select();
}
