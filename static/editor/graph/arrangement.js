// Arranges the nodes that have no position. The same graph always gets the same arrangement.
//
// First the nodes are spread so that their distances match their steps in the graph. That picture is turned until its
// edges run along the axes, and each node takes the nearest slot of a lattice. Then nodes hop to better slots.

import { DOT, freeSpot, minus, OUTWARD, PITCH, plus } from "./geometry.js";
import { edgesOf, endsOf, neighboursOf, nodesOf, startOf, stepsFrom } from "./reading.js";

/** @typedef {{from: number, to: number, way: Point | undefined}} Link `way` is where the edge's `side` puts `to`. */

const SPREAD_ROUNDS = 24;
const TURNS = 24;
const HOP_ROUNDS = 4;
const HOP_REACH = 2;
const MOST_TRIES = 12;
/** A small graph is arranged several times over, until about this many nodes have been placed. */
const NODES_TRIED = 150;
const COSTS = { slant: 0.4, wrongSide: 5, crossing: 5, overNode: 12, height: 0.05, width: 0.3 };

/** @type {(value: unknown) => boolean} The file format allows no larger one. */
const isCoordinate = (value) => typeof value === "number" && Math.abs(value) <= 1e6;

/** @type {(node: Data) => Point | undefined} */
const ownPosition = ({ position }) =>
  Array.isArray(position) && position.length === 2 && position.every(isCoordinate)
    ? [position[0] / DOT, position[1] / DOT]
    : undefined;

/** The newest arrangement is kept, since most edits leave the graph's shape alone. */
let newest = { shape: "", positions: /** @type {Point[]} */ ([]) };

/**
 * Gives every node's position. If only some nodes have one, each of the others goes beside a neighbour.
 * @param {Data} data
 * @returns {Point[]}
 */
export function positionsOf(data) {
  const [own, ends] = [nodesOf(data).map(ownPosition), endsOf(data)];
  if (own.some(Boolean)) return completed(own, neighboursOf(own.length, ends));
  const links = ends
    .map(([from, to], index) => ({ from, to, way: wayOf(edgesOf(data)[index].side) }))
    .filter(({ from, to }) => from >= 0 && to >= 0 && from !== to);
  const shape = JSON.stringify([own.length, links, startOf(data)]);
  if (shape !== newest.shape)
    newest = { shape, positions: own.length ? arranged(own.length, links, startOf(data)) : [] };
  return newest.positions;
}

/** @type {(side: any) => Point | undefined} */
const wayOf = (side) => (Object.hasOwn(OUTWARD, side) ? OUTWARD[side] : undefined);

/** @type {(own: (Point | undefined)[], neighbours: number[][]) => Point[]} */
function completed(own, neighbours) {
  const taken = own.filter((position) => position !== undefined);
  if (taken.length === own.length) return taken;
  const [positions, steps] = [[...own], stepsFrom(neighbours, own.findIndex(Boolean))];
  for (const node of nearestFirst(steps).filter((index) => !own[index])) {
    const joined = neighbours[node].map((other) => positions[other]).filter((position) => position !== undefined);
    const spot = freeSpot(taken, joined[0] ?? taken[0], joined);
    positions[node] = spot;
    taken.push(spot);
  }
  return /** @type {Point[]} */ (positions);
}

/** @type {(steps: number[]) => number[]} */
const nearestFirst = (steps) => [...steps.keys()].sort((a, b) => steps[a] - steps[b] || a - b);

/** @type {(count: number, links: Link[], start: number) => Point[]} */
function arranged(count, links, start) {
  const neighbours = neighboursOf(
    count,
    links.map(({ from, to }) => [from, to]),
  );
  const steps = neighbours.map((_, node) => stepsFrom(neighbours, node));
  const order = nearestFirst(steps[start]);
  const tries = Array.from({ length: Math.min(MOST_TRIES, Math.ceil(NODES_TRIED / count)) }, (_, seed) => {
    const slots = onLattice(upright(spread(steps, seed), links, start), order);
    hop(slots, links, order);
    return { slots, cost: costOfWhole(slots, links, start) };
  });
  const [{ slots }] = tries.sort((a, b) => a.cost - b.cost);
  return slots.map((slot) => minus(slot, slots[start])).map(([x, y]) => [x * PITCH[0], y * PITCH[1]]);
}

/**
 * Moves each pair of nodes towards its distance in the graph, by less in each round (stress, by gradient descent).
 * @param {number[][]} steps between each two nodes
 * @param {number} seed
 * @returns {Point[]}
 */
function spread(steps, seed) {
  let state = seed + 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const apart = Math.sqrt(steps.length);
  const pairs = steps.flatMap((row, a) => row.slice(0, a).map((far, b) => [a, b, far < Infinity ? far : apart]));
  for (let last = pairs.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [pairs[last], pairs[other]] = [pairs[other], pairs[last]];
  }
  const points = steps.map(() => /** @type {Point} */ ([random(), random()]));
  const firstRate = pairs.reduce((most, pair) => Math.max(most, pair[2]), 1) ** 2;
  for (let round = 0; round < SPREAD_ROUNDS; round++) {
    const rate = firstRate * (0.05 / firstRate) ** (round / (SPREAD_ROUNDS - 1));
    for (const pair of pairs) {
      const a = points[pair[0]];
      const b = points[pair[1]];
      const dx = a[0] - b[0];
      const dy = a[1] - b[1];
      const distance = Math.sqrt(dx * dx + dy * dy) || 1e-6;
      const pull = (Math.min(1, rate / pair[2] ** 2) * (distance - pair[2])) / distance / 2;
      a[0] -= dx * pull;
      a[1] -= dy * pull;
      b[0] += dx * pull;
      b[1] += dy * pull;
    }
  }
  return points;
}

