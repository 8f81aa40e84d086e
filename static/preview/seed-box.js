import { whenChanged } from "../lib/question.js";
import { randomSeed } from "../lib/seeds.js";
import { h } from "../lib/ui/dom.js";
import { anotherSeed } from "./state/transitions.js";

/**
 * Makes the field for the seed. Enter leaves it, so that the next keys go to the map or the walk.
 * @param {import("./state/store.js").Store} store
 * @param {Record<string, string>} attributes
 */
export function seedBox(store, attributes) {
  const input = h("input", {
    ...attributes,
    spellcheck: "false",
    autocomplete: "off",
    onchange: () => store.apply(anotherSeed, input.value || randomSeed()),
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && !event.isComposing && input.blur(),
  });
  const show = whenChanged((/** @type {string | null} */ seed) => {
    input.value = seed ?? "";
  });
  return { input, show };
}
