import { tileSprites } from "../../canvas/art.js";
import { drawMark, inkOn, TEXTURED_ZOOM } from "../../canvas/level.js";
import { BACKDROP } from "../../canvas/painter.js";
import { HIGHLIGHT } from "../../preview/map/overlays.js";
import { OUTWARD } from "../graph/geometry.js";
import { PIECE_INK, PLAIN_INK, UNKNOWN_LOOK } from "./looks.js";
import { EARTH, sheetOf } from "./sheet.js";
import { corners } from "./tools/room-tools.js";

/** @import { Board } from "./board.js" */
/** @typedef {Map<string, import("./looks.js").Look>} Looks */

const ROOM = "#58a6ff";
const GOOD = "#56d364";
const SOCKET = "#39e5ef";
const SEVERITY = { error: "#ff5c57", warning: "#f0a040" };

/**
 * Gives the cells as they are to be shown, and a sketch of all that `render` reads.
 * @param {Board} board
 * @param {Looks} looks
 */
export function sceneOf(board, looks) {
  const { sheet, inspection, problem, hover, vocabulary } = board;
  const [width, height] = board.extent;
  const shown = problem?.roll.length ? sheetOf(problem.roll.join("\n"), [width, height]) : sheet;
  const slots = shown === sheet ? board.slots : [];
  const cells = cellsShown(board, shown, slots, looks);
  /** @type {Map<string, Rect>} */
  const marks = new Map(cells.walls.map(([x, y]) => [`wall ${x},${y}`, [x, y, 1, 1]]));
  for (const { at, glyph, look } of cells.marked) {
    const [across, down] = look.size ?? [1, 1];
    marks.set(`mark ${at} ${glyph}`, [...at, across, down]);
  }
  if (hover) marks.set(`hover ${hover}`, [...hover, 1, 1]);
  const chosen = [board.tool, board.selection, board.room, board.link, board.suggested, problem];
  const offered = [board.suggestions, board.possibleRooms];
  const reported = { ...inspection, walls: Boolean(inspection.walls?.length), fits: null, rooms_holding: null };
  const pinned = sheet.pinned.map(({ rect, data }) => [rect, data.thing, vocabulary.things[[data.thing].flat()[0]]]);
  const setting = JSON.stringify([width, height, [...looks], sheet.rooms, pinned, slots, chosen, offered, reported]);
  return { width, height, slots, cells, sketch: { setting, rows: cells.rows, marks } };
}

/**
 * @param {Painter} painter
 * @param {Board} board
 * @param {ReturnType<typeof sceneOf>} scene
 * @param {string} wallColor
 */
export function render(painter, board, { width, height, slots, cells }, wallColor) {
  const { sheet, inspection, problem } = board;
  drawCells(painter, cells, wallColor);
  for (const slot of slots) drawSlot(painter, slot);
  for (const { rect, data } of sheet.pinned) {
    const id = [data.thing].flat()[0];
    const { glyph = "?", color = PLAIN_INK } = board.vocabulary.things[id] ?? {};
    drawMark(painter, [rect[0], rect[1]], glyph, color, id, rect.slice(2));
  }
  if (painter.zoom >= 7) painter.gridLines(width, height, "#ffffff0d");
  painter.outline([0, 0, width, height], "#ffffff30");
  if (board.isQuadrant) drawFrame(painter, board.size);
  if (board.hasRooms) drawRooms(painter, board);
  else drawEncounter(painter, board);

  for (const { cells, severity, code } of inspection.problems) {
    const isWhole = code === "fits-no-room" || code === "unused-room";
    for (const cell of cells) {
      painter.fill(cell, SEVERITY[severity], isWhole ? 0.12 : 0.35);
      if (!isWhole) painter.outline(cell, SEVERITY[severity]);
    }
  }
  for (const cell of problem?.cells ?? []) painter.outline(cell, "#ffffff", { weight: 2 });
  if (board.selection) {
    painter.fill(board.selection, "#ffffff", 0.08);
    painter.outline(board.selection, "#ffffff", { weight: 1.5, dashed: true });
  }
  if (board.hover) painter.outline(board.hover, "#ffffffb0");
}

