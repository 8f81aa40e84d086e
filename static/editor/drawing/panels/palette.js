import { spriteOf, thumbnailOf } from "../../../canvas/art.js";
import { isTable } from "../../../lib/json.js";
import { dialog } from "../../../lib/ui/dialogs.js";
import { button, fill, h } from "../../../lib/ui/dom.js";
import { Form } from "../../form/form.js";
import { Draft } from "../../saving/draft.js";
import { spareGlyph } from "../meanings.js";
import { retyped } from "../rules.js";

/** @typedef {Map<string, import("../looks.js").Look>} Looks */

const GROUPS = { tile: "Tiles", own: "This prefab", vary: "Vary rules", shared: "Shared legend" };

/**
 * @param {string} glyph
 * @param {import("../looks.js").Look} look
 */
function chipOf(glyph, { ground, ink, tile, thing }) {
  const sprite = ink ? spriteOf("things", thing) : spriteOf("tiles", tile);
  const picture = sprite && thumbnailOf(sprite);
  return h("i", { style: { background: ground, color: ink ?? "#ffffffb0" }, "aria-hidden": "true" }, picture || glyph);
}

/** Offers the glyphs to paint with. */
export class Palette {
  element = h("aside", { class: "palette rail", "aria-label": "Palette" });
  /** @type {string[]} The glyphs are in the order shown, which the number keys go by. */
  glyphs = [];
  #shown = "";

  /**
   * @param {import("../board.js").Board} board
   * @param {import("../../form/form.js").Context} context
   * @param {() => void} editRules
   */
  constructor(board, context, editRules) {
    this.board = board;
    this.context = context;
    this.editRules = editRules;
    addEventListener("artchange", () => {
      this.#shown = "";
      board.set({});
    });
  }

  /** @param {string} glyph */
  pick(glyph) {
    const paints = ["brush", "line", "rectangle", "ellipse", "fill"].includes(this.board.tool);
    this.board.set({ glyph, tool: paints ? this.board.tool : "brush" });
  }

  /** @param {Looks} looks */
  show(looks) {
    const showing = JSON.stringify([...looks]);
    if (showing !== this.#shown) this.#build(looks);
    this.#shown = showing;
    this.element.querySelectorAll(".swatch").forEach((swatch, index) => {
      swatch.setAttribute("aria-pressed", String(this.glyphs[index] === this.board.glyph));
    });
  }

  /** @param {Looks} looks */
  #build(looks) {
    this.glyphs = [];
    const groups = Object.entries(this.board.inks ? { ink: "Inks" } : GROUPS).map(([origin, title]) => {
      const swatches = [...looks]
        .filter(([, look]) => look.origin === origin)
        .map(([glyph, look]) => {
          this.glyphs.push(glyph);
          const { label } = look;
          const ondblclick = () =>
            origin === "own" ? this.#editEntry(glyph, looks) : origin === "vary" && this.editRules();
          const title = origin === "own" || origin === "vary" ? `${label} (double-click to edit)` : label;
          const face = [chipOf(glyph, look), h("span", { class: "clipped" }, label)];
          return button(face, () => this.pick(glyph), { class: "swatch row", title, ondblclick });
        });
      const adder =
        origin === "own"
          ? button("New entry…", () => this.#editEntry(null, looks), { class: "adder" })
          : origin === "vary" && button("Edit rules…", this.editRules, { class: "adder" });
      return (swatches.length > 0 || adder) && h("section", {}, h("h2", { class: "caps" }, title), swatches, adder);
    });
    fill(this.element, groups);
  }

  /**
   * The entry is edited on a scratch copy, so that the whole dialog is one undo.
   * @param {string | null} glyph null for a new one
   * @param {Looks} looks
   */
  #editEntry(glyph, looks) {
    const { draft } = this.board;
    const legend = () => (isTable(draft.data?.legend) ? draft.data.legend : {});
    const scratch = new Draft("", { ref: "", etag: null, text: "", data: glyph === null ? {} : legend()[glyph] });
    const form = new Form(scratch, this.context, () => ({ path: [], schema: this.context.schema.$defs.LegendEntry }));
    form.refresh();
    const input = h("input", {
      class: "glyph",
      maxlength: 1,
      required: true,
      value: glyph ?? spareGlyph((each) => !looks.has(each)),
    });
    /** @param {boolean} keep */
    const write = (keep) => {
      const { [glyph ?? ""]: _, ...others } = legend();
      const next = input.value;
      const clashes =
        next === " " || Object.hasOwn(others, next) || (looks.has(next) && draft.data?.grid.includes(next));
      if (keep && next !== glyph && (clashes || (glyph && looks.has(next))))
        throw new Error(`The glyph '${next}' is taken.`);
      const entries = keep ? { ...(next === glyph ? legend() : others), [next]: scratch.data } : others;
      const data = keep && glyph && draft.data ? retyped(draft.data, glyph, next) : draft.data;
      draft.edit(JSON.parse(JSON.stringify({ ...data, legend: Object.keys(entries).length ? entries : undefined })));
      if (keep) this.pick(next);
    };
    const removal = { label: "Remove", run: () => write(false), kind: /** @type {const} */ ("danger") };
    dialog(
      glyph === null ? "New legend entry" : `Legend entry '${glyph}'`,
      [h("label", {}, "Glyph", input), form.element],
      [...(glyph === null ? [] : [removal]), { label: glyph === null ? "Add" : "Change", run: () => write(true) }],
      { wide: true, help: "manual/library-format#legend-entries" },
    );
  }
}
