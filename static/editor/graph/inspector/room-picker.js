import { whenChanged } from "../../../lib/question.js";
import { button, fill, h, hint } from "../../../lib/ui/dom.js";
import { svg } from "../../../lib/ui/icons.js";
import { resolve } from "../../form/schema.js";
import { shapePath } from "../figures.js";
import { namesIn } from "../reading.js";
import { pictureOf, roomsNamed } from "../rooms.js";

/** @import { Session } from "../session.js" */
/** @typedef {{owner: string, names: unknown, shape?: unknown, hasShape: boolean, otherwise: string}} Choice */

const MOST_UNFILTERED = 12;

/** Picks rooms by id, from their thumbnails, or by tag. It also picks the generated shape that stands in for them. */
export class RoomPicker {
  #summary = h("p", { class: "hint" });
  #tags = h("div", { class: "chips flow", role: "group", "aria-label": "Tags" });
  #gallery = h("div", { class: "gallery-of-rooms", role: "group", "aria-label": "Rooms" });
  #shapes = h("div", { class: "gallery-of-rooms shapes", role: "group", "aria-label": "Generated shape" });
  #filter = h("input", { type: "search", placeholder: "Find a room", "aria-label": "Find a room" });
  element = h(
    "section",
    { class: "room-picker" },
    this.#summary,
    this.#shapes,
    this.#tags,
    this.#filter,
    this.#gallery,
  );
  /** @type {Choice} */
  #choice = { owner: "", names: [], hasShape: false, otherwise: "" };
  /** @type {Set<string>} These rooms are listed first. A click on a room does not change them, so no card jumps away. */
  #leading = new Set();
  #sortedFor = "";

  /**
   * @param {Session} session
   * @param {(names: string | string[]) => void} setNames
   * @param {(shape: string | undefined) => void} setShape
   */
  constructor(session, setNames, setShape) {
    this.session = session;
    this.setNames = setNames;
    this.setShape = setShape;
    this.#filter.addEventListener("input", () => this.show(this.#choice));
  }

  /** @param {Choice} choice */
  show(choice) {
    this.#choice = choice;
    const rooms = this.session.rooms.map((room) => [pictureOf(room), room.id, room.tags, room.enabled]);
    this.#draw(choice, rooms, this.#filter.value);
  }

  #draw = whenChanged(
    (/** @type {Choice} */ { owner, names: written, shape, hasShape, otherwise }, _rooms, _filter) => {
      const { rooms, context } = this.session;
      const names = namesIn(written);
      const taken = roomsNamed(rooms, names);
      const standIn = shape ? `, or else the shape '${shape}'` : "";
      const some = `It takes ${taken.length === 1 ? taken[0].id : `one of ${taken.length} rooms`}${standIn}.`;
      fill(this.#summary, names.length ? some : shape ? `It is generated, in the shape '${shape}'.` : otherwise);

      const tags = new Set(rooms.flatMap((room) => room.tags));
      const unknown = names.filter((name) => !tags.has(name) && !rooms.some(({ id }) => id === name));
      fill(
        this.#tags,
        [...[...tags].sort(), ...unknown].map((tag) =>
          button(tag, () => this.#toggle(tag), {
            "aria-pressed": String(names.includes(tag)),
            "aria-label": `Tag ${tag}`,
            class: unknown.includes(tag) && "faulty",
          }),
        ),
      );

      const sortedFor = JSON.stringify([owner, rooms.length, names.filter((name) => tags.has(name))]);
      if (sortedFor !== this.#sortedFor) this.#leading = new Set(taken.map(({ id }) => id));
      this.#sortedFor = sortedFor;

      this.#filter.hidden = rooms.length <= MOST_UNFILTERED;
      const wanted = this.#filter.hidden ? "" : this.#filter.value.trim().toLowerCase();
      const found = rooms.filter((room) => [room.id, room.name, ...room.tags].join(" ").toLowerCase().includes(wanted));
      found.sort((a, b) => Number(this.#leading.has(b.id)) - Number(this.#leading.has(a.id)));
      const cards = found.map((room) => {
        const picture = h("img", { src: pictureOf(room), alt: "", loading: "lazy" });
        const card = tile(room.id, `Room ${room.id}`, names.includes(room.id), picture, () => this.#toggle(room.id));
        card.classList.toggle("taken", taken.includes(room));
        card.classList.toggle("disabled", !room.enabled);
        return card;
      });
      const none = rooms.length ? "No room has that name." : "The library has no rooms yet, so shapes are generated.";
      fill(this.#gallery, cards.length ? cards : hint(none));

      /** @type {string[]} */
      const shapes = resolve(context.schema.$defs.Node.properties.shape, context.schema).enum;
      this.#shapes.hidden = !hasShape;
      fill(
        this.#shapes,
        shapes.map((name) =>
          tile("", `Shape ${name}`, name === shape, svg("svg", { viewBox: "0 0 16 16" }, shapePath(name)), () =>
            this.setShape(name === shape ? undefined : name),
          ),
        ),
      );
    },
  );

  /** @param {string} name */
  #toggle(name) {
    const names = namesIn(this.#choice.names);
    const next = names.includes(name) ? names.filter((each) => each !== name) : [...names, name];
    this.setNames(next.length === 1 ? next[0] : next);
  }
}

/** @type {(text: string, label: string, isOn: boolean, picture: Element, onclick: () => void) => HTMLElement} */
const tile = (text, label, isOn, picture, onclick) =>
  button([picture, text && h("span", { class: "clipped" }, text)], onclick, {
    title: label,
    "aria-label": label,
    "aria-pressed": `${isOn}`,
  });
