// The Playtest tab shows how personas fared: survival by depth, where they walked and died, and what they met.
import { editorUrl } from "../../lib/api.js";
import { button, h, hint, select } from "../../lib/ui/dom.js";
import { heatMap } from "../pictures.js";
import { table } from "../table.js";
import { many, number, percent } from "../words.js";
import { runsView } from "./runs-view.js";

/** @import { Offer, Played, Survey } from "../types.js" */

/**
 * @param {Survey} survey
 * @param {(persona: string) => Offer} offerFor
 */
function survival({ depths, playtests = {} }, offerFor) {
  const branches = new Set(Object.values(playtests).flatMap((played) => Object.keys(played.outcomes_by_branch ?? {})));
  /** @type {import("../table.js").Column<number | string>[]} */
  const columns = Object.entries(playtests).map(([persona, { outcomes, outcomes_by_branch }]) => ({
    title: persona,
    show: (depth) => {
      const isBranch = typeof depth === "string";
      const ended = new Map(Object.entries((isBranch ? outcomes_by_branch : outcomes) ?? {})).get(`${depth}`) ?? {};
      const plays = Object.values(ended).reduce((sum, { levels }) => sum + levels, 0);
      /** @type {(outcome: string, label: string) => HTMLElement} */
      const link = (outcome, label) => {
        const { levels, examples } = ended[outcome];
        const caption = `${persona} ${isBranch ? "in" : "on depth"} ${depth}: ${outcome} on ${many(levels, "level")}`;
        return button(label, offerFor(persona)(caption, examples), { class: "link" });
      };
      const odd = ["won", "retreated", "stuck", "timeout"].filter((outcome) => outcome in ended);
      return [
        ended.dead ? link("dead", percent(1 - ended.dead.levels / plays, 0)) : plays > 0 && "100%",
        ...odd.map((outcome) => link(outcome, ` (${ended[outcome].levels} ${outcome})`)),
      ];
    },
  }));
  return table([{ title: "Depth", words: true, show: (depth) => depth }, ...columns], [...depths, ...branches]);
}

/**
 * @param {Played} played
 * @param {Offer} offer
 */
function meetings({ encounters }, offer) {
  const rows = Object.entries(encounters).map(([ref, met]) => ({ ref, ...met }));
  /** @type {import("../table.js").Column<typeof rows[0]>[]} */
  const shares = /** @type {const} */ (["seen", "entered", "fatal"]).map((how) => ({
    title: how[0].toUpperCase() + how.slice(1),
    order: (row) => row[how] / row.placed,
    show: (row) => {
      const share = percent(row[how] / row.placed, 0);
      const show = offer(`Killed by ${row.ref}`, row.examples);
      return how === "fatal" && row.fatal ? button(share, show, { class: "link" }) : share;
    },
  }));
  /** @type {import("../table.js").Column<typeof rows[0]>[]} */
  const named = [
    {
      title: "Encounter",
      words: true,
      show: ({ ref }) => h("a", { href: editorUrl(ref) }, ref),
      order: ({ ref }) => ref,
    },
    { title: "Placed", show: ({ placed }) => number(placed), order: ({ placed }) => placed },
  ];
  return rows.length > 0 && table([...named, ...shares], rows);
}

/**
 * @param {Played} played
 * @param {Offer} offer
 */
function tracing({ plots = {} }, offer) {
  return Object.entries(plots).map(([id, { runs, traced, stopped, breaks }]) => {
    const items = breaks
      .toSorted((a, b) => b.runs - a.runs)
      .map(({ text, runs: count, examples }) =>
        h(
          "li",
          {},
          h("span", {}, `In ${many(count, "run")} ${text}.`),
          button("Show", offer(`${id}: ${text}`, examples), { class: "link" }),
        ),
      );
    const shares = `traced in ${percent(traced / runs, 0)} of ${many(runs, "run")}, and stopped in ${percent(stopped / runs, 0)}`;
    const heading = h("h3", {}, "The villain of ", h("a", { href: editorUrl(`plots/${id}`) }, id), ` is ${shares}`);
    return h("div", { class: "sections" }, heading, items.length > 0 && h("ul", { class: "findings" }, items));
  });
}

/**
 * @param {Survey} survey
 * @param {string | null} chosen the persona whose details are shown
 * @param {(persona: string) => void} choose
 * @param {Offer} offer
 */
export function playtestView(survey, chosen, choose, offer) {
  const playtests = survey.playtests ?? {};
  const personas = Object.keys(playtests);
  if (!personas.length) return hint("Nobody played. Tick a persona on the left, and run it again.");
  /** @type {(persona: string, fromTop?: boolean) => Offer} */
  const offerFor =
    (persona, fromTop = survey.plays === "runs") =>
    (caption, examples, details) =>
      offer(caption, examples, { ...details, origin: { ...survey, persona, fromTop } });
  const persona = personas.find((each) => each === chosen) ?? personas[0];
  const played = playtests[persona];
  const maps = /** @type {const} */ (["deaths", "footsteps"]).map((name) =>
    h("div", { class: "sections" }, h("h3", {}, `Its ${name}`), heatMap(name, played[name], offerFor(persona))),
  );
  const picker = select(personas, persona, choose, { "aria-label": "Played by" });
  return [
    h("div", { class: "row" }, h("h2", {}, played.runs ? "Whole runs" : "One persona"), picker),
    ...(played.runs ? runsView(survey, persona, played.runs, offerFor(persona)) : []),
    h("h2", {}, "Survival by depth"),
    hint(played.runs ? "Of those who came to each level." : "A fresh hero plays each level."),
    survival(survey, offerFor),
    ...tracing(played, offerFor(persona, true)),
    h("div", { class: "pictures" }, maps),
    meetings(played, offerFor(persona)),
  ];
}
