import { messageOf, post } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { toast } from "../../lib/ui/dialogs.js";
import { settingsAround } from "./region.js";

/** @typedef {import("../../lib/types.js").Level} Level */
/** @typedef {import("../../lib/types.js").Point} Point */
/** @typedef {{cell: Point, why: "camera" | "click" | "walk"}} Destination */
/**
 * @template {{set: string[]}} Request
 * @typedef {{request: Request, level: Level}} Shown
 */

const FOLLOW_MS = 250;

/**
 * Moves the region of an endless world to where the camera, a click or a walk has gone.
 * The new region is made first, so that the land on screen stays where it is while the frame under it changes.
 * @template {{set: string[]}} Request
 */
export class Roaming {
  /** @type {Destination | null} */
  #destination = null;
  #timer = 0;
  #unreachable = "";
  /** @type {{left: string[], now: string} | null} The settings of a walk's region, and the request that replaced it. */
  #detour = null;

  /**
   * @param {object} page
   * @param {() => Shown<Request> | null} page.shown null while another level is on its way
   * @param {(level: Level) => boolean} page.isBeingWalked
   * @param {(next: Shown<Request>, left: Level, destination: Destination) => void} page.arrive
   */
  constructor(page) {
    this.page = page;
    const ignore = () => {};
    this.shift = lane(() => this.#shift(), ignore, ignore);
  }

  /**
   * @param {Point} cell
   * @param {Destination["why"]} why
   */
  moveTo(cell, why) {
    this.#destination = { cell, why };
    this.shift();
  }

  /** @param {Point | null} centre of a view that has left the region */
  followCamera(centre) {
    clearTimeout(this.#timer);
    if (centre) this.#timer = setTimeout(() => this.moveTo(centre, "camera"), FOLLOW_MS);
  }

  /**
   * The settings of a walk that only a look round the map has led away from.
   * @param {Request} request
   */
  wayBack(request) {
    return this.#detour?.now === JSON.stringify(request) ? this.#detour.left : null;
  }

  async #shift() {
    const [from, wanted] = [this.page.shown(), this.#destination];
    this.#destination = null;
    if (!from || !wanted) return;
    const set = settingsAround(from.request.set, from.level, wanted.cell, wanted.why === "walk" ? 3 : 1);
    const request = { ...from.request, set };
    const attempted = JSON.stringify([request, from.level.library]);
    if (attempted === this.#unreachable && wanted.why !== "click") return;
    try {
      const level = await post("generate", { ...request, trace: true });
      if (this.page.shown() !== from) return;
      const left = this.page.isBeingWalked(from.level) ? from.request.set : this.wayBack(from.request);
      this.#detour = left && wanted.why !== "walk" ? { left, now: JSON.stringify(request) } : null;
      // Whatever was asked for meanwhile is in the old frame.
      this.#destination = null;
      this.page.arrive({ request, level }, from.level, wanted);
    } catch (error) {
      this.#unreachable = attempted;
      toast(`The region cannot move here. ${messageOf(error)}`, { failed: true });
    }
  }
}
