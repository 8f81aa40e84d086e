// A sheet is a drawing as cells and placeholder rooms. No function here changes one in place.
import { isTable } from "../../lib/json.js";
import { holds } from "../../lib/moves.js";

/** @typedef {"north" | "east" | "south" | "west"} Side */
/** @typedef {{id: string, side: Side, at: number, width?: number}} Link */
/** @typedef {{id: string, rect: Rect, links?: Link[]}} Room */
/**
 * @typedef {object} Pinned It is one of a floor's `things` that stands `at` a cell.
 * @property {number | null} index its place in `things`, or null for a copy that is not in the file yet
 * @property {Rect} rect the cells that it covers
 * @property {Data} data
 */
/** @typedef {{width: number, height: number, cells: string[][], rooms: Room[], pinned: Pinned[]}} Sheet */

export const EARTH = " ";
export const MOST_CELLS_A_SIDE = 256;
/** @type {Side[]} */
const SIDES = ["north", "east", "south", "west"];

/**
 * Says whether the data has enough of a prefab's shape to be shown on a canvas.
 * @param {Data | null} data
 */
export function isDrawable(data) {
  /** @param {unknown} list */
  const areTables = (list = []) => Array.isArray(list) && list.every(isTable);
  return (
    typeof data?.grid === "string" &&
    data.grid.split("\n").every((row, y) => Math.max(row.length, y) < 4 * MOST_CELLS_A_SIDE) &&
    areTables(data.rooms) &&
    (data.rooms ?? []).every((/** @type {Data} */ room) => Array.isArray(room.rect) && areTables(room.links))
  );
}

/**
 * @param {string} text
 * @param {Point} least its least width and height
 * @param {Room[]} rooms
 * @returns {Sheet}
 */
export function sheetOf(text, [leastWidth, leastHeight] = [1, 1], rooms = []) {
  const rows = text
    .trimEnd()
    .split("\n")
    .map((row) => [...row.trimEnd()]);
  const width = Math.max(leastWidth, ...rows.map((row) => row.length));
  const height = Math.max(leastHeight, rows.length);
  return build(width, height, (x, y) => rows[y]?.[x], rooms);
}

/** @param {Sheet} sheet */
export function textOf({ cells }) {
  const rows = cells.map((row) => row.slice(0, row.findLastIndex((glyph) => glyph !== EARTH) + 1).join(""));
  return rows
    .slice(0, rows.findLastIndex(Boolean) + 1)
    .map((row) => `${row}\n`)
    .join("");
}

/**
 * @param {number} width
 * @param {number} height
 * @param {(x: number, y: number) => string | undefined} glyphAt
 * @param {Room[]} rooms
 * @param {Pinned[]} pinned
 * @returns {Sheet}
 */
function build(width, height, glyphAt, rooms, pinned = []) {
  const cells = [];
  for (let y = 0; y < height; y++) {
    const row = [];
    for (let x = 0; x < width; x++) row.push(glyphAt(x, y) ?? EARTH);
    cells.push(row);
  }
  return { width, height, cells, rooms, pinned };
}

/**
 * @param {Sheet} sheet
 * @param {Point[]} points those outside it are ignored
 * @param {string} glyph
 * @returns {Sheet}
 */
export function painted(sheet, points, glyph) {
  const cells = sheet.cells.map((row) => row.slice());
  for (const [x, y] of points) if (cells[y]?.[x] !== undefined) cells[y][x] = glyph;
  return { ...sheet, cells };
}

/**
 * @param {Rect} area
 * @param {Pinned} thing
 */
const standsIn = (area, { rect: [x, y] }) => holds(area, [x, y]);

/**
 * @template {{rect: Rect}} T
 * @param {T} room or pinned thing
 * @param {number} dx
 * @param {number} dy
 * @returns {T}
 */
export const moved = (room, dx, dy) => ({
  ...room,
  rect: [room.rect[0] + dx, room.rect[1] + dy, room.rect[2], room.rect[3]],
});

/**
 * Splits a part off the sheet, and gives both. A room goes with the part if it lies wholly in it, and a pinned thing
 * if its top left cell does, as the glyph of a big thing would.
 * @param {Sheet} sheet
 * @param {Rect} rect
 * @returns {{block: Sheet, rest: Sheet}}
 */
export function cut(sheet, rect) {
  const [left, top, width, height] = rect;
  /** @param {{rect: Rect}} room */
  const inside = ({ rect: [x, y, across, down] }) => holds(rect, [x, y]) && holds(rect, [x + across - 1, y + down - 1]);
  const taken = sheet.rooms.filter(inside).map((room) => moved(room, -left, -top));
  const pinned = sheet.pinned.filter((thing) => standsIn(rect, thing)).map((thing) => moved(thing, -left, -top));
  return {
    block: build(width, height, (x, y) => sheet.cells[top + y]?.[left + x], taken, pinned),
    rest: build(
      sheet.width,
      sheet.height,
      (x, y) => (holds(rect, [x, y]) ? EARTH : sheet.cells[y][x]),
      sheet.rooms.filter((room) => !inside(room)),
      sheet.pinned.filter((thing) => !standsIn(rect, thing)),
    ),
  };
}

/**
 * The block's earth lets what is under it show.
 * @param {Sheet} sheet
 * @param {Sheet} block
 * @param {Point} at
 * @returns {Sheet}
 */
