import { ApiError, filePath, post, request, TOML } from "../lib/api.js";
import { dialog } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { difference } from "./difference.js";

/** @typedef {import("./draft.js").Saved} Saved */

/**
 * @param {string} ref
 * @param {{text: string, etag: string | null}} file
 * @returns {Promise<Saved>}
 */
async function parsed(ref, file) {
  return { etag: file.etag, ...(await post("drafts/convert", { ref, text: file.text })) };
}

/**
 * @param {string} ref
 * @returns {Promise<Saved>}
 */
export async function readFile(ref) {
  try {
    return await parsed(ref, await request("GET", filePath(ref), { accept: TOML }));
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return { etag: null, text: "", data: null };
    throw error;
  }
}

/** Keeps a draft and its file in step. Saves and looks at the disk take turns, so none sees another half done. */
export class Disk {
  /** @type {Saved | null} The file on disk, if it is not the one that the draft started from. */
  rival = null;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /**
   * @param {import("./draft.js").Draft} draft
   * @param {() => void} changed
   */
  constructor(draft, changed) {
    this.draft = draft;
    this.changed = changed;
  }

  /** Says whether it saved. If the file has changed meanwhile, it offers both versions instead. */
  save() {
    return this.#inTurn(async () => {
      try {
        await this.#write(this.draft.saved.etag);
        return true;
      } catch (error) {
        if (!(error instanceof ApiError && [412, 428].includes(error.status))) throw error;
        this.rival = await readFile(this.draft.ref);
        if (this.rival.etag) await this.offerBoth();
        else await this.#write(null);
        return !this.rival;
      } finally {
        this.changed();
      }
    });
  }

  /** Takes up a change from outside at once, unless that would overwrite unsaved work. */
  look() {
    return this.#inTurn(async () => {
      const file = await readFile(this.draft.ref);
      this.rival = file.etag === this.draft.saved.etag ? null : file;
      if (this.rival?.etag && !this.draft.dirty) this.adopt(file);
      this.changed();
    });
  }

  /**
   * Undo brings the draft back.
   * @param {Saved} file
   */
  adopt(file) {
    this.rival = null;
    this.draft.rebase(file);
    this.draft.replace({ data: file.data, text: file.text, typed: true });
  }

  async offerBoth() {
    const { rival, draft } = this;
    if (!rival || document.querySelector("dialog")) return;
    const comparison = await difference(draft.ref, rival.text, await draft.textOf(), ["On disk", "Yours"]);
    const keepMine = () => this.#inTurn(() => this.#write(rival.etag)).finally(this.changed);
    const note = "Nothing is lost either way: the version on disk stays in the history, and Undo brings yours back.";
    dialog(
      "This file has changed on disk",
      [comparison, h("p", { class: "hint" }, note)],
      [
        { label: "Use the one on disk", run: () => this.adopt(rival) },
        { label: "Save mine over it", run: keepMine },
      ],
      { wide: true },
    );
  }

  /** @param {string | null} etag */
  async #write(etag) {
    const { draft } = this;
    const version = draft.now;
    const file = await request("PUT", filePath(draft.ref), { toml: await draft.textOf(version), etag, accept: TOML });
    const saved = await parsed(draft.ref, file);
    this.rival = null;
    draft.rebase(saved, version);
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }
}