/** @type {(link: Link, step: Point) => number} Gives the cost of an edge that slants, or ignores its `side`. */
function costOfBearing({ way }, [dx, dy]) {
  const isWrong = way && dx * way[0] + dy * way[1] <= Math.abs(dx * way[1] - dy * way[0]);
  return COSTS.slant * Math.min(Math.abs(dx), Math.abs(dy)) + (isWrong ? COSTS.wrongSide : 0);
}

/** @type {(points: Point[], start: number) => number} A node is wide, so a graph should run down from its start. */
function costOfOutline(points, start) {
  const xs = points.map(([x]) => x);
  const above = points.reduce((sum, [, y]) => sum + Math.max(0, points[start][1] - y), 0);
  return COSTS.width * (Math.max(...xs) - Math.min(...xs)) + COSTS.height * above;
}

/** @type {(points: Point[], links: Link[], start: number) => Point[]} Gives the best of its turns and mirror images. */
function upright(points, links, start) {
  const views = Array.from({ length: 2 * TURNS }, (_, view) => {
    const [angle, flip] = [(2 * Math.PI * view) / TURNS, view < TURNS ? 1 : -1];
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    /** @type {Point[]} */
    const turned = points
      .map((point) => minus(point, points[start]))
      .map(([x, y]) => [flip * (x * cos - y * sin), x * sin + y * cos]);
    const bearings = links.map((link) => costOfBearing(link, minus(turned[link.to], turned[link.from])));
    return { turned, cost: bearings.reduce((sum, cost) => sum + cost, costOfOutline(turned, start)) };
  });
  return views.sort((a, b) => a.cost - b.cost)[0].turned;
}

/** @type {(reach: number) => Point[]} Lists the steps to every slot within that reach, in both directions. */
function stepsWithin(reach) {
  const side = 2 * reach + 1;
  return Array.from({ length: side * side }, (_, index) => [(index % side) - reach, Math.floor(index / side) - reach]);
}

/** @type {(points: Point[], order: number[]) => Point[]} Gives each node in turn the nearest slot that is free. */
function onLattice(points, order) {
  const [slots, taken] = [[...points], new Set()];
  for (const node of order) {
    const [x, y] = points[node];
    /** @type {Point[]} */
    let free = [];
    for (let reach = 1; !free.length; reach++) {
      free = stepsWithin(reach)
        .map((step) => plus([Math.round(x), Math.round(y)], step))
        .filter((slot) => !taken.has(String(slot)));
    }
    [slots[node]] = free.sort((a, b) => Math.hypot(a[0] - x, a[1] - y) - Math.hypot(b[0] - x, b[1] - y));
    taken.add(String(slots[node]));
  }
  return slots;
}

/** @type {(a: Point, b: Point, c: Point) => number} Its sign tells on which side of the line from a to b c lies. */
const sideOf = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/** @type {(a: Point, b: Point, c: Point, d: Point) => boolean} */
const cross = (a, b, c, d) => sideOf(a, b, c) * sideOf(a, b, d) < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0;

/** @type {(a: Point, b: Point, slot: Point) => boolean} Says whether the line from a to b runs over a third node. */
function runsOver(a, b, slot) {
  const isBetween = (slot[0] - a[0]) * (slot[0] - b[0]) <= 0 && (slot[1] - a[1]) * (slot[1] - b[1]) <= 0;
  if (!isBetween || slot === a || slot === b) return false;
  return Math.abs(sideOf(a, b, slot)) < 0.35 * (Math.abs(b[0] - a[0]) + Math.abs(b[1] - a[1]));
}

/** @type {(link: Link, slots: Point[], links: Link[]) => number} */
function costOfLink(link, slots, links) {
  const [a, b] = [slots[link.from], slots[link.to]];
  const step = minus(b, a);
  let cost = Math.abs(step[0]) + Math.abs(step[1]) + costOfBearing(link, step);
  for (const slot of slots) if (runsOver(a, b, slot)) cost += COSTS.overNode;
  for (const other of links) if (cross(a, b, slots[other.from], slots[other.to])) cost += COSTS.crossing;
  return cost;
}

/** @type {(slots: Point[], links: Link[], start: number) => number} */
const costOfWhole = (slots, links, start) =>
  links.reduce((sum, link) => sum + costOfLink(link, slots, links), costOfOutline(slots, start));

/** @type {(slots: Point[], links: Link[], order: number[]) => void} Moves each node to the best free slot near it. */
function hop(slots, links, order) {
  const [taken, hops] = [new Set(slots.map(String)), stepsWithin(HOP_REACH)];
  for (let round = 0; round < HOP_ROUNDS; round++) {
    for (const node of order) {
      const own = links.filter(({ from, to }) => from === node || to === node);
      const costAt = (/** @type {Point} */ slot) => {
        slots[node] = slot;
        const over = links.filter(({ from, to }) => runsOver(slots[from], slots[to], slot)).length;
        return own.reduce((sum, link) => sum + costOfLink(link, slots, links), over * COSTS.overNode);
      };
      const home = slots[node];
      let best = { slot: home, cost: costAt(home) };
      // Each edge costs at least 1, so a node whose edges cost no more than that cannot do better.
      for (const slot of best.cost > own.length ? hops.map((step) => plus(home, step)) : []) {
        const cost = taken.has(String(slot)) ? Infinity : costAt(slot);
        if (cost < best.cost) best = { slot, cost };
      }
      slots[node] = best.slot;
      taken.delete(String(home));
      taken.add(String(best.slot));
    }
  }
}
