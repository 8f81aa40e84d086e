// These are all the ways in which the state can change. Each is a pure function, and says what it carries along.
import { isAt, placeOf } from "../../lib/places.js";
import { DEFEATED, optionIn, withMoreFlags, withOption, withoutFlags } from "../flags.js";
import { NO_JOURNEY, stayAt, withStay } from "./journey.js";

/** @import { State } from "./state.js" */
/** @import { Place } from "../../lib/places.js" */
/** @import { BranchSummary, Slider } from "../../lib/types.js" */
/** @import { Order } from "../../play/types.js" */
/**
 * @template [Given=void]
 * @typedef {(state: State, given: Given) => State} Transition
 */

/** @type {Transition<Partial<import("./state.js").Look>>} Looks at the same level and play in another way. */
export const look = (state, changes) => ({ ...state, ...changes });

/** @type {Transition<Partial<State>>} Another level has other steps, cells and agents, so whatever names those goes. */
const anotherLevel = (state, changes) => ({
  ...state,
  ...{ step: null, cell: null, version: null, turn: null, agent: null, orders: [] },
  ...changes,
});

/** @type {Transition} The run may have the wanted level now, so that is asked for again. */
const withWanted = (state) => (state.wanted ? { ...state, ...placeOf(state.wanted), wanted: null } : state);

/** @type {Transition<Partial<State>>} Another run has other agents too, so the walk and all defeats end. */
const anotherRun = (state, changes) =>
  anotherLevel(withWanted(state), {
    walk: NO_JOURNEY,
    set: withoutFlags(state.set, (flag) => flag.startsWith(DEFEATED)),
    ...changes,
  });

/** @type {Transition<{recipe: string, seed: string}>} Fills in what the address left out. */
export const withDefaults = (state, { recipe, seed }) => ({
  ...state,
  recipe: state.recipe ?? recipe,
  seed: state.seed ?? seed,
  depth: state.depth ?? 1,
});

/** @type {Transition<string>} Keeps the branch, the depth, the options and what is forced. */
export const anotherSeed = (state, seed) => anotherRun(state, { seed });

/** @type {Transition<string>} Keeps only the seed, the pinned library, the player and the tabs. */
export const anotherRecipe = (state, recipe) =>
  anotherRun(state, { recipe, depth: 1, branch: null, set: [], event: null, plot: null, camera: null });

/** @type {Transition<string>} It is the same run under another id, so everything stays. */
export const followRename = (state, recipe) => ({ ...state, recipe });

/** @type {Transition<Place>} Keeps the walk. During one, a forced event stays with its level; otherwise it comes along. */
export function anotherPlace(state, place) {
  if (isAt(place)(state)) return acceptPlace(state);
  const moved = { ...placeOf(place), wanted: null };
  if (!state.walk.levels.length) return anotherLevel(state, moved);
  const isNoted = state.event || stayAt(state.walk, state);
  const { levels } = isNoted
    ? withStay(state.walk, { depth: Number(state.depth), branch: state.branch }, { event: state.event ?? undefined })
    : state.walk;
  return anotherLevel(state, { ...moved, walk: { levels }, event: stayAt({ levels }, place)?.event ?? null });
}

/** @type {Transition<number>} Stays in the branch. */
export const anotherDepth = (state, depth) => anotherPlace(state, { depth, branch: state.branch });

/** @type {Transition<string | null>} Goes to the first depth of a branch, or of the main line. */
export const anotherBranch = (state, branch) => anotherPlace(state, { depth: 1, branch });

/**
 * Leaves a level that the run lacks for the one above it, or for where its branch would begin if all of that is lacking.
 * The level stays wanted, so another seed or flag brings it back.
 * @type {Transition<{lacksBranch: boolean, branches: BranchSummary[]}>}
 */
export function fallBack(state, { lacksBranch, branches }) {
  const [{ branch }, depth] = [state, Number(state.depth)];
  const summary = branches.find(({ id }) => id === branch);
  const place =
    summary && !lacksBranch && depth > 1
      ? { branch, depth: Math.min(depth - 1, summary.depths[1]) }
      : { branch: summary?.parent, depth: summary?.first_from ?? 1 };
  return { ...anotherPlace(state, place), wanted: state.wanted ?? { depth, branch } };
}

