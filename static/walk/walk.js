import { counted } from "../lib/dom.js";
import { cellsOf, covers, stepsBetween } from "../lib/moves.js";
import { recall } from "./memory.js";
import { fieldOfView } from "./sight.js";

/** @typedef {import("../lib/types.js").Level} Level */
/** @typedef {import("../lib/types.js").Point} Point */
/** @typedef {import("../lib/types.js").Thing} Thing */

export const SIGHT = 14;
const USEFUL_PROPS = ["reveals", "alert", "dissolves", "leads"];

/** @type {(a: Point, b: Point) => boolean} */
const isSame = (a, b) => stepsBetween(a, b) === 0;

/** One walk through a level. It needs nothing but the level's JSON, and there is no combat. */
export class Walk {
  turn = 0;
  /** @type {string[]} */
  log = [];
  /** @type {Set<number>} */
  visible = new Set();
  /** @type {Set<number>} */
  remembered = new Set();
  /** @type {Set<number>} Hidden tiles that are known for what they are. */
  found = new Set();
  /** @type {Set<Thing>} Things whose radius has been entered. */
  sensed = new Set();
  /** @type {Set<Thing>} */
  used = new Set();
  /** @type {"exit" | "loop" | "up" | null} The way out that is underfoot. */
  wayOut = null;

  /**
   * @param {Level} level
   * @param {import("./memory.js").Memory} [earlier] of the walk in another region, which this one goes on with
   */
  constructor(level, earlier) {
    this.level = level;
    this.earlier = earlier;
    this.cells = level.rows.flatMap((row) => row.split(""));
    this.locks = [...level.locks];
    this.triggers = [...(level.triggers ?? [])];
    // A patrol's stops are marks for the game; a player would not see them.
    this.things = level.things.filter(({ props }) => !("route" in props));
    this.at = level.start;
    this.alert = level.clock?.carried ?? 0;
    if (earlier) recall(this, earlier);
    this.#arrive();
  }

  /** @param {Point} cell */
  index([x, y]) {
    return x >= 0 && y >= 0 && x < this.level.width && y < this.level.height ? y * this.level.width + x : -1;
  }

  /**
   * The glyph that a player takes the cell for.
   * @param {number} index
   */
  apparent(index) {
    const glyph = this.cells[index];
    return this.level.tiles[glyph]?.hidden && !this.found.has(index) ? this.level.roles.wall : glyph;
  }

  /**
   * Walking into a hidden tile finds it, and into a thing in a wall uses it.
   * @param {Point} by
   */
  move([dx, dy]) {
    if (stepsBetween([0, 0], [dx, dy], this.level.moves) > 1) return;
    /** @type {Point} */
    const to = [this.at[0] + dx, this.at[1] + dy];
    const tile = this.level.tiles[this.cells[this.index(to)]];
    if (!tile && this.level.chunks) return this.#say("The region that is loaded ends here.");
    if (!tile?.passable) return this.#use(this.#usable().filter((thing) => covers(thing, to)));
    if (tile.hidden && !this.found.has(this.index(to))) return this.search();
    if (this.locks.some(({ cells }) => cells.some((cell) => isSame(cell, to)))) return this.#say("It is locked.");
    this.at = to;
    this.#pass();
  }

  /**
   * Come in by the stairs. From below, that is by the way down that was last taken, or else by the first exit.
   * @param {boolean} fromBelow
   * @param {number} alert
   */
  comeIn(fromBelow, alert) {
    if (!fromBelow) this.at = this.level.start;
    else if (this.wayOut !== "exit") this.at = this.level.exits[0] ?? this.level.start;
    // A lock on the stairs does not hold against someone who stands on them.
    this.locks = this.locks.filter(({ cells }) => !cells.some((cell) => isSame(cell, this.at)));
    this.alert = alert;
    this.#arrive();
  }

  /** Waits a turn, and finds the hidden tiles around. */
  search() {
    for (const dy of [-1, 0, 1]) {
      for (const dx of [-1, 0, 1]) {
        const index = this.index([this.at[0] + dx, this.at[1] + dy]);
        if (this.apparent(index) === this.cells[index]) continue;
        this.found.add(index);
        this.#say(`You find a ${this.level.tiles[this.cells[index]].id}.`);
      }
    }
    this.#pass();
  }

  /** Uses what is underfoot or beside. */
  use() {
    const things = this.#usable();
    if (things.length) this.#use(things);
    else this.#say("There is nothing here to use.");
  }

  #usable() {
    const isUseful = (/** @type {Thing} */ thing) =>
      USEFUL_PROPS.some((prop) => prop in thing.props) ||
      this.triggers.some(({ source }) => source.things.includes(thing.uid));
    return this.things.filter(
      (thing) => isUseful(thing) && cellsOf(thing).some((cell) => this.#isNear(cell)) && !this.used.has(thing),
    );
  }

