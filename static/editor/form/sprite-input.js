import { currentTileset, reloadArt, spriteNumbered, thumbnailOf } from "../../canvas/art.js";
import { toast } from "../../lib/ui/dialogs.js";
import { button, fill, h } from "../../lib/ui/dom.js";
import { pickSprites, setOf } from "./sprite-picker.js";
import { textInput } from "./text-input.js";

/**
 * Edits a sprite's number as text, with a button that picks it from the tileset.
 * @param {import("./binding.js").Binding} binding
 * @param {string} label
 * @param {boolean} takesSets whether it may be variants or an autotile
 */
export function spriteInput(binding, label, takesSets) {
  const element = h("span", { class: "sprite-input" });
  const pick = async () => {
    if (!currentTileset()) await reloadArt();
    const tileset = currentTileset();
    if (!tileset)
      return toast("The library has no tileset yet. Drop a PNG on this page, or name one under Tileset and save.");
    pickSprites(tileset, String(binding.path().at(-2)), binding.get(), takesSets, (value) => {
      binding.set(value, {});
      show();
    });
  };
  const chooser = button("", pick, { "aria-label": `Choose ${label.toLowerCase()}`, title: "Choose from the tileset" });
  const showPicture = () => {
    const [tileset, number] = [currentTileset(), setOf(binding.get()).numbers[0]];
    fill(chooser, tileset && number !== undefined ? thumbnailOf(spriteNumbered(tileset, number)) : "…");
  };
  /** @type {(text: string, group: unknown) => void} */
  const write = (text, group) => {
    binding.set(typed(text), group);
    showPicture();
  };
  const show = () => {
    const value = binding.get();
    const input = textInput(typeof value === "string" ? value : JSON.stringify(value), write, { "aria-label": label });
    const hadFocus = document.activeElement === chooser;
    fill(element, chooser, input);
    if (hadFocus) chooser.focus();
    showPicture();
  };
  addEventListener("artchange", function onArt() {
    if (element.isConnected) showPicture();
    else removeEventListener("artchange", onArt);
  });
  show();
  return element;
}

/**
 * What cannot be read is kept as text, for the server to point at.
 * @param {string} text
 */
function typed(text) {
  if (!text.trim()) return undefined;
  try {
    return JSON.parse(/^[\d\s]+,/.test(text) ? `[${text}]` : text) ?? text;
  } catch {
    return text;
  }
}
