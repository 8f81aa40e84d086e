import { get, request } from "../lib/api.js";
import { placeName } from "../lib/places.js";
import { attempt, dialog } from "../lib/ui/dialogs.js";
import { button, h } from "../lib/ui/dom.js";

/**
 * @typedef {object} Listed
 * @property {string} id
 * @property {string} url
 * @property {string} created
 * @property {string} recipe
 * @property {string} seed
 * @property {number} depth
 * @property {string | null} branch
 * @property {boolean} run
 * @property {number | null} step
 * @property {Record<string, unknown>} options
 * @property {{prefab: string} | null} force
 * @property {string} library
 */

/**
 * Revokes a shared link after asking, since that cannot be undone.
 * @param {string} id
 * @param {() => void} revoked
 * @param {string} [about] a sentence about the link, to say first
 */
export function offerToRevoke(id, revoked, about = "") {
  const run = async () => {
    await request("DELETE", `shares/${id}`);
    revoked();
  };
  const warning = h("p", {}, `${about} It will stop working for everyone, for good.`.trim());
  dialog("Revoke this link?", warning, [{ label: "Revoke the link", run, kind: "danger" }], {
    help: "manual/workbench#shares",
  });
}

/** Opens a dialog of all shared links, newest first. */
export async function showShares() {
  const list = h("ul", { class: "deleted shares" });
  /** @param {string} after */
  const load = async (after) => {
    const { items, next } = await get(`shares?after=${after}`);
    list.append(...items.map(shareRow));
    if (!next) return;
    const more = button("Older links", () => attempt(() => load(next).then(() => more.remove())));
    list.append(more);
  };
  await load("");
  dialog("Shared links", list.children.length ? list : h("p", {}, "None yet. Choose Share in the preview."), [], {
    wide: true,
    help: "manual/workbench#shares",
  });
}

/** @param {Listed} share */
function shareRow({ id, url, created, recipe, seed, depth, branch, run, step, options, force, library }) {
  const details = [
    step !== null && `at step ${step}`,
    force && `with ${force.prefab}`,
    ...Object.entries(options).map(([key, value]) => `${key}=${JSON.stringify(value)}`),
    `library ${library.slice(0, 8)}`,
    `link ${id.slice(0, 6)}…`,
  ];
  /** @type {HTMLElement} */
  const row = h(
    "li",
    {},
    h("img", { src: `s/${id}/picture.png`, alt: "", loading: "lazy" }),
    h(
      "b",
      {},
      h(
        "a",
        { href: url, target: "_blank" },
        `${recipe}, seed ${seed}, ${run ? "the whole run" : placeName({ depth, branch })}`,
      ),
      h("small", {}, details.filter(Boolean).join(" · ")),
    ),
    h("small", {}, new Date(created).toLocaleString()),
    button("Revoke", () => offerToRevoke(id, () => row.remove())),
  );
  return row;
}
