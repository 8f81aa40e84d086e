import { addGestures } from "../canvas/gestures.js";
import { drawLevel, drawMark, drawPlayer } from "../canvas/level.js";
import { BACKDROP } from "../canvas/painter.js";
import { Viewport } from "../canvas/viewport.js";
import { cellsOf } from "../lib/moves.js";
import { button, emptyState, fill, h, isTyping } from "../lib/ui/dom.js";
import { isWithin } from "../preview/map/region.js";
import { Journal } from "./journal.js";
import { SIGHT } from "./sight.js";
import { Visit } from "./visit.js";

/** @typedef {import("../lib/types.js").Level} Level */
/** @typedef {import("../lib/types.js").Point} Point */
/** @typedef {import("./walk.js").Walk} Walk */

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
const identityOf = ({ fingerprint, recipe, depth, options }) => [fingerprint, recipe, depth, options.visit].join();

/**
 * @param {string} label
 * @param {Record<string, number>} counts by id
 */
function haulFigure(label, counts) {
  const parts = Object.entries(counts);
  const total = parts.reduce((sum, [, count]) => sum + count, 0);
  return h("span", { title: parts.map(([id, count]) => `${count} ${id}`).join(", ") }, label, h("b", {}, total));
}

/** Walk mode: the level as a player would come to know it. */
export class WalkView {
  /** @type {Visit | null} */
  #visit = null;
  journal = new Journal();
  #figures = h("output", { class: "walk-figures" });
  #log = h("ol", { class: "walk-log", "aria-live": "polite" });
  #notice = h("div", { class: "notice" });
  #keys = h("small");
  #wayOut = h("span", { class: "row" });
  #inReach = h("span", { class: "row in-reach" });
  /** @type {Map<string, number>} When each thing was first sensed, by uid. */
  #pulses = new Map();
  /** @type {Map<string, Visit>} */
  #visits = new Map();
  /** @type {{depth: number, seed: string, fromBelow: boolean, alert: number} | null} */
  #arrival = null;

  /**
   * @param {(walk: Walk) => import("../lib/ui/dialogs.js").Action | undefined} [onward] where a way out leads
   * @param {(at: Point) => void} [nearEdge] called in an endless world while the region's edge is in sight
   */
  constructor(onward = () => undefined, nearEdge = () => {}) {
    this.nearEdge = nearEdge;
    this.onward = onward;
    this.viewport = new Viewport("The walk", (painter) => this.#paint(painter));
    addGestures(this.viewport, {});
    this.pad = h(
      "div",
      { class: "walk-pad" },
      MOVES.map(([by, name, arrow]) =>
        button(arrow, () => this.#act((visit) => visit.move(by)), { class: name, "aria-label": `Walk ${name}` }),
      ),
      button("Search", () => this.#act(({ walk }) => walk.search()), { class: "search" }),
      button("Use", () => this.#act((visit) => visit.use()), { class: "use" }),
    );
    const bar = h(
      "div",
      { class: "stage-bar" },
      this.#figures,
      this.#wayOut,
      this.#inReach,
      h("span", { class: "spacer" }),
      this.#keys,
      button("Restart", () => this.#take(this.walk && new Visit(this.walk.level))),
    );
    this.element = h(
      "section",
      { class: "stage walk" },
      bar,
      h("div", { class: "map" }, this.viewport.canvas, this.#log, this.journal.element, this.pad, this.#notice),
    );
    addEventListener("keydown", (event) => this.#press(event));
  }

  get walk() {
    return this.#visit?.walk ?? null;
  }

  /**
   * Each level keeps its walk, so another seed and then Back loses nothing.
   * @param {Level | null} level
   */
  show(level) {
    const earlier = level && this.#visits.get(identityOf(level));
    // Its colours may have changed.
    if (earlier) earlier.walk.board.level = level;
    if (earlier && earlier === this.#visit) this.viewport.redraw();
    else this.#take(earlier ?? (level && new Visit(level)));
    const arrival = this.#arrival;
    if (arrival && level?.depth === arrival.depth && level.seed === arrival.seed) {
      this.#arrival = null;
      this.#act((visit) => visit.comeInByStairs(arrival.fromBelow, arrival.alert));
    }
  }

  /**
   * When that depth is next shown, the walker has come there by the stairs.
   * @param {Walk} left
   * @param {number} depth
   */
  expectArrival({ level, alert }, depth) {
    this.#arrival = { depth, seed: level.seed, fromBelow: depth < level.depth, alert };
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
    fill(this.#notice, !level && emptyState("No level to walk", h("p", {}, "The Map tab says why.")));
    if (level) this.viewport.setSubject([0, 0, level.width, level.height]);
    this.viewport.zoom = zoom;
    for (const uid of walk?.turn ? walk.past.sensed : []) this.#pulses.set(uid, -Infinity);
    this.#act(() => {});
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
    if (!visit) return;
    action(visit);
    visit.catchUp();
    const { walk } = visit;
    this.journal.show(walk);
    if (walk.level.chunks && !isWithin(walk.level, walk.at, SIGHT + 2) && walk.turn) this.nearEdge(walk.at);
    for (const uid of walk.past.sensed) if (!this.#pulses.has(uid)) this.#pulses.set(uid, performance.now());
    fill(
      this.#figures,
      h("span", {}, "Turn ", h("b", {}, walk.turn)),
      " ",
      h("span", {}, "Alert ", h("b", {}, walk.alert.toFixed(1))),
      walk.board.isDug && [" ", haulFigure("Dug ", walk.haul.tiles), " ", haulFigure("Pips ", walk.haul.pips)],
    );
    fill(
      this.#log,
      visit.log.slice(-LINES_SHOWN).map((line) => h("li", {}, line)),
    );
    const onward = walk.wayOut && this.onward(walk);
    fill(
      this.#wayOut,
      walk.wayOut && walk.wayOut !== "up" && "You are at a way out.",
      onward && button(onward.label, onward.run, { class: walk.wayOut !== "up" && "primary" }),
    );
    // The next offer moves under the pointer, so a double click would take that too.
    /** @param {import("../lib/types.js").Thing} thing */
    const offer = (thing) =>
      button(`${walk.verbFor(thing)} ${thing.id}`, (event) => event.detail < 2 && this.#act(() => visit.use(thing)));
    fill(this.#inReach, walk.withinReach().slice(0, MOST_OFFERED).map(offer));
    this.viewport.lookAt([walk.at[0] + 0.5, walk.at[1] + 0.5]);
  }

  /** @param {import("../canvas/painter.js").Painter} painter */
  #paint(painter) {
    const { walk } = this;
    if (!walk) return;
    const { level, board, remembered, visible } = walk;
    const known = board.cells.map((_, index) => (remembered.has(index) ? board.apparent(index) : level.roles.earth));
    const rows = level.rows.map((_, y) => known.slice(y * level.width, (y + 1) * level.width).join(""));
    /** @param {import("../lib/types.js").Thing} thing */
    const isSeen = (thing) =>
      !walk.isUnfoundTrap(thing) && cellsOf(thing).some((cell) => remembered.has(board.index(cell)));
    drawLevel(painter, level, { rows, things: walk.things.filter(isSeen) });
    for (const cell of board.locks.flatMap(({ cells }) => cells)) {
      if (remembered.has(board.index(cell))) painter.outline(cell, "#ff5c57", { weight: 2 });
    }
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
