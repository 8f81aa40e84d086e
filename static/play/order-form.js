import { isDialogOpen } from "../lib/ui/dialogs.js";
import { button, checkbox, fill, form, h, select } from "../lib/ui/dom.js";

/** @import { Order } from "./types.js" */
/** @typedef {"cell" | "agent" | "stops" | null} Subject */

/** @type {Record<string, [string, Subject]>} Each action has a label, and the kind of subject that is clicked for it. */
const ACTIONS = {
  "go-to": ["Go to", "cell"],
  attack: ["Attack", "agent"],
  guard: ["Guard", "cell"],
  patrol: ["Patrol", "stops"],
  "flee-to": ["Flee to", "cell"],
  search: ["Search", "cell"],
  rest: ["Rest", null],
  dig: ["Dig to", "cell"],
  "build-wall": ["Build a wall", "cell"],
  "build-trap": ["Build a trap", "cell"],
  release: ["Release from all orders", null],
  link: ["Link a gem", null],
  "home-stone": ["Place the home stone", "cell"],
};
const SUPPRESSED = ["attack", "guard", "patrol", "explore", "search", "take", "flee", "rest", "eat", "sleep", "relax"];
const PROMPTS = { cell: "Click a cell.", agent: "Click whom to attack.", stops: "Click two or more stops." };
const MOST_STOPS = 16;

/**
 * @param {number} value
 * @param {number} min
 */
const numberInput = (value, min) => h("input", { type: "number", min, max: 1000, value, required: true });

/** Composes one order: from its fields, and then from clicks on the map. */
export class OrderForm {
  /** @type {Point[]} The stops that have been clicked so far. */
  stops = [];
  /** @type {Subject} The kind of subject that the next click on the map gives. */
  awaited = null;
  #power = numberInput(60, 0);
  #budget = numberInput(200, 0);
  #size = numberInput(60, 1);
  #cloak = numberInput(0, 0);
  #isOnce = false;
  #fields = h("div", { class: "row" });
  #prompt = h("div", { class: "row", role: "status" });

  /**
   * @param {(order: Omit<Order, "turn" | "actor">) => void} give
   * @param {() => void} changed
   */
  constructor(give, changed) {
    this.give = give;
    this.changed = changed;
    const choices = Object.entries(ACTIONS).map(([action, [label]]) => [action, label]);
    for (const action of SUPPRESSED) choices.push([`not ${action}`, `Do not ${action}`]);
    this.choice = select(choices, "guard", () => this.cancel(), { "aria-label": "Order" });
    this.onceBox = checkbox("Once", false, (isOnce) => {
      this.#isOnce = isOnce;
    });
    const row = h("div", { class: "row" }, this.choice, h("button", { class: "primary" }, "Give"));
    this.element = form(() => this.#begin(), { class: "order-form" }, row, this.#fields, this.#prompt);
    this.#lay();
    addEventListener("keydown", (event) => event.key === "Escape" && this.awaited && !isDialogOpen() && this.cancel());
  }

  /**
   * @param {Point} cell
   * @param {string | undefined} agent the uid of one that is there
   */
  click(cell, agent) {
    if (this.awaited === "cell") this.#finish({ at: cell });
    else if (this.awaited === "agent" && agent) this.#finish({ target: agent });
    else if (this.awaited === "stops" && this.stops.length < MOST_STOPS) this.stops.push(cell);
    this.#lay();
    this.changed();
  }

  cancel() {
    this.awaited = null;
    this.stops = [];
    this.#lay();
    this.changed();
  }

  #begin() {
    this.awaited = ACTIONS[this.choice.value]?.[1] ?? null;
    if (this.awaited) this.#lay();
    else this.#finish({});
  }

  /** @param {Partial<Order>} subject */
  #finish(subject) {
    const action = this.choice.value.replace("not ", "");
    const power = this.#power.valueAsNumber * (action === this.choice.value ? 1 : -1);
    /** @type {Record<string, Partial<Order>>} */
    const special = {
      release: {},
      link: { size: this.#size.valueAsNumber, cloak: this.#cloak.valueAsNumber },
      "home-stone": { power: this.#budget.valueAsNumber },
    };
    this.cancel();
    this.give({ action, ...subject, ...(special[action] ?? { power, ...(this.#isOnce && { once: true }) }) });
  }

  #lay() {
    /** @type {Record<string, HTMLElement[]>} */
    const fields = {
      release: [],
      link: [h("label", {}, "Size", this.#size), h("label", {}, "Cloak", this.#cloak)],
      "home-stone": [h("label", {}, "Budget", this.#budget)],
    };
    fill(this.#fields, fields[this.choice.value] ?? [h("label", {}, "Power", this.#power), this.onceBox]);
    const { awaited, stops } = this;
    fill(
      this.#prompt,
      awaited && [
        PROMPTS[awaited],
        stops.length > 1 && button("Done", () => this.#finish({ stops })),
        button("Cancel", () => this.cancel()),
      ],
    );
  }
}
