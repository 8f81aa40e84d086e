import { Address } from "../../lib/address.js";
import { readState, writeState } from "./state.js";
import { look } from "./transitions.js";

/** Holds a page's state in its address, so that Back, a reload and a second tab show the same. */
export class Store {
  #address;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#address = new Address(changed);
  }

  get state() {
    return readState(this.#address.query);
  }

  /**
   * @template Given
   * @param {import("./transitions.js").Transition<Given>} transition
   * @param {Given} [given]
   * @param {import("../../lib/address.js").How} [how]
   */
  apply(transition, given, how) {
    const { state } = this;
    const next = writeState(transition(state, /** @type {Given} */ (given)));
    if (String(next) !== String(writeState(state))) this.#address.go(next, how);
  }

  /**
   * @param {Partial<import("./state.js").Look>} changes
   * @param {import("../../lib/address.js").How} [how]
   */
  look(changes, how) {
    this.apply(look, changes, how);
  }

  /** Ends a run of glides. */
  settle() {
    this.#address.settle();
  }
}
