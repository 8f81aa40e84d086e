import { editorUrl } from "../lib/api.js";
import { randomSeed, seedAfter } from "../lib/seeds.js";
import { button, checkbox, fill, h, select } from "../lib/ui/dom.js";
import { iconButton } from "../lib/ui/icons.js";
import { OF_THE_LEVEL } from "./level-keys.js";

/** @typedef {import("../lib/types.js").Recipe} Recipe */
/** @typedef {import("../lib/types.js").Slider} Slider */

/** What to generate: recipe, seed, depth and options. It reads and writes nothing but the address. */
export class Controls {
  element = h("div", { class: "controls" });
  /** @type {(() => void)[]} Each brings one control up to date without rebuilding it, so that a drag goes on. */
  #updates = [];

  /** @param {import("../lib/address.js").Address} address */
  constructor(address) {
    this.address = address;
  }

  /**
   * @param {Recipe[]} recipes
   * @param {import("../lib/types.js").Vocabulary} vocabulary
   */
  build(recipes, { flags, files }) {
    const { address } = this;
    const id = address.query.get("recipe") ?? "";
    const recipe = recipes.find((each) => each.id === id);
    this.#updates = [];
    const choose = (/** @type {string} */ other) =>
      this.#go({ recipe: other, depth: 1, set: null, event: null, plot: null, camera: null });
    const survey = h("a", {}, "Survey with these settings");
    const leftOut = h("small", {}, "A survey takes today's library, and forces nothing.");
    const reset = button("Reset", () => this.#go({ set: null }), { class: "link" });
    this.#updates.push(() => {
      reset.hidden = !address.query.has("set");
      const settings = address.query.getAll("set").map((each) => ["set", each]);
      leftOut.hidden = !["library", "event", "plot"].some((key) => address.query.get(key));
      survey.href = `survey?${new URLSearchParams([["recipe", id], ...settings])}`;
    });
    fill(
      this.element,
      h(
        "label",
        {},
        "Recipe",
        select(
          recipes.map((each) => [each.id, each.name]),
          id,
          choose,
        ),
      ),
      this.#seed(),
      recipe?.depths !== 1 &&
        this.#range(
          "Depth",
          1,
          recipe?.depths ?? 1,
          1,
          () => Number(address.query.get("depth") ?? 1),
          (value) => this.#go({ depth: value }, "glide"),
        ),
      files.events.length > 0 && Boolean(recipe?.folders.includes("events")) && this.#event(files.events),
      h("h2", {}, "Parameters", reset),
      (recipe?.sliders ?? []).map((slider) => this.#slider(slider)),
      this.#range(
        "Visit",
        0,
        9,
        1,
        () => Number(this.#option("visit") ?? 0),
        (value) => this.#setOption("visit", value, 0),
      ),
      flags.map((flag) => this.#flag(flag)),
      this.#otherSettings(recipe?.sliders ?? [], flags),
      recipe && h("a", { href: editorUrl(`recipes/${id}`) }, "Edit this recipe"),
      survey,
      leftOut,
    );
    this.update();
  }

  update() {
    for (const update of this.#updates) update();
  }

  /**
   * Another level has another trace and other agents, so what was asked about this one goes.
   * @param {Record<string, string | number | string[] | null>} changes
   * @param {"step" | "glide"} [how]
   */
  #go(changes, how) {
    this.address.set({ ...changes, ...OF_THE_LEVEL }, how);
  }

