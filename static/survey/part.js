import { fill, h } from "../lib/ui/dom.js";

/** A part of the page that is built again only when its inputs change, so that a sorted table stays sorted. */
export class Part {
  /** @type {Map<string, import("./types.js").Sample>} The example levels that its controls offer, by caption. */
  samples = new Map();
  /** @type {unknown[] | null} */
  #inputs = null;

  /**
   * @param {Record<string, string>} [attributes] those of its element
   * @param {(caption: string) => void} [pick] is called when the user asks to see a sample
   */
  constructor(attributes = {}, pick = () => {}) {
    this.element = h("div", attributes);
    this.pick = pick;
  }

  /**
   * @param {unknown[]} inputs all that `build` reads, which are compared by identity
   * @param {(offer: import("./types.js").Offer) => Child | Child[]} build
   */
  show(inputs, build) {
    if (this.#inputs?.every((input, index) => input === inputs[index])) return;
    this.#inputs = inputs;
    this.samples = new Map();
    /** @type {import("./types.js").Offer} */
    const offer = (caption, examples, more) => {
      this.samples.set(caption, { caption, examples, ...more });
      return () => this.pick(caption);
    };
    fill(this.element, build(offer));
  }
}
