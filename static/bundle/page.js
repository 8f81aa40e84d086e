// The page of a web bundle makes any seed of its library in the browser. What it shows follows from its address.
import { pinArt } from "../canvas/art.js";
import { ApiError, messageOf } from "../lib/api.js";
import { placeName, placeTitle, readPlace, writePlace } from "../lib/places.js";
import { Question, whenChanged } from "../lib/question.js";
import { randomSeed } from "../lib/seeds.js";
import { byId, emptyState, fill, h, prose, select } from "../lib/ui/dom.js";
import { iconButton } from "../lib/ui/icons.js";
import { absenceNote, isAbsent, leaveIfAbsent } from "../preview/absence.js";
import { Roaming } from "../preview/map/roaming.js";
import { seedBox } from "../preview/seed-box.js";
import { levelRequest } from "../preview/state/requests.js";
import { Store } from "../preview/state/store.js";
import { anotherPlace, anotherRecipe, anotherSeed, withDefaults } from "../preview/state/transitions.js";
import { Viewer } from "../preview/viewer.js";

/** @typedef {import("../preview/state/requests.js").LevelRequest} LevelRequest */
/** @typedef {Pick<Recipe, "id" | "name" | "depths" | "branches">} Summary */

/** @type {{engine: string, recipes: Summary[], first: string}} */
const { recipes, first, ...folders } = await (await fetch(new URL("../library.json", import.meta.url))).json();
/** @param {string} name */
const engineModule = (name) => import(new URL(`${folders.engine}/${name}`, document.baseURI).href);
/** @type {Promise<import("./engine/client.mjs").Engine>} */
const engine = engineModule("client.mjs").then(({ Engine }) =>
  Engine.start((/** @type {string} */ code, /** @type {string} */ detail) => new ApiError(400, { code, detail })),
);

const app = byId("app");
const store = new Store(render);
const notice = emptyState("Starting the generator…");
const recipeBox = select(
  recipes.map(({ id, name }) => [id, name]),
  first,
  (recipe) => store.apply(anotherRecipe, recipe),
  { "aria-label": "Recipe" },
);
const seed = seedBox(store, { "aria-label": "Seed", placeholder: "Seed" });
const depthBox = select([], "", (text) => store.apply(anotherPlace, readPlace(text) ?? { depth: 1 }), {
  "aria-label": "Depth",
});
const notes = h("div");
const viewer = new Viewer(store, {
  measure: async (shown) => (await engine).call("routes", shown),
  source: {
    fetchLevel,
    keys: () => recipeShown()?.branches.flatMap(({ key }) => key ?? []) ?? [],
    nearEdge: (at) => roaming.moveTo(at, "walk"),
  },
  showView: (view) => roaming.showView(view),
});
/** @type {Roaming} */
const roaming = new Roaming({
  store,
  stage: viewer.stage,
  walk: viewer.walk,
  fetchLevel,
  level: () => level.current?.value,
  settle: (request, value) => level.settle(request, 0, value),
  render,
});

const recipeShown = () => recipes.find(({ id }) => id === store.state.recipe);

/** @type {(request: object) => Promise<Level>} */
async function fetchLevel(request) {
  return (await engine).call("make", request);
}

/** @type {Question<LevelRequest, Level>} */
const level = new Question(
  (request) => fetchLevel({ ...request, trace: true }),
  ({ request, value, error }) => {
    if (isAbsent({ request, error })) return render();
    if (value) roaming.surroundings.follow(request, value);
    fill(notice, h("h2", {}, "No level"), h("p", { role: "alert" }, prose(value ? "" : messageOf(error))));
    if (app.contains(notice) === Boolean(value)) fill(app, value ? [...viewer.views.elements, viewer.side] : notice);
    render();
  },
  app,
);

const offerDepths = whenChanged((/** @type {Summary | undefined} */ recipe) => {
  /** @type {(length: number, branch: string | null) => import("../lib/places.js").Place[]} */
  const line = (length, branch) => Array.from({ length }, (_, above) => ({ depth: above + 1, branch }));
  const places = recipe && [line(recipe.depths, null), ...recipe.branches.map(({ id, depths }) => line(depths[1], id))];
  fill(
    depthBox,
    places?.flat().map((place) => h("option", { value: writePlace(place) }, placeTitle(place))),
  );
});

/** @type {(state: Parameters<typeof absenceNote>[1]) => void} */
const showNote = whenChanged((state) => fill(notes, absenceNote(store, state)));

function render() {
  const { state } = store;
  if ([state.recipe, state.seed, state.depth].includes(null))
    return store.apply(withDefaults, { recipe: first, seed: randomSeed() }, "replace");
  const [recipe, { wanted, depth, branch }] = [recipeShown(), state];
  level.ask(levelRequest(state), 0);
  if (leaveIfAbsent(store, level.current, recipe?.branches)) return;
  offerDepths(recipe);
  showNote({ wanted, depth, branch });
  [recipeBox.value, depthBox.value] = [String(state.recipe), writePlace(state)];
  seed.show(state.seed);
  document.title = `${state.recipe}, seed ${state.seed}, ${placeName(state)} · Undercroft`;
  if (level.last?.value) viewer.show(level.last.value, !level.current);
  else viewer.walk.show(null, false);
  const { stage, views } = viewer;
  roaming.followCamera(views.current === "map" && stage.isAstray ? stage.viewport.centre : null);
}

const dice = iconButton("dice", "Random seed", () => store.apply(anotherSeed, randomSeed()));
fill(byId("request"), recipeBox, seed.input, dice, depthBox);
fill(byId("page-bar"), viewer.views.bar);
app.before(notes);
fill(app, notice);
// The page can do without its art, and shows glyphs then.
const art = engineModule("art.mjs").then(({ fetchTileset }) => fetchTileset());
await pinArt(await art.catch(() => null));
render();
