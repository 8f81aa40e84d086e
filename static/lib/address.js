/** The page's state lives in its URL, so that a link, a reload and Back all show the same view. */
export class Address {
  query = new URLSearchParams(location.search);
  #gliding = false;
  #pending = 0;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    addEventListener("popstate", () => {
      clearTimeout(this.#pending);
      this.query = new URLSearchParams(location.search);
      this.#gliding = false;
      changed();
    });
  }

  /**
   * @param {Record<string, string | number | string[] | null>} changes null removes a key
   * @param {"step" | "glide" | "replace"} how a run of glides, such as one drag of a slider, is one step for Back
   */
  set(changes, how = "step") {
    const before = this.query.toString();
    const leaving = this.#url;
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || Array.isArray(value)) this.query.delete(key);
      else this.query.set(key, String(value));
      for (const each of Array.isArray(value) ? value : []) this.query.append(key, each);
    }
    if (this.query.toString() === before) return;
    clearTimeout(this.#pending);
    if (how === "step" || (how === "glide" && !this.#gliding)) {
      history.replaceState(null, "", leaving);
      history.pushState(null, "", this.#url);
    } else {
      // Browsers refuse more than a few changes of address a second.
      this.#pending = setTimeout(() => history.replaceState(null, "", this.#url), 120);
    }
    if (how !== "replace") this.#gliding = how === "glide";
    this.changed();
  }

  /** Ends a run of glides. */
  settle() {
    this.#gliding = false;
  }

  /**
   * A key's comma-separated numbers, if there are that many.
   * @param {string} key
   * @param {number} count
   */
  numbers(key, count) {
    const numbers = (this.query.get(key) || "x").split(",").map(Number);
    return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
  }

  get #url() {
    return `${location.pathname}?${this.query.toString().replaceAll("%2C", ",")}`;
  }
}
