import { editorUrl, get, messageOf, post } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { button, fill, h, hint, prose, select } from "../../lib/ui/dom.js";
import { explained } from "../../lib/ui/help.js";
import { curveChart } from "../curve-chart.js";
import { isComparable } from "../derived.js";
import { titleOf } from "../job-list.js";
import { Part } from "../part.js";
import { fileLink, table } from "../table.js";
import { levelsText, many, number, percent, timeText } from "../words.js";

/** @import { Job } from "../types.js" */
/** @typedef {{mean: number, none: number}} Side */
/** @typedef {{figure: string, before: Side, after: Side, difference: number, notable: boolean}} Move */
/** @typedef {{percent: number, low: number, high: number}} Alive */
/** @typedef {{depth: number, before: Alive, after: Alive, difference: number, notable: boolean}} AliveMove */
/**
 * @typedef {object} Comparison
 * @property {Record<string, AliveMove[]>} alive for each persona whose whole runs both surveys played
 * @property {Move[]} changes
 * @property {string} verdict
 * @property {string[]} settings_differ
 * @property {any} before
 * @property {any} after
 * @property {[Job, Job]} jobs the older first
 * @property {string[] | null} files
 */

const BULK = ["histogram", "by_depth", "by_branch", "cells", "unused"];
const MOST_FILES = 12;

/**
 * Parses a saved survey, and drops the parts that a comparison does not read, which are most of its size.
 * @param {string} text
 */
const slimmed = (text) =>
  JSON.parse(text, (key, value) => (BULK.includes(key) && !("mean" in Object(value)) ? undefined : value));

/** @param {Job} job */
const described = (job) =>
  [
    job.name ? titleOf(job) : timeText(job.at),
    ...(job.state === "cancelled" ? [`cancelled after ${many(job.progress.done, "seed")}`] : []),
    levelsText(job),
    `library ${job.library.slice(0, 8)}`,
  ].join(" · ");

/** @type {(persona: string, moves: AliveMove[]) => HTMLElement} */
function aliveCurves(persona, moves) {
  const pointsOf = (/** @type {"before" | "after"} */ side) =>
    moves.map((move) => ({ depth: move.depth, value: move[side].percent, ...move[side] }));
  /** @type {import("../curve-chart.js").Curve[]} */
  const curves = [
    { name: "before", points: pointsOf("before"), kind: "faint" },
    { name: "after", points: pointsOf("after") },
  ];
  const last = moves[moves.length - 1];
  const moved = moves.filter(({ notable }) => notable).map(({ depth }) => depth);
  const verdict = moved.length ? `Their intervals part at depth ${moved.join(", ")}.` : "Their intervals overlap.";
  return h(
    "div",
    { class: "sections" },
    h("h3", {}, `Whole runs of ${persona}`),
    curveChart({ title: "Percent alive", depths: last.depth, curves, most: 100 }).element,
    hint(
      `Alive after depth ${last.depth}: ${number(last.before.percent)}% then, ${number(last.after.percent)}% now. ${verdict}`,
    ),
  );
}

/** Sets the survey on screen beside another one, its baseline. */
export class CompareView {
  #picker = new Part({ class: "spacer" });
  #complaint = h("p", { class: "complaint", role: "alert" });
  #results = h("div", { class: "sections" });
  #compared = "";

