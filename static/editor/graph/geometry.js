// The graph lies on a grid of dots. Positions here are counted in dots, and a file's are in pixels.

import { endsOf, itemOf } from "./reading.js";

/** @import { Item } from "./reading.js" */
/** @typedef {{from: Point, bend: Point, to: Point, middle: Point}} Curve It is a quadratic curve, with `bend` as its control point. */

/** So many pixels lie between two dots at the natural size. */
export const DOT = 20;
/** @type {Point} */
export const NODE_SIZE = [7, 3];
/** @type {Point} Nodes that are arranged automatically lie this far apart. */
export const PITCH = [10, 6];
/** @type {Record<string, Point>} */
export const OUTWARD = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
const BEND = 2.4;
/** An edge should pass a node by so many dots. */
const CLEARANCE = 0.5;
const RINGS_SEARCHED = 6;

/** @type {(a: Point, b: Point) => Point} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
/** @type {(a: Point, b: Point) => Point} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
/** @type {(point: Point) => number[]} */
export const inPixels = (point) => point.map((dots) => Math.round(dots * DOT));
/** @type {(point: Point) => Point} Adding 0 turns -0 into 0. */
export const snapped = ([x, y]) => [Math.round(x) + 0, Math.round(y) + 0];

/** @type {(middle: Point, towards: Point) => Point} Gives the point at which a line from a node's middle leaves it. */
export function rimOf(middle, towards) {
  const [dx, dy] = minus(towards, middle);
  const share = Math.min(1, NODE_SIZE[0] / 2 / Math.abs(dx), NODE_SIZE[1] / 2 / Math.abs(dy));
  return plus(middle, [dx * share, dy * share]);
}

/** @type {(from: Point, bend: Point, to: Point) => Curve} */
const curveOf = (from, bend, to) => ({
  from,
  bend,
  to,
  middle: [(from[0] + 2 * bend[0] + to[0]) / 4, (from[1] + 2 * bend[1] + to[1]) / 4],
});

/**
 * Gives the line of each edge. Edges between the same nodes bend apart, and one whose node is missing is a stub.
 * @param {Data} data
 * @param {Point[]} positions
 * @returns {Curve[]}
 */
export function curvesOf(data, positions) {
  /** @type {Map<string, number>} */
  const drawn = new Map();
  return endsOf(data).map(([from, to]) => {
    const pair = String([Math.min(from, to), Math.max(from, to)]);
    const earlier = drawn.get(pair) ?? 0;
    drawn.set(pair, earlier + 1);
    const known = positions[from] ?? positions[to] ?? [0, 0];
    if (from === to) return curveOf(plus(known, [3.5, -0.8]), plus(known, [8 + earlier, 0]), plus(known, [3.5, 0.8]));
    const [start, end] = [from, to].map((index) => positions[index] ?? plus(known, [5, 4]));
    const [dx, dy] = from < to ? minus(end, start) : minus(start, end);
    const aside = ((earlier % 2 ? 1 : -1) * Math.ceil(earlier / 2) * BEND) / (Math.hypot(dx, dy) || 1);
    const [one, other] = [from < 0 ? start : rimOf(start, end), to < 0 ? end : rimOf(end, start)];
    return curveOf(one, [(one[0] + other[0]) / 2 - dy * aside, (one[1] + other[1]) / 2 + dx * aside], other);
  });
}

/** @type {(positions: Point[], margin?: number) => Rect} Gives the box round the nodes at these positions. */
export function boxAround(positions, margin = 0) {
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const along = positions.length ? positions.map((position) => position[axis]) : [0];
    const [least, reach] = [Math.min(...along), NODE_SIZE[axis] / 2 + margin];
    return [least - reach, Math.max(...along) - least + 2 * reach];
  });
  return [left, top, width, height];
}

/** @type {(line: Point[], node: Point) => boolean} Says whether a straight line runs over a node, or grazes it. */
function touches([from, to], node) {
  const [[dx, dy], [x, y]] = [minus(to, from), minus(node, from)];
  const [across, down] = NODE_SIZE.map((size) => size / 2 + CLEARANCE);
  return (
    Math.abs(x - dx / 2) < across + Math.abs(dx) / 2 &&
    Math.abs(y - dy / 2) < down + Math.abs(dy) / 2 &&
    Math.abs(x * dy - y * dx) < across * Math.abs(dy) + down * Math.abs(dx)
  );
}

/** @type {(near: Point, ring: number) => Point[]} Lists the spots so many steps of the pitch away, the lowest first. */
const ringAround = (near, ring) =>
  Array.from({ length: 2 * ring + 1 }, (_, row) => ring - row).flatMap((down) =>
    [1, -1].map((side) => plus(snapped(near), [side * (ring - Math.abs(down)) * PITCH[0], down * PITCH[1]])),
  );

/**
 * Finds the free spot nearest to a position. Below comes first, then right, left and above.
 * If there is one within reach, it is a spot that lies on no edge, and whose own edges cross no node.
 * @param {Point[]} taken
 * @param {Point} near
 * @param {Point[]} [joined] those of `taken` to which the new node will have edges
 * @param {Curve[]} [edges] the edges that are there
 * @returns {Point}
 */
export function freeSpot(taken, near, joined = [], edges = []) {
  const isFree = (/** @type {Point} */ [x, y]) =>
    taken.every((other) => Math.abs(other[0] - x) > NODE_SIZE[0] || Math.abs(other[1] - y) > NODE_SIZE[1]);
  const isClear = (/** @type {Point} */ spot) =>
    joined.every((end) => taken.every((other) => other === end || !touches([end, spot], other))) &&
    edges.every(({ from, to }) => !touches([from, to], spot));
  /** @type {Point | undefined} */
  let nearest;
  for (let ring = 0; ring <= RINGS_SEARCHED || !nearest; ring++) {
    const free = ringAround(near, ring).filter(isFree);
    const clear = free.find(isClear);
    if (clear) return clear;
    nearest ??= free[0];
  }
  return nearest;
}

/** @type {(data: Data, positions: Point[]) => Map<Item, Point>} Gives the middle of each node and each edge. */
export function middlesOf(data, positions) {
  const curves = curvesOf(data, positions);
  return new Map([
    ...positions.map((position, index) => /** @type {const} */ ([itemOf("nodes", index), position])),
    ...curves.map(({ middle }, index) => /** @type {const} */ ([itemOf("edges", index), middle])),
  ]);
}

/**
 * Finds the item that an arrow key leads to. One that lies straight ahead beats a nearer one that lies aside.
 * @param {Map<Item, Point>} middles
 * @param {Item} from
 * @param {Point} way
 */
export function nextTowards(middles, from, [across, down]) {
  const origin = middles.get(from) ?? [0, 0];
  const ahead = [...middles].flatMap(([item, middle]) => {
    const [dx, dy] = minus(middle, origin);
    const [forward, aside] = [dx * across + dy * down, Math.abs(dx * down - dy * across)];
    return forward > 0.1 ? [{ item, cost: forward + 3 * aside }] : [];
  });
  return ahead.sort((a, b) => a.cost - b.cost)[0]?.item;
}
