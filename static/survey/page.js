// The survey page. Its address holds the settings and the ids of its jobs, so a reload finds them again.
import { Address } from "../lib/address.js";
import { get, messageOf } from "../lib/api.js";
import { lane } from "../lib/lane.js";
import { carryRecipe } from "../lib/navigation.js";
import { toast } from "../lib/ui/dialogs.js";
import { button, byId, fill, h } from "../lib/ui/dom.js";
import { Tabs } from "../lib/ui/tabs.js";
import { watchLibrary } from "../lib/watch.js";
import { asSettings, Examples } from "./examples.js";
import { ImpactForm } from "./impact-form.js";
import { downloadLinks, JobWatcher } from "./job.js";
import { JobList } from "./job-list.js";
import { Settings } from "./settings.js";
import { CompareView } from "./views/compare-view.js";
import { familiarityView } from "./views/familiarity-view.js";
import { ImpactReport } from "./views/impact-report.js";
import { intentView } from "./views/intent-view.js";
import { PicturesView } from "./views/pictures-view.js";
import { playtestView } from "./views/playtest-view.js";
import { MOST_MATCHES, SearchView } from "./views/search-view.js";
import { figureDetail, tallyView } from "./views/tally-view.js";
import { figureOf, levelsText, many, number } from "./words.js";

/** @typedef {import("./types.js").Survey} Survey */

/** @type {import("../lib/types.js").Recipe[] | null} */
let recipes = null;
/** @type {string[]} */
let heroes = [];
let today = "";
/** @type {Survey | null} */
let survey = null;
/** @type {string | null} */
let detailed = null;
let shownView = "";

/** @type {Examples["show"]} */
const showPicked = (caption, ...rest) => {
  examples.show(caption, ...rest);
  address.set({ picked: caption }, "replace");
};

/** @type {import("./types.js").Pick} */
const pick = (caption, chosen, mark, all) =>
  survey &&
  showPicked(caption, chosen, survey, mark, all && all.levels > chosen.length ? lister(survey, all) : undefined);

/** @type {import("./views/playtest-view.js").PickFor} */
const pickFor = (persona, fromTop) => (caption, chosen, mark) =>
  survey && showPicked(caption, chosen, { ...survey, persona, fromTop }, mark);

const address = new Address(render);
const settings = new Settings(address);
const examples = new Examples();
const watcher = new JobWatcher(showSurvey);
const pictures = new PicturesView(address, pick, () => {
  address.set({ extra: [...new Set([...settings.extras, "metrics"])] }, "glide");
  run();
});
const comparison = new CompareView(address, select);
const search = new SearchView(
  () => ({ ...settings.request, personas: settings.personas }),
  (find, question) => remember({ find, ...question }),
  (caption, match, origin) => examples.show(caption, [match], origin),
);
const impact = new ImpactReport();
const impactForm = new ImpactForm(async (against, old) => {
  const id = await impact.watcher.start({ kind: "impact", ...settings.request, old });
  if (id) remember({ impact: id, against });
});
const jobs = new JobList(openJob, () => {
  for (const each of [watcher, pictures.watcher, search.watcher, impact.watcher]) {
    if (each.job && !jobs.jobs.some(({ id }) => id === each.id)) each.verify();
  }
  lay();
});
const [tally, intent, familiarity, playtest] = [h("div"), h("div"), h("div"), h("div")];
const views = new Tabs(
  {
    tally: ["Tally", tally],
    intent: ["Encounters", intent],
    familiarity: ["Familiarity", familiarity],
    playtest: ["Playtest", playtest],
    pictures: ["Pictures", pictures.element],
    compare: ["Compare", comparison.element],
    search: ["Search", search.element],
    impact: ["Impact", h("div", { class: "sections" }, impactForm.element, impact.element)],
    jobs: ["Jobs", jobs.element],
  },
  (view) => address.set({ view: view === "tally" ? null : view, picked: null }),
);
const summary = h("div", { class: "sections" });
const stale = h("div", { class: "banner", role: "status" });
const detail = h("section", { class: "sections detail" });
const results = h("div", { class: "results" }, views.elements);
const side = h("aside", { class: "side" }, h("div", { class: "panel sections" }, detail, examples.element));
const runButton = h("button", { class: "primary", disabled: true }, "Run survey");
const invitation = h("div");
const jobsLink = button("", () => address.set({ view: "jobs" }));
const nothingYet = h("div", { class: "results" }, h("div", { class: "empty" }, invitation, jobsLink));

