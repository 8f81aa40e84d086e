/** @typedef {"step" | "glide" | "replace"} How A run of glides, such as one drag of a slider, is one step for Back. */

const QUIET_MS = 120;

/** The page's state lives in its URL, so that a link, a reload and Back all show the same view. */
export class Address {
  query = new URLSearchParams(location.search);
  #gliding = false;
  #pending = 0;
  #changedAt = -Infinity;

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
   * @param {How} [how]
   */
  set(changes, how) {
    const query = new URLSearchParams(this.query);
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || Array.isArray(value)) query.delete(key);
      else query.set(key, String(value));
      for (const each of Array.isArray(value) ? value : []) query.append(key, each);
    }
    if (String(query) !== String(this.query)) this.go(query, how);
  }

  /**
   * @param {URLSearchParams} query
   * @param {How} how
   */
  go(query, how = "step") {
    const write = () => history.replaceState(null, "", this.#url);
    const isStep = how === "step" || (how === "glide" && !this.#gliding);
    clearTimeout(this.#pending);
    if (isStep) write();
    this.query = query;
    if (isStep) history.pushState(null, "", this.#url);
    else if (performance.now() - this.#changedAt > QUIET_MS) write();
    // Browsers refuse more than a few changes of address a second.
    else this.#pending = setTimeout(write, QUIET_MS);
    this.#changedAt = performance.now();
    if (how !== "replace") this.#gliding = how === "glide";
    this.changed();
  }

  /** Ends a run of glides. */
  settle() {
    this.#gliding = false;
  }

  get #url() {
    return `${location.pathname}?${this.query.toString().replaceAll("%2C", ",")}`;
  }
}
