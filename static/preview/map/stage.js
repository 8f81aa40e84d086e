import { addGestures, cameraKey } from "../../canvas/gestures.js";
import { drawLevel, drawStart } from "../../canvas/level.js";
import { Viewport } from "../../canvas/viewport.js";
import { lane } from "../../lib/lane.js";
import { covers } from "../../lib/moves.js";
import { checkbox, fill, h } from "../../lib/ui/dom.js";
import { explained } from "../../lib/ui/help.js";
import { iconButton } from "../../lib/ui/icons.js";
import { ClockPanel } from "../panels/clock-panel.js";
import { StepsPanel } from "../panels/steps-panel.js";
import { Timeline } from "../panels/timeline.js";
import { isMet } from "../run/budget-charts.js";
import { drawBranchMarks } from "./branch-marks.js";
import { drawNodes, drawPassages, drawZones } from "./graph-overlays.js";
import {
  drawAreas,
  drawChokepoints,
  drawFigures,
  drawMachines,
  drawRadii,
  drawRooms,
  drawStep,
  HIGHLIGHT,
  ROUTE_COLORS,
  roomKey,
} from "./overlays.js";
import { isWithin } from "./region.js";
import { replay } from "./replay.js";
import { drawHardness, drawQuests, drawRegions } from "./world-overlays.js";

/** @import { Figures } from "../../lib/types.js" */
/** @typedef {Pick<import("../state/state.js").Look, "step" | "overlays" | "cell" | "camera">} Look */

/** @type {Record<string, [string, ((level: Level) => unknown)?]>} Each one's label, and a test if only some levels have it. */
const OVERLAYS = {
  rooms: ["Rooms"],
  areas: ["Areas", (level) => level.areas],
  nodes: ["Nodes", (level) => level.passages],
  zones: ["Zones", ({ areas = [], passages = [] }) => [...areas, ...passages].some(({ zone }) => zone)],
  passages: ["Passages", (level) => level.passages],
  machines: ["Machines", (level) => level.machines],
  chokepoints: ["Chokepoints", (level) => level.overlays?.some(({ id }) => id === "chokepoints")],
  regions: ["Regions", (level) => level.regions],
  quests: ["Quests", (level) => level.quests],
  hardness: ["Hardness", (level) => level.layers?.hardness],
  radii: ["Radii"],
  patrols: ["Patrols"],
  dash: ["Dash", (level) => level.exits.length],
  required: ["Required"],
  clear: ["Full clear"],
};

/** Shows one level with its trace: the map, the timeline and the list of steps. */
export class Stage {
  /** @type {Level | null} */
  level = null;
  /** @type {Omit<Look, "step"> & {step: number | null}} A null step is the finished level, with nothing highlighted. */
  look = { step: null, overlays: [], cell: null, camera: null };
  /** @type {Point[]} These cells are marked as different. */
  marked = [];
  /** @type {import("./replay.js").Moment | null} */
  #moment = null;
  /** @type {{surroundings: import("./surroundings.js").Surroundings, ask: (cell: Point) => void} | null} Only the preview has the world round a region. */
  beyond = null;
  clock = new ClockPanel();
  /** @type {{level: Level | null, figures: Figures | null} | null} */
  #measured = null;
  /** @type {Level | null} */
  #measuring = null;
  #hovered = h("output", { class: "readout" });
  #key = h("div", { class: "key" });
  #events = h("div", { class: "flow level-tags" });
  #switches = h("div", { class: "switches" });

