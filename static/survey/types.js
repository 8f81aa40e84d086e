// These types describe a job's results, as docs/surveys.md does, and what the page's parts pass to each other.

/** @typedef {{seed: string, depth: number, branch?: string}} Example */
/** @typedef {{total: number, mean: number, sd: number, min: number, max: number, none: number}} Spread */
/** @typedef {{from: number, to: number, levels: number, examples: Example[]}} Bar */
/** @typedef {Spread & {by_depth: Record<string, Spread>, by_branch?: Record<string, Spread>, histogram: Bar[]}} Figure */
/**
 * @typedef {object} Intent
 * @property {string | null} category
 * @property {number} eligible
 * @property {number} drawn
 * @property {number} placed
 * @property {number} required
 * @property {number} intended_share
 * @property {number} actual_share
 * @property {Record<string, number>} rejections
 * @property {string | null} commonest_rejection
 * @property {boolean} starved
 * @property {boolean} capped
 */
/** @typedef {{recipe: string, seeds: string, depths: number[], options: Record<string, unknown>, branch?: string | null, covers_branches?: boolean, personas?: string[], plays?: "runs" | "fresh", seeds_done: number}} Heading */
/** @typedef {{runs: number, traced: number, stopped: number, breaks: {text: string, runs: number, examples: Example[]}[]}} Traced */
/** @typedef {{width: number, height: number, cells: {at: [number, number], count: number, examples: Example[]}[]}} Heat */
/**
 * @typedef {object} Density
 * @property {string} x
 * @property {string} y
 * @property {[number, number]} widths
 * @property {{from: [number, number], levels: number, examples: Example[]}[]} cells
 */
/**
 * @typedef {object} Unique It says how often a thing with a `max_per_run` came in a run, and where.
 * @property {number} max_per_run
 * @property {number} share
 * @property {number} mean
 * @property {{count: number, runs: number, examples: Example[]}[]} counts
 * @property {Record<string, number>} by_depth
 * @property {Record<string, number>} by_branch
 */
/**
 * @typedef {object} Familiarity
 * @property {number} runs
 * @property {number | null} mean_first_repeat
 * @property {{depth: number | null, runs: number, examples: Example[]}[]} first_repeat
 * @property {Record<string, Record<string, number>>} seen
 */
/** @typedef {"kinds" | "things" | "categories" | "encounters" | "quadrants" | "drawn_rooms" | "pieces" | "machines" | "quests" | "events" | "rooms" | "clock" | "metrics" | "budgets" | "missed_budgets" | "play" | "plots"} Section */
/** @typedef {"alive" | "turns" | "damage" | "alert"} RunFigure */
/** @typedef {{runs: number, examples: Example[]}} SomeRuns */
/**
 * @typedef {object} RunEnds
 * @property {number} count
 * @property {number} failed
 * @property {Record<string, number>} outcomes
 * @property {{depth: number, percent: number, low: number, high: number, killers: Record<string, SomeRuns>}[]} alive
 */
/** @typedef {RunEnds & Record<Exclude<RunFigure, "alive">, {depth: number, mean: number, low: number, high: number}[]>} Runs */
/** @typedef {import("./curve-chart.js").Band & {persona: string, figure: RunFigure, met: boolean}} Target */
/**
 * @typedef {object} BranchRuns
 * @property {number} share
 * @property {(SomeRuns & import("../lib/places.js").Place)[]} stairs
 * @property {(SomeRuns & import("../lib/places.js").Place)[]} keys
 * @property {(SomeRuns & {levels: number})[]} lengths
 * @property {Record<string, number>} taken
 */
/**
 * @typedef {object} Played It says how one persona fared.
 * @property {Record<string, Record<string, {levels: number, examples: Example[]}>>} outcomes by depth
 * @property {Played["outcomes"]} [outcomes_by_branch]
 * @property {Runs} [runs]
 * @property {Record<string, {placed: number, seen: number, entered: number, fatal: number, examples: Example[]}>} encounters
 * @property {Record<string, Traced>} [plots]
 * @property {Heat} deaths
 * @property {Heat} footsteps
 */
/**
 * @typedef {object} SurveyParts
 * @property {string} library
 * @property {string[]} skipped
 * @property {string[]} extras
 * @property {number} levels
 * @property {{code: string, first: string, levels: number, examples: Example[]}[]} failures
 * @property {Record<string, Intent>} encounters
 * @property {{prefab: string, room: string, link: string | null, chances: number, telling: boolean}[]} unused
 * @property {Familiarity | null} familiarity
 * @property {Record<string, Unique>} [uniques]
 * @property {Record<string, Heat>} heat
 * @property {Density[]} density
 * @property {Record<string, Played>} [playtests]
 * @property {Target[]} [targets]
 * @property {Record<string, Figure | (Figure & BranchRuns)>} [branches]
 */
/** @typedef {Heading & SurveyParts & Record<Section, Record<string, Figure>>} Survey */
/** @typedef {Example & {figures: Record<string, number | null>, error?: string, replay?: string}} Match */
/**
 * @typedef {Example & {old: string | null, lost?: string[], gained?: string[], moved?: string[], differs?: string[],
 *   same_layout?: boolean, error?: string}} Change
 */
/**
 * @typedef {object} JobParts
 * @property {string} id
 * @property {string} kind
 * @property {string} at
 * @property {string} library
 * @property {string[]} [extras]
 * @property {string[]} [heat]
 * @property {string[]} [knobs]
 * @property {string} [where]
 * @property {number} [limit]
 * @property {string} [old] the hash of the library that an impact report starts from
 * @property {string} [name] that of the file that a saved survey came from
 * @property {"running" | "done" | "cancelled" | "failed"} state
 * @property {{done: number, total: number}} progress
 * @property {number} seconds
 * @property {{code: string, detail: string} | null} error
 * @property {boolean} [outdated] whether an upgrade may have changed its levels since
 * @property {any} so_far
 * @property {any} result
 */
/** @typedef {JobParts & Heading} Job */
/** @typedef {{recipe: string, options: Record<string, unknown>, library?: string, persona?: string, fromTop?: boolean}} Origin It says what examples were made with, and who played them. */
/** @typedef {{where: string, levels: number}} Selection It has the query for all the levels that some examples stand for. */
/** @typedef {{mark?: Rect, all?: Selection, origin?: Origin}} SampleDetails The `mark` is outlined on each picture. The `origin` is the survey unless it is given. */
/** @typedef {{caption: string, examples: Example[]} & SampleDetails} Sample */
/** @typedef {(caption: string, examples: Example[], details?: SampleDetails) => () => void} Offer It records a sample, and returns the handler that picks it. */
/** @typedef {(name: string, picked?: string) => void} ChooseFigure It shows a figure's chart, and picks the bar with that caption. */
/** @typedef {{where: string, limit: number}} Question */
/** @typedef {{hash: string, recipes: Recipe[], heroes: Record<string, string>, figures: string[]}} Library */
/** @typedef {import("./state.js").State} State */
/**
 * An action makes a handler that applies a transition to the page's state. `how` says whether it is a step for Back.
 * @typedef {<Details extends unknown[]>(transition: (state: State, ...details: Details) => State, how: "step" | "glide" | "replace") => (...details: Details) => void} Action
 */

export {};
