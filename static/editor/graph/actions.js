// This module lists what can be done to the picked items. The toolbar, the keys and the `?` sheet are made from it.

import { toast } from "../../lib/ui/dialogs.js";
import * as commands from "./commands.js";
import { curvesOf, freeSpot, plus } from "./geometry.js";
import { edgesOf, endsOf, itemOf, nodesOf } from "./reading.js";

/** @import { Session } from "./session.js" */
/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} key
 * @property {import("../../lib/ui/icons.js").IconName} icon
 * @property {(session: Session) => boolean} applies
 * @property {(session: Session) => boolean} [isOn]
 * @property {(session: Session, middleOfView: Point) => void} run
 */

/**
 * @param {Session} session
 * @param {Point} position
 * @param {number} [from] the node to join it to
 */
export function addNode(session, position, from) {
  session.reshape((data) => commands.withNode(data, position, from));
  session.pick([itemOf("nodes", session.positions.length - 1)]);
}

/** @type {(session: Session, edge: number) => void} */
export function splitEdge(session, edge) {
  const { data, positions } = session;
  const curves = curvesOf(data, positions);
  const ends = endsOf(data)
    [edge].map((node) => positions[node])
    .filter(Boolean);
  const position = freeSpot(positions, curves[edge].middle, ends, curves.toSpliced(edge, 1));
  session.reshape((pinned) => commands.withEdgeSplit(pinned, edge, position));
  session.pick([itemOf("nodes", positions.length)]);
}

/** @type {(session: Session, from: number, to: number) => void} If the two are joined already, it picks their edge. */
export function join(session, from, to) {
  session.set({ joining: null });
  if (from === to) return;
  if (commands.edgeBetween(session.data, from, to) < 0) session.reshape((data) => commands.withEdge(data, from, to));
  session.pick([itemOf("edges", commands.edgeBetween(session.data, from, to))]);
}

/** @type {(positions: Point[], nodes: number[], shift: Point) => Point[]} */
export const shifted = (positions, nodes, shift) =>
  positions.map((position, index) => (nodes.includes(index) ? plus(position, shift) : position));

/** @type {(session: Session, shift: Point, group?: unknown) => void} */
export function movePicked(session, shift, group) {
  const { positions, pickedNodes } = session;
  if (!pickedNodes.length || !shift.some(Boolean)) return;
  session.run((data) => commands.withPositions(data, shifted(positions, pickedNodes, shift)), group);
}

/** @param {Session} session */
export function deletePicked(session) {
  const { pickedNodes, pickedEdges } = session;
  const before = new Set(edgesOf(session.data));
  session.pick([]);
  session.reshape((data) => commands.without(data, pickedNodes, pickedEdges));
  const moves = edgesOf(session.data).filter((edge) => !before.has(edge));
  if (moves.length) toast(moves.map(({ lock }) => `The ${lock.key} lies in ${lock.at} now.`).join(" "));
}

/** @type {(session: Session, section: "nodes" | "edges") => Data | undefined} Gives the item that is picked alone. */
function onlyPicked({ picked, data }, section) {
  const [own, index] = picked.length === 1 ? picked[0].split(".") : [];
  return own === section ? data[section][index] : undefined;
}

/** @type {(way: "hidden" | "lock") => Pick<Action, "applies" | "isOn" | "run">} */
const wayToggle = (way) => ({
  applies: (session) => Boolean(onlyPicked(session, "edges")),
  isOn: (session) => Boolean(onlyPicked(session, "edges")?.[way]),
  run(session) {
    const wanted = onlyPicked(session, "edges")?.[way] ? "open" : way;
    session.run((data) => commands.withWay(data, session.pickedEdges[0], wanted, session.keys));
  },
});

/** @type {Action[]} */
export const ACTIONS = [
  {
    label: "Add a node",
    key: "n",
    icon: "room",
    applies: () => true,
    run(session, middleOfView) {
      const { data, positions, pickedNodes, pickedEdges } = session;
      const from = pickedNodes.at(-1);
      const joined = from === undefined ? [] : [positions[from]];
      if (onlyPicked(session, "edges")) splitEdge(session, pickedEdges[0]);
      else addNode(session, freeSpot(positions, joined[0] ?? middleOfView, joined, curvesOf(data, positions)), from);
    },
  },
  {
    label: "Join to another node",
    key: "j",
    icon: "link",
    applies: (session) => Boolean(onlyPicked(session, "nodes")),
    isOn: ({ joining }) => joining !== null,
    run: (session) => session.set({ joining: session.joining === null ? session.pickedNodes[0] : null }),
  },
  { label: "Lock", key: "l", icon: "lock", ...wayToggle("lock") },
  { label: "Secret", key: "h", icon: "secret", ...wayToggle("hidden") },
  { label: "Delete", key: "Delete", icon: "bin", applies: ({ picked }) => picked.length > 0, run: deletePicked },
  {
    label: "Arrange automatically",
    key: "t",
    icon: "tidy",
    applies: ({ data }) => nodesOf(data).some((node) => "position" in node),
    run: (session) => session.run((data) => commands.withPositions(data, [])),
  },
];

/** @type {(key: string) => string} */
export const keyName = (key) => (key.length === 1 ? key.toUpperCase() : key);

export const GRAPH_SHORTCUTS = [
  ...ACTIONS.map(({ key, label }) => [keyName(key), label]),
  ["Arrows", "Pick the next node or edge that way"],
  ["Page Up, Page Down", "Pick each in turn"],
  ["Home", "Pick the start"],
  ["Shift arrows", "Move the picked nodes"],
  ["Enter", "Go to the inspector, or end a join"],
  ["Esc", "Go back to the graph, or pick nothing"],
  ["Ctrl A", "Pick every node"],
  ["Shift click, Shift drag", "Pick several"],
  ["Double click", "Add a node there, or in that edge"],
  ["Drag a dot", "Join, or add a joined node"],
  ["Drag a key", "Put it in another node"],
  ["Wheel, + −", "Zoom"],
  ["F", "Fit to window"],
];
