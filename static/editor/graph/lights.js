// Ties the graph to the level in the live preview: pointing at a part of one lights it in the other.

import { counted } from "../../lib/ui/dom.js";
import { HIGHLIGHT } from "../../preview/map/overlays.js";
import { indexesIn, indexOfNode, itemOf, nodesOf } from "./reading.js";

/** @import { Session } from "./session.js" */
/** @typedef {{item: string, cells: Point[], room?: string}} Part It is a room, or a passage. */

const PICKED = "#79b8ff";

/**
 * Lists a level's rooms and passages, each with the item that it comes from. That is `grow` if the seed added it.
 * @type {(data: Data, level: Level | null) => Part[]}
 */
export function partsOf(data, level) {
  const { areas = [], passages = [] } = level ?? {};
  const itemOfNode = (/** @type {unknown} */ id) =>
    indexOfNode(data, id) < 0 ? "grow" : itemOf("nodes", indexOfNode(data, id));
  const items = new Map(areas.map(({ id, node }) => [id, itemOfNode(node)]));
  return [
    ...areas.map(({ node, cells, room, shape }) => ({ item: itemOfNode(node), cells, room: room ?? shape })),
    ...passages.map(({ edge, from, to, cells }) => {
      const chain = items.get(from) === items.get(to) && items.get(from);
      return { item: edge === null ? chain || "grow" : itemOf("edges", edge), cells };
    }),
  ];
}

/** @type {(session: Session, item: string) => string} Says what an item became in the level on screen. */
export function fateOf({ data, level }, item) {
  if (!level?.passages) return "";
  const parts = partsOf(data, level).filter((part) => part.item === item);
  const rooms = parts.flatMap(({ room }) => room ?? []);
  const [node] = indexesIn([item], "nodes");
  const name = item === "grow" ? "Grown" : node === undefined ? "Passage" : nodesOf(data)[node]?.id;
  if (!parts.length) return `${name}: not in this level`;
  if (item === "grow") return `${name}: ${counted(rooms.length, "room")}`;
  return `${name}: ${rooms.join(", ") || counted(parts.flatMap(({ cells }) => cells).length, "cell")}`;
}

/** @type {(cells: Point[]) => Rect} Gives the box round some cells and their walls. */
function boxOf(cells) {
  const [xs, ys] = [cells.map(([x]) => x), cells.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs) - 1, Math.min(...ys) - 1];
  return [left, top, Math.max(...xs) + 2 - left, Math.max(...ys) + 2 - top];
}

/**
 * @param {Session} session
 * @param {import("../live/live-preview.js").Pane} pane
 */
export function lightUp(session, pane) {
  const { viewport } = pane;
  /** @type {Part[]} */
  let parts = [];
  /** @type {[unknown[], string]} The parts were made from the first, and the second is what was last lit. */
  let [shown, lit] = [[], ""];
  const lights = () => {
    const picked = new Set(session.picked);
    return parts
      .filter(({ item, cells }) => cells.length && (item === session.pointed || picked.has(item)))
      .map((part) => ({ ...part, color: part.item === session.pointed ? HIGHLIGHT : PICKED, box: boxOf(part.cells) }));
  };
  session.onChange(() => {
    const { data, level, pointed, picked } = session;
    if (shown[0] !== data || shown[1] !== level) parts = partsOf(data, level);
    if (shown[0] !== data || lit !== String([pointed, picked])) viewport.redraw();
    [shown, lit] = [[data, level], String([pointed, picked])];
  });
  const itemAt = (/** @type {Point} */ [x, y]) =>
    parts.find(({ cells }) => cells.some((cell) => cell[0] === x && cell[1] === y))?.item ?? null;
  pane.companion = {
    marks: () => lights().map(({ item, color, box, cells }) => [`${item} ${color} ${box} ${cells.length}`, box]),
    paint(painter) {
      for (const { item, cells, room, color, box } of lights()) {
        for (const cell of cells) painter.fill(cell, color, room ? 0.35 : 0.85);
        if (room || item.startsWith("edges")) painter.outline(box, color, { weight: 1.5 });
      }
    },
    shown: (level) => session.set({ level }),
    failed(failures) {
      if (failures.length || session.failures.length) session.set({ failures });
    },
    pointed: (cell) => session.point(cell && itemAt(cell)),
    clicked(cell) {
      const item = itemAt(cell);
      session.pick(item && item !== "grow" ? [item] : []);
    },
  };
}
