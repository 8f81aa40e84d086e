import { post } from "../../../lib/api.js";
import { lane } from "../../../lib/lane.js";
import { toastError } from "../../../lib/ui/dialogs.js";
import { button, counted, fill, h, hint } from "../../../lib/ui/dom.js";
import { categoryColor } from "../../../preview/map/overlays.js";
import { Form } from "../../form/form.js";
import { freeId } from "../sheet.js";
import { removeChosen, setLink } from "../tools/room-tools.js";
import { RoomSuggester } from "./room-suggester.js";

/** @import { Fit } from "../board.js" */

/** Lists a host's placeholder rooms, the chosen one's links, and the encounters that fit it. */
export class RoomsPanel {
  #rooms = h("div", { class: "chips flow" });
  #links = h("div", { class: "chips flow" });
  #suggestions = h("div", { class: "chips suggestions flow" });
  #suggester;
  #fits = h("div", { class: "fits" });
  #fault = h("p", { class: "complaint" });
  /** @type {WeakMap<Element, string>} */
  #shown = new WeakMap();

  /**
   * @param {import("../board.js").Board} board
   * @param {import("../../form/form.js").Context} context
   */
  constructor(board, context) {
    this.board = board;
    this.#suggester = new RoomSuggester(board);
    const { $defs } = context.schema;
    this.form = new Form(board.draft, context, () => {
      if (board.room === null) return null;
      if (board.link === null) return { path: ["rooms", board.room], schema: $defs.RoomSpec, except: ["links"] };
      return { path: ["rooms", board.room, "links", board.link], schema: $defs.LinkSpec };
    });
    this.form.element.classList.add("compact");
    this.suggest = lane(
      async () => {
        const { room, draft } = board;
        const answer =
          room === null ? null : await post("drafts/links", { ref: draft.ref, draft: draft.content, room });
        return { room, items: answer?.items ?? null };
      },
      ({ room, items }) => room === board.room && board.set({ suggestions: items, suggested: null }),
      (error) => {
        board.set({ suggestions: null });
        toastError(error);
      },
    );
    board.draft.onChange(() => board.suggestions && this.suggest());
    this.element = h(
      "div",
      { class: "panel rooms stack" },
      this.#rooms,
      this.#suggester.element,
      this.#links,
      this.#suggestions,
      this.#fault,
      this.form.element,
      this.#fits,
    );
  }

  refresh() {
    const { board } = this;
    const { sheet, room, link, inspection, suggestions, trial } = board;
    const report = room === null ? undefined : inspection.rooms?.[room];
    const faults = inspection.rooms?.map((each) => Boolean(each.fault || each.links.some(({ fault }) => fault)));
    this.#update(this.#rooms, [sheet.rooms.map(({ id }) => id), room, faults], () => this.#roomChips(faults));
    this.#update(this.#links, [board.chosenRoom?.links, room, link, report, Boolean(suggestions)], () =>
      this.#linkChips(report),
    );
    this.#update(this.#suggestions, suggestions, () => this.#suggestionChips());
    this.#update(this.#fits, [room !== null && inspection.fits, trial], () =>
      room === null ? [] : this.#fitList(inspection.fits ?? []),
    );
    const fault = link === null ? report?.fault : report?.links[link]?.fault;
    fill(this.#fault, fault && `This ${link === null ? "room" : "link"} ${fault}.`);
    this.form.refresh();
  }

  /**
   * Rebuilds a part only if it would differ: a button that is replaced between press and release loses its click.
   * @param {Element} element
   * @param {unknown} state
   * @param {() => Child[]} build
   */
  #update(element, state, build) {
    if (this.#shown.get(element) !== JSON.stringify(state)) fill(element, build());
    this.#shown.set(element, JSON.stringify(state));
  }

  /** @param {boolean[] | undefined} faults */
  #roomChips(faults) {
    const { board } = this;
    const advice = board.sheet.rooms.length
      ? board.room === null && "Choose a room to see its links and what fits it."
      : "Encounters go into placeholder rooms. Take the Room tool (A) and drag one out over earth.";
    const chips = board.sheet.rooms.map(({ id }, index) =>
      button(String(id), () => board.set({ room: index, link: null, tool: "room", selection: null }), {
        "aria-pressed": String(index === board.room),
        class: faults?.[index] && "faulty",
      }),
    );
    return [...chips, advice && hint(advice)];
  }

  /** @param {{links: {fault: string | null}[]} | undefined} report */
  #linkChips(report) {
    const { board } = this;
    if (!board.chosenRoom) return [];
    const links = board.chosenRoom.links ?? [];
    const chips = links.map(({ id, width = 1 }, index) =>
      button(`${id} · ${width}`, () => board.set({ link: index === board.link ? null : index }), {
        "aria-pressed": String(index === board.link),
        class: report?.links[index]?.fault && "faulty",
        title: `${width} wide`,
      }),
    );
    return [
      h("span", { class: "label" }, "Links"),
      ...chips,
      board.suggestions
        ? button("Hide suggestions", () => board.set({ suggestions: null }), { class: "adder" })
        : button("Suggest links", this.suggest, { class: "adder" }),
      button(board.link === null ? "Delete room" : "Delete link", () => removeChosen(board), { class: "adder danger" }),
      !links.length && hint("Drag out from just beside the room to make a link, and along its side to widen it."),
    ];
  }

  #suggestionChips() {
    const { board } = this;
    if (board.suggestions?.length === 0) return [hint("No further link from this room would reach a corridor.")];
    return (board.suggestions ?? []).map((suggestion) => {
      const { side, at, width } = suggestion;
      const add = () => {
        const links = board.chosenRoom?.links ?? [];
        setLink(board, links.length, { id: freeId(side, links), side, at, width });
      };
      const onpointerenter = () => board.set({ suggested: suggestion });
      return button(`+ ${side} at ${at}, ${width} wide`, add, {
        onpointerenter,
        onpointerleave: () => board.set({ suggested: null }),
      });
    });
  }

  /** @param {Fit[]} fits */
  #fitList(fits) {
    const { board } = this;
    if (!fits.length)
      return [
        hint("There is no encounter yet. ", h("a", { href: "./?new=encounters" }, "Draw one"), " to try it here."),
      ];
    const [fitting, others] = [true, false].map((wanted) => fits.filter((each) => each.fits === wanted));
    /** @param {Fit} fit */
    const name = ({ name, category }) =>
      h(
        "span",
        {},
        h("i", { style: { background: categoryColor(category) }, title: category, "aria-hidden": "true" }),
        name,
      );
    const tries = fitting.map((fit) => {
      const onclick = () => board.set({ trial: board.trial === fit.id ? null : fit.id });
      const face = [name(fit), h("small", {}, fit.size.join("×"))];
      return button(face, onclick, { "aria-pressed": String(board.trial === fit.id) });
    });
    return [
      h(
        "h2",
        { class: "caps" },
        `Fits: ${counted(fitting.length, "encounter")}`,
        fitting.length > 0 && h("small", {}, "click one to try it"),
      ),
      ...tries,
      others.length > 0 && h("h2", { class: "caps" }, `Does not fit: ${others.length}`),
      ...others.map((fit) => h("div", { class: "misfit" }, name(fit), h("small", {}, fit.detail))),
    ];
  }
}
