// Copy and paste: as plain text for any program, and with rooms, legend entries and rules for another prefab.
import { toast } from "../../lib/dialogs.js";
import { glyphsRead, glyphsWritten, rulesOf } from "./rules.js";
import { drop, lifted, roomFor } from "./selection.js";
import { drawnBox, isDrawable, MOST_CELLS_A_SIDE, sheetOf, textOf } from "./sheet.js";

/** @typedef {import("../../lib/types.js").Data} Data */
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
  const glyphs = new Set(grid);
  const vary = rulesOf(board.draft.data).filter((rule) => {
    const applies = glyphsRead(rule).some((glyph) => glyphs.has(glyph));
    for (const glyph of applies ? glyphsWritten(rule) : []) glyphs.add(glyph);
    return applies;
  });
  const legend = Object.fromEntries(
    Object.entries(board.draft.data?.legend ?? {}).filter(([glyph]) => glyphs.has(glyph)),
  );
  clipboard.setData("text/plain", grid);
  clipboard.setData(
    OWN_FORMAT,
    JSON.stringify({ grid, size: [block.width, block.height], rooms: block.rooms, legend, vary }),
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
    ? sheetOf(own.grid, own.size, board.isQuadrant ? own.rooms : [])
    : blockOfText(clipboard.getData("text/plain"));
  const box = drawnBox(block);
  if (!box) return;
  const { more, clashes } = isDrawable(own) ? meaningsFor(board.draft.data ?? {}, own) : { more: {}, clashes: [] };
  board.set({ tool: "select" });
  drop(board, { under: roomFor(board, board.sheet, block), block }, board.hover ?? [0, 0], undefined, more);
  if (clashes.length)
    toast(`These glyphs mean something else in this prefab, and keep that meaning: ${clashes.join(" ")}`);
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

/**
 * The legend entries and rules to bring along. What is drawn here already never changes its meaning.
 * @param {Data} data
 * @param {Data} pasted
 */
function meaningsFor(data, pasted) {
  const [legend, rules] = [data.legend ?? {}, rulesOf(data)];
  const inUse = new Set([
    ...data.grid,
    ...Object.keys(legend),
    ...rules.flatMap(glyphsRead),
    ...rules.flatMap(glyphsWritten),
  ]);
  /** @type {(a: unknown, b: unknown) => boolean} */
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const entries = Object.entries(pasted.legend ?? {}).filter(([glyph, entry]) => !same(legend[glyph], entry));
  const newRules = rulesOf(pasted).filter((rule) => !rules.some((each) => same(each, rule)));
  const clashes = [...new Set([...entries.map(([glyph]) => glyph), ...newRules.flatMap(glyphsRead)])].filter((glyph) =>
    inUse.has(glyph),
  );
  const freeEntries = entries.filter(([glyph]) => !inUse.has(glyph));
  const freeRules = newRules.filter((rule) => !glyphsRead(rule).some((glyph) => inUse.has(glyph)));
  const more = {
    ...(freeEntries.length > 0 && { legend: { ...legend, ...Object.fromEntries(freeEntries) } }),
    ...(freeRules.length > 0 && { vary: [...rules, ...freeRules] }),
  };
  return { more, clashes };
}
