// Selecting cells, and what can be done with them. Rooms that lie wholly inside go along.
import { isTable } from "../../lib/json.js";
import { between } from "./shapes.js";
import { cut, holds, isDrawable, MOST_CELLS_A_SIDE, pasted, resized, sheetOf, textOf } from "./sheet.js";

/** @typedef {import("../../lib/types.js").Point} Point */
/** @typedef {import("./board.js").Board} Board */
/** @typedef {import("./sheet.js").Sheet} Sheet */

const OWN_FORMAT = "application/x-undercroft";

/**
 * @param {Sheet} sheet
 * @param {Point} cell
 * @returns {Point}
 */
export const clamped = ({ width, height }, [x, y]) => [
  Math.max(0, Math.min(width - 1, x)),
  Math.max(0, Math.min(height - 1, y)),
];

/** @type {import("./paint-tools.js").Tool} */
export function selectTool(board, press, group) {
  const { selection } = board;
  if (selection && holds(selection, press.cell) && !press.erasing) {
    const floating = lifted(board, selection);
    return ({ cell }) => {
      /** @type {Point} */
      const at = [selection[0] + cell[0] - press.cell[0], selection[1] + cell[1] - press.cell[1]];
      if (String(at) !== String(board.selection?.slice(0, 2))) drop(board, floating, at, group);
    };
  }
  board.set({ selection: null, floating: null });
  let dragged = false;
  return ({ cell, position }) => {
    dragged ||= Math.hypot(position[0] - press.position[0], position[1] - press.position[1]) > 0.2;
    if (dragged) board.set({ selection: between(clamped(board.sheet, press.cell), clamped(board.sheet, cell)) });
  };
}

/**
 * @param {Board} board
 * @param {import("../../lib/types.js").Rect} selection
 */
function lifted(board, selection) {
  const { block, rest } = cut(board.sheet, selection);
  return board.floating ?? { under: rest, block };
}

/**
 * What the block covers is remembered until the next other edit, so moving on uncovers it again.
 * @param {Board} board
 * @param {{under: Sheet, block: Sheet}} floating
 * @param {Point} at
 * @param {unknown} [group]
 * @param {import("../../lib/types.js").Data} [more]
 */
function drop(board, floating, at, group, more) {
  const { under, block } = floating;
  board.set({ floating, selection: [...at, block.width, block.height], room: null });
  board.commit(pasted(under, block, at), group, more);
}

/**
 * @param {Board} board
 * @param {Point} by
 */
export function nudge(board, [dx, dy]) {
  const { selection } = board;
  if (selection) drop(board, lifted(board, selection), [selection[0] + dx, selection[1] + dy]);
}

/**
 * Turns or flips the selection about its middle; without one, the whole drawing.
 * @param {Board} board
 * @param {(sheet: Sheet) => Sheet} change
 */
export function transform(board, change) {
  const { selection, sheet } = board;
  if (!selection) return board.commit(change(sheet));
  const { under, block } = lifted(board, selection);
  const turned = change(block);
  const [x, y] = [
    selection[0] + Math.trunc((block.width - turned.width) / 2),
    selection[1] + Math.trunc((block.height - turned.height) / 2),
  ];
  drop(board, { under, block: turned }, within(sheet, turned, [x, y]));
}

/**
 * @param {Sheet} sheet
 * @param {Sheet} block
 * @param {Point} at
 * @returns {Point}
 */
const within = (sheet, block, [x, y]) => [
  Math.max(0, Math.min(x, sheet.width - block.width)),
  Math.max(0, Math.min(y, sheet.height - block.height)),
];

/** @param {Board} board */
export function eraseSelection(board) {
  if (!board.selection) return;
  const { under } = lifted(board, board.selection);
  board.set({ floating: null, room: null });
  board.commit(under);
}

/**
 * As plain text for any program, and with its legend entries and rooms for another prefab.
 * @param {Board} board
 * @param {DataTransfer} clipboard
 */
export function copy(board, clipboard) {
  const block = board.selection ? lifted(board, board.selection).block : board.sheet;
  const grid = textOf(block);
  const legend = Object.entries(board.draft.data?.legend ?? {}).filter(([glyph]) => grid.includes(glyph));
  clipboard.setData("text/plain", grid);
  clipboard.setData(
    OWN_FORMAT,
    JSON.stringify({ grid, size: [block.width, block.height], rooms: block.rooms, legend: Object.fromEntries(legend) }),
  );
}

/**
 * Under the pointer, as a selection that can still be moved. An encounter's canvas grows to take it.
 * @param {Board} board
 * @param {DataTransfer} clipboard
 */
export function paste(board, clipboard) {
  const own = JSON.parse(clipboard.getData(OWN_FORMAT) || "null");
  const text = clipboard.getData("text/plain").replaceAll("\u00a0", " ");
  // A spreadsheet puts a tab between cells.
  const rows = text.split(/\r?\n/).map((row) =>
    text.includes("\t")
      ? row
          .split("\t")
          .map((cell) => cell || " ")
          .join("")
      : row,
  );
  if (rows.length > MOST_CELLS_A_SIDE + 1 || rows.some((row) => row.length > MOST_CELLS_A_SIDE)) {
    throw new Error(`That text is too large to be a drawing: no side may be over ${MOST_CELLS_A_SIDE}.`);
  }
  const block = isDrawable(own)
    ? sheetOf(own.grid, own.size, board.isQuadrant ? own.rooms : [])
    : sheetOf(rows.join("\n"));
  if (!textOf(block) && !block.rooms.length) return;
  let under = board.sheet;
  if (!board.isQuadrant)
    under = resized(under, [Math.max(under.width, block.width), Math.max(under.height, block.height)], [0, 0]);
  const legend =
    isTable(own?.legend) && Object.keys(own.legend).length
      ? { legend: { ...own.legend, ...board.draft.data?.legend } }
      : {};
  board.set({ tool: "select" });
  drop(board, { under, block }, within(under, block, board.hover ?? [0, 0]), undefined, legend);
}
