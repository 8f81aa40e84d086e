// The Tally tab lists every figure of a survey, and the side panel shows one of them in detail.

import { editorUrl } from "../../lib/api.js";
import { installed } from "../../lib/installed.js";
import { button, h, hint, prose } from "../../lib/ui/dom.js";
import { problemLink } from "../../lib/ui/help.js";
import { barChart } from "../charts.js";
import { binQuery } from "../derived.js";
import { fileLink, table, tableWithRest } from "../table.js";
import { binText, familyOf, figureOf, isCount, MEANINGS, many, number, percent } from "../words.js";
import { branchesTable } from "./branches-table.js";
import { uniquesTable } from "./uniques-table.js";

/** @import { ChooseFigure, Figure, Offer, Spread, Survey } from "../types.js" */

const RARE = 0.1;
const COUNTS_OF_THINGS = ["kind", "thing", "category"];

/**
 * Whether a kind is in nearly every level but not in all, which is the sort of gap that a player notices.
 * @param {string} name
 * @param {Spread} spread
 */
const hasGaps = (name, { none }) => name.startsWith("kind.") && none > 0 && none < RARE;

/**
 * @template {{name: string, spread: Spread}} Row
 * @returns {import("../table.js").Column<Row>[]}
 */
function spreadColumns() {
  return [
    { title: "Mean", show: ({ spread }) => number(spread.mean, 2), order: ({ spread }) => spread.mean },
    { title: "Spread", hint: "The standard deviation", show: ({ spread }) => `± ${number(spread.sd, 2)}` },
    { title: "Range", show: ({ spread }) => `${number(spread.min)} to ${number(spread.max)}` },
    {
      title: "None",
      hint: "The share of levels that have none",
      show: ({ name, spread }) => h("span", { class: hasGaps(name, spread) && "badge warning" }, percent(spread.none)),
      order: ({ spread }) => spread.none,
    },
  ];
}

/** @type {(name: string, bar: import("../types.js").Bar) => string} */
const captionOf = (name, { from, to, levels }) =>
  `${name} ${binText(from, to - from, isCount(name))}: ${many(levels, "level")}`;

/** @param {Figure} figure */
function trend({ by_depth }) {
  const depths = Object.entries(by_depth);
  const most = Math.max(...depths.map(([, { mean }]) => mean)) || 1;
  const bars = depths.map(([depth, { mean }]) =>
    h("i", { title: `Depth ${depth}: ${number(mean)}`, style: { height: `${Math.max(0, (100 * mean) / most)}%` } }),
  );
  return h("span", { class: "trend" }, bars);
}

/**
 * @param {Survey} survey
 * @param {ChooseFigure} select
 * @param {Offer} offer
 */
function findings(survey, select, offer) {
  /** @type {(text: string, open: () => void, help?: HTMLElement | false) => HTMLElement} */
  const finding = (text, open, help) =>
    h("li", {}, h("span", {}, prose(text), help), button("Show", open, { class: "link" }));
  /** @type {(name: string, place: number) => () => void} */
  const showBar = (name, place) => () => {
    const bar = figureOf(survey, name)?.histogram.at(place);
    select(name, bar && captionOf(name, bar));
  };
  const short = 1 - survey.rooms.short.none;
  const items = [
    ...survey.skipped.map((file) =>
      h(
        "li",
        {},
        h("span", {}, `${file} was left out for errors.`),
        h("a", { href: editorUrl(file.replace(/\.toml$/, "")) }, "Open"),
      ),
    ),
    ...survey.failures.map(({ code, first, levels, examples }) =>
      finding(`${many(levels, "level")} failed. ${first}`, offer(`Failed with ${code}`, examples), problemLink(code)),
    ),
    ...Object.entries(survey.kinds)
      .filter(([kind, spread]) => hasGaps(`kind.${kind}`, spread))
      .map(([kind, { none }]) => finding(`${percent(none)} of levels have no ${kind}.`, showBar(`kind.${kind}`, 0))),
    ...Object.entries(familyOf(survey, "missed"))
      .filter(([, { total }]) => total > 0)
      .map(([prop, { total }]) =>
        finding(`${many(total, "level")} could not meet the budget for ${prop}.`, showBar(`missed.${prop}`, -1)),
      ),
    short > 0 &&
      survey.levels > 0 &&
      finding(`${percent(short)} of levels fill fewer rooms than the usage asks.`, showBar("rooms.short", -1)),
    ...Object.entries(survey.encounters)
      .filter(([, { starved }]) => starved)
      .map(([id, each]) =>
        finding(
          `The encounter ${id} starves: it wins ${percent(each.actual_share, 2)} of the draws, and its weight asks for ${percent(each.intended_share, 2)}.`,
          () => select(`encounter.${id}`),
        ),
      ),
  ].filter(Boolean);
  return items.length > 0 && h("ul", { class: "findings", "aria-label": "Findings" }, items);
}

