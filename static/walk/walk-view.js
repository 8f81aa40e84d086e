import { addGestures } from "../canvas/gestures.js";
import { drawLevel, drawMark, drawPlayer } from "../canvas/level.js";
import { BACKDROP } from "../canvas/painter.js";
import { Viewport } from "../canvas/viewport.js";
import { cellsOf } from "../lib/moves.js";
import { isAt, placeOf } from "../lib/places.js";
import { button, emptyState, fill, h, isTyping } from "../lib/ui/dom.js";
import { readMore } from "../lib/ui/help.js";
import { drawBranchMarks } from "../preview/map/branch-marks.js";
import { isWithin } from "../preview/map/region.js";
import { keysIn, stayAt } from "../preview/state/journey.js";
import { loopBack, noteFindings, restartLevel, takeStairs } from "../preview/state/transitions.js";
import { Journal } from "./journal.js";
import { SIGHT } from "./sight.js";
import { branchStairsAt, destinationOf, endOfRun } from "./stairs.js";
import { Visit } from "./visit.js";
import { stairsLabel } from "./words.js";

/** @import { Walk } from "./walk.js" */
/**
 * @typedef {object} Source Where the levels of a walk come from.
 * @property {(request: import("../preview/state/requests.js").LevelRequest) => Promise<Level>} fetchLevel
 * @property {() => string[]} keys gives the ids of the things that the stairs of the run's branches need
 * @property {Level[]} [stored] the only levels that there are, if no others can be made
 * @property {(at: Point) => void} [nearEdge] is called in an endless world while the region's edge is in sight
 */

const ZOOM = 20;
const PULSE_MS = 1400;
const LINES_SHOWN = 6;
const MOST_WALKS = 12;
const MOST_OFFERED = 3;
/** @type {[Point, string, string, string[]][]} */
const MOVES = [
  [[0, -1], "north", "↑", ["ArrowUp", "w", "k"]],
  [[-1, 0], "west", "←", ["ArrowLeft", "a", "h"]],
  [[1, 0], "east", "→", ["ArrowRight", "d", "l"]],
  [[0, 1], "south", "↓", ["ArrowDown", "s", "j"]],
  [[-1, -1], "north-west", "↖", ["Home", "y"]],
  [[1, -1], "north-east", "↗", ["PageUp", "u"]],
  [[-1, 1], "south-west", "↙", ["End", "b"]],
  [[1, 1], "south-east", "↘", ["PageDown", "n"]],
];

/** @param {Level} level */
const identityOf = ({ fingerprint, recipe, seed, branch, depth, options }) =>
  [fingerprint, recipe, seed, branch, depth, options.visit].join();

/**
 * @param {string} label
 * @param {Record<string, number>} counts by id
 */
function haulFigure(label, counts) {
  const parts = Object.entries(counts);
  const total = parts.reduce((sum, [, count]) => sum + count, 0);
  return h("span", { title: parts.map(([id, count]) => `${count} ${id}`).join(", ") }, label, h("b", {}, total));
}

/** Walk mode shows the level as a player would come to know it. */
export class WalkView {
  /** @type {Visit | null} */
  #visit = null;
  /** Whether another level is on its way. The one on screen is then not walked. */
  #isAwaited = false;
  #figures = h("output", { class: "walk-figures" });
  #log = h("ol", { class: "walk-log", "aria-live": "polite" });
  #notice = h("div", { class: "notice" });
  #keys = h("small");
  #wayOut = h("span", { class: "row way-out" });
  #inReach = h("span", { class: "row in-reach" });
  /** @type {Map<string, number>} The time at which each thing was first sensed, by uid. */
  #pulses = new Map();
  /** @type {Map<string, Visit>} */
  #visits = new Map();
  #store;
  #source;
  #journal;