/** @type {Transition} Stays on the level that stands in for the wanted one. */
export const acceptPlace = (state) => ({ ...state, wanted: null });

/** @type {Transition<string>} Opens a card of the gallery on the map. */
export const openSeed = (state, seed) => look(anotherSeed(state, seed), { view: null });

/** @type {Transition<{place: Place, cell: Point | null, view: string | null}>} Opens a level or a clue of the run. */
export const openPlace = (state, { place, cell, view }) =>
  look(anotherPlace(state, place), { view, step: null, cell, ...(cell && { panel: "here" }) });

/** @type {Transition<{path: string, value: unknown, usual: unknown}>} Keeps the walk. The clock moves nothing, so it keeps the orders too. */
export function setOption(state, { path, value, usual }) {
  const set = withOption(state.set, path, value, usual);
  // A figure that the user sets replaces the one that the walk brought.
  const brought = { "clock.carried": "carried", visit: "visit" }[path];
  const isReplaced = brought && stayAt(state.walk, state);
  const walk = isReplaced ? withStay({ levels: state.walk.levels }, isReplaced, { [brought]: undefined }) : state.walk;
  if (path.startsWith("clock.")) return { ...state, set, walk };
  return anotherLevel(path.startsWith("branches.") ? withWanted(state) : state, { set, walk });
}

/** @type {(value: unknown) => number[]} A slider's figures for the first and the last depth. */
export const endsOf = (value) => (Array.isArray(value) ? value : [value, value]).map(Number);

/** @type {(slider: Slider) => boolean} */
export const hasTwoEnds = ({ value, is_pair }) => is_pair || new Set(endsOf(value)).size > 1;

const END_OF_BAND = /\.(least|most)(?=$|\.by_depth\.)/;

/** @type {Transition<{slider: Slider, ends: number[], sliders: Slider[]}>} A `least` pushes its `most` along, and the reverse. */
export function moveSlider(state, { slider, ends, sliders }) {
  /** @type {(state: State, slider: Slider, ends: number[], pick: typeof Math.max) => State} */
  const put = (before, each, figures, pick) => {
    const [value, usual] = [figures, endsOf(each.value)].map((pair) => (hasTwoEnds(each) ? pair : pick(...pair)));
    return setOption(before, { path: each.path, value, usual });
  };
  const [otherEnd, pick] =
    slider.path.match(END_OF_BAND)?.[0] === ".least" ? [".most", Math.max] : [".least", Math.min];
  const otherPath = slider.path.replace(END_OF_BAND, otherEnd);
  const [moved, other] = [
    put(state, slider, ends, pick),
    sliders.find((each) => each !== slider && each.path === otherPath),
  ];
  if (!other) return moved;
  const before = endsOf(optionIn(state.set, other.path) ?? other.value);
  const after = before.map((figure, end) => pick(figure, ends[end]));
  return String(after) === String(before) ? moved : put(moved, other, after, pick);
}

/** @type {Transition<{flag: string, isOn: boolean}>} Keeps the walk, but a defeat that is switched off leaves that too. */
export function setFlag(state, { flag, isOn }) {
  if (isOn) return anotherLevel(withWanted(state), { set: withMoreFlags(state.set, [flag]) });
  const levels = state.walk.levels.map((stay) => ({
    ...stay,
    defeated: stay.defeated?.filter((agent) => DEFEATED + agent !== flag),
  }));
  return anotherLevel(withWanted(state), {
    set: withoutFlags(state.set, (each) => each === flag),
    walk: { ...state.walk, levels },
  });
}

/** @type {Transition} Ends the walk too, since that sets options of its own. */
export const resetOptions = (state) => anotherRun(state, { set: [] });

/** @type {Transition} Lets the run draw its own plot, which ends the walk. */
export const unforcePlot = (state) => anotherRun(state, { plot: null });

/** @type {Transition<string | null>} Keeps the walk, unless the event takes the place of a forced plot. */
export const forceEvent = (state, event) => anotherLevel(state.plot ? unforcePlot(state) : state, { event });

