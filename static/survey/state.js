// The survey page's state is one immutable value, which its address holds. Each transition returns a new one.

/** @import { Job } from "./types.js" */
/** @typedef {Readonly<Record<typeof TEXTS[number], string | null> & Record<typeof LISTS[number], string[]>>} State */

// These are the keys of the address. `job`, `with`, `heatmap`, `find`, `impact` and `tune` hold the ids of jobs.
// `aim` holds a tune's targets as JSON if they are not the file's, and `sample` its seeds.
const TEXTS = /** @type {const} */ ([
  ...["recipe", "seeds", "branch", "depth", "view"],
  ...["job", "figure", "picked", "played", "with"],
  ...["heat", "heatmap", "x", "y"],
  ...["find", "where", "limit", "impact", "against"],
  ...["tune", "aim", "sample"],
]);
const LISTS = /** @type {const} */ (["set", "extra", "persona", "play", "knob"]);

/** @type {(query: URLSearchParams) => State} */
export function stateOf(query) {
  const texts = TEXTS.map((key) => [key, query.get(key)]);
  const lists = LISTS.map((key) => [key, Object.freeze(query.getAll(key))]);
  return Object.freeze(Object.fromEntries([...texts, ...lists]));
}

/** Whether the open tab shows the survey, and not a job of its own or the list of jobs. */
export const showsSurvey = (/** @type {State} */ { view }) =>
  !["search", "impact", "tune", "jobs"].includes(view ?? "");

/** Returns the seeds as a range. On this page, a lone number is a count of seeds. */
export const seedRange = (/** @type {State} */ { seeds }) => seeds?.replace(/^\s*(\d+)\s*$/, "1..$1") ?? null;

