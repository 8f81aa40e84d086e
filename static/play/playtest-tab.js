import { ApiError, editorUrl, messageOf, post } from "../lib/api.js";
import { lane } from "../lib/lane.js";
import { button, checkbox, emptyState, fill, h, prose, select } from "../lib/ui/dom.js";
import { saveBlob } from "../lib/ui/download.js";
import { failure } from "../preview/failure.js";
import { OrderForm } from "./order-form.js";
import { PlayView } from "./play-view.js";

/** @typedef {import("./types.js").Order} Order */
/** @typedef {{persona: string, from_top: boolean, orders: unknown}} Player */

/** The preview's Playtest tab. The persona and the orders are in the address, so a link repeats the play. */
export class PlaytestTab {
  /** @type {{request: object, player: Player} | null} */
  #wanted = null;
  /** @type {{request: object, player: Player, play: import("./types.js").Play} | null} */
  #answer = null;
  #controlsFor = "";

  /**
   * @param {import("../lib/address.js").Address} address
   * @param {() => void} answered
   */
  constructor(address, answered) {
    this.address = address;
    this.view = new PlayView(address, (index) => this.#setOrders(this.#orders.toSpliced(index, 1)));
    this.element = this.view.element;
    const { replay, notice, panel, orders } = this.view;
    const form = new OrderForm(
      (order) => this.#give(order),
      () => replay.viewport.redraw(),
    );
    replay.form = this.form = form;
    const save = () => saveBlob(new Blob([JSON.stringify(this.#orders, null, 1)]), "orders.json");
    orders.before(h("h2", {}, "Orders for this agent, from the next turn"), form.element);
    panel.append(button("Download the orders", save, { class: "link" }));
    this.refresh = lane(
      async () => {
        const wanted = this.#wanted;
        return wanted && { ...wanted, play: await post("play", { ...wanted.request, ...wanted.player, watch: true }) };
      },
      (answer) => {
        this.#answer = answer;
        fill(notice);
        panel.hidden = false;
        answered();
      },
      (error) => {
        this.#answer = null;
        panel.hidden = true;
        replay.timeline.pause();
        fill(notice, this.#failure(error));
      },
      this.element,
    );
  }

  /** The play on screen, unless another is on its way. */
  get shown() {
    return this.#answer && this.#answer.player === this.#wanted?.player ? this.#answer : null;
  }

  /** For when the library has changed. */
  forget() {
    this.#wanted = null;
  }

  hide() {
    this.view.replay.timeline.pause();
    if (this.form.awaited) this.form.cancel();
  }

  /**
   * @param {object} request for the level
   * @param {import("../lib/types.js").Vocabulary} vocabulary
   */
  show(request, { heroes, files }) {
    const { query } = this.address;
    const persona = query.get("persona") ?? (heroes.includes("explorer") ? "explorer" : heroes[0]);
    const wanted = { request, player: { persona, from_top: query.has("carry"), orders: this.#askedOrders } };
    this.#showControls(heroes, wanted.player, files.personas.includes(persona));
    if (JSON.stringify(wanted) !== JSON.stringify(this.#wanted)) {
      this.#wanted = wanted;
      this.hide();
      this.refresh();
    }
    if (this.shown) this.view.show(this.shown.play);
  }

  /** What cannot be read is passed on as it is, for the server to refuse. */
  get #askedOrders() {
    const text = this.address.query.get("orders") ?? "[]";
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }

  /** @returns {Order[]} */
  get #orders() {
    return Array.isArray(this.#askedOrders) ? this.#askedOrders : [];
  }

  /** @param {Omit<Order, "turn" | "actor">} order */
  #give(order) {
    const { moment, chosen } = this.view.replay;
    if (!moment) return;
    // At the end of a play there is no next turn, so the order is for the whole of it.
    const turn = moment.turn < moment.play.turns ? moment.turn + 1 : 1;
    this.#setOrders([...this.#orders, { turn, actor: chosen, ...order }]);
  }

  /** @param {Order[]} orders */
  #setOrders(orders) {
    this.address.set({ orders: orders.length ? JSON.stringify(orders) : null });
  }

  /**
   * @param {string[]} heroes
   * @param {Player} player
   * @param {boolean} isOwn whether the persona is a file of this library
   */
  #showControls(heroes, { persona, from_top }, isOwn) {
    const state = JSON.stringify([heroes, persona, from_top, isOwn]);
    if (state === this.#controlsFor) return;
    this.#controlsFor = state;
    const { address } = this;
    const carry = checkbox("From the top", from_top, (isOn) => address.set({ carry: isOn ? 1 : null, turn: null }));
    carry.title = "Play the depths above first, and bring health, belongings and alert down";
    fill(
      this.view.controls,
      select(heroes, persona, (chosen) => address.set({ persona: chosen, turn: null }), { "aria-label": "Persona" }),
      isOwn && h("a", { href: editorUrl(`personas/${persona}`) }, "Edit"),
      carry,
    );
  }

  /** @param {unknown} error */
  #failure(error) {
    const isOfOrders = error instanceof ApiError && (error.code === "bad-order" || /\borders\b/.test(error.message));
    if (!isOfOrders) return failure(error);
    const drop = button("Drop the orders", () => this.#setOrders([]));
    return emptyState("No play", h("p", { role: "alert" }, prose(messageOf(error))), drop);
  }
}
