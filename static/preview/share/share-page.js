// A shared level, read-only. It needs nothing but the share itself, and what it shows follows from its address.
import { pinArt } from "../../canvas/art.js";
import { Address } from "../../lib/address.js";
import { get, messageOf } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { attempt } from "../../lib/ui/dialogs.js";
import { button, byId, counted, fill, h, prose, select } from "../../lib/ui/dom.js";
import { Tabs } from "../../lib/ui/tabs.js";
import { watchLibrary } from "../../lib/watch.js";
import { offerToRevoke } from "../../library/shares.js";
import { PlayView } from "../../play/play-view.js";
import { OF_THE_LEVEL } from "../level-keys.js";
import { DifferenceList } from "../panels/difference-list.js";
import { runSheet } from "../run/run-view.js";
import { Viewer } from "../viewer.js";

/** @typedef {import("../../lib/types.js").Level} Level */
/** @typedef {import("../../lib/types.js").Point} Point */

/** @type {Record<string, string>} */
const CAUSES = { library: "the library", engine: "Undercroft's generator", plugins: "a plug-in" };

const app = byId("app");
const banner = h("div", { class: "banner", role: "status" });
const id = app.dataset.share ?? "";
const path = `shares/${id}`;
const isEditor = "editor" in app.dataset;
/** @type {{levels: Level[], step: number | null, play?: import("../../play/types.js").Play} | null} */
let shared = null;
/** The one of its levels that `today` is about. */
let comparedDepth = 0;
/** @type {{same: boolean, error?: string, why?: string[], level?: Level, cells?: Point[], differences?: import("../panels/difference-list.js").Difference[]} | null} */
let today = null;
let bannerShows = "";

const address = new Address(render);
const isRun = "run" in app.dataset;
const sheet = h("section", { class: "gallery run" });
const depthPicker = h("span");
const playView = "play" in app.dataset ? new PlayView(address) : null;
const viewer = new Viewer(address, {
  measure: async (level) => (level.trace ? get(`${path}/routes?depth=${level.depth}`) : null),
  depths: () => (isRun && shared?.levels.length) || 0,
  usualStep: () => shared?.step ?? null,
  firstViews: {
    ...(isRun && { run: ["Run", sheet] }),
    ...(playView && { playtest: ["Playtest", playView.element] }),
  },
});
const differences = new DifferenceList(viewer.stage.viewport);
const versions = new Tabs({ shared: ["As shared", h("i")], today: ["Today", h("i")] }, (version) =>
  address.set({ version, step: viewer.wholeStep }),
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
  viewer.ownPanels.hidden = isComparing;
  differences.show((isComparing && today?.differences) || []);
  viewer.stage.marked = (isComparing && today?.cells) || [];
  viewer.show((isComparing && versions.current === "today" && today?.level) || chosen);
  showBanner(isComparing);
  if (shared.play && viewer.views.current === "playtest") playView?.show(shared.play);
  else playView?.replay.timeline.pause();
}

/** @param {string[]} why the keys of the level that differ today */
function whyItDiffers(why) {
  if (why.includes("seed")) return "Seeds are now trimmed and their accents composed, so its seed gives another map.";
  if (why.join() === "library") return "Today's library would make it differently.";
  const names = why.map((key) => CAUSES[key]);
  const since = names.length ? `: ${new Intl.ListFormat("en").format(names)} changed since` : "";
  return `Today it would be made differently${since}.`;
}

/** @param {boolean} isComparing */
function showBanner(isComparing) {
  const showing = JSON.stringify([isComparing, today?.same, today?.error, today?.why, today?.level?.fingerprint]);
  if (showing === bannerShows) return;
  bannerShows = showing;
  const lead = "This is the map as it was shared.";
  if (!today || today.same) fill(banner);
  else if (today.error) fill(banner, h("span", {}, prose(`${lead} It can no longer be made. ${today.error}`)));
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
      h("span", {}, `${lead} ${whyItDiffers(today.why ?? [])}`),
      button("Show the difference", () => address.set({ version: "shared", step: viewer.wholeStep })),
    );
}

attempt(async () => {
  const { level, levels, step, created, art, play, plots } = await get(path);
  await pinArt(art);
  shared = { levels: levels ?? [level], step, play: play && { ...play, level } };
  if (isRun) {
    /** @type {import("../run/run-view.js").RunActions["open"]} */
    const open = (depth, cell = null) => address.set({ depth, view: "map", ...OF_THE_LEVEL, cell });
    const depths = shared.levels.map(({ depth }) => /** @type {[string, string]} */ ([`${depth}`, `Depth ${depth}`]));
    const choose = (/** @type {string} */ depth) => address.set({ depth, ...OF_THE_LEVEL });
    fill(
      sheet,
      runSheet({ levels: shared.levels, plots }, { open }, Boolean(address.query.get("overlays")?.includes("rooms"))),
    );
    fill(depthPicker, select(depths, "1", choose, { "aria-label": "Depth" }));
  }
  viewer.stage.element.prepend(banner);
  viewer.side.append(differences.element);
  fill(app, viewer.views.elements, viewer.side);
  fill(
    byId("page-bar"),
    viewer.views.bar,
    depthPicker,
    h("span", { class: "spacer" }),
    h("small", {}, `Shared ${new Date(created).toLocaleDateString()}`),
    isEditor && button("Revoke…", () => offerToRevoke(id, () => location.reload()), { class: "revoke" }),
  );
  render();
  if (isEditor) watchLibrary(compare);
});
