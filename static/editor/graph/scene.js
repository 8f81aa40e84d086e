import { svg } from "../../lib/ui/icons.js";
import { shifted } from "./actions.js";
import { edgeFigure, nodeFigure } from "./figures.js";
import { curvesOf, DOT, inPixels, NODE_SIZE } from "./geometry.js";
import * as read from "./reading.js";
import { pictureOf, roomsNamed } from "./rooms.js";

/** @import { Session } from "./session.js" */
/**
 * @typedef {Pick<Session, "data" | "positions" | "rooms" | "gesture" | "picked" | "pickedNodes" | "pointed" | "joining" | "troubles">} Shown
 * It is what a scene is drawn from.
 */

const MOST_WEIGHT = 5;

/** @type {(item: string) => string} */
export const elementIdOf = (item) => `graph-${item}`;

/** @type {(element: Element, attributes: Record<string, string>) => void} It leaves alone those that are right. */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes))
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/**
 * A layer has a group for each node, or for each edge. It draws one again only if its look has changed.
 * @template {{title: string}} Look The title is the group's accessible name, and its tooltip.
 */
class Layer {
  element = svg("g", { role: "none" });
  /** @type {string[]} */
  #drawn = [];

  /**
   * @param {read.Section} section
   * @param {(look: Look) => SVGElement[]} figure
   */
  constructor(section, figure) {
    this.section = section;
    this.figure = figure;
  }

  /** @param {{look: Look, attributes: Record<string, string>}[]} entries */
  show(entries) {
    const { element } = this;
    while (element.children.length > entries.length) element.lastElementChild?.remove();
    this.#drawn = entries.map(({ look, attributes }, index) => {
      const [item, drawn] = [read.itemOf(this.section, index), JSON.stringify(look)];
      const group =
        element.children[index] ??
        element.appendChild(svg("g", { role: "option", id: elementIdOf(item), "data-item": item }));
      if (drawn !== this.#drawn[index]) group.replaceChildren(svg("title", {}, look.title), ...this.figure(look));
      setAttributes(group, attributes);
      return drawn;
    });
  }

  /** @param {(item: string, index: number) => Record<string, string>} attributesOf */
  mark(attributesOf) {
    for (const [index, group] of [...this.element.children].entries())
      setAttributes(group, attributesOf(read.itemOf(this.section, index), index));
  }
}

/** The scene is the graph as SVG. */
export class Scene {
  #edges = new Layer("edges", edgeFigure);
  #nodes = new Layer("nodes", nodeFigure);
  #guides = svg("g", { class: "guides", "aria-hidden": "true" });
  element = svg("svg", { role: "none" }, this.#edges.element, this.#guides, this.#nodes.element);
  /** @type {unknown[]} The nodes and edges on screen were drawn from these. */
  #sources = [];

  /** @type {Point[]} */
  #positions = [];
  /** @type {Rect} */
  #view = [0, 0, 1, 1];

  /** @param {Rect} view */
  lookAt(view) {
    this.#view = view;
    this.element.setAttribute("viewBox", view.map((dots) => dots * DOT).join(" "));
    this.#place();
  }

  /** A node that is out of view is drawn without its words, since the browser would lay those out at each zoom. */
  #place() {
    const isNear = (/** @type {number} */ along, /** @type {number} */ axis) =>
      along > this.#view[axis] - NODE_SIZE[axis] && along < this.#view[axis] + this.#view[axis + 2] + NODE_SIZE[axis];
    this.#nodes.mark((_, index) => ({
      transform: `translate(${inPixels(this.#positions[index])})`,
      "data-in-view": String(this.#positions[index].every(isNear)),
    }));
  }

  /** @param {Shown} session */
  show(session) {
    const { data, gesture, rooms } = session;
    const positions = gesture.shift
      ? shifted(session.positions, session.pickedNodes, gesture.shift)
      : session.positions;
    const sources = [data, rooms, String(gesture.shift)];
    const [curves, locks] = [curvesOf(data, positions), read.locksOf(data)];
    const [isEdited, hasOtherRooms, isShifted] = sources.map((source, index) => source !== this.#sources[index]);
    if (isEdited || hasOtherRooms) this.#nodes.show(positions.map((_, index) => nodeEntry(session, index, locks)));
    if (isEdited || isShifted) {
      this.#positions = positions;
      this.#place();
      this.#edges.show(curves.map((curve, index) => edgeEntry(data, index, curve, locks)));
    }
    this.#sources = sources;
    this.#mark(session);
    this.#guides.replaceChildren(...guides(session, positions, curves, locks));
  }

  /** @param {Shown} session */
  #mark({ picked, pointed, troubles }) {
    const chosen = new Set(picked);
    // An error is entered after any warning about the same item, and so outranks it.
    const ranked = troubles.toSorted((a, b) => b.severity.localeCompare(a.severity));
    const blamed = new Map(ranked.map((problem) => [read.blamedBy(problem), problem]));
    for (const layer of [this.#nodes, this.#edges]) {
      layer.mark((item) => ({
        "aria-selected": String(chosen.has(item)),
        "aria-description": blamed.get(item)?.message ?? "",
        "data-problem": blamed.get(item)?.severity ?? "",
        "data-focus": String(item === picked.at(-1)),
        "data-lit": String(item === pointed),
      }));
    }
  }
}

