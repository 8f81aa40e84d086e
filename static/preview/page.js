// Everything that the preview shows follows from one state, which its address holds.

import { acceptDrops } from "../import/drop.js";
import { editorUrl, get, post } from "../lib/api.js";
import { carryRecipe, notePreviewed } from "../lib/navigation.js";
import { Question, whenChanged } from "../lib/question.js";
import { latestRecipeId } from "../lib/renames.js";
import { randomSeed } from "../lib/seeds.js";
import { attempt, menu, shortcutSheet } from "../lib/ui/dialogs.js";
import { button, byId, fill, h, isTyping } from "../lib/ui/dom.js";
import { downloadActions } from "../lib/ui/download.js";
import { iconButton } from "../lib/ui/icons.js";
import { Tabs } from "../lib/ui/tabs.js";
import { watchLibrary } from "../lib/watch.js";
import { PlaytestTab } from "../play/playtest-tab.js";
import { WalkView } from "../walk/walk-view.js";
import { isAbsent, leaveIfAbsent } from "./absence.js";
import { addressNotes } from "./address-notes.js";
import { Controls } from "./controls.js";
import { failure } from "./failure.js";
import { editAsFloor } from "./freezing.js";
import { Gallery } from "./gallery.js";
import { Roaming } from "./map/roaming.js";
import { Stage } from "./map/stage.js";
import { SubjectPicker } from "./panels/subject-picker.js";
import { WhyPanel } from "./panels/why-panel.js";
import { RunView } from "./run/run-view.js";
import { share, sharePlay, shareRun } from "./share/sharing.js";
import { levelRequest } from "./state/requests.js";
import { Store } from "./state/store.js";
import { anotherSeed, followRename, withDefaults } from "./state/transitions.js";

/** @import { State } from "./state/state.js" */

const SHORTCUTS = [
  ["Space", "Play or pause"],
  ["← →", "Step"],
  ["Home End", "First and last step"],
  ["R", "Random seed, except in walk mode"],
  ["Click", "Why is this here?"],
  ["Drag", "Pan"],
  ["Wheel + −", "Zoom"],
  ["F", "Fit to window"],
  ["Arrows WASD HJKL", "Walk, in walk mode"],
  ["YUBN", "Walk diagonally, with eight-way moves"],
  [". E", "Search and use, in walk mode"],
];

/** The library's folder as it is now. Its edition rises whenever the server's answers may have changed. */
let folder = { hash: "", edition: 0 };
const store = new Store(render);
const controls = new Controls(store);
const stage = new Stage(
  (change, how) => {
    if ("cell" in change) store.look({ ...change, panel: change.cell ? "here" : null });
    else store.look({ ...change, ...("step" in change && how === "step" && { panel: null }) }, how);
  },
  async ({ library }) => post("routes", { ...level.last?.request, library }),
);
const run = new RunView(store, render);
const walk = new WalkView(store, {
  fetchLevel: (request) => post("generate", request),
  keys: () => branchesOfRecipe().flatMap(({ key }) => key ?? []),
  nearEdge: (at) => roaming.moveTo(at, "walk"),
});
/** @type {Roaming} */
const roaming = new Roaming({
  store,
  stage,
  walk,
  fetchLevel: (request) => post("generate", request),
  level: () => level.current?.value,
  settle: (request, value) => level.settle(request, folder.edition, value),
  render,
});
const playtest = new PlaytestTab(store, render);
const gallery = new Gallery(store);
const showStep = (/** @type {number} */ step) => store.look({ step });
const picker = new SubjectPicker((encounter) => store.look({ encounter }));
const whyHere = new WhyPanel("Click a cell of the map to see why it is as it is.", showStep);
const whyNot = new WhyPanel("Pick a file to see why this level has it, or has not.", showStep, picker.element);
const panels = new Tabs(
  {
    steps: ["Steps", stage.steps.element, "manual/generation#the-trace"],
    here: ["Why here?", whyHere.element, "manual/generation#why-here-and-why-not"],
    absent: ["Why not?", whyNot.element, "manual/generation#why-here-and-why-not"],
    clock: ["Clock", stage.clock.element, "manual/playtest#the-alert-clock"],
  },
  (panel) => store.look({ panel, ...(panel === "clock" && { overlays: stage.overlaysForClock, step: null }) }),
);
const views = new Tabs(
  {
    map: ["Map", stage.element, "manual/workbench#pages"],
    walk: ["Walk", walk.element, "manual/workbench#walk-mode"],
    playtest: ["Playtest", playtest.element, "manual/playtest"],
    gallery: ["Gallery", gallery.element, "manual/workbench#pages"],
    run: ["Run", run.element, "manual/runs#the-run-tab"],
  },
  (view) => roaming.showView(view === "map" ? null : view),
);
const notice = h("div", { class: "notice" });
const skipped = h("div", { class: "skipped" });
const side = h("aside", { class: "side" }, panels.barWithHelp, panels.elements);
const downloadButton = button("Download", downloads);
const freezeButton = button("Edit as a floor", () => {
  if (level.current?.value) editAsFloor(level.current.request, level.current.value);
});
const shareButton = button("Share", () => attempt(shareShown), { class: "primary" });
const notes = h("div", { class: "address-notes" });

