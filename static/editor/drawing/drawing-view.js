import { addGestures, cameraKey } from "../../canvas/gestures.js";
import { Viewport } from "../../canvas/viewport.js";
import { editorUrl } from "../../lib/api.js";
import { holds } from "../../lib/moves.js";
import { attempt, isDialogOpen, isMenuOpen } from "../../lib/ui/dialogs.js";
import { checkbox, fill, h, isTyping } from "../../lib/ui/dom.js";
import { iconButton } from "../../lib/ui/icons.js";
import { textInput } from "../form/text-input.js";
import { looksOf, looksOfInks, UNKNOWN_LOOK } from "./looks.js";
import { Palette } from "./panels/palette.js";
import { render, sceneOf } from "./render.js";
import { copy, cutOut, paste } from "./tools/clipboard.js";
import { COMMANDS, chooseTool, followsFocus, pressKey, TOOLS } from "./tools/commands.js";
import { brush, picker } from "./tools/paint-tools.js";
import { targetAt } from "./tools/room-tools.js";

const CURSORS = { corner: "nwse-resize", link: "grab", side: "copy", room: "move", earth: "crosshair" };
const GUIDES = {
  quadrant: "This is the south-west quarter: the gold dot is the map's centre, and the thick edges are its border.",
  floor: "This is a whole level. It has one start, and its exit tiles are its ways down.",
  piece: "The dashed box is its size. It is turned to fit, so mark a way in if one side must face the open.",
  encounter: "Draw the way in at the bottom. Arrows show where a link may arrive.",
  room: "Arrows show where a passage may arrive. The door tool marks doors on any side.",
  buried: "It lies the right way up, and is dug into from any side. What is not drawn stays ground.",
  inked: "What is not painted stays ground.",
};

/** Shows the canvas with its tools and palette. Painting changes only the draft, and never waits for the server. */
export class DrawingView {
  #status = h("output", { class: "status" });
  #guide = h("span", { class: "hint" });

