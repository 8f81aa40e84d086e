// Copy and paste: as plain text for any program, and with rooms, legend entries and rules for another prefab.
import { toast } from "../../lib/dialogs.js";
import { adopted, changedKeys, meaningsOf, redrawn } from "./meanings.js";
import { drop, lifted, roomFor } from "./selection.js";
import { drawnBox, isDrawable, MOST_CELLS_A_SIDE, sheetOf, textOf } from "./sheet.js";

/** @typedef {import("./board.js").Board} Board */

const OWN_FORMAT = "application/x-undercroft";

/**
 * The selection, or else the chosen room, or else everything.
 * @param {Board} board
 * @param {DataTransfer} clipboard
 */
export function copy(board, clipboard) {
  const area = board.selection ?? board.chosenRoom?.rect;
  const block = area ? lifted(board, area).block : board.sheet;
  const grid = textOf(block);
  const meanings = meaningsOf(grid, board.draft.data ?? {}, board.vocabulary);
  clipboard.setData("text/plain", grid);
  clipboard.setData(
    OWN_FORMAT,
    JSON.stringify({ grid, size: [block.width, block.height], rooms: block.rooms, meanings }),
  );
}

/**
 * Under the pointer, as a selection that can still be moved.
 * @param {Board} board
 * @param {DataTransfer} clipboard
 */
export function paste(board, clipboard) {
  const own = JSON.parse(clipboard.getData(OWN_FORMAT) || "null");
  const block = isDrawable(own)
    ? sheetOf(own.grid, own.size, board.hasRooms ? own.rooms : [])
    : blockOfText(clipboard.getData("text/plain"));
  const box = drawnBox(block);
  if (!box) return;
  const data = board.draft.data ?? {};
  const found = own?.meanings && adopted(own.meanings, data, board.vocabulary);
  const floating = { under: roomFor(board, board.sheet, block), block: found ? redrawn(block, found.changed) : block };
  board.set({ tool: "select" });
  drop(board, floating, board.hover ?? [0, 0], undefined, found ? changedKeys(data, found) : {});
  const changes = [...(found?.changed ?? [])].map(([from, to]) => `${from} is now ${to}`);
  if (changes.length) toast(`Some glyphs mean something else here. To keep their meaning, ${changes.join(", ")}.`);
  else if (board.isQuadrant && Math.max(box[2], box[3]) > board.size)
    toast("It is larger than this quadrant, so part of it is cut off.");
}

/** @param {string} text */
function blockOfText(text) {
  const lines = text.replaceAll("\u00a0", " ").split(/\r?\n/);
  // A spreadsheet puts a tab between cells.
  const rows = text.includes("\t")
    ? lines.map((line) =>
        line
          .split("\t")
          .map((cell) => cell || " ")
          .join(""),
      )
    : lines;
  if (rows.length > MOST_CELLS_A_SIDE + 1 || rows.some((row) => row.length > MOST_CELLS_A_SIDE)) {
    throw new Error(`That text is too large to be a drawing: no side may be over ${MOST_CELLS_A_SIDE}.`);
  }
  return sheetOf(rows.join("\n"));
}
