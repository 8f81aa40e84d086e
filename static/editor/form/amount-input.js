import { isTable } from "../../lib/json.js";
import { checkbox, fill, h } from "../../lib/ui/dom.js";
import { child } from "./binding.js";
import { pairInput } from "./pair-input.js";

/**
 * Edits a range, or one range for the first depth and another for the last.
 * @param {import("./schema.js").Schema} schema
 * @param {import("./binding.js").Binding} binding
 * @param {string} label
 */
export function amountInput(schema, binding, label) {
  const element = h("span", { class: "amount" });
  const show = () => {
    const value = binding.get();
    const slides = isTable(value);
    /** @param {boolean} on */
    const toggle = (on) => {
      const now = binding.get();
      binding.set(on ? { first: now ?? 1, last: now ?? 1 } : now?.first, {});
      show();
    };
    const ends = ["first", "last"].map(
      (end) =>
        slides &&
        h(
          "span",
          {},
          `${end} depth `,
          pairInput(
            schema,
            child(binding, () => end, true),
            `${label}, ${end} depth`,
            true,
          ),
        ),
    );
    const switcher = checkbox("slides with depth", slides, toggle);
    switcher.control?.setAttribute("aria-label", `${label} slides with depth`);
    fill(element, slides ? ends : pairInput(schema, binding, label, false), switcher);
  };
  show();
  return element;
}
