// Paints a moment of a play.
import { drawLevel, drawMark, drawPlayer } from "../canvas/level.js";
import { BACKDROP } from "../canvas/painter.js";
import { covers } from "../lib/moves.js";
import { fieldOfView } from "../walk/sight.js";

/** @import { Moment } from "./moment.js" */

const [TRAIL, CHOSEN, POWER, HURT] = ["#79c0ffb0", "#ffd33d", "#d2a8ff", "#ff5c57"];
const UNKNOWN_SHADE = 0.66;

/**
 * @param {Moment} moment
 * @param {string} uid
 */
const thingOf = ({ play }, uid) => play.level.things.find((thing) => thing.uid === uid);

/**
 * Finds the agent on a cell, or else one beside it, since a fitted map's cells are small.
 * @param {Moment} moment
 * @param {Point} cell
 */
export function agentAt(moment, [x, y]) {
  const shown = [...moment.actors.values()].filter(({ uid, health }) => health > 0 || uid === "hero");
  const on = shown.find(({ uid, at }) => covers({ at, size: thingOf(moment, uid)?.size }, [x, y]));
  return on ?? shown.find(({ at }) => Math.abs(at[0] - x) <= 1 && Math.abs(at[1] - y) <= 1);
}

/**
 * @param {Painter} painter
 * @param {Moment} moment
 * @param {{chosen: string, throughGems?: boolean, pending?: Point[]}} look
 */
export function drawMoment(painter, moment, { chosen, throughGems = false, pending = [] }) {
  const { play, board } = moment;
  const { level } = play;
  const rows = level.rows.map((_, y) => board.cells.slice(y * level.width, (y + 1) * level.width).join(""));
  drawLevel(painter, level, { rows, things: moment.things });
  for (const cell of board.locks.flatMap(({ cells }) => cells)) painter.outline(cell, HURT, { weight: 2 });
  shade(painter, moment, throughGems ? gemSight(moment) : moment.known);
  painter.path(moment.trail, TRAIL, { weight: 1.2 });
  for (const order of play.orders.filter((each) => moment.isInForce(each))) drawOrder(painter, moment, order);
  for (const actor of [...moment.actors.values()].toReversed()) drawActor(painter, moment, actor);
  for (const cell of pending) painter.outline(cell, POWER, { weight: 2 });
  const at = moment.actors.get(chosen)?.at;
  if (at) painter.circle(at, Math.max(1, 9 / painter.zoom), CHOSEN, { weight: 2 });
}

/** @param {Moment} moment */
function gemSight({ board, actors, bearers }) {
  const eyes = bearers.flatMap((uid) => actors.get(uid) ?? []);
  return new Set(eyes.flatMap(({ at }) => fieldOfView(at, (cell) => board.isClear(cell)).map(board.index, board)));
}

/**
 * @param {Painter} painter
 * @param {Moment} moment
 * @param {Set<number>} lit
 */
function shade(painter, { play: { level } }, lit) {
  const [left, top, right, bottom] = painter.visible(level.width, level.height);
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const from = x;
      while (x < right && !lit.has(y * level.width + x)) x++;
      if (x > from) painter.fill([from, y, x - from, 1], BACKDROP, UNKNOWN_SHADE);
    }
  }
}

/**
 * @param {Painter} painter
 * @param {Moment} moment
 * @param {import("./types.js").Standing} order
 */
function drawOrder(painter, moment, { action, actor, at, stops, target }) {
  const from = moment.actors.get(actor)?.at;
  const places = stops ?? [at ?? moment.actors.get(target ?? "")?.at].filter((place) => place !== undefined);
  if (action === "home-stone" && at) drawMark(painter, at, "◆", POWER);
  else if (from && action === "link") painter.circle(from, 0.8, POWER, { alpha: 0.25 });
  else if (from) painter.path([from, ...places], POWER, { dashed: true });
  for (const place of places) painter.outline(place, POWER, { weight: 2 });
}

/**
 * @param {Painter} painter
 * @param {Moment} moment
 * @param {import("./moment.js").Figure} actor
 */
function drawActor(painter, moment, { uid, id, at, health, most_health, state }) {
  const thing = thingOf(moment, uid);
  const [x, y] = at;
  if (!health) return painter.glyph(at, "×", HURT, 1.3);
  if (thing) drawMark(painter, at, thing.glyph, thing.color, id, thing.size);
  else drawPlayer(painter, at);
  if (state !== "awake") painter.glyph([x + 0.45, y - 0.4], state === "hidden" ? "?" : state[0], "#ffffff", 0.6);
  if (health < most_health) painter.fill([x, y + 0.85, (health / most_health) * (thing?.size?.[0] ?? 1), 0.2], HURT);
}
