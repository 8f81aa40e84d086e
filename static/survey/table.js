import { editorUrl } from "../lib/api.js";
import { button, fill, h } from "../lib/ui/dom.js";
import { refOf } from "./words.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child | Child[]} show
 * @property {(row: Row) => number | string} [order] what it sorts by
 * @property {string} [hint]
 * @property {boolean} [words] whether it holds text, which is set to the left
 */

/** A table with more columns than this becomes a list of cards where there is little room. */
const MOST_NARROW_COLUMNS = 5;

/**
 * Makes a table that a click on a heading sorts.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function table(columns, rows) {
  const body = h("tbody");
  const made = rows.map((row) => ({
    row,
    element: h(
      "tr",
      {},
      columns.map(({ title, show, words }) => h("td", { class: words && "words", "data-title": title }, show(row))),
    ),
  }));
  const headings = columns.map(({ title, order, hint, words }) => {
    const sort = () => {
      const rising = heading.ariaSort ? heading.ariaSort === "descending" : Boolean(words);
      for (const each of headings) each.ariaSort = null;
      heading.ariaSort = rising ? "ascending" : "descending";
      made.sort((a, b) => {
        const [first, second] = [a, b].map(({ row }) => order?.(row) ?? 0);
        return (Number(first > second) - Number(first < second)) * (rising ? 1 : -1);
      });
      show();
    };
    const heading = h("th", { class: words && "words", title: hint }, order ? button(title, sort) : title);
    return heading;
  });
  const show = () =>
    fill(
      body,
      made.map(({ element }) => element),
    );
  show();
  const element = h("table", { class: "figures" }, h("thead", {}, h("tr", {}, headings)), body);
  return h("div", { class: columns.length > MOST_NARROW_COLUMNS ? "wide-table" : "" }, element);
}

/**
 * Makes a table of the rows that matter, and folds the others away below it.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => boolean} matters
 * @param {string} why what is true of the others, after their number
 */
export function tableWithRest(columns, rows, matters, why) {
  const [shown, rest] = [rows.filter(matters), rows.filter((row) => !matters(row))];
  return h(
    "div",
    {},
    shown.length > 0 && table(columns, shown),
    rest.length > 0 &&
      h(
        "details",
        { class: "rest" },
        h("summary", {}, `${columns[0].title}: ${rest.length} ${why}`),
        table(columns, rest),
      ),
  );
}

/**
 * Makes a bar as long as its share of the box.
 * @param {number} share
 * @param {string} [kind]
 */
export function meter(share, kind = "") {
  return h("span", { class: `meter ${kind}` }, h("i", { style: { width: `${100 * share}%` } }));
}

/**
 * Makes a link from a figure to its file, if it has one.
 * @param {string} name
 * @param {string} [label]
 */
export function fileLink(name, label = "open") {
  const ref = refOf(name);
  return ref && h("a", { class: "file-link", href: editorUrl(ref), title: `Open ${ref}` }, label);
}