/** @type {(value: unknown) => string} */
function asToml(value) {
  if (Array.isArray(value)) return `[${value.map(asToml)}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, each]) => `${JSON.stringify(key)}=${asToml(each)}`);
  return `{${pairs}}`;
}

/** Writes a job's options as the lines that an address holds. */
export const asSettings = (/** @type {Record<string, unknown>} */ options) =>
  Object.entries(options).map(([key, value]) => `${key}=${asToml(value)}`);

/** @type {(state: State, firstRecipe: string | null) => State} */
export const withDefaults = (state, firstRecipe) => ({
  ...state,
  recipe: state.recipe ?? firstRecipe,
  seeds: state.seeds ?? "1..200",
});

/**
 * The branch, the depth, the options, and a tune's targets and knobs belong to the old recipe, so they are dropped.
 * @type {(state: State, recipe: string) => State}
 */
export const chooseRecipe = (state, recipe) => ({
  ...state,
  recipe,
  branch: null,
  depth: null,
  set: [],
  aim: null,
  knob: [],
});

/**
 * It is the same recipe under another id, so everything stays.
 * @type {(state: State, recipe: string) => State}
 */
export const followRename = (state, recipe) => ({ ...state, recipe });

/**
 * The depth counts within the branch, so it is dropped.
 * @type {(state: State, branch: string) => State}
 */
export const chooseBranch = (state, branch) => ({ ...state, branch: branch || null, depth: null });

/** @type {(state: State, seeds: string) => State} */
export const typeSeeds = (state, seeds) => ({ ...state, seeds });

/** @type {(state: State, depth: string) => State} */
export const chooseDepth = (state, depth) => ({ ...state, depth: depth || null });

/** @type {(state: State, text: string) => State} */
export const typeOptions = (state, text) => ({ ...state, set: text.split("\n").filter((line) => line.trim()) });

/** @type {(state: State, list: "extra" | "persona" | "play", id: string, isOn: boolean) => State} */
export const tick = (state, list, id, isOn) => ({
  ...state,
  [list]: isOn ? [...new Set([...state[list], id])] : state[list].filter((each) => each !== id),
});

/** @type {(state: State, view: string) => State} */
export const openView = (state, view) => ({ ...state, view: view === "tally" ? null : view, picked: null });

/** @type {(state: State, figure: string, picked?: string) => State} */
export const chooseFigure = (state, figure, picked) => ({ ...state, figure, picked: picked ?? null });

/**
 * Shows the example levels of the bar, cell or link that has this caption.
 * @type {(state: State, caption: string) => State}
 */
export const pick = (state, caption) => ({ ...state, picked: caption });

/** @type {(state: State, played: string) => State} */
export const choosePersona = (state, played) => ({ ...state, played, picked: null });

/** @type {(state: State, axis: "x" | "y", figure: string) => State} */
export const chooseAxis = (state, axis, figure) => ({ ...state, [axis]: figure, picked: null });

/** @type {(state: State, heat: string, job: string | null) => State} */
export const showHeatMap = (state, heat, job) => ({ ...state, heat: heat || null, heatmap: job, picked: null });

/** @type {(state: State, job: string) => State} */
export const compareWith = (state, job) => ({ ...state, with: job || null });

/**
 * Drops all that belonged to the survey before: its baseline, its heat map and what was picked in it.
 * @type {(state: State, job: string) => State}
 */
export const showSurvey = (state, job) => ({
  ...showHeatMap(state, "", null),
  seeds: seedRange(state),
  view: showsSurvey(state) ? state.view : null,
  job,
  with: null,
});

/** @type {(state: State, job: string, question: {where?: string, limit?: number}) => State} */
export const showSearch = (state, job, { where = "", limit }) => ({
  ...openView(state, "search"),
  seeds: seedRange(state),
  find: job,
  where,
  limit: limit ? String(limit) : null,
});

/** @type {(state: State, job: string, against: string | null) => State} */
export const showImpact = (state, job, against) => ({
  ...openView(state, "impact"),
  seeds: seedRange(state),
  impact: job,
  against,
});

/** @type {(state: State, aim: string | null) => State} */
export const aimAt = (state, aim) => ({ ...state, aim });

/** @type {(state: State, knob: string[]) => State} */
export const chooseKnobs = (state, knob) => ({ ...state, knob });

/** @type {(state: State, sample: string) => State} */
export const typeTuneSeeds = (state, sample) => ({ ...state, sample: sample || null });

/** @type {(state: State, job: string) => State} */
export const showTune = (state, job) => ({ ...openView(state, "tune"), tune: job });

/** @type {(state: State) => State} */
export const discardTune = (state) => ({ ...state, tune: null });

/**
 * The file now has the tune's targets and options, and they would hide a later edit if the address kept them.
 * @type {(state: State) => State}
 */
export const acceptTune = (state) => ({
  ...state,
  aim: null,
  set: state.set.filter((line) => /^\s*(flags|visit)\s*=/.test(line)),
});

/** @type {(state: State, job: Job) => State} */
function openTune(state, { id, recipe, seeds, options: { targets, ...options }, knobs = [] }) {
  const aim = targets ? JSON.stringify(targets) : null;
  return showTune({ ...chooseRecipe(state, recipe), set: asSettings(options), aim, knob: knobs, sample: seeds }, id);
}

/**
 * Shows a job of the list beside the settings that it had. A saved survey can only be compared with.
 * @param {State} state
 * @param {Job} job
 * @param {number} [depthCount] how many depths the job's recipe has, or its branch
 * @returns {State}
 */
export function openJob(state, job, depthCount) {
  const { id, kind, recipe, seeds, depths } = job;
  if (kind === "saved-survey") return compareWith(openView(state, "compare"), id);
  if (kind === "tune") return openTune(state, job);
  const settled = {
    ...state,
    recipe,
    seeds: seeds.includes("..") ? seeds : `${seeds}..${seeds}`,
    branch: job.branch ?? null,
    depth: depths.length === depthCount ? null : [...new Set([depths[0], depths.at(-1)])].join(".."),
    set: asSettings(job.options),
    persona: job.personas ?? [],
    play: job.personas && job.plays !== "runs" && !job.branch && depths.length === depthCount ? ["fresh"] : [],
  };
  if (kind === "find") return showSearch(settled, id, job);
  if (kind === "impact") return showImpact(settled, id, job.old?.slice(0, 8) ?? null);
  const [heat] = job.heat ?? [];
  const surveyed = { ...showSurvey(settled, id), extra: job.extras ?? [] };
  return heat ? showHeatMap(openView(surveyed, "pictures"), heat, id) : openView(surveyed, "tally");
}
