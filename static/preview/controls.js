import { editorUrl, searchOf } from "../lib/api.js";
import { isAt } from "../lib/places.js";
import { whenChanged } from "../lib/question.js";
import { randomSeed, seedAfter } from "../lib/seeds.js";
import { button, checkbox, fill, h, hint, select } from "../lib/ui/dom.js";
import { iconButton } from "../lib/ui/icons.js";
import { flagsIn, optionIn, pathOf } from "./flags.js";
import { seedBox } from "./seed-box.js";
import { levelRequest } from "./state/requests.js";
import * as transitions from "./state/transitions.js";

/** @import { BranchSummary, Slider } from "../lib/types.js" */
/** @import { State } from "./state/state.js" */
/** @typedef {(state: State) => void} Update brings one control up to date without rebuilding it, so that a drag goes on */

const { endsOf, hasTwoEnds } = transitions;
/** @type {Slider} */
const VISIT = {
  path: "visit",
  label: "Visit",
  value: 0,
  least: 0,
  most: 9,
  step: 1,
  ends: [],
  is_pair: false,
  scope: "run",
};

/** The controls that say what to generate: recipe, seed, branch, depth and options. */
export class Controls {
  #head = h("div", { class: "controls" });
  #parameters = h("div", { class: "controls" });
  element = h("div", { class: "controls" }, this.#head, this.#parameters);
  /** @type {WeakMap<Element, Update>} */
  #updates = new WeakMap();
  #store;
  #seed;

  /** @param {import("./state/store.js").Store} store */
  constructor(store) {
    this.#store = store;
    this.#seed = seedBox(store, { id: "seed" });
  }

  /**
   * @param {State} state
   * @param {Recipe[]} recipes
   * @param {Vocabulary} vocabulary
   * @param {Level} [level] the level on screen, which says which of several weighted handoffs made it
   */
  show(state, recipes, { flags, files }, level) {
    const withId = (/** @type {unknown} */ id) => recipes.find((each) => each.id === id);
    const recipe = withId(state.recipe);
    const events = recipe?.run_folders.includes("events") ? files.events : [];
    const names = recipes.map(({ id, name }) => [id, name]);
    const showsOtherDepths = state.view === "run" || (state.view === "playtest" && state.carry);
    const branch = recipe?.branches.find(({ id }) => id === state.branch);
    const line = branch ? withId(branch.recipe) : recipe;
    const isShown = level?.recipe === state.recipe && isAt(level)(state);
    const maker = withId(isShown ? level.made_by : (line?.makers[String(state.depth)] ?? line?.id));
    this.#buildHead(
      names,
      state.recipe ?? "",
      recipe?.branches ?? [],
      branch?.depths[1] ?? recipe?.depths ?? 1,
      events,
    );
    this.#buildParameters(recipe, showsOtherDepths || maker === recipe ? undefined : maker, flags);
    this.#seed.show(state.seed);
    for (const element of this.element.querySelectorAll("*")) this.#updates.get(element)?.(state);
  }