/**
 * Searches the survey's own levels, whatever the settings and the library have become.
 * @param {Survey} of
 * @param {import("./types.js").Selection} all
 */
function lister({ recipe, seeds, depths, options, library, personas = [] }, { where, levels }) {
  const limit = Math.min(levels, MOST_MATCHES);
  const list = async () => {
    const depth = `${depths[0]}..${depths.at(-1)}`;
    const body = { kind: "find", recipe, seeds, depth, options, library, personas, where, limit };
    address.set({ view: "search" }, "glide");
    const find = await search.watcher.start(body);
    if (find) remember({ find, where, limit });
  };
  return button(limit < levels ? `List the first ${number(limit)}` : `List all ${number(levels)}`, list);
}

async function run() {
  const job = await watcher.start({ ...settings.request, extras: settings.extras, personas: settings.personas });
  if (!job) return;
  pictures.watcher.cancel();
  remember({ job, with: null, heat: null, heatmap: null, picked: null, ...(needsSurvey() ? {} : { view: null }) });
}

/**
 * A job that has started is one step for Back, together with the edits of the settings that led to it.
 * @param {Record<string, string | number | null>} changes
 */
function remember(changes) {
  address.set({ ...changes, seeds: settings.request.seeds ?? null }, "glide");
  address.settle();
  jobs.refresh();
}

/**
 * Shows a job beside the settings that it had.
 * @param {import("./types.js").Job} job
 */
function openJob(job) {
  const { id, kind, recipe, seeds, depths } = job;
  if (kind === "saved-survey") return address.set({ with: id, view: "compare" });
  const isEvery = depths.length === recipes?.find((each) => each.id === recipe)?.depths;
  const depth = isEvery ? null : [...new Set([depths[0], depths.at(-1)])].join("..");
  const levels = {
    recipe,
    seeds: seeds.includes("..") ? seeds : `${seeds}..${seeds}`,
    depth,
    set: asSettings(job.options),
    persona: job.personas ?? [],
  };
  const [heat = null] = job.heat ?? [];
  if (kind === "find")
    address.set({ ...levels, view: "search", find: id, where: job.where ?? "", limit: job.limit ?? null });
  else if (kind === "impact")
    address.set({ ...levels, view: "impact", impact: id, against: job.old?.slice(0, 8) ?? null });
  else
    address.set({
      ...levels,
      view: heat && "pictures",
      job: id,
      extra: job.extras ?? [],
      with: null,
      heat,
      heatmap: heat && id,
    });
}

function needsSurvey() {
  return !["search", "impact", "jobs"].includes(views.current);
}

/**
 * Whether the settings on the left ask for other levels than a job's.
 * @param {import("./types.js").Heading} job
 */
