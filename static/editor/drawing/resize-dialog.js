import { dialog } from "../../lib/dialogs.js";
import { counted, fill, h } from "../../lib/dom.js";
import { EARTH, MOST_CELLS_A_SIDE, resized } from "./sheet.js";

const ANCHORS = ["top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right"];

/** @param {import("./sheet.js").Sheet} sheet */
const drawnCells = ({ cells }) => cells.flat().filter((glyph) => glyph !== EARTH).length;

/** @param {import("./board.js").Board} board */
export function resizeDialog(board) {
  const { sheet, isQuadrant } = board;
  const least = isQuadrant ? 3 : 1;
  const sides = (isQuadrant ? [board.size] : [sheet.width, sheet.height]).map((value) =>
    h("input", { type: "number", class: "number", min: least, max: MOST_CELLS_A_SIDE, required: true, value }),
  );
  // A quadrant hangs from its centre, and an encounter stands on its way in.
  const anchors = ANCHORS.map((name) =>
    h("input", {
      type: "radio",
      name: "anchor",
      "aria-label": name,
      title: name,
      checked: name === (isQuadrant ? "top right" : board.hasRooms ? "top left" : "bottom"),
    }),
  );
  const loss = h("p", { class: "hint" });

  const result = () => {
    const [width, height = width] = sides.map((input) =>
      Math.max(least, Math.min(MOST_CELLS_A_SIDE, Math.round(input.valueAsNumber) || least)),
    );
    const anchor = anchors.findIndex((input) => input.checked);
    const [oldWidth, oldHeight] = isQuadrant ? [board.size, board.size] : [sheet.width, sheet.height];
    return resized(
      sheet,
      [width, height],
      [
        Math.trunc(((width - oldWidth) * (anchor % 3)) / 2),
        Math.trunc(((height - oldHeight) * Math.floor(anchor / 3)) / 2),
      ],
    );
  };
  const warn = () => {
    const next = result();
    const [cells, rooms] = [drawnCells(sheet) - drawnCells(next), sheet.rooms.length - next.rooms.length];
    fill(
      loss,
      cells || rooms
        ? `This cuts off ${counted(cells, "drawn cell")}${rooms ? ` and ${counted(rooms, "room")}` : ""}. Undo brings them back.`
        : "Nothing is cut off.",
    );
  };
  const run = () => {
    const next = result();
    board.set({ selection: null, floating: null, room: null });
    board.commit(next, undefined, isQuadrant ? { size: next.width } : {});
  };
  const names = isQuadrant ? ["Size"] : ["Width", "Height"];
  const fields = h(
    "div",
    { class: "resize", oninput: warn },
    sides.map((input, index) => h("label", {}, names[index], input)),
    h("fieldset", {}, h("legend", {}, "Keep in place"), anchors),
  );
  warn();
  dialog(isQuadrant ? "Resize the quadrant" : "Resize the canvas", [fields, loss], [{ label: "Resize", run }]);
  sides[0].select();
}
