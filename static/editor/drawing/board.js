import { installed } from "../../lib/installed.js";
import { cellsOf } from "../../lib/moves.js";
import { pinnedIn, thingsOf, withPinned } from "./footprints.js";
import { drawnBox, EARTH, grown, isDrawable, MOST_CELLS_A_SIDE, sheetOf, textOf } from "./sheet.js";

/** @import { Sheet } from "./sheet.js" */
/** @typedef {{id: string, name: string, category: string, size: number[], fits: boolean, detail: string}} Fit */
/** @typedef {{side: import("./sheet.js").Side, at: number, width: number, tunnel: Rect}} Suggestion */
/** @typedef {{rect: Rect, links: (Omit<Suggestion, "tunnel"> & {id: string})[], tunnels: Rect[]}} SuggestedRoom */
/**
 * @typedef {object} Slot It is a rectangle that takes a piece.
 * @property {string} name
 * @property {Rect} rect
 * @property {string[]} pieces
 * @property {string | null} shown the one that `rows` and `things` are of
 * @property {string[]} rows
 * @property {{id: string | null, glyph: string, color: string | null, at: Point, size: Point}[]} things
 */
/**
 * @typedef {object} Inspection It is what the server says of the draft, and may be one edit behind.
 * @property {Problem[]} problems
 * @property {Point[]} [walls]
 * @property {{fault: string | null, links: {tunnel: Rect, fault: string | null}[]}[]} [rooms]
 * @property {Fit[]} [fits]
 * @property {Slot[]} [slots]
 * @property {string[]} [holders] for a piece, the refs of the files that take it
 * @property {Rect} [box]
 * @property {Point[]} [ways_in]
 * @property {{at: Point, side: import("./sheet.js").Side, socket: string | null}[]} [doors] those of a room, on every side
 * @property {boolean} [is_buried]
 * @property {[number, number]} [rooms_holding]
 */

const SPARE_CELLS = 3;
const LEAST_CANVAS = [14, 11];
const LEAST_FLOOR_CANVAS = [36, 24];

/** The board holds what the canvas, the tools and the panels share: the sheet, and what is chosen on it. */
export class Board {
  sheet = sheetOf("");
  tool = "brush";
  glyph = ".";
  filled = true;
  /** The door tool gives its doors this socket. */
  socket = "";
  /** @type {Rect | null} */
  selection = null;
  /** @type {{under: Sheet, block: Sheet} | null} A selection that has been moved floats over what it covers. */
  floating = null;
  /** @type {number | null} */
  room = null;
  /** @type {number | null} */
  link = null;
  /** @type {string | null} This encounter is being tried in the chosen room. */
  trial = null;
  /** @type {Point | null} */
  hover = null;
  /** @type {Inspection} */
  inspection = { problems: [] };
  /** @type {Suggestion[] | null} */
  suggestions = null;
  /** @type {SuggestedRoom[] | null} */
  possibleRooms = null;
  /** @type {Suggestion | null} */
  suggested = null;
  /** @type {Problem | null} This problem is being pointed at. */
  problem = null;
  /** @type {(() => void)[]} */
  #listeners = [];

  /**
   * @param {Draft} draft
   * @param {import("../form/form.js").Context} context
   */
  constructor(draft, { schema, vocabulary }) {
    this.draft = draft;
    this.isQuadrant = draft.ref.startsWith("quadrants/");
    this.isPiece = draft.ref.startsWith("pieces/");
    this.hasDoors = draft.ref.startsWith("rooms/");
    this.hasRooms = Boolean(installed.kinds[draft.ref.split("/")[0]]?.has_rooms);
    const inks = installed.kinds[draft.ref.split("/")[0]]?.inks ?? {};
    /** A drawing that has inks is painted with nothing else. */
    this.inks = Object.keys(inks).length ? inks : null;
    /** @type {Vocabulary} An ink means nothing else, whatever the library makes of its glyph. */
    this.vocabulary = this.inks ? { ...vocabulary, tiles: {}, things: {}, legend: {}, moves: 4 } : vocabulary;
    this.hasThings = "things" in schema.properties;
    /** @type {number} No side of this kind of drawing may have more cells. */
    this.mostSide = schema.properties.width?.maximum ?? MOST_CELLS_A_SIDE;
    this.#read();
    draft.onChange((by) => {
      // A save changes nothing on the sheet, so a selection goes on floating.
      if (by === draft) return;
      this.#read();
      const room = this.chosenRoom;
      this.set({
        selection: by === this || !this.floating ? this.selection : null,
        room: room ? this.room : null,
        link: this.link !== null && room?.links?.[this.link] ? this.link : null,
        problem: null,
      });
    });
  }

  get chosenRoom() {
    return this.room === null ? undefined : this.sheet.rooms[this.room];
  }

  get chosenLink() {
    return this.link === null ? undefined : this.chosenRoom?.links?.[this.link];
  }

