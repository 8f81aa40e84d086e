import { Address } from "../lib/address.js";
import { queryOf, stateOf } from "./state.js";

/** @import { State } from "./state.js" */

/** Keeps the editor's state in the address, and tells each part of the page when its own fields change. */
export class EditorAddress {
  #address = new Address(() => this.#read());
  /** @type {{keys: (keyof State)[], changed: (before: State) => unknown}[]} */
  #watchers = [];
  state = stateOf(this.#address.query);
  /** A link from another page may name a cell to select. */
  cell = this.#address.query.get("cell")?.split(",").map(Number);
  /** Such a link may name a node to pick instead. */
  node = this.#address.query.get("node");

  /**
   * @param {(keyof State)[]} keys
   * @param {(before: State) => unknown} changed is called after a transition, Back or Forward changes one of them
   */
  watch(keys, changed) {
    this.#watchers.push({ keys, changed });
  }

  /** @param {(state: State) => State} transition is one that Back takes back */
  step(transition) {
    this.#address.set(queryOf(transition(this.state)));
  }

  /** @param {(state: State) => State} transition is one that adds no step for Back */
  replace(transition) {
    const next = transition(this.state);
    if (JSON.stringify(next) !== JSON.stringify(this.state)) this.#address.set(queryOf(next), "replace");
  }

  #read() {
    const [before, now] = [this.state, stateOf(this.#address.query)];
    this.state = now;
    for (const { keys, changed } of this.#watchers) {
      if (keys.some((key) => JSON.stringify(before[key]) !== JSON.stringify(now[key]))) changed(before);
    }
  }
}
