import { addGestures } from "../../canvas/gestures.js";
import { drawLevel, drawStart, sketchOf } from "../../canvas/level.js";
import { Viewport } from "../../canvas/viewport.js";
import { ApiError, post } from "../../lib/api.js";
import { installed } from "../../lib/installed.js";
import { lane } from "../../lib/lane.js";
import { seedAfter } from "../../lib/seeds.js";
import { attempt } from "../../lib/ui/dialogs.js";
import { button, fill, h } from "../../lib/ui/dom.js";
import { drawBranchMarks } from "../../preview/map/branch-marks.js";
import { drawMachines, drawRooms, HIGHLIGHT } from "../../preview/map/overlays.js";
import { share } from "../../preview/share/sharing.js";
import { triedIn } from "../state.js";
import { Controls, complaintOf, isOwnError } from "./controls.js";
import { TrialReadout } from "./trial-readout.js";

/**
 * @typedef {object} Answer It is what the server made of the draft.
 * @property {import("./controls.js").Choices} choices
 * @property {Record<string, any>} asked the request that makes the level, without its seed
 * @property {number | null} margin
 * @property {Level} [level] the level of the first seed that gave one
 * @property {ConstructorParameters<typeof ApiError>[1]} [failure] why no seed gave a level
 * @property {string[]} laterSeeds
 */

/**
 * @typedef {object} Companion It ties a pane to the editor beside it.
 * @property {(level: Level) => void} shown
 * @property {(problems: Problem[]) => void} failed it is given those of the draft that stopped the seed, or none
 * @property {(painter: Painter) => void} paint it paints over the level
 * @property {() => [string, Rect][]} marks it lists what it paints, for the pane's sketch
 * @property {(cell: Point | null) => void} pointed
 * @property {(cell: Point) => void} clicked
 */

const ROOMS_SHOWN = 4;
const PAUSE_MS = 30;

/** A pane shows one level of the preview, whole or close on the forced encounter. */
export class Pane {
  /** @type {Level | null} */
  level = null;
  /** @type {Rect | undefined} This rectangle is looked at closely. */
  focus;
  outlined = false;
  withRooms = false;
  withMachines = false;
  /** @type {Companion | undefined} */
  companion;
  caption = h("figcaption", { class: "clipped" });
  viewport = new Viewport("Live preview", (painter) => this.#paint(painter), {
    margin: 2,
    mostFit: 22,
    sketch: () => this.#sketch(),
  });
  element = h("figure", {}, this.viewport.canvas, this.caption);

  constructor() {
    addGestures(this.viewport, {
      hover: (event) => this.companion?.pointed(event && this.viewport.cellOf(event)),
      click: (event) => this.companion?.clicked(this.viewport.cellOf(event)),
    });
    this.viewport.canvas.addEventListener("dblclick", () => this.viewport.fit());
  }

  /**
   * @param {Level} level
   * @param {string} [forced] the ref of the encounter to look at
   */
  show(level, forced) {
    const placement = level.placements.find(({ prefab }) => prefab === forced);
    this.level = level;
    this.companion?.shown(level);
    const room = level.rooms.find(({ id }) => id === placement?.id);
    this.focus = room?.rect ?? placement?.rect;
    const [x, y, width, height] = this.focus ?? [0, 0, level.width, level.height];
    const margin = this.focus ? 4 : 0;
    this.viewport.setSubject([x - margin, y - margin, width + 2 * margin, height + 2 * margin]);
    this.viewport.canvas.dataset.digest = level.digest;
    const [corner, roomId] = room?.id.split("/") ?? [];
    const quadrant = level.quadrants?.find((each) => each.corner === corner)?.id;
    const turned = placement && `${placement.turns * 90}°${placement.mirrored ? ", mirrored" : ""}`;
    fill(this.caption, placement && (quadrant ? `${turned} · ${quadrant} / ${roomId}` : `Seed ${level.seed}`));
  }

  #sketch() {
    const { level } = this;
    if (!level || this.withRooms || this.withMachines) return undefined;
    const sketch = sketchOf(level, [this.focus, this.outlined && level.placements[0].rect]);
    return this.companion ? { ...sketch, marks: new Map([...sketch.marks, ...this.companion.marks()]) } : sketch;
  }

  /** @param {Painter} painter */
  #paint(painter) {
    if (!this.level) return;
    drawLevel(painter, this.level);
    drawStart(painter, this.level.start);
    if (this.focus) painter.outline(this.focus, HIGHLIGHT, { dashed: true });
    else if (this.outlined) painter.outline(this.level.placements[0].rect, "#ffffff40", { dashed: true });
    if (this.withRooms) drawBranchMarks(painter, this.level);
    if (this.withRooms) drawRooms(painter, this.level);
    if (this.withMachines) drawMachines(painter, { ...this.level, machines: [] });
    this.companion?.paint(painter);
  }
}