  /**
   * @param {import("./board.js").Board} board
   * @param {import("../form/form.js").Context} context
   * @param {() => void} editRules
   */
  constructor(board, context, editRules) {
    this.board = board;
    this.context = context;
    this.looks = this.#looksNow();
    board.glyph = Object.keys(board.inks ?? {})[1] ?? context.vocabulary.tiles.floor?.glyph ?? board.glyph;
    let scene = sceneOf(board, this.looks);
    const sketch = () => {
      scene = sceneOf(board, this.looks);
      return scene.sketch;
    };
    const paint = (/** @type {Painter} */ painter) =>
      render(painter, board, scene, context.vocabulary.tiles.wall?.color ?? "#6e7889");
    this.viewport = new Viewport("The drawing", paint, { margin: 12, sketch });
    this.viewport.canvas.tabIndex = 0;
    this.palette = new Palette(board, context, editRules);
    this.tools = TOOLS.filter((tool) => (board.hasRooms || !tool.forRooms) && (board.hasDoors || !tool.forDoors)).map(
      ({ id, label, key }) => ({
        id,
        element: iconButton(id, label, () => chooseTool(board, id), key.toUpperCase()),
      }),
    );
    this.filled = checkbox("Filled", board.filled, (filled) => board.set({ filled }));
    this.socket = textInput("", (text) => board.set({ socket: text.trim() }), {
      "aria-label": "Socket",
      placeholder: "Socket, if any",
    });
    const toolbar = h(
      "div",
      { class: "toolbar flow", role: "toolbar" },
      this.tools.map(({ element }) => element),
      h("hr"),
      COMMANDS.map(({ id, label, key, run }) => iconButton(id, label, () => run(board), key?.toUpperCase())),
      h("hr"),
      this.filled,
      this.socket,
      h("span", { class: "spacer" }),
      iconButton("fit", "Fit to window", () => this.viewport.fit(), "F"),
    );
    const easel = h(
      "div",
      { class: "easel stack" },
      toolbar,
      h("div", { class: "map" }, this.viewport.canvas),
      h("footer", { class: "row" }, this.#guide, this.#status),
    );
    this.element = h("section", { class: "drawing" }, this.palette.element, easel);

    addGestures(this.viewport, { press: (event) => this.#press(event), hover: (event) => this.#hover(event) });
    this.#listenToKeys();
    board.onChange(() => this.refresh());
    this.refresh();
  }

  refresh() {
    const { board } = this;
    this.looks = this.#looksNow();
    this.palette.show(this.looks);
    for (const { id, element } of this.tools) element.setAttribute("aria-pressed", String(id === board.tool));
    this.filled.hidden = board.tool !== "rectangle" && board.tool !== "ellipse";
    this.socket.hidden = board.tool !== "door";
    const { width, height } = board.sheet;
    // A door's arrow lies outside the wall, which may itself lie outside the sheet.
    const rim = board.isQuadrant ? 0 : board.hasDoors ? 2 : 1;
    this.viewport.setSubject([-rim, -rim, width + 2 * rim, height + 2 * rim]);
    this.#describe();
  }

  /**
   * Brings cells into view.
   * @param {Point[]} cells
   */
  reveal([first]) {
    if (first && !this.viewport.fitted) this.viewport.lookAt([first[0] + 0.5, first[1] + 0.5]);
  }

  #looksNow() {
    const { inks, draft } = this.board;
    return inks ? looksOfInks(inks) : looksOf(this.context.vocabulary, draft.data);
  }

  /** @param {Point} cell */
  #pieceAt(cell) {
    return this.board.slots.find(({ rect }) => holds(rect, cell))?.shown;
  }

  #describe() {
    const { hover, selection, inspection, problem, chosenRoom, room, link, isQuadrant, hasRooms } = this.board;
    const report = room === null ? undefined : inspection.rooms?.[room];
    const fault = chosenRoom && (link === null ? report?.fault : report?.links[link]?.fault);
    const hovered =
      hover && inspection.problems.find(({ cells }) => cells.some((cell) => String(cell) === String(hover)));
    const [holding, rooms] = inspection.rooms_holding ?? [];
    // Only quadrants and floors have rooms to count. Other levels find their own as they are made.
    const share = rooms ? `, fits ${holding} of ${rooms} rooms` : "";
    const fits = inspection.ways_in?.length && rooms !== undefined && `${inspection.box?.slice(2).join("×")}${share}.`;
    const trouble = fault
      ? `This ${link === null ? "room" : "link"} ${fault}.`
      : problem?.roll.length
        ? "Showing that roll. Esc goes back to the drawing."
        : hovered?.message;
    const limited = selection && this.board.tool !== "select" && "Painting stays inside the selection. Esc lifts it.";
    this.#guide.className = trouble ? "complaint" : "hint";
    const own = this.board.isPiece
      ? `${inspection.box?.slice(2).join("×") ?? ""}. ${GUIDES.piece}`
      : `${fits || ""} ${this.board.inks ? GUIDES.inked : inspection.is_buried ? GUIDES.buried : GUIDES.encounter}`;
    const piece = hover && this.#pieceAt(hover);
    const guide = piece
      ? `Showing the piece ${piece}. Ctrl-click opens it.`
      : isQuadrant
        ? GUIDES.quadrant
        : hasRooms
          ? GUIDES.floor
          : this.board.hasDoors
            ? GUIDES.room
            : own;
    fill(this.#guide, trouble || limited || guide);
    const under = hover && `${hover.join(", ")} · ${(this.looks.get(this.board.glyphAt(hover)) ?? UNKNOWN_LOOK).label}`;
    fill(this.#status, [selection?.slice(2).join("×"), under].filter(Boolean).join(" · "));
  }

  /**
   * @param {PointerEvent} event
   * @returns {import("./tools/paint-tools.js").Pointer}
   */
  #pointer(event) {
    return {
      cell: this.viewport.cellOf(event),
      position: this.viewport.positionOf(event),
      erasing: event.button === 2,
      shift: event.shiftKey,
    };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const { board } = this;
    this.takeKeys();
    const piece = (event.ctrlKey || event.metaKey) && this.#pieceAt(this.viewport.cellOf(event));
    if (piece) {
      location.assign(editorUrl(`pieces/${piece}`));
      return { move: () => {}, cancel: () => {} };
    }
    board.set({ problem: null });
    const group = {};
    const tool = TOOLS.find(({ id }) => id === board.tool);
    const use = event.altKey ? picker : event.button === 2 && tool?.paintsNothing ? brush : tool?.use;
    const move = use?.(board, this.#pointer(event), group);
    move?.(this.#pointer(event));
    return {
      move: (/** @type {PointerEvent} */ next) => move?.(this.#pointer(next)),
      cancel: () => board.draft.abandon(group),
    };
  }

  /** @param {PointerEvent | null} event */
  #hover(event) {
    const { board } = this;
    const pointer = event && this.#pointer(event);
    const hover = pointer && holds([0, 0, board.sheet.width, board.sheet.height], pointer.cell) ? pointer.cell : null;
    let cursor = "crosshair";
    if (pointer && (board.tool === "room" || board.tool === "link")) cursor = CURSORS[targetAt(board, pointer).kind];
    if (hover && board.tool === "select" && board.selection && holds(board.selection, hover)) cursor = "move";
    this.viewport.canvas.style.cursor = cursor;
    if (String(hover) === String(board.hover)) return;
    board.hover = hover;
    this.viewport.redraw();
    this.#describe();
  }

  /** Gives the canvas the keyboard. Text that stayed selected on the page would be copied instead of the cells. */
  takeKeys() {
    getSelection()?.removeAllRanges();
    this.viewport.canvas.focus();
  }

  #listenToKeys() {
    const { board } = this;
    /** @param {Event} event */
    const isMine = (event) => this.element.checkVisibility() && !isTyping(event) && !isDialogOpen() && !isMenuOpen();
    addEventListener("keydown", (event) => {
      if (!isMine(event) || event.altKey) return;
      const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
      const withCtrl = event.ctrlKey || event.metaKey;
      if (followsFocus(key) && document.activeElement?.closest('.side, [role="tablist"]')) return;
      if (withCtrl && key === "a") {
        this.takeKeys();
        board.set({ tool: "select", selection: [0, 0, board.sheet.width, board.sheet.height] });
      } else if (withCtrl) return;
      else if (/^[1-9]$/.test(key)) this.palette.pick(this.palette.glyphs[Number(key) - 1] ?? board.glyph);
      else if (!pressKey(board, key) && !cameraKey(this.viewport, key)) return;
      event.preventDefault();
    });
    for (const [type, use] of Object.entries({ copy, cut: cutOut, paste })) {
      document.addEventListener(type, (event) => {
        const { clipboardData } = /** @type {ClipboardEvent} */ (event);
        if (!isMine(event) || !clipboardData || String(getSelection())) return;
        event.preventDefault();
        attempt(() => use(board, clipboardData));
      });
    }
  }
}
