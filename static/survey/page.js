// The survey page. Its address holds the settings and the ids of its jobs, so a reload finds them again.
import { Address } from "../lib/address.js";
import { get, messageOf } from "../lib/api.js";
import { toast } from "../lib/dialogs.js";
import { button, byId, emptyState, fill, h } from "../lib/dom.js";
import { lane } from "../lib/lane.js";
import { Tabs } from "../lib/tabs.js";
import { watchLibrary } from "../lib/watch.js";
import { CompareView } from "./compare-view.js";
import { Examples } from "./examples.js";
import { familiarityView } from "./familiarity-view.js";
import { ImpactReport } from "./impact-report.js";
import { intentView } from "./intent-view.js";
import { downloadLinks, JobWatcher } from "./job.js";
import { PicturesView } from "./pictures-view.js";
import { SearchView } from "./search-view.js";
import { Settings } from "./settings.js";
import { figureDetail, tallyView } from "./tally-view.js";
import { figureOf, many } from "./words.js";

/** @typedef {import("./types.js").Survey} Survey */

/** @type {import("../lib/types.js").Recipe[] | null} */
let recipes = null;
let today = "";
/** @type {Survey | null} */
let survey = null;
/** @type {string | null} */
let detailed = null;
let shownView = "";

/**
 * A link pins the surveyed library only once the folder has moved on, so that the preview otherwise stays live.
 * @param {import("./types.js").Origin} origin
 */
const forLinks = (origin) => ({ ...origin, library: origin.library === today ? undefined : origin.library });
/** @type {import("./types.js").Pick} */
const pick = (caption, chosen, mark) => survey && examples.show(caption, chosen, survey, mark);

const address = new Address(render);
const settings = new Settings(address);
const examples = new Examples(forLinks);
const watcher = new JobWatcher(showSurvey);
const pictures = new PicturesView(address, pick, () => {
  address.set({ extra: [...new Set([...settings.extras, "metrics"])] }, "replace");
  run();
});
const comparison = new CompareView(select);
const search = new SearchView(
  () => settings.levels,
  (find) => address.set({ find, where: search.input.value }),
  (caption, match, origin) => examples.show(caption, [match], origin),
  forLinks,
);
const impact = new ImpactReport();
const [tally, intent, familiarity] = [h("div"), h("div"), h("div")];
const views = new Tabs(
  {
    tally: ["Tally", tally],
    intent: ["Encounters", intent],
    familiarity: ["Familiarity", familiarity],
    pictures: ["Pictures", pictures.element],
    compare: ["Compare", comparison.element],
    search: ["Search", search.element],
    impact: ["Impact", h("div", { class: "sections" }, impactForm(), impact.element)],
  },
  (view) => address.set({ view: view === "tally" ? null : view }),
);
const summary = h("div", { class: "sections" });
const stale = h("div", { class: "banner", role: "status" });
const detail = h("section", { class: "sections detail" });
const results = h("div", { class: "results" }, views.elements);
const side = h("aside", { class: "side" }, h("div", { class: "panel sections" }, detail, examples.element));
const runButton = h("button", { class: "primary" }, "Run survey");
const nothingYet = h("div", { class: "results" });

async function run() {
  const job = await watcher.start({ ...settings.levels, extras: settings.extras });
  if (!job) return;
  pictures.watcher.cancel();
  address.set({ job, heat: null, heatmap: null, ...(needsSurvey() ? {} : { view: null }) });
}

function needsSurvey() {
  return !["search", "impact"].includes(views.current);
}

function impactForm() {
  const input = h("input", { value: address.query.get("against") ?? "HEAD", required: true, spellcheck: "false" });
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const against = input.value.trim();
    // A git hash has 40 or 64 digits, or is cut far shorter than a library's.
    const old = /^[0-9a-f]{32}$/.test(against) ? { library: against } : { revision: against };
    const id = await impact.watcher.start({ kind: "impact", ...settings.levels, old });
    if (id) address.set({ impact: id, against });
  };
  const label = h("label", { class: "check" }, "Changes since the git revision or library hash", input);
  return h("form", { class: "row", onsubmit }, label, h("button", { class: "primary" }, "Compare"));
}

