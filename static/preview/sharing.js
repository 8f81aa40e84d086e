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
export async function share(asked, { fingerprint }, step, overlays = []) {
  const { id, url: bare } = await post("shares", { ...asked, fingerprint, step, reuse: true });
  const url = overlays.length ? `${bare}?overlays=${overlays.map(encodeURIComponent).join(",")}` : bare;
  const copied = await Promise.resolve(navigator.clipboard?.writeText(url).then(() => true)).catch(() => false);
  const input = h("input", { class: "share-url", readonly: true, value: url, "aria-label": "Link" });
  const revoke = async () => {
    await request("DELETE", `shares/${id}`);
    toast("The link is revoked.");
  };
  dialog(
    copied ? "Link copied" : "Your link",
    [input, h("p", { class: "hint" }, "It will show this map, at this step, whatever happens to the library.")],
    [
      { label: "Revoke", run: revoke, kind: "danger" },
      { label: "Open", run: () => open(url, "_blank") },
    ],
    { dismiss: "Done" },
  );
  input.select();
}