/** @typedef {ReturnType<typeof read.locksOf>} Locks */

/**
 * @param {Shown} session
 * @param {number} index
 * @param {Locks} locks
 */
function nodeEntry({ data, rooms }, index, locks) {
  const node = read.nodesOf(data)[index];
  const count = read.rangeText(node.count);
  const [isChain, isOptional] = [!["", "1"].includes(count), node.chance < 100];
  const [room] = roomsNamed(rooms, read.namesIn(node.rooms));
  /** @type {[string | false, string][]} */
  const tags = [
    [index === read.startOf(data) && "start", "start"],
    [Boolean(node.exit) && "exit", "exit"],
    [isChain && `×${count}`, ""],
    [isOptional && `${node.chance}%`, ""],
  ];
  const look = {
    index,
    title: read.describeNode(data, index),
    id: String(node.id ?? ""),
    rooms: read.roomsText(node),
    picture: room && pictureOf(room),
    shape: String(node.shape),
    tags: /** @type {[string, string][]} */ (tags.filter(([text]) => text)),
    isChain,
    keys: locks.filter((lock) => lock.node === index),
  };
  const attributes = {
    class: isOptional ? "node optional" : "node",
    color: read.zoneColor(data, node.zone) ?? "#66738a",
  };
  return { look, attributes };
}

/**
 * @param {Data} data
 * @param {number} index
 * @param {import("./geometry.js").Curve} curve
 * @param {Locks} locks
 */
function edgeEntry(data, index, curve, locks) {
  const edge = read.edgesOf(data)[index];
  const look = {
    title: read.describeEdge(edge),
    curve,
    lock: locks.find((lock) => lock.edge === index)?.color,
    isHidden: Boolean(edge.hidden) && !edge.lock,
    note: String(edge.side ?? ""),
    weight: 0.5 + 1.5 * (edge.width > 1 ? Math.min(edge.width, MOST_WEIGHT) : 1),
  };
  const attributes = {
    class: edge.hidden ? "edge secret" : "edge",
    color: read.zoneColor(data, read.zoneOfEdge(data, edge)) ?? "#8794a8",
  };
  return { look, attributes };
}

/**
 * Draws what a drag or a join has reached, and a line from a lock to its key while either is picked or pointed at.
 * @param {Shown} session
 * @param {Point[]} positions
 * @param {import("./geometry.js").Curve[]} curves
 * @param {Locks} locks
 */
function guides({ gesture: { line, box }, joining, picked, pickedNodes, pointed }, positions, curves, locks) {
  /** @type {(kind: string, from: Point, to: Point, color?: string) => SVGElement} */
  const path = (kind, from, to, color = "currentcolor") =>
    svg("path", { class: kind, color, d: `M${inPixels(from)}L${inPixels(to)}` });
  const looked = [pointed, picked.length === 1 && picked[0]];
  const drawn = locks
    .filter(({ node }) => node >= 0)
    .filter(
      ({ edge, node }) => looked.includes(read.itemOf("edges", edge)) || looked.includes(read.itemOf("nodes", node)),
    )
    .map(({ edge, node, color }) =>
      path("to-key", curves[edge].middle, [positions[node][0] + 3, positions[node][1] + 1.4], color),
    );
  if (line) drawn.push(path("pending", ...line));
  if (joining !== null) {
    const [target = joining] = [...read.indexesIn(pointed ? [pointed] : [], "nodes"), ...pickedNodes];
    drawn.push(path("pending", positions[joining], positions[target]));
  }
  if (box) {
    const [x, y, width, height] = box.map((dots) => dots * DOT);
    drawn.push(svg("rect", { class: "pending", x, y, width, height }));
  }
  return drawn;
}
