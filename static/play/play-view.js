import { fill, h } from "../lib/ui/dom.js";
import { orderList } from "./order-list.js";
import { Replay } from "./replay.js";

/** A whole tab for a play, which shows the turn and the agent that the address names. */
export class PlayView {
  controls = h("span", { class: "row" });
  notice = h("div", { class: "notice" });
  orders = h("div", { class: "order-list" });
  /** @type {import("./types.js").Play | null} */
  #listed = null;

  /**
   * @param {import("../lib/address.js").Address} address
   * @param {(index: number) => void} [removeOrder]
   */
  constructor(address, removeOrder) {
    this.address = address;
    this.removeOrder = removeOrder;
    const replay = new Replay(({ turn, agent }, gliding) => {
      if (turn !== undefined) address.set({ turn }, gliding ? "glide" : "step");
      if (agent !== undefined) address.set({ agent: agent === "hero" ? null : agent });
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
    addEventListener("keydown", (event) => this.element.hidden || replay.press(event));
  }

  /** @param {import("./types.js").Play} play */
  show(play) {
    const { address, replay } = this;
    replay.show(play, address.numbers("turn", 1)?.[0], address.query.get("agent"));
    if (play !== this.#listed) {
      fill(
        this.orders,
        orderList(play, (turn) => replay.timeline.go(turn), this.removeOrder),
      );
    }
    this.#listed = play;
  }
}