  /** @type {(names: string[][], id: string, branches: BranchSummary[], depths: number, events: string[]) => void} */
  #buildHead = whenChanged((names, id, branches, depths, events) => {
    const store = this.#store;
    const turn = (/** @type {number} */ places) => () =>
      store.apply(transitions.anotherSeed, seedAfter(store.state.seed ?? "", places));
    const seedRow = h(
      "div",
      { class: "row" },
      this.#seed.input,
      iconButton("previous", "Previous seed", turn(-1)),
      iconButton("next", "Next seed", turn(1)),
      iconButton("dice", "Random seed", () => store.apply(transitions.anotherSeed, randomSeed()), "R"),
    );
    const recipe = select(names, id, (other) => store.apply(transitions.anotherRecipe, other));
    fill(
      this.#head,
      h("label", {}, "Recipe", recipe),
      h("div", {}, h("label", { for: "seed" }, "Seed"), seedRow),
      branches.length > 0 && this.#branch(branches),
      depths !== 1 &&
        this.#range(
          { label: "Depth", least: 1, most: depths, step: 1 },
          ({ depth }) => Number(depth),
          (depth) => store.apply(transitions.anotherDepth, depth, "glide"),
        ),
      events.length > 0 && this.#event(events),
    );
  });

  /** @type {(recipe: Recipe | undefined, maker: Recipe | undefined, flags: string[]) => void} */
  #buildParameters = whenChanged((recipe, maker, flags) => {
    const store = this.#store;
    /** @param {Slider} slider */
    const applies = ({ scope, path }) =>
      !maker || scope === "run" || (scope === "fallback" && !maker.sliders.some((own) => own.path === path));
    const sliders = recipe?.sliders.filter(applies) ?? [];
    const reset = button("Reset", () => store.apply(transitions.resetOptions), { class: "link" });
    const survey = h("a", {}, "Survey with these settings");
    const leftOut = h("small", {}, "A survey takes today's library, and forces nothing.");
    this.#updates.set(survey, ({ recipe: id, set, library, event, plot }) => {
      reset.hidden = !set.length;
      leftOut.hidden = !(library || event || plot);
      survey.href = `survey?${searchOf({ recipe: id, set })}`;
    });
    fill(
      this.#parameters,
      h("h2", {}, "Parameters", reset),
      recipe && maker && this.#handoff(recipe, maker, sliders),
      sliders.map((slider) => this.#slider(slider, sliders)),
      this.#slider(VISIT, []),
      flags.map((flag) =>
        this.#switch(
          `Flag: ${flag}`,
          ({ set }) => flagsIn(set).includes(flag),
          (isOn) => store.apply(transitions.setFlag, { flag, isOn }),
        ),
      ),
      this.#otherSettings(sliders, flags),
      recipe && h("a", { href: editorUrl(`recipes/${recipe.id}`) }, "Edit this recipe"),
      survey,
      leftOut,
    );
  });

  /**
   * Says which recipe makes this depth, and lists its keys. Options cannot change those, so they have no sliders.
   * @param {Recipe} recipe
   * @param {Recipe} maker
   * @param {Slider[]} shown the sliders of `recipe` that still apply
   */
  #handoff(recipe, maker, shown) {
    const own = maker.sliders.filter(
      ({ path }) => path.startsWith("budgets.") || !shown.some((each) => each.path === path),
    );
    const figures = (/** @type {Slider} */ { value, is_pair }) =>
      is_pair ? String(value) : [...new Set([value].flat())].join(" → ");
    const preview = h("a", {}, `Try them in ${maker.id}`);
    this.#updates.set(preview, ({ seed, depth, library }) => {
      const query = searchOf({ recipe: maker.id, seed, depth: Math.min(Number(depth), maker.depths), library });
      preview.href = `preview?${query}`;
    });
    const keys = own.map((slider) =>
      h("div", { class: "slider" }, h("span", {}, slider.label), h("output", {}, figures(slider))),
    );
    return h(
      "div",
      { class: "controls handoff" },
      h("p", {}, "This depth is made by ", h("a", { href: editorUrl(`recipes/${maker.id}`) }, maker.id), "."),
      h("details", {}, h("summary", {}, `The keys of ${maker.id}`), keys, preview),
      hint(`Of the keys of ${recipe.id}, only these apply here:`),
    );
  }

  /**
   * Lists the options in the address that no control can show as they are.
   * @param {Slider[]} sliders
   * @param {string[]} flags
   */
  #otherSettings(sliders, flags) {
    const element = h("p", { class: "hint other-settings" });
    /** @type {(settings: string[], path: string) => boolean} */
    const isShown = (settings, path) => {
      const [value, slider] = [optionIn(settings, path), sliders.find((each) => each.path === path)];
      if (value === undefined) return false;
      if (path === "flags") return flagsIn(settings).every((flag) => flags.includes(flag));
      return Boolean(path === "visit" || (slider && (hasTwoEnds(slider) || !Array.isArray(value))));
    };
    this.#updates.set(element, ({ set }) => {
      const others = set.filter((each) => !isShown(set, pathOf(each)));
      fill(element, others.length > 0 && ["Also set:", ...others.map((each) => h("code", {}, each))]);
    });
    return element;
  }

  /** @param {BranchSummary[]} branches */
  #branch(branches) {
    const choices = branches.map(({ id, parent }) => [id, parent ? `${id}, within ${parent}` : id]);
    const choose = (/** @type {string} */ id) => this.#store.apply(transitions.anotherBranch, id || null);
    const element = select([["", "The main line"], ...choices], "", choose, { "aria-label": "Branch" });
    this.#updates.set(element, ({ branch }) => Object.assign(element, { value: branch ?? "" }));
    return h("label", {}, "Branch", element);
  }

  /** @param {string[]} events */
  #event(events) {
    const choices = events.map((id) => [id, `Force ${id}`]);
    const force = (/** @type {string} */ event) => this.#store.apply(transitions.forceEvent, event || null);
    const element = select([["", "As the run deals them"], ...choices], "", force, { "aria-label": "Event" });
    this.#updates.set(element, ({ event }) => Object.assign(element, { value: event ?? "" }));
    return h("label", {}, "Event", element);
  }

  /**
   * @param {Slider} slider
   * @param {Slider[]} sliders all of them, since one may push another along
   */
  #slider(slider, sliders) {
    const [store, { path, label, value: usual }] = [this.#store, slider];
    const read = (/** @type {State} */ state) => optionIn(levelRequest(state).set, path) ?? usual;
    if (typeof usual === "boolean")
      return this.#switch(label, read, (value) => store.apply(transitions.setOption, { path, value, usual }));
    const move = (/** @type {number[]} */ ends) =>
      store.apply(transitions.moveSlider, { slider, ends, sliders }, "glide");
    /** @type {(name: string, end: number) => HTMLElement} */
    const range = (name, end) =>
      this.#range(
        { ...slider, label: name },
        (state) => endsOf(read(state))[end],
        (next) => move(hasTwoEnds(slider) ? endsOf(read(store.state)).with(end, next) : [next, next]),
      );
    if (!hasTwoEnds(slider)) return range(label, 0);
    return h("div", {}, range(`${label}, ${slider.ends[0]}`, 0), range(`${label}, ${slider.ends[1]}`, 1));
  }

  /**
   * @param {Pick<Slider, "label" | "least" | "most" | "step">} scale
   * @param {(state: State) => number} read
   * @param {(value: number) => void} write
   */
  #range({ label, least: min, most: max, step }, read, write) {
    const [oninput, onchange] = [() => write(input.valueAsNumber), () => this.#store.settle()];
    /** @type {HTMLInputElement} */
    const input = h("input", { type: "range", min, max, step, "aria-label": label, oninput, onchange });
    const output = h("output");
    this.#updates.set(input, (state) => {
      input.value = output.textContent = String(read(state));
    });
    return h("div", { class: "slider" }, h("span", {}, label), output, input);
  }

  /**
   * @param {string} label
   * @param {(state: State) => boolean} read
   * @param {(isOn: boolean) => void} write
   */
  #switch(label, read, write) {
    const element = checkbox(label, false, write);
    this.#updates.set(element, (state) => Object.assign(element.control ?? {}, { checked: read(state) }));
    return element;
  }
}