  #seed() {
    const current = () => this.address.query.get("seed") ?? "";
    const onchange = () => this.#go({ seed: input.value || randomSeed() });
    const input = h("input", { id: "seed", spellcheck: "false", autocomplete: "off", onchange });
    let shown = "";
    this.#updates.push(() => {
      if (shown !== current()) input.value = shown = current();
    });
    return h(
      "div",
      {},
      h("label", { for: "seed" }, "Seed"),
      h(
        "div",
        { class: "row" },
        input,
        iconButton("previous", "Previous seed", () => this.#go({ seed: seedAfter(current(), -1) })),
        iconButton("next", "Next seed", () => this.#go({ seed: seedAfter(current(), 1) })),
        iconButton("dice", "Random seed", () => this.#go({ seed: randomSeed() }), "R"),
      ),
    );
  }

  /**
   * The options in the address that no control can show as they are.
   * @param {Slider[]} sliders
   * @param {string[]} flags
   */
  #otherSettings(sliders, flags) {
    const element = h("p", { class: "hint other-settings" });
    /** @param {string} setting */
    const isShown = (setting) => {
      const path = setting.split("=")[0];
      const [value, slider] = [this.#option(path), sliders.find((each) => each.path === path)];
      if (value === undefined) return false;
      if (path === "flags") return [value].flat().every((flag) => flags.includes(flag));
      const hasTwoEnds = slider && (slider.is_pair || new Set([slider.value].flat()).size > 1);
      return Boolean(path === "visit" || (slider && (hasTwoEnds || !Array.isArray(value))));
    };
    this.#updates.push(() => {
      const others = this.address.query.getAll("set").filter((each) => !isShown(each));
      fill(element, others.length > 0 && ["Also set:", ...others.map((each) => h("code", {}, each))]);
    });
    return element;
  }

  /** @param {string[]} events */
  #event(events) {
    /** @type {[string, string][]} */
    const choices = events.map((id) => [id, `Force ${id}`]);
    const element = select(
      [["", "As the run deals them"], ...choices],
      "",
      (event) => this.#go({ event: event || null }),
      { "aria-label": "Event" },
    );
    this.#updates.push(() => Object.assign(element, { value: this.address.query.get("event") ?? "" }));
    return h("label", {}, "Event", element);
  }

  /** @param {Slider} slider */
  #slider({ path, label, value, least, most, step, ends: endNames, is_pair }) {
    if (typeof value === "boolean") {
      return this.#switch(
        label,
        () => this.#option(path) ?? value,
        (on) => this.#setOption(path, on, value, "step"),
      );
    }
    /** @param {unknown} figure */
    const ends = (figure) => (Array.isArray(figure) ? figure : [figure, figure]).map(Number);
    const current = () => ends(this.#option(path) ?? value);
    const [first, last] = ends(value);
    if (first === last && !is_pair) {
      return this.#range(
        label,
        least,
        most,
        step,
        () => current()[0],
        (next) => this.#setOption(path, next, first),
      );
    }
    const ranges = endNames.map((end, index) =>
      this.#range(
        `${label}, ${end}`,
        least,
        most,
        step,
        () => current()[index],
        (next) => this.#setOption(path, current().with(index, next), value),
      ),
    );
    return h("div", {}, ranges);
  }

  /**
   * @param {string} label
   * @param {number} min
   * @param {number} max
   * @param {number} step
   * @param {() => number} read
   * @param {(value: number) => void} write
   */
  #range(label, min, max, step, read, write) {
    const oninput = () => write(input.valueAsNumber);
    const input = h("input", {
      type: "range",
      min,
      max,
      step,
      "aria-label": label,
      oninput,
      onchange: () => this.address.settle(),
    });
    const output = h("output");
    this.#updates.push(() => {
      input.value = output.textContent = String(read());
    });
    return h("div", { class: "slider" }, h("span", {}, label), output, input);
  }

  /** @param {string} flag */
  #flag(flag) {
    const flags = () => [this.#option("flags") ?? []].flat();
    const others = () => flags().filter((each) => each !== flag);
    return this.#switch(
      `Flag: ${flag}`,
      () => flags().includes(flag),
      (on) => this.#setOption("flags", on ? [...others(), flag] : others(), [], "step"),
    );
  }

  /**
   * @param {string} label
   * @param {() => boolean} read
   * @param {(on: boolean) => void} write
   */
  #switch(label, read, write) {
    const element = checkbox(label, false, write);
    this.#updates.push(() => Object.assign(element.control ?? {}, { checked: read() }));
    return element;
  }

  /** @param {string} path */
  #option(path) {
    const setting = this.address.query.getAll("set").findLast((each) => each.startsWith(`${path}=`));
    try {
      return setting && JSON.parse(setting.slice(path.length + 1));
    } catch {
      return undefined; // TOML that is not JSON too. The server reads it; the control shows the recipe's value.
    }
  }

  /**
   * @param {string} path
   * @param {unknown} value
   * @param {unknown} usual
   * @param {"step" | "glide"} how
   */
  #setOption(path, value, usual, how = "glide") {
    const others = this.address.query.getAll("set").filter((each) => !each.startsWith(`${path}=`));
    const text = JSON.stringify(value);
    this.#go({ set: text === JSON.stringify(usual) ? others : [...others, `${path}=${text}`] }, how);
  }
}