/**
 * Works out what each cell looks like, with a piece in each of the slots, and which earth will become wall.
 * @param {Board} board
 * @param {import("./sheet.js").Sheet} sheet
 * @param {import("./board.js").Slot[]} slots
 * @param {Looks} looks
 */
function cellsShown({ inspection, vocabulary }, { cells }, slots, looks) {
  const [rows, all] = [cells.map((row) => [...row]), new Map(looks)];
  // A piece's tiles go under names that no glyph has, since the parent's legend may give their glyphs other meanings.
  for (const [tile, { glyph, color }] of Object.entries(vocabulary.tiles)) {
    all.set(`${glyph} tile`, { ground: color, ink: null, label: tile, origin: "tile", tile });
  }
  for (const { rect, rows: tiles } of slots.filter(({ shown }) => shown)) {
    for (const [y, row] of tiles.entries()) {
      for (const [x, glyph] of [...row].entries()) rows[rect[1] + y][rect[0] + x] = `${glyph} tile`;
    }
  }
  const walls = (inspection.walls ?? []).filter(([x, y]) => (rows[y]?.[x] ?? EARTH) === EARTH);
  const lookOf = (/** @type {string} */ glyph) => all.get(glyph) ?? UNKNOWN_LOOK;
  /** @type {{at: Point, glyph: string, look: import("./looks.js").Look}[]} */
  const marked = [];
  for (const [y, row] of rows.entries()) {
    for (let x = 0; x < row.length; x++) {
      const look = row[x] === EARTH ? null : lookOf(row[x]);
      if (look?.ink) marked.push({ at: [x, y], glyph: row[x], look });
    }
  }
  return { rows, walls, marked, lookOf };
}

/**
 * @param {Painter} painter
 * @param {ReturnType<typeof cellsShown>} shown
 * @param {string} wallColor
 */
function drawCells(painter, { rows, walls, marked, lookOf }, wallColor) {
  const [x0, y0, x1, y1] = painter.due(rows[0].length, rows.length);
  /** @type {(at: number[], size?: number[]) => boolean} */
  const isDue = ([x, y], [across, down] = [1, 1]) => x + across > x0 && x < x1 && y + down > y0 && y < y1;
  painter.cells(rows, (glyph) => lookOf(glyph).ground);
  const walled = new Set(walls.map(String));
  const spriteAt = tileSprites((x, y) => {
    const glyph = rows[y]?.[x] ?? EARTH;
    return glyph === EARTH && walled.has(`${x},${y}`) ? "wall" : lookOf(glyph).tile;
  }, "");
  // A wall may lie just past the sheet's edge.
  for (const [x, y] of walls.filter(([x, y]) => isDue([x - 1, y - 1], [3, 3]))) {
    // These walls are faint or inset, so that they look like neither drawn wall nor floor.
    const sprite = spriteAt(x, y);
    if (sprite) {
      painter.sprite([x, y], sprite);
      painter.fill([x, y], BACKDROP, 0.35);
    } else painter.fill([x + 0.12, y + 0.12, 0.76, 0.76], wallColor, 0.62);
  }
  for (let y = y0; y < y1; y++) {
    for (let x = x0; x < x1; x++) {
      const glyph = rows[y][x];
      if (glyph === EARTH) continue;
      const [{ ground, ink }, sprite] = [lookOf(glyph), spriteAt(x, y)];
      if (sprite) painter.sprite([x, y], sprite);
      else if (!ink && painter.zoom >= TEXTURED_ZOOM) painter.glyph([x, y], glyph[0], inkOn(ground));
    }
  }
  // Things are drawn after all the ground, which would otherwise cover a big one.
  for (const { at, glyph, look } of marked) {
    // It may lie past the sheet's edge too, so its own cell is not enough to go by.
    if (look.size?.some((side) => side > 1) || isDue(at))
      drawMark(painter, at, glyph, String(look.ink), look.thing, look.size);
  }
}

