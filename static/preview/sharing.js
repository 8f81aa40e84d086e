import { post, request } from "../lib/api.js";
import { dialog, toast } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";

/**
 * Pins the level on screen behind a link, and puts that on the clipboard. The same view always gets the same link.
 * @param {object} asked the request that made the level
 * @param {import("../lib/types.js").Level} level
 * @param {number | null} step
 * @param {string[]} [overlays]
 */
export function share(asked, { fingerprint }, step, overlays = []) {
  return offerLink({ ...asked, fingerprint, step }, overlays, "this map, at this step");
}

/**
 * The same for every depth of a seed.
 * @param {object} asked
 * @param {import("../lib/types.js").Level[]} levels
 * @param {string[]} overlays
 */
export function shareRun(asked, levels, overlays) {
  const fingerprints = levels.map(({ fingerprint }) => fingerprint);
  return offerLink({ ...asked, library: levels[0].library, run: true, fingerprints }, overlays, "this whole run");
}

/**
 * @param {object} body
 * @param {string[]} overlays
 * @param {string} what
 */
async function offerLink(body, overlays, what) {
  const { id, url: bare } = await post("shares", { ...body, reuse: true });
  const url = overlays.length ? `${bare}?overlays=${overlays.map(encodeURIComponent).join(",")}` : bare;
  const copied = await Promise.resolve(navigator.clipboard?.writeText(url).then(() => true)).catch(() => false);
  const input = h("input", { class: "share-url", readonly: true, value: url, "aria-label": "Link" });
  const revoke = async () => {
    await request("DELETE", `shares/${id}`);
    toast("The link is revoked.");
  };
  dialog(
    copied ? "Link copied" : "Your link",
    [input, h("p", { class: "hint" }, `It will show ${what}, whatever happens to the library.`)],
    [
      { label: "Revoke", run: revoke, kind: "danger" },
      { label: "Open", run: () => open(url, "_blank") },
    ],
    { dismiss: "Done" },
  );
  input.select();
}
