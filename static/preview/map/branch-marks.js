// Marks the stairs that lead into branches, and the keys that were dealt for such stairs.
import { branchStairsOf } from "../../lib/places.js";
import { HIGHLIGHT } from "./overlays.js";

const OPEN_STAIRS = "#79e0ff";
const LABEL_WIDTH = 24;

/** @type {(thing: Thing) => string | undefined} Gives the id of the branch for whose stairs a thing was dealt. */
export const branchOpenedBy = ({ uid }) => uid.match(/^branch\/(.+)\/key$/)?.[1];

/**
 * @param {Painter} painter
 * @param {Level} level
 * @param {Thing[]} things those that are still on the level
 * @param {(cell: Point) => boolean} isKnown
 */
export function drawBranchMarks(painter, level, things = level.things, isKnown = () => true) {
  /** @type {(at: Point, text: string, color: string) => void} */
  const mark = ([x, y], text, color) => {
    painter.circle([x, y], 1.2, color, { weight: 2 });
    painter.label([x - 1, y + 1.9, LABEL_WIDTH, 4], text, color);
  };
  const stairs = branchStairsOf(level).filter(({ at }) => isKnown(at));
  for (const { at, branch, key } of stairs)
    mark(at, key ? `to ${branch}, with ${key}` : `to ${branch}`, key ? HIGHLIGHT : OPEN_STAIRS);
  for (const thing of things) {
    const opened = branchOpenedBy(thing);
    if (!opened || !isKnown(thing.at)) continue;
    mark(thing.at, `key to ${opened}`, HIGHLIGHT);
    const lock = stairs.find(({ branch }) => branch === opened);
    if (lock) painter.path([thing.at, lock.at], HIGHLIGHT, { dashed: true, weight: 1 });
  }
}