/**
 * @param {Survey} survey
 * @param {ChooseFigure} select
 * @param {Offer} offer
 */
export function tallyView(survey, select, offer) {
  const sections = Object.entries(installed.sections).map(([family, section]) => {
    const rows = Object.entries(familyOf(survey, family)).map(([id, spread]) => ({
      id,
      name: `${family}.${id}`,
      spread,
    }));
    /** @type {import("../table.js").Column<typeof rows[0]>[]} */
    const columns = [
      {
        title: section[0].toUpperCase() + section.slice(1).replace("_", " "),
        words: true,
        show: ({ id, name }) => button(id, () => select(name), { class: "link", "data-figure": name }),
        order: ({ id }) => id,
      },
      ...spreadColumns(),
    ];
    if (survey.depths.length > 1) columns.push({ title: "By depth", show: ({ spread }) => trend(spread) });
    const mayBeAbsent =
      COUNTS_OF_THINGS.includes(family) || Object.values(installed.kinds).some(({ noun }) => noun === family);
    /** @param {typeof rows[0]} row */
    const matters = ({ id, spread }) =>
      !mayBeAbsent || spread.none < 1 || (family === "encounter" && survey.encounters[id].eligible > 0);
    return (
      rows.length > 0 && survey.levels > 0 && tableWithRest(columns, rows, matters, "that these levels never have")
    );
  });
  const oninput = () => {
    for (const link of view.querySelectorAll("[data-figure]")) {
      const matches = link.getAttribute("data-figure")?.toLowerCase().includes(filter.value.trim().toLowerCase());
      Object.assign(link.closest("tr") ?? {}, { hidden: !matches });
    }
    for (const rest of view.querySelectorAll("details")) {
      rest.hidden = !rest.querySelector("tbody > :not([hidden])");
      rest.open = Boolean(filter.value.trim());
    }
  };
  const filter = h("input", { type: "search", placeholder: "Filter the figures", "aria-label": "Filter", oninput });
  const view = h(
    "div",
    { class: "sections tally" },
    findings(survey, select, offer),
    filter,
    branchesTable(survey, offer),
    uniquesTable(survey, offer),
    sections,
  );
  return view;
}

/**
 * @param {Survey} survey
 * @param {string} name
 * @param {Offer} offer
 */
export function figureDetail(survey, name, offer) {
  const figure = figureOf(survey, name);
  if (!figure) return [];
  // The examples of a play's figure open that play.
  const persona = survey.personas?.find((each) => name.startsWith(`play.${each}.`)) ?? survey.personas?.[0];
  const origin = name.startsWith("play.") ? { ...survey, persona, fromTop: survey.plays === "runs" } : undefined;
  const bars = figure.histogram.map((bar) => {
    const [label, all] = [captionOf(name, bar), { where: binQuery(name, bar.from, bar.to), levels: bar.levels }];
    return { label, count: bar.levels, tick: number(bar.from), pick: offer(label, bar.examples, { all, origin }) };
  });
  const rows = [...Object.entries(figure.by_depth), ...Object.entries(figure.by_branch ?? {})];
  const depths = rows.map(([depth, spread]) => ({ depth, name, spread }));
  /** @type {import("../table.js").Column<typeof depths[0]>[]} */
  const columns = [{ title: "Depth", show: ({ depth }) => depth }, ...spreadColumns()];
  return [
    h("h2", {}, name, fileLink(name, "Open its file")),
    name in MEANINGS && hint(prose(MEANINGS[name])),
    bars.length > 0 && barChart(`Levels by ${name}`, bars),
    depths.length > 1 && h("details", {}, h("summary", {}, "At each depth"), table(columns, depths)),
  ];
}