/** Shows what the generator makes of the draft. The first pane follows every edit, and the others follow at a pause. */
export class LivePreview {
  /** @type {Answer | null} This answer is on screen. */
  #shown = null;
  /** It stops the work on the other panes, which each edit makes out of date. */
  #laterWork = new AbortController();
  #complaint = h("p", { class: "veil", role: "status" });

  /**
   * @param {Draft} draft
   * @param {import("../address.js").EditorAddress} address
   */
  constructor(draft, address) {
    this.draft = draft;
    this.address = address;
    const folder = draft.ref.split("/")[0];
    const { is_local: isLocal = false, is_built: isBuilt = false } = installed.kinds[folder] ?? {};
    this.panes = Array.from({ length: isLocal ? ROOMS_SHOWN : 1 }, () => new Pane());
    this.panes[0].outlined = folder === "quadrants";
    this.panes[0].withRooms = folder === "recipes";
    for (const pane of this.panes) pane.withMachines = isBuilt;
    /** A machine is not built in every level, so more seeds are tried than levels are shown. */
    this.seedCount = this.panes.length * (isBuilt ? 2 : 1);
    this.readout = isBuilt ? new TrialReadout(draft.ref) : null;
    const shareButton = button("Share", () => attempt(() => this.#share()));
    this.controls = new Controls("Live preview", address, this.seedCount, shareButton);
    const figures = this.panes.map((pane) => pane.element);
    this.element = h(
      "section",
      { class: "live", "aria-label": "Live preview" },
      this.controls.element,
      h("div", { class: `panes of-${this.panes.length}` }, figures, this.#complaint),
      this.readout?.element,
    );
    this.refreshFirst = lane(
      () => this.#ask(),
      (answer) => this.#showFirst(answer),
      (error) => {
        this.#shown = null;
        this.#complain(error);
      },
      figures[0],
    );
    address.watch(["recipe", "depth", "seed"], () => this.refresh());
    address.watch(["room", "link", "encounter"], (before) => {
      if (JSON.stringify(triedIn(before)) === JSON.stringify(triedIn(address.state))) return;
      this.panes[0].viewport.fit();
      this.refresh();
    });
  }

  /** Settles once the first pane is up to date. The whole preview is `aria-busy` until the others are too. */
  async refresh() {
    this.#laterWork.abort();
    this.#laterWork = new AbortController();
    const { signal } = this.#laterWork;
    this.element.ariaBusy = "true";
    await this.refreshFirst();
    this.#showOthers(signal)
      .catch((error) => signal.aborted || this.#complain(error))
      .then(() => signal.aborted || this.element.setAttribute("aria-busy", "false"));
  }

  /** @returns {Promise<Answer>} */
  async #ask() {
    const { ref, content } = this.draft;
    const { state } = this.address;
    const seeds = Array.from({ length: this.seedCount }, (_, index) => seedAfter(state.seed, index));
    const body = { ref, draft: content, recipe: state.recipe, depth: state.depth, seeds, ...triedIn(state) };
    const { request, margin, level, failure, ...choices } = await post("drafts/preview", body);
    const asked = { ...request, drafts: { ...request?.drafts, [ref]: content } };
    return { choices, asked, margin, level, failure, laterSeeds: seeds.slice(seeds.indexOf(level?.seed) + 1) };
  }

  /** @param {Answer} answer */
  #showFirst(answer) {
    this.#shown = answer;
    this.controls.show(answer.choices);
    if (answer.level) this.panes[0].show(answer.level, this.#closeUpOf(answer));
    this.#complain(answer.failure && new ApiError(422, answer.failure));
  }

  /** @param {AbortSignal} signal */
  async #showOthers(signal) {
    const [answer, others] = [this.#shown, this.panes.slice(1)];
    if (!answer || !others.length) return;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const { asked, margin, level, laterSeeds, choices } = answer;
    if (level) {
      const { items } = await post("levels", { ...asked, seeds: laterSeeds, margin }, null, signal);
      const levels = items.filter((/** @type {object} */ outcome) => !("error" in outcome));
      others.forEach((pane, index) => {
        pane.element.hidden = !levels[index];
        if (levels[index]) pane.show(levels[index], this.#closeUpOf(answer));
      });
    }
    await this.readout?.refresh(asked.drafts[this.draft.ref], choices, signal);
  }

  /**
   * Gives the ref of the file to look at closely, unless the whole level is to be shown.
   * @param {Answer} answer
   */
  #closeUpOf({ asked: { force } }) {
    return installed.kinds[force?.prefab.split("/")[0]]?.is_local ? force.prefab : undefined;
  }

  /**
   * Says why there is no level, over the last good picture. Without an error, it takes the complaint away.
   * @param {unknown} error
   */
  #complain(error) {
    fill(this.#complaint, error ? complaintOf(error, this.draft.ref) : null);
    const problems = error instanceof ApiError && !isOwnError(error, this.draft.ref) ? error.problems : [];
    this.panes[0].companion?.failed(problems.filter(({ file }) => file === `${this.draft.ref}.toml`));
  }

  #share() {
    const { asked, level } = this.#shown ?? {};
    return level && share({ ...asked, seed: level.seed }, level, null);
  }
}
