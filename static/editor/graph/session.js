import { itemsPicked } from "../state.js";
import { positionsOf } from "./arrangement.js";
import { withPositions } from "./commands.js";
import { indexesIn, indexOfNode, isGraph, itemOf } from "./reading.js";

/** @import { Item } from "./reading.js" */
/** @import { FileSummary } from "../../library/cards.js" */
/**
 * @typedef {object} Gesture It is what a drag shows before it ends. Nothing of it is in the draft.
 * @property {Point} [shift] how far the picked nodes have been dragged
 * @property {[Point, Point]} [line] the line of an edge that is being drawn, or of a key that is being moved
 * @property {Rect} [box] the box within which nodes will be picked
 */

/** The session holds what the canvas, the inspector and the preview's lights share. What is picked is in the address. */
export class Session {
  /** @type {Data} This is the newest version of the draft that can be shown as a graph. */
  data = {};
  /** @type {Point[]} */
  positions = [];
  /** @type {string | null} It is the item under the pointer, on the graph or in the level, or else `grow`. */
  pointed = null;
  /** @type {number | null} An edge is being drawn from this node, by clicks or by keys. */
  joining = null;
  /** @type {Gesture} */
  gesture = {};
  /** @type {Problem[]} */
  problems = [];
  /** @type {Problem[]} These stopped the seed in the preview, though the file itself has no error. */
  failures = [];
  /** @type {FileSummary[]} */
  rooms = [];
  /** @type {Level | null} This level is in the preview. */
  level = null;
  /** @type {(() => void)[]} */
  #listeners = [];

  /**
   * @param {Draft} draft
   * @param {import("../form/form.js").Context} context
   * @param {import("../address.js").EditorAddress} address
   */
  constructor(draft, context, address) {
    this.draft = draft;
    this.context = context;
    this.address = address;
    this.#read();
    draft.onChange((by) => {
      if (by === draft) return;
      const [before, picked] = [this.data, this.picked];
      this.#read();
      if (by === undefined) this.#pickAgain(before, picked);
      this.set({ pointed: null, joining: null });
    });
    const linked = indexOfNode(this.data, address.node);
    if (linked >= 0 && !this.picked.length) this.pick([itemOf("nodes", linked)]);
    address.watch(["picked"], () => this.set({}));
  }

  /** @returns {Item[]} The last one has the keyboard's focus. */
  get picked() {
    const isThere = (/** @type {Item} */ item) => {
      const [, section, index] = item.match(/^(nodes|edges)\.(0|[1-9]\d*)$/) ?? [];
      return Number(index) < this.data[section]?.length;
    };
    return this.address.state.picked.filter(isThere);
  }

  /** Lists all that an item may be blamed for. */
  get troubles() {
    return [...this.failures, ...this.problems];
  }

  get pickedNodes() {
    return indexesIn(this.picked, "nodes");
  }

  get pickedEdges() {
    return indexesIn(this.picked, "edges");
  }

  /** Lists the things that are keys. */
  get keys() {
    const { things } = this.context.vocabulary;
    return Object.keys(things).filter((name) => things[name].kind === "key");
  }

  /** @param {Item[]} items */
  pick(items) {
    this.address.replace((state) => itemsPicked(state, items));
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Partial<Session>} changes */
  set(changes) {
    Object.assign(this, changes);
    for (const listener of this.#listeners) listener();
  }

  /** @param {string | null} pointed */
  point(pointed) {
    if (pointed !== this.pointed) this.set({ pointed });
  }

  /**
   * @param {(data: Data) => Data} command
   * @param {unknown} [group] edits of one group in a row are one undo
   */
  run(command, group) {
    this.draft.edit(command(this.data), { group, by: this });
  }

  /**
   * Runs a command that would change an automatic arrangement. It writes each position down, so that no node jumps.
   * @param {(data: Data) => Data} command
   */
  reshape(command) {
    this.run((data) => command(withPositions(data, this.positions)));
  }

  #read() {
    const { data } = this.draft;
    if (isGraph(data)) Object.assign(this, { data, positions: positionsOf(data) });
  }

  /**
   * An undo or an outside edit may give the items other places in their lists. The same ones stay picked.
   * @param {Data} before
   * @param {Item[]} picked
   */
  #pickAgain(before, picked) {
    const moved = picked.flatMap((item) => {
      const [section, index] = item.split(".");
      const [old, list] = [before[section][index], this.data[section] ?? []];
      const isSame = (/** @type {Data} */ each) => ["id", "from", "to"].every((key) => each[key] === old[key]);
      const place = list.findIndex(isSame);
      if (place >= 0) return [`${section}.${place}`];
      return list.length === before[section].length ? [item] : [];
    });
    if (String(moved) !== String(picked)) this.pick(moved);
  }
}
