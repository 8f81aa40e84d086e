import { fill, h } from "../lib/dom.js";

/** @typedef {import("../lib/types.js").Data} Data */
/**
 * @typedef {object} Row One glyph or tile id of the files.
 * @property {string} key
 * @property {string} glyph
 * @property {string | null} color
 * @property {string[]} words
 * @property {number} count
 * @property {Data} target
 * @property {"guess" | "unknown" | "memory" | "choice"} by
 */

const MOST_ROWS = 300;
const BADGES = { guess: "", choice: "", unknown: "unknown", memory: "as last time" };

/** @param {Data} entry */
function describe({ tile, thing, table, way_in }) {
  const parts = [table && `${table} table`, thing && [thing].flat().join(" + "), way_in && "way in"].filter(Boolean);
  return parts.length ? `${parts.join(", ")}${tile ? ` on ${tile}` : ""}` : (tile ?? "leave out");
}

/** What each glyph or tile id becomes. */
export class MappingTable {
  element = h("div", { class: "mapping" });

  /**
   * @param {import("../lib/types.js").Vocabulary} vocabulary
   * @param {(key: string, target: Data) => void} choose
   */
  constructor({ tiles, things, files }, choose) {
    this.choose = choose;
    /** @type {Record<string, Data[]>} */
    this.groups = {
      Tiles: Object.keys(tiles).map((tile) => ({ tile })),
      Things: Object.keys(things).map((thing) => ({ thing })),
      Tables: files.tables.map((table) => ({ table })),
      Other: [{ way_in: true }, {}],
    };
  }

  /** @param {Row[]} rows */
  show(rows) {
    const focused = document.activeElement?.ariaLabel;
    const { scrollTop } = this.element;
    const listed = rows.toSorted((a, b) => b.count - a.count).slice(0, MOST_ROWS);
    const more = rows.length - listed.length;
    fill(
      this.element,
      listed.map((row) => this.#row(row)),
      more > 0 && h("p", { class: "hint" }, `${more} rarer ones keep their guesses.`),
    );
    this.element.scrollTop = scrollTop;
    [...this.element.querySelectorAll("select")].find((each) => each.ariaLabel === focused)?.focus();
  }

  /** @param {Row} row */
  #row({ key, glyph, color, words, count, target, by }) {
    const name = key === " " ? "space" : key;
    const option = (/** @type {Data} */ entry) => h("option", { value: JSON.stringify(entry) }, describe(entry));
    const groups = Object.entries(this.groups).map(([label, entries]) => h("optgroup", { label }, entries.map(option)));
    const onchange = () => this.choose(key, JSON.parse(picker.value));
    const picker = h("select", { "aria-label": `Meaning of ${name}`, onchange }, option(target), groups);
    return h(
      "div",
      { class: "mapping-row", title: words.join(", ") },
      h("i", { style: glyph === " " ? { background: color ?? "" } : { color: color ?? "" } }, glyph),
      h("span", {}, name !== glyph && name.replace(`${glyph} `, ""), " ", count > 0 && h("small", {}, `×${count}`)),
      h("span", {}, BADGES[by] && h("span", { class: by === "unknown" ? "badge warning" : "badge" }, BADGES[by])),
      picker,
    );
  }
}