  /**
   * @param {(id: string) => void} choose is given the id of another baseline
   * @param {(name: string) => void} selectFigure
   */
  constructor(choose, selectFigure) {
    this.choose = choose;
    this.select = selectFigure;
    const onchange = () => this.#open(input);
    const input = h("input", { type: "file", accept: ".json,application/json", hidden: true, onchange });
    const opener = button("Open a saved survey…", () => input.click());
    const row = h("div", { class: "row compare-with" }, "Compare with", this.#picker.element, opener, input);
    this.element = h("div", { class: "sections" }, row, this.#complaint, this.#results);
    this.refresh = lane(
      async () => (this.#compared ? get(`surveys/compare?${this.#compared}`) : null),
      (comparison) => (comparison ? this.#list(comparison) : this.#invite()),
      (error) => fill(this.#results, h("p", { class: "complaint", role: "alert" }, explained(error))),
      this.#results,
    );
    this.#invite();
  }

  /**
   * @param {Job} job one that has a result
   * @param {Job[]} jobs the newest first
   * @param {string | null} other the id of the baseline
   */
  show(job, jobs, other) {
    const choices = jobs
      .filter((each) => isComparable(each) && each.id !== job.id)
      .map((each) => [each.id, described(each)]);
    if (!choices.some(([id]) => id === other))
      choices.unshift([other ?? "", other ? "An earlier survey" : "Pick a survey…"]);
    this.#picker.show([JSON.stringify(choices), other], () =>
      select(choices, other ?? "", this.choose, { "aria-label": "Compare with" }),
    );
    const pair = other ? String(new URLSearchParams({ before: other, after: job.id })) : "";
    if (pair === this.#compared) return;
    this.#compared = pair;
    fill(this.#complaint);
    this.refresh();
  }

  #invite() {
    fill(this.#results, hint("Edit the library and survey again, or pick any other survey."));
  }

  /** @param {HTMLInputElement} input */
  async #open(input) {
    const [file] = input.files ?? [];
    if (!file) return;
    const bytes = new Uint8Array(await file.arrayBuffer());
    input.value = "";
    try {
      // PowerShell saves what a command prints as UTF-16.
      const text = new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
      this.choose((await post("surveys", { name: file.name, survey: slimmed(text) })).id);
    } catch (error) {
      const message = error instanceof SyntaxError ? `${file.name} is not JSON, or is cut short.` : messageOf(error);
      fill(this.#complaint, prose(message));
    }
  }

  /** @param {Comparison} comparison */
  #list({ alive, changes, verdict, settings_differ, before, after, jobs, files }) {
    /** @param {unknown} value */
    const shown = (value) => JSON.stringify(value).replace(/^\{\}$/, "none");
    const notes = settings_differ.map((key) => `Its ${key}: ${shown(before[key])} then, ${shown(after[key])} now. `);
    if (before.failed || after.failed)
      notes.push(`Failed levels: ${number(before.failed)} then, ${number(after.failed)} now.`);
    /** @type {import("../table.js").Column<Move>[]} */
    const columns = [
      {
        title: "Figure",
        words: true,
        show: ({ figure, notable: beyondLuck }) => [
          button(figure, () => this.select(figure), { class: "link" }),
          fileLink(figure),
          beyondLuck && h("span", { class: "badge warning" }, "moved"),
        ],
        order: ({ figure }) => figure,
      },
      { title: "Before", show: (move) => number(move.before.mean, 2) },
      { title: "After", show: (move) => number(move.after.mean, 2) },
      {
        title: "Change",
        show: ({ difference }) => `${difference > 0 ? "+" : ""}${number(difference, 2)}`,
        order: ({ difference }) => Math.abs(difference),
      },
      { title: "None", show: (move) => `${percent(move.before.none)} → ${percent(move.after.none)}` },
    ];
    const charts = Object.entries(alive).flatMap(([persona, moves]) =>
      moves.length ? aliveCurves(persona, moves) : [],
    );
    const edited = (files ?? [])
      .slice(0, MOST_FILES)
      .map((ref) => h("a", { class: "file-link", href: editorUrl(ref) }, ref));
    fill(
      this.#results,
      h("p", { class: "compared" }, h("b", {}, "Before: "), `${described(jobs[0])} · ${many(before.levels, "level")}`),
      h("p", { class: "compared" }, h("b", {}, "After: "), `${described(jobs[1])} · ${many(after.levels, "level")}`),
      files &&
        h(
          "p",
          {},
          files.length ? "Edited in between:" : "No file was edited in between.",
          edited,
          files.length > MOST_FILES && " …",
        ),
      h("p", { role: "status" }, verdict),
      notes.length > 0 && hint(notes),
      charts.length > 0 && h("div", { class: "pictures" }, charts),
      changes.length > 0 && table(columns, changes),
    );
  }
}
