import { drawLevel } from "../canvas/level.js";
import { Painter } from "../canvas/painter.js";
import { post } from "../lib/api.js";

/** @typedef {import("../lib/types.js").Level} Level */
/** @typedef {import("../lib/types.js").Point} Point */

const CHUNK = 64;
const MOST_KEPT = 600;
const AT_ONCE = 2;
const RETRY_MS = 5000;

/** The endless world round a region. Each chunk is fetched as it comes into view, the nearest first. */
export class Surroundings {
  /** @type {Map<string, Level | null>} Null is on its way, or failed a moment ago. */
  #chunks = new Map();
  /** @type {Point[]} */
  #wanted = [];
  #loading = 0;
  /** @type {{set: string[], library: string} | null} */
  #world = null;

  /** @param {() => void} arrived */
  constructor(arrived) {
    this.arrived = arrived;
  }

  /**
   * What is loaded is kept while only the region changes.
   * @param {{set: string[]}} request
   * @param {Level} level
   */
  follow(request, { library }) {
    const set = request.set.filter((each) => !/^(origin|span)\b/.test(each));
    const world = { ...request, set, library, force: null };
    if (JSON.stringify(world) === JSON.stringify(this.#world)) return;
    [this.#world, this.#chunks, this.#wanted] = [world, new Map(), []];
  }

  /**
   * The chunk that a cell of the level's frame lies in.
   * @param {Level} level
   * @param {Point} cell
   * @returns {Point}
   */
  static chunkAt({ chunks }, [x, y]) {
    const [left, top] = chunks?.[0].at ?? [0, 0];
    return [left + Math.floor(x / CHUNK), top + Math.floor(y / CHUNK)];
  }

  /**
   * Says whether any in view are still to come.
   * @param {Painter} painter
   * @param {Level} level
   */
  draw(painter, level) {
    const { context, cell, left, top, ratio } = painter;
    const [originX, originY] = Surroundings.chunkAt(level, [0, 0]);
    const [x0, y0] = Surroundings.chunkAt(level, [-left / cell, -top / cell]);
    const [x1, y1] = Surroundings.chunkAt(level, [
      (context.canvas.width - left) / cell,
      (context.canvas.height - top) / cell,
    ]);
    const own = new Set(level.chunks?.map(({ id }) => id));
    this.#wanted = [];
    for (let y = y0; y <= y1; y++) {
      for (let x = x0; x <= x1; x++) {
        const chunk = this.#chunks.get(`${x},${y}`);
        if (own.has(`${x},${y}`) || chunk === null) continue;
        const [across, down] = [x - originX, y - originY].map((chunks) => chunks * CHUNK * cell);
        if (chunk) drawLevel(new Painter(context, cell, left + across, top + down, ratio), chunk);
        else this.#wanted.push([x, y]);
      }
    }
    const remoteness = (/** @type {Point} */ [x, y]) => Math.hypot(2 * x - x0 - x1, 2 * y - y0 - y1);
    this.#wanted.sort((a, b) => remoteness(b) - remoteness(a));
    for (let started = this.#loading; started < AT_ONCE; started++) this.#load();
    return this.#loading > 0;
  }

  async #load() {
    const [origin, world, chunks] = [this.#wanted.pop(), this.#world, this.#chunks];
    if (!origin || !world) return;
    chunks.set(String(origin), null);
    this.#loading++;
    try {
      chunks.set(String(origin), await post("generate", { ...world, options: { origin, span: [1, 1] } }));
    } catch {
      setTimeout(() => chunks.delete(String(origin)), RETRY_MS);
    }
    this.#loading--;
    for (const key of [...chunks.keys()].slice(0, -MOST_KEPT)) chunks.delete(key);
    this.arrived();
  }
}
