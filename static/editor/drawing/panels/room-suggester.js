import { post } from "../../../lib/api.js";
import { lane } from "../../../lib/lane.js";
import { toastError } from "../../../lib/ui/dialogs.js";
import { button, fill, h, hint } from "../../../lib/ui/dom.js";
import { freeId } from "../sheet.js";

/** Offers placeholder rooms for the earth that a quadrant or a floor has to spare. */
export class RoomSuggester {
  element = h("div", { class: "chips suggestions flow" });
  #wanted = false;

  /** @param {import("../board.js").Board} board */
  constructor(board) {
    this.board = board;
    const { draft } = board;
    const content = () => {
      const [width, height] = board.extent;
      // A floor ends where its drawing does, but a new room may lie anywhere on its canvas.
      return board.isQuadrant || !draft.data ? draft.content : { ...draft.data, width, height };
    };
    this.refresh = lane(
      async () => (this.#wanted ? (await post("drafts/rooms", { ref: draft.ref, draft: content() })).items : null),
      (possibleRooms) => this.#show(possibleRooms),
      (error) => {
        this.#wanted = false;
        this.#show(null);
        toastError(error);
      },
      this.element,
    );
    draft.onChange(() => this.#wanted && this.refresh());
    this.#show(null);
  }

  /** @param {import("../board.js").SuggestedRoom[] | null} found */
  #show(found) {
    this.board.set({ possibleRooms: found });
    const toggle = () => {
      this.#wanted = !found;
      this.refresh();
    };
    fill(
      this.element,
      button(found ? "Hide suggested rooms" : "Suggest rooms", toggle, { class: "adder" }),
      found?.map((room, index) => button(`+ ${index + 1}: ${room.rect[2]}×${room.rect[3]}`, () => this.#add([room]))),
      found && found.length > 1 && button("Add all", () => this.#add(found)),
      found?.length === 0 && hint("No earth beside a corridor is left for a room of 4×4."),
    );
  }

  /** @param {import("../board.js").SuggestedRoom[]} chosen */
  #add(chosen) {
    const { sheet } = this.board;
    const rooms = [...sheet.rooms];
    for (const { rect, links } of chosen) rooms.push({ id: freeId("room", rooms), rect, links });
    // The offer is taken away at once, so that a second click cannot add the same room again.
    this.#show(this.board.possibleRooms?.filter((each) => !chosen.includes(each)) ?? null);
    this.board.commit({ ...sheet, rooms });
    this.board.set({ selection: null, room: chosen.length === 1 ? rooms.length - 1 : null });
  }
}
