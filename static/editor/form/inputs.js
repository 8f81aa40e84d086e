// These inputs edit single values. Each writes on every keystroke, so clicking elsewhere never loses one.
// What cannot be read as a number is kept as text, for the server to point at.
import { checkbox, fill, h, select } from "../../lib/ui/dom.js";
import { pairInput } from "./pair-input.js";
import { slidingInput } from "./sliding-input.js";
import { spriteInput } from "./sprite-input.js";
import { textInput, toNumber } from "./text-input.js";

/** @import { Binding } from "./binding.js" */
/** @import { Schema } from "./schema.js" */

const MOST_BOXES_SHOWN = 5;

/**
 * @param {Schema} schema
 * @param {Binding} binding
 * @param {{label: string, required: boolean, offers: string[]}} field
 * @returns {HTMLElement}
 */
export function valueInput(schema, binding, { label, required, offers }) {
  const value = binding.get();
  const named = { "aria-label": label };
  const kind = schema.type ?? schema.anyOf?.[0].type;
  if (schema["x-sprite"]) return spriteInput(binding, label, schema["x-sprite"] === "set");
  if (schema["x-lines"] || schema.anyOf?.[0]["x-lines"]) return linesInput(schema, binding, label);
  if (schema.enum) {
    const choices = [...(required || schema.default ? [] : [["", "none"]]), ...schema.enum.map(String)];
    const choose = (/** @type {string} */ choice) =>
      binding.set(kind === "integer" ? Number(choice) : choice || undefined, {});
    return select(choices, String(value ?? schema.default ?? ""), choose, named);
  }
  if (kind === "boolean") {
    return checkbox(label, value ?? schema.default, (on) => binding.set(on === schema.default ? undefined : on, {}));
  }
  const isNested = ["array", "object", undefined].includes(schema.items?.type) && schema.type === "array";
  if (kind === "array" && !isNested) return listInput({ ...schema, ...schema.anyOf?.[0] }, binding, label, offers);
  if (kind === "number" || kind === "integer") {
    if (schema["x-slides"]) return slidingInput(schema, binding, label, required);
    if (schema.anyOf) return pairInput(schema, binding, label, required);
    const props = { ...named, class: "number", inputmode: "decimal", placeholder: schema.default ?? "" };
    return textInput(value, (text, group) => binding.set(toNumber(text) ?? (required ? "" : undefined), group), props);
  }
  if (schema.anyOf) {
    /** @type {(text: string, group: unknown) => void} */
    const write = (text, group) => {
      const names = text
        .split(",")
        .map((name) => name.trim())
        .filter(Boolean);
      binding.set(
        names.length === 1 && binding.path().at(-1) === "thing" ? names[0] : names.length ? names : undefined,
        group,
      );
    };
    return textInput(
      [value ?? []].flat().join(", "),
      write,
      { ...named, title: "Separate several with commas" },
      offers,
    );
  }
  if (schema.pattern?.startsWith("^#")) {
    const color = String(value ?? schema.default).replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
    return textInput(color, binding.set, { ...named, type: "color" });
  }
  if (!kind || isNested)
    return textInput(
      typeof value === "string" ? value : JSON.stringify(value),
      (text, group) => binding.set(anyValue(text), group),
      named,
    );
  const props = {
    ...named,
    placeholder: schema.default ?? "",
    class: schema.maxLength === 1 && "glyph",
    maxlength: schema.maxLength,
    rows: binding.path().join() === "notes" && 3,
  };
  return textInput(value, (text, group) => binding.set(text || (required ? "" : undefined), group), props, offers);
}

/**
 * Edits a list of sentences, one a line.
 * @param {Schema} schema
 * @param {Binding} binding
 * @param {string} label
 */
function linesInput(schema, binding, label) {
  const lines = [binding.get() ?? []].flat();
  /** @type {(text: string, group: unknown) => void} */
  const write = (text, group) => {
    const written = text.split("\n").filter((line) => line.trim());
    binding.set(written.length ? written : undefined, group);
  };
  const props = {
    "aria-label": label,
    class: "lines",
    rows: 2 * lines.length + 1,
    placeholder: schema.default?.join("\n"),
  };
  return textInput(lines.join("\n"), write, { ...props, title: "One a line" });
}

/**
 * Makes a check box for each choice. A long row of them is folded under those that are ticked.
 * @param {Schema} schema
 * @param {() => string[]} ticked
 * @param {Binding} binding
 * @param {string} label
 */
function choicesInput(schema, ticked, binding, label) {
  /** @type {string[]} */
  const choices = schema.items.enum;
  const summary = h("summary");
  const sumUp = () => fill(summary, ticked().join(", ") || "any");
  const boxes = choices.map((choice) =>
    checkbox(choice, ticked().includes(choice), (on) => {
      const chosen = choices.filter((each) => (each === choice ? on : ticked().includes(each)));
      binding.set(chosen.length || schema.default?.length ? chosen : undefined, {});
      sumUp();
    }),
  );
  sumUp();
  const row = h("span", { class: "choices", role: "group", "aria-label": label }, boxes);
  return choices.length > MOST_BOXES_SHOWN ? h("details", { class: "many-choices" }, summary, row) : row;
}

/** @param {string} text */
function anyValue(text) {
  try {
    return JSON.parse(text) ?? text;
  } catch {
    return text;
  }
}

/**
 * Edits a list of choices, of a fixed count of numbers, or of words.
 * @param {Schema} schema
 * @param {Binding} binding
 * @param {string} label
 * @param {string[]} offers
 */
function listInput(schema, binding, label, offers) {
  const items = () => [binding.get() ?? schema.default ?? []].flat();
  if (schema.items.enum) return choicesInput(schema, items, binding, label);
  if (schema.maxItems && schema.maxItems === schema.minItems && schema.description) {
    return tupleInput(schema, binding, items);
  }
  const numeric = ["number", "integer"].includes(schema.items.type);
  /** @type {(text: string, group: unknown) => void} */
  const write = (text, group) => {
    const words = text.split(numeric ? /[ ,]/ : " ").filter(Boolean);
    binding.set(numeric ? (words.length ? words.map(toNumber) : undefined) : words, group);
  };
  return textInput(
    items().join(" ").trim(),
    write,
    { "aria-label": label, title: "Separate them with spaces" },
    offers,
  );
}

/**
 * Edits a fixed count of numbers, which the first words of the description name. Emptying every box leaves the key out.
 * @param {Schema} schema
 * @param {Binding} binding
 * @param {() => unknown[]} items
 */
function tupleInput(schema, binding, items) {
  /** @type {string[]} */
  const names = schema.description.match(/\w+/g).slice(0, schema.maxItems);
  const inputs = names.map((name, index) => {
    const usual = schema.default?.[index] ?? "";
    /** @type {(text: string, group: unknown) => void} */
    const write = (text, group) => {
      const numbers = names.map((_, place) => (place === index ? (toNumber(text) ?? usual) : (items()[place] ?? "")));
      binding.set(numbers.every((number) => number === "") ? undefined : numbers, group);
    };
    return textInput(items()[index], write, { class: "number", placeholder: usual, "aria-label": name, title: name });
  });
  return h("span", { class: "pair" }, inputs);
}
