// This page shows a share, read-only. It needs nothing but the share itself, and what it shows follows from its address.
import { pinArt } from "../../canvas/art.js";
import { get, messageOf, searchOf } from "../../lib/api.js";
import { branchStairsOf, isAt, levelsOf, placeOf, placeTitle, readPlace, writePlace } from "../../lib/places.js";
import { Question, whenChanged } from "../../lib/question.js";
import { attempt } from "../../lib/ui/dialogs.js";
import { button, byId, counted, fill, h, prose, select } from "../../lib/ui/dom.js";
import { Tabs } from "../../lib/ui/tabs.js";
import { watchLibrary } from "../../lib/watch.js";
import { offerToRevoke } from "../../library/shares.js";
import { PlayView } from "../../play/play-view.js";
import { DifferenceList } from "../panels/difference-list.js";
import { runSheet } from "../run/run-view.js";
import { Store } from "../state/store.js";
import { anotherPlace, openPlace } from "../state/transitions.js";
import { Viewer } from "../viewer.js";

/** @import { Place, Placed } from "../../lib/places.js" */
/**
 * @typedef {object} Today How a shared level compares with the one that today's library makes.
 * @property {boolean} same
 * @property {string} [error]
 * @property {string[]} [why]
 * @property {Level} [level]
 * @property {Point[]} [cells]
 * @property {import("../panels/difference-list.js").Difference[]} [differences]
 */

/** @type {Record<string, string>} */
const CAUSES = { library: "the library", engine: "Undercroft's generator", plugins: "a plug-in" };

const app = byId("app");
const id = app.dataset.share ?? "";
const path = `shares/${id}`;
const isEditor = "editor" in app.dataset;

/** @type {(place: Place, difference: boolean) => Promise<Today>} */
const compare = (place, difference) =>
  get(`${path}/today?${searchOf({ difference, ...placeOf(place) })}`).catch((error) => ({
    same: false,
    error: messageOf(error),
  }));

/** @param {string[]} why the keys of the level that differ today */
function whyItDiffers(why) {
  if (why.includes("seed")) return "Seeds are now trimmed and their accents composed, so its seed gives another map.";
  if (why.join() === "library") return "Today's library would make it differently.";
  const names = why.map((key) => CAUSES[key]);
  const since = names.length ? `: ${new Intl.ListFormat("en").format(names)} changed since` : "";
  return `Today it would be made differently${since}.`;
}

