// The survey page is drawn from its state, which the address holds, and from the server's answers.
import { Address } from "../lib/address.js";
import { get } from "../lib/api.js";
import { lane } from "../lib/lane.js";
import { carryRecipe } from "../lib/navigation.js";
import { Question } from "../lib/question.js";
import { latestRecipeId } from "../lib/renames.js";
import { toastError } from "../lib/ui/dialogs.js";
import { button, byId, fill, form, h } from "../lib/ui/dom.js";
import { readMore } from "../lib/ui/help.js";
import { Tabs } from "../lib/ui/tabs.js";
import { watchLibrary } from "../lib/watch.js";
import {
  asksForOtherLevels,
  baselineOf,
  depthCountOf,
  levelsAskedFor,
  levelsCounted,
  playersAskedFor,
  playersCounted,
} from "./derived.js";
import { Examples } from "./examples.js";
import { ImpactForm } from "./impact-form.js";
import { downloadLinks, JobWatcher } from "./job.js";
import { JobList } from "./job-list.js";
import { Part } from "./part.js";
import { Settings } from "./settings.js";
import * as transitions from "./state.js";
import { TuneView } from "./tune/tune-view.js";
import { CompareView } from "./views/compare-view.js";
import { familiarityView } from "./views/familiarity-view.js";
import { ImpactReport } from "./views/impact-report.js";
import { intentView } from "./views/intent-view.js";
import { densityView, heatView } from "./views/pictures-view.js";
import { playtestView } from "./views/playtest-view.js";
import { SearchView } from "./views/search-view.js";
import { figureDetail, tallyView } from "./views/tally-view.js";
import { figureOf, levelsText, MOST_MATCHES, many } from "./words.js";

/** @import { State } from "./state.js" */
/** @import { Survey } from "./types.js" */

/** @type {import("./types.js").Library | null} This is null until the server has answered. */
let library = null;

const address = new Address(render);
const currentState = () => transitions.stateOf(address.query);
/** @type {import("./types.js").Action} */
function action(transition, how) {
  return (...details) => address.set(transition(currentState(), ...details), how);
}
const pick = action(transitions.pick, "replace");
/** @type {() => Survey | null} */
const currentSurvey = () => (surveyJob.job?.result?.seeds_done ? surveyJob.job.result : null);

const [surveyJob, heatJob, searchJob] = [new JobWatcher(draw), new JobWatcher(draw), new JobWatcher(draw)];
const pickable = Array.from({ length: 8 }, () => new Part({ class: "sections" }, pick));
const [tally, intent, familiarity, playtest, heat, density, matches, detail] = pickable;
const summary = new Part({ class: "sections" });
const invitation = new Part();
const banner = new Part({ class: "banner", role: "status" });
const settings = new Settings(action);
const examples = new Examples(listLevels);
const comparison = new CompareView(action(transitions.compareWith, "step"), chooseFigure);
const search = new SearchView(searchJob, matches, (question, refused) => {
  const state = currentState();
  startSearch({ ...levelsAskedFor(state), ...playersAskedFor(state) }, question, refused);
});
const impact = new ImpactReport();
const impactForm = new ImpactForm(async (against, old) => {
  const id = await impact.watcher.start({ kind: "impact", ...levelsAskedFor(currentState()), old });
  if (id) showStarted((state) => transitions.showImpact(state, id, against));
});
const tuning = new TuneView(action, showStarted, draw);
const jobs = new JobList(
  (job) => action(transitions.openJob, "step")(job, depthCountOf(library?.recipes ?? [], job)),
  () => {
    for (const each of [surveyJob, heatJob, searchJob, impact.watcher, tuning.watcher]) {
      if (each.job && !jobs.jobs.some(({ id }) => id === each.id)) each.verify();
    }
    draw();
  },
);
const openView = action(transitions.openView, "step");
const views = new Tabs(
  {
    tally: ["Tally", tally.element, "manual/surveys#figures"],
    intent: ["Encounters", intent.element, "manual/surveys#what-else-a-survey-holds"],
    familiarity: ["Familiarity", familiarity.element, "manual/surveys#familiarity"],
    playtest: ["Playtest", playtest.element, "manual/playtest#in-surveys"],
    pictures: ["Pictures", h("div", { class: "pictures" }, heat.element, density.element), "manual/surveys#heat"],
    compare: ["Compare", comparison.element, "manual/surveys#comparing"],
    search: ["Search", search.element, "manual/surveys#finding-seeds"],
    impact: [
      "Impact",
      h("div", { class: "sections" }, impactForm.element, impact.element),
      "manual/surveys#which-levels-an-edit-changes",
    ],
    tune: ["Tune", tuning.element, "manual/tuning#in-the-workbench"],
    jobs: ["Jobs", jobs.element, "manual/surveys#rest"],
  },
  openView,
);
const results = h("div", { class: "results" }, views.elements);
const side = h("aside", { class: "side" }, h("div", { class: "panel sections" }, detail.element, examples.element));
const runButton = h("button", { class: "primary", disabled: true }, "Run survey");
const jobsLink = button("", () => openView("jobs"));
const nothingYet = h(
  "div",
  { class: "results" },
  h("div", { class: "empty" }, invitation.element, jobsLink, readMore("manual/surveys")),
);