/** @type {Question<import("./state/requests.js").LevelRequest, Level>} */
const level = new Question(
  (request) => post("generate", { ...request, trace: true }),
  ({ request, value, error }) => {
    if (value) roaming.surroundings.follow(request, value);
    fill(notice, !value && !isAbsent({ request, error }) && failure(error));
    render();
  },
  stage.element,
);

/** @type {Question<string | null, [{items: Recipe[]}, Vocabulary]>} */
const contents = new Question(
  (pinned) => {
    // The controls are those of the library that makes the level. If that one is not stored, the map says so.
    const listed = (/** @type {string} */ query) => Promise.all([get(`recipes${query}`), get(`vocabulary${query}`)]);
    return pinned ? listed(`?library=${encodeURIComponent(pinned)}`).catch(() => listed("")) : listed("");
  },
  ({ error }) => (error ? fill(notice, failure(error)) : render()),
  controls.element,
);

/** @type {Question<string, string>} What has become of a recipe that the library lacks. */
const successor = new Question(latestRecipeId, render);

/** The branches that the runs of the recipe on screen may have. */
function branchesOfRecipe() {
  return contents.last?.value?.[0].items.find(({ id }) => id === store.state.recipe)?.branches ?? [];
}

function shareShown() {
  const [{ state }, play, { request, value }] = [store, playtest.shown, level.current ?? {}];
  if (views.current === "playtest") return play && sharePlay(play.request, play.play, state);
  if (views.current === "run") return run.shown && shareRun(run.shown.request, run.shown.run, state.overlays);
  const step = stage.look.step === null || views.current === "walk" ? null : stage.timeline.step;
  return value && share({ ...request, library: value.library }, value, step, state.overlays);
}

/** @param {Event} event */
function downloads(event) {
  const [whole, { request, value }] = [views.current === "run" && run.shown, level.current ?? {}];
  if (whole) menu(event, downloadActions("run", { ...whole.request, library: whole.run.library }, { isRun: true }));
  else if (value) menu(event, downloadActions("generate", { ...request, library: value.library }));
}

/** @type {(parts: Parameters<typeof addressNotes>[1], today: string) => void} */
const showNotes = whenChanged((parts, today) => fill(notes, addressNotes(store, parts, today)));

const showSkipped = whenChanged((/** @type {string[]} */ files) => {
  const links = files.map((file) => h("a", { href: editorUrl(file.replace(/\.toml$/, "")) }, file));
  fill(skipped, links.length > 0 && ["Left out for errors:", ...links]);
});

