import { h } from "../lib/ui/dom.js";
import { Tabs } from "../lib/ui/tabs.js";
import { WalkView } from "../walk/walk-view.js";
import { Stage } from "./map/stage.js";

/**
 * @typedef {object} Subject What a viewer needs to know of the levels that it shows.
 * @property {(level: Level) => Promise<import("../lib/types.js").Figures | null>} measure
 * @property {import("../walk/walk-view.js").Source} source
 * @property {number | null} [usualStep] the step that is shown when the address has none
 * @property {(view: string | null) => void} [showView] turns to another tab, if that takes more than the address
 * @property {Record<string, [string, HTMLElement]>} [firstViews] the tabs that come before Map and Walk
 */

/** Shows the map, steps, clock and walk of a level that cannot be edited, for shares and bundles. */
export class Viewer {
  #store;
  #usualStep;

  /**
   * @param {import("./state/store.js").Store} store
   * @param {Subject} subject
   */
  constructor(
    store,
    { measure, source, usualStep = null, showView = (view) => store.look({ view }), firstViews = {} },
  ) {
    this.#store = store;
    this.#usualStep = usualStep;
    /** @type {"all" | null} The state's `step` for the finished level. */
    this.wholeStep = usualStep === null ? null : "all";
    this.stage = new Stage(store.look.bind(store), measure);
    this.walk = new WalkView(store, source);
    const { steps, clock } = this.stage;
    this.panels = new Tabs(
      {
        steps: ["Steps", steps.element, "manual/generation#the-trace"],
        clock: ["Clock", clock.element, "manual/playtest#the-alert-clock"],
      },
      (panel) =>
        store.look({
          panel,
          ...(panel === "clock" && { step: this.wholeStep, overlays: this.stage.overlaysForClock }),
        }),
    );
    this.ownPanels = h("div", { class: "side-panels" }, this.panels.barWithHelp, this.panels.elements);
    this.side = h("aside", { class: "side" }, this.ownPanels);
    const usualView = Object.keys(firstViews)[0] ?? "map";
    this.views = new Tabs(
      {
        ...firstViews,
        map: ["Map", this.stage.element, "manual/workbench#pages"],
        walk: ["Walk", this.walk.element, "manual/workbench#walk-mode"],
      },
      (view) => showView(view === usualView ? null : view),
    );
  }

  /**
   * @param {Level} level
   * @param {boolean} [isAwaited] whether another level is on its way
   */
  show(level, isAwaited = false) {
    const { stage, views, side } = this;
    const { state } = this.#store;
    views.show(state.view);
    this.panels.show(state.panel);
    side.hidden = views.current !== "map";
    if (side.hidden) stage.timeline.pause();
    stage.show(level, { ...state, step: level.trace ? (state.step ?? this.#usualStep) : null });
    stage.readOut(state.cell);
    if (views.current === "walk") this.walk.show(level, isAwaited);
  }
}