  /**
   * @param {import("../preview/state/store.js").Store} store
   * @param {Source} source
   */
  constructor(store, source) {
    this.#store = store;
    this.#source = source;
    this.#journal = new Journal(source.fetchLevel, () => this.#draw());
    this.viewport = new Viewport("The walk", (painter) => this.#paint(painter));
    addGestures(this.viewport, {});
    /** @type {(area: string, text: string, act: (visit: Visit) => unknown, label?: string) => HTMLElement} */
    const padButton = (area, text, act, label) =>
      button(text, () => this.#act(act), { class: area, style: { gridArea: area }, "aria-label": label });
    this.pad = h(
      "div",
      { class: "walk-pad" },
      MOVES.map(([by, name, arrow]) => padButton(name, arrow, (visit) => visit.move(by), `Walk ${name}`)),
      padButton("search", "Search", ({ walk }) => walk.search()),
      padButton("use", "Use", (visit) => visit.use()),
    );
    const bar = h(
      "div",
      { class: "stage-bar" },
      this.#figures,
      this.#wayOut,
      this.#inReach,
      h("span", { class: "spacer" }),
      this.#keys,
      button("Restart", () => this.#restart()),
    );
    this.element = h(
      "section",
      { class: "stage walk" },
      bar,
      h("div", { class: "map" }, this.viewport.canvas, this.#log, this.#journal.element, this.pad, this.#notice),
    );
    addEventListener("keydown", (event) => this.#press(event));
  }

  get walk() {
    return this.#visit?.walk ?? null;
  }

  /**
   * Each level keeps its walk, so another seed and then Back loses nothing.
   * @param {Level | null} level
   * @param {boolean} isAwaited whether the state asks for another level, which is on its way
   */
  show(level, isAwaited) {
    this.#isAwaited = isAwaited;
    if (!isAwaited) {
      const earlier = level && this.#visits.get(identityOf(level));
      // An edit may have changed the level's colours and texts.
      if (earlier) earlier.walk.board.level = level;
      if (!earlier || earlier !== this.#visit) this.#take(earlier ?? (level && new Visit(level)));
      this.#visit?.follow(this.#store.state.walk);
    }
    this.#draw();
  }

  #restart() {
    if (!this.walk || this.#isAwaited) return;
    const { level } = this.walk;
    this.#take(new Visit(level));
    this.#store.apply(restartLevel, level);
    // The levels that the journey has forgotten are walked afresh too.
    for (const [identity, visit] of this.#visits) {
      const other = visit.walk.level;
      const isForgotten = other.seed === level.seed && !stayAt(this.#store.state.walk, other);
      if (isForgotten && visit !== this.#visit) this.#visits.delete(identity);
    }
    this.show(this.walk.level, this.#isAwaited);
  }

  /**
   * The walk goes on in another region of the same world.
   * @param {Level} level
   */
  carryOn(level) {
    const visit = this.#visit;
    if (!visit) return;
    this.#visits.delete(identityOf(visit.walk.level));
    visit.carryOn(level);
    this.#take(visit, this.viewport.zoom);
  }

  /** @param {Visit | null} visit */
  #take(visit, zoom = ZOOM) {
    this.#visit = visit;
    const { walk } = this;
    const level = walk?.level;
    if (visit) {
      this.#visits.delete(identityOf(visit.walk.level));
      this.#visits.set(identityOf(visit.walk.level), visit);
    }
    for (const old of [...this.#visits.keys()].slice(0, -MOST_WALKS)) this.#visits.delete(old);
    this.#pulses.clear();
    const hasDiagonals = this.pad.classList.toggle("eight-way", level?.moves === 8);
    fill(this.#keys, `Arrows or WASD walk${hasDiagonals ? ", and YUBN diagonally" : ""} · . searches · E uses`);
    fill(
      this.#notice,
      !level &&
        emptyState("No level to walk", h("p", {}, "The Map tab says why."), readMore("manual/workbench#walk-mode")),
    );
    if (level) this.viewport.setSubject([0, 0, level.width, level.height]);
    this.viewport.zoom = zoom;
    this.viewport.canvas.dataset.digest = level?.digest ?? "";
    for (const uid of walk?.turn ? walk.past.sensed : []) this.#pulses.set(uid, -Infinity);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    // A list keeps the focus after a choice, and would take an arrow or a letter for another one.
    const isInList = event.target instanceof HTMLSelectElement && !event.target.closest("dialog");
    if (this.element.hidden || (isTyping(event) && !isInList) || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const by = MOVES.slice(0, this.walk?.level.moves ?? 4).find(([, , , keys]) => keys.includes(key))?.[0];
    if (by) this.#act((visit) => visit.move(by));
    else if (key === ".") this.#act(({ walk }) => walk.search());
    else if (key === "e") this.#act((visit) => visit.use());
    else return;
    event.preventDefault();
  }

  /** @param {(visit: Visit) => void} action */
  #act(action) {
    const visit = this.#visit;
    if (!visit || this.#isAwaited) return;
    action(visit);
    visit.catchUp(this.#source.keys());
    const { level, defeated, learnt } = visit.walk;
    this.#store.apply(noteFindings, { ...placeOf(level), defeated, learnt, keys: visit.keys }, "replace");
    this.#draw();
  }

  /**
   * The button that takes the way out underfoot, if that leads to a level, or else what it is locked by.
   * @param {Walk} walk
   */
  #onward(walk) {
    const [{ level, at, wayOut }, { stored }] = [walk, this.#source];
    const leaving = { ...placeOf(level), at, alert: Number(walk.alert.toFixed(1)), hasClock: Boolean(level.clock) };
    const [to, isUp] = [destinationOf(walk), wayOut === "up"];
    /** @type {(label: string, leave: () => void) => HTMLElement} */
    const offer = (label, leave) => {
      const go = (/** @type {MouseEvent} */ event) => {
        // The way back appears under the pointer, so a double click would take that too.
        if (event.detail > 1) return;
        for (const visit of this.#visits.values()) if (visit !== this.#visit) visit.arrival = "";
        leave();
      };
      return button(label, go, { class: !isUp && "primary" });
    };
    if (wayOut === "loop") {
      const visit = (level.options.visit ?? 0) + 1;
      return !stored && offer("Loop back to this depth", () => this.#store.apply(loopBack, { ...leaving, visit }));
    }
    if (!wayOut || !to) return null;
    if (to.key && !keysIn(this.#store.state.walk).includes(to.key))
      return h("b", { class: "locked" }, `The stairs into ${to.branch} are locked. They need the ${to.key}.`);
    if (stored && !stored.some(isAt(to))) return null;
    const label = stairsLabel(level, to, isUp ? "up" : branchStairsAt(level, at) ? "into" : "down");
    // A share holds one visit of each level, so a branch that loops leads back to that one.
    const target = stored ? placeOf(to) : to;
    return offer(label, () => this.#store.apply(takeStairs, { ...leaving, to: target, isUp }));
  }

  #draw() {
    const visit = this.#visit;
    if (!visit || this.#isAwaited) {
      for (const part of [this.#wayOut, this.#inReach, ...(visit ? [] : [this.#figures, this.#log])]) fill(part);
      this.#journal.element.hidden ||= !visit;
      return;
    }
    visit.catchUp(this.#source.keys());
    const [{ walk }, keys] = [visit, keysIn(this.#store.state.walk)];
    this.#journal.show(this.#store.state, walk.level);
    const isNearEdge = walk.level.chunks && walk.turn && !isWithin(walk.level, walk.at, SIGHT + 2);
    if (isNearEdge && !this.element.hidden) this.#source.nearEdge?.(walk.at);
    for (const uid of walk.past.sensed) if (!this.#pulses.has(uid)) this.#pulses.set(uid, performance.now());
    fill(
      this.#figures,
      h("span", {}, "Turn ", h("b", {}, walk.turn)),
      " ",
      h("span", {}, "Alert ", h("b", {}, walk.alert.toFixed(1))),
      walk.board.isDug && [" ", haulFigure("Dug ", walk.haul.tiles), " ", haulFigure("Pips ", walk.haul.pips)],
      keys.length > 0 && [" ", h("span", { class: "keys-held" }, "Keys ", h("b", {}, keys.join(", ")))],
    );
    fill(
      this.#log,
      visit.log.slice(-LINES_SHOWN).map((line) => h("li", {}, line)),
    );
    const villains = this.#journal.stopped.filter(({ boss }) => !boss);
    const end = endOfRun(walk, villains.length > 0);
    fill(
      this.#wayOut,
      villains.map(({ name }) => h("span", { class: "tag" }, `The villain, ${name}, is stopped.`)),
      end ? h("b", {}, end) : walk.wayOut && walk.wayOut !== "up" && "You are at a way out.",
      this.#onward(walk),
    );
    // The next offer moves under the pointer, so a double click would take that too.
    /** @param {Thing} thing */
    const offer = (thing) =>
      button(`${walk.verbFor(thing)} ${thing.id}`, (event) => event.detail < 2 && this.#act(() => visit.use(thing)));
    fill(this.#inReach, walk.withinReach().slice(0, MOST_OFFERED).map(offer));
    this.viewport.lookAt([walk.at[0] + 0.5, walk.at[1] + 0.5]);
  }

  /** @param {Painter} painter */
  #paint(painter) {
    const { walk } = this;
    if (!walk) return;
    const { level, board, remembered, visible } = walk;
    const known = board.cells.map((_, index) => (remembered.has(index) ? board.apparent(index) : level.roles.earth));
    const rows = level.rows.map((_, y) => known.slice(y * level.width, (y + 1) * level.width).join(""));
    /** @param {Thing} thing */
    const isSeen = (thing) =>
      !walk.isUnfoundTrap(thing) && cellsOf(thing).some((cell) => remembered.has(board.index(cell)));
    drawLevel(painter, level, { rows, things: walk.things.filter(isSeen) });
    for (const cell of board.locks.flatMap(({ cells }) => cells)) {
      if (remembered.has(board.index(cell))) painter.outline(cell, "#ff5c57", { weight: 2 });
    }
    drawBranchMarks(painter, level, walk.things, (cell) => remembered.has(board.index(cell)));
    for (const index of remembered) if (!visible.has(index)) painter.fill(board.point(index), BACKDROP, 0.58);
    for (const { id, uid, at, glyph, color, size, props } of walk.things.filter(({ uid }) => this.#pulses.has(uid))) {
      const age = (performance.now() - Number(this.#pulses.get(uid))) / PULSE_MS;
      drawMark(painter, at, glyph, color, id, size);
      painter.circle(at, age < 1 ? 1 + age * props.radius : 1, color, { weight: 1.5 });
      if (age < 1) this.viewport.redraw();
    }
    drawPlayer(painter, walk.at);
  }
}
