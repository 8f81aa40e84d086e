import { h } from "../../lib/ui/dom.js";

let lists = 0;

/** @param {string} text */
export const toNumber = (text) =>
  text.trim() === "" ? undefined : Number.isFinite(Number(text)) ? Number(text) : text;

/**
 * Makes a text box. All that is typed before the focus leaves it is one undo.
 * @param {unknown} value
 * @param {(text: string, group: unknown) => void} write
 * @param {Record<string, any>} [props]
 * @param {string[]} [offers]
 */
export function textInput(value, write, props = {}, offers = []) {
  let stay = {};
  const onfocus = () => {
    stay = {};
  };
  const input = h(props.rows ? "textarea" : "input", {
    spellcheck: "false",
    autocomplete: "off",
    ...props,
    value: String(value ?? ""),
    onfocus,
    oninput: () => write(input.value, stay),
  });
  if (!offers.length) return input;
  const id = `offers-${lists++}`;
  input.setAttribute("list", id);
  return h(
    "span",
    { class: "offering" },
    input,
    h(
      "datalist",
      { id },
      offers.map((offer) => h("option", { value: offer })),
    ),
  );
}
