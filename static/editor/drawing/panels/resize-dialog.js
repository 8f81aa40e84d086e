import { messageOf, post } from "../../../lib/api.js";
import { lane } from "../../../lib/lane.js";
import { dialog } from "../../../lib/ui/dialogs.js";
import { fill, h, hint } from "../../../lib/ui/dom.js";
import { breakage } from "../../../library/breakage.js";
import { resized } from "../sheet.js";

const ANCHORS = ["top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right"];

/** @param {import("../board.js").Board} board */
export function resizeDialog(board) {
  const { sheet, isQuadrant } = board;
  const least = isQuadrant ? 3 : 1;
  const sides = (isQuadrant ? [board.size] : [sheet.width, sheet.height]).map((value) =>
    h("input", { type: "number", class: "number", min: least, max: board.mostSide, required: true, value }),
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
  const loss = h("div", { role: "status" });

  const result = () => {
    const [width, height = width] = sides.map((input) =>
      Math.max(least, Math.min(board.mostSide, Math.round(input.valueAsNumber) || least)),
    );
    const anchor = anchors.findIndex((input) => input.checked);
    const [oldWidth, oldHeight] = isQuadrant ? [board.size, board.size] : [sheet.width, sheet.height];
    /** @type {Point} */
    const shift = [
      Math.trunc(((width - oldWidth) * (anchor % 3)) / 2),
      Math.trunc(((height - oldHeight) * Math.floor(anchor / 3)) / 2),
    ];
    return { next: resized(sheet, [width, height], shift), more: isQuadrant ? { size: width } : {}, shift };
  };
  const warn = lane(
    () => {
      const [{ next, more, shift }, { ref, data }] = [result(), board.draft];
      return post("drafts/resize/preview", { ref, draft: data, resized: board.dataWith(next, more), shift });
    },
    ({ cuts, breaks }) => {
      const rows = cuts.map((/** @type {string} */ cut) => h("li", {}, cut));
      fill(
        loss,
        rows.length ? h("ul", { class: "referrers" }, rows) : hint("Nothing is cut off."),
        breakage(breaks),
        rows.length + breaks.length > 0 && hint("Undo takes a resize back."),
      );
    },
    (error) => fill(loss, h("p", { class: "complaint" }, `What it cuts off is not known. ${messageOf(error)}`)),
    loss,
  );
  const run = () => {
    const { next, more } = result();
    board.set({ selection: null, floating: null, room: null });
    board.commit(next, undefined, more);
  };
  const names = isQuadrant ? ["Size"] : ["Width", "Height"];
  const fields = h(
    "div",
    { class: "resize", oninput: warn },
    sides.map((input, index) => h("label", {}, names[index], input)),
    h("fieldset", {}, h("legend", {}, "Keep in place"), anchors),
  );
  warn();
  dialog(isQuadrant ? "Resize the quadrant" : "Resize the canvas", [fields, loss], [{ label: "Resize", run }], {
    help: "manual/workbench#renaming-and-deleting",
  });
  sides[0].select();
}
