import { messageOf } from "../../lib/api.js";
import { lane } from "../../lib/lane.js";
import { toast } from "../../lib/ui/dialogs.js";
import { levelRequest } from "../state/requests.js";
import { anotherRegion, look } from "../state/transitions.js";
import { originOf, settingsAround, shiftTo } from "./region.js";
import { isPassing, RETRY_MS, Surroundings } from "./surroundings.js";

/** @typedef {{cell: Point, why: "camera" | "click" | "walk"}} Destination */
/** @import { State } from "../state/state.js" */

const FOLLOW_MS = 250;

/**
 * Moves the region of an endless world to where the camera, a click or a walk has gone.
 * The new region is made first, so that the land on screen stays where it is while the frame under it changes.
 */
export class Roaming {
  /** @type {Destination | null} */
  #destination = null;
  #timer = 0;
  /** @type {{attempt: string, isPassing: boolean} | null} */
  #failure = null;
  /** @type {{left: string[], now: string} | null} The settings of a walk's region, and the request that replaced it. */
  #detour = null;

  /**
   * @param {object} page
   * @param {import("../state/store.js").Store} page.store
   * @param {import("./stage.js").Stage} page.stage
   * @param {import("../../walk/walk-view.js").WalkView} page.walk
   * @param {(request: object) => Promise<Level>} page.fetchLevel
   * @param {() => Level | undefined} page.level gives nothing while another level is on its way
   * @param {(request: ReturnType<typeof levelRequest>, level: Level) => void} page.settle hands the page its next level
   * @param {() => void} page.render
   */
  constructor(page) {
    this.page = page;
    this.surroundings = new Surroundings(page.fetchLevel, () => page.stage.viewport.redraw());
    page.stage.beyond = { surroundings: this.surroundings, ask: (cell) => this.moveTo(cell, "click") };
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

  /** @param {Point | null} centre the middle of the view if that has left the region, or else null */
  followCamera(centre) {
    clearTimeout(this.#timer);
    if (centre) this.#timer = setTimeout(() => this.moveTo(centre, "camera"), FOLLOW_MS);
  }

  /**
   * Turns to another tab. A walk is taken up in its own region.
   * @param {string | null} view
   */
  showView(view) {
    this.page.store.apply((state) => {
      const set = view === "walk" && this.#wayBack(state);
      return look(set ? anotherRegion(state, { set, camera: null, cell: null, panel: state.panel }) : state, { view });
    });
  }

  /**
   * The settings of the walk's region, if only a look round the map has led away from it.
   * @param {State} state
   */
  #wayBack(state) {
    return this.#detour?.now === JSON.stringify(levelRequest(state)) ? this.#detour.left : null;
  }

  async #shift() {
    const [from, { state }, wanted] = [this.page.level(), this.page.store, this.#destination];
    this.#destination = null;
    if (!from || !wanted) return;
    const set = settingsAround(state.set, from, wanted.cell, wanted.why === "walk" ? 3 : 1);
    const request = levelRequest({ ...state, set });
    const attempt = JSON.stringify([request, from.library]);
    const earlier = this.#failure?.attempt === attempt && wanted.why !== "click" ? this.#failure : null;
    if (earlier && !earlier.isPassing) return;
    try {
      const level = await this.page.fetchLevel({ ...request, trace: true });
      this.#failure = null;
      if (this.page.level() !== from) return;
      const { walk } = this.page.walk;
      const left = walk?.level.fingerprint === from.fingerprint && walk.turn > 0 ? state.set : this.#wayBack(state);
      this.#detour = left && wanted.why !== "walk" ? { left, now: JSON.stringify(request) } : null;
      // Whatever was asked for meanwhile is in the old frame.
      this.#destination = null;
      this.#arrive(set, level, from, wanted);
    } catch (error) {
      this.#failure = { attempt, isPassing: isPassing(error) };
      if (!earlier) toast(`The region cannot move here. ${messageOf(error)}`, { failed: true, error });
      // Drawing the page asks again, if the camera or the walker is still out there.
      clearTimeout(this.#timer);
      if (isPassing(error)) this.#timer = setTimeout(this.page.render, RETRY_MS);
    }
  }

  /**
   * Shows another region, with the land on screen staying where it is.
   * @param {string[]} set
   * @param {Level} next
   * @param {Level} left
   * @param {Destination} destination
   */
  #arrive(set, next, left, { cell, why }) {
    const [dx, dy] = shiftTo(left, originOf(next));
    const { stage, store, walk } = this.page;
    const [{ viewport }, { state }] = [stage, store];
    this.page.settle(levelRequest({ ...state, set }), next);
    if (why === "walk") walk.carryOn(next);
    if (why === "walk") viewport.fit();
    else viewport.lookAt([viewport.centre[0] - dx, viewport.centre[1] - dy]);
    const region = { set, camera: stage.noteCamera() };
    if (why === "click") store.apply(anotherRegion, { ...region, cell: [cell[0] - dx, cell[1] - dy], panel: "here" });
    else store.apply(anotherRegion, { ...region, cell: null, panel: state.panel }, "replace");
  }
}