/** @param {{level: Level, step: number | null, created: string, play?: any} & import("../../lib/types.js").Run} shared */
function open(shared) {
  const { level, step, created, play: report } = shared;
  const ofRun = shared.levels && levelsOf(shared);
  const levels = ofRun ?? [level];
  const play = report && { ...report, level };
  const levelAt = (/** @type {Placed} */ place) => levels.find(isAt(place)) ?? levels[0];
  const keys = levels.flatMap(branchStairsOf).flatMap(({ key }) => key ?? []);
  /** The edition rises whenever the library changes. It stays 0 for a visitor, who is told nothing of the library. */
  let edition = 0;
  const store = new Store(render);
  const banner = h("div", { class: "banner", role: "status" });
  const sheet = h("section", { class: "gallery run" });
  const playView = play && new PlayView(store);
  const viewer = new Viewer(store, {
    measure: async (shown) => (shown.trace ? get(`${path}/routes?${searchOf(placeOf(shown))}`) : null),
    source: { fetchLevel: async (request) => levelAt(request), keys: () => keys, stored: levels },
    usualStep: step,
    firstViews: {
      ...(ofRun && { run: ["Run", sheet] }),
      ...(playView && { playtest: ["Playtest", playView.element] }),
    },
  });
  const differences = new DifferenceList(viewer.stage.viewport);
  const versions = new Tabs(
    { shared: ["As shared", h("i"), "manual/workbench#shares"], today: ["Today", h("i"), "manual/workbench#shares"] },
    (version) => store.look({ version, step: viewer.wholeStep }),
  );
  const depthPicker = select(
    levels.map((each) => [writePlace(each), placeTitle(each)]),
    "",
    (text) => store.apply(anotherPlace, readPlace(text) ?? level),
    { "aria-label": "Depth" },
  );
  /** @type {Question<Place, Today>} */
  const today = new Question((place) => compare(place, true), render);
  /** @type {Question<null, Place[]>} The answer is the levels of a run that today's library would not make the same. */
  const changed = new Question(async () => {
    const places = [];
    for (const each of ofRun ?? []) if (!(await compare(each, false)).same) places.push(placeOf(each));
    return places;
  }, render);

  /** @type {(place: Place) => void} */
  const showDifference = (place) =>
    store.apply((state) => ({ ...anotherPlace(state, place), view: "map", version: "shared", step: viewer.wholeStep }));

  /** @type {(places: Place[], place: Place, own: Today | null, isComparing: boolean) => void} */
  const showBanner = whenChanged((places, place, own, isComparing) => {
    const verdict = own?.error ? `It can no longer be made. ${own.error}` : whyItDiffers(own?.why ?? []);
    const ofLevel = isComparing
      ? [
          h("span", {}, `Differences are marked: ${counted(own?.cells?.length ?? 0, "cell")}.`),
          versions.bar,
          button("Hide", () => store.look({ version: null })),
        ]
      : [
          h("span", {}, prose(`This is the map as it was shared. ${verdict}`)),
          !own?.error && button("Show the difference", () => showDifference(place)),
        ];
    const links = places.map((each) => button(placeTitle(each), () => showDifference(each), { class: "link" }));
    fill(
      banner,
      links.length > 0 && h("span", { class: "row changed-depths" }, "Changed since this run was shared:", links),
      own && !own.same && ofLevel,
    );
  });

  function render() {
    const { state } = store;
    const chosen = levelAt(state);
    if (edition) today.ask(placeOf(chosen), edition);
    if (edition) changed.ask(null, edition);
    if (today.current && changed.current) app.dataset.compared = "true";
    viewer.views.show(state.view);
    const view = viewer.views.current;
    const own = (today.last && isAt(chosen)(today.last.request) && view !== "run" && today.last.value) || null;
    const compared = state.version && view !== "playtest" && own?.level && !own.same ? own : null;
    Object.assign(depthPicker, { hidden: view === "run", value: writePlace(chosen) });
    versions.show(state.version);
    viewer.ownPanels.hidden = Boolean(compared);
    viewer.stage.marked = compared?.cells ?? [];
    viewer.show((versions.current === "today" && compared?.level) || chosen);
    differences.show(compared?.differences ?? []);
    showBanner(changed.last?.value ?? [], placeOf(chosen), own && { ...own, level: undefined }, Boolean(compared));
    if (view === "playtest") playView.show(play);
    else playView?.replay.timeline.pause();
  }

  /** @type {import("../run/run-view.js").RunActions} */
  const actions = { open: (place, cell) => store.apply(openPlace, { place, cell: cell ?? null, view: "map" }) };
  if (ofRun) fill(sheet, runSheet(shared, actions, store.state.overlays.includes("rooms")));
  app.before(banner);
  viewer.side.append(differences.element);
  fill(app, viewer.views.elements, viewer.side);
  fill(
    byId("page-bar"),
    viewer.views.barWithHelp,
    ofRun && depthPicker,
    h("span", { class: "spacer" }),
    h("small", {}, `Shared ${new Date(created).toLocaleDateString()}`),
    isEditor && button("Revoke…", () => offerToRevoke(id, () => location.reload()), { class: "revoke" }),
  );
  render();
  if (!isEditor) return;
  watchLibrary(() => {
    edition++;
    render();
  });
}

attempt(async () => {
  const shared = await get(path);
  await pinArt(shared.art);
  open(shared);
});