/** @type {Transition} Keeps the walk and the orders, as an edit of the library does. */
export const unpinLibrary = (state) => ({ ...state, library: null, step: null, cell: null });

/** @type {Transition} */
export const dropIgnoredKeys = (state) => ({ ...state, ignored: [] });

/** @type {Transition<Pick<State, "set" | "camera" | "cell" | "panel">>} Shows another region of an endless world, and keeps the walk. */
export const anotherRegion = (state, changes) => anotherLevel(state, changes);

/** @typedef {Place & {at: Point, alert: number, hasClock: boolean}} Leaving where the walker stands, and how */

/**
 * Carries the alert, the keys and the defeats. A level that was walked before is made as it was then, unless the stairs
 * lead to another visit of it.
 * @type {Transition<Leaving & {to: Place & {visit?: number}, isUp: boolean}>}
 */
export function takeStairs(state, { at, alert, hasClock, to, isUp, ...from }) {
  const left = withStay(state.walk, from, isUp ? {} : { exit: at });
  const next = anotherPlace({ ...state, ...placeOf(from), walk: left }, to);
  const stay = stayAt(next.walk, to);
  const isNew = !stay || (!isUp && to.visit !== undefined && to.visit !== stay.visit);
  const firstTime = isNew ? { visit: to.visit ?? 0, ...(hasClock && { carried: alert }) } : {};
  const outOf = isUp && from.branch !== to.branch && from.branch;
  const arrival = { alert, ...(isUp && { fromBelow: true }), ...(outOf && { outOf }) };
  return { ...next, walk: { ...withStay(next.walk, to, firstTime), arrival } };
}

/** @type {Transition<Leaving & {visit: number}>} Leads to another visit of the same level, with the alert. */
export function loopBack(state, { alert, hasClock, visit, ...place }) {
  const walk = withStay(state.walk, place, { visit, ...(hasClock && { carried: alert }) });
  return anotherLevel(state, { wanted: null, walk: { ...walk, arrival: { alert } } });
}

/** @type {Transition<Place & {defeated: string[], learnt: string[], keys: string[]}>} Records what the walker has done on a level. */
export function noteFindings(state, { defeated, learnt, keys, ...place }) {
  if (!defeated.length && !learnt.length && !keys.length) return state;
  return { ...state, walk: withStay(state.walk, place, { defeated, learnt, keys: keys.length ? keys : undefined }) };
}

/** @type {Transition<Place>} Forgets what was done on this level, and every level that the walker first came to after it. */
export function restartLevel(state, place) {
  const { levels, arrival } = state.walk;
  const index = levels.findIndex(isAt(place));
  if (index < 0) return state;
  const earlier = { levels: levels.slice(0, index + 1), arrival: arrival?.fromBelow ? undefined : arrival };
  const forgotten = { defeated: undefined, learnt: undefined, keys: undefined, exit: undefined };
  return { ...state, walk: withStay(earlier, place, forgotten) };
}

/** @type {Transition} Keeps the place and the user's own options. */
export const endWalk = (state) => anotherLevel(state, { walk: NO_JOURNEY });

/** @type {(state: State) => Order[]} */
export const ordersOf = ({ orders }) => (typeof orders === "string" ? [] : orders);

/** @type {Transition<string>} Keeps the orders. */
export const anotherPersona = (state, persona) => ({ ...state, persona, turn: null });

/** @type {Transition<boolean>} Keeps the orders for this level, and drops those for the levels above it. */
export function playFromTop(state, carry) {
  const orders = ordersOf(state).filter(({ depth }) => !depth || depth === state.depth);
  return { ...state, carry, orders, turn: null };
}

/** @type {Transition<{order: Order, depth: number}>} A play from the top may end above the depth asked for. The order then names its level. */
export const giveOrder = (state, { order, depth }) => ({
  ...state,
  orders: [...ordersOf(state), depth === state.depth ? order : { ...order, depth }],
});

/** @type {Transition<number>} */
export const removeOrder = (state, index) => ({ ...state, orders: ordersOf(state).toSpliced(index, 1) });

/** @type {Transition} */
export const dropOrders = (state) => ({ ...state, orders: [] });