function render() {
  const [{ state }, { hash, edition }] = [store, folder];
  if (!edition) return;
  contents.ask(state.library, edition);
  if (!contents.last?.value) return;
  const [{ items: recipes }, vocabulary] = contents.last.value;
  if ([state.recipe, state.seed, state.depth].includes(null))
    return store.apply(withDefaults, { recipe: vocabulary.first_recipe ?? "", seed: randomSeed() }, "replace");

  const recipeOf = (/** @type {unknown} */ id) => recipes.find((each) => each.id === id);
  if (contents.current && state.recipe && !recipeOf(state.recipe)) {
    successor.ask(state.recipe, edition);
    if (!successor.current) return;
    const renamed = recipeOf(successor.current.value);
    if (renamed) return store.apply(followRename, renamed.id, "replace");
  }
  const { library, plot, ignored, wanted, depth, branch } = state;
  showNotes({ library, plot, walk: state.walk, ignored, wanted, depth, branch }, hash);
  picker.show(vocabulary.files, recipeOf(state.recipe)?.run_folders ?? [], state.encounter);
  notePreviewed(state);
  carryRecipe(state.recipe);
  views.show(state.view);
  panels.show(state.panel);
  const view = views.current;
  const isOfOneLevel = view === "map" || view === "walk";
  // A play needs its level too, so it falls back in the same way.
  if (isOfOneLevel || (view === "playtest" && branch)) {
    level.ask(levelRequest(state), edition);
    if (leaveIfAbsent(store, level.current, branchesOfRecipe())) return;
  }
  controls.show(state, recipes, vocabulary, isOfOneLevel ? level.last?.value : undefined);
  side.hidden = view !== "map";
  if (view !== "map") stage.timeline.pause();
  if (view === "playtest") playtest.show(state, edition, vocabulary);
  else playtest.hide();
  if (view === "gallery") gallery.show(state, edition);
  if (view === "run") run.show(state, edition);
  if (isOfOneLevel) showLevel(state);

  // Share and Download give the region, so in an endless world that follows the view.
  const isAstray = view === "map" && stage.isAstray;
  roaming.followCamera(isAstray ? stage.viewport.centre : null);
  const isReady = isOfOneLevel ? level.current?.value && !isAstray : view === "run" && run.shown;
  downloadButton.disabled = freezeButton.disabled = !isReady;
  shareButton.disabled = view === "playtest" ? !playtest.shown : !isReady;
  freezeButton.hidden = !isOfOneLevel || !recipeOf(level.last?.value?.made_by)?.is_enclosed;
  showSkipped((isOfOneLevel && level.last?.value?.skipped) || []);
}

/** @param {State} state */
function showLevel(state) {
  const { cell, encounter } = state;
  const { request, value: shown = null } = level.last ?? {};
  // A walk goes on while the same request is made again after an edit.
  if (views.current === "walk") walk.show(shown, JSON.stringify(request) !== JSON.stringify(levelRequest(state)));
  stage.show(shown, state);
  const about = shown && { ...request, library: shown.library };
  whyHere.question.ask(about && cell && { ...about, cell, step: stage.look.step });
  const file = encounter?.includes("/") ? encounter : `encounters/${encounter}`;
  whyNot.question.ask(about && encounter ? { ...about, file } : null);
}

addEventListener("keydown", (event) => {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  // R lies beside the keys that walk.
  if (event.key === "r" && views.current !== "walk") store.apply(anotherSeed, randomSeed());
  if (event.key === "?") shortcutSheet(SHORTCUTS);
});

stage.map.append(notice);
fill(
  byId("page-bar"),
  views.barWithHelp,
  h("span", { class: "spacer" }),
  iconButton("help", "Shortcuts", () => shortcutSheet(SHORTCUTS), "?"),
  freezeButton,
  downloadButton,
  shareButton,
);
fill(byId("app"), h("aside", { class: "settings rail" }, notes, controls.element, skipped), views.elements, side);
acceptDrops();
watchLibrary((hash) => {
  folder = { hash, edition: folder.edition + 1 };
  render();
});
