import { stepWithArrows } from "../lib/ui/arrows.js";
import { h } from "../lib/ui/dom.js";
import { Tabs } from "../lib/ui/tabs.js";
import { idleKeys } from "./conditions.js";
import { Board } from "./drawing/board.js";
import { DrawingView } from "./drawing/drawing-view.js";
import { PiecesPanel } from "./drawing/panels/pieces-panel.js";
import { RoomsPanel } from "./drawing/panels/rooms-panel.js";
import { Form } from "./form/form.js";
import { helpOf } from "./form/schema.js";
import { roomChosen, sideChosen } from "./state.js";

const LEADING = [
  "name",
  "form",
  "category",
  "set",
  "weight",
  "depth",
  "tags",
  "max_per_map",
  "turn",
  "entrance",
  "link_width",
];
const WIRING = ["triggers", "locks", "things", "exit_order"];
const ELSEWHERE = ["grid", "legend", "vary", "rooms", "size", ...WIRING];

/** Edits a file that has a drawing, with the canvas and the forms beside it. */
export class PrefabEditor {
  label = "Draw";

  /**
   * @param {Draft} draft
   * @param {import("./form/form.js").Context} context
   * @param {import("./address.js").EditorAddress} address
   */
  constructor(draft, context, address) {
    this.address = address;
    const { schema } = context;
    const board = new Board(draft, context);
    this.board = board;
    this.view = new DrawingView(board, context, () => this.#showSide("vary"));
    this.element = this.view.element;
    this.forms = {
      properties: new Form(draft, context, () => ({
        path: [],
        schema,
        order: LEADING,
        except: [...ELSEWHERE, ...idleKeys(schema, draft.data)],
      })),
      legend: new Form(draft, context, () => ({ path: [], schema, only: ["legend"] })),
      vary: new Form(draft, context, () => ({ path: [], schema, only: ["vary"] })),
      ...(schema.properties.triggers && {
        wiring: new Form(draft, context, () => ({ path: [], schema, only: WIRING })),
      }),
    };
    this.rooms = board.hasRooms ? new RoomsPanel(board, context) : null;
    this.pieces = new PiecesPanel();
    const panel = (/** @type {Form} */ form) => h("div", { class: "panel" }, form.element);
    /** @type {ConstructorParameters<typeof Tabs>[0]} */
    const panels = {
      ...(this.rooms && { rooms: ["Rooms", this.rooms.element, helpOf(schema, "rooms")] }),
      properties: [
        "Properties",
        panel(this.forms.properties),
        board.inks ? schema["x-help"] : "manual/library-format#prefabs",
      ],
      ...(!board.inks && {
        legend: ["Legend", panel(this.forms.legend), helpOf(schema, "legend")],
        vary: ["Vary", panel(this.forms.vary), helpOf(schema, "vary")],
        pieces: ["Pieces", this.pieces.element, "manual/library-format#pieces"],
      }),
      ...(this.forms.wiring && { wiring: ["Triggers", panel(this.forms.wiring), helpOf(schema, "triggers")] }),
    };
    this.tabs = new Tabs(panels, (id) => this.#showSide(id));
    this.tabs.show(address.state.side);
    address.watch(["side"], () => this.tabs.show(address.state.side));
    stepWithArrows(this.tabs.bar, ["ArrowLeft", "ArrowRight"], (tab) => tab.click());
    this.side = h("div", { class: "inspector stack" }, this.tabs.barWithHelp, this.tabs.elements);

    const cell = address.cell;
    if (cell?.length === 2 && cell.every(Number.isInteger))
      board.set({ tool: "select", selection: [cell[0], cell[1], 1, 1] });
    this.#showRoom();
    address.watch(["room", "link", "encounter"], () => this.#showRoom());
    board.onChange(() => {
      address.replace((state) => roomChosen(state, board.room, board.link, board.trial));
      this.rooms?.refresh();
    });
  }

  /** Chooses on the board the placeholder room, link and encounter of the address, as far as the drawing has them. */
  #showRoom() {
    const { board } = this;
    const { room, link, encounter } = this.address.state;
    if (room === board.room && link === board.link && encounter === board.trial) return;
    const found = board.sheet.rooms[room ?? -1];
    board.set({ room: found ? room : null, link: found?.links?.[link ?? -1] ? link : null, trial: encounter });
  }

  /** @param {string} id */
  #showSide(id) {
    this.address.replace((state) => sideChosen(state, id === Object.keys(this.tabs.panels)[0] ? null : id));
  }

  get isUsable() {
    return this.board.isDrawable;
  }

  /** A tunnel that is being dragged is drawn from the server's answer. */
  get needsInspectionAtOnce() {
    return this.board.link !== null || this.board.tool === "room";
  }

  /** Gives the room and link to ask the server about. */
  get focus() {
    return { room: this.board.room, link: this.board.link };
  }

  /** Shows everything anew, after the library around the draft has changed. */
  refresh() {
    this.board.set({});
    for (const form of Object.values(this.forms)) form.refresh(true);
  }

  /** @param {import("./drawing/board.js").Inspection} inspection */
  show(inspection) {
    this.board.set({ inspection });
    this.pieces.show(inspection);
    for (const form of [...Object.values(this.forms), this.rooms?.form]) form?.mark(inspection.problems);
  }

  /**
   * Points at a problem, and says whether it could.
   * @param {Problem} problem
   */
  reveal(problem) {
    const { key, cells } = problem;
    if (key[0] === "rooms" && typeof key[1] === "number") {
      this.board.set({ room: key[1], tool: "room", selection: null });
      this.board.set({ link: typeof key[3] === "number" ? key[3] : null });
    }
    this.board.set({ problem });
    this.view.reveal(cells);
    if (cells.length || key[0] === "rooms" || key[0] === "grid") {
      this.view.takeKeys();
      return true;
    }
    const tab =
      key[0] === "legend" || key[0] === "vary" ? key[0] : WIRING.includes(`${key[0]}`) ? "wiring" : "properties";
    this.#showSide(tab);
    return Boolean(this.forms[tab]?.reveal(key));
  }
}