/**
 * @param {string} name
 * @param {number} [bar] whose examples to show; -1 is the last
 */
function select(name, bar) {
  address.set({ figure: name }, "replace");
  examples.clear();
  const bars = [...detail.querySelectorAll(".bars [role=button]")];
  if (bar !== undefined) bars.at(bar)?.dispatchEvent(new Event("click"));
}

/** @param {import("./types.js").Job | null} job */
function showSurvey(job) {
  /** @type {Survey | null} */
  const result = job?.result?.seeds_done ? job.result : null;
  if (job && result) {
    fill(tally, tallyView(result, select, pick));
    fill(intent, intentView(result, select));
    fill(familiarity, familiarityView(result, pick));
    pictures.show(result);
    comparison.show(result);
  }
  if (result !== survey) examples.clear();
  [survey, detailed] = [result, null];
  const links = job && result && h("div", { class: "row" }, downloadLinks(job, ["json", "csv"]));
  fill(
    summary,
    result && h("small", {}, `${many(result.levels, "level")} of library ${result.library.slice(0, 8)}`),
    links,
  );
  lay();
}

function lay() {
  const waiting = !survey && needsSurvey();
  results.hidden = waiting;
  nothingYet.hidden = !waiting;
  side.hidden = waiting || views.current === "impact";
  detail.hidden = !["tally", "intent", "compare"].includes(views.current);
  const [title, words] = !recipes?.length
    ? ["There is no recipe to survey", "Add one in the library, under Recipes."]
    : watcher.job?.state === "running"
      ? ["Surveying…", "You can go on painting in another tab."]
      : ["What do many seeds contain?", "Choose the levels on the left and run a survey."];
  fill(nothingYet, recipes && emptyState(title, h("p", {}, words)));
  const outdated = survey && today && survey.library !== today && needsSurvey();
  fill(stale, outdated && ["The library has changed since this survey.", button("Run it again", run)]);
  const asked = address.query.get("figure") ?? "";
  const name = survey && figureOf(survey, asked) ? asked : `kind.${Object.keys(survey?.kinds ?? {})[0]}`;
  if (survey && name !== detailed) fill(detail, figureDetail(survey, name, pick));
  detailed = survey && name;
}

function render() {
  const { query } = address;
  if (recipes) settings.show(recipes);
  runButton.disabled = !recipes?.length;
  views.show(query.get("view"));
  if (views.current !== shownView) examples.clear();
  shownView = views.current;
  watcher.follow(query.get("job"));
  pictures.watcher.follow(query.get("heatmap"));
  search.watcher.follow(query.get("find"));
  impact.watcher.follow(query.get("impact"));
  lay();
}

const reload = lane(
  () => Promise.all([get("recipes"), get("figures").catch(() => ({ items: [] }))]),
  ([listed, figures]) => {
    const all = /** @type {import("../lib/types.js").Recipe[]} */ (listed.items);
    recipes = all;
    search.names = figures.items;
    const { query } = address;
    const first = all.find(({ id }) => id === "garrison") ?? all[0];
    address.set({ recipe: query.get("recipe") ?? first?.id ?? null, seeds: query.get("seeds") ?? "1..200" }, "replace");
    render();
  },
  (error) => toast(messageOf(error), { failed: true }),
);

/** @param {SubmitEvent} event */
function onsubmit(event) {
  event.preventDefault();
  run();
}

search.input.value = address.query.get("where") ?? "";
fill(byId("page-bar"), views.bar);
fill(
  byId("app"),
  h("form", { class: "settings sections", onsubmit }, settings.element, runButton, watcher.element, summary),
  h("div", { class: "stage" }, stale, nothingYet, results),
  side,
);
watchLibrary((library) => {
  today = library;
  reload();
});