/**
 * A job that has started is one step for Back, together with the edits of the settings that led to it.
 * @param {(state: State) => State} transition
 */
function showStarted(transition) {
  action(transition, "glide")();
  address.settle();
  jobs.refresh();
}

async function startSurvey() {
  const asked = currentState();
  const players = { ...playersAskedFor(asked), targets: asked.play.includes("targets") };
  const id = await surveyJob.start({ ...levelsAskedFor(asked), extras: asked.extra, ...players });
  if (!id) return;
  heatJob.cancel();
  showStarted((state) => transitions.showSurvey(state, id));
}

/**
 * @param {object} levels
 * @param {import("./types.js").Question} question
 * @param {(error: import("../lib/api.js").ApiError) => void} [refused]
 */
async function startSearch(levels, question, refused) {
  const id = await searchJob.start({ kind: "find", ...levels, ...question }, { refused });
  if (id) showStarted((state) => transitions.showSearch(state, id, question));
}

/**
 * Searches the survey's own levels, whatever the settings and the library have become.
 * @param {import("./types.js").Selection} all
 */
function listLevels({ where, levels }) {
  const survey = currentSurvey();
  if (!survey) return;
  action(transitions.openView, "glide")("search");
  // A search that reaches its limit says that there may be more, so the limit leaves room for one.
  const limit = Math.min(levels + 1, MOST_MATCHES);
  startSearch({ ...levelsCounted(survey), ...playersCounted(survey) }, { where, limit });
}

/** Each heat map is a job of its own, over the survey's levels. An empty name clears it. */
async function startHeatMap(/** @type {string} */ name) {
  const survey = currentSurvey();
  if (!name) await heatJob.cancel();
  const id = name && survey ? await heatJob.start({ ...levelsCounted(survey), heat: [name] }) : null;
  if (id || !name) action(transitions.showHeatMap, "replace")(name, id);
}

function surveyWithMetrics() {
  action(transitions.tick, "glide")("extra", "metrics", true);
  startSurvey();
}

/** @type {import("./types.js").ChooseFigure} */
function chooseFigure(name, picked) {
  action(transitions.chooseFigure, "replace")(name, picked);
  // On a phone, the figure's chart lies below all the tables.
  detail.element.scrollIntoView({ block: "nearest" });
}

/** @type {(state: State, survey: Survey) => void} */
function drawSurvey(state, survey) {
  tally.show([survey], (offer) => tallyView(survey, chooseFigure, offer));
  intent.show([survey], () => intentView(survey, chooseFigure));
  familiarity.show([survey], (offer) => familiarityView(survey, offer));
  playtest.show([survey, state.played], (offer) =>
    playtestView(survey, state.played, action(transitions.choosePersona, "replace"), offer),
  );
  heat.show([survey, state.heat, heatJob.job?.result], (offer) =>
    heatView(survey, state.heat, heatJob, startHeatMap, offer),
  );
  density.show([survey, state.x, state.y], (offer) =>
    densityView(survey, state, action(transitions.chooseAxis, "replace"), surveyWithMetrics, offer),
  );
  const figure = state.figure && figureOf(survey, state.figure) ? state.figure : `kind.${Object.keys(survey.kinds)[0]}`;
  detail.show([survey, figure], (offer) => figureDetail(survey, figure, offer));
  const { job } = surveyJob;
  if (job && views.current === "compare") comparison.show(job, jobs.jobs, baselineOf(state, job, jobs.jobs));
}

/** @type {(state: State, survey: Survey) => string | undefined} */
function reasonToRunAgain(state, survey) {
  if (surveyJob.job?.outdated)
    return "Another version of Undercroft made this survey, so its seeds may open other levels.";
  if (library && asksForOtherLevels(state, survey, depthCountOf(library.recipes, state)))
    return `This survey is of ${levelsText(survey)}, not of the settings as they are now.`;
  if (library?.hash && survey.library !== library.hash) return "The library has changed since this survey.";
}

