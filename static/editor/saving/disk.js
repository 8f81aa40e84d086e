import { ApiError, filePath, get, post, request, TOML } from "../../lib/api.js";
import { attempt, dialog, isDialogOpen, toast } from "../../lib/ui/dialogs.js";
import { h, hint } from "../../lib/ui/dom.js";
import { noteOwnChange } from "../../lib/watch.js";
import { breakage } from "../../library/breakage.js";
import { difference } from "./difference.js";
import { followFile } from "./stash.js";

/** @import { Saved, Version } from "./draft.js" */

/** This number is past every revision. It is for a draft that has no renames to catch up with. */
const NOW = 2 ** 31 - 1;

/**
 * @param {string} ref
 * @param {string} text
 * @returns {Promise<{text: string, data: Saved["data"]}>}
 */
export const parsed = (ref, text) => post("drafts/convert", { ref, text });

/**
 * While the history is out of reach, a file has no identity, and goes by its name alone.
 * @param {string} ref
 * @returns {Promise<Saved>}
 */
export async function readFile(ref) {
  const identity = get(`${filePath(ref)}/history?limit=1`).then(
    ({ items }) => items[0]?.file,
    () => undefined,
  );
  try {
    const { text, etag } = await request("GET", filePath(ref), { accept: TOML });
    return { ref, etag, ...(await parsed(ref, text)), file: await identity };
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
    return { ref, etag: null, text: "", data: null, file: await identity };
  }
}

/**
 * Gives the ref that a file has been renamed to, if any.
 * @param {string} ref
 * @param {Saved} file
 * @returns {Promise<string | undefined>}
 */
export async function renamedTo(ref, { file }) {
  const latest = file && (await get(`files/${file}`).catch(() => null));
  return latest && latest.ref !== ref ? latest.ref : undefined;
}

/**
 * Brings a draft's texts up to date with the renames that came after a revision.
 * @param {string[]} texts
 * @param {{saved: Saved, since?: number}} draft
 * @param {Saved} file
 * @returns {Promise<{texts: string[], since?: number, renames?: number}>}
 */
export function upToDate(texts, { saved, since }, file) {
  // A rename in the workbench gives the file a `key`, and a move from outside does not.
  const ref = (file.data?.key ? saved.ref : null) ?? file.ref;
  return post("drafts/follow", { ref, to: file.ref, texts, since: since ?? NOW }).catch(() => ({ texts, since }));
}

/** Keeps a draft and its file in step. Saves and looks at the disk take turns, so none sees another half done. */
export class Disk {
  /** @type {Saved | null} This is the file on disk, if the draft did not start from it. */
  rival = null;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #isLeaving = false;

  /**
   * @param {Draft} draft
   * @param {() => void} changed
   */
  constructor(draft, changed) {
    this.draft = draft;
    this.changed = changed;
  }

  get isDeleted() {
    return this.rival?.etag === null;
  }

  /** Says whether it saved. If the file has changed or gone meanwhile, it asks what to do instead. */
  save() {
    return this.#inTurn(async () => {
      if (await this.#write(this.draft.saved.etag)) return true;
      await this.#look();
      if (this.#isLeaving) return false;
      if (!this.rival) return this.#write(this.draft.saved.etag);
      await (this.isDeleted ? this.#offerToBringBack() : this.offerBoth());
      return false;
    });
  }

  /** Takes up a change from outside at once, unless that would overwrite unsaved work. */
  look() {
    return this.#inTurn(() => this.#look());
  }

  /**
   * Unsaved changes are set aside, and Undo brings them back too.
   * @param {Saved} file
   * @param {string} why
   */
  adopt(file, why) {
    noteOwnChange();
    this.draft.setAside(why);
    if (file.etag !== this.draft.saved.etag || !this.isDeleted) this.rival = null;
    this.draft.rebase(file);
    this.draft.replace({ data: file.data, text: file.text, typed: true });
  }

  async offerBoth() {
    const { rival, draft } = this;
    if (!rival || isDialogOpen()) return;
    const text = await draft.textOf();
    const [comparison, { breaks }] = await Promise.all([
      difference(draft.ref, rival.text, text, ["On disk", "Yours"]),
      post("drafts/save/preview", { ref: draft.ref, draft: text }),
    ]);
    const keepMine = async () => {
      if (await this.#inTurn(() => this.#write(rival.etag))) return;
      throw new Error("It has changed on disk once more. Cancel, and compare again.");
    };
    const takeTheirs = () => {
      this.adopt(rival, "Replaced by the version on disk");
      // It may have changed again while the dialog was open.
      attempt(() => this.look());
    };
    const note = "Nothing is lost either way: the version on disk stays in the history, and yours as a kept draft.";
    dialog(
      "This file has changed on disk",
      [comparison, breakage(breaks, { lead: "With yours" }), hint(note)],
      [
        { label: "Use the one on disk", run: takeTheirs },
        { label: "Save mine over it", run: keepMine },
      ],
      { wide: true, help: "manual/workbench#saving" },
    );
  }

  /**
   * Makes a change to one key of the file on disk, and to the draft alike. The draft's other changes stay unsaved.
   * @param {string} key
   * @param {() => Promise<unknown>} change
   */
  alongside(key, change) {
    return this.#inTurn(async () => {
      const { draft } = this;
      await this.#look();
      await change();
      // A draft that has a conflict already, or is not TOML, is compared with the new file like any other.
      if (this.rival || !draft.dirty || !draft.data) return;
      const file = await readFile(draft.ref);
      const rest = (/** @type {Saved} */ { data }) => JSON.stringify({ ...data, [key]: undefined });
      if (rest(file) !== rest(draft.saved)) return;
      draft.edit({ ...draft.data, [key]: file.data?.[key] });
      draft.rebase(file);
    });
  }

