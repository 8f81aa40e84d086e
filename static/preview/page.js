// The preview page. Everything that it shows follows from its address.

import { acceptDrops } from "../import/drop.js";
import { Address } from "../lib/address.js";
import { editorUrl, get, post } from "../lib/api.js";
import { lane } from "../lib/lane.js";
import { carryRecipe } from "../lib/navigation.js";
import { randomSeed } from "../lib/seeds.js";
import { attempt, menu, shortcutSheet } from "../lib/ui/dialogs.js";
import { button, byId, fill, h, isTyping } from "../lib/ui/dom.js";
import { downloadActions } from "../lib/ui/download.js";
import { iconButton } from "../lib/ui/icons.js";
import { Tabs } from "../lib/ui/tabs.js";
import { watchLibrary } from "../lib/watch.js";
import { PlaytestTab } from "../play/playtest-tab.js";
import { destinationOf, stairsLabel } from "../walk/stairs.js";
import { WalkView } from "../walk/walk-view.js";
import { addressNotes } from "./address-notes.js";
import { Controls } from "./controls.js";
import { failure } from "./failure.js";
import { flagsIn, withFlags } from "./flags.js";
import { editAsFloor } from "./freezing.js";
import { Gallery } from "./gallery.js";
import { OF_THE_LEVEL } from "./level-keys.js";
import { originOf, shiftTo } from "./map/region.js";
import { Roaming } from "./map/roaming.js";
import { Stage } from "./map/stage.js";
import { Surroundings } from "./map/surroundings.js";
import { SubjectPicker } from "./panels/subject-picker.js";
import { WhyPanel } from "./panels/why-panel.js";
import { RunView } from "./run/run-view.js";
import { share, sharePlay, shareRun } from "./share/sharing.js";

/** @typedef {import("../lib/types.js").Level} Level */
/** @typedef {import("../lib/types.js").Point} Point */

/** @type {[string, string][]} */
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

const address = new Address(render);
const controls = new Controls(address);
const stage = new Stage(
  ({ step, overlays, cell }, gliding) => {
    if (step !== undefined) address.set({ step, ...(gliding ? {} : { panel: null }) }, gliding ? "glide" : "step");
    if (overlays) address.set({ overlays: overlays.join(",") || null });
    if (cell !== undefined) address.set({ cell: cell?.join(",") ?? null, panel: cell && "here" });
  },
  async (level) => shown && post("routes", { ...shown.request, library: level.library }),
  rememberCamera,
);
const surroundings = new Surroundings(() => stage.viewport.redraw());
const roaming = new Roaming({
  shown: () => (JSON.stringify(shown?.request) === asked ? shown : null),
  isBeingWalked: (level) => walk.walk?.level.fingerprint === level.fingerprint && walk.walk.turn > 0,
  arrive,
});
stage.beyond = { surroundings, ask: (cell) => roaming.moveTo(cell, "click") };
const run = new RunView(
  {
    open: (depth, cell) => address.set({ depth, ...OF_THE_LEVEL, view: null, ...(cell && { cell, panel: "here" }) }),
    defeat: (agent, isDefeated) => {
      const [settings, flag] = [address.query.getAll("set"), `defeated-${agent}`];
      const others = flagsIn(settings).filter((each) => each !== flag);
      address.set({ set: withFlags(settings, isDefeated ? [...others, flag] : others), ...OF_THE_LEVEL });
    },
  },
  render,
);
/** @type {Map<string, string[]>} The options that each depth was walked with, so that it is the same level on return. */
const walkedWith = new Map();
const walk = new WalkView(onward, (at) => roaming.moveTo(at, "walk"));
const playtest = new PlaytestTab(address, render);
const gallery = new Gallery((seed, stay) => address.set({ seed, ...OF_THE_LEVEL, view: stay ? "gallery" : null }));
const showStep = (/** @type {number} */ step) => address.set({ step });
const picker = new SubjectPicker((encounter) => address.set({ encounter }));
const whyHere = new WhyPanel("Click a cell of the map to see why it is as it is.", showStep);
const whyNot = new WhyPanel("Pick a file to see why this level has it, or has not.", showStep, picker.element);
const panels = new Tabs(
  {
    steps: ["Steps", stage.steps.element],
    here: ["Why here?", whyHere.element],
    absent: ["Why not?", whyNot.element],
    clock: ["Clock", stage.clock.element],
  },
  (panel) =>
    address.set({ panel, ...(panel === "clock" && { overlays: stage.overlaysForClock.join(","), step: null }) }),
);
const views = new Tabs(
  {
    map: ["Map", stage.element],
    walk: ["Walk", walk.element],
    playtest: ["Playtest", playtest.element],
    gallery: ["Gallery", gallery.element],
    run: ["Run", run.element],
  },
  (view) => {
    const set = view === "walk" && roaming.wayBack(levelRequest());
    address.set({ view: view === "map" ? null : view, ...(set && { set, camera: null, cell: null }) });
  },
);
const notice = h("div", { class: "notice" });
const skipped = h("div", { class: "skipped" });
const side = h("aside", { class: "side" }, panels.bar, panels.elements);
const downloadButton = button("Download", downloads);
const freezeButton = button("Edit as a floor", () => shown && editAsFloor(shown.request, shown.level));
const shareButton = button("Share", () => attempt(shareShown), { class: "primary" });
const notes = h("div", { class: "address-notes" });

