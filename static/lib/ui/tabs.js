import { button, fill, h } from "./dom.js";
import { helpLink } from "./help.js";

/** A row of tabs, each of which shows its own panel. */
export class Tabs {
  /** It holds the link to what the manual says of the current tab. */
  #help = h("span", { class: "tab-help" });

  /**
   * @param {Record<string, [string, HTMLElement, Topic]>} panels by id, each with its label and its help
   * @param {(id: string) => unknown} [chosen] called when the user picks one
   */
  constructor(panels, chosen = () => {}) {
    this.panels = panels;
    this.current = "";
    this.buttons = Object.fromEntries(
      Object.entries(panels).map(([id, [label]]) => {
        const choose = () => {
          this.show(id);
          chosen(id);
        };
        return [id, button(label, choose, { role: "tab" })];
      }),
    );
    this.bar = h("div", { class: "tabs", role: "tablist" }, Object.values(this.buttons));
    this.barWithHelp = h("div", { class: "tab-row" }, this.bar, this.#help);
    this.show("");
  }

  get elements() {
    return Object.values(this.panels).map(([, element]) => element);
  }

  /** @param {string | null} id the first tab, if there is no such one */
  show(id) {
    const before = this.current;
    this.current = id && Object.hasOwn(this.panels, id) ? id : Object.keys(this.panels)[0];
    const [label, , topic] = this.panels[this.current];
    if (this.current !== before) fill(this.#help, helpLink(topic, label));
    for (const [each, [, element]] of Object.entries(this.panels)) {
      element.hidden = each !== this.current;
      this.buttons[each].setAttribute("aria-selected", String(each === this.current));
    }
  }
}
