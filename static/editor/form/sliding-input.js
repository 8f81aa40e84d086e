import { isTable } from "../../lib/json.js";
import { checkbox, fill, h } from "../../lib/ui/dom.js";
import { child } from "./binding.js";
import { pairInput } from "./pair-input.js";
import { textInput, toNumber } from "./text-input.js";

/**
 * Edits a figure or a range that may slide with depth, or be given for each depth.
 * @param {import("./schema.js").Schema} schema
 * @param {import("./binding.js").Binding} binding
 * @param {string} label
 * @param {boolean} required
 */
export function slidingInput(schema, binding, label, required) {
  const isRange = schema.anyOf[0].type === "integer";
  const element = h("span", { class: "amount flow" });
  /** @param {boolean} on */
  const toggle = (on) => {
    const now = binding.get() ?? schema.default ?? 1;
    const first = isRange ? (now.first ?? now) : [now].flat()[0];
    binding.set(on ? { by_depth: [first] } : (now.by_depth?.[0] ?? 1), {});
    show();
    /** @type {HTMLElement | null} */ (element.querySelector(":scope > label input"))?.focus();
  };
  const show = () => {
    const isByDepth = Array.isArray(binding.get()?.by_depth);
    const switcher = checkbox("by depth", isByDepth, toggle);
    switcher.control?.setAttribute("aria-label", `By depth: ${label}`);
    const input = isByDepth ? byDepthInput : isRange ? amountInput : pairInput;
    fill(element, input(schema, binding, label, required), switcher);
  };
  show();
  return element;
}

/**
 * Edits one value for each depth, as a line such as "0 2 3-5".
 * @param {import("./schema.js").Schema} _schema
 * @param {import("./binding.js").Binding} binding
 * @param {string} label
 */
function byDepthInput(_schema, binding, label) {
  /** @param {string} word */
  const read = (word) => (/^\d+-\d+$/.test(word) ? word.split("-").map(Number) : toNumber(word));
  return textInput(
    binding
      .get()
      .by_depth.map((/** @type {unknown} */ each) => [each].flat().join("-"))
      .join(" "),
    (text, group) => binding.set({ by_depth: text.split(/[ ,]/).filter(Boolean).map(read) }, group),
    { "aria-label": label, title: "One for each depth, separated by spaces. The last holds from there on." },
  );
}

/**
 * Edits a range, or one range for the first depth and another for the last.
 * @param {import("./schema.js").Schema} schema
 * @param {import("./binding.js").Binding} binding
 * @param {string} label
 */
function amountInput(schema, binding, label) {
  const element = h("span", { class: "amount flow" });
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