  /** @param {Point} cell */
  #isNear(cell) {
    return stepsBetween(cell, this.at, this.level.moves) <= 1;
  }

  /** @param {Thing[]} things */
  #use(things) {
    for (const thing of things) {
      const { reveals, alert, dissolves } = thing.props;
      const effects = [];
      this.used.add(thing);
      if (reveals) effects.push(this.#reveal(reveals === "all"));
      if (dissolves) effects.push(this.#dissolve(dissolves));
      if (typeof alert === "number") {
        this.alert = Math.max(0, this.alert + alert);
        effects.push(`alert ${alert < 0 ? "falls" : "rises"} by ${Math.abs(alert)}`);
      }
      this.#say(`You use the ${thing.id}${effects.length ? `: ${effects.join(", and ")}` : ""}.`);
      this.#setOff(({ source }) => source.things.includes(thing.uid));
    }
    if (things.length) this.#pass();
  }

  /** @param {(trigger: import("../lib/types.js").Trigger) => boolean} isDue */
  #setOff(isDue) {
    for (const trigger of this.triggers.filter(isDue)) {
      const { on, source, effect, target, into } = trigger;
      this.triggers.splice(this.triggers.indexOf(trigger), 1);
      const glyph = Object.keys(this.level.tiles).find((each) => this.level.tiles[each].id === into);
      for (const cell of glyph ? target.cells : []) this.cells[this.index(cell)] = String(glyph);
      this.#say(`You ${on} the ${source.id}, which sets off the ${target.id}: ${effect}.`);
    }
  }

  /** @param {boolean} everything */
  #reveal(everything) {
    let count = 0;
    this.cells.forEach((glyph, index) => {
      const { hidden } = this.level.tiles[glyph];
      if (hidden) this.found.add(index);
      if (hidden || everything) this.remembered.add(index);
      count += Number(hidden);
    });
    return everything ? "the whole map is revealed" : `${counted(count, "hidden tile")} revealed`;
  }

  /** @param {unknown} tileId */
  #dissolve(tileId) {
    const { tiles, roles } = this.level;
    const count = this.cells.filter((glyph) => tiles[glyph].id === tileId).length;
    this.cells = this.cells.map((glyph) => (tiles[glyph].id === tileId ? roles.floor : glyph));
    return `${count} ${tileId} open`;
  }

  #pass() {
    const { grace = 0, ramp = 0, gentle = 0, steady = 0 } = this.level.clock ?? {};
    // The rate in the middle of the turn, which sums to the curve that the preview plots.
    const late = this.turn + 0.5 - grace;
    this.alert += gentle + (steady - gentle) * (late <= 0 ? 0 : late >= ramp ? 1 : late / ramp);
    this.turn++;
    this.#arrive();
  }

  #arrive() {
    const { level, at } = this;
    for (const lock of this.locks.filter(({ key }) => this.#isNear(key))) {
      this.locks.splice(this.locks.indexOf(lock), 1);
      const holder = level.things.find(({ uid }) => uid === lock.uid);
      if (holder) this.#say(`You reach the ${holder.id}, and the ${lock.id} open.`);
      else
        this.#say(
          `You reach the key to ${lock.id
            .replace(/\/lock$/, "")
            .split("/")
            .at(-1)}, and it opens.`,
        );
    }
    this.#setOff(({ on, source }) => on !== "use" && source.cells.some((cell) => isSame(cell, at)));
    const isClear = (/** @type {number} */ x, /** @type {number} */ y) =>
      Boolean(level.tiles[this.apparent(this.index([x, y]))]?.transparent);
    this.visible = new Set(fieldOfView(at, SIGHT, isClear).map((cell) => this.index(cell)));
    for (const index of this.visible) this.remembered.add(index);

    for (const thing of this.things) {
      const { radius, signal = "ping" } = thing.props;
      if (this.sensed.has(thing) || !(Math.hypot(thing.at[0] - at[0], thing.at[1] - at[1]) <= radius)) continue;
      this.sensed.add(thing);
      this.remembered.add(this.index(thing.at));
      this.#say(`A ${signal} from the ${thing.id}, to the ${bearing(at, thing.at)}.`);
    }
    const leads = this.things.find((thing) => "leads" in thing.props && covers(thing, at))?.props.leads;
    const onExit = level.exits.some((exit) => isSame(exit, at));
    const isOnWayUp = level.depth > 1 && !level.chunks && isSame(level.start, at);
    this.wayOut = leads === "loop" ? "loop" : leads || onExit ? "exit" : isOnWayUp ? "up" : null;
  }

  /** @param {string} message */
  #say(message) {
    if (message !== this.log.at(-1)) this.log.push(message);
  }
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function bearing(from, to) {
  const eighths = Math.round((4 * Math.atan2(to[1] - from[1], to[0] - from[0])) / Math.PI);
  return ["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"].at(eighths);
}