/**
 * @param {Painter} painter
 * @param {import("./board.js").Slot} slot
 */
function drawSlot(painter, { rect, things }) {
  for (const { id, at, glyph, color, size } of things) drawMark(painter, at, glyph, color ?? PLAIN_INK, id ?? "", size);
  painter.outline(rect, PIECE_INK, { dashed: true, weight: 1.5 });
}

/**
 * Draws a quadrant's border and centre.
 * @param {Painter} painter
 * @param {number} size
 */
function drawFrame(painter, size) {
  painter.path(
    [
      [-0.5, -0.5],
      [-0.5, size - 0.5],
      [size - 0.5, size - 0.5],
    ],
    "#8b949e",
    { weight: 2 },
  );
  painter.circle([size - 0.5, -0.5], 0.45, HIGHLIGHT, { alpha: 1 });
}

/**
 * @param {Painter} painter
 * @param {Board} board
 */
function drawRooms(painter, board) {
  const { inspection } = board;
  board.sheet.rooms.forEach((room, index) => {
    const report = inspection.rooms?.[index];
    const chosen = index === board.room;
    const color = report?.fault ? SEVERITY.error : ROOM;
    painter.fill(room.rect, color, chosen ? 0.22 : 0.1);
    painter.outline(room.rect, color, { weight: chosen ? 2 : 1 });
    painter.label(room.rect, `${room.id} ${room.rect[2]}×${room.rect[3]}`, color);
    report?.links.slice(0, room.links?.length ?? 0).forEach(({ tunnel, fault }, link) => {
      painter.fill(tunnel, fault ? SEVERITY.error : ROOM, chosen ? 0.75 : 0.5);
      if (chosen && link === board.link) painter.outline(tunnel, "#ffffff", { weight: 2 });
    });
    const handle = 4 / painter.zoom;
    for (const [x, y] of chosen && board.tool === "room" ? corners(room.rect) : []) {
      painter.fill([x - handle, y - handle, 2 * handle, 2 * handle], "#ffffff");
    }
  });
  for (const [index, { rect, tunnels }] of (board.possibleRooms ?? []).entries()) {
    for (const area of [rect, ...tunnels]) painter.outline(area, GOOD, { dashed: true });
    painter.label(rect, String(index + 1), GOOD);
  }
  for (const each of board.suggestions ?? []) {
    if (each === board.suggested) painter.fill(each.tunnel, GOOD, 0.7);
    painter.outline(each.tunnel, GOOD, { dashed: true });
  }
}

/**
 * Draws the box that a room must hold, and an arrow at each cell where a link or a passage may arrive.
 * @param {Painter} painter
 * @param {Board} board
 */
function drawEncounter(painter, { inspection, isPiece }) {
  if (inspection.box && (isPiece || inspection.walls?.length)) painter.outline(inspection.box, ROOM, { dashed: true });
  const waysIn = (inspection.ways_in ?? []).map(([x, y]) => ({ at: [x, y + 1], side: "south", socket: null }));
  for (const { at, side, socket } of inspection.doors ?? waysIn) {
    const [dx, dy] = OUTWARD[side];
    /** @type {(out: number, aside: number) => Point} */
    const point = (out, aside) => [at[0] + dx * out + dy * aside, at[1] + dy * out + dx * aside];
    painter.path([point(0.1, -0.22), point(-0.15, 0), point(0.1, 0.22)], socket ? SOCKET : GOOD, { weight: 2 });
    if (socket) painter.label([at[0], at[1] + 0.8, 6, 1], socket, SOCKET);
  }
}