function isForOtherLevels(job) {
  const { recipe, seeds, depth, set } = settings.request;
  const last = recipes?.find(({ id }) => id === recipe)?.depths;
  /** @param {string} range */
  const ends = (range) => String([...new Set(range.split(/(?<=\d) *(?:\.\.|-|–) */).map((end) => end.trim()))]);
  const keys = set.map((each) => each.split("=")[0].trim());
  const isSameOption = (/** @type {string} */ each) =>
    asSettings(job.options).some((line) => bare(line) === bare(each));
  const bare = (/** @type {string} */ line) => line.replace(/[\s"']/g, "");
  return (
    recipe !== job.recipe ||
    String(settings.personas) !== String(job.personas ?? []) ||
    ends(seeds ?? "") !== ends(job.seeds) ||
    ends(depth ?? `1..${last}`) !== ends(`${job.depths[0]}..${job.depths.at(-1)}`) ||
    new Set(keys).size !== Object.keys(job.options).length ||
    !set.every(isSameOption)
  );
}

/**
 * @param {string} name
 * @param {number} [bar] whose examples to show; -1 is the last
 */
function select(name, bar) {
  address.set({ figure: name, picked: null }, "replace");
  examples.clear();
  // On a phone it lies below all the tables.
  detail.scrollIntoView({ block: "nearest" });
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
    fill(playtest, playtestView(result, pickFor, address));
    pictures.show(result);
  }
  if (result !== survey) examples.clear();
  [survey, detailed] = [result, null];
  const links = job && result && h("div", { class: "row" }, downloadLinks(job, ["json", "csv"]));
  fill(
    summary,
    result &&
      h("small", {}, `${many(result.levels, "level")} of library ${result.library.slice(0, 8)}: ${levelsText(result)}`),
    links,
  );
  lay();
}

function lay() {
  const waiting = !survey && needsSurvey();
  results.hidden = waiting;
  nothingYet.hidden = !waiting;
  side.hidden = waiting || ["impact", "jobs"].includes(views.current);
  detail.hidden = !["tally", "intent", "compare"].includes(views.current);
  const [title, words] = !recipes?.length
    ? ["There is no recipe to survey", "Add one in the library, under Recipes."]
    : watcher.job?.state === "running"
      ? ["Surveying…", "You can go on painting in another tab."]
      : ["What do many seeds contain?", "Choose the levels and run a survey."];
  fill(invitation, recipes && [h("h2", {}, title), h("p", {}, words)]);
  jobsLink.hidden = !jobs.jobs.length;
  jobsLink.textContent = `Earlier and running jobs (${jobs.jobs.length})`;
  const shown = needsSurvey() ? survey : null;
  const note =
    shown &&
    [
      watcher.job?.outdated && "Another version of Undercroft made this survey, so its seeds may open other levels.",
      isForOtherLevels(shown) && `This survey is of ${levelsText(shown)}, not of the settings as they are now.`,
      today && shown.library !== today && "The library has changed since this survey.",
    ].find(Boolean);
  if (stale.firstChild?.textContent !== (note || undefined))
    fill(stale, note && [h("span", {}, note), button("Run it again", run)]);
  if (survey && watcher.job && views.current === "compare") comparison.show(watcher.job, jobs.jobs);
  const asked = address.query.get("figure") ?? "";
  const name = survey && figureOf(survey, asked) ? asked : `kind.${Object.keys(survey?.kinds ?? {})[0]}`;
  if (survey && name !== detailed) fill(detail, figureDetail(survey, name, pick));
  detailed = survey && name;
  pickAsAddressed();
}

/** A bar or a cell goes by its label, which is also the caption of its examples. */
function pickAsAddressed() {
  const label = address.query.get("picked");
  if (!label) return;
  const marks = document.querySelectorAll(`.chart [role=button][aria-label="${CSS.escape(label)}"]`);
  const shown = [...marks].filter((each) => !each.closest("[hidden]"));
  if (!shown.some((each) => each.classList.contains("picked"))) shown[0]?.dispatchEvent(new Event("click"));
}

function render() {
  const { query } = address;
  if (recipes) settings.show(recipes, heroes);
  runButton.disabled = !recipes?.length;
  carryRecipe(query.get("recipe"));
  views.show(query.get("view"));
  if (views.current !== shownView) examples.clear();
  shownView = views.current;
  watcher.follow(query.get("job"));
  pictures.watcher.follow(query.get("heatmap"));
  search.follow(query);
  impactForm.show(query.get("against"));
  impact.watcher.follow(query.get("impact"));
  lay();
}

const reload = lane(
  () => Promise.all([get("recipes"), get("figures").catch(() => ({ items: [] })), get("vocabulary")]),
  ([listed, figures, vocabulary]) => {
    heroes = vocabulary.heroes;
    const all = /** @type {import("../lib/types.js").Recipe[]} */ (listed.items);
    recipes = all;
    search.names = figures.items;
    const { query } = address;
    const first = all.find(({ is_first }) => is_first);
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

fill(byId("page-bar"), views.bar);
fill(
  byId("app"),
  h("form", { class: "settings sections", onsubmit }, settings.element, runButton, watcher.element, summary),
  h("div", { class: "stage" }, stale, nothingYet, results),
  side,
);
// Some charts come later, from jobs of their own.
new MutationObserver(pickAsAddressed).observe(results, { childList: true, subtree: true });
watchLibrary((library) => {
  today = library;
  reload();
  impactForm.refresh();
});
