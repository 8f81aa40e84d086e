import { h } from "../../lib/ui/dom.js";
import { textInput, toNumber } from "./text-input.js";

/**
 * Edits a figure that may slide with depth, or a range. An empty box stands for what its placeholder says.
 * @param {import("./schema.js").Schema} schema
 * @param {import("./binding.js").Binding} binding
 * @param {string} label
 * @param {boolean} required
 */
export function pairInput(schema, binding, label, required) {
  const isRange = schema.anyOf[0].type === "integer";
  const openEnd = schema["x-openEnd"];
  const [usual, usualLast] = [schema.default ?? []].flat();

  /** @param {number | string} first what an empty last box means beside it */
  const impliedLast = (first) => {
    if (!isRange || typeof first !== "number") return first;
    return Math.max(first, openEnd ?? usualLast ?? first);
  };
  const [savedFirst = "", savedLast = savedFirst] = [binding.get() ?? []].flat();
  const isImplied = savedLast === impliedLast(savedFirst);
  const boxes = [savedFirst, isImplied ? "" : savedLast].map((value, index) =>
    textInput(value, (_, group) => write(group), {
      class: "number",
      inputmode: "decimal",
      "aria-label": index ? `${label}, ${isRange ? "highest" : "at the last depth"}` : label,
      title: index > 0 && !isRange && "At the last depth",
    }),
  );
  const [firstBox, lastBox] = /** @type {HTMLInputElement[]} */ (boxes);

  /** Sets the placeholders, and gives the value that the boxes then show. */
  const read = () => {
    const [first, last] = [toNumber(firstBox.value), toNumber(lastBox.value)];
    const isEmpty = first === undefined && last === undefined;
    const low = first ?? usual ?? 1;
    const high = last ?? (isEmpty ? (usualLast ?? low) : impliedLast(low));
    firstBox.placeholder = usual ?? (openEnd ? "any" : isEmpty ? "" : low);
    if (openEnd) lastBox.placeholder = isEmpty ? "any" : "the last";
    else if (isEmpty && usual === undefined) lastBox.placeholder = "";
    else lastBox.placeholder = high === low && !isRange ? "same" : high;
    if (isEmpty) return required ? "" : undefined;
    return low === high ? low : [low, high];
  };
  /** @param {unknown} group */
  const write = (group) => binding.set(read(), group);
  read();
  return h("span", { class: "pair" }, firstBox, isRange ? "to" : "→", lastBox);
}
