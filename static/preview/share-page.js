// A shared level, read-only. It needs nothing but the share itself, and what it shows follows from its address.
import { pinArt } from "../canvas/art.js";
import { Address } from "../lib/address.js";
import { get, messageOf } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { button, byId, counted, fill, h, prose, select } from "../lib/dom.js";
import { lane } from "../lib/lane.js";
import { Tabs } from "../lib/tabs.js";
import { watchLibrary } from "../lib/watch.js";
import { offerToRevoke } from "../library/shares.js";
import { destinationOf, stairsLabel } from "../walk/stairs.js";
import { WalkView } from "../walk/walk-view.js";
import { DifferenceList } from "./difference-list.js";
import { runSheet } from "./run-view.js";
import { Stage } from "./stage.js";

/** @typedef {import("../lib/types.js").Level} Level */
/** @typedef {import("../lib/types.js").Point} Point */

const app = byId("app");
const banner = h("div", { class: "banner", role: "status" });
const id = app.dataset.share ?? "";
const path = `shares/${id}`;
const isEditor = "editor" in app.dataset;
/** @type {{levels: Level[], isRun: boolean, step: number | null} | null} */
let shared = null;
/** The one of its levels that `today` is about. */
let comparedDepth = 0;
/** @type {{same: boolean, error?: string, level?: Level, cells?: Point[], differences?: import("./difference-list.js").Difference[]} | null} */
let today = null;
let bannerShows = "";

const address = new Address(render);
/** With no `step` in the address, it is the one that was shared. */
const whole = () => (shared?.step === null ? null : "all");
const stage = new Stage(
  ({ step, overlays, cell }, gliding) => {
    if (step !== undefined) address.set({ step: step ?? whole() }, gliding ? "glide" : "step");
    if (overlays) address.set({ overlays: overlays.join(",") || null });
    if (cell !== undefined) address.set({ cell: cell?.join(",") ?? null }, "replace");
  },
  async (level) => (level.trace ? get(`${path}/routes?depth=${level.depth}`) : null),
);
const walk = new WalkView((left) => {
  const depth = shared?.isRun && left.wayOut !== "loop" && destinationOf(left, shared.levels.length);
  if (!depth) return undefined;
  const run = () => {
    walk.expectArrival(left, depth);
    address.set({ depth, step: null, cell: null, version: null });
  };
  return { label: stairsLabel(left, depth), run };
});
const sheet = h("section", { class: "gallery run" });
const depthPicker = h("span");
const differences = new DifferenceList(stage.viewport);
const panels = new Tabs({ steps: ["Steps", stage.steps.element], clock: ["Clock", stage.clock.element] }, (panel) =>
  address.set({ panel, ...(panel === "clock" && { step: whole(), overlays: stage.overlaysForClock.join(",") }) }),
);
const ownPanels = h("div", { class: "side-panels" }, panels.bar, panels.elements);
const side = h("aside", { class: "side" }, ownPanels, differences.element);
const isRun = "run" in app.dataset;
const usualView = isRun ? "run" : "map";
const views = new Tabs(
  { ...(isRun && { run: ["Run", sheet] }), map: ["Map", stage.element], walk: ["Walk", walk.element] },
  (view) => address.set({ view: view === usualView ? null : view }),
);
const versions = new Tabs({ shared: ["As shared", h("i")], today: ["Today", h("i")] }, (version) =>
  address.set({ version, step: whole() }),
);

const compare = lane(
  async () => {
    const depth = chosenLevel()?.depth ?? 0;
    const failed = (/** @type {unknown} */ error) => ({ same: false, error: messageOf(error) });
    return { depth, answer: await get(`${path}/today?difference=true&depth=${depth}`).catch(failed) };
  },
  ({ depth, answer }) => {
    today = depth === comparedDepth ? answer : null;
    app.dataset.compared = "true";
    render();
  },
  () => {},
);

function chosenLevel() {
  return shared?.levels.find(({ depth }) => depth === Number(address.query.get("depth"))) ?? shared?.levels[0];
}

function render() {
  const chosen = chosenLevel();
  if (!shared || !chosen) return;
  const { query } = address;
  if (comparedDepth !== chosen.depth) {
    if (comparedDepth && isEditor) queueMicrotask(compare);
    [comparedDepth, today] = [chosen.depth, null];
  }
  depthPicker.hidden = !query.get("view");
  Object.assign(depthPicker.firstElementChild ?? {}, { value: String(chosen.depth) });
  const isComparing = Boolean(query.get("version") && today?.level && !today.same);
  versions.show(query.get("version"));
  views.show(query.get("view"));
  panels.show(query.get("panel"));
  side.hidden = views.current !== "map";
  if (side.hidden) stage.timeline.pause();
  ownPanels.hidden = isComparing;
  differences.show((isComparing && today?.differences) || []);
  const level = (isComparing && versions.current === "today" && today?.level) || chosen;
  const step = query.has("step") ? (address.numbers("step", 1)?.[0] ?? null) : shared.step;
  const cell = /** @type {Point | null} */ (address.numbers("cell", 2));
  stage.marked = (isComparing && today?.cells) || [];
  stage.show(level, {
    step: step === null || !level.trace ? null : Math.max(0, Math.floor(step)),
    overlays: query.get("overlays")?.split(",") ?? [],
    cell,
  });
  stage.readOut(cell);
  if (views.current === "walk") walk.show(level);
  showBanner(isComparing);
}

/** @param {boolean} isComparing */
function showBanner(isComparing) {
  const showing = JSON.stringify([isComparing, today?.same, today?.error, today?.level?.fingerprint]);
  if (showing === bannerShows) return;
  bannerShows = showing;
  const lead = "This is the map as it was shared.";
  if (!today || today.same) fill(banner);
  else if (today.error)
    fill(banner, h("span", {}, prose(`${lead} Today's library can no longer make it. ${today.error}`)));
  else if (isComparing)
    fill(
      banner,
      h("span", {}, `Differences are marked: ${counted(today.cells?.length ?? 0, "cell")}.`),
      versions.bar,
      button("Hide", () => address.set({ version: null })),
    );
  else
    fill(
      banner,
      h("span", {}, `${lead} Today's library would make it differently.`),
      button("Show the difference", () => address.set({ version: "shared", step: whole() })),
    );
}

attempt(async () => {
  const { level, levels, step, created, art } = await get(path);
  await pinArt(art);
  shared = { levels: levels ?? [level], isRun, step };
  if (isRun) {
    const open = (/** @type {number} */ depth) =>
      address.set({ depth, view: "map", step: null, cell: null, version: null });
    const depths = shared.levels.map(({ depth }) => /** @type {[string, string]} */ ([`${depth}`, `Depth ${depth}`]));
    const choose = (/** @type {string} */ depth) => address.set({ depth, step: null, cell: null, version: null });
    fill(sheet, runSheet(shared.levels, open, Boolean(address.query.get("overlays")?.includes("rooms"))));
    fill(depthPicker, select(depths, "1", choose, { "aria-label": "Depth" }));
  }
  stage.element.prepend(banner);
  fill(app, views.elements, side);
  fill(
    byId("page-bar"),
    views.bar,
    depthPicker,
    h("span", { class: "spacer" }),
    h("small", {}, `Shared ${new Date(created).toLocaleDateString()}`),
    isEditor && button("Revoke…", () => offerToRevoke(id, () => location.reload()), { class: "revoke" }),
  );
  render();
  if (isEditor) watchLibrary(compare);
});
