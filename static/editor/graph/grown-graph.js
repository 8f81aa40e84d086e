// Shows the graph that a seed grew, for a flow that has no nodes of its own. It cannot be edited.

import { h } from "../../lib/ui/dom.js";
import { positionsOf } from "./arrangement.js";
import { Scene } from "./scene.js";

/** @import { Session } from "./session.js" */

/**
 * Reads a level's rooms, passages and locks back into the data of a flow.
 * @param {Level} level
 * @returns {Data}
 */
export function graphOf({ areas = [], passages = [], locks, things, start, exits }) {
  const areaAt = (/** @type {Point} */ at) =>
    areas.find(({ cells }) => cells.some((cell) => `${cell}` === `${at}`))?.id;
  const [first, lasts] = [areaAt(start), exits.map(areaAt)];
  const lockOf = (/** @type {string | null} */ id) => {
    const lock = locks.find((each) => each.id === id);
    return lock && { key: things.find(({ uid }) => uid === lock.uid)?.id, at: areaAt(lock.key) };
  };
  return {
    nodes: areas.map(({ id, room, shape, zone }) => ({
      id,
      start: id === first,
      exit: lasts.includes(id),
      zone: zone ?? undefined,
      ...(room ? { rooms: room } : { shape }),
    })),
    edges: passages.map(({ from, to, hidden, lock }) => ({ from, to, hidden, lock: lockOf(lock) })),
  };
}

export class GrownGraph {
  #scene = new Scene();
  element = h("div", { class: "grown", inert: true, hidden: true }, this.#scene.element);
  /** @type {Level | null} The graph on screen is this level's. */
  #level = null;
  /** @type {Data} */
  #data = {};
  /** @type {Point[]} */
  positions = [];

  /** @param {Session} session */
  show({ data, positions, level: newest, rooms }) {
    const level = data.grow && !positions.length ? newest : null;
    if (level !== this.#level) {
      this.#data = level ? { ...graphOf(level), zones: data.zones } : {};
      [this.#level, this.positions] = [level, level ? positionsOf(this.#data) : []];
    }
    this.element.hidden = !level;
    const idle = { gesture: {}, picked: [], pickedNodes: [], pointed: null, joining: null, troubles: [] };
    this.#scene.show({ ...idle, data: this.#data, positions: this.positions, rooms });
  }

  /** @param {Rect} view */
  lookAt(view) {
    this.#scene.lookAt(view);
  }
}