function drawInvitation() {
  const [title, words] = !library?.recipes.length
    ? ["There is no recipe to survey", "Add one in the library, under Recipes."]
    : surveyJob.job?.state === "running"
      ? ["Surveying…", "You can go on painting in another tab."]
      : ["What do many seeds contain?", "Choose the levels and run a survey."];
  invitation.show([library, title], () => library && [h("h2", {}, title), h("p", {}, words)]);
  jobsLink.hidden = !jobs.jobs.length;
  jobsLink.textContent = `Earlier and running jobs (${jobs.jobs.length})`;
}

/** Shows the sample that the state names, if a visible part offers it, and marks its bar or cell. */
function drawPicked(/** @type {string} */ caption) {
  const part = pickable.find(({ element, samples }) => samples.has(caption) && !element.closest("[hidden]"));
  const sample = part?.samples.get(caption);
  examples.show(sample, sample?.origin ?? currentSurvey());
  document.querySelector(".chart .picked")?.classList.remove("picked");
  part?.element.querySelector(`.chart [aria-label="${CSS.escape(caption)}"]`)?.classList.add("picked");
}

/** Draws the page, whenever the state changes or the server says something new. */
function draw() {
  const [state, survey, { job }] = [currentState(), currentSurvey(), surveyJob];
  views.show(state.view);
  if (library) settings.show(state, library);
  runButton.disabled = !library?.recipes.length;
  const isWaiting = !survey && transitions.showsSurvey(state);
  results.hidden = isWaiting;
  nothingYet.hidden = !isWaiting;
  side.hidden = isWaiting || ["impact", "tune", "jobs"].includes(views.current);
  detail.element.hidden = !["tally", "intent", "compare"].includes(views.current);
  drawInvitation();
  if (survey) drawSurvey(state, survey);
  summary.show([survey], () => {
    if (!job || !survey) return null;
    const about = `${many(survey.levels, "level")} of library ${survey.library.slice(0, 8)}: ${levelsText(survey)}`;
    return [h("small", {}, about), h("div", { class: "row" }, downloadLinks(job, ["json", "csv"]))];
  });
  const reason = survey && transitions.showsSurvey(state) && reasonToRunAgain(state, survey);
  banner.show([reason], () => reason && [h("span", {}, reason), button("Run it again", startSurvey)]);
  search.show(state, library?.figures ?? []);
  impactForm.show(state.against);
  if (library?.recipes.length && views.current === "tune") tuning.show(state, library);
  drawPicked(state.picked ?? "");
}

/** @type {Question<string, string>} What has become of a recipe that the library lacks. */
const successor = new Question(latestRecipeId, render);

/** Gives the id that a recipe has been renamed to, once the server has told. */
function newIdOf(/** @type {string | null} */ recipe) {
  const isKnown = (/** @type {unknown} */ id) => library?.recipes.some((each) => each.id === id);
  if (!library || !recipe || isKnown(recipe)) return null;
  successor.ask(recipe, library.hash);
  return isKnown(successor.current?.value) ? successor.current?.value : null;
}

/** Follows the recipe and the jobs that the state names, and draws the page. */
function render() {
  const newId = newIdOf(currentState().recipe);
  if (newId) action(transitions.followRename, "replace")(newId);
  const state = currentState();
  carryRecipe(state.recipe);
  surveyJob.follow(state.job);
  heatJob.follow(state.heatmap);
  searchJob.follow(state.find);
  impact.watcher.follow(state.impact);
  tuning.watcher.follow(state.tune);
  draw();
}

const loadLibrary = lane(
  () => Promise.all([get("state"), get("recipes"), get("figures").catch(() => ({ items: [] })), get("vocabulary")]),
  ([served, recipes, figures, vocabulary]) => {
    library = {
      hash: served.library,
      recipes: recipes.items,
      figures: figures.items,
      heroes: vocabulary.hero_names,
    };
    action(transitions.withDefaults, "replace")(library.recipes.find(({ is_first }) => is_first)?.id ?? null);
    render();
  },
  (error) => toastError(error),
);

detail.element.classList.add("detail");
fill(byId("page-bar"), views.barWithHelp);
fill(
  byId("app"),
  form(
    startSurvey,
    { class: "settings sections rail" },
    settings.element,
    runButton,
    surveyJob.element,
    summary.element,
  ),
  h("div", { class: "stage" }, banner.element, nothingYet, results),
  side,
);
watchLibrary(() => {
  loadLibrary();
  impactForm.refresh();
});
