// The Encounters tab sets intended shares against actual ones, and lists the rooms and links that were never used.
import { editorUrl } from "../../lib/api.js";
import { reasonText } from "../../lib/reasons.js";
import { button, h, hint } from "../../lib/ui/dom.js";
import { fileLink, meter, table, tableWithRest } from "../table.js";
import { number, percent } from "../words.js";

/** @typedef {import("../types.js").Intent & {id: string}} Row */

/**
 * @param {"eligible" | "drawn" | "placed" | "intended_share" | "actual_share"} key
 * @param {string} title
 * @param {string} hint
 * @returns {import("../table.js").Column<Row>}
 */
function figure(key, title, hint) {
  const show = (/** @type {Row} */ row) => (key.endsWith("_share") ? percent(row[key], 2) : number(row[key]));
  return { title, hint, show, order: (row) => row[key] };
}

/** @param {Row} row */
function rejection({ commonest_rejection: reason, rejections }) {
  const tally = Object.entries(rejections).map(([each, times]) => `${reasonText(each)}: ${number(times)}`);
  const advice = reason === "no-room" ? ["Tick “Exact reasons” to learn why not."] : [];
  return reason && h("span", { title: [...tally, ...advice].join("\n") }, reasonText(reason));
}

/**
 * @param {import("../types.js").Survey} survey
 * @param {(name: string) => void} select
 */
export function intentView(survey, select) {
  const urgency = (/** @type {Row} */ row) => 2 * Number(row.starved) + Number(row.capped);
  /** @type {Row[]} */
  const rows = Object.entries(survey.encounters).map(([id, each]) => ({ id, ...each }));
  rows.sort((a, b) => urgency(b) - urgency(a));
  const most = Math.max(...rows.flatMap((row) => [row.intended_share, row.actual_share])) || 1;
  const encounters = tableWithRest(
    [
      {
        title: "Encounter",
        words: true,
        show: (row) => [
          button(row.id, () => select(`encounter.${row.id}`), { class: "link", title: row.category }),
          fileLink(`encounter.${row.id}`),
          row.starved && h("span", { class: "badge error" }, "starves"),
          row.capped && h("span", { class: "badge" }, "capped"),
        ],
        order: ({ id }) => id,
      },
      figure("intended_share", "Intended", "The share of the draws that its weight and the mix ask for"),
      figure("actual_share", "Actual", "The share that it won, required placements aside"),
      { title: "Both", show: (row) => [meter(row.intended_share / most, "faint"), meter(row.actual_share / most)] },
      figure("eligible", "Eligible", "Levels on which it could be drawn or required"),
      figure("drawn", "Drawn", "Times that its turn came"),
      figure("placed", "Placed", "Times that it went into a room"),
      { title: "Rejected for", words: true, show: rejection, order: (row) => row.commonest_rejection ?? "~" },
    ],
    rows,
    ({ eligible, placed }) => eligible + placed > 0,
    "that these levels cannot use",
  );
  return h("div", { class: "sections" }, unused(survey), encounters);
}

/** @param {import("../types.js").Survey} survey */
function unused({ unused: all }) {
  /** @param {typeof all} rows */
  const listed = (rows) =>
    table(
      [
        { title: "Never used", words: true, show: ({ prefab }) => h("a", { href: editorUrl(prefab) }, prefab) },
        { title: "Room", words: true, show: ({ room }) => room },
        { title: "Link", words: true, show: ({ link }) => link ?? "all" },
        {
          title: "Chances",
          hint: "Times that the room was laid; for a link, filled",
          show: (row) => number(row.chances),
        },
      ],
      rows,
    );
  const [telling, doubtful] = [true, false].map((wanted) => all.filter((each) => each.telling === wanted));
  const doubts = `${number(doubtful.length)} rooms or links went unused in too few chances to tell. More seeds would settle it.`;
  return [
    all.length === 0 && hint("Every room and link of the quadrants and floors that were laid was used."),
    telling.length > 0 && listed(telling),
    doubtful.length > 0 && h("details", {}, h("summary", {}, doubts), listed(doubtful)),
  ];
}
