// A shared level, read-only. It needs nothing but the share itself.
import { get } from "../lib/api.js";
import { attempt } from "../lib/dialogs.js";
import { button, byId, counted, fill, h, prose } from "../lib/dom.js";
import { Tabs } from "../lib/tabs.js";
import { offerToRevoke } from "../library/shares.js";
import { WalkView } from "../walk/walk-view.js";
import { Stage } from "./stage.js";

/** @typedef {import("../lib/types.js").Level} Level */

const app = byId("app");
const banner = h("div", { class: "banner", role: "status" });
const id = app.dataset.share ?? "";
const path = `shares/${id}`;
const isEditor = "editor" in app.dataset;
const stage = new Stage(
  (change) => {
    stage.show(stage.level, { ...stage.look, ...change });
    if (change.cell !== undefined) stage.readOut(change.cell);
  },
  async (level) => (level.trace ? get(`${path}/routes`) : null),
);
const walk = new WalkView();
const panels = new Tabs({ steps: ["Steps", stage.steps.element], clock: ["Clock", stage.clock.element] }, (panel) => {
  if (panel === "clock") stage.show(stage.level, { ...stage.look, step: null, overlays: stage.overlaysForClock });
});
const side = h("aside", { class: "side" }, panels.bar, panels.elements);
const views = new Tabs({ map: ["Map", stage.element], walk: ["Walk", walk.element] }, (view) => {
  side.hidden = view !== "map";
  if (view === "walk") walk.show(stage.level);
});

/** @param {Level} shared */
async function showDifference(shared) {
  const today = await get(`${path}/today?difference=true`);
  if (!today.level) return fill(banner, prose(today.error));
  /** @param {string} which */
  const show = (which) => stage.show(which === "today" ? today.level : shared, { ...stage.look, step: null });
  const versions = new Tabs({ shared: ["As shared", h("i")], today: ["Today", h("i")] }, show);
  const close = () => {
    stage.marked = [];
    show("shared");
    offerDifference(shared);
  };
  stage.marked = today.cells;
  show("shared");
  fill(
    banner,
    h("span", {}, `Differences are marked: ${counted(today.cells.length, "cell")}.`),
    versions.bar,
    button("Hide", close),
  );
}

/** @param {Level} shared */
function offerDifference(shared) {
  const offer = button("Show the difference", () => attempt(() => showDifference(shared)));
  fill(banner, h("span", {}, "This is the map as it was shared. Today's library would make it differently."), offer);
}

attempt(async () => {
  const { level, step, created } = await get(path);
  stage.element.prepend(banner);
  fill(app, views.elements, side);
  fill(
    byId("page-bar"),
    views.bar,
    h("span", { class: "spacer" }),
    h("small", {}, `Shared ${new Date(created).toLocaleDateString()}`),
    isEditor && button("Revoke…", () => offerToRevoke(id, () => location.reload()), { class: "revoke" }),
  );
  stage.show(level, {
    step,
    overlays: new URLSearchParams(location.search).get("overlays")?.split(",") ?? [],
    cell: null,
  });
  if (!isEditor) return;
  const today = await get(`${path}/today`);
  if (today.error) fill(banner, "This is the map as it was shared. Today's library can no longer make it.");
  else if (!today.same) offerDifference(level);
  app.dataset.compared = "true";
});