export function pasted(sheet, block, [left, top]) {
  const rooms = [...sheet.rooms];
  for (const room of block.rooms) rooms.push({ ...moved(room, left, top), id: freeId(room.id, rooms) });
  /** @type {(x: number, y: number) => string} */
  const glyphAt = (x, y) => {
    const over = block.cells[y - top]?.[x - left] ?? EARTH;
    return over === EARTH ? sheet.cells[y][x] : over;
  };
  const pinned = [...sheet.pinned, ...block.pinned.map((thing) => moved(thing, left, top))];
  return build(sheet.width, sheet.height, glyphAt, rooms, pinned);
}

/**
 * Gives the sheet with earth added on the right and below, until it has at least this size.
 * @param {Sheet} sheet
 * @param {Point} least
 */
export function grown({ width, height, cells, rooms, pinned }, [across, down]) {
  return build(Math.max(width, across), Math.max(height, down), (x, y) => cells[y]?.[x], rooms, pinned);
}

/**
 * Rooms are cut to what is left inside their ring, and go if nothing is. A pinned thing goes with its cell.
 * @param {Sheet} sheet
 * @param {Point} size
 * @param {Point} shift
 * @returns {Sheet}
 */
export function resized(sheet, [width, height], [dx, dy]) {
  const rooms = sheet.rooms.flatMap((original) => {
    const room = moved(original, dx, dy);
    const [x, y, across, down] = room.rect;
    const [left, top] = [Math.max(x, 1), Math.max(y, 1)];
    /** @type {Rect} */
    const rect = [left, top, Math.min(x + across, width - 1) - left, Math.min(y + down, height - 1) - top];
    return rect[2] > 0 && rect[3] > 0 ? [reshaped(room, rect)] : [];
  });
  const pinned = sheet.pinned
    .map((thing) => moved(thing, dx, dy))
    .filter((thing) => standsIn([0, 0, width, height], thing));
  return build(width, height, (x, y) => sheet.cells[y - dy]?.[x - dx], rooms, pinned);
}

/**
 * Gives the box around all that is drawn or pinned, and around each room with its ring.
 * @param {Sheet} sheet
 * @returns {Rect | null}
 */
export function drawnBox({ cells, rooms, pinned }) {
  const points = cells.flatMap((row, y) => row.flatMap((glyph, x) => (glyph === EARTH ? [] : [[x, y]])));
  for (const [x, y, width, height] of rooms.map(({ rect }) => rect))
    points.push([x - 1, y - 1], [x + width, y + height]);
  for (const [x, y, width, height] of pinned.map(({ rect }) => rect))
    points.push([x, y], [x + width - 1, y + height - 1]);
  if (!points.length) return null;
  const [xs, ys] = [0, 1].map((axis) => [...new Set(points.map((point) => point[axis]))]);
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left + 1, Math.max(...ys) - top + 1];
}

/** @param {Side} side */
export const runsAcross = (side) => side === "north" || side === "south";

/**
 * Gives the room with another rect. Its links stay where they are on the sheet, as far as they still fit.
 * @param {Room} room
 * @param {Rect} rect
 * @returns {Room}
 */
export function reshaped(room, rect) {
  if (String(rect) === String(room.rect)) return room;
  const links = room.links?.map((link) => {
    const axis = runsAcross(link.side) ? 0 : 1;
    const width = Math.min(link.width ?? 1, rect[axis + 2]);
    const at = Math.max(0, Math.min(link.at + room.rect[axis] - rect[axis], rect[axis + 2] - width));
    return { ...link, at, ...(link.width === undefined ? {} : { width }) };
  });
  return { ...room, rect, ...(links && { links }) };
}

/**
 * Turns the sheet a quarter turn clockwise.
 * @param {Sheet} sheet
 */
export function rotated(sheet) {
  const { width, height, cells } = sheet;
  const marked = reoriented(sheet, ([x, y, across, down]) => [height - y - down, x, down, across], false);
  return build(height, width, (x, y) => cells[height - 1 - x][y], marked.rooms, marked.pinned);
}

/**
 * Mirrors the sheet from left to right.
 * @param {Sheet} sheet
 */
export function flipped(sheet) {
  const { width, height, cells } = sheet;
  const marked = reoriented(sheet, ([x, y, across, down]) => [width - x - across, y, across, down], true);
  return build(width, height, (x, y) => cells[y][width - 1 - x], marked.rooms, marked.pinned);
}

/** @param {Sheet} sheet */
export const flippedDown = (sheet) => rotated(rotated(flipped(sheet)));

/**
 * Gives a sheet's rooms and pinned things as they are after a flip, or else after a quarter turn.
 * @param {Sheet} sheet
 * @param {(rect: Rect) => Rect} landed
 * @param {boolean} isFlip
 */
function reoriented({ rooms, pinned }, landed, isFlip) {
  const sideOf = (/** @type {Side} */ side) => SIDES[(isFlip ? 4 - SIDES.indexOf(side) : SIDES.indexOf(side) + 1) % 4];
  /** @type {(room: Room) => Room} */
  const reorient = (room) => {
    const links = room.links?.map((link) => {
      // After a flip, north and south links count from their other end. After a turn, east and west ones do.
      const across = runsAcross(link.side);
      const at = across === isFlip ? room.rect[across ? 2 : 3] - link.at - (link.width ?? 1) : link.at;
      return { ...link, side: sideOf(link.side), at };
    });
    return { ...room, rect: landed(room.rect), ...(links && { links }) };
  };
  return { rooms: rooms.map(reorient), pinned: pinned.map((thing) => ({ ...thing, rect: landed(thing.rect) })) };
}

/**
 * @param {string} wanted
 * @param {{id: string}[]} others
 */
export function freeId(wanted, others) {
  let id = wanted;
  for (let number = 2; others.some((other) => other.id === id); number++)
    id = `${wanted.replace(/-\d+$/, "")}-${number}`;
  return id;
}
