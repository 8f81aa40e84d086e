import { button, counted, fill, h } from "../lib/ui/dom.js";

/** The choice to make every drawing a room of a new flow, and the advice to do so when drawings fit nothing else. */
export class FlowChoice {
  #tick = h("input", { type: "checkbox", onchange: () => this.#read() });
  #id = h("input", { spellcheck: "false", oninput: () => this.#read() });
  #idField = h("label", { hidden: true }, "Flow id", this.#id);
  fields = [h("label", { class: "check" }, this.#tick, "Rooms of a flow"), this.#idField];
  advice = h("p", { class: "flow flow-advice", hidden: true });

  /** @param {(flow: string | null) => void} choose */
  constructor(choose) {
    this.choose = choose;
    this.#id.placeholder = "rooms";
  }

  /** @param {import("./outcomes.js").Report} report */
  show({ drawings, suggested_flow: suggested, suggests_flow: isAdvised }) {
    if (!this.#tick.checked && suggested) this.#id.placeholder = suggested;
    const idle = drawings.filter(({ usable, status }) => !usable && status !== "skipped");
    const accept = () => {
      this.#tick.checked = true;
      this.#tick.focus();
      this.#read();
    };
    this.advice.hidden = !isAdvised;
    fill(
      this.advice,
      isAdvised && [
        `Imported like this, ${counted(idle.length, "drawing")} would be in no level. A flow joins rooms of any size and shape.`,
        button("Make them rooms of a flow", accept),
      ],
    );
  }

  #read() {
    this.#idField.hidden = !this.#tick.checked;
    this.choose(this.#tick.checked ? this.#id.value.trim() || this.#id.placeholder : null);
  }
}
