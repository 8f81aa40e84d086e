// What can be done to a whole file. The library page and the editor share these.

import { editorUrl, filePath, get, post, request } from "../lib/api.js";
import { installed } from "../lib/installed.js";
import { dialog, toast } from "../lib/ui/dialogs.js";
import { h, hint, select } from "../lib/ui/dom.js";
import { breakage } from "./breakage.js";
import { restoreRevision } from "./restoring.js";

/**
 * @param {string} title
 * @param {string} label
 * @param {string} value
 * @param {string} note
 * @param {(id: string) => Promise<unknown>} run
 * @param {{more?: HTMLElement | false, help?: Topic}} [options]
 */
export function askForId(title, label, value, note, run, { more, help = "manual/library-format#the-folder" } = {}) {
  const input = h("input", { value, required: true, spellcheck: "false", autocomplete: "off", autofocus: true });
  const submit = () => {
    const id = input.value.trim();
    // The server judges every other id, but a browser would tidy these out of the address.
    if (/\/|^\.*$/.test(id)) throw new Error(`'${id}' is not an id: that takes lower-case letters, digits, - and _.`);
    return run(id);
  };
  dialog(title, [h("label", {}, "Id", input), more, hint(note)], [{ label, run: submit }], { help });
  input.select();
}

/**
 * @param {string} folder
 * @param {{noun: string, about: string}} [template]
 */
export function createFile(folder, { noun, about } = installed.kinds[folder]) {
  const generator = select(installed.generators, installed.generators[0], () => {});
  askForId(
    `New ${noun}`,
    "Create",
    "",
    `${about} The id is its file name: lower-case letters, digits, - and _.`,
    async (id) => {
      const template = `templates/${noun}?${new URLSearchParams({ generator: generator.value })}`;
      const [json, vocabulary] = await Promise.all([get(template), get("vocabulary")]);
      if (vocabulary.files[folder].includes(id)) throw new Error(`The id '${id}' is taken.`);
      await request("PUT", filePath(`${folder}/${id}`), { json });
      location.assign(editorUrl(`${folder}/${id}`));
    },
    { more: folder === "recipes" && h("label", {}, "Generator", generator), help: installed.kinds[folder].help },
  );
}

/** @param {string} ref */
export function duplicateFile(ref) {
  askForId(
    `Duplicate ${ref}`,
    "Duplicate",
    `${ref.split("/")[1]}-copy`,
    "The copy is of the file as it is saved, and gets draws of its own.",
    async (id) => {
      const copy = await post(`${filePath(ref)}/duplicate`, { id });
      location.assign(editorUrl(copy.ref));
    },
  );
}

/**
 * @param {string} ref
 * @param {boolean} enabled
 */
export async function setEnabled(ref, enabled) {
  const { text, etag } = await request("GET", `${filePath(ref)}?format=toml`);
  const { data } = await post("drafts/convert", { ref, text });
  if (!data) {
    const [{ message, fix }] = (await post("drafts/inspect", { ref, draft: text })).problems;
    throw new Error(`${ref} cannot be ${enabled ? "enabled" : "disabled"} yet. ${message} ${fix}`);
  }
  const write = () => request("PUT", filePath(ref), { json: { ...data, enabled: enabled ? undefined : false }, etag });
  const breaks = enabled ? [] : (await post("drafts/save/preview", { ref, draft: { ...data, enabled } })).breaks;
  if (!breaks.length) return write();
  dialog(`Disable ${ref}?`, breakage(breaks), [{ label: "Disable", run: write, kind: "danger" }], {
    help: "manual/workbench#renaming-and-deleting",
  });
}

/**
 * @param {string} ref
 * @param {string | null} etag
 * @param {() => void} deleted
 */
export async function deleteFile(ref, etag, deleted) {
  const { breaks } = await post(`${filePath(ref)}/delete/preview`, {});
  const run = async () => {
    await request("DELETE", filePath(ref), { etag });
    toast(`Deleted ${ref}.`, { action: { label: "Restore", run: () => restoreFile(ref) } });
    deleted();
  };
  dialog(
    `Delete ${ref}?`,
    [
      breakage(breaks, { otherwise: "Nothing breaks without it." }),
      hint("It can be restored from Deleted, in the library."),
    ],
    [{ label: "Delete", run, kind: "danger" }],
    { help: "manual/workbench#renaming-and-deleting" },
  );
}

/**
 * @param {string} ref
 * @param {number} [revision] by default, that of the file that was last deleted under this ref
 * @param {() => void} [restored]
 */
export async function restoreFile(ref, revision, restored) {
  /** @type {{ref: string, revision: number}[]} */
  const gone = revision ? [{ ref, revision }] : (await get("deleted")).items;
  const found = gone.find((each) => each.ref === ref);
  if (!found) throw new Error(`${ref} is not among the deleted files.`);
  await restoreRevision(ref, found.revision, null, () => {
    toast(`Restored ${ref}.`);
    restored?.();
  });
}

/** @param {{ref: string, revision: number}} gone a deleted file whose id another has taken */
export function restoreAs({ ref, revision }) {
  const [folder, id] = ref.split("/");
  const note = "Another file has its id now. It comes back under this one, with its history.";
  askForId(`Restore ${ref}`, "Restore", `${id}-old`, note, (free) => restoreFile(`${folder}/${free}`, revision));
}
