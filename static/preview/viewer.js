import { h } from "../lib/ui/dom.js";
import { Tabs } from "../lib/ui/tabs.js";
import { destinationOf, stairsLabel } from "../walk/stairs.js";
import { WalkView } from "../walk/walk-view.js";
import { OF_THE_LEVEL } from "./level-keys.js";
import { Stage } from "./map/stage.js";

/** @typedef {import("../lib/types.js").Level} Level */
/** @typedef {import("../lib/types.js").Point} Point */
/**
 * @typedef {object} Subject What a viewer needs to know of the levels that it shows.
 * @property {(level: Level) => Promise<import("../lib/types.js").Figures | null>} measure
 * @property {() => number} depths how many the stairs can lead to
 * @property {() => number | null} usualStep the one shown when the address has none
 * @property {(flags: string[]) => Record<string, string | null>} [carry] what the address gets when defeats go down
 * @property {Record<string, [string, HTMLElement]>} [firstViews] those that come before Map and Walk
 */

/** A level that cannot be edited, as the address says: its map, steps, clock and walk. Shares and bundles show this. */
export class Viewer {
  #address;
  #subject;

  /**
   * @param {import("../lib/address.js").Address} address
   * @param {Subject} subject
   */
  constructor(address, subject) {
    this.#address = address;
    this.#subject = subject;
    this.stage = new Stage(({ step, overlays, cell }, gliding) => {
      if (step !== undefined) address.set({ step: step ?? this.wholeStep }, gliding ? "glide" : "step");
      if (overlays) address.set({ overlays: overlays.join(",") || null });
      if (cell !== undefined) address.set({ cell: cell?.join(",") ?? null }, "replace");
    }, subject.measure);
    this.walk = new WalkView((left) => this.#stairs(left));
    const { steps, clock } = this.stage;
    this.panels = new Tabs({ steps: ["Steps", steps.element], clock: ["Clock", clock.element] }, (panel) => {
      const forClock = { step: this.wholeStep, overlays: this.stage.overlaysForClock.join(",") };
      address.set({ panel, ...(panel === "clock" && forClock) });
    });
    this.ownPanels = h("div", { class: "side-panels" }, this.panels.bar, this.panels.elements);
    this.side = h("aside", { class: "side" }, this.ownPanels);
    const usualView = Object.keys(subject.firstViews ?? {})[0] ?? "map";
    this.views = new Tabs(
      { ...subject.firstViews, map: ["Map", this.stage.element], walk: ["Walk", this.walk.element] },
      (view) => address.set({ view: view === usualView ? null : view }),
    );
  }

  /** The address's `step` for the finished level. */
  get wholeStep() {
    return this.#subject.usualStep() === null ? null : "all";
  }

  /** @param {Level} level */
  show(level) {
    const address = this.#address;
    const { stage, views, side } = this;
    const { query } = address;
    views.show(query.get("view"));
    this.panels.show(query.get("panel"));
    side.hidden = views.current !== "map";
    if (side.hidden) stage.timeline.pause();
    const step = query.has("step") ? (address.numbers("step", 1)?.[0] ?? null) : this.#subject.usualStep();
    const cell = /** @type {Point | null} */ (address.numbers("cell", 2));
    stage.show(level, {
      step: step === null || !level.trace ? null : Math.max(0, Math.floor(step)),
      overlays: query.get("overlays")?.split(",") ?? [],
      cell,
    });
    stage.readOut(cell);
    if (views.current === "walk") this.walk.show(level);
  }

  /** @param {import("../walk/walk.js").Walk} left */
  #stairs(left) {
    const depth = left.wayOut !== "loop" && destinationOf(left, this.#subject.depths());
    if (!depth) return undefined;
    const run = () => {
      this.walk.expectArrival(left, depth);
      this.#address.set({ depth, ...OF_THE_LEVEL, ...this.#subject.carry?.(this.walk.journal.flagsFor(left)) });
    };
    return { label: stairsLabel(left, depth), run };
  }
}