/** @type {{recipes: import("../lib/types.js").Recipe[], vocabulary: import("../lib/types.js").Vocabulary} | null} */
let library = null;
/** @type {{request: ReturnType<typeof levelRequest>, level: Level} | null} */
let shown = null;
let asked = "";
/** @type {string | null | undefined} */
let builtFor;
let camera = "";
let today = "";
let notesFor = "";
/** @type {string | null} */
let pinnedTo = address.query.get("library") || null;

function levelRequest() {
  const { query } = address;
  const depth = query.get("depth") ?? "1";
  const forced = ["event", "plot"].find((key) => query.get(key));
  return {
    recipe: query.get("recipe") ?? "",
    seed: query.get("seed") ?? "",
    depth: /^\d+$/.test(depth) ? Number(depth) : depth,
    set: query.getAll("set"),
    library: query.get("library") || null,
    force: forced ? { prefab: `${forced}s/${query.get(forced)}` } : null,
  };
}

const generate = lane(
  async () => {
    const request = levelRequest();
    return { request, level: /** @type {Level} */ (await post("generate", { ...request, trace: true })) };
  },
  (answer) => {
    shown = answer;
    surroundings.follow(answer.request, answer.level);
    fill(notice);
    render();
  },
  (error) => {
    shown = null;
    fill(notice, failure(error));
    render();
  },
  stage.element,
);

const reload = lane(
  () => {
    // The controls are those of the library that makes the level. If that one is not stored, the map says so.
    const listed = (/** @type {string} */ query) => Promise.all([get(`recipes${query}`), get(`vocabulary${query}`)]);
    return pinnedTo ? listed(`?library=${encodeURIComponent(pinnedTo)}`).catch(() => listed("")) : listed("");
  },
  ([recipes, vocabulary]) => {
    library = { recipes: recipes.items, vocabulary };
    const { query } = address;
    builtFor = undefined;
    asked = "";
    address.set(
      {
        recipe: query.get("recipe") ?? vocabulary.first_recipe ?? "",
        seed: query.get("seed") ?? randomSeed(),
        depth: query.get("depth") ?? 1,
      },
      "replace",
    );
    gallery.forget();
    run.forget();
    playtest.forget();
    render();
  },
  (error) => fill(notice, failure(error)),
);

/**
 * Stairs lead to the depth that they name, and a loop to the next visit. Either way the alert and any defeats come along.
 * @param {import("../walk/walk.js").Walk} left
 */
function onward(left) {
  const { level, wayOut, alert } = left;
  const loops = wayOut === "loop";
  const depths = Number(level.options.depths ?? library?.recipes.find(({ id }) => id === level.recipe)?.depths ?? 0);
  const depth = loops ? level.depth : destinationOf(left, depths);
  if (!depth) return undefined;
  const now = address.query.getAll("set");
  const set = now.filter((each) => !/^(visit|clock\.carried)=/.test(each));
  const lasting = withFlags(
    set,
    flagsIn(set).filter((flag) => !flag.startsWith("defeated-")),
  );
  const keyOf = (/** @type {number} */ at) => JSON.stringify([level.library, level.recipe, level.seed, lasting, at]);
  const fresh = [
    ...withFlags(set, [...flagsIn(set), ...walk.journal.flagsFor(left)]),
    ...(loops ? [`visit=${(level.options.visit ?? 0) + 1}`] : []),
    ...(level.clock ? [`clock.carried=${alert.toFixed(1)}`] : []),
  ];
  const go = () => {
    walkedWith.set(keyOf(level.depth), now);
    if (!loops) walk.expectArrival(left, depth);
    address.set({ depth, set: (!loops && walkedWith.get(keyOf(depth))) || fresh, ...OF_THE_LEVEL, event: null });
  };
  return { label: loops ? "Loop back to this depth" : stairsLabel(left, depth), run: go };
}

/**
 * @param {NonNullable<typeof shown>} next
 * @param {Level} left
 * @param {import("./map/roaming.js").Destination} destination
 */
function arrive(next, left, { cell, why }) {
  const [dx, dy] = shiftTo(left, originOf(next.level));
  const { viewport } = stage;
  [shown, asked] = [next, JSON.stringify(next.request)];
  if (why === "walk") walk.carryOn(next.level);
  if (why === "walk") viewport.fit();
  else viewport.lookAt([viewport.centre[0] - dx, viewport.centre[1] - dy]);
  camera = cameraText();
  const moved = { set: next.request.set, ...OF_THE_LEVEL, camera: camera || null };
  if (why === "click") address.set({ ...moved, cell: `${cell[0] - dx},${cell[1] - dy}`, panel: "here" });
  else address.set({ ...moved, cell: null }, "replace");
}

function cameraText() {
  const { fitted, centre, zoom } = stage.viewport;
  return fitted ? "" : [...centre, zoom].map((figure) => figure.toFixed(2)).join(",");
}

