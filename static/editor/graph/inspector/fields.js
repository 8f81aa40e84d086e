// The inspector's own fields. They are those whose choices come from the graph, or that change more than one key.

import { button, fill, h, select } from "../../../lib/ui/dom.js";
import { textInput } from "../../form/text-input.js";
import { idFault, withZone } from "../commands.js";
import { zonesOf } from "../reading.js";

/** @import { Session } from "../session.js" */

/** @type {(label: string, ...controls: Child[]) => HTMLElement} */
export const field = (label, ...controls) =>
  h("div", { class: "field" }, h("span", { class: "label" }, label), h("div", { class: "row" }, controls));

/**
 * Makes a field with a menu of names. A value that is not among them is shown too, as it is in the file.
 * @param {string} label
 * @param {unknown[]} names
 * @param {unknown} value
 * @param {(name: string | undefined) => void} choose
 * @param {{none?: string, beside?: Child}} [more] the words for leaving the key out, if it may be, and another control
 */
export function menuField(label, names, value, choose, { none, beside } = {}) {
  const known = [...new Set([...names, ...(value === undefined ? [] : [value])].map(String))];
  const choices = none === undefined ? known : [["", none], ...known];
  const menu = select(choices, String(value ?? ""), (name) => choose(name || undefined), { "aria-label": label });
  return field(label, menu, beside);
}

/**
 * @param {Session} session
 * @param {unknown} value
 * @param {(data: Data, zone: string | undefined) => Data} assign
 * @param {string} none
 */
export function zoneField(session, value, assign, none) {
  const addZone = (/** @type {Data} */ data) => {
    const zoned = withZone(data);
    return assign(zoned, zonesOf(zoned).at(-1)?.id);
  };
  const ids = zonesOf(session.data).map(({ id }) => id);
  const beside = button("New", () => session.run(addZone), { class: "adder", "aria-label": "Put it in a new zone" });
  return menuField("Zone", ids, value, (zone) => session.run((data) => assign(data, zone)), { none, beside });
}

/** This field renames a node or a zone at each keystroke. While the text is no free id, the old one stays. */
export class IdField {
  #complaint = h("small", { class: "field-problem complaint", role: "status" });
  /** @type {{from: Data, to: Data} | null} The keystrokes so far have made `to` out of `from`. */
  #renaming = null;

  /**
   * @param {Session} session
   * @param {"nodes" | "zones"} section
   * @param {(data: Data, index: number, id: string) => Data} rename
   */
  constructor(session, section, rename) {
    this.session = session;
    this.section = section;
    this.index = -1;
    /** @type {(text: string, group: unknown) => void} */
    const write = (text, group) => {
      // Each keystroke starts from the first name, so that no name on the way can take another's references along.
      const from = this.#renaming?.to === session.data ? this.#renaming.from : session.data;
      const fault = idFault(from[section], this.index, text);
      const to = fault ? from : rename(from, this.index, text);
      const isNew = JSON.stringify(to) !== JSON.stringify(session.data);
      this.#renaming = { from, to: isNew ? to : session.data };
      fill(this.#complaint, fault);
      if (isNew) session.run(() => to, group);
    };
    const onblur = () => {
      this.#renaming = null;
      this.show(this.index);
    };
    this.input = /** @type {HTMLInputElement} */ (textInput("", write, { "aria-label": "Id", onblur }));
    this.element = field("Id", this.input);
    this.element.append(this.#complaint);
  }

  /** @param {number} index */
  show(index) {
    const { data } = this.session;
    if (index === this.index && this.#renaming?.to === data) return;
    [this.index, this.#renaming] = [index, null];
    const id = String(data[this.section]?.[index]?.id ?? "");
    if (this.input.value !== id) this.input.value = id;
    fill(this.#complaint);
  }
}