  /**
   * @param {(change: Partial<Look>, how?: import("../../lib/address.js").How) => void} changed asks for another look
   * @param {(level: Level) => Promise<Figures | null>} measure gets a level's routes and patrols
   */
  constructor(changed, measure) {
    const cameraMoved = () => changed({ camera: this.noteCamera() }, "replace");
    this.measure = lane(
      async () => {
        const { level } = this;
        return { level, figures: level && (await measure(level)) };
      },
      (measured) => {
        this.#measured = measured;
        this.clock.show(measured.figures);
        this.viewport.redraw();
      },
      (error) => fill(this.clock.element, h("p", { class: "complaint" }, explained(error))),
      this.clock.element,
    );
    this.changed = changed;
    this.viewport = new Viewport("The level", (painter) => this.#paint(painter));
    this.timeline = new Timeline((step, gliding) => changed({ step }, gliding ? "glide" : "step"));
    this.steps = new StepsPanel((step) => this.timeline.go(step));
    const fit = () => {
      this.viewport.fit();
      cameraMoved();
    };
    this.map = h("div", { class: "map" }, this.viewport.canvas, this.#hovered);
    this.bar = h(
      "div",
      { class: "stage-bar" },
      this.#switches,
      this.#events,
      iconButton("fit", "Fit to window", fit, "F"),
    );
    this.element = h("section", { class: "stage" }, this.bar, this.#key, this.map, this.timeline.element);
    addEventListener("popstate", () => this.timeline.pause());
    addGestures(this.viewport, {
      click: (event) => {
        const cell = this.#cellOf(event);
        const outside = this.viewport.cellOf(event);
        if (cell || !this.#isRoaming || !this.level) changed({ cell });
        else if (!this.beyond?.surroundings.retry(this.level, outside)) this.beyond?.ask(outside);
      },
      hover: (event) => this.readOut(event ? this.viewport.cellOf(event) : this.look.cell),
      moved: cameraMoved,
    });
    addEventListener("keydown", (event) => {
      if (!this.element.hidden) this.timeline.press(event, (key) => cameraKey(this.viewport, key) && cameraMoved());
    });
  }

  /**
   * @param {Level | null} level
   * @param {Look} asked
   */
  show(level, { overlays, cell, ...asked }) {
    const camera = level ? asked.camera : this.look.camera;
    const look = { overlays, cell, camera, step: asked.step === "all" ? null : asked.step };
    const isCameraMoved = String(camera) !== String(this.look.camera);
    const trace = level?.trace ?? [];
    const step = Math.min(look.step ?? trace.length, trace.length);
    const moved = level !== this.level || look.step !== this.look.step;
    if (!this.#switches.hasChildNodes() || String(look.overlays) !== String(this.#ticked))
      this.#showSwitches(look.overlays);
    Object.values(OVERLAYS).forEach(([, isOffered], index) => {
      this.#switches.children[index].toggleAttribute("hidden", Boolean(isOffered) && !(level && isOffered?.(level)));
    });
    Object.assign(this, { level, look });
    if (moved) {
      this.#moment = level && look.step !== null && level.trace ? replay(level, step) : null;
      this.timeline.show(step, trace.length);
      this.steps.show(trace, look.step === null ? 0 : step, look.step !== null);
    }
    const wantsFigures =
      !this.clock.element.hidden || look.overlays.some((id) => id === "patrols" || id in ROUTE_COLORS);
    if (wantsFigures && level !== this.#measuring) {
      this.#measuring = level;
      this.measure();
    }
    fill(
      this.#events,
      level?.events.map(({ id }) => h("span", { class: "badge warning", title: "This level's event" }, id)),
    );
    for (const { prop, total } of level?.budgets?.filter((budget) => !isMet(budget)) ?? [])
      this.#events.append(h("span", { class: "badge error" }, `${prop} ${total} misses its budget`));
    if (level?.planet)
      this.#events.append(h("span", { class: "tag" }, `${level.planet.kind}, density ${level.planet.density}`));
    if (level?.branch)
      this.#events.append(h("span", { class: "tag" }, `in ${level.branch}, at difficulty ${level.difficulty}`));
    if (level && level.made_by !== level.recipe)
      this.#events.append(h("span", { class: "tag" }, `made by ${level.made_by}`));
    fill(this.#key, level && look.overlays.includes("rooms") ? roomKey(level) : []);
    this.viewport.endless = Boolean(this.beyond && level?.chunks);
    this.viewport.canvas.dataset.digest = level?.digest ?? "";
    this.viewport.setSubject([0, 0, level?.width ?? 1, level?.height ?? 1]);
    if (isCameraMoved && camera) this.viewport.lookAt([camera[0], camera[1]], camera[2]);
    else if (isCameraMoved) this.viewport.fit();
  }

  /** Gives the camera as an address holds it, and notes that it is there already, so that `show` leaves it alone. */
  noteCamera() {
    const { fitted, centre, zoom } = this.viewport;
    this.look = { ...this.look, camera: fitted ? null : [...centre, zoom].map((figure) => Number(figure.toFixed(2))) };
    return this.look.camera;
  }

  /** Opening the clock switches its routes on, unless some are on already. These are the overlays then. */
  get overlaysForClock() {
    const { overlays } = this.look;
    return overlays.some((id) => id in ROUTE_COLORS) ? overlays : [...overlays, ...Object.keys(ROUTE_COLORS)];
  }

  /** @param {Point | null} cell */
  readOut(cell) {
    const { level } = this;
    if (!cell || !level) return fill(this.#hovered);
    const isOwn = isWithin(level, cell);
    const beyond = !isOwn && this.#isRoaming ? this.beyond?.surroundings.at(level, cell) : undefined;
    const scene = isOwn ? (this.#moment ?? level) : beyond?.chunk;
    if (!scene || "error" in scene) return fill(this.#hovered, scene?.error);
    const [x, y] = beyond?.cell ?? cell;
    const here = scene.things.filter((thing) => covers(thing, [x, y])).map((thing) => thing.id);
    const numbers = Object.entries(isOwn ? (level.layers ?? {}) : {}).map(([name, rows]) => `${name} ${rows[y][x]}`);
    fill(this.#hovered, [cell.join(", "), ...here, level.tiles[scene.rows[y]?.[x]]?.id, ...numbers].join(" · "));
  }

  /** The world round the region has no steps, so it is shown only while the region is at its last step. */
  get #isRoaming() {
    return this.viewport.endless && this.timeline.step === this.timeline.total;
  }

  /** Whether the middle of the view has left the region. */
  get isAstray() {
    const { level, viewport } = this;
    return Boolean(level && this.#isRoaming && !viewport.fitted && !isWithin(level, viewport.centre));
  }

  get #ticked() {
    const boxes = [...this.#switches.querySelectorAll("input")];
    return Object.keys(OVERLAYS).filter((_, index) => boxes[index].checked);
  }

  /** @param {string[]} shown */
  #showSwitches(shown) {
    const toggle = () => this.changed({ overlays: this.#ticked });
    fill(
      this.#switches,
      Object.entries(OVERLAYS).map(([id, [label]]) => checkbox(label, shown.includes(id), toggle)),
    );
  }

  /**
   * @param {PointerEvent} event
   * @returns {Point | null}
   */
  #cellOf(event) {
    const [x, y] = this.viewport.cellOf(event);
    return this.level && isWithin(this.level, [x, y]) ? [x, y] : null;
  }

  /** @param {Painter} painter */
  #paint(painter) {
    const { level, look } = this;
    if (!level) return;
    const moment = this.#moment;
    const isWhole = this.timeline.step === this.timeline.total;
    const surroundings = this.#isRoaming ? this.beyond?.surroundings : undefined;
    const chunks = surroundings?.draw(painter, level) ?? [];
    this.viewport.canvas.dataset.loading = String(Boolean(surroundings?.isLoading));
    drawLevel(painter, level, moment ?? level);
    for (const [within, chunk] of chunks) this.#drawOverlays(within, chunk, null);
    this.#drawOverlays(painter, level, moment);
    if (surroundings) painter.outline([0, 0, level.width, level.height], "#ffffff70", { dashed: true });
    if (!moment || moment.started) drawStart(painter, level.start);
    if (isWhole) drawBranchMarks(painter, level);
    const figures = this.#measured?.level === level && this.#measured.figures;
    if (figures && isWhole) drawFigures(painter, figures, look.overlays);
    const step = level.trace?.[this.timeline.step - 1];
    if (moment && step) drawStep(painter, step, moment);
    for (const cell of this.marked) painter.fill(cell, HIGHLIGHT, 0.45);
    if (look.cell) painter.outline([look.cell[0] - 0.25, look.cell[1] - 0.25, 1.5, 1.5], "#ffffff", { weight: 2 });
  }

  /**
   * @param {Painter} painter
   * @param {Level} level the region, or one chunk beyond it
   * @param {import("./replay.js").Moment | null} moment
   */
  #drawOverlays(painter, level, moment) {
    const { overlays } = this.look;
    const isWhole = this.timeline.step === this.timeline.total;
    if (isWhole && overlays.includes("hardness") && level.layers?.hardness) drawHardness(painter, level);
    if (isWhole && overlays.includes("regions")) drawRegions(painter, level);
    if (isWhole && overlays.includes("quests")) drawQuests(painter, level);
    if (isWhole && overlays.includes("areas")) drawAreas(painter, level);
    if (isWhole && overlays.includes("zones")) drawZones(painter, level);
    if (isWhole && overlays.includes("passages")) drawPassages(painter, level);
    if (isWhole && overlays.includes("nodes") && level.passages) drawNodes(painter, level);
    if (overlays.includes("rooms")) drawRooms(painter, level, moment?.placed);
    if (isWhole && overlays.includes("chokepoints")) drawChokepoints(painter, level.overlays);
    if (isWhole && overlays.includes("machines")) drawMachines(painter, level);
    if (overlays.includes("radii")) drawRadii(painter, (moment ?? level).things);
  }
}
