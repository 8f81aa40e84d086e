// The preview page. Everything that it shows follows from its address.

import { acceptDrops } from "../import/drop.js";
import { Address } from "../lib/address.js";
import { editorUrl, get, post } from "../lib/api.js";
import { attempt, menu, shortcutSheet } from "../lib/dialogs.js";
import { button, byId, fill, h, isTyping, select } from "../lib/dom.js";
import { downloadActions } from "../lib/download.js";
import { iconButton } from "../lib/icons.js";
import { lane } from "../lib/lane.js";
import { randomSeed } from "../lib/seeds.js";
import { Tabs } from "../lib/tabs.js";
import { watchLibrary } from "../lib/watch.js";
import { WalkView } from "../walk/walk-view.js";
import { Controls } from "./controls.js";
import { failure } from "./failure.js";
import { Gallery } from "./gallery.js";
import { RunView } from "./run-view.js";
import { share } from "./sharing.js";
import { Stage } from "./stage.js";
import { Surroundings } from "./surroundings.js";
import { WhyPanel } from "./why-panel.js";

/** @typedef {import("../lib/types.js").Level} Level */

/** @type {[string, string][]} */
const SHORTCUTS = [
  ["Space", "Play or pause"],
  ["← →", "Step"],
  ["Home End", "First and last step"],
  ["R", "Random seed"],
  ["Click", "Why is this here?"],
  ["Drag", "Pan"],
  ["Wheel + −", "Zoom"],
  ["F", "Fit to window"],
  ["Arrows WASD", "Walk, in walk mode"],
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
stage.beyond = { surroundings, go: moveRegion };
const run = new RunView((depth) => address.set({ depth, step: null, cell: null, view: null }));
const walk = new WalkView(onward);
const gallery = new Gallery((seed, stay) =>
  address.set({ seed, step: null, cell: null, view: stay ? "gallery" : null }),
);
const showStep = (/** @type {number} */ step) => address.set({ step });
const picker = h("label", { class: "picker" });
const whyHere = new WhyPanel("Click a cell of the map to see why it is as it is.", showStep);
const whyNot = new WhyPanel("Pick an encounter to see why this level has it, or has not.", showStep, picker);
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
    gallery: ["Gallery", gallery.element],
    run: ["Run", run.element],
  },
  (view) => address.set({ view: view === "map" ? null : view }),
);
const notice = h("div", { class: "notice" });
const skipped = h("div", { class: "skipped" });
const side = h("aside", { class: "side" }, panels.bar, panels.elements);
const downloadButton = button("Download", downloads);
const shareButton = button(
  "Share",
  () =>
    attempt(
      () =>
        shown &&
        share(
          shown.request,
          shown.level.digest,
          stage.look.step === null ? null : stage.timeline.step,
          stage.look.overlays,
        ),
    ),
  { class: "primary" },
);

/** @type {{recipes: import("../lib/types.js").Recipe[], vocabulary: import("../lib/types.js").Vocabulary} | null} */
let library = null;
/** @type {{request: ReturnType<typeof levelRequest>, level: Level} | null} */
let shown = null;
let asked = "";
/** @type {string | null | undefined} */
let builtFor;
let camera = "";

