import { ApiError, editorUrl, messageOf, post } from "../lib/api.js";
import { isAt, placeName } from "../lib/places.js";
import { Question, whenChanged } from "../lib/question.js";
import { button, checkbox, emptyState, fill, h, prose, select } from "../lib/ui/dom.js";
import { saveBlob } from "../lib/ui/download.js";
import { explained, readMore } from "../lib/ui/help.js";
import { failure } from "../preview/failure.js";
import { playRequest } from "../preview/state/requests.js";
import {
  anotherPersona,
  dropOrders,
  giveOrder,
  ordersOf,
  playFromTop,
  removeOrder,
} from "../preview/state/transitions.js";
import { OrderForm } from "./order-form.js";
import { PlayView } from "./play-view.js";

/** @import { Order, Play } from "./types.js" */
/** @import { State } from "../preview/state/state.js" */
/** @typedef {ReturnType<typeof playRequest>} PlayRequest */

/** @type {(request: PlayRequest) => Promise<Play>} */
const fetchPlay = ({ level, player }) => post("play", { ...level, ...player, watch: true });

/** @type {(state: State, order: Order) => import("../lib/places.js").Placed} Its depth counts within the branch that was asked for. */
const placeOfOrder = ({ depth, branch }, order) => ({ depth: order.depth ?? depth, branch });

/** @type {(state: State, play: Play) => (order: Order) => boolean} Whether an order is for the level on screen. */
const isOnScreen = (state, play) => (order) => isAt(play.level)(placeOfOrder(state, order));

/** The preview's Playtest tab. The persona and the orders are in the address, so a link repeats the play. */
export class PlaytestTab {
  #store;
  /** @type {Question<PlayRequest, Play>} */
  #play;
  #edition = 0;
  #refusal = h("p", { class: "complaint refusal", role: "alert" });
  #elsewhere = h("ol", { class: "orders", "aria-label": "Orders on other depths" });

  /**
   * @param {import("../preview/state/store.js").Store} store
   * @param {() => void} answered
   */
  constructor(store, answered) {
    this.#store = store;
    this.view = new PlayView(store, (place) => {
      const [{ state }, { shown }] = [store, this];
      const orders = ordersOf(state);
      if (shown) store.apply(removeOrder, orders.indexOf(orders.filter(isOnScreen(state, shown.play))[place]));
    });
    this.element = this.view.element;
    const { replay, notice, panel, orders } = this.view;
    const form = new OrderForm(
      (order) => this.#give(order),
      () => replay.viewport.redraw(),
    );
    replay.form = this.form = form;
    const save = () => saveBlob(new Blob([JSON.stringify(ordersOf(store.state), null, 1)]), "orders.json");
    orders.before(h("h2", {}, "Orders for this agent, from the next turn"), form.element, this.#refusal);
    panel.append(this.#elsewhere, button("Download the orders", save, { class: "link" }));
    this.#play = new Question(
      fetchPlay,
      ({ value, error }) => {
        panel.hidden = !value;
        fill(notice, !value && this.#failure(error));
        answered();
      },
      this.element,
    );
  }

  /** The play on screen with its request, unless another is on its way. */
  get shown() {
    const { request, value } = this.#play.current ?? {};
    return request && value && { request, play: value };
  }

  /** Stops the replay, and drops an order that is half given or was refused. */
  hide() {
    this.view.replay.timeline.pause();
    if (this.form.awaited) this.form.cancel();
    fill(this.#refusal);
  }

  /**
   * @param {State} state
   * @param {number} edition
   * @param {Vocabulary} vocabulary
   */
  show(state, edition, { heroes, hero_names, files }) {
    const request = playRequest(state, heroes);
    const { persona } = request.player;
    this.#edition = edition;
    this.#showControls(
      heroes.map((id) => [id, hero_names[id]]),
      persona,
      state.carry,
      files.personas.includes(persona),
    );
    this.#play.ask(request, edition);
    if (!this.shown) return this.hide();
    this.view.show(this.shown.play);
    const isHere = isOnScreen(state, this.shown.play);
    this.#showElsewhere(
      ordersOf(state).map((order) =>
        isHere(order) ? "" : `On ${placeName(placeOfOrder(state, order))}: ${order.action}`,
      ),
    );
  }

  /**
   * Tries the order first. One that the server refuses changes nothing, and its reason is shown.
   * @param {Omit<Order, "turn" | "actor">} fields
   */
  async #give(fields) {
    const [{ moment, chosen }, { shown }, before] = [this.view.replay, this, this.#play.current];
    if (!moment || !shown || this.form.element.ariaBusy === "true") return;
    const { level } = shown.play;
    if (level.branch !== this.#store.state.branch)
      return this.#refuse(`The play ended on ${placeName(level)}. Open that level to give orders there.`);
    // At the end of a play there is no next turn, so the order is for the whole of it.
    const turn = moment.turn < moment.play.turns ? moment.turn + 1 : 1;
    const given = { order: { turn, actor: chosen, ...fields }, depth: level.depth };
    const request = playRequest(giveOrder(this.#store.state, given), [shown.request.player.persona]);
    this.hide();
    this.form.element.ariaBusy = "true";
    const outcome = await fetchPlay(request).catch(messageOf);
    this.form.element.ariaBusy = "false";
    if (this.#play.current !== before || this.element.hidden) return;
    if (typeof outcome === "string") return this.#refuse(outcome);
    const standing = isAt(level)(outcome.level) ? outcome.orders.at(-1) : null;
    if (standing?.status === "refused") return this.#refuse(standing.why);
    this.#play.settle(request, this.#edition, outcome);
    this.#store.apply(giveOrder, given);
  }

  /** @param {string | null} why */
  #refuse(why) {
    fill(this.#refusal, prose(`The order was refused. ${why}`));
    this.#refusal.scrollIntoView({ block: "nearest" });
  }

  /** @type {(lines: string[]) => void} There is a line for each order, which is empty for those of the level on screen. */
  #showElsewhere = whenChanged((lines) => {
    /** @type {(line: string, index: number) => HTMLElement | null} */
    const item = (line, index) => {
      const remove = (/** @type {MouseEvent} */ event) =>
        event.detail < 2 && this.shown && this.#store.apply(removeOrder, index);
      return line ? h("li", {}, h("span"), h("span", {}, line), button("Remove", remove, { class: "link" })) : null;
    };
    fill(this.#elsewhere, lines.map(item));
  });

  /** @type {(heroes: [string, string][], persona: string, isFromTop: boolean, isInLibrary: boolean) => void} */
  #showControls = whenChanged((heroes, persona, isFromTop, isInLibrary) => {
    const store = this.#store;
    const carry = checkbox("From the top", isFromTop, (isOn) => store.apply(playFromTop, isOn));
    carry.title = "Play the depths above first, and bring health, belongings and alert down";
    fill(
      this.view.controls,
      select(heroes, persona, (chosen) => store.apply(anotherPersona, chosen), { "aria-label": "Persona" }),
      isInLibrary && h("a", { href: editorUrl(`personas/${persona}`) }, "Edit"),
      carry,
    );
  });

  /** @param {unknown} error */
  #failure(error) {
    const isOfOrders = error instanceof ApiError && (error.code === "bad-order" || /\borders\b/.test(error.message));
    if (!isOfOrders) return failure(error);
    const drop = button("Drop the orders", () => this.#store.apply(dropOrders));
    return emptyState("No play", h("p", { role: "alert" }, explained(error)), drop, readMore("manual/playtest"));
  }
}
