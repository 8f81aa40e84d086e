import { cameraKey } from "../canvas/gestures.js";
import { fill, h } from "../lib/ui/dom.js";
import { orderList } from "./order-list.js";
import { Replay } from "./replay.js";

/** A whole tab for a play, which shows the turn and the agent that the state names. */
export class PlayView {
  controls = h("span", { class: "row" });
  notice = h("div", { class: "notice" });
  orders = h("div", { class: "order-list" });
  /** @type {import("./types.js").Play | null} */
  #listed = null;

  /**
   * @param {import("../preview/state/store.js").Store} store
   * @param {(index: number) => void} [removeOrder] is given the place of an order among those of the level on screen
   */
  constructor(store, removeOrder) {
    this.store = store;
    this.removeOrder = removeOrder;
    const replay = new Replay(({ turn, agent }, gliding) => {
      if (turn !== undefined) store.look({ turn }, gliding ? "glide" : "step");
      if (agent !== undefined) store.look({ agent: agent === "hero" ? null : agent });
    });
    this.replay = replay;
    this.panel = h("div", { class: "panel" }, replay.ending, replay.agent, this.orders);
    const bar = h(
      "div",
      { class: "stage-bar" },
      this.controls,
      replay.figures,
      h("span", { class: "spacer" }),
      replay.gems,
    );
    const map = h("div", { class: "map" }, replay.viewport.canvas, this.notice);
    const stage = h("div", { class: "stage" }, bar, map, replay.timeline.element);
    this.element = h("section", { class: "playtest" }, stage, h("aside", { class: "side" }, this.panel));
    addEventListener("keydown", (event) => {
      if (!this.element.hidden) replay.timeline.press(event, (key) => cameraKey(replay.viewport, key));
    });
  }

  /** @param {import("./types.js").Play} play */
  show(play) {
    const [{ replay }, { turn, agent }] = [this, this.store.state];
    replay.show(play, turn ?? undefined, agent);
    if (play !== this.#listed) {
      fill(
        this.orders,
        orderList(play, (turn) => replay.timeline.go(turn), this.removeOrder),
      );
    }
    this.#listed = play;
  }
}
