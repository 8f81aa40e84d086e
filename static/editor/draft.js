import { post } from "../lib/api.js";
import { stashDraft } from "./stash.js";

/** @typedef {import("../lib/types.js").Data} Data */
/** @typedef {{etag: string | null, text: string, data: Data | null}} Saved The file on disk; no ETag if it is gone. */
/**
 * @typedef {object} Version One state of the draft. Its data is never changed in place.
 * @property {Data | null} data null while `text` is not TOML, or not parsed yet
 * @property {string} text the last text there was, whose comments a save keeps
 * @property {boolean} typed whether `text` is the whole truth, rather than `data`
 * @property {[number, number]} [canvas] how much room an encounter has to be drawn in
 */
/** @typedef {{group?: unknown, by?: unknown}} Cause Edits of one `group` in a row are one undo. `by` is who made it. */

const MOST_UNDOS = 500;

/** The file being edited. It changes only through `edit`, `type` and `replace`, so undo covers everything. */
export class Draft {
  /** @type {Version[]} */
  #past = [];
  /** @type {Version[]} */
  #future = [];
  /** @type {unknown} */
  #group;
  /** @type {((by: unknown) => void)[]} */
  #listeners = [];
  /** Whether a reload would find it again. */
  stashed = true;

  /**
   * @param {string} ref empty for scratch data that is no file
   * @param {Saved} saved
   * @param {Version} [now]
   */
  constructor(ref, saved, now = { data: saved.data, text: saved.text, typed: true }) {
    this.ref = ref;
    this.saved = saved;
    this.now = now;
    this.#parse();
  }

  get data() {
    return this.now.data;
  }

  /** What to send as this file's draft. */
  get content() {
    return this.now.typed || !this.now.data ? this.now.text : this.now.data;
  }

  get dirty() {
    const { text, data, typed } = this.now;
    const sameData = typed || JSON.stringify(data) === JSON.stringify(this.saved.data);
    return text !== this.saved.text || !sameData;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @param {(by: unknown) => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /**
   * @param {Data} data
   * @param {Cause} [cause]
   */
  edit(data, cause, canvas = this.now.canvas) {
    if (JSON.stringify([data, canvas]) === JSON.stringify([this.now.data, this.now.canvas])) return;
    this.replace({ data, text: this.now.text, typed: false, canvas }, cause);
  }

  /**
   * @param {string} text
   * @param {Cause} [cause]
   */
  type(text, cause) {
    this.replace({ data: null, text, typed: true, canvas: this.now.canvas }, cause);
  }

  /**
   * @param {Version} version
   * @param {Cause} [cause]
   */
  replace(version, { group, by } = {}) {
    if (group === undefined || group !== this.#group) this.#past = [...this.#past.slice(-MOST_UNDOS), this.now];
    this.#future = [];
    this.#become(version, group, by);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /**
   * Takes back a group that is still going on, such as a cancelled drag.
   * @param {unknown} group
   */
  abandon(group) {
    if (group === this.#group) this.#travel(this.#past, []);
  }

  /**
   * A version as text, with the file's comments.
   * @returns {Promise<string>}
   */
  async textOf({ data, text, typed } = this.now) {
    return typed ? text : (await post("drafts/convert", { ref: this.ref, text, data })).text;
  }

  /**
   * @param {Saved} saved what is on disk now
   * @param {Version} [version] the version that was written, if this is a save
   */
  rebase(saved, version) {
    // Versions that only changed data stand on the new text too, so that undoing back to it is no change.
    for (const each of version ? [...this.#past, this.now, ...this.#future] : []) {
      if (each !== version && !each.typed && each.text === version?.text) each.text = saved.text;
    }
    if (version) Object.assign(version, { text: saved.text, typed: true, data: saved.data });
    this.saved = saved;
    this.#become(this.now, undefined, this);
  }

  /**
   * @param {Version[]} from
   * @param {Version[]} to
   */
  #travel(from, to) {
    const version = from.pop();
    if (!version) return;
    to.push(this.now);
    this.#become(version);
  }

  /**
   * @param {Version} version
   * @param {unknown} [group]
   * @param {unknown} [by]
   */
  #become(version, group, by) {
    this.now = version;
    this.#group = group;
    if (this.ref) this.stashed = stashDraft(this.ref, this.dirty ? { saved: this.saved, now: version } : null);
    for (const listener of this.#listeners) listener(by);
    this.#parse(by);
  }

  /** @param {unknown} [by] */
  async #parse(by) {
    const version = this.now;
    if (version.data) return;
    const parsed = await post("drafts/convert", { ref: this.ref, text: version.text }).catch(() => null);
    version.data = parsed?.data ?? null;
    if (version === this.now && version.data) this.#become(version, this.#group, by);
  }
}
