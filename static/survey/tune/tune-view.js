import { filePath, get, messageOf, request } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { attempt } from "../../lib/ui/dialogs.js";
import { button, checkbox, fill, form, h, hint, prose } from "../../lib/ui/dom.js";
import { noteOwnChange } from "../../lib/watch.js";
import { JobWatcher } from "../job.js";
import { Part } from "../part.js";
import { acceptTune, aimAt, chooseKnobs, discardTune, showTune, typeTuneSeeds } from "../state.js";
import { proposal } from "./proposal.js";
import { TargetCard } from "./target-card.js";
import { anotherTarget, figureOf, targetsIn } from "./targets.js";

/** @import { State } from "../state.js" */
/** @import { Target } from "./targets.js" */
/** @import { Choices, Tuned } from "./types.js" */

/** The tab in which targets are drawn, a tune is started, and its proposal is accepted or discarded. */
export class TuneView {
  /** @type {Choices | null} */
  #choices = null;
  /** @type {{state: State, library: import("../types.js").Library} | null} */
  #shown = null;
  /** @type {TargetCard[]} */
  #cards = [];
  #cardList = h("div", { class: "sections" });
  #complaint = h("p", { class: "complaint", role: "alert" });
  #advice = hint();
  #knobs = new Part({ class: "flow" });
  #proposal = new Part({ class: "sections proposal" });
  #seeds = h("input", { placeholder: "As the bands need", title: "A count such as 200, or a range such as 1..500" });
  #go = h("button", { class: "primary" }, "Tune");
  #add = button("Add a target", () => this.#aimAt([...this.#targets, this.#another]));