  /** Restores the deleted file, so that it has its history, and saves the draft if it started from that version. */
  bringBack() {
    return this.#inTurn(async () => {
      const { draft } = this;
      /** @type {{file: string, revision: number}[]} */
      const gone = (await get("deleted")).items;
      const revision = gone.find(({ file }) => file === draft.saved.file)?.revision;
      const json = { revision, follow_renames: true };
      const restored = revision && (await request("POST", `${filePath(draft.ref)}/restore`, { json }));
      if (!restored) await this.#write(null);
      else if (draft.dirty) await this.#write(draft.saved.etag ?? restored.etag);
      await this.#look();
    });
  }

  #offerToBringBack() {
    if (isDialogOpen()) return;
    const words = h("p", {}, `Saving would bring ${this.draft.ref} back into the library.`);
    dialog("This file has been deleted", words, [{ label: "Bring it back", run: () => this.bringBack() }], {
      help: "manual/workbench#history",
    });
  }

  async #look() {
    const { draft } = this;
    const [file, newRef] = await Promise.all([readFile(draft.ref), renamedTo(draft.ref, draft.saved)]);
    if (newRef) {
      this.#isLeaving = true;
      return followFile(draft.ref, newRef, draft.stash?.id);
    }
    if (file.etag && file.file && draft.saved.file && file.file !== draft.saved.file) {
      toast(`The file that you had open was deleted. This is a new ${draft.ref}.`);
      this.adopt(file, "Its file was deleted, and a new one took its id");
    }
    await this.#followRenames(file);
    if (file.etag && file.etag !== draft.saved.etag) {
      // There is no conflict if the file only followed a rename, or another tab has saved this very draft.
      const version = draft.now;
      if (file.text === draft.saved.text) draft.rebase(file);
      else if (draft.dirty && file.text === (await draft.textOf(version))) draft.rebase(file, version);
    }
    this.rival = file.etag === draft.saved.etag ? null : file;
    if (this.rival?.etag && !draft.dirty) this.adopt(file, "");
    draft.saved.file ??= file.file;
  }

  /**
   * Applies the renames made since the draft was last up to date, to its undo steps too.
   * @param {Saved} file
   * @returns {Promise<void>}
   */
  async #followRenames(file) {
    const { draft } = this;
    const { now } = draft;
    let followed = await this.#followed(draft.dirty ? [now] : [], file);
    if (followed.renames) followed = await this.#followed(draft.versions, file);
    if (now !== draft.now) return this.#followRenames(file);
    draft.catchUp(followed.since, followed.savedText, followed.changes);
  }

  /**
   * @param {Version[]} versions
   * @param {Saved} file
   */
  async #followed(versions, file) {
    const { draft } = this;
    const before = await Promise.all(versions.map((version) => draft.textOf(version)));
    const { texts, since, renames } = await upToDate(before.length ? [draft.saved.text, ...before] : [], draft, file);
    const [savedText, ...after] = texts;
    /** @type {Map<Version, Pick<Version, "text" | "data">>} */
    const changes = new Map();
    for (const [index, version] of versions.entries()) {
      if (after[index] !== before[index]) changes.set(version, await parsed(draft.ref, after[index]));
    }
    return { since, renames, savedText, changes };
  }

  /**
   * Says whether the file was still the one with that ETag.
   * @param {string | null} etag
   */
  async #write(etag) {
    const { draft } = this;
    const version = draft.now;
    try {
      const toml = await draft.textOf(version);
      const file = await request("PUT", filePath(draft.ref), { toml, etag, accept: TOML });
      noteOwnChange();
      const saved = { ...draft.saved, ref: draft.ref, etag: file.etag, ...(await parsed(draft.ref, file.text)) };
      this.rival = null;
      draft.rebase({ ...saved, base: undefined }, version);
      return true;
    } catch (error) {
      if (error instanceof ApiError && [412, 428].includes(error.status)) return false;
      throw error;
    }
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const done = this.#turn.then(work).finally(this.changed);
    this.#turn = done.catch(() => {});
    return done;
  }
}
