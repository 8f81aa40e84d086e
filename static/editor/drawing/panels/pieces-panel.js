import { artVersion, pictureUrl } from "../../../canvas/art.js";
import { editorUrl } from "../../../lib/api.js";
import { whenChanged } from "../../../lib/question.js";
import { fill, h, hint } from "../../../lib/ui/dom.js";

/** Links to the pieces that a drawing takes, and for a piece, to the drawings that take it. */
export class PiecesPanel {
  element = h("div", { class: "panel pieces" });
  /** @type {import("../board.js").Inspection | null} */
  #inspection = null;

  constructor() {
    addEventListener("artchange", () => this.#inspection && this.show(this.#inspection));
  }

  /** @param {import("../board.js").Inspection} inspection */
  show(inspection) {
    const { slots = [], holders } = inspection;
    this.#inspection = inspection;
    const kinds = new Map(slots.map(({ name, rect, pieces }) => [`${name}, ${rect[2]}×${rect[3]}`, pieces]));
    this.#draw([...kinds], holders, artVersion());
  }

  /** @type {(kinds: [string, string[]][], holders: string[] | undefined, art: string) => void} */
  #draw = whenChanged((kinds, holders, _art) => {
    fill(
      this.element,
      holders && section("Taken by", holders, "Nothing has a rectangle for it yet."),
      kinds.map(([title, ids]) =>
        section(
          title,
          ids.map((id) => `pieces/${id}`),
          "No piece has that name and size.",
        ),
      ),
      hint(
        kinds.length
          ? "The canvas shows one piece in each rectangle. Ctrl-click it to open it."
          : "To take a piece here, paint a rectangle with a legend entry that names one under Piece.",
      ),
    );
  });
}

/** @type {(title: string, refs: string[], otherwise: string) => HTMLElement} */
function section(title, refs, otherwise) {
  const card = (/** @type {string} */ ref) =>
    h(
      "a",
      { href: editorUrl(ref) },
      h("img", { class: "pixels", src: pictureUrl(ref, 16), alt: "", loading: "lazy" }),
      ref.split("/")[1],
    );
  return h("section", {}, h("h3", {}, title), refs.length ? h("div", {}, refs.map(card)) : h("p", {}, otherwise));
}