  /**
   * @param {import("../types.js").Action} action
   * @param {(transition: (state: State) => State) => void} showStarted
   * @param {() => void} draw
   */
  constructor(action, showStarted, draw) {
    this.action = action;
    this.watcher = new JobWatcher(draw);
    this.#seeds.addEventListener("input", () => action(typeTuneSeeds, "glide")(this.#seeds.value));
    this.revert = button("Use the file's targets", () => action(aimAt, "step")(null));
    const start = async () => {
      const id = await this.watcher.start(this.#request());
      if (id) showStarted((state) => showTune(state, id));
    };
    const controls = h("div", { class: "flow" }, h("label", {}, "Seeds to tune on", this.#seeds), this.#go);
    const starter = form(start, { class: "sections" }, this.#knobs.element, controls);
    this.element = h(
      "div",
      { class: "tuning" },
      h(
        "div",
        { class: "sections" },
        this.#complaint,
        this.#cardList,
        this.#advice,
        h("div", { class: "flow" }, this.#add, this.revert),
      ),
      h("div", { class: "sections" }, starter, this.watcher.element, this.#proposal.element),
    );
    /** @type {(choices: Choices | null, complaint: string) => void} */
    const loaded = (choices, complaint) => {
      this.#choices = choices;
      fill(this.#complaint, complaint ? prose(complaint) : null);
      draw();
    };
    this.refresh = lane(
      () => get(`tuning?${new URLSearchParams({ recipe: this.#shown?.state.recipe ?? "" })}`),
      (choices) => loaded(choices, ""),
      (error) => loaded(null, messageOf(error)),
    );
  }

  /** These are the targets as they were dragged, or else as the file has them. */
  get #targets() {
    return targetsIn(this.#shown?.state.aim ?? null) ?? this.#choices?.targets ?? [];
  }

  get #another() {
    return anotherTarget(this.#targets, Object.keys(this.#shown?.library.heroes ?? {}));
  }

  /** @param {(Target | null | undefined)[]} targets */
  #aimAt(targets) {
    const [wanted, inFile] = [targets.filter(Boolean), this.#choices?.targets].map((each) => JSON.stringify(each));
    this.action(aimAt, "glide")(wanted === inFile ? null : wanted);
  }

  #request() {
    const { recipe, set, knob, aim = null, sample } = this.#shown?.state ?? {};
    const targets = targetsIn(aim);
    const seeds = sample?.trim().replace(/^(\d+)$/, "1..$1") || undefined;
    return { kind: "tune", recipe, set, seeds, knobs: knob, options: targets ? { targets } : {} };
  }

  /** @param {Tuned} tuned */
  async #accept({ file }) {
    if (!file) return;
    await attempt(async () => {
      await request("PUT", filePath(file.ref), { toml: file.after, etag: `"${file.version}"` });
      noteOwnChange();
      await this.refresh();
      this.action(acceptTune, "replace")();
    });
  }

  /**
   * @param {State} state
   * @param {import("../types.js").Library} library
   */
  show(state, library) {
    const isOther = state.recipe !== this.#shown?.state.recipe || library !== this.#shown?.library;
    this.#shown = { state, library };
    if (isOther) this.refresh();
    const choices = this.#choices?.recipe === state.recipe ? this.#choices : null;
    const { job } = this.watcher;
    /** @type {Tuned | null} */
    const tuned = (job?.kind === "tune" && job.recipe === state.recipe && job.result) || null;
    const targets = choices ? this.#targets : [];
    this.#showTargets(targets, choices?.depths ?? 1, library.heroes, tuned);
    this.#advice.hidden = this.#add.hidden = !choices;
    this.#advice.textContent = targets.length
      ? "Drag a handle, or give it the focus and use the arrow keys. Nothing is saved until you accept a tune."
      : "This recipe has no target yet. A target says how many heroes should be alive after each depth.";
    this.#add.disabled = !this.#another;
    this.revert.hidden = !state.aim;
    this.#go.disabled = !targets.length;
    if (this.#seeds.value !== (state.sample ?? "")) this.#seeds.value = state.sample ?? "";
    this.#knobs.show([choices, state.knob.join()], () => choices && this.#knobBoxes(choices, state.knob));
    const actions = { accept: () => tuned && this.#accept(tuned), discard: this.action(discardTune, "step") };
    const today = { version: choices?.version, library: library.hash };
    this.#proposal.show(
      [tuned, today.version, today.library],
      () => choices && tuned && proposal(tuned, today, actions),
    );
  }

  /** @type {(targets: Target[], depths: number, heroes: Record<string, string>, tuned: Tuned | null) => void} */
  #showTargets(targets, depths, heroes, tuned) {
    if (this.#cards.length !== targets.length) {
      this.#cards = targets.map(
        (_, index) =>
          new TargetCard((changed) => this.#aimAt(this.#targets.map((each, at) => (at === index ? changed : each)))),
      );
      fill(this.#cardList, ...this.#cards.map(({ element }) => element));
    }
    for (const [index, target] of targets.entries()) {
      const judged = tuned?.targets.find((each) => each.persona === target.persona && each.figure === figureOf(target));
      this.#cards[index].show(target, depths, heroes, judged);
    }
  }

  /** @type {(choices: Choices, named: string[]) => Child[]} */
  #knobBoxes({ knobs }, named) {
    const ticked = named.length ? named : knobs.filter(({ is_default }) => is_default).map(({ path }) => path);
    const labels = new Map(knobs.map(({ path, label }) => [path, label]));
    const boxes = [...new Set([...labels.keys(), ...ticked])].map((path) => {
      const choose = (/** @type {boolean} */ isOn) =>
        this.action(chooseKnobs, "glide")(isOn ? [...ticked, path] : ticked.filter((each) => each !== path));
      const box = checkbox(labels.get(path) ?? path, ticked.includes(path), choose);
      // With no knob named, a tune turns the budgets for threat, so the last tick cannot be taken away.
      box.querySelector("input")?.toggleAttribute("disabled", ticked.length === 1 && ticked[0] === path);
      return Object.assign(box, { title: path });
    });
    return boxes.length ? [h("span", {}, "Turn"), ...boxes] : [hint("This recipe has no budget or change to turn.")];
  }
}
