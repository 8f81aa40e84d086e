import { editorUrl, get, post } from "../lib/api.js";
import { dialog } from "../lib/ui/dialogs.js";
import { h, hint } from "../lib/ui/dom.js";

/** @typedef {(change: () => Promise<unknown>) => Promise<unknown>} ArtChanger Runs the write to `library.toml`. */

const LABELS = { size: "Sprite size", height: "Height", margin: "Margin", spacing: "Spacing" };
const FIRST_LAYOUT = { size: 16, margin: 0, spacing: 0 };

/**
 * Offers a dropped picture as the library's tileset.
 * @param {{name: string, base64: string}} upload
 * @param {ArtChanger} [changeArt]
 */
export async function offerAsArt(upload, changeArt = (change) => change()) {
  const present = (await get("library")).tileset;
  const layout = { ...FIRST_LAYOUT, ...present };
  const fields = Object.entries(LABELS).map(([key, label]) => {
    const least = key === "size" || key === "height" ? 1 : 0;
    const input = h("input", {
      type: "number",
      class: "number",
      min: least,
      max: 256,
      required: key !== "height",
      placeholder: key === "height" ? "same" : "",
      value: layout[key] ?? "",
    });
    return { key, input, element: h("label", {}, label, input) };
  });
  const adopt = async (/** @type {boolean} */ add) => {
    const chosen = Object.fromEntries(fields.map(({ key, input }) => [key, input.value ? Number(input.value) : null]));
    await changeArt(() => post("tileset", { ...upload, ...chosen, add }));
    location.assign(editorUrl("library"));
  };
  const note = present
    ? "Used as art, it takes the place of the first picture, whose file is kept. Added, its sprites are numbered after the others."
    : "Then click the sprite of each tile and thing.";
  dialog(
    `Use ${upload.name} as the library's art?`,
    [
      h("img", { class: "offered-art pixels", src: `data:image/png;base64,${upload.base64}`, alt: "The picture" }),
      h(
        "div",
        { class: "flow import-settings" },
        fields.map(({ element }) => element),
      ),
      hint(note),
    ],
    [
      ...(present ? [{ label: "Add to the art", run: () => adopt(true) }] : []),
      { label: "Use as art", run: () => adopt(false) },
    ],
    { help: "manual/import-export#the-games-own-art" },
  );
}