  /** Gives the side of a quadrant, which its cells may overrun. */
  get size() {
    const size = this.draft.data?.size;
    return Number.isInteger(size) ? Math.max(1, Math.min(MOST_CELLS_A_SIDE, size)) : 1;
  }

  /** @returns {Point} Gives the width and height of what can be drawn on. */
  get extent() {
    return this.isQuadrant ? [this.size, this.size] : [this.sheet.width, this.sheet.height];
  }

  /** Says whether the draft can be shown on a canvas. A drawing in inks has no `grid` until its first stroke. */
  get isDrawable() {
    const { data } = this.draft;
    return isDrawable(data && this.inks ? { grid: "", ...data } : data);
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Either a room or some cells are chosen, never both. A selection that changes no longer floats, unless it says so.
   * @param {Partial<Board>} changes
   */
  set(changes) {
    const implied = {
      ...(changes.selection && { room: null }),
      ...(typeof changes.room === "number" && { selection: null }),
    };
    const all = { ...changes, ...implied };
    if ("selection" in all) this.floating = null;
    if ("room" in all && all.room !== this.room)
      Object.assign(this, { link: null, suggestions: null, suggested: null });
    Object.assign(this, all);
    for (const listener of this.#listeners) listener();
  }

  /**
   * @param {Sheet} sheet
   * @param {unknown} [group] edits of one group in a row are one undo
   * @param {Data} [more] other keys to change with it
   */
  commit(sheet, group, more = {}) {
    if (!this.draft.data) return;
    this.floating = null;
    const next = this.dataWith(sheet, more);
    const resizes = !this.isQuadrant && (sheet.width !== this.sheet.width || sheet.height !== this.sheet.height);
    // The canvas keeps its size through an edit, though the drawing on it grows.
    if (!this.isQuadrant) this.draft.now.canvas ??= [this.sheet.width, this.sheet.height];
    this.draft.edit(next, { group, by: this }, resizes ? [sheet.width, sheet.height] : undefined);
  }

  /**
   * Gives the draft's data as it would be with that sheet.
   * @param {Sheet} sheet
   * @param {Data} more other keys to change with it
   * @returns {Data}
   */
  dataWith(sheet, more) {
    const data = this.draft.data ?? {};
    const grid = textOf(sheet);
    const same = grid === textOf(this.sheet);
    /** @type {Data} */
    const next = { ...data, grid: same ? data.grid : grid, ...more };
    if (this.hasRooms)
      Object.assign(next, { rooms: sheet.rooms.length ? sheet.rooms : data.rooms?.length === 0 ? [] : undefined });
    if (sheet.pinned.length || this.sheet.pinned.length) {
      const things = withPinned(thingsOf(next), this.sheet.pinned, sheet.pinned);
      next.things = things.length ? things : undefined;
    }
    // A floor's least size shrinks with its canvas.
    for (const side of /** @type {const} */ (["width", "height"]))
      if (sheet[side] < this.sheet[side] && next[side] > sheet[side]) next[side] = sheet[side];
    return JSON.parse(JSON.stringify(next));
  }

  /** @param {Point} cell */
  glyphAt([x, y]) {
    return this.sheet.cells[y]?.[x] ?? EARTH;
  }

  /** Gives the slots that the server knows of, and that have not been painted over since. */
  get slots() {
    const { legend } = this.vocabulary;
    const pieceAt = (/** @type {Point} */ cell) =>
      (this.draft.data?.legend?.[this.glyphAt(cell)] ?? legend[this.glyphAt(cell)])?.piece;
    return (this.inspection.slots ?? []).filter(({ name, rect: [x, y, width, height] }) =>
      cellsOf({ at: [x, y], size: [width, height] }).every((cell) => pieceAt(cell) === name),
    );
  }

  #read() {
    const { data, canvas } = this.draft.now;
    if (!data || !this.isDrawable) return;
    if (this.isQuadrant) {
      this.sheet = sheetOf(data.grid, [this.size, this.size], data.rooms ?? []);
      return;
    }
    const drawn = {
      ...sheetOf(data.grid ?? "", [1, 1], (this.hasRooms && data.rooms) || []),
      pinned: this.hasThings ? pinnedIn(data, this.vocabulary) : [],
    };
    // Rooms, pinned things and a floor's least size may all reach beyond the grid.
    const box = drawnBox({ ...drawn, cells: [] }) ?? [0, 0, 0, 0];
    const least = this.hasRooms ? LEAST_FLOOR_CANVAS : LEAST_CANVAS;
    const [width, height] = /** @type {const} */ (["width", "height"]).map((side, axis) => {
      const reach = Math.max(box[axis] + box[axis + 2] || 0, Math.trunc(data[side]) || 0, drawn[side]);
      const roomy = Math.max(reach + SPARE_CELLS, least[axis]);
      return Math.min(Math.max(reach, canvas?.[axis] ?? roomy), this.mostSide);
    });
    this.sheet = grown(drawn, [width, height]);
  }
}