function rememberCamera() {
  camera = cameraText();
  address.set({ camera: camera || null }, "replace");
}

function shareShown() {
  if (views.current === "playtest") return playtest.shown && sharePlay(playtest.shown, address.query);
  if (views.current === "run")
    return run.shown && shareRun(run.shown.request, run.shown.levels, address.query.get("overlays")?.split(",") ?? []);
  if (!shown) return;
  const { request, level } = shown;
  const step = stage.look.step === null || views.current === "walk" ? null : stage.timeline.step;
  return share({ ...request, library: level.library }, level, step, stage.look.overlays);
}

function render() {
  if (!library) return;
  const { query } = address;
  if (pinnedTo !== levelRequest().library) {
    pinnedTo = levelRequest().library;
    reload();
  }
  const keys = JSON.stringify([
    pinnedTo,
    today,
    [...query.keys()].filter((key) => !["camera", "step", "turn"].includes(key)),
  ]);
  if (keys !== notesFor) fill(notes, addressNotes(address, today));
  notesFor = keys;
  if (builtFor !== query.get("recipe")) {
    builtFor = query.get("recipe");
    controls.build(library.recipes, library.vocabulary);
    picker.offer(library.vocabulary.files, library.recipes.find(({ id }) => id === builtFor)?.run_folders ?? []);
  }
  controls.update();
  carryRecipe(query.get("recipe"));
  views.show(query.get("view"));
  panels.show(query.get("panel"));
  side.hidden = views.current !== "map";
  shareButton.disabled = downloadButton.disabled = true;
  freezeButton.hidden = true;
  if (views.current !== "map") stage.timeline.pause();
  const overlays = query.get("overlays")?.split(",") ?? [];
  if (views.current === "playtest") {
    playtest.show(levelRequest(), library.vocabulary);
    shareButton.disabled = !playtest.shown;
    return;
  }
  playtest.hide();
  if (views.current === "gallery") return gallery.show(levelRequest(), overlays.includes("rooms"));
  if (views.current === "run") {
    const { depth: _depth, ...request } = levelRequest();
    run.show(request, overlays.includes("rooms"));
    shareButton.disabled = downloadButton.disabled = !run.shown;
    return;
  }

  if (asked !== JSON.stringify(levelRequest())) {
    asked = JSON.stringify(levelRequest());
    generate();
  }
  if (views.current === "walk") walk.show(shown?.level ?? null);
  const cell = /** @type {Point | null} */ (address.numbers("cell", 2));
  const step = address.numbers("step", 1);
  stage.show(shown?.level ?? null, { step: step && Math.max(0, Math.floor(step[0])), overlays, cell });
  if (camera !== (query.get("camera") ?? "") && shown) {
    camera = query.get("camera") ?? "";
    const view = address.numbers("camera", 3);
    if (view) stage.viewport.lookAt([view[0], view[1]], view[2]);
    else stage.viewport.fit();
  }
  // Share and Download give the region, so in an endless world that follows the view.
  const isAstray = views.current === "map" && stage.isAstray;
  shareButton.disabled = downloadButton.disabled = isAstray || JSON.stringify(shown?.request) !== asked;
  freezeButton.hidden = !library.recipes.find(({ id }) => id === shown?.level.made_by)?.is_enclosed;
  freezeButton.disabled = shareButton.disabled;
  roaming.followCamera(isAstray ? stage.viewport.centre : null);

  const encounter = query.get("encounter");
  picker.show(encounter);
  const about = shown && { ...shown.request, library: shown.level.library };
  whyHere.ask(about && cell && { ...about, cell, step: stage.look.step });
  const file = encounter?.includes("/") ? encounter : `encounters/${encounter}`;
  whyNot.ask(about && encounter ? { ...about, file } : null);
  const left = (shown?.level.skipped ?? []).map((file) =>
    h("a", { href: editorUrl(file.replace(/\.toml$/, "")) }, file),
  );
  fill(skipped, left.length > 0 && ["Left out for errors:", ...left]);
}

/** @param {Event} event */
function downloads(event) {
  const whole = views.current === "run" && run.shown;
  if (whole)
    menu(event, downloadActions("run", { ...whole.request, library: whole.levels[0].library }, { isRun: true }));
  else if (shown) menu(event, downloadActions("generate", { ...shown.request, library: shown.level.library }));
}

addEventListener("keydown", (event) => {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  // R lies beside the keys that walk.
  if (event.key === "r" && views.current !== "walk") address.set({ seed: randomSeed(), ...OF_THE_LEVEL });
  if (event.key === "?") shortcutSheet(SHORTCUTS);
});

stage.map.append(notice);
fill(
  byId("page-bar"),
  views.bar,
  h("span", { class: "spacer" }),
  iconButton("help", "Shortcuts", () => shortcutSheet(SHORTCUTS), "?"),
  freezeButton,
  downloadButton,
  shareButton,
);
fill(byId("app"), h("aside", { class: "settings" }, notes, controls.element, skipped), views.elements, side);
acceptDrops();
watchLibrary((hash) => {
  today = hash;
  reload();
});