function levelRequest() {
  const { query } = address;
  const depth = query.get("depth") ?? "1";
  return {
    recipe: query.get("recipe") ?? "",
    seed: query.get("seed") ?? "",
    depth: /^\d+$/.test(depth) ? Number(depth) : depth,
    set: query.getAll("set"),
    library: query.get("library"),
    force: query.get("event") ? { prefab: `events/${query.get("event")}` } : null,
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
  () => Promise.all([get("recipes"), get("vocabulary")]),
  ([recipes, vocabulary]) => {
    library = { recipes: recipes.items, vocabulary };
    const first = library.recipes.find(({ id }) => id === "garrison") ?? library.recipes[0];
    const { query } = address;
    builtFor = undefined;
    asked = "";
    address.set(
      {
        recipe: query.get("recipe") ?? first?.id ?? "garrison",
        seed: query.get("seed") ?? randomSeed(),
        depth: query.get("depth") ?? 1,
      },
      "replace",
    );
    gallery.forget();
    run.forget();
    render();
  },
  (error) => fill(notice, failure(error)),
);

/**
 * An exit leads a depth down, and a loop to the next visit. Either way the alert comes along.
 * @param {import("../walk/walk.js").Walk} walk
 */
function onward({ level, wayOut, alert }) {
  const loops = wayOut === "loop";
  if (!loops && level.depth >= (library?.recipes.find(({ id }) => id === level.recipe)?.depths ?? 0)) return undefined;
  const set = address.query.getAll("set").filter((each) => !/^(visit|clock\.carried)=/.test(each));
  if (loops) set.push(`visit=${(level.options.visit ?? 0) + 1}`);
  if (level.clock) set.push(`clock.carried=${alert.toFixed(1)}`);
  const depth = level.depth + Number(!loops);
  const go = () => address.set({ depth, set, step: null, cell: null, event: null });
  return { label: loops ? "Loop back to this depth" : `Go on to depth ${depth}`, run: go };
}

/**
 * Puts the region's middle on the chunk with that cell.
 * @param {import("../lib/types.js").Point} cell
 */
function moveRegion(cell) {
  if (!shown) return;
  const { level } = shown;
  const [to, middle, first] = [cell, [(level.width - 1) / 2, (level.height - 1) / 2], [0, 0]].map(([x, y]) =>
    Surroundings.chunkAt(level, [x, y]),
  );
  const origin = [0, 1].map((axis) => first[axis] + to[axis] - middle[axis]);
  const others = address.query.getAll("set").filter((each) => !/^origin\b/.test(each));
  address.set({ set: [...others, `origin=[${origin}]`], step: null, cell: null, camera: null });
}

function rememberCamera() {
  const { fitted, centre, zoom } = stage.viewport;
  camera = fitted ? "" : [...centre, zoom].map((figure) => figure.toFixed(2)).join(",");
  address.set({ camera: camera || null }, "replace");
}

function render() {
  if (!library) return;
  const { query } = address;
  if (builtFor !== query.get("recipe")) {
    builtFor = query.get("recipe");
    controls.build(library.recipes, library.vocabulary);
    const { files } = library.vocabulary;
    const placed = library.recipes.find(({ id }) => id === builtFor)?.folders ?? [];
    const built = ["machines", "quests"].filter((folder) => placed.includes(folder));
    const choices = [...files.encounters, ...built.flatMap((folder) => files[folder].map((id) => `${folder}/${id}`))];
    fill(
      picker,
      "Encounter",
      select([["", "Pick one…"], ...choices], "", (id) => address.set({ encounter: id || null })),
    );
  }
  controls.update();
  views.show(query.get("view"));
  panels.show(query.get("panel"));
  side.hidden = views.current !== "map";
  shareButton.disabled = downloadButton.disabled = !shown || !["map", "walk"].includes(views.current);
  const overlays = query.get("overlays")?.split(",") ?? [];
  if (views.current === "gallery") return gallery.show(levelRequest(), overlays.includes("rooms"));
  if (views.current === "run") {
    const { depth: _depth, force: _force, ...request } = levelRequest();
    return run.show(request, overlays.includes("rooms"));
  }

  if (asked !== JSON.stringify(levelRequest())) {
    asked = JSON.stringify(levelRequest());
    generate();
  }
  if (views.current === "walk") walk.show(shown?.level ?? null);
  const cell = /** @type {import("../lib/types.js").Point | null} */ (address.numbers("cell", 2));
  const step = address.numbers("step", 1);
  stage.show(shown?.level ?? null, { step: step && Math.max(0, Math.floor(step[0])), overlays, cell });
  if (camera !== (query.get("camera") ?? "") && shown) {
    camera = query.get("camera") ?? "";
    const view = address.numbers("camera", 3);
    if (view) stage.viewport.lookAt([view[0], view[1]], view[2]);
    else stage.viewport.fit();
  }

  const encounter = query.get("encounter");
  Object.assign(picker.control ?? {}, { value: encounter ?? "" });
  const about = shown && { ...shown.request, library: shown.level.library };
  whyHere.ask(about && cell && { ...about, cell });
  const [folder, id] = encounter?.includes("/") ? encounter.split("/") : ["encounters", encounter];
  whyNot.ask(about && id ? { ...about, [folder.slice(0, -1)]: id } : null);
  const left = (shown?.level.skipped ?? []).map((file) =>
    h("a", { href: editorUrl(file.replace(/\.toml$/, "")) }, file),
  );
  fill(skipped, left.length > 0 && ["Left out for errors:", ...left]);
}

/** @param {Event} event */
function downloads(event) {
  if (shown) menu(event, downloadActions("generate", { ...shown.request, library: shown.level.library }));
}

addEventListener("keydown", (event) => {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "r") address.set({ seed: randomSeed(), step: null, cell: null });
  if (event.key === "?") shortcutSheet(SHORTCUTS);
});

stage.map.append(notice);
fill(
  byId("page-bar"),
  views.bar,
  h("span", { class: "spacer" }),
  iconButton("help", "Shortcuts", () => shortcutSheet(SHORTCUTS), "?"),
  downloadButton,
  shareButton,
);
fill(byId("app"), h("aside", { class: "settings" }, controls.element, skipped), views.elements, side);
acceptDrops();
watchLibrary(reload);
