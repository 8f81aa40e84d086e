import { isSame } from "../lib/moves.js";
import { Memory } from "./memory.js";
import { Walk } from "./walk.js";
import { sentenceFor } from "./words.js";

/** @typedef {import("../lib/types.js").Level} Level */

/** A walk with what has been said about it, and its memory of the regions that it has left. */
export class Visit {
  /** @type {string[]} */
  log = [];
  #memory = new Memory();

  /** @param {Level} level */
  constructor(level) {
    this.walk = new Walk(level).comeIn();
  }

  /** @param {import("../lib/types.js").Point} by */
  move(by) {
    const { level, board, at } = this.walk;
    if (level.chunks && !board.tile([at[0] + by[0], at[1] + by[1]])) this.say("The region that is loaded ends here.");
    this.walk.move(by);
  }

  use(thing = this.walk.withinReach()[0]) {
    if (thing) this.walk.use(thing);
    else this.say("There is nothing here to use.");
  }

  /**
   * From below, that is by the way down that was last taken, or else by the first exit.
   * @param {boolean} fromBelow
   * @param {number} alert
   */
  comeInByStairs(fromBelow, alert) {
    const { walk } = this;
    const { start, exits } = walk.level;
    const wayDown = walk.wayOut === "exit" && !isSame(walk.at, start) ? walk.at : (exits[0] ?? start);
    walk.comeIn(fromBelow ? wayDown : start, alert);
  }

  /** @param {Level} level another region of the same world */
  carryOn(level) {
    this.walk = this.#memory.carry(this.walk, level);
  }

  /** Words what has happened since it was last called. */
  catchUp() {
    for (const event of this.walk.events.splice(0)) this.say(sentenceFor(event, this.walk) ?? event.what);
  }

  /** @param {string} line */
  say(line) {
    if (line !== this.log.at(-1)) this.log.push(line);
  }
}
