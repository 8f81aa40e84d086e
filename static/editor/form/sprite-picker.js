// In this dialog, sprites are assigned by clicking on the tileset.
import { spriteNumbered, thumbnailOf } from "../../canvas/art.js";
import { MASKS, NEIGHBOURS } from "../../canvas/tiling.js";
import { isTable } from "../../lib/json.js";
import { dialog } from "../../lib/ui/dialogs.js";
import { button, fill, h, select } from "../../lib/ui/dom.js";

/** @typedef {import("../../canvas/art.js").Tileset & {image: HTMLImageElement}} Tileset */
/** @typedef {"one" | "variants" | "edges" | "blob"} Mode */

const SHOWN_SIDE = 32;
/** @type {Record<Mode, [string, string]>} */
const MODES = {
  one: ["One sprite", "Click a sprite."],
  variants: ["Variants", "Click each sprite to add it. One that is added twice is twice as common."],
  edges: ["Autotile by 4 neighbours", "Click the sprite for the marked place. Shift-click takes the rest in order."],
  blob: ["Autotile by 8 neighbours", "Click the sprite for the marked place. Shift-click takes the rest in order."],
};

/**
 * @param {unknown} value as a file has it, perhaps malformed
 * @returns {{mode: Mode, numbers: number[]}}
 */
export function setOf(value) {
  const by = isTable(value) && ("blob" in value ? "blob" : "edges");
  const numbers = [by ? value[by] : value].flat().filter((each) => Number.isInteger(each) && each >= 0);
  return { mode: by || (Array.isArray(value) ? "variants" : "one"), numbers };
}

/** @param {number} mask the neighbours that are joined */
function diagram(mask) {
  const cells = [[0, 0], ...NEIGHBOURS.filter((_, bit) => mask & (1 << bit))];
  return h(
    "span",
    { class: "joined" },
    cells.map(([x, y]) => h("i", { style: { gridColumn: x + 2, gridRow: y + 2 } })),
  );
}

/**
 * @param {Tileset} tileset
 * @param {string} owner the id of the tile or thing
 * @param {unknown} value
 * @param {boolean} takesSets
 * @param {(value: unknown) => void} assign
 */
export function pickSprites(tileset, owner, value, takesSets, assign) {
  /** @type {{mode: Mode, numbers: (number | undefined)[]}} */
  let { mode, numbers } = setOf(value);
  let place = 0;
  const masks = () => (mode === "edges" || mode === "blob" ? MASKS[mode] : null);
  const [chosen, hint] = [h("div", { class: "chosen-sprites" }), h("p", { class: "hint" })];

  const show = () => {
    /** @param {number} index */
    const slot = (index) => {
      const [number, mask] = [numbers[index], masks()?.[index]];
      const act = () => {
        if (masks()) place = index;
        else numbers.splice(index, 1);
        show();
      };
      const label = masks() ? `Place ${index + 1}` : `Remove sprite ${number}`;
      const element = button("", act, {
        "aria-label": label,
        title: label,
        class: masks() && index === place && "primary",
      });
      fill(
        element,
        mask !== undefined && diagram(mask),
        number === undefined ? h("span", { class: "sprite" }) : thumbnailOf(spriteNumbered(tileset, number)),
      );
      return element;
    };
    fill(
      chosen,
      Array.from(masks() ?? numbers, (_, index) => slot(index)),
    );
    fill(hint, MODES[mode][1]);
  };
  /** @type {(number: number, withRest: boolean) => void} */
  const take = (number, withRest) => {
    const count = masks()?.length;
    if (!count) numbers = mode === "one" ? [number] : [...numbers, number];
    else {
      const taken = withRest ? Math.min(count - place, tileset.count - number) : 1;
      for (let step = 0; step < taken; step++) numbers[place + step] = number + step;
      place = (place + taken) % count;
    }
    show();
  };
  const finish = () => {
    const missing = masks()?.findIndex((_, index) => numbers[index] === undefined) ?? -1;
    if (missing >= 0) throw new Error(`Place ${missing + 1} has no sprite yet.`);
    if (masks()) assign({ [mode]: numbers });
    else assign(numbers.length > 1 ? numbers : numbers[0]);
  };
  const change = (/** @type {string} */ next) => {
    mode = /** @type {Mode} */ (next);
    [numbers, place] = [masks() ? [] : numbers.filter((each) => each !== undefined).slice(0, 1), 0];
    show();
  };
  const modes = Object.entries(MODES).map(([id, [label]]) => [id, label]);
  show();
  dialog(
    `Sprite of ${owner}`,
    [takesSets && select(modes, mode, change, { "aria-label": "Kind of sprite" }), hint, chosen, sheet(tileset, take)],
    [{ label: "Assign", run: finish }],
    { wide: true, help: "manual/import-export#the-games-own-art" },
  );
}

/**
 * Shows the whole tileset enlarged, and lets the keyboard pick from it.
 * @param {Tileset} tileset
 * @param {(number: number, withRest: boolean) => void} take
 */
function sheet({ image, size, margin, spacing, columns, count }, take) {
  const scale = SHOWN_SIDE / size;
  /** @param {MouseEvent} event */
  const onclick = ({ offsetX, offsetY, shiftKey }) => {
    const [column, row] = [offsetX, offsetY].map((along) => Math.floor((along / scale - margin) / (size + spacing)));
    const number = row * columns + column;
    if (column >= 0 && column < columns && row >= 0 && number < count) take(number, shiftKey);
  };
  const picture = h("img", {
    src: image.src,
    alt: "The tileset",
    width: image.naturalWidth * scale,
    draggable: false,
    onclick,
  });
  const typed = h("input", { type: "number", class: "number", min: 0, max: count - 1 });
  /** @param {boolean} withRest */
  const takeTyped = (withRest) => typed.value && typed.reportValidity() && take(typed.valueAsNumber, withRest);
  const byNumber = h(
    "div",
    { class: "row" },
    h("label", { class: "check" }, "Or by number", typed),
    button("Take it", ({ shiftKey }) => takeTyped(shiftKey)),
  );
  return h(
    "div",
    {},
    h("div", { class: "tileset", tabindex: 0, role: "group", "aria-label": "Sprites" }, picture),
    byNumber,
  );
}
