import { spriteOf } from "../../canvas/art.js";
import { drawMark, inkOn, TEXTURED_ZOOM } from "../../canvas/level.js";
import { HIGHLIGHT } from "../../preview/overlays.js";
import { UNKNOWN_LOOK } from "./looks.js";
import { corners } from "./room-tools.js";
import { EARTH, sheetOf } from "./sheet.js";

/** @typedef {import("../../canvas/painter.js").Painter} Painter */
/** @typedef {import("./board.js").Board} Board */
/** @typedef {Map<string, import("./looks.js").Look>} Looks */

const ROOM = "#58a6ff";
const GOOD = "#56d364";
const SEVERITY = { error: "#ff5c57", warning: "#f0a040" };

/**
 * @param {Painter} painter
 * @param {Board} board
 * @param {Looks} looks
 * @param {string} wallColor
 */
export function render(painter, board, looks, wallColor) {
  const { sheet, inspection, problem } = board;
  const [width, height] = board.isQuadrant ? [board.size, board.size] : [sheet.width, sheet.height];
  drawCells(painter, problem?.roll.length ? sheetOf(problem.roll.join("\n"), [width, height]) : sheet, looks);
  for (const [x, y] of inspection.walls ?? []) {
    if (board.glyphAt([x, y]) !== EARTH) continue;
    // Inset, so that they read as neither drawn wall nor floor.
    painter.fill([x + 0.12, y + 0.12, 0.76, 0.76], wallColor, 0.62);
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
 * @param {Painter} painter
 * @param {import("./sheet.js").Sheet} sheet
 * @param {Looks} looks
 */
function drawCells(painter, { width, height, cells }, looks) {
  const [x0, y0, x1, y1] = painter.visible(width, height);
  painter.cells(cells, (glyph) => (looks.get(glyph) ?? UNKNOWN_LOOK).ground);
  for (let y = y0; y < y1; y++) {
    for (let x = x0; x < x1; x++) {
      const glyph = cells[y][x];
      if (glyph === EARTH) continue;
      const { ground, ink, tile, thing } = looks.get(glyph) ?? UNKNOWN_LOOK;
      const sprite = spriteOf("tiles", tile);
      if (sprite) painter.sprite([x, y], sprite);
      if (ink) drawMark(painter, [x, y], glyph, ink, thing);
      else if (!sprite && painter.zoom >= TEXTURED_ZOOM) painter.glyph([x, y], glyph, inkOn(ground));
    }
  }
}

/**
 * A quadrant's border and centre.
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
    painter.label(room.rect, `${room.id}  ${room.rect[2]}×${room.rect[3]}`, color);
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
 * The box that a room must hold, and an arrow under each cell where a link may arrive.
 * @param {Painter} painter
 * @param {Board} board
 */
function drawEncounter(painter, { inspection }) {
  if (inspection.box && inspection.walls?.length) painter.outline(inspection.box, ROOM, { dashed: true });
  for (const [x, y] of inspection.ways_in ?? [])
    painter.path(
      [
        [x - 0.22, y + 1.1],
        [x, y + 0.85],
        [x + 0.22, y + 1.1],
      ],
      GOOD,
      { weight: 2 },
    );
}
