// This module lists the canvas's tools and commands with their keys. The toolbar and the `?` sheet are made from it.

import { resizeDialog } from "../panels/resize-dialog.js";
import { flipped, flippedDown, rotated } from "../sheet.js";
import { doorTool } from "./door-tool.js";
import { brush, ellipseTool, fillTool, lineTool, picker, rectangleTool } from "./paint-tools.js";
import { moveRoom, removeChosen, roomTool, widenLink } from "./room-tools.js";
import { eraseSelection, nudge, selectTool, transform } from "./selection.js";

/** @import { Board } from "../board.js" */
/** @import { IconName } from "../../../lib/ui/icons.js" */

/** @type {{id: IconName, label: string, key: string, use: import("./paint-tools.js").Tool, paintsNothing?: boolean, forRooms?: boolean, forDoors?: boolean}[]} */
export const TOOLS = [
  { id: "brush", label: "Brush", key: "b", use: brush },
  { id: "eraser", label: "Eraser", key: "e", use: brush },
  { id: "line", label: "Line", key: "l", use: lineTool },
  { id: "rectangle", label: "Rectangle", key: "r", use: rectangleTool },
  { id: "ellipse", label: "Ellipse", key: "o", use: ellipseTool },
  { id: "fill", label: "Fill", key: "g", use: fillTool },
  { id: "picker", label: "Picker", key: "i", use: picker, paintsNothing: true },
  { id: "select", label: "Select", key: "m", use: selectTool, paintsNothing: true },
  { id: "door", label: "Door", key: "d", use: doorTool, forDoors: true },
  { id: "room", label: "Room", key: "a", use: roomTool, paintsNothing: true, forRooms: true },
  { id: "link", label: "Link", key: "k", use: roomTool, paintsNothing: true, forRooms: true },
];

/** @type {{id: IconName, label: string, key?: string, run: (board: Board) => void}[]} */
export const COMMANDS = [
  { id: "rotate", label: "Rotate", key: "z", run: (board) => transform(board, rotated) },
  { id: "flipAcross", label: "Flip across", key: "x", run: (board) => transform(board, flipped) },
  { id: "flipDown", label: "Flip down", key: "y", run: (board) => transform(board, flippedDown) },
  { id: "resize", label: "Resize", run: resizeDialog },
];

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const CANVAS_SHORTCUTS = [
  ...[...TOOLS, ...COMMANDS].flatMap(({ key, label }) => (key ? [[key.toUpperCase(), label]] : [])),
  ["Right drag", "Erase with any tool"],
  ["Alt click", "Pick a glyph"],
  ["Ctrl click", "Open the piece that is shown"],
  ["Shift drag", "Straight line, square, circle"],
  ["1 to 9", "The first glyphs of the palette"],
  ["Ctrl A", "Select all"],
  ["Ctrl C X V", "Copy, cut, paste (as text too)"],
  ["Arrows", "Move the selection or room"],
  ["[ ]", "Narrow or widen the link"],
  ["Delete", "Delete the selection, link or room"],
  ["Esc", "Cancel the drag, or deselect"],
  ["Space drag", "Pan (or the middle button)"],
  ["Wheel + −", "Zoom"],
  ["F", "Fit to window"],
];

/**
 * @param {Board} board
 * @param {string} id
 */
export function chooseTool(board, id) {
  const { forRooms, forDoors } = TOOLS.find((tool) => tool.id === id) ?? {};
  if (forDoors && !board.hasDoors) return;
  if (!forRooms) board.set({ tool: id, room: id === "select" ? null : board.room });
  else if (board.hasRooms) board.set({ tool: id, selection: null });
}

/**
 * Says whether menus, tabs, sliders and panels that scroll have a use of their own for the key, or would seem to.
 * @param {string} key
 */
export const followsFocus = (key) => key in ARROWS || key === "Delete" || key === "Backspace";

/**
 * Says whether the key did anything.
 * @param {Board} board
 * @param {string} key
 */
export function pressKey(board, key) {
  const tool = TOOLS.find((each) => each.key === key);
  const command = COMMANDS.find((each) => each.key === key);
  if (tool) chooseTool(board, tool.id);
  else if (command) command.run(board);
  else if (key in ARROWS) (board.selection ? nudge : moveRoom)(board, ARROWS[key]);
  else if (key === "Delete" || key === "Backspace") (board.selection ? eraseSelection : removeChosen)(board);
  else if (key === "[" || key === "]") widenLink(board, key === "]" ? 1 : -1);
  else if (key === "Escape") board.set({ selection: null, room: null, problem: null });
  else return false;
  return true;
}
